"""Counts and faults of a vault, kept up to date so that asking does not walk every card."""

import threading
from collections import Counter
from collections.abc import Callable

import msgspec

from cardkeep.notes.names import fold
from cardkeep.notes.roles import Role
from cardkeep.search.catalog import OUTDATED, Catalog, Entry, Visible, keys_of

CONTRADICTS = "contradicts"
_LONG_CHAIN = 8


class VaultStats(msgspec.Struct, frozen=True):
    """A vault's counts of cards, and its faults, at one moment."""

    kinds: dict[str, int]
    trashed: int
    oversized: list[Entry]
    duplicates: list[list[Entry]]
    dead_links: list[tuple[Entry, str]]
    indirect: list[tuple[Entry, str]]
    """The links that only a title or an alias resolves, which Obsidian cannot follow."""
    troubled: list[Entry]
    with_secrets: list[Entry]
    chains: list[Entry]
    """The current memories that have many additions."""
    expired: list[Entry]
    contradicting: list[Entry]


class StatsTracker:
    """The running `VaultStats` of the entries that `visible` accepts.

    A change in the catalog marks entries as stale, and only those are counted again.
    """

    def __init__(
        self, catalog: Catalog, visible: Visible, hard_limit: int, kind_of: Callable[[str], str]
    ) -> None:
        self._catalog = catalog
        self._visible = visible
        self._kind_of = kind_of
        self._hard_limit = hard_limit
        self._lock = threading.Lock()
        self._counted: dict[str, Entry] = {}
        self._kinds: Counter[str] = Counter()
        self._trashed = 0
        self._notable: dict[str, Entry] = {}
        self._untidy: dict[str, Entry] = {}
        self._dead: dict[str, list[str]] = {}
        self._indirect: dict[str, list[str]] = {}
        self._duplicates: dict[str, list[Entry]] = {}
        self._stale_titles: set[str] = set()
        with catalog.lock:
            self._stale_paths = {entry.path for entry in catalog.entries()}
            self._stale_names: set[str] = set()
            catalog.replaced.connect(self._mark_stale)

    def close(self) -> None:
        self._catalog.replaced.disconnect(self._mark_stale)

    def catch_up(self) -> None:
        """Do ahead of time what the next `stats` would have to."""
        with self._lock:
            self._recount_stale()

    def stats(self) -> VaultStats:
        with self._lock:
            self._recount_stale()
            notable = [self._notable[path] for path in sorted(self._notable)]
            untidy = [self._untidy[path] for path in sorted(self._untidy)]
            current = [entry for entry in untidy if not entry.is_outdated]
            return VaultStats(
                kinds=dict(sorted((+self._kinds).items())),
                trashed=self._trashed,
                oversized=[e for e in notable if e.is_live and e.length > self._hard_limit],
                duplicates=[self._duplicates[key] for key in sorted(self._duplicates)],
                dead_links=self._by_entry(self._dead),
                indirect=self._by_entry(self._indirect),
                troubled=[entry for entry in notable if entry.problem],
                with_secrets=[e for e in notable if e.has_secret and not e.credential],
                chains=[entry for entry in current if entry.additions >= _LONG_CHAIN],
                expired=[entry for entry in untidy if entry.is_expired],
                contradicting=list(filter(_contradicts, current)),
            )

    def _mark_stale(self, change: tuple[Entry | None, Entry | None]) -> None:
        old, new = change
        self._stale_paths.update(entry.path for entry in change if entry)
        if not (old and new and _names(old) == _names(new)):
            self._stale_names.update(key for entry in change if entry for key in keys_of(entry))

    def _recount_stale(self) -> None:
        with self._catalog.lock:
            paths = self._stale_paths | self._catalog.mentioning(self._stale_names)
            self._stale_paths, self._stale_names = set(), set()
        for path in paths:
            self._recount(path)
        while self._stale_titles:
            self._regroup(self._stale_titles.pop())

    def _by_entry(self, targets: dict[str, list[str]]) -> list[tuple[Entry, str]]:
        return [(self._counted[path], each) for path in sorted(targets) for each in targets[path]]

    def _recount(self, path: str) -> None:
        if old := self._counted.pop(path, None):
            self._tally(old, -1)
            self._notable.pop(path, None)
            self._untidy.pop(path, None)
            self._dead.pop(path, None)
            self._indirect.pop(path, None)
        entry = self._catalog.get(path)
        if entry is None or not self._visible(entry):
            return
        self._counted[path] = entry
        self._tally(entry, 1)
        notable = entry.problem or entry.has_secret or entry.length > self._hard_limit
        if notable and entry.role in (Role.CARD, Role.CONFLICT_COPY):
            self._notable[path] = entry
        untidy = entry.expires or entry.additions >= _LONG_CHAIN or _contradicts(entry)
        if untidy and entry.is_live and entry.status not in OUTDATED:
            self._untidy[path] = entry
        # The user file's links count. Those of templates do not, as they are placeholders.
        in_root = entry.role is Role.RESERVED and "/" not in path
        links = entry.links if entry.is_live or in_root else ()
        for target in dict.fromkeys(link.target for link in links):
            destination = self._catalog.resolve(target, path, self._visible)
            if destination is None:
                self._dead.setdefault(path, []).append(target)
            elif destination.by != "name" and target not in entry.unwritten:
                self._indirect.setdefault(path, []).append(target)

    def _tally(self, entry: Entry, sign: int) -> None:
        if entry.role is Role.TRASHED:
            self._trashed += sign
        elif entry.role is Role.CARD:
            self._kinds[self._kind_of(entry.path)] += sign
            self._stale_titles.add(fold(entry.title))

    def _regroup(self, title: str) -> None:
        """Work out again which cards share this folded title, and are met in one project."""
        self._duplicates.pop(title, None)
        if len(namesakes := self._catalog.named(title)) > 1:
            same = [e for e in namesakes if e.is_live and fold(e.title) == title]
            same = [e for e in same if self._visible(e) and e.status != "superseded"]
            projects = Counter(fold(entry.project) for entry in same)
            same = [e for e in same if projects[""] or projects[fold(e.project)] > 1]
            if len(same) > 1:
                self._duplicates[title] = sorted(same, key=lambda entry: entry.path)


def _names(entry: Entry) -> tuple[object, ...]:
    return entry.role, entry.title, entry.aliases


def _contradicts(entry: Entry) -> bool:
    return any(link.type == CONTRADICTS for link in entry.links)
