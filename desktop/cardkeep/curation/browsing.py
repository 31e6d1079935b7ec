"""The lists of cards, the counts of their views, and the suggestions for a link being typed."""

import heapq
import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal, NamedTuple

from cardkeep.context.statements import Statements
from cardkeep.core.access import Access
from cardkeep.core.moving import link_name
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.curation.drafts import Drafts
from cardkeep.curation.editing import user_file
from cardkeep.curation.guarding import Level, as_agent, level_of
from cardkeep.curation.organising import folders
from cardkeep.curation.recency import LastEdit, LastUses, last_edit
from cardkeep.limits import MAX_QUERY_CHARACTERS
from cardkeep.notes.names import fold, stem_of
from cardkeep.notes.roles import Role
from cardkeep.operations.search_cards import find
from cardkeep.search.catalog import Entry
from cardkeep.search.index import Hit
from cardkeep.search.query import Query
from cardkeep.vault.layout import TRASH

Order = Literal["best", "recent", "modified", "created", "title", "importance"]
Among = Literal["every", "memories", "own"]
Shelf = Literal[
    "all", "folder", "tag", "trash", "drafts", "pinned", "me", "project", "superseded", "unused"
]

_MOST_TAGS = 200
_MOST_SORTED_HITS = 1000
_EXCERPT_LENGTH = 120
_MOST_LINKS = 10
_CHANGING_BY_THEMSELVES = ("drafts", "unused", "superseded")
"""The lists that can change while no file does."""
_MONTHS = 12
_DESCENDING_KEYS: dict[Order, Callable[[Entry], Any]] = {
    "best": lambda entry: entry.modified,
    "recent": lambda entry: (entry.moment, entry.modified),
    "modified": lambda entry: entry.modified,
    "created": lambda entry: (entry.created, entry.modified),
    "importance": lambda entry: (entry.importance, entry.modified),
}


@dataclass(frozen=True)
class CardFilter:
    """A choice of cards to list. `name` is that of the folder, tag or project."""

    kind: Shelf = "all"
    name: str = ""
    among: Among = "every"


@dataclass(frozen=True)
class ListedCard:
    """A card in the list, with what it says now or else with the snippet of a search."""

    entry: Entry
    snippet: str
    marks: tuple[tuple[int, int], ...]
    """The spans of the snippet to highlight."""
    edit: LastEdit
    used: float
    """When an agent last used it; 0 if the record has no use."""
    is_memory: bool
    is_user_file: bool
    is_hidden: bool
    has_draft: bool


@dataclass(frozen=True)
class Listing:
    """The first cards that match, and the number of all matches."""

    total: int
    cards: list[ListedCard]


@dataclass(frozen=True)
class MemoryCounts:
    """The numbers of memories, for Memory's views and charts."""

    shelves: dict[Shelf, int]
    projects: list[tuple[str, int]]
    kinds: list[tuple[str, int]]
    months: list[tuple[str, int]]
    """Each of the last twelve months, as YYYY-MM, with the number of memories made in it."""


@dataclass(frozen=True)
class VaultCounts:
    """The numbers of notes, for Vault's views."""

    shelves: dict[Shelf, int]
    folders: list[tuple[str, int, Level]]
    """Each folder's count includes its subfolders. A folder comes after its parent."""
    tags: list[tuple[str, int]]
    """The most used first."""


class LinkChoice(NamedTuple):
    """A card that a typed name may mean."""

    entry: Entry
    name: str
    """What to write between [[ and ]]."""
    is_hidden: bool


def is_trashed(entry: Entry) -> bool:
    return entry.role is Role.TRASHED or (entry.role is Role.CARD and not entry.is_live)


def is_in_memory(access: Access, path: str) -> bool:
    """Whether a path is the user file or a memory, live or in the trash."""
    entry = access.catalog.get(path)
    is_user_file = os.path.isabs(path) or access.layout.is_user_file(path)
    return is_user_file or bool(entry and _is_memory(access, entry))


