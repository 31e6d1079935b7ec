"""One ranking from two: the words' best hits, and the cards that are near in meaning."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from cardkeep.search.index import Hit, SearchHits, TextIndex
from cardkeep.search.query import Query
from cardkeep.semantic.nearest import Near
from cardkeep.semantic.vectors import Scan

# The same cards are mixed whatever page is asked for, so pages fit together.
_BY_WORDS = 20
_PER_LANGUAGE = 6

_WEIGHT = 1.5
# A card is found by meaning alone only with this share of the nearest one's nearness.
_SHARE = 0.5
# Words cannot match in another language, so the nearest card there is given a word score, and the
# next ones less, down to none at this distance behind it.
_AS_IF_WORDS, _FADE = 0.75, 0.3
# A translation is less near than the original. If words find something anyway, a card in another
# language need only be about as near as their best hit, and not plainly unrelated.
_TRANSLATION_LOSS, _UNRELATED = 0.05, 0.22

_EXACT = re.compile(r'"[^"]+"|“[^“”]+”|\*')
_HALF_A_DIGIT = 0.0005


@dataclass(frozen=True)
class Meanings:
    """What the vectors say about one query: how near each card is, and how to show it."""

    scan: Scan
    chinese: bool
    nearness: Callable[[str], float | None]
    """None for a card that has no vectors yet."""
    is_outdated: Callable[[str], bool]
    show: Callable[[Hit, int], Hit]
    """Gives a snippet of at most that size to a hit that no word matched."""


def noise_floor(cards: int) -> float:
    """The nearness that the best of so many unrelated cards exceeds in about one query in ten."""
    return 0.08 + 0.08 * math.sqrt(2 * math.log(max(cards, 10)))


def mixed_search(words: TextIndex, query: Query, meanings: Meanings) -> SearchHits:
    """Search by words and by meaning.

    The mixed cards come first, and the rest of the words' hits follow in their own order.
    """
    head = words.search(replace(query, offset=0, limit=_BY_WORDS, threshold=0))
    scores = _scores(words, query, meanings, head)
    has_rest = head.total > len(head.hits)
    current = {path: score for path, score in scores.items() if not meanings.is_outdated(path)}
    ranked = _ranked(current, 1.0)
    last = ranked[-1][1] if ranked else None
    if not has_rest:
        outdated = {path: score for path, score in scores.items() if path not in current}
        ranked += _ranked(outdated, last / 2 if last else 1.0)
    least = query.threshold - _HALF_A_DIGIT
    passed = [(path, score) for path, score in ranked if score >= least]

    matched = {hit.path: hit for hit in head.hits}
    hits = [
        replace(matched[path], score=score)
        if path in matched
        else meanings.show(Hit(path, score, None, ""), query.excerpt)
        for path, score in passed[query.offset :][: query.limit]
    ]
    if not has_rest:
        return SearchHits(len(passed), tuple(hits))
    top = (last / 2 if meanings.is_outdated(head.hits[-1].path) else last) if last else 1.0
    rest = words.search(
        replace(
            query,
            without=query.without | frozenset(current),
            threshold=max(least, 0) / top,
            offset=max(query.offset - len(passed), 0),
            limit=query.limit - len(hits),
        )
    )
    hits += (replace(hit, score=max(top * hit.score, query.threshold)) for hit in rest.hits)
    return SearchHits(len(passed) + rest.total, tuple(hits))


def _scores(
    words: TextIndex, query: Query, meanings: Meanings, head: SearchHits
) -> dict[str, float]:
    """Each candidate's word score plus its weighted nearness.

    Fusing the two ranks instead does worse than words alone.
    """
    nearness = {hit.path: meanings.nearness(hit.path) for hit in head.hits}
    known = [near for near in nearness.values() if near is not None]
    # A card that still waits for its vectors is neither helped nor held back.
    usual = float(np.median(known)) if known else 0.0
    near = {path: usual if value is None else value for path, value in nearness.items()}
    by_words = {hit.path: hit.score for hit in head.hits}
    # Whoever asks for all words, a phrase or a pattern wants no card that lacks them.
    if not query.match_all and not _EXACT.search(query.text):
        scan, floor = meanings.scan, noise_floor(meanings.scan.cards)
        same = _leading(words, query, scan.in_language(meanings.chinese), floor)
        if known:
            floor = min(floor, max(near[head.hits[0].path] - _TRANSLATION_LOSS, _UNRELATED))
        other = _leading(words, query, scan.in_language(not meanings.chinese), floor)
        for card in same + other:
            near[card.path] = card.nearness
            by_words.setdefault(card.path, 0.0)
        for card in other:
            granted = _AS_IF_WORDS * (1 - (other[0].nearness - card.nearness) / _FADE)
            by_words[card.path] = max(by_words[card.path], granted)
    return {path: score + _WEIGHT * max(near[path], 0) for path, score in by_words.items()}


def _leading(words: TextIndex, query: Query, scan: Scan, floor: float) -> list[Near]:
    nearest = nearest_admitted(words, query, scan, floor, _PER_LANGUAGE)
    return [card for card in nearest if card.nearness >= _SHARE * nearest[0].nearness]


def nearest_admitted(
    words: TextIndex, query: Query, scan: Scan, floor: float, limit: int
) -> list[Near]:
    """The nearest cards above the floor that the query's filters let through."""
    found: list[Near] = []
    for batch in scan.best(floor):
        admitted = words.sift(query, (card.path for card in batch))
        found += (card for card in batch if card.path in admitted)
        if len(found) >= limit:
            break
    return found[:limit]


def _ranked(scores: dict[str, float], top: float) -> list[tuple[str, float]]:
    best = max(scores.values(), default=1.0)
    order = sorted(scores, key=lambda path: -scores[path])
    return [(path, top * scores[path] / best) for path in order]
