"""A quick look through many cards for those that may have another on their subject.

It goes by the terms that the index has stored, which is rougher than a `Subject` and much quicker.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain, filterfalse

from cardkeep.search.document import SearchRecord
from cardkeep.search.similar import records_of, worth
from cardkeep.search.snapshot import Snapshot
from cardkeep.search.subject import empty_terms, title_term

_OPENING_BYTES, _ENDING_BYTES = 200, 60
_RAREST, _FIRST = 6, 3
_MOST_HOLDERS = 30


def shortlist(snapshot: Snapshot, paths: Iterable[str], least: float) -> list[str]:
    """The cards that have about a cosine of `least` with another, or its title; the highest first.

    Each is compared with only one other: the card with which it shares most of its rarest terms.
    Of two that pick each other, one comes after all the rest, as the first will find the pair.
    """
    cards = [
        (record.path, title_term(record.document().title), _terms(record))
        for record in records_of(snapshot, paths)
    ]
    titles = Counter(title for _, title, _ in cards)
    holders = Counter(chain.from_iterable(terms for _, _, terms in cards))
    shared = {term: count for term, count in holders.items() if count > 1}
    filed: defaultdict[str, list[int]] = defaultdict(list)
    shelves = []
    for number, (_, _, terms) in enumerate(cards):
        known = list(filter(shared.__contains__, terms))
        rarest = sorted(known, key=shared.__getitem__)[:_RAREST]
        shelves.append([filed[term] for term in {*known[:_FIRST], *rarest}])
        for shelf in shelves[-1]:
            shelf.append(number)
    worth_of = cache(lambda count: worth(count, len(cards)))
    scores, partners = {}, {}
    for number, (path, title, terms) in enumerate(cards):
        met = Counter(chain.from_iterable(s for s in shelves[number] if len(s) <= _MOST_HOLDERS))
        del met[number]
        if titles[title] > 1:
            scores[path] = 1 / titles[title]
        if met:
            partners[path], _, others = cards[max(met, key=met.__getitem__)]
            total = sum(map(worth_of, map(shared.__getitem__, set(terms).intersection(others))))
            scores[path] = max(total / math.sqrt(len(terms) * len(others)), scores.get(path, 0))
    likely = [path for path in scores if scores[path] >= least]
    seconds = {path for path, other in partners.items() if partners.get(other) == path > other}
    return sorted(likely, key=lambda path: (path in seconds, -scores[path]))


def _terms(record: SearchRecord) -> tuple[str, ...]:
    """The terms at both ends of a card, the title's first. Unspaced script gives pairs."""
    stream = record.stream
    if len(stream) > _OPENING_BYTES + _ENDING_BYTES:
        stream = stream[:_OPENING_BYTES] + b" " + stream[-_ENDING_BYTES:]
    text = stream.decode(errors="ignore")
    terms = text.split()
    if not text.isascii():
        terms = [a + b if len(a) == 1 else a for a, b in zip(terms, [*terms[1:], ""], strict=True)]
    return tuple(dict.fromkeys(filterfalse(empty_terms().__contains__, terms)))
