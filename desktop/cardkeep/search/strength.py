"""How much of a query a card holds, on a scale that depends on neither query nor vault size."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from cardkeep.search.conditions import AtLeast, Condition, Phrase
from cardkeep.search.document import FIRST_SENTENCE, SearchRecord
from cardkeep.search.parsing import activity_terms, framing_terms
from cardkeep.search.snapshot import Snapshot
from cardkeep.search.tokens import RUN, needle_of

STRONG = 0.45
"""The coverage from which a hit is strong."""

# A word's rarity is judged as if there were this many more cards without it. Otherwise, in a small
# vault, the words that match would count for nothing beside those that do not.
_UNSEEN_CARDS = 100
# A word in one card weighs 1. One in none weighs more, as it suggests that nothing is known.
_UNKNOWN_WEIGHT = 1.25
_FRAMING_WEIGHT, _ACTIVITY_WEIGHT = 0.2, 0.5
# A long card has many words by chance, so those far from its names and best sentence count less.
_SHORT_STREAM, _NEAR_LINES, _FAR_SHARE = 600, 1, 0.4
# A word without spaces has about two characters.
_CHARACTER_WEIGHT = 0.5
# The terms in one script are judged alone if they weigh this share of those in the other.
_TRANSLATION = 0.5


class _Asked(NamedTuple):
    """One word or character of the query. A card holds it if its stream has one of the needles."""

    weight: float
    needles: list[bytes]


class Coverage:
    """The measure of the share of one query that a card holds, with rare words weighing more."""

    def __init__(
        self, conditions: Iterable[Condition], snapshot: Snapshot, frequency: Callable[[str], int]
    ) -> None:
        """`frequency` must be 0 for a term that only hidden cards have, or it would show."""
        spaced: list[_Asked] = []
        unspaced: list[_Asked] = []
        for condition in conditions:
            terms, is_phrase = _terms(condition), isinstance(condition, Phrase)
            known = {term: count for term in terms if (count := frequency(term))}
            weight = rarity_share(min(known.values()), snapshot) if known else _UNKNOWN_WEIGHT
            if not (is_phrase or framing_terms().isdisjoint(terms)):
                weight *= _FRAMING_WEIGHT
            elif not (is_phrase or activity_terms().isdisjoint(terms)):
                weight *= _ACTIVITY_WEIGHT
            is_unspaced = bool(terms and RUN.match(terms[0]))
            if is_unspaced and not is_phrase:
                weight *= _CHARACTER_WEIGHT
            needles = [" ".join(terms)] if is_phrase else map(needle_of, known)
            # A wildcard's condition has no terms, and every card that it let through holds it.
            packed = [f" {needle} ".encode() for needle in needles] if terms else [b""]
            (unspaced if is_unspaced else spaced).append(_Asked(weight, packed))
        self._scripts = [(asked, sum(a.weight for a in asked)) for asked in (spaced, unspaced)]

    def of(self, record: SearchRecord, line: int | None) -> float:
        """The share that a card holds, where `line` is the best of its stream."""
        (first, one), (second, other) = self._scripts
        if not one + other:
            return 1.0
        stream, ends = record.stream, memoryview(record.line_ends).cast("I")
        near = stream
        if len(stream) > _SHORT_STREAM:
            near = stream[: ends[FIRST_SENTENCE - 1]]
            if line:
                last = min(line + _NEAR_LINES, len(ends) - 1)
                near += stream[ends[max(line - _NEAR_LINES - 1, 0)] : ends[last]]
        held, also = _held(first, near, stream), _held(second, near, stream)
        shares = [(held + also) / (one + other)]
        # A query in two scripts may say one thing twice.
        if one and other:
            shares += [held / max(one, _TRANSLATION * other), also / max(other, _TRANSLATION * one)]
        return max(shares)


def rarity_share(holders: int, snapshot: Snapshot) -> float:
    """The weight of a term that so many cards hold: 1 if only one does, and less if more do."""
    cards = snapshot.rows + _UNSEEN_CARDS
    return math.log(cards / holders) / math.log(cards)


def _held(asked: list[_Asked], near: bytes, stream: bytes) -> float:
    held = 0.0
    for weight, needles in asked:
        share = 0.0
        for needle in needles:
            if needle in near:
                share = 1.0
                break
            if near is not stream and needle in stream:
                share = _FAR_SHARE
        held += share * weight
    return held


def _terms(condition: Condition) -> list[str]:
    """The terms that can stand for a condition. Of parts that are all needed, the first does."""
    match condition:
        case str():
            return [condition]
        case Phrase(terms):
            return list(terms)
        case AtLeast(count, parts):
            return [term for part in (parts if count == 1 else parts[:1]) for term in _terms(part)]
    return []
