"""The vaults that this process has open. Only one process per home has any."""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from filelock import Timeout

from cardkeep.core.access import Access
from cardkeep.core.actor import Actor
from cardkeep.core.approvals import Approval, approvals_file
from cardkeep.core.home_services import HomeServices
from cardkeep.core.mounts import FilledFolders, VaultFolder
from cardkeep.core.open_vault import Features, OpenVault
from cardkeep.core.owner import AlreadyOwned, owner_lock
from cardkeep.core.register import VaultRegister
from cardkeep.core.vault_settings import VaultSettings
from cardkeep.errors import CardkeepError, IoFailure, NoVault, as_refusals
from cardkeep.settings import Settings, SettingsFile
from cardkeep.system.home import Home
from cardkeep.system.signals import Signal
from cardkeep.vault.folder import Folder

_TICK_SECONDS = 1.0
_ANY_AGENT = Actor("agent")


class VaultManager:
    """The owner of a home, which opens its vaults on demand. Raises `AlreadyOwned`.

    `vault` overrides the setting for this run, and `default` stands in while that is unset. Any
    other vault stays open for as long as a client names it, or a request about it waits.
    """

    def __init__(
        self,
        home: Home,
        features: Features,
        vault: str = "",
        *,
        default: str = "",
        watch: bool = True,
    ) -> None:
        home.create()
        self._ownership = owner_lock(home)
        try:
            self._ownership.acquire(timeout=0)
        except Timeout:
            raise AlreadyOwned from None
        self.home = home
        self.settings_file = SettingsFile(home.settings_file)
        self.opened: Signal[OpenVault] = Signal()
        """Emitted before the vault starts, so that listeners miss nothing."""
        self.closed: Signal[OpenVault] = Signal()
        self.override = vault
        self._features = features
        self._default = default
        self._watch = watch
        self._register = VaultRegister(home)
        self._filled = FilledFolders(home)
        self._open: dict[str, OpenVault] = {}
        """By the real path of the folder."""
        self._roots: dict[str, str] = {}
        """The real path of each folder as somebody has spelt it."""
        self._pins: Counter[str] = Counter()
        self._can_ask = False
        self._lock = threading.RLock()
        self._stopping = threading.Event()
        self._ticker = threading.Thread(target=self._tick, name="tick", daemon=True)
        self.settings_file.changed.connect(self._apply)
        self.services = HomeServices(
            home, self.settings_file, lambda: list(self._open.values()), watches=watch
        )
        for kind in features.home_services:
            self.services.get(kind)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def main_folder(self) -> str:
        """The vault that the window shows and HTTP serves; empty if none is chosen."""
        return self.override or self.settings_file.current.vault or self._default

    def start(self) -> None:
        """Open the vault ahead of the first call, and start the housekeeping thread."""
        with suppress(CardkeepError):
            self.open()
        self._ticker.start()

    def close(self) -> None:
        self._stopping.set()
        if self._ticker.is_alive():
            self._ticker.join()
        try:
            for service in self.services.all():
                service.close()
            with self._lock:
                for root in list(self._open):
                    self._close(root)
        finally:
            self._ownership.release()

    def open(self, vault: str = "") -> OpenVault:
        """The vault in a folder, by default in `main_folder`. Raises `NoVault`."""
        self.settings_file.require()
        if not (vault := vault or self.main_folder):
            raise NoVault("No vault is chosen. Pick one in Cardkeep's settings.")
        with self._lock:
            if self._stopping.is_set():
                raise IoFailure("Cardkeep is stopping.")
            root = self._roots[vault] = os.path.realpath(vault)
            if root not in self._open:
                with as_refusals():
                    self._open_folder(VaultFolder(Path(root), self._filled))
            return self._open[root]

    def vault_for_local_client(self, named: str) -> str:
        """The folder for a command or a stdio client: the one it names, else the setting."""
        return named or self.settings_file.current.vault or self.main_folder

    @contextmanager
    def pinned(self, vault: str) -> Iterator[None]:
        """Keep a vault open for as long as a client that names it is connected."""
        with self._lock:
            self._pins[vault] += 1
        try:
            yield
        finally:
            with self._lock:
                self._pins[vault] -= 1
                if not self._pins[vault]:
                    del self._pins[vault]

    def pending_approvals(self) -> list[Approval]:
        """What agents wait for in every vault that is within reach, oldest first."""
        for store in self._register.stores():
            if store.is_stranded or str(store.root) in self._open:
                continue
            if any(r.state == "pending" for r in approvals_file(store.data).load() or ()):
                with suppress(CardkeepError):
                    self.open(str(store.root))
        pending = (request for each in list(self._open.values()) for request in _pending(each))
        return sorted(pending, key=lambda request: request.time)

    def start_asking(self) -> None:
        """Let calls wait for the person, because a window will put their requests."""
        self._can_ask = True
        for open_vault in list(self._open.values()):
            open_vault.approvals.can_ask = True

    def stop_asking(self) -> None:
        """Let every call that waits for the person answer now."""
        self._can_ask = False
        for open_vault in list(self._open.values()):
            open_vault.approvals.stop_asking()

    def interrupt(self) -> None:
        """End the services' long work ahead of closing, so that no call keeps waiting for it."""
        for open_vault in list(self._open.values()):
            for service in open_vault.services():
                service.interrupt()

    def _open_folder(self, folder: Folder) -> None:
        store, adopted = self._register.store_for(folder)
        for root, other in list(self._open.items()):
            if other.store is store:  # The same vault, under the name that it had before.
                self._close(root)
        settings = VaultSettings(folder, store, self._register, self.settings_file, adopted=adopted)
        open_vault = OpenVault(
            folder, store, settings, self._register, self._features, self.services
        )
        open_vault.approvals.can_ask = self._can_ask
        self.opened.emit(open_vault)
        open_vault.start(self._watch)
        self._open[str(folder.root)] = open_vault

    def _close(self, root: str) -> None:
        open_vault = self._open.pop(root)
        open_vault.close()
        self.closed.emit(open_vault)

    def _apply(self, settings: Settings) -> None:
        for open_vault in list(self._open.values()):
            open_vault.indexer.reconsider_layout()

    def _tick(self) -> None:
        """Housekeeping. A refusal is dropped here, as the next call meets it and reports it."""
        while not self._stopping.wait(_TICK_SECONDS):
            with suppress(CardkeepError), as_refusals():
                self._close_unwanted()
                self.open()
            for service in self.services.all():
                service.tick()
            for open_vault in list(self._open.values()):
                with suppress(CardkeepError), as_refusals():
                    open_vault.tick()
                    if open_vault.indexer.wait_until_current(0):
                        Access(open_vault, _ANY_AGENT).stats_tracker().catch_up()

    def _close_unwanted(self) -> None:
        named = {self.main_folder, self.settings_file.current.vault}
        with self._lock:
            wanted = {self._roots.get(vault) for vault in (*named, *self._pins)}
            for root in self._open.keys() - wanted:
                if not _pending(self._open[root]):
                    self._close(root)


def _pending(open_vault: OpenVault) -> list[Approval]:
    """A vault's waiting requests; none while its folder is away, as they cannot be answered."""
    with suppress(NoVault):
        open_vault.folder.identity()
        return open_vault.approvals.pending()
    return []
