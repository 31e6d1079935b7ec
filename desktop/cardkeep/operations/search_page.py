"""Which hits a reply gives: the strong ones or all, the best first or the newest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeAlias, TypeVar

from cardkeep.search.index import Hit
from cardkeep.search.query import Query


class Findable(Protocol):
    """What a hit is on: a card, or an exchange of a past conversation."""

    @property
    def path(self) -> str: ...

    @property
    def is_outdated(self) -> bool: ...

    @property
    def moment(self) -> int: ...


F = TypeVar("F", bound=Findable, covariant=True)
Match: TypeAlias = tuple[Hit, F]
Find: TypeAlias = Callable[[Query], tuple[int, list[Match[F]]]]

# With no strong hit, a reply gives this many weak ones that score at least this share of the best.
_NEAREST, _NEAREST_SCORE = 3, 0.6
_MOST_OUTDATED = 3
# How many of the best hits, and of the newest, are looked through for the newest strong ones.
_RECENT_POOL = 50


@dataclass(frozen=True)
class ResultPage(Generic[F]):
    """A reply's hits, how many there are on all pages, and how many weak ones are on none."""

    matches: list[Match[F]]
    total: int
    left_out: int = 0


def page_of(find: Find[F], query: Query, *, with_weak: bool) -> ResultPage[F]:
    if query.lists_everything or (with_weak and not query.newest_first):
        total, matches = find(query)
        return ResultPage(matches, total)
    end = query.offset + query.limit
    if query.newest_first:
        total, matches = _recent(find, query, max(end, _RECENT_POOL))
    else:
        total, matches = _best(find, query, end)
    kept = matches if with_weak else _worth_showing(matches)
    if query.newest_first:
        kept.sort(key=newest_first)
    # The rest were not looked at, and count unless the hits have already run out.
    has_more = len(kept) >= end and total > len(matches)
    count = total if has_more else len(kept)
    return ResultPage(kept[query.offset : end], count, total - count)


def newest_first(match: Match[Findable]) -> tuple[bool, int]:
    return match[1].is_outdated, -match[1].moment


def _best(find: Find[F], query: Query, wanted: int) -> tuple[int, list[Match[F]]]:
    """The ranking, until it has so many strong hits or they have run out."""
    depth = wanted
    while True:
        total, matches = find(replace(query, offset=0, limit=depth))
        if total <= depth or not matches or sum(hit.is_strong for hit, _ in matches) >= wanted:
            return total, matches
        if not matches[-1][0].is_strong:
            break
        depth *= 2
    # Outdated cards rank below even the weak ones, yet one of them may be all that is known.
    seen = {entry.path for _, entry in matches}
    _, outdated = find(replace(query, offset=0, limit=_MOST_OUTDATED, only_outdated=True))
    top = matches[-1][0].score / 2
    return total, matches + [
        (replace(hit, score=top * hit.score), entry)
        for hit, entry in outdated
        if entry.path not in seen and top * hit.score >= query.threshold
    ]


def _recent(find: Find[F], query: Query, depth: int) -> tuple[int, list[Match[F]]]:
    """The best hits and the newest. One that is only among the newest gets the lowest score."""
    by_relevance = replace(query, offset=0, limit=depth, newest_first=False)
    total, matches = find(by_relevance)
    if total <= depth or not matches:
        return total, matches
    if query.threshold:
        return find(replace(by_relevance, limit=total))
    seen, lowest = {entry.path for _, entry in matches}, matches[-1][0].score
    _, newest = find(replace(query, offset=0, limit=depth))
    return total, matches + [(replace(h, score=lowest), e) for h, e in newest if e.path not in seen]


def _worth_showing(matches: list[Match[F]]) -> list[Match[F]]:
    """The strong hits. If no current card is among them, the nearest few come too."""
    if any(hit.is_strong and not entry.is_outdated for hit, entry in matches):
        # Whatever ranks best is never passed over for a lesser hit.
        return [match for match in matches if match[0].is_strong or match is matches[0]]
    nearest = [match for match in matches[:_NEAREST] if match[0].score >= _NEAREST_SCORE]
    return [match for match in matches if match[0].is_strong or match in nearest]
