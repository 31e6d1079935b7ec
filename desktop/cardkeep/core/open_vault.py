"""One open vault: its files, indexes, history and approvals. Operations work on this."""

import logging
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar, cast

import msgspec

from cardkeep.core import erasure
from cardkeep.core.approvals import ApprovalKind, Approvals
from cardkeep.core.guards import Guards
from cardkeep.core.hidden import HiddenPaths
from cardkeep.core.hidden_files import HiddenFiles
from cardkeep.core.home_services import HomeService, HomeServices
from cardkeep.core.register import VaultRegister
from cardkeep.core.store import VaultStore
from cardkeep.core.sync_status import SyncStatus
from cardkeep.core.upgrade import upgrade_notices
from cardkeep.core.vault_settings import GUARDS, VaultSettings
from cardkeep.errors import CardkeepError, Message
from cardkeep.notes.note import Note
from cardkeep.search.catalog import Visible
from cardkeep.search.indexer.indexer import Indexer
from cardkeep.search.indexer.indexes import Indexes
from cardkeep.search.stats import StatsTracker
from cardkeep.settings import Settings
from cardkeep.system.signals import Signal
from cardkeep.vault.folder import Folder, is_under
from cardkeep.vault.history_file import set_aside_notices
from cardkeep.vault.writer import Writer

log = logging.getLogger(__name__)

_PRUNE_SECONDS = 3600


class VaultService:
    """State that a feature keeps for each open vault. `OpenVault.service` makes it on first use."""

    def __init__(self, vault: "OpenVault") -> None:
        self.vault = vault

    def tick(self) -> None:
        """Called every second or so in a server, on a thread that all services share."""

    def erase(self, path: str) -> None:
        """Drop, before returning, whatever is kept of a card that has been erased."""

    def erase_in_store(self, store: VaultStore, note: Note, paths: set[str]) -> None:
        """The same for another vault's store, whose history knew the card by these paths."""

    def interrupt(self) -> None:
        """End, without waiting, long work that a call may be waiting for. `close` follows."""

    def close(self) -> None:
        """Stop whatever runs in the background, before the vault closes."""


P = TypeVar("P", bound=VaultService)


class Features(msgspec.Struct, frozen=True):
    """What the packages above the core add to a home and to every open vault."""

    services: tuple[type[VaultService], ...]
    approval_kinds: Mapping[str, ApprovalKind]
    home_services: tuple[type[HomeService], ...]


class OpenVault:
    """A vault in use: its folder, store, indexes, writer, approvals and services."""

    def __init__(
        self,
        folder: Folder,
        store: VaultStore,
        settings: VaultSettings,
        register: VaultRegister,
        features: Features,
        home_services: HomeServices,
    ) -> None:
        self.home_services = home_services
        self.folder = folder
        self.store = store
        self.data, self.cache, self.history = store.data, store.cache, store.history
        self.settings_file = settings
        self.writer = Writer(self.folder, self.history)
        self.indexes = Indexes(self.cache / "index")
        self.catalog = self.indexes.catalog
        self.indexer = Indexer(self.folder, self.indexes, self.settings)
        self.hidden_paths = HiddenPaths(self.catalog, self.indexer.layout)
        self.hidden_files = HiddenFiles(self)
        self.guards = Guards(self)
        self.approvals = Approvals(self, features.approval_kinds)
        self.active: Signal[None] = Signal()
        """A change was recorded, or an agent has read or searched."""
        self.sync_status = SyncStatus()
        """Replaced by whoever syncs the vault."""
        self._services: dict[type[VaultService], VaultService] = {}
        self._services_lock = threading.RLock()
        self._trackers: dict[object, StatsTracker] = {}
        self._trackers_lock = threading.Lock()
        self._pruned_at = -float(_PRUNE_SECONDS)
        self._register = register
        settings.own.changed.connect(lambda _: self.indexer.reconsider_layout())
        for kind in features.services:
            self.service(kind)

    def settings(self) -> Settings:
        return self.settings_file.current

    def hidden(self, settings: Settings) -> tuple[str, ...]:
        """The folders and single notes that are hidden from agents under these settings."""
        folders = self.guards.in_force(settings).hidden_folders
        return self.hidden_paths.with_folders(folders, self.indexer.layout)

    def service(self, kind: type[P]) -> P:
        with self._services_lock:
            if kind not in self._services:
                self._services[kind] = kind(self)
            return cast(P, self._services[kind])

    def start(self, watch: bool) -> None:
        with suppress(CardkeepError):  # Reading still works, and each write says what is wrong.
            self.writer.recover()
        self.indexer.start(watch)

    def close(self) -> None:
        self.approvals.stop_asking()
        for service in list(self._services.values()):
            service.close()
        with self.writer.large_lock, self.writer.lock:
            self.indexer.close()
            self.guards.close()
            self.history.close()

    def tick(self) -> None:
        """Housekeeping, called every second or so."""
        with suppress(CardkeepError):
            self.guards.tick()
        self.indexer.tick()
        for service in list(self._services.values()):
            service.tick()
        with suppress(CardkeepError):
            if (
                self.indexer.wait_until_current(0)
                and time.monotonic() - self._pruned_at > _PRUNE_SECONDS
            ):
                self._pruned_at = time.monotonic()
                for message in self.unmatched_guards():
                    log.warning("%s", message)
                self.tidy_history()

    def unmatched_guards(self) -> list[Message]:
        """A warning for each hidden or read-only folder that does not exist, as after a typo."""
        settings = self.settings()
        return [
            Message.of("{key} names {folder}, but the vault has no such folder.", key=k, folder=f)
            for k in GUARDS
            for f in getattr(settings, k)
            if not self.folder.is_folder(f)
            and not any(is_under(known, (f,)) for known in self.catalog.folders())
        ]

    def notices(self) -> list[Message]:
        """What the person should know about this vault's settings and history."""
        return [
            *self.indexer.layout.obsidian.problems,
            *upgrade_notices(self.store, self.settings()),
            *set_aside_notices(self.data),
            *self.guards.notices(),
        ]

    def tidy_history(self) -> None:
        erasure.tidy_history(self)

    def services(self) -> list[VaultService]:
        return list(self._services.values())

    def other_stores(self) -> list[VaultStore]:
        return [store for store in self._register.stores() if store is not self.store]

    def stats_tracker(
        self, hidden: tuple[str, ...], visible: Visible, hard_limit: int
    ) -> StatsTracker:
        """The tracker of statistics for one set of hidden folders.

        One is kept for the person, and one for agents if folders are hidden from them.
        """
        with self._trackers_lock:
            layout = self.indexer.layout
            rest = hard_limit, layout.memory_folder
            key = (hidden, rest)
            if key not in self._trackers:
                wanted = {((), rest), (self.hidden(self.settings()), rest)}
                for outdated in self._trackers.keys() - wanted:
                    self._trackers.pop(outdated).close()
                self._trackers[key] = StatsTracker(
                    self.catalog, visible, hard_limit, layout.kind_of
                )
            return self._trackers[key]
