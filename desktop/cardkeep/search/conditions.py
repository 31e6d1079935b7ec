"""What a card must hold to match, testable on both committed and uncommitted cards."""

import re
from datetime import date
from typing import TypeAlias

import msgspec
import tantivy

from cardkeep.search.document import TokenisedCard
from cardkeep.search.schema import DAY, KEY, LABELS, SCHEMA, TERMS, term_query


class Phrase(msgspec.Struct, frozen=True):
    """A condition that the terms stand next to each other, in order."""

    terms: tuple[str, ...]


class Keys(msgspec.Struct, frozen=True):
    """A condition that the card is one of these, such as those picked by reading their text."""

    keys: frozenset[int]


class Label(msgspec.Struct, frozen=True):
    """A condition that the card has a label."""

    label: str


class Days(msgspec.Struct, frozen=True):
    """A condition that one of the card's days is in this range, which includes both ends."""

    first: date
    last: date

    def __contains__(self, day: str) -> bool:
        return self.first.isoformat() <= day <= self.last.isoformat()


class AtLeast(msgspec.Struct, frozen=True):
    """A condition that at least `count` of the parts hold."""

    count: int
    parts: tuple["Condition", ...]


# A string is one term.
Condition: TypeAlias = str | Phrase | Keys | Label | Days | AtLeast


def any_of(parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else AtLeast(1, tuple(dict.fromkeys(parts)))


def all_of(parts: list[Condition]) -> Condition:
    distinct = tuple(dict.fromkeys(parts))
    return parts[0] if len(distinct) == 1 else AtLeast(max(len(distinct), 1), distinct)


def holds(condition: Condition, card: TokenisedCard) -> bool:
    """Whether an uncommitted card meets the condition."""
    match condition:
        case str():
            return card.count(condition) > 0
        case Phrase(terms):
            if not all(map(card.count, terms)):
                return False
            pattern = r" \s*+".join(map(re.escape, terms))
            return re.search(f" {pattern} ".encode(), card.terms) is not None
        case Keys(keys):
            return card.key in keys
        case Label(label):
            return label in card.labels
        case Days(first, last):
            return any(first.toordinal() <= day <= last.toordinal() for day in card.days)
        case AtLeast(count, parts):
            return sum(1 for part in parts if holds(part, card)) >= count


def to_query(condition: Condition) -> tantivy.Query:
    """The condition as a query for committed cards."""
    match condition:
        case str():
            return term_query(TERMS, condition)
        case Phrase(terms):
            return tantivy.Query.phrase_query(SCHEMA, TERMS, list(terms))
        case Keys(keys):
            return tantivy.Query.term_set_query(SCHEMA, KEY, list(keys))
        case Label(label):
            return term_query(LABELS, label)
        case Days(first, last):
            return tantivy.Query.range_query(
                SCHEMA, DAY, tantivy.FieldType.Integer, first.toordinal(), last.toordinal()
            )
        case AtLeast(count, parts):
            if count == len(parts):
                return tantivy.Query.boolean_query(
                    [(tantivy.Occur.Must, to_query(p)) for p in parts]
                )
            choices = [(tantivy.Occur.Should, to_query(part)) for part in parts]
            return tantivy.Query.boolean_query(choices, count)
