"""Searching past conversations: parts are ranked as cards are, and their exchanges are the hits."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from itertools import groupby

from cardkeep.conversations.exchange import Exchange
from cardkeep.conversations.ordering import later_first
from cardkeep.conversations.parts import document_of
from cardkeep.conversations.records import ConversationPart, ExchangeAddress
from cardkeep.conversations.view import ConversationView
from cardkeep.search.document import Document
from cardkeep.search.index import Hit, IndexDamaged, SearchHits
from cardkeep.search.parsing import activity_terms, synonyms
from cardkeep.search.query import Query
from cardkeep.search.subject import empty_terms
from cardkeep.search.tokens import needle_of, sequence

# The same parts are looked into whatever page is asked for, so that pages fit together.
_LOOKED_INTO = 10
# So many exchanges of a part are hits, if they hold this share of what the best one holds.
_PER_PART, _ALSO = 4, 0.7

Match = tuple[Hit, Exchange]


def find_exchanges(view: ConversationView, query: Query) -> tuple[int, list[Match]]:
    """The total, and the page of hits that the query asks for. Each part's best come first."""
    end = query.offset + query.limit
    parts = _search_parts(view, replace(query, offset=0, limit=max(end, _LOOKED_INTO)))
    found = [_exchanges(view, hit, query) for hit in parts.hits]
    head, tail = (list(filter(None, some)) for some in (found[:_LOOKED_INTO], found[_LOOKED_INTO:]))
    ranked = [each[0] for each in head] + [other for each in head for other in each[1:]]
    scores = [each[0].part.score for each in head]
    scores += scores[-1:] * (len(ranked) - len(head))
    if not (query.newest_first or query.lists_everything):
        ranked = later_first(ranked, query.text)
    ranked += [each[0] for each in tail]
    scores += [each[0].part.score for each in tail]
    matches: dict[ExchangeAddress, Match] = {}  # A long exchange lies in several parts.
    for exchange, score in zip(ranked, scores, strict=True):
        hit = replace(exchange.part, score=score, is_strong=exchange.is_strong)
        matches.setdefault(exchange.address, (hit, exchange))
    total = parts.total - len(parts.hits) + len(matches)
    return total, list(matches.values())[query.offset : end]


def _search_parts(view: ConversationView, query: Query) -> SearchHits:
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


def _read(view: ConversationView, path: str) -> Document | None:
    return document_of(view.store, ConversationPart.at(path))


def _exchanges(view: ConversationView, hit: Hit, query: Query) -> list[Exchange]:
    """A part's exchanges that match, the best first."""
    part = ConversationPart.at(hit.path)
    if not (conversation := view.get(part.conversation)):
        return []
    every: list[Exchange] = []
    subject = _subject(hit, query.text)
    for _, said in groupby(view.store.messages_in(part), lambda message: message.exchange):
        start = every[-1].offsets[-1] if every else 0
        every.append(Exchange(view, conversation, list(said), hit, start, subject, hit.is_strong))
    if not (best := next((each for each in every if hit.at < each.offsets[-1]), None)):
        return []
    # Or the question that made an agent search would be its own best answer.
    if view.is_callers(conversation, every[-1].address):
        every.pop()
    if query.lists_everything:
        return every[-1:]
    others = [e for e in reversed(every) if e is not best and e.weight >= _ALSO * best.weight > 0]
    others.sort(key=lambda each: -each.weight)
    return [*(each for each in every if each is best), *others][:_PER_PART]


def _subject(hit: Hit, query: str) -> list[tuple[bytes, float]]:
    """The needles that name what is asked about. A synonym would count its word twice."""
    terms = sequence(query)
    added = {needle_of(other) for term in terms for other in synonyms().get(term, ())}
    added -= set(terms)
    named = [needle for needle in hit.needles if needle not in _framing() and needle not in added]
    return [(f" {needle} ".encode(), hit.needles[needle]) for needle in named or hit.needles]


@cache
def _framing() -> frozenset[str]:
    return activity_terms() | empty_terms() | {"use"}
