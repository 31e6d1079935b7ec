"""How surely a message is about a card, by the words that they share.

A message is no query: nothing in it is syntax or a typo, and most of its words name no subject.
"""

import math
import re
from collections.abc import Iterator
from functools import cache

from cardkeep.search.parsing import (
    FUNCTION_CHARACTERS,
    Run,
    framing_terms,
    is_stop_word,
    split,
    without_question_words,
)
from cardkeep.search.snapshot import Scope, Snapshot, Wanted
from cardkeep.search.strength import rarity_share
from cardkeep.search.tokens import data_lines, needle_of, normalise, pairs, stem

_IN_A_NAME = 2.0
_CHATTER_WEIGHT = 0.25
_USUAL_TERMS = 10
"""A message with more terms shares some with any card by chance, so each counts for less."""
_MOST_TERMS = 24
_READ_AT_EACH_END = 400


def evidence(message: str, snapshot: Snapshot, scope: Scope, limit: int) -> dict[str, float]:
    """The cards that share most with a message. A word that only one card's text has counts 1."""
    terms = dict.fromkeys(_terms(_ends(message)))
    dilution = math.sqrt(max(len(terms) / _USUAL_TERMS, 1))
    worth = {term: _CHATTER_WEIGHT if term in _chatter_terms() else 1.0 for term in terms}
    known = {
        t: w * rarity_share(n, snapshot) for t, w in worth.items() if (n := snapshot.frequency(t))
    }
    weights = dict(sorted(known.items(), key=lambda each: -each[1])[:_MOST_TERMS])
    if not weights:
        return {}
    needles = [(f" {needle_of(term)} ".encode(), weight) for term, weight in weights.items()]
    found = {}
    for match in snapshot.best(Wanted({t: worth[t] for t in weights}, {}), scope, limit)[1]:
        record = snapshot.record(match.place)
        names = b"\n".join(record.stream.split(b"\n", 2)[:2])
        held = (w * (_IN_A_NAME if n in names else 1) for n, w in needles if n in record.stream)
        found[record.path] = sum(held) / dilution
    return found


def _terms(message: str) -> Iterator[str]:
    for chunk in normalise(message).split():
        for part in split(chunk):
            if isinstance(part, Run):
                yield from filter(
                    FUNCTION_CHARACTERS.isdisjoint, pairs(without_question_words(part))
                )
            else:
                words = (w for w in part.words + part.asides if len(w) > 1 and not w.isdigit())
                yield from (stem(word) for word in words if not is_stop_word(word))


def is_chatter(message: str) -> bool:
    """Whether a message has no word that could name a subject."""
    # Pairs of characters would straddle the everyday words, so those go first.
    return _chatter_terms().issuperset(_terms(_unspaced_chatter().sub(" ", _ends(message))))


def is_everyday(word: str) -> bool:
    """Whether a word is one of those that chatter is made of."""
    return stem(word) in _chatter_terms() or is_stop_word(word)


def _ends(message: str) -> str:
    if len(message) <= 2 * _READ_AT_EACH_END:
        return message
    return f"{message[:_READ_AT_EACH_END]} {message[-_READ_AT_EACH_END:]}"


@cache
def _chatter_terms() -> frozenset[str]:
    words = (word for line in data_lines("chatter-words.txt") for word in line)
    return framing_terms().union(map(stem, words))


@cache
def _unspaced_chatter() -> re.Pattern[str]:
    words = (word for line in data_lines("chatter-words.txt") for word in line)
    return re.compile("|".join(word for word in words if not word.isascii()))
