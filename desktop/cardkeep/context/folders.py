"""The folders that context draws on: the vault, and memory folders that its index leaves out."""

import os
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardkeep.context.listing import MOST_NOTICES, FolderListing
from cardkeep.context.shelves import Shelves
from cardkeep.core.allowed_secrets import AllowedSecrets
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.errors import CardkeepError, Message
from cardkeep.notes.names import has_md, original_of
from cardkeep.notes.roles import Role
from cardkeep.search.catalog import Catalog
from cardkeep.search.indexer.digest import read_entry
from cardkeep.search.indexer.scan import FolderScan, scan
from cardkeep.settings import Settings
from cardkeep.vault.folder import Folder, has_dot_part, has_text_name, is_under
from cardkeep.vault.layout import TRASH
from cardkeep.vault.watcher import Watcher

MOST_FILES = 100_000
_MOST_FILES_WITHOUT_WATCHER = 200
_MOST_KEPT = 16


class ContextFolder:
    """A memory folder outside the vault's index. It is only ever read."""

    def __init__(self, root: Path, admits: Callable[[str], bool], *, watch: bool) -> None:
        self.notices: list[Message] = []
        self._folder = Folder(root)
        self._catalog = Catalog()
        self.listing = FolderListing(self._folder, self._catalog, "", admits)
        self._admits = admits
        self._watch = watch
        self._hints: deque[str] = deque()
        self._watcher = Watcher(root, self._hints.extend)
        self._identity: tuple[int, int] | None = None
        self._walk_due = 0.0

    def refresh(self) -> None:
        """Catch up with the disk: walk a small folder, and watch a large one.

        Raises `CardkeepError`.
        """
        if (identity := self._folder.identity()) != self._identity:
            self._identity = identity
            self._watcher.stop()
        hints = {self._hints.popleft() for _ in range(len(self._hints))}
        if not self._watcher.running or time.monotonic() > self._walk_due:
            hints = {""}
        for hint in (hint for hint in hints if has_text_name(hint, {})):
            if not hint or self._folder.is_folder(hint) or self._catalog.has_folder(hint):
                self._walk(hint)
            else:
                self._read(hint)
        self.listing.catch_up()

    def close(self) -> None:
        self._watcher.stop()

    def _walk(self, top: str) -> None:
        began = time.monotonic()
        found = scan(self._folder, self._catalog, top, most_files=MOST_FILES)
        if not top:
            self._walked(found, time.monotonic() - began)
        for path in found.differing:
            self._read(path)

    def _walked(self, found: FolderScan, seconds: float) -> None:
        """After a walk through the whole folder: note its faults, and plan the next one."""
        named = sorted(filter(self._admits, found.skipped))[:MOST_NOTICES]
        self.notices = [found.skipped[path] for path in named]
        if found.cut_short:
            self.notices.append(
                Message.of(
                    "Only the first {limit} files of a memory folder count.", limit=MOST_FILES
                )
            )
        # Now and then a walk finds what the watcher missed, as it does on a network drive.
        self._walk_due = time.monotonic() + max(30, 500 * seconds)
        if self._watch and found.files > _MOST_FILES_WITHOUT_WATCHER and not self._watcher.running:
            self._watcher.restart()
            self._walk_due = 0  # For what changed before it started.

    def _read(self, path: str) -> None:
        """Bring one file's entry up to date, if it is a note that agents may be told of."""
        discarded = original_of(path) or is_under(path, (TRASH,))
        if has_md(path) and not discarded and self._admits(path):
            self._catalog.put(path, read_entry(self._folder, path, Role.CARD)[0])


class ContextCache:
    """The folders and results kept between requests for context.

    Use it, and all that it returns, under `lock`.
    """

    def __init__(self, *, watch: bool = False) -> None:
        self.lock = threading.RLock()
        self._watch = watch
        self._folders: OrderedDict[Hashable, ContextFolder] = OrderedDict()
        self._results: OrderedDict[Hashable, Any] = OrderedDict()

    def folder(self, root: Path, rules: Hashable, admits: Callable[[str], bool]) -> ContextFolder:
        """The cached folder for a root. `rules` must change whenever `admits` would."""
        key = (root, rules)
        if key not in self._folders:
            self._folders[key] = ContextFolder(root, admits, watch=self._watch)
            if len(self._folders) > _MOST_KEPT:
                self._folders.popitem(last=False)[1].close()
        self._folders.move_to_end(key)
        return self._folders[key]

    def remembered(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        return remembered(self._results, key, compute, _MOST_KEPT)

    def clear(self) -> None:
        with self.lock:
            self._results.clear()
            while self._folders:
                self._folders.popitem()[1].close()


def remembered(
    results: OrderedDict[Hashable, Any], key: Hashable, compute: Callable[[], Any], most: int
) -> Any:
    """The result for a key, computed unless it is among the `most` that were used last."""
    if key not in results:
        results[key] = compute()
        if len(results) > most:
            results.popitem(last=False)
    results.move_to_end(key)
    return results[key]


def other_vault(settings: Settings, root: Path | None) -> Path | None:
    """The vault of the settings, while an agent is tied to another one at `root`."""
    if settings.vault in ("", str(root)):
        return None
    usual = Path(os.path.realpath(settings.vault))
    return None if usual == root else usual


def global_folder(settings: Settings, root: Path | None) -> Path | None:
    """The real path of `memory_directory`, unless it is unset or part of another vault."""
    if not settings.memory_directory:
        return None
    place, other = Path(os.path.realpath(settings.memory_directory)), other_vault(settings, root)
    return None if other and place.is_relative_to(other) else place


class VaultContext(VaultService):
    """The service that keeps a vault's listing and its cache for context."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self.cache = ContextCache(watch=True)
        self._listing: FolderListing | None = None
        self._rules: object = None
        self.briefings: OrderedDict[Hashable, Any] = OrderedDict()
        """What each of the latest conversations began with. Use it under the cache's lock."""

    def listing(self, settings: Settings) -> FolderListing:
        hidden, top = self.vault.hidden(settings), self.top(settings) or ""
        layout = self.vault.indexer.layout
        rules = hidden, top, layout.indexed, layout.memory_folder
        if not self._listing or self._rules != rules:
            self._drop_listing()
            folder, catalog = self.vault.folder, self.vault.catalog
            allowed = self.vault.service(AllowedSecrets).of
            self._listing = FolderListing(
                folder,
                catalog,
                top,
                lambda path: not is_under(path, hidden),
                allowed,
                Shelves(layout),
            )
            self._rules = rules
        self._listing.catch_up()
        return self._listing

    def top(self, settings: Settings) -> str | None:
        """The global folder's vault path, or None if the vault's index does not cover it."""
        root = self.vault.folder.root
        place = global_folder(settings, root) or root
        parts = place.relative_to(root).parts if place.is_relative_to(root) else (".",)
        holds_cards = self.vault.indexer.layout.role("/".join((*parts, "card.md"))) is Role.CARD
        return "/".join(parts) if holds_cards and not has_dot_part("/".join(parts)) else None

    def tick(self) -> None:
        """Update the listing in the background, so that no request waits for a large vault."""
        with suppress(CardkeepError), self.cache.lock:
            if self._listing or self.vault.indexer.wait_until_current(0):
                self.listing(self.vault.settings())

    def erase(self, path: str) -> None:
        self.close()

    def close(self) -> None:
        with self.cache.lock:
            self.briefings.clear()
            self._drop_listing()

    def _drop_listing(self) -> None:
        with self.cache.lock:
            self.cache.clear()
            if self._listing:
                self._listing.close()
            self._listing = None
