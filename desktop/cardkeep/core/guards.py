"""Keeping each guard on its folder when another program renames, moves or copies that folder.

New folders are compared with the guarded ones before they are indexed or read. One that is surely a
guarded folder enters the settings. One that may be is held, which means guarded until that is clear
or the person has answered.
"""

import logging
import threading
import time
from collections.abc import Iterable, Iterator, Set
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import msgspec

from cardkeep.core.guard_state import (
    NOTICE_SECONDS,
    GuardMove,
    GuardState,
    Hold,
    notices_about,
    outermost,
)
from cardkeep.core.new_folders import FRESH_SECONDS, FolderRecord, NewFolders, inode_of
from cardkeep.core.recognising import Recogniser
from cardkeep.core.traces import Trace, fingerprint, folders_above, telling
from cardkeep.core.travelling_guards import LOOSENING, Guard, TravellingGuards
from cardkeep.core.vault_settings import CREDENTIAL, GUARDS, HIDDEN
from cardkeep.errors import CardkeepError, Message
from cardkeep.notes.names import fold, in_credentials
from cardkeep.settings import Settings
from cardkeep.system.state_file import StateFile
from cardkeep.vault.folder import has_dot_part, in_packages, is_under
from cardkeep.vault.layout import TRASH

if TYPE_CHECKING:
    from cardkeep.core.open_vault import OpenVault

log = logging.getLogger(__name__)

FOLDER = "folder"
"""The kind of approval that asks about a held folder."""
_SETTLING_PATIENCE_SECONDS = 10.0


