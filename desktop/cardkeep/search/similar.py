"""The cards whose words are most like those of a subject."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from cardkeep.search.conditions import Keys
from cardkeep.search.document import SearchRecord, TokenisedCard, key_of
from cardkeep.search.snapshot import Place, Scope, Snapshot, Wanted
from cardkeep.search.subject import Subject, subject_of

_NEIGHBOURS = 6
# A term that so many of its neighbours have too comes from a template, or is a whole field.
_MANY = 3
_PROBES, _COMMON = 12, 300
_COPY_SHARE, _COPY_TERMS, _FORGIVEN = 0.8, 3, 0.4
# A vault counts as this large at least, or a term of both its two cards would be a common one.
_FEWEST_CARDS = 100
_TITLE_WEIGHT = 10.0


class WordOverlap(NamedTuple):
    """How much of its words a subject has in common with the card at `path`."""

    path: str
    cosine: float
    """From 0 to 1. A term counts by how rare it is in the vault."""
    template: float
    """The share of the terms that are left out of the cosine, because many cards have them."""
    is_copy: bool
    same_title: bool


def records_of(snapshot: Snapshot, paths: Iterable[str]) -> Iterator[SearchRecord]:
    """The records of those cards that the index has, in no particular order."""
    keys = frozenset(map(key_of, paths))
    _, matches = snapshot.best(Wanted({}, {}, Keys(keys)), Scope(), max(len(keys), 1))
    # Records are stored in compressed blocks, so they are quicker to read in their order.
    return map(snapshot.record, sorted((match.place for match in matches), key=_stored_order))


def stored_subject(snapshot: Snapshot, path: str) -> Subject | None:
    return next(map(_subject, records_of(snapshot, [path])), None)


def alike_in_words(
    snapshot: Snapshot, subject: Subject, scope: Scope, *, is_indexed: bool
) -> list[WordOverlap]:
    """Compare a subject with the cards that its rarest terms find. `scope` must leave it out."""

    def others_with(term: str) -> int:
        return max(snapshot.frequency(term) - is_indexed, 0)

    terms = list(subject.weights)
    # The names and first words, and an even sample of the rest.
    first, rest = terms[:_PROBES], terms[_PROBES:]
    known = filter(others_with, first + rest[:: len(rest) // (_PROBES + 1) + 1])
    rarest = sorted(known, key=others_with)[:_PROBES]
    # Common terms make the search slow, and would add next to nothing.
    rarest[_MANY:] = [term for term in rarest[_MANY:] if others_with(term) <= _COMMON]
    probes = {term: subject.weights[term] for term in rarest}
    if others_with(subject.title):
        probes[subject.title] = _TITLE_WEIGHT
    if not probes:
        return []
    _, matches = snapshot.best(Wanted(probes, {}), scope, _NEIGHBOURS)
    neighbours = [_subject(snapshot.record(match.place)) for match in matches]
    return _overlaps(subject, neighbours, lambda term: worth(others_with(term) + 1, snapshot.count))


def worth(holders: int, cards: int) -> float:
    """What a term that so many of the cards have adds to a cosine, if one card's own adds 1."""
    cards = max(cards, holders, _FEWEST_CARDS) + 1
    return (math.log(cards / (holders + 0.5)) / math.log(cards / 1.5)) ** 2


def _overlaps(
    subject: Subject, neighbours: Sequence[Subject], worth_of: Callable[[str], float]
) -> list[WordOverlap]:
    shared = [subject.weights.keys() & other.weights.keys() for other in neighbours]
    counts = Counter(chain.from_iterable(shared))
    worths = {term: worth_of(term) for term, count in counts.items() if count < _MANY}
    namesakes = sum(other.title == subject.title for other in neighbours)
    found = []
    for other, terms in zip(neighbours, shared, strict=True):
        cosine = template = copied = 0.0
        for term in terms:
            part = subject.weights[term] * other.weights[term] / (subject.length * other.length)
            if term in worths:
                cosine += part * worths[term]
                copied += term in subject.said and term in other.said
            else:
                template += part
        # Common words pass for a template's, so a part of those is forgiven.
        size = (len(subject.said) + len(other.said)) / 2 * (1 - min(template, _FORGIVEN))
        is_copy = copied >= max(_COPY_SHARE * size, _COPY_TERMS)
        same_title = other.title == subject.title and namesakes < _MANY
        found.append(WordOverlap(other.path, cosine, template, is_copy, same_title))
    return found


def _subject(record: SearchRecord) -> Subject:
    card = record.document()
    return subject_of(record.path, card.title, card.keywords, card.body)


def _stored_order(place: Place) -> tuple[int, int]:
    return (-1, 0) if isinstance(place, TokenisedCard) else (place.segment_ord, place.doc)
