"""The cards that match a query, by words and by meaning, among those that the caller may see."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from cardkeep.core.access import Access
from cardkeep.core.indexed_layout.dialect import KNOWLEDGE
from cardkeep.core.indexed_layout.generated import domain_of
from cardkeep.notes.names import fold
from cardkeep.operations.search_page import newest_first
from cardkeep.search.catalog import Entry
from cardkeep.search.document import Document
from cardkeep.search.index import Hit, IndexDamaged, SearchHits, TextIndex
from cardkeep.search.query import Query
from cardkeep.semantic.cards import read_card
from cardkeep.semantic.service import SemanticSearch

T = TypeVar("T")
Match = tuple[Hit, Entry]

_TIERED_HITS = 200
_KNOWLEDGE_LEADS_AT = 3


def with_filters(access: Access, query: Query) -> Query:
    return _with_index(access, lambda words: words.with_filters(query), query)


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
        read = partial(_document_at, access)
        sources = [engine.searcher(indexes.words, query.text, read, access.catalog.get)]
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


def _document_at(access: Access, path: str) -> Document | None:
    return found[1] if (found := read_card(access.vault, path)) else None