class Guards:
    """One vault's guarded folders, followed from name to name."""

    def __init__(self, vault: "OpenVault") -> None:
        self._vault = vault
        self._folder = vault.folder
        self._file = StateFile(vault.data / "guards.json", GuardState)
        self._state = self._file.load() or GuardState()
        self._lock = threading.RLock()
        self._new = NewFolders(self._folder, self._state.folders)
        self._recogniser = Recogniser(vault, self._state, self._new)
        self._matched: object = None
        """The settings for which each guarded folder has been looked for."""
        self._has_catalog = self._started = self._unsaved = False
        self._due = float("inf")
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
            self._save()

    def in_force(self, settings: Settings) -> Settings:
        """The settings, with the held folders and newly arrived guards. It takes no lock."""
        more: dict[str, Any] = {}
        owed = ((k, f) for k, f, origin in self._extra if self._is_wanted(settings, k, origin))
        for key, folder in (*owed, *self._travelling.arrived):
            more.setdefault(key, dict.fromkeys(getattr(settings, key)))[folder] = None
        guards = {key: tuple(folders) for key, folders in more.items()}
        return msgspec.structs.replace(settings, **guards) if guards else settings

    def look_at(self, path: str) -> None:
        """Judge the folders on the way to a path now, as the watcher may not have told yet."""
        if not self._state.traces or has_dot_part(path) or in_packages(path):
            return
        for folder in folders_above(f"{path}/"):
            if self._new.has_missed(path, folder) or (folder != path and self._is_moved(folder)):
                self._review([f"{path}/" if self._folder.is_folder(path) else path])
                return

    @contextmanager
    def making(self, paths: Iterable[str]) -> Iterator[None]:
        """Surround a write of Cardkeep's to these paths. No guard is owed to a folder it makes."""
        record = self._state.folders
        above = {f for path in paths for f in folders_above(path)} if self._state.traces else ()
        if not (made := {folder for folder in above if self._new.is_empty(folder)}):
            yield
            return
        with self._lock:
            record.own |= made
            self._unsaved = True
            self._save()
        try:
            yield
        finally:
            with self._lock:
                record.own -= {folder for folder in made if self._new.is_empty(folder)}
                for trace in self._state.traces:
                    if trace.inode in {inode_of(self._folder, folder) for folder in made}:
                        trace.inode = 0  # The system has used a deleted folder's number again.

    def catch_up(self) -> None:
        """Decide about the folders that have settled, and take in changed settings and markers."""
        if time.time() >= self._due or self._travelling.have_changed():
            with suppress(CardkeepError):
                self._review([])

    def tick(self) -> None:
        if self._started and self._lock.acquire(blocking=False):
            try:
                self.catch_up()
                self._save()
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
        if self._state.traces or self.lifted_elsewhere():
            with suppress(CardkeepError):
                self._vault.indexer.wait_until_current(patience)
                self.catch_up()
                self.ask()

    def hold_on(self, key: str, folder: str) -> Hold | None:
        return next((h for h in self._holds() if (h.key, h.folder) == (key, folder)), None)

    def answer(self, key: str, folder: str, *, keep: bool) -> None:
        """End a hold, either by entering the folder in the settings or by letting it go."""
        with self._lock:
            if keep:
                self._enter(key, folder)
            for name, fresh in self._state.folders.fresh.items():
                if is_under(name, (folder,)):
                    fresh.cleared.add(key)
            origins = {h.origin for h in self._state.holds if (h.key, h.folder) == (key, folder)}
            for trace in self._state.traces:
                if trace.lost_at and trace.folder in origins:
                    trace.answered, trace.inode = True, 0
            self._unsaved = True
            self._review([])
            self._save()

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
            holds = [h for h in self._holds() if any(is_under(p, (h.folder,)) for p in samples)]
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
            holds = {Guard(hold.key, hold.folder) for hold in self._holds()}
            return self._travelling.write_markers(guards | (holds & held), in_force=guards | holds)

    def lifted_elsewhere(self) -> list[Guard]:
        """The guards that another machine has lifted, except those that only have a new name."""
        renamed = {(t.key, t.folder) for t in self._state.traces if t.successor}
        return [guard for guard in self._travelling.lifted() if guard not in renamed]

    def answer_loosening(self, guard: Guard, *, keep: bool) -> None:
        with self._lock:
            self._travelling.answer(guard, keep=keep)
            self._review([])

    def notices(self) -> list[Message]:
        """The guards that have followed their folders within a week, and the held folders."""
        return notices_about(self._state.moves, self._questions(), self._vault.settings())

    def _holds(self) -> list[Hold]:
        settings = self._vault.settings()
        return [
            hold
            for hold in self._state.holds
            if self._is_wanted(settings, hold.key, hold.origin)
            and not is_under(hold.folder, getattr(settings, hold.key))
        ]

    def _questions(self) -> list[Hold]:
        return [hold for hold in self._holds() if hold.asks]

    def _is_wanted(self, settings: Settings, key: str, folder: str) -> bool:
        """Whether a folder is still meant to be guarded in this way."""
        if folder in getattr(settings, key):
            return True
        if key == CREDENTIAL:
            return in_credentials(f"{folder}/")
        return key == HIDDEN and folder in self._excluded()

    def _excluded(self) -> list[str]:
        """The names in Obsidian's excluded files that may be folders."""
        filters = self._vault.indexer.layout.obsidian.filters
        return [text.rstrip("/") for text in filters if text[0] != "/"]

    def _screen(self, paths: list[str]) -> list[str]:
        """Look at files that are about to be indexed. Returns others that must be read again."""
        with self._lock:
            self._has_catalog = True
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
                kept = (trace.folder for trace in self._state.traces if trace.key == CREDENTIAL)
                self._folder.credential_folders = tuple(kept)
                return
            self._travelling.take_in()
            settings = self._vault.settings()
            state, now, outline = self._state, time.time(), self._outline()
            self._due = float("inf")
            parents = {path.rpartition("/")[0] for path in paths}
            if self._has_catalog and not self._started:
                self._started = True  # A crash may have kept some of its folders out of the state.
                parents |= set(self._vault.catalog.folders()) - state.folders.present
            touched = _with_parents(parents)
            self._match_settings(settings, touched, now)
            if state.traces:
                self._see(touched, [path for path in paths if path[-1:] != "/"], now)
                # The list grows by the trace of each folder that is followed.
                holds = [hold for trace in state.traces for hold in self._judge(trace, now)]
                lingering = [
                    msgspec.structs.replace(hold, asks=False)
                    for hold in state.holds
                    if hold.folder not in state.folders.present
                    and not self._has_left_index(hold.folder, indexing)
                ]
                state.holds = [*outermost(holds), *lingering]
                self._drop_old_names(indexing)
                self._forget_the_old(now)
            elif state.folders.present:
                self._state, self._unsaved = GuardState(), True
            self._publish()
            if outline != self._outline():
                self._unsaved = True
                self._save()

    def _outline(self) -> object:
        """The part of the state that is stored at once when it changes."""
        state, record = self._state, self._state.folders
        traces = [(t.key, t.folder, t.successor, t.lost_at, t.answered) for t in state.traces]
        return traces, state.holds, len(record.present), len(record.absent), len(record.fresh)

    def _match_settings(self, settings: Settings, touched: set[str], now: float) -> None:
        """Keep a trace of each guarded folder that has ever been seen, and of no other."""
        state, catalog = self._state, self._vault.catalog
        state.traces = [t for t in state.traces if self._is_wanted(settings, t.key, t.folder)]
        if not self._started:
            return
        named = [(key, name) for key in GUARDS for name in getattr(settings, key) if name != "."]
        excluded = [(HIDDEN, name) for name in self._excluded()]
        wanted = [*named, *excluded]
        if wanted == self._matched:
            keys = set(map(fold, touched))
            wanted = [(key, name) for key, name in wanted if fold(name) in keys]
        else:
            self._matched = list(wanted)
        for name in touched:
            if in_credentials(f"{name}/") and not (
                in_credentials(name) or is_under(name, (TRASH,))
            ):
                named.append((CREDENTIAL, name))
                wanted.append((CREDENTIAL, name))
        for key, name in wanted:
            if any((trace.key, trace.folder) == (key, name) for trace in state.traces):
                continue
            known = _with_parents(catalog.folders())
            place = next((f for f in (*known, *touched) if fold(f) == fold(name)), name)
            if not (place in known or self._folder.is_folder(place)):
                continue
            if (key, name) not in named and not self._is_excluded(name):
                continue
            if not state.traces:
                state.folders = FolderRecord(known if len(catalog) else set(touched))
                self._new = NewFolders(self._folder, state.folders)
                self._recogniser = Recogniser(self._vault, state, self._new)
            state.traces.append(trace := Trace(key, name))
            self._recogniser.forget_all()
            for entry in catalog.entries_under(f"{place}/"):
                content = telling(entry.version) or fingerprint(self._folder, entry.path)
                trace.see(entry.path, content or "", now)

    def _is_excluded(self, folder: str) -> bool:
        hidden_paths, layout = self._vault.hidden_paths, self._vault.indexer.layout
        return is_under(folder, hidden_paths.with_folders((), layout)) or (
            not layout.is_for_memories(folder) and hidden_paths.excludes(f"{folder}/")
        )

    def _see(self, folders: set[str], files: list[str], now: float) -> None:
        state = self._state
        held = tuple(hold.folder for hold in state.holds)
        self._new.see_folders(folders, held, now, self._is_moved)
        self._recogniser.forget_folders(self._new.see_files(files, now))
        for trace in state.traces:
            for path in files:
                if is_under(path, (trace.folder,)):
                    trace.see(path, fingerprint(self._folder, path), now)
                    self._recogniser.forget_trace(trace)
                    self._unsaved = True

    def _judge(self, trace: Trace, now: float) -> list[Hold]:
        """Follow a folder if it is clear where it is. Returns the holds that it calls for."""
        place = self._spelled(trace.folder)
        if trace.successor:
            if place and len(trace.files) > len(trace.left):
                trace.successor = ""  # The old name is in use again, and stays guarded.
            return []
        if bool(place) == bool(trace.lost_at):
            trace.lost_at, trace.answered = 0.0 if place else now, False
            self._recogniser.forget_all()
        comparison = self._recogniser.compare(trace)
        if (name := comparison.new_name()) and self._follow(trace, name):
            return []
        if place and not comparison.same_inode:
            trace.inode = inode_of(self._folder, place)
        holds = comparison.holds(now)
        fresh = (self._state.folders.fresh[hold.folder] for hold in holds)
        self._due = min([self._due, *(f.settles_at for f in fresh if not f.is_settled(now))])
        return holds

    def _follow(self, trace: Trace, folder: str) -> bool:
        """Guard a folder under its new name. False if the settings cannot be written."""
        state, now = self._state, time.time()
        try:
            if trace.key != CREDENTIAL or not in_credentials(f"{folder}/"):
                self._enter(trace.key, folder)
        except CardkeepError as error:
            log.warning("%s", error)
            return False
        new = next((t for t in state.traces if (t.key, t.folder) == (trace.key, folder)), None)
        if not new:
            state.traces.append(new := Trace(trace.key, folder))
        new.former = list(dict.fromkeys([*new.former, *trace.former, trace.folder]))
        new.files = dict(self._new.contents[folder].values())
        self._recogniser.forget_all()
        new.strays |= (trace.strays | set(trace.files.values())) - set(new.files.values())
        trace.successor, trace.files, trace.left, trace.inode = folder, {}, {}, 0
        state.moves = [*state.moves, GuardMove(now, trace.key, trace.folder, folder)]
        return True

    def _enter(self, key: str, folder: str) -> None:
        if folder not in (folders := getattr(self._vault.settings(), key)):
            self._vault.settings_file.update(**{key: (*folders, folder)})

    def _forget_the_old(self, now: float) -> None:
        state = self._state
        for trace in state.traces:
            if not trace.lost_at and all(hold.origin != trace.folder for hold in state.holds):
                for name in [name for name, at in trace.left.items() if now - at > FRESH_SECONDS]:
                    del trace.files[name], trace.left[name]
                    self._recogniser.forget_all()
        self._new.forget_the_old(now, tuple(hold.folder for hold in state.holds))
        state.moves = [move for move in state.moves if now - move.time < NOTICE_SECONDS]

    def _drop_old_names(self, indexing: bool) -> None:
        """Take the names that guarded folders no longer have out of the settings."""
        state = self._state
        for trace in [t for t in state.traces if t.successor and not self._spelled(t.folder)]:
            owed = any(hold.origin == trace.folder for hold in state.holds)
            if self._has_left_index(trace.folder, indexing) and not owed:
                folders = getattr(self._vault.settings(), trace.key)
                with suppress(CardkeepError):  # One name too many does no harm.
                    if trace.folder in folders:
                        rest = tuple(folder for folder in folders if folder != trace.folder)
                        self._vault.settings_file.update(**{trace.key: rest})
                    state.traces = [other for other in state.traces if other is not trace]

    def _has_left_index(self, folder: str, indexing: bool) -> bool:
        """Whether the index is done with a folder that has gone. If not, it is asked to look.

        Only the index thread can tell, because at any other moment it may be adding files.
        """
        stale = [known for known in self._vault.catalog.folders() if is_under(known, (folder,))]
        stale = [known for known in stale if self._new.is_empty(known)]
        if stale or not indexing:
            self._vault.indexer.mark_dirty(stale or [folder])
        return indexing and not stale

    def _publish(self) -> None:
        state = self._state
        self._extra = (
            *((hold.key, hold.folder, hold.origin) for hold in state.holds),
            # For a call that read the settings while they had the old name.
            *(
                (t.key, t.folder, old)
                for t in state.traces
                if t.key != CREDENTIAL
                for old in t.former
            ),
            *((t.key, f"{TRASH}/{old}", t.folder) for t in state.traces for old in t.former),
        )
        if (latest := self.in_force(self._vault.settings())) != self.latest:
            self.latest = latest
            self.revision += 1
        self._tell_credentials()

    def _settings_changed(self, _: Settings) -> None:
        self._due = 0.0
        self._tell_credentials()

    def _tell_credentials(self) -> None:
        # A loop, because two threads may be here, and the later settings must win.
        folder, settings = self._folder, self._vault.settings
        while (now := self.in_force(settings()).credential_folders) != folder.credential_folders:
            folder.credential_folders = now
            self._vault.indexer.mark_dirty([""])

    def _save(self) -> None:
        try:
            if self._unsaved:
                self._file.save(self._state)
            self._unsaved = False
        except CardkeepError as error:  # Reading must work on a full disk.
            log.warning("%s", error)

    def _is_moved(self, folder: str) -> bool:
        """Whether a folder has the number that a guarded one had under another name."""
        inode, traces = inode_of(self._folder, folder), self._state.traces
        return bool(inode) and any(
            t.inode == inode and fold(t.folder) != fold(folder) for t in traces
        )

    def _spelled(self, folder: str) -> str:
        """A folder's path in the letter case that it has on disk; "" if it is not there."""
        if self._folder.is_folder(folder):
            return folder
        key = fold(folder)
        twins = (other for other in self._state.folders.present if fold(other) == key)
        return next(filter(self._folder.is_folder, twins), "")


def _with_parents(folders: Iterable[str]) -> set[str]:
    return {above for folder in folders for above in folders_above(f"{folder}/")}
