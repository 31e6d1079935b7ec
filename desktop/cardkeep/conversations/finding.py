"""Searching past conversations: parts are ranked as cards are, and their exchanges are the hits."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import accumulate, groupby

from cardkeep.conversations.parts import BETWEEN_MESSAGES, document_of
from cardkeep.conversations.records import Address, Conversation, Message, Part
from cardkeep.conversations.view import View
from cardkeep.notes.framing import on_one_line
from cardkeep.search.days import moment_of
from cardkeep.search.document import FIRST_SENTENCE, Document
from cardkeep.search.index import Hit, IndexDamaged, SearchHits
from cardkeep.search.parsing import activity_terms, framing_terms
from cardkeep.search.passages import weigh_lines
from cardkeep.search.query import Query
from cardkeep.search.snippets import Focus, hit_of

# The same parts are looked into whatever page is asked for, so that pages fit together.
_LOOKED_INTO = 10
# Another exchange of a part is a hit too if it holds this share of what the best one holds.
_ALSO = 0.8
# Two exchanges are on one subject if the earlier holds this share of the query's subject, and the
# later holds all of that but this share.
_ABOUT, _SPARED = 0.9, 0.05
_LABEL = 10


@dataclass
class Exchange:
    """An exchange that a search found, with its messages in the part that matched."""

    view: View
    conversation: Conversation
    messages: list[Message]
    part: Hit
    start: int
    """Where it starts in the part's text."""
    held: set[str] = field(default_factory=set)
    """The query's needles that stand in it."""
    is_outdated = False

    @cached_property
    def address(self) -> Address:
        return Address(self.conversation.id, self.messages[0].exchange)

    @property
    def path(self) -> str:
        return str(self.address)

    @property
    def title(self) -> str:
        return on_one_line(self.conversation.title)

    @property
    def is_foreign(self) -> bool:
        place = self.conversation.places[0]
        return bool(place.project) and not self.view.is_in_project(place)

    @property
    def day(self) -> str:
        return self.messages[0].day

    @cached_property
    def moment(self) -> int:
        return moment_of((self.day,), self.messages[0].time)

    @cached_property
    def end(self) -> int:
        return self.start + sum(len(m.text) + len(BETWEEN_MESSAGES) for m in self.messages)

    @property
    def weight(self) -> float:
        return sum(self.part.needles[needle] for needle in self.held)

    def snippet(self, size: int) -> str:
        return on_one_line(" ".join(f"({role}) {text}" for role, text in self.sides(size)))

    def sides(self, size: int) -> list[tuple[str, str]]:
        """What the person said and what the model answered, each where it matches best."""
        shown: dict[str, tuple[Message, tuple[int, int] | None]] = {}
        for message, span in _best_first(self):
            shown.setdefault(message.role, (message, span))
        for message in reversed(self.view.store.exchange(self.address)):
            shown.setdefault(message.role, (message, None))  # A model's last message is its answer.
        focus = Focus(max(size // max(len(shown), 1) - _LABEL, 0), self.part.needles)
        texts = (
            (role, hit_of("", Document("", "", message.text), 1.0, [span] if span else [], focus))
            for role, (message, span) in sorted(shown.items(), reverse=True)
        )
        return [(role, hit.snippet) for role, hit in texts]


Match = tuple[Hit, Exchange]


def find_exchanges(view: View, query: Query) -> tuple[int, list[Match]]:
    """The total, and the page of hits that the query asks for. They have no snippets yet."""
    end = query.offset + query.limit
    parts = _search_parts(view, replace(query, offset=0, limit=max(end, _LOOKED_INTO)))
    found = [_exchanges(view, hit, query) for hit in parts.hits]
    head, tail = found[:_LOOKED_INTO], found[_LOOKED_INTO:]
    ranked = [each[0] for each in head if each] + [other for each in head for other in each[1:]]
    scores = [each[0].part.score for each in head if each]
    scores += scores[-1:] * (len(ranked) - len(scores))
    if not (query.newest_first or query.lists_everything):
        ranked = _later_first(ranked)
    ranked += [each[0] for each in tail if each]
    scores += [each[0].part.score for each in tail if each]
    matches: dict[Address, Match] = {}  # A long exchange lies in several parts.
    for exchange, score in zip(ranked, scores, strict=True):
        matches.setdefault(exchange.address, (replace(exchange.part, score=score), exchange))
    total = parts.total - len(parts.hits) + len(matches)
    return total, list(matches.values())[query.offset : end]


def _search_parts(view: View, query: Query) -> SearchHits:
    indexes = view.indexes
    search: Callable[[Query], SearchHits] = indexes.words.search
    try:
        query = view.narrowed(indexes.words.with_filters(query))
        if query.lists_everything:
            query = replace(query, newest_first=True)
        elif not query.newest_first and (engine := indexes.meaning.engine):
            search = engine.searcher(indexes.words, query.text, partial(_read, view))
        return search(query)
    except IndexDamaged:
        indexes.is_damaged = True
        raise


def _read(view: View, path: str) -> Document | None:
    return document_of(view.store, Part.at(path))


def _exchanges(view: View, hit: Hit, query: Query) -> list[Exchange]:
    """A part's exchanges that match, the best first."""
    part = Part.at(hit.path)
    if not (conversation := view.get(part.conversation)):
        return []
    every: list[Exchange] = []
    for _, messages in groupby(view.store.messages_in(part), lambda message: message.exchange):
        start = every[-1].end if every else 0
        every.append(Exchange(view, conversation, list(messages), hit, start))
    for exchange in every:
        exchange.held = _needles_in(hit, exchange.start, exchange.end)
    best = next((each for each in every if hit.at < each.end), None)
    is_matched = any(each.held for each in every)
    # Or the question that made an agent search would be its own best answer.
    if every and view.is_callers(conversation, every[-1].address):
        best = None if every.pop() is best else best
    if every and query.lists_everything:
        return [every[-1]]
    others = sorted((e for e in every if e is not best and e.held), key=lambda e: -e.weight)
    if not best and others:
        is_strong = hit.is_strong and others[0].weight >= _ALSO * _subject_weight(hit)
        for other in others:
            other.part = replace(hit, is_strong=is_strong)
    ranked = [best, *others] if best else others if is_matched else every[-1:]
    return ranked[:1] + [e for e in ranked[1:] if e.weight >= _ALSO * ranked[0].weight > 0]


def _later_first(ranked: list[Exchange]) -> list[Exchange]:
    """The ranking, with each exchange after the later ones on its subject."""
    ordered: list[Exchange] = []
    for exchange in ranked:
        rivals = (n for n, earlier in enumerate(ordered) if _follows(exchange, earlier))
        ordered.insert(next(rivals, len(ordered)), exchange)
    return ordered


def _follows(later: Exchange, earlier: Exchange) -> bool:
    if (later.messages[0].time, later.address) <= (earlier.messages[0].time, earlier.address):
        return False
    if not (later.part.is_strong and earlier.part.is_strong):
        return False
    whole = _subject_weight(earlier.part)
    return (
        _subject_weight(earlier.part, earlier.held) >= _ABOUT * whole > 0
        and _subject_weight(earlier.part, earlier.held - later.held) <= _SPARED * whole
    )


def _subject_weight(hit: Hit, needles: set[str] | None = None) -> float:
    """The weight of some needles, by default all, less those that only frame the question."""
    return sum(
        hit.needles[needle]
        for needle in (hit.needles if needles is None else needles)
        if needle not in activity_terms() and needle not in framing_terms()
    )


def _needles_in(hit: Hit, start: int, end: int) -> set[str]:
    if not (record := hit.record):
        return set()
    starts = memoryview(record.sentence_starts).cast("I")
    ends = memoryview(record.line_ends).cast("I")
    first, last = (bisect_left(starts, at, hi=len(starts) - 1) for at in (start, end))
    stream = record.stream[ends[first + FIRST_SENTENCE - 1] : ends[last + FIRST_SENTENCE - 1]]
    return {needle for needle in hit.needles if f" {needle} ".encode() in stream}


def _best_first(exchange: Exchange) -> Iterator[tuple[Message, tuple[int, int]]]:
    """The sentences of an exchange that match, each as its message and its span in that."""
    hit, messages = exchange.part, exchange.messages
    spans = [(hit.at, hit.at + max(hit.core, 1))] if hit.at or hit.core else []
    if record := hit.record:
        starts = memoryview(record.sentence_starts).cast("I")
        needles = [(f" {needle} ".encode(), hit.needles[needle]) for needle in exchange.held]
        lines = weigh_lines(record.stream, memoryview(record.line_ends).cast("I").tolist(), needles)
        heaviest = sorted(lines, key=lambda line: (-lines[line], -line))
        spans = [(starts[n - FIRST_SENTENCE], starts[n - FIRST_SENTENCE + 1]) for n in heaviest]
    lengths = (len(message.text) + len(BETWEEN_MESSAGES) for message in messages)
    offsets = list(accumulate(lengths, initial=exchange.start))
    for start, end in spans:
        if exchange.start <= start < exchange.end:
            number = bisect_left(offsets, start + 1) - 1
            message, offset = messages[number], offsets[number]
            yield message, (start - offset, min(end - offset, len(message.text)))
