"""memory_search: the hits among cards and past conversations, with their facts, within budget."""

import heapq
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import msgspec

from cardkeep.conversations.exchange import Exchange
from cardkeep.core.access import Access
from cardkeep.core.arguments import day_argument
from cardkeep.core.conflict_copies import copy_warnings
from cardkeep.core.requests import Search
from cardkeep.errors import Invalid, Message, TooLong
from cardkeep.limits import MAX_QUERY_CHARACTERS
from cardkeep.notes.names import fold
from cardkeep.notes.values import as_tags
from cardkeep.operations.search_cards import find, with_filters
from cardkeep.operations.search_conversations import page_of_exchanges, strong_exchanges
from cardkeep.operations.search_page import ResultPage, newest_first, page_of
from cardkeep.operations.search_places import folders_meant, project_warnings
from cardkeep.search.catalog import OUTDATED, Entry
from cardkeep.search.index import Hit
from cardkeep.search.labels import folder_label
from cardkeep.search.query import Query
from cardkeep.semantic.service import SemanticSearch
from cardkeep.semantic.status import SemanticStatus

_Match = tuple[Hit, Entry | Exchange]

_FRAME_PER_HIT = 28
"""Characters of a reply's line that are not its title, path or snippet."""
_FRAME = 80
_WHOLE_EXCERPTS = 4
"""A first hit comes whole if it has no more bytes than this many excerpts have characters."""
_LEAST_SNIPPET = 80
_MOST_TAGS = 30


class Result(msgspec.Struct, frozen=True, omit_defaults=True):
    """One matching card or exchange, with a snippet."""

    title: str
    path: str
    line: int | None
    snippet: str
    tags: tuple[str, ...]
    updated: str
    score: float
    kind: str
    status: str
    strength: Literal["strong", "weak"]
    project: str
    other_project: bool = False
    superseded_by: str = ""
    expires: str = ""
    expired: bool = False
    client: str = ""
    """Only for an exchange of a past conversation: where it was held."""


class Results(msgspec.Struct, frozen=True, omit_defaults=True):
    """The result of search: one page of matches, and their total."""

    total: int
    offset: int
    results: list[Result]
    partial: bool
    warnings: list[Message]
    left_out: int = 0
    """How many weak matches are in neither the results nor the total."""
    corrections: dict[str, str] = {}
    """The words that were taken for typos, each with the word that was searched for."""
    conflicts: list[Message] = []
    """About the conflict copies of the hits, and those whose own text matches."""
    source: str = "cards"
    in_conversations: int = 0
    """How many strong hits past conversations have, if no card is one."""


class _Found(NamedTuple):
    page: ResultPage[Entry | Exchange]
    is_partial: bool
    warnings: list[Message]
    has_cards: bool = False


def search(access: Access, request: Search) -> Results:
    query = query_of(access, request)
    if request.source == "conversations" and (query.labels or query.tags):
        raise Invalid("Past conversations have no folders or tags.")
    if request.source == "all" and not (query.labels or query.tags):
        whole = replace(query, offset=0, limit=query.offset + query.limit)
        found = _joined(_cards(access, request, whole), _exchanges(access, request, whole), query)
    elif request.source == "conversations":
        found = _exchanges(access, request, query)
    else:
        found = _cards(access, request, query)
    matches = found.page.matches
    strong = [entry.path for hit, entry in matches if hit.is_strong]
    access.record_read("search", request.query, [] if query.lists_everything else strong)
    cards = {entry.path for _, entry in matches if isinstance(entry, Entry)}
    is_weak = not any(hit.is_strong and not entry.is_outdated for hit, entry in matches)
    may_point = request.source == "cards" and is_weak and not query.offset
    return Results(
        total=found.page.total,
        offset=request.offset,
        results=_results(access, with_filters(access, query), matches),
        partial=found.is_partial,
        warnings=found.warnings,
        left_out=found.page.left_out,
        conflicts=copy_warnings(access, cards, request.query) if found.has_cards else [],
        corrections={a: b for hit, _ in matches for a, b in hit.corrections.items()},
        source=request.source,
        in_conversations=strong_exchanges(access, query) if may_point else 0,
    )


def _cards(access: Access, request: Search, query: Query) -> _Found:
    query = with_filters(access, query)
    if request.include_credentials:
        access.check_grant()
    meaning = (
        SemanticStatus("off")
        if query.lists_everything
        else access.vault.service(SemanticSearch).settled()
    )
    ask = partial(find, access, credentials=request.include_credentials)
    page = page_of(ask, query, with_weak=request.limit is not None)
    warnings = meaning.warnings() + project_warnings(access, query)
    return _Found(page, not access.complete or meaning.is_busy, warnings, has_cards=True)