def memory_counts(access: Access) -> MemoryCounts:
    entries = _among(access, "memories")
    shelves: tuple[Shelf, ...] = ("all", "pinned", "me", "superseded", "unused", "trash", "drafts")
    chosen = {
        kind: _narrowed(access, entries, CardFilter(kind, "", "memories")) for kind in shelves
    }
    live = chosen["all"]
    projects = _tally(entry.project for entry in live if entry.project)
    made = Counter(
        (entry.created or date.fromtimestamp(max(entry.modified, 86400)).isoformat())[:7]
        for entry in live
    )
    now = date.today().year * 12 + date.today().month
    months = (f"{n // 12}-{n % 12 + 1:02}" for n in range(now - _MONTHS, now))
    return MemoryCounts(
        {kind: len(cards) for kind, cards in chosen.items()},
        sorted(projects, key=lambda item: fold(item[0])),
        Counter(access.layout.kind_of(entry.path) for entry in live).most_common(),
        [(month, made[month]) for month in months],
    )


def vault_counts(access: Access) -> VaultCounts:
    own, agent = _among(access, "own"), as_agent(access)
    live = [entry for entry in access.catalog.entries() if entry.is_live]
    direct = Counter(entry.path.rpartition("/")[0] for entry in live)
    counts: Counter[str] = Counter()
    for folder in {*direct, *folders(access)}:
        count = direct[folder]
        while folder:
            counts[folder] += count
            folder = folder.rpartition("/")[0]
    in_order = sorted(counts, key=lambda folder: fold(folder).split("/"))
    shelves: tuple[Shelf, ...] = ("all", "trash", "drafts")
    return VaultCounts(
        {kind: len(_narrowed(access, own, CardFilter(kind, "", "own"))) for kind in shelves},
        [(folder, counts[folder], level_of(agent, folder)) for folder in in_order],
        _tally(tag for entry in live for tag in entry.tags)[:_MOST_TAGS],
    )


def list_cards(
    access: Access, card_filter: CardFilter, text: str, order: Order, limit: int
) -> Listing:
    entries, others = access.vault.service(_LastScope).of(access, card_filter)
    hits: dict[str, Hit] = {}
    if entries and text.strip() and card_filter.kind not in ("trash", "drafts"):
        most = limit if order == "best" else _MOST_SORTED_HITS
        total, matches = find(access, _query(text, most, others), credentials=True)
        hits, entries = {e.path: hit for hit, e in matches}, [e for _, e in matches]
    else:
        for word in fold(text).split():
            entries = [entry for entry in entries if word in fold(f"{entry.title} {entry.path}")]
        total = len(entries)
    if not (hits and order == "best"):
        entries = _top(entries, order, limit)
    if card_filter.kind == "me" and not text.strip():
        entries, total = [_entry_at(access, user_file(access)), *entries], total + 1
    return Listing(total, described(access, entries, hits))


def described(access: Access, entries: list[Entry], hits: dict[str, Hit]) -> list[ListedCard]:
    """The cards, with all that a row shows of each."""
    drafts, own_file = access.vault.service(Drafts).paths(), user_file(access)
    uses, agent = LastUses(access), as_agent(access)
    cards = []
    for entry in entries:
        # Credentials get no text, as anyone near the screen can read the list.
        is_shown = bool(entry.version) and not entry.credential
        hit = hits.get(entry.path) if is_shown else None
        text = hit.snippet if hit and hit.marks else _gist(access, entry) if is_shown else ""
        cards.append(
            ListedCard(
                entry,
                text,
                hit.marks if hit else (),
                last_edit(access, entry) if entry.version else LastEdit(entry.modified),
                uses.of(entry),
                is_memory=_is_memory(access, entry),
                is_user_file=entry.path == own_file,
                is_hidden=not agent.visible(entry),
                has_draft=entry.path in drafts,
            )
        )
    return cards


def link_choices(access: Access, typed: str, limit: int = 12) -> list[LinkChoice]:
    """The cards whose name holds `typed`."""
    key, agent = fold(typed.strip()), as_agent(access)

    def names(entry: Entry) -> str:
        return fold("\n".join(("", entry.title, stem_of(entry.path), *entry.aliases)))

    fitting = (e for e in access.catalog.entries() if e.is_live and key in names(e))
    best = heapq.nlargest(limit, fitting, key=lambda e: (f"\n{key}" in names(e), e.modified))
    return [LinkChoice(e, link_name(access.catalog, e.path), not agent.visible(e)) for e in best]


