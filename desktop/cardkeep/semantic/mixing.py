"""One ranking from two: the words' best hits, and the cards that are near in meaning."""

import math
import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass, replace

from cardkeep.search.index import Hit, SearchHits, TextIndex
from cardkeep.search.query import Query
from cardkeep.semantic.nearest import Near
from cardkeep.semantic.vectors import Scan

# The same cards are mixed whatever page is asked for, so pages fit together.
_BY_WORDS = 20
_PER_LANGUAGE = 8

# The best word hit adds this much to its nearness, once a card holds that much of the query.
_WORDS_WEIGHT, _CONVINCING = 0.7, 0.5
_SENTENCE_BYTES = 100
# Words cannot match in another language, so the nearest card there is given a word score, and the
# next ones less, down to none at this distance behind it.
_AS_IF_WORDS, _FADE = 0.7, 0.3
# Another project's card keeps this share of its nearness, as it does of its word score.
_FOREIGN_SHARE = 0.6

# Meaning adds no card that is less near than this, and makes none strong that has less than that
# share of the nearest one's nearness.
_UNRELATED, _STRONG_SHARE = 0.08, 0.7
# A narrow filter is tried on only about this many cards that are too far to be strong.
_WEAK_TRIED = 1000

_EXACT = re.compile(r'"[^"]+"|“[^“”]+”|\*')
_HALF_A_DIGIT = 0.0005
_TINY = 0.001


@dataclass(frozen=True)
class Meanings:
    """What the vectors say about one query: how near each card is, and how to show it."""

    scan: Scan
    chinese: bool
    nearness: Callable[[str], float | None]
    """None for a card that has no vectors yet."""
    is_outdated: Callable[[str], bool]
    is_foreign: Callable[[str], bool]
    """Whether a card is of another project than the query's, and of none that it names."""
    show: Callable[[Hit, Query], Hit]
    """Gives a hit the snippet of its nearest passage."""


def noise_floor(cards: int) -> float:
    """The nearness that the best of so many unrelated cards seldom reaches."""
    return 0.12 + 0.08 * math.sqrt(2 * math.log(max(cards, 10)))


def mixed_search(words: TextIndex, query: Query, meanings: Meanings) -> SearchHits:
    """Search by words and by meaning.

    The mixed cards come first, and the rest of the words' hits follow in their own order.
    """
    head = words.search(replace(query, offset=0, limit=_BY_WORDS, threshold=0))
    mix = _Mix(words, query, meanings, head.hits)
    has_rest = head.total > len(head.hits)
    current = {path: score for path, score in mix.scores.items() if not meanings.is_outdated(path)}
    ranked = _ranked(current, 1.0)
    last = ranked[-1][1] if ranked else None
    if not has_rest:
        outdated = {path: score for path, score in mix.scores.items() if path not in current}
        ranked += _ranked(outdated, last / 2 if last else 1.0)
    least = query.threshold - _HALF_A_DIGIT
    passed = [(path, score) for path, score in ranked if score >= least]
    hits = [mix.hit(path, score) for path, score in passed[query.offset :][: query.limit]]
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


