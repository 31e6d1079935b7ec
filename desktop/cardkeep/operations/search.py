"""memory_search: the hits by words and by meaning, with the catalog's facts, within budget."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, TypeVar

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.arguments import day_argument
from cardkeep.core.conflict_copies import copy_warnings
from cardkeep.core.indexed_layout.dialect import KNOWLEDGE
from cardkeep.core.indexed_layout.generated import domain_of
from cardkeep.core.requests import Search
from cardkeep.errors import Invalid, Message, TooLong
from cardkeep.limits import MAX_QUERY_CHARACTERS
from cardkeep.notes.names import fold
from cardkeep.notes.values import as_tags
from cardkeep.operations.search_page import Match, newest_first, page_of
from cardkeep.operations.search_places import folders_meant, project_warnings
from cardkeep.search.catalog import OUTDATED, Entry
from cardkeep.search.index import Hit, IndexDamaged, SearchHits, TextIndex
from cardkeep.search.labels import folder_label
from cardkeep.search.query import Query
from cardkeep.semantic.service import SemanticSearch
from cardkeep.semantic.status import SemanticStatus

T = TypeVar("T")

_FRAME_PER_HIT = 28
"""Characters of a reply's line that are not its title, path or snippet."""
_FRAME = 80
_WHOLE_EXCERPTS = 4
"""A first hit comes whole if it has no more bytes than this many excerpts have characters."""
_LEAST_SNIPPET = 80
_MOST_TAGS = 30
_TIERED_HITS = 200
_KNOWLEDGE_LEADS_AT = 3


class Result(msgspec.Struct, frozen=True, omit_defaults=True):
    """One matching card, with a snippet."""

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


def search(access: Access, request: Search) -> Results:
    query = query_of(access, request)
    if request.include_credentials:
        access.check_grant()
    meaning = (
        SemanticStatus("off")
        if query.lists_everything
        else access.vault.service(SemanticSearch).settled()
    )
    ask = partial(find, access, credentials=request.include_credentials)
    page = page_of(ask, query, with_weak=request.limit is not None)
    strong = [entry.path for hit, entry in page.matches if hit.is_strong]
    access.record_read("search", request.query, [] if query.lists_everything else strong)
    snippets = _snippets(access, query, page.matches)
    return Results(
        total=page.total,
        offset=request.offset,
        results=[
            _result(access, hit, entry, snippet)
            for (hit, entry), snippet in zip(page.matches, snippets, strict=True)
        ],
        partial=not access.complete or meaning.is_busy,
        warnings=meaning.warnings() + project_warnings(access, query),
        left_out=page.left_out,
        conflicts=copy_warnings(access, {entry.path for _, entry in page.matches}, request.query),
        corrections={a: b for hit, _ in page.matches for a, b in hit.corrections.items()},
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
    query = Query(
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
    return _with_index(access, lambda words: words.with_filters(query), query)


def _snippets(access: Access, query: Query, matches: list[Match]) -> list[str]:
    """The snippets within the budget. The first is the whole card, if that is short."""
    budget = access.settings.search_budget - _FRAME
    budget -= sum(len(e.title) + len(e.path) + _FRAME_PER_HIT for _, e in matches)
    whole = []
    if matches and not (query.offset or query.lists_everything):
        # It may take the room that the other hits' snippets can spare.
        spare = budget - _LEAST_SNIPPET * (len(matches) - 1)
        if text := matches[0][0].whole(min(_WHOLE_EXCERPTS * query.excerpt, spare)):
            whole, budget = [text], budget - len(text)
    hits = [hit for hit, _ in matches[len(whole) :]]
    room = _snippet_limit(budget, [len(hit.snippet) for hit in hits])
    return whole + [hit.shortened(room) for hit in hits]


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


def find(access: Access, query: Query, *, credentials: bool) -> tuple[int, list[Match]]:
    """The total, and the page of hits that the query asks for."""

    def successor(path: str) -> str | None:
        entry = access.catalog.get(path)
        found = access.successor(entry) if entry else None
        return found.path if found else None

    def run(words: TextIndex) -> tuple[int, list[Match]]:
        return _find(access, replace(words.with_filters(query), successor=successor), credentials)

    nothing: list[Match] = []
    return _with_index(access, run, (0, nothing))


def _with_index(access: Access, use: Callable[[TextIndex], T], unopened: T) -> T:
    """Use the word index, and rebuild it if it turns out to be damaged."""
    if not access.vault.indexes.is_open:
        return unopened
    try:
        return use(access.vault.indexes.words)
    except IndexDamaged:
        access.vault.indexer.rebuild()
        access.vault.indexer.wait_until_current(threading.TIMEOUT_MAX)
        return use(access.vault.indexes.words)


def _find(access: Access, query: Query, credentials: bool) -> tuple[int, list[Match]]:
    indexes = access.vault.indexes
    sources: list[Callable[[Query], SearchHits]] = [indexes.words.search]
    by_words_alone = query.lists_everything or query.newest_first or query.only_outdated
    if not by_words_alone and (engine := access.vault.service(SemanticSearch).engine()):
        sources = [engine.searcher(access.vault, query.text)]
    if credentials and indexes.credential_words:
        sources.append(indexes.credential_words.search)

    def ask(query: Query) -> tuple[int, list[Match]]:
        found = [source(query) for source in sources]
        pairs = ((hit, access.catalog.get(hit.path)) for each in found for hit in each.hits)
        matches = [(hit, entry) for hit, entry in pairs if entry and access.visible(entry)]
        if len(sources) > 1:
            matches.sort(key=newest_first if query.newest_first else _best_first)
        return sum(each.total for each in found), matches

    is_tiered = access.layout.indexed and not query.newest_first
    if len(sources) == 1 and not is_tiered:
        return ask(query)
    end = query.offset + query.limit
    total, matches = ask(replace(query, offset=0, limit=end))
    if is_tiered and any(domain_of(entry) == KNOWLEDGE for _, entry in matches):
        if total > end:
            _, matches = ask(replace(query, offset=0, limit=max(end, _TIERED_HITS)))
        matches = _personal_first(query, matches[:_TIERED_HITS]) + matches[_TIERED_HITS:]
    return total, matches[query.offset : end]


def _best_first(match: Match) -> tuple[bool, float]:
    return match[1].is_outdated, -match[0].score


def _personal_first(query: Query, matches: list[Match]) -> list[Match]:
    """Put personal notes before those in kb, unless one in kb fits far better."""
    best_knowledge = best_personal = 0.0
    for hit, entry in matches:
        # Scores level off, so a note that is about the query is set apart from a mention here.
        names = fold(" ".join((entry.title, *entry.aliases, *entry.keywords)))
        about = all(word in names for word in fold(query.text).split())
        weight = 0 if entry.is_outdated else _KNOWLEDGE_LEADS_AT if about else 1
        if domain_of(entry) == KNOWLEDGE:
            best_knowledge = max(best_knowledge, weight * hit.score)
        else:
            best_personal = max(best_personal, weight * hit.score)
    if best_knowledge >= _KNOWLEDGE_LEADS_AT * best_personal:
        return matches
    return sorted(
        matches, key=lambda m: (m[1].is_outdated, not m[0].is_named, domain_of(m[1]) == KNOWLEDGE)
    )


def _snippet_limit(budget: int, lengths: list[int]) -> int:
    """The longest that a snippet may be; short ones leave their room to the others."""
    for left, length in zip(range(len(lengths), 0, -1), sorted(lengths), strict=True):
        if length * left > budget:
            return max(budget // left, 0)
        budget -= length
    return max(lengths, default=0)