def _exchanges(access: Access, request: Search, query: Query) -> _Found:
    return _Found(*page_of_exchanges(access, query, with_weak=request.limit is not None))


def _joined(cards: _Found, exchanges: _Found, query: Query) -> _Found:
    """One page from two rankings, each of which keeps its order. A card wins a tie."""

    def rank(match: _Match) -> tuple[bool, int] | tuple[bool, bool, float]:
        hit, entry = match
        if query.newest_first:
            return newest_first(match)
        return entry.is_outdated, not hit.is_strong, -hit.score

    one, other = cards.page, exchanges.page
    matches = list(heapq.merge(one.matches, other.matches, key=rank))[query.offset :]
    return _Found(
        ResultPage(matches[: query.limit], one.total + other.total, one.left_out + other.left_out),
        cards.is_partial or exchanges.is_partial,
        cards.warnings + exchanges.warnings,
        has_cards=True,
    )


def query_of(access: Access, request: Search) -> Query:
    if len(request.query) > MAX_QUERY_CHARACTERS:
        raise TooLong("A query has at most {limit} characters.", limit=MAX_QUERY_CHARACTERS)
    start = day_argument("start_time", request.start_time)
    end = day_argument("end_time", request.end_time)
    if start and end and start > end:
        raise Invalid("start_time is after end_time.")
    folders = tuple(map(folder_label, folders_meant(access, request.folder)))
    named = fold(request.project.strip())
    return Query(
        request.query,
        match_all=request.match == "all",
        tags=as_tags(request.tags),
        start=start,
        end=end,
        hidden=access.hidden,
        threshold=request.threshold,
        limit=request.limit or access.settings.search_limit,
        offset=request.offset,
        excerpt=access.settings.max_excerpt,
        project=None if named == "all" else access.project,
        only_project=named not in ("", "all"),
        labels=(folders,) if folders else (),
        newest_first=request.sort == "recent",
    )


def _results(access: Access, query: Query, matches: list[_Match]) -> list[Result]:
    """The results, with their snippets within the budget. A short first card comes whole."""
    budget = access.settings.search_budget - _FRAME
    budget -= sum(len(e.title) + len(e.path) + _FRAME_PER_HIT for _, e in matches)
    whole = ""
    if (
        matches
        and isinstance(matches[0][1], Entry)
        and not (query.offset or query.lists_everything)
    ):
        # It may take the room that the other hits' snippets can spare.
        spare = budget - _LEAST_SNIPPET * (len(matches) - 1)
        whole = matches[0][0].whole(min(_WHOLE_EXCERPTS * query.excerpt, spare))
    # An exchange has two sides to show.
    wanted = [len(h.snippet) if isinstance(e, Entry) else 2 * query.excerpt for h, e in matches]
    room = _snippet_limit(budget - len(whole), wanted[bool(whole) :])
    return [
        _result(access, hit, entry, (not number and whole) or hit.shortened(room))
        if isinstance(entry, Entry)
        else _exchange_result(hit, entry, min(room, 2 * query.excerpt))
        for number, (hit, entry) in enumerate(matches)
    ]


def _exchange_result(hit: Hit, exchange: Exchange, size: int) -> Result:
    return Result(
        title=exchange.title,
        path=exchange.path,
        line=None,
        snippet=exchange.snippet(size),
        tags=(),
        updated=exchange.day,
        score=round(hit.score, 3),
        kind="conversation",
        status="",
        strength="strong" if hit.is_strong else "weak",
        project=exchange.conversation.project,
        other_project=exchange.is_foreign,
        client=exchange.conversation.client,
    )


def _result(access: Access, hit: Hit, entry: Entry, snippet: str) -> Result:
    successor = access.successor(entry)
    is_expired = entry.is_expired and entry.status not in OUTDATED
    return Result(
        title=entry.title,
        path=entry.path,
        line=hit.line,
        snippet=snippet,
        tags=entry.tags[:_MOST_TAGS],
        updated=entry.day,
        score=round(hit.score, 3),
        kind=access.layout.kind_of(entry.path),
        status="archived" if is_expired else entry.status,
        strength="strong" if hit.is_strong else "weak",
        project=entry.project,
        other_project=access.is_foreign(entry),
        superseded_by=successor.path if successor else "",
        expires=entry.expires,
        expired=is_expired,
    )


def _snippet_limit(budget: int, lengths: list[int]) -> int:
    """The longest that a snippet may be; short ones leave their room to the others."""
    for left, length in zip(range(len(lengths), 0, -1), sorted(lengths), strict=True):
        if length * left > budget:
            return max(budget // left, 0)
        budget -= length
    return max(lengths, default=0)
