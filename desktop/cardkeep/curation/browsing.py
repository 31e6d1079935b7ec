"""The card list, the sidebar's counts, and the suggestions for a link that is being typed."""

import heapq
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from cardkeep.core.access import Access
from cardkeep.core.moving import link_name
from cardkeep.curation.drafts import Drafts
from cardkeep.limits import MAX_QUERY_CHARACTERS
from cardkeep.notes.names import fold, stem_of
from cardkeep.notes.roles import Role
from cardkeep.operations.search_cards import find
from cardkeep.search.catalog import Entry
from cardkeep.search.query import Query

Order = Literal["best", "recent", "modified", "created", "title", "importance"]

_MOST_TAGS = 200
_MOST_SORTED_HITS = 1000
_EXCERPT_LENGTH = 90
_DESCENDING_KEYS: dict[Order, Callable[[Entry], Any]] = {
    "best": lambda entry: entry.modified,
    "recent": lambda entry: (entry.moment, entry.modified),
    "modified": lambda entry: entry.modified,
    "created": lambda entry: (entry.created, entry.modified),
    "importance": lambda entry: (entry.importance, entry.modified),
}


@dataclass(frozen=True)
class CardFilter:
    """A choice of cards to list: all, one folder, one tag, the trash, or those with drafts."""

    kind: Literal["all", "folder", "tag", "trash", "drafts"] = "all"
    name: str = ""


@dataclass(frozen=True)
class Listed:
    """A card in the list. A search hit also has a snippet, and the spans to highlight in it."""

    entry: Entry
    snippet: str = ""
    marks: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Listing:
    """The first cards that match, the number of all matches, and the paths that have drafts."""

    total: int
    cards: list[Listed]
    drafts: set[str]


@dataclass(frozen=True)
class SidebarCounts:
    """The numbers of cards that the sidebar shows beside its filters."""

    total: int = 0
    trashed: int = 0
    drafts: int = 0
    folders: tuple[tuple[str, int], ...] = ()
    """Each folder's count includes its subfolders. A folder comes after its parent."""
    tags: tuple[tuple[str, int], ...] = ()


def is_trashed(entry: Entry) -> bool:
    return entry.role is Role.TRASHED or (entry.role is Role.CARD and not entry.is_live)


def sidebar_counts(access: Access) -> SidebarCounts:
    entries = access.catalog.entries()
    live = [entry for entry in entries if entry.is_live]
    folders: Counter[str] = Counter()
    for folder, count in Counter(entry.path.rpartition("/")[0] for entry in live).items():
        while folder:
            folders[folder] += count
            folder = folder.rpartition("/")[0]
    spellings: dict[str, str] = {}
    tags: Counter[str] = Counter()
    for tag, count in Counter(tag for entry in live for tag in entry.tags).most_common():
        tags[spellings.setdefault(fold(tag), tag)] += count
    return SidebarCounts(
        len(live),
        sum(1 for entry in entries if is_trashed(entry)),
        len(access.vault.service(Drafts).paths()),
        tuple(sorted(folders.items(), key=lambda item: fold(item[0]).split("/"))),
        tuple(sorted(tags.most_common(_MOST_TAGS), key=lambda item: fold(item[0]))),
    )


def list_cards(
    access: Access, card_filter: CardFilter, text: str, order: Order, limit: int
) -> Listing:
    drafts = access.vault.service(Drafts).paths()
    if text.strip() and card_filter.kind not in ("trash", "drafts"):
        total, cards = _search(
            access, card_filter, text, limit if order == "best" else _MOST_SORTED_HITS
        )
        if order != "best":
            hits = {card.entry.path: card for card in cards}
            entries = _top([card.entry for card in cards], order, limit)
            cards = [hits[entry.path] for entry in entries]
        return Listing(total, cards, drafts)
    entries = _filtered(access, card_filter, drafts)
    for word in fold(text).split():
        entries = [entry for entry in entries if word in fold(f"{entry.title} {entry.path}")]
    return Listing(len(entries), list(map(Listed, _top(entries, order, limit))), drafts)


def link_choices(access: Access, typed: str, limit: int = 12) -> list[tuple[Entry, str]]:
    """The cards whose name holds `typed`, each with what to write between [[ and ]]."""
    key = fold(typed.strip())

    def names(entry: Entry) -> str:
        return fold("\n".join(("", entry.title, stem_of(entry.path), *entry.aliases)))

    fitting = (e for e in access.catalog.entries() if e.is_live and key in names(e))
    best = heapq.nlargest(limit, fitting, key=lambda e: (f"\n{key}" in names(e), e.modified))
    return [(entry, link_name(access.catalog, entry.path)) for entry in best]


def _search(
    access: Access, card_filter: CardFilter, text: str, limit: int
) -> tuple[int, list[Listed]]:
    query = Query(
        text[:MAX_QUERY_CHARACTERS],
        tags=(card_filter.name,) if card_filter.kind == "tag" else (),
        folder=card_filter.name if card_filter.kind == "folder" else "",
        limit=limit,
        excerpt=_EXCERPT_LENGTH,
        prefix=True,
    )
    total, matches = find(access, query, credentials=True)
    # Credentials get no snippet, as anyone near the screen can read the list.
    return total, [
        Listed(entry) if entry.credential else Listed(entry, hit.snippet, hit.marks)
        for hit, entry in matches
    ]


def _filtered(access: Access, card_filter: CardFilter, drafts: set[str]) -> list[Entry]:
    catalog = access.catalog
    if card_filter.kind == "drafts":
        return [catalog.get(path) or Entry(path, Role.RESERVED, 0, 0) for path in drafts]
    if card_filter.kind == "trash":
        return list(filter(is_trashed, catalog.entries()))
    among = (
        catalog.entries_under(f"{card_filter.name}/")
        if card_filter.kind == "folder"
        else catalog.entries()
    )
    live = [entry for entry in among if entry.is_live]
    if card_filter.kind == "tag":
        wanted = f"{fold(card_filter.name)}/"
        return [e for e in live if any(f"{fold(tag)}/".startswith(wanted) for tag in e.tags)]
    return live


def _top(entries: list[Entry], order: Order, limit: int) -> list[Entry]:
    if order == "title":
        return heapq.nsmallest(limit, entries, key=lambda entry: (fold(entry.title), entry.path))
    return heapq.nlargest(limit, entries, key=_DESCENDING_KEYS[order])
