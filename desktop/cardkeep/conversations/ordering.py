"""Putting the later of two statements on one subject first."""

import re
from functools import cache
from typing import NamedTuple

from cardkeep.conversations.exchange import Exchange
from cardkeep.search.subject import change_terms, empty_terms
from cardkeep.search.tokens import needle_of

# A question about what once happened is answered as well by the earlier statement.
_ABOUT_THE_PAST = re.compile(r"\b(?:did|was|were|had|has|ago|first|\d{4})\b|当时|最初|以前", re.I)
_ABOUT_A_DECISION = re.compile(r"decid|agree|settle|cho+se|pick|end up|决定|最后", re.I)
# A statement holds at least this share of the query. A later one holds this share of that if it
# says that something has changed, and else nearly all.
_ON_SUBJECT, _IF_CHANGED, _IF_ALIKE = 0.4, 0.7, 0.95
# Without word of a change, this share of their terms must be the same, or more for an aside.
_ALIKE, _ALIKE_ASIDE = 0.4, 0.75
_SELDOM_A_CHANGE = {"new", "old", "go", "leav", "新", "旧"}


class _Statement(NamedTuple):
    weight: float
    terms: set[str]
    tells_of_change: bool
    is_aside: bool
    """Whether most of its message is about something else."""


def later_first(ranked: list[Exchange], query: str) -> list[Exchange]:
    """The ranking, with each exchange ahead of the earlier ones that it restates or corrects."""
    if _ABOUT_THE_PAST.search(query) and not _ABOUT_A_DECISION.search(query):
        return ranked
    ordered: list[tuple[Exchange, _Statement | None]] = []
    for exchange in ranked:
        said = _statement(exchange)
        outdated = (
            place
            for place, (other, before) in enumerate(ordered)
            if said and before and _when(other) < _when(exchange) and _follows(said, before, other)
        )
        if (place := next(outdated, len(ordered))) < len(ordered):
            exchange.is_strong |= ordered[place][0].is_strong
        ordered.insert(place, (exchange, said))
    return [exchange for exchange, _ in ordered]


def _when(exchange: Exchange) -> tuple[float, int]:
    return exchange.messages[0].time, exchange.address.exchange


def _statement(exchange: Exchange) -> _Statement | None:
    """The sentence that matches best and is no question."""
    for weight, message, (start, end), stream in exchange.sentences:
        if not message.text[start:end].rstrip().endswith(("?", "？")):
            text = f" {stream.decode()} "
            return _Statement(
                weight,
                set(text.split()) - empty_terms(),
                tells_of_change=any(sign in text for sign in _changes()),
                is_aside=2 * (end - start) < len(message.text),
            )
    return None


def _follows(later: _Statement, earlier: _Statement, found: Exchange) -> bool:
    if earlier.weight < _ON_SUBJECT * sum(weight for _, weight in found.subject):
        return False
    if later.tells_of_change:
        return later.weight >= _IF_CHANGED * earlier.weight
    needed = (_ALIKE_ASIDE if later.is_aside else _ALIKE) * (len(later.terms) + len(earlier.terms))
    is_alike = 2 * len(later.terms & earlier.terms) >= needed
    return is_alike and later.weight >= _IF_ALIKE * earlier.weight


@cache
def _changes() -> list[str]:
    return [f" {needle_of(term)} " for term in change_terms() - _SELDOM_A_CHANGE]
