"""The guards in force in one vault: those in the settings, on held folders, and newly arrived."""

import threading
import time
from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import msgspec

from cardkeep.core.folder_follower import FolderFollower
from cardkeep.core.guard_state import (
    Hold,
    notices_about,
)
from cardkeep.core.travelling_guards import LOOSENING, Guard, TravellingGuards
from cardkeep.core.vault_settings import CREDENTIAL, GUARDS
from cardkeep.errors import CardkeepError, Message
from cardkeep.settings import Settings
from cardkeep.vault.folder import is_under
from cardkeep.vault.layout import TRASH

if TYPE_CHECKING:
    from cardkeep.core.open_vault import OpenVault

FOLDER = "folder"
"""The kind of approval that asks about a held folder."""
_SETTLING_PATIENCE_SECONDS = 10.0


class Guards:
    """One vault's guards, and the lock under which they follow folders and markers."""

    def __init__(self, vault: "OpenVault") -> None:
        self._vault = vault
        self._folder = vault.folder
        self._lock = threading.RLock()
        self._follower = FolderFollower(vault)
        self._indexed_credentials: tuple[str, ...] = ()
        self.revision = 0
        """Goes up when `latest` has other guards, so that a call under way can tighten its own."""
        self.latest = Settings()
        """The settings that were in force after the last look at the folders."""
        self._extra: tuple[tuple[str, str, str], ...] = ()
        """What is guarded beyond the settings: the key, the folder, and the guard it is owed to."""
        self._travelling = TravellingGuards(vault)
        self._publish()
        vault.indexer.screen = self._screen
        for file in (vault.settings_file.shared, vault.settings_file.own):
            file.changed.connect(self._settings_changed)

    def close(self) -> None:
        self._vault.settings_file.shared.changed.disconnect(self._settings_changed)
        with self._lock:
            self._follower.save()

    def in_force(self, settings: Settings) -> Settings:
        """The settings, with the held folders and newly arrived guards. It takes no lock."""
        more: dict[str, Any] = {}
        is_wanted = self._follower.is_wanted
        owed = ((k, f) for k, f, origin in self._extra if is_wanted(settings, k, origin))
        for key, folder in (*owed, *self._travelling.arrived):
            more.setdefault(key, dict.fromkeys(getattr(settings, key)))[folder] = None
        guards = {key: tuple(folders) for key, folders in more.items()}
        return msgspec.structs.replace(settings, **guards) if guards else settings

    def look_at(self, path: str) -> None:
        """Judge the folders on the way to a path now, as the watcher may not have told yet."""
        if self._follower.has_missed(path):
            self._review([f"{path}/" if self._folder.is_folder(path) else path])

    @contextmanager
    def making(self, paths: Iterable[str]) -> Iterator[None]:
        """Surround a write of Cardkeep's to these paths. No guard is owed to a folder it makes."""
        if not (made := self._follower.empty_folders_above(paths)):
            yield
            return
        with self._lock:
            self._follower.begin_making(made)
        try:
            yield
        finally:
            with self._lock:
                self._follower.end_making(made)

    def catch_up(self) -> None:
        """Decide about the folders that have settled, and take in changed settings and markers."""
        if time.time() >= self._follower.due or self._travelling.have_changed():
            with suppress(CardkeepError):
                self._review([])

    def tick(self) -> None:
        if self._follower.has_started and self._lock.acquire(blocking=False):
            try:
                self.catch_up()
                self._follower.save()
            finally:
                self._lock.release()
            self.ask()

    def ask(self) -> None:
        """Put each held folder and lifted guard to the person. Not for the index thread."""
        questions = [(FOLDER, hold.key, hold.folder) for hold in self._questions()]
        questions += [(LOOSENING, *guard) for guard in self.lifted_elsewhere()]
        approvals = self._vault.approvals
        asked = {(r.kind, r.detail, r.path) for r in approvals.pending()} if questions else set()
        for kind, key, folder in questions:
            if (kind, key, folder) not in asked:
                approvals.ask(kind, folder, "Cardkeep", "", detail=key, wait=False)

    def ask_when_indexed(self, patience: float) -> None:
        """The same for a caller that lists requests, and may have only just opened the vault."""
        self.catch_up()
        if self._follower.state.traces or self.lifted_elsewhere():
            with suppress(CardkeepError):
                self._vault.indexer.wait_until_current(patience)
                self.catch_up()
                self.ask()

    def hold_on(self, key: str, folder: str) -> Hold | None:
        return next((h for h in self._follower.holds() if (h.key, h.folder) == (key, folder)), None)

    def answer(self, key: str, folder: str, *, keep: bool) -> None:
        """End a hold, either by entering the folder in the settings or by letting it go."""
        with self._lock:
            self._follower.answer(key, folder, keep=keep)
            self._review([])
            self._follower.save()

    def tighten(self, guards: set[Guard]) -> None:
        """Put guards into force ahead of their markers, and of the notes that come with those."""
        if guards:
            with self._lock:
                self._travelling.enter(guards)
                self._review([])

    def held_around(self, paths: Iterable[str], stop: threading.Event) -> set[Guard]:
        """The held folders that these new files lie in, once those have had time to settle."""
        # One file tells of each folder, which may have been renamed only a moment ago.
        samples = {path.rpartition("/")[0]: path for path in paths}.values()
        for path in samples:
            self.look_at(path)
        deadline = time.monotonic() + _SETTLING_PATIENCE_SECONDS
        while True:
            self.catch_up()
            holds = self._follower.holds()
            holds = [hold for hold in holds if any(is_under(p, (hold.folder,)) for p in samples)]
            if all(hold.asks for hold in holds) or time.monotonic() > deadline or stop.wait(0.1):
                return {Guard(hold.key, hold.folder) for hold in holds}

    def write_markers(self, held: Set[Guard] = frozenset()) -> bool:
        """Let the guards travel with the next commit. True if any marker had to change.

        The `held` folders travel too, because another machine may be unable to tell what they are.
        """
        with self._lock:
            self._review([])
            settings = self._vault.settings_file.require()
            guards = {Guard(key, name) for key in GUARDS for name in getattr(settings, key)}
            holds = {Guard(hold.key, hold.folder) for hold in self._follower.holds()}
            return self._travelling.write_markers(guards | (holds & held), in_force=guards | holds)

    def lifted_elsewhere(self) -> list[Guard]:
        """The guards that another machine has lifted, except those that only have a new name."""
        renamed = {(t.key, t.folder) for t in self._follower.state.traces if t.successor}
        return [guard for guard in self._travelling.lifted() if guard not in renamed]

    def answer_loosening(self, guard: Guard, *, keep: bool) -> None:
        with self._lock:
            self._travelling.answer(guard, keep=keep)
            self._review([])

    def notices(self) -> list[Message]:
        """The guards that have followed their folders within a week, and the held folders."""
        return notices_about(self._follower.state.moves, self._questions(), self._vault.settings())

    def _questions(self) -> list[Hold]:
        return [hold for hold in self._follower.holds() if hold.asks]

    def _screen(self, paths: list[str]) -> list[str]:
        """Look at files that are about to be indexed. Returns others that must be read again."""
        with self._lock:
            self._review(paths, indexing=True)
            before, now = self._indexed_credentials, self._folder.credential_folders
            self._indexed_credentials = now
        if before == now:
            return []
        differing = tuple(set(before) ^ set(now))
        differing += tuple(f"{TRASH}/{folder}" for folder in differing)
        catalog = self._vault.catalog
        folders = (folder for folder in catalog.folders() if is_under(folder, differing))
        return [entry.path for folder in folders for entry in catalog.entries_in(folder)]

    def _review(self, paths: list[str], *, indexing: bool = False) -> None:
        """Take in some changed files, or folders with a closing slash, and decide afresh."""
        with self._lock:
            self._folder.identity()
            try:
                self._vault.settings_file.require()
            except CardkeepError:  # No call is served, but the index is still written.
                kept = (t.folder for t in self._follower.state.traces if t.key == CREDENTIAL)
                self._folder.credential_folders = tuple(kept)
                return
            self._travelling.take_in()
            is_urgent = self._follower.review(paths, indexing=indexing)
            self._publish()
            if is_urgent:
                self._follower.save()

    def _publish(self) -> None:
        self._extra = self._follower.extra_guards()
        if (latest := self.in_force(self._vault.settings())) != self.latest:
            self.latest = latest
            self.revision += 1
        self._tell_credentials()

    def _settings_changed(self, _: Settings) -> None:
        self._follower.due = 0.0
        self._tell_credentials()

    def _tell_credentials(self) -> None:
        # A loop, because two threads may be here, and the later settings must win.
        folder, settings = self._folder, self._vault.settings
        while (now := self.in_force(settings()).credential_folders) != folder.credential_folders:
            folder.credential_folders = now
            self._vault.indexer.mark_dirty([""])