def _gist(access: Access, entry: Entry) -> str:
    """What a card says now. A note that is all properties is told by what they link to."""
    names = (link.target.rpartition("/")[2] for link in entry.links[:_MOST_LINKS])
    return access.vault.service(Statements).of(access, entry).text or ", ".join(names)


def _is_memory(access: Access, entry: Entry) -> bool:
    path = entry.path.removeprefix(f"{TRASH}/")
    return access.layout.is_memory(path, is_marked=entry.marked_memory)


def _entry_at(access: Access, path: str) -> Entry:
    """A file's entry, or a stand-in for one that is missing or outside the vault."""
    return access.catalog.get(path) or Entry(path, Role.RESERVED, 0, 0)


def _among(access: Access, among: Among) -> list[Entry]:
    entries = access.catalog.entries()
    if among == "every":
        return entries
    return [entry for entry in entries if _is_memory(access, entry) == (among == "memories")]


def _narrowed(access: Access, entries: list[Entry], card_filter: CardFilter) -> list[Entry]:
    kind, name = card_filter.kind, card_filter.name
    if kind == "trash":
        return list(filter(is_trashed, entries))
    if kind == "drafts":
        paths, in_memory = access.vault.service(Drafts).paths(), card_filter.among == "memories"
        return [_entry_at(access, p) for p in paths if is_in_memory(access, p) == in_memory]
    live = [entry for entry in entries if entry.is_live]
    match kind:
        case "folder":
            return [entry for entry in live if entry.path.startswith(f"{name}/")]
        case "tag":
            wanted = f"{fold(name)}/"
            return [e for e in live if any(f"{fold(tag)}/".startswith(wanted) for tag in e.tags)]
        case "project":
            return [entry for entry in live if fold(entry.project) == fold(name)]
        case "pinned":
            return [entry for entry in live if entry.pinned]
        case "me":
            return [entry for entry in live if access.layout.is_about_user(entry.path)]
        case "superseded":
            return [entry for entry in live if entry.is_outdated and not entry.archive_of]
        case "unused":
            uses = LastUses(access)
            return [entry for entry in live if not (entry.is_outdated or uses.of(entry))]
    return live


class _LastScope(VaultService):
    """The cards of the last list. They are kept, as each key of a search asks for them again."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._known: tuple[object, list[Entry], frozenset[str]] = None, [], frozenset()

    def of(self, access: Access, card_filter: CardFilter) -> tuple[list[Entry], frozenset[str]]:
        """The cards that pass a filter, and the paths of all other live cards."""
        every = access.catalog.entries()
        asked = card_filter, access.layout, every
        known, passed, others = self._known
        if known != asked or card_filter.kind in _CHANGING_BY_THEMSELVES:
            passed = _narrowed(access, _among(access, card_filter.among), card_filter)
            others = frozenset(e.path for e in every if e.is_live) - {e.path for e in passed}
            self._known = asked, passed, others
        return passed, others


def _query(text: str, limit: int, without: frozenset[str]) -> Query:
    words = text[:MAX_QUERY_CHARACTERS]
    return Query(words, limit=limit, excerpt=_EXCERPT_LENGTH, prefix=True, without=without)


def _top(entries: list[Entry], order: Order, limit: int) -> list[Entry]:
    if order == "title":
        return heapq.nsmallest(limit, entries, key=lambda entry: (fold(entry.title), entry.path))
    return heapq.nlargest(limit, entries, key=_DESCENDING_KEYS[order])


def _tally(names: Iterable[str]) -> list[tuple[str, int]]:
    """Count names in any letter case, each under its usual spelling. The commonest come first."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for name, count in Counter(names).most_common():
        counts[spellings.setdefault(fold(name), name)] += count
    return sorted(counts.items(), key=lambda item: (-item[1], fold(item[0])))