class _Mix:
    """The candidates of one search, each scored by its nearness plus its weighted word score.

    Fusing the two ranks instead does worse than words alone.
    """

    def __init__(
        self, words: TextIndex, query: Query, meanings: Meanings, head: tuple[Hit, ...]
    ) -> None:
        self._words, self._query, self._meanings = words, query, meanings
        self._matched = {hit.path: hit for hit in head}
        self._floor = noise_floor(meanings.scan.cards)
        by_words = {hit.path: hit.score for hit in head}
        near = {path: n for path in by_words if (n := meanings.nearness(path)) is not None}
        # A card that still waits for its vectors is neither helped nor held back.
        usual = statistics.median(near.values()) if near else 0.0
        # Whoever asks for all words, a phrase or a pattern wants no card that lacks them.
        translated: list[Near] = []
        if not query.match_all and not _EXACT.search(query.text):
            translated = self._nearest(not meanings.chinese)
            near.update(self._nearest(meanings.chinese) + translated)
            near.update(self._heirs(near))
        self._near = near
        foreign = set(filter(meanings.is_foreign, by_words | near))
        self._strong_from = max(
            self._floor, _STRONG_SHARE * max((near[p] for p in near.keys() - foreign), default=0)
        )
        lead = max((card.nearness for card in translated), default=0.0)
        for path, nearness in translated:
            granted = _AS_IF_WORDS * (1 - (lead - nearness) / _FADE)
            granted *= _FOREIGN_SHARE if path in foreign else 1
            by_words[path] = max(by_words.get(path, 0), granted)
        weight = _words_weight(query.text, head)
        self.scores = {
            path: weight * by_words.get(path, 0)
            + max(near.get(path, usual), _TINY) * (_FOREIGN_SHARE if path in foreign else 1)
            for path in by_words | near
        }
        best = max(self.scores.values(), default=0)
        self.scores.update((hit.path, best + _TINY / 10) for hit in head if hit.is_named)

    def hit(self, path: str, score: float) -> Hit:
        """A candidate's hit. It shows what matched, unless meaning is the better evidence."""
        is_near = self._near.get(path, 0) >= self._strong_from
        hit = self._matched.get(path)
        if hit and (hit.is_strong or not is_near):
            return replace(hit, score=score)
        hit = hit or Hit(path, score, None, "", coverage=0)
        return self._meanings.show(replace(hit, score=score, is_strong=is_near), self._query)

    def _nearest(self, chinese: bool) -> list[Near]:
        """The nearest cards in one language. Other projects' and outdated ones crowd none out."""
        scan = self._meanings.scan.in_language(chinese)
        found = self._admitted(scan, None)
        if len(found) == _PER_LANGUAGE and not all(map(self._is_preferred, dict(found))):
            found += self._admitted(scan, self._is_preferred)
        return found

    def _admitted(self, scan: Scan, where: Callable[[str], bool] | None) -> list[Near]:
        found: list[Near] = []
        tried = 0
        # The list that follows a person's typing does not mark weak hits, so it gets none.
        for batch in scan.best(self._floor if self._query.prefix else _UNRELATED):
            admitted = self._words.sift(self._query, filter(where, dict(batch)))
            found += (card for card in batch if card.path in admitted)
            tried += len(batch)
            is_hopeless = tried > _WEAK_TRIED and batch[-1].nearness < self._floor
            if len(found) >= _PER_LANGUAGE or is_hopeless:
                break
        return found[:_PER_LANGUAGE]

    def _heirs(self, near: dict[str, float]) -> dict[str, float]:
        """The successors of outdated cards, each at least as near as the card that it replaced."""
        heirs: dict[str, float] = {}
        for path in filter(self._meanings.is_outdated, near):
            if heir := self._query.successor and self._query.successor(path):
                heirs[heir] = max(near[path], near.get(heir, 0), heirs.get(heir, 0))
        admitted = self._words.sift(self._query, heirs) if heirs else set()
        return {path: nearness for path, nearness in heirs.items() if path in admitted}

    def _is_preferred(self, path: str) -> bool:
        return not (self._meanings.is_outdated(path) or self._meanings.is_foreign(path))


def _words_weight(text: str, hits: tuple[Hit, ...]) -> float:
    """What a word score of 1 adds to nearness. A stray word in common should decide nothing.

    No card holds much of a query of many sentences, so less is asked of one.
    """
    length = max(len(text.encode(errors="replace")) / _SENTENCE_BYTES, 1)
    held = max((hit.coverage for hit in hits), default=0) * math.sqrt(length)
    return _WORDS_WEIGHT * math.pow(min(held / _CONVINCING, 1), 1.5)


def _ranked(scores: dict[str, float], top: float) -> list[tuple[str, float]]:
    best = max(scores.values(), default=1.0)
    order = sorted(scores, key=lambda path: -scores[path])
    return [(path, top * scores[path] / best) for path in order]
