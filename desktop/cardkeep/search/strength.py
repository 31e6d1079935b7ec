"""How much of a query a card holds, on a scale that depends on neither query nor vault size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from cardkeep.search.conditions import AtLeast, Condition, Phrase
from cardkeep.search.parsing import framing_terms
from cardkeep.search.snapshot import Snapshot
from cardkeep.search.tokens import RUN, needle_of

STRONG = 0.45
"""The coverage from which a hit is strong."""

# A word's rarity is judged as if there were this many more cards without it. Otherwise, in a small
# vault, the words that match would count for nothing beside those that do not.
_UNSEEN_CARDS = 100
_FRAMING_WEIGHT = 0.2
# A word without spaces has about two characters.
_CHARACTER_WEIGHT = 0.5
# The terms in one script are judged alone if they weigh this share of those in the other.
_TRANSLATION = 0.5


@dataclass(frozen=True, slots=True)
class _Asked:
    """One word or character of the query. A card holds it if its stream has one of the needles."""

    weight: float
    needles: tuple[bytes, ...]


class Coverage:
    """The measure of the share of one query that a card holds, with rare words weighing more."""

    def __init__(self, conditions: Iterable[Condition], snapshot: Snapshot) -> None:
        spaced: list[_Asked] = []
        unspaced: list[_Asked] = []
        for condition in conditions:
            terms = _terms(condition)
            known = [(term, count) for term in terms if (count := snapshot.frequency(term))]
            if isinstance(condition, Phrase) or not terms:
                needles = [" ".join(terms)]
            else:
                needles = [needle_of(term) for term, _ in known]
            holders = min((count for _, count in known), default=1)
            weight = rarity_share(holders, snapshot)
            if not framing_terms().isdisjoint(terms):
                weight *= _FRAMING_WEIGHT
            is_unspaced = bool(terms and RUN.match(terms[0]))
            if is_unspaced and not isinstance(condition, Phrase):
                weight *= _CHARACTER_WEIGHT
            packed = tuple(f" {needle} ".encode() if needle else b"" for needle in needles)
            (unspaced if is_unspaced else spaced).append(_Asked(weight, packed))
        self._scripts = [(asked, sum(a.weight for a in asked)) for asked in (spaced, unspaced)]

    def of(self, stream: bytes) -> float:
        """The share that a card's stream holds. A query in two scripts may say one thing twice."""
        (first, one), (second, other) = self._scripts
        if not one + other:
            return 1.0
        held, also = _held(first, stream), _held(second, stream)
        shares = [(held + also) / (one + other)]
        if one and other:
            shares += [held / max(one, _TRANSLATION * other), also / max(other, _TRANSLATION * one)]
        return max(shares)


def rarity_share(holders: int, snapshot: Snapshot) -> float:
    """The weight of a term that so many cards hold: 1 if only one does, and less if more do."""
    cards = snapshot.rows + _UNSEEN_CARDS
    return math.log(cards / holders) / math.log(cards)


def _held(asked: list[_Asked], stream: bytes) -> float:
    held = 0.0
    for each in asked:
        for needle in each.needles:
            if needle in stream:
                held += each.weight
                break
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
