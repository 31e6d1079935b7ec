"""Keeping each guard on its folder when another program renames, moves or copies that folder.

New folders are compared with the guarded ones before they are indexed or read. One that is surely a
guarded folder enters the settings. One that may be is held, which means guarded until that is clear
or the person has answered.
"""

import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from cardkeep.core.guard_state import (
    NOTICE_SECONDS,
    GuardMove,
    GuardState,
    Hold,
    outermost,
)
from cardkeep.core.new_folders import FRESH_SECONDS, FolderRecord, NewFolders, inode_of
from cardkeep.core.recognising import Recogniser
from cardkeep.core.traces import Trace, fingerprint, folders_above, telling
from cardkeep.core.vault_settings import CREDENTIAL, GUARDS, HIDDEN
from cardkeep.errors import CardkeepError
from cardkeep.notes.names import fold, in_credentials
from cardkeep.settings import Settings
from cardkeep.system.state_file import StateFile
from cardkeep.vault.folder import has_dot_part, in_packages, is_under
from cardkeep.vault.layout import TRASH

if TYPE_CHECKING:
    from cardkeep.core.open_vault import OpenVault

log = logging.getLogger(__name__)


class FolderFollower:
    """The traces of a vault's guarded folders. `Guards` holds its lock for every change."""

    def __init__(self, vault: "OpenVault") -> None:
        self._vault = vault
        self._folder = vault.folder
        self._file = StateFile(vault.data / "guards.json", GuardState)
        self.state = self._file.load() or GuardState()
        self._new = NewFolders(self._folder, self.state.folders)
        self._recogniser = Recogniser(vault, self.state, self._new)
        self._matched: object = None
        """The settings for which each guarded folder has been looked for."""
        self._has_catalog = self.has_started = self._unsaved = False
        self.due = float("inf")
        """The time at which a held folder will have settled, and needs another review."""

    def holds(self) -> list[Hold]:
        settings = self._vault.settings()
        return [
            hold
            for hold in self.state.holds
            if self.is_wanted(settings, hold.key, hold.origin)
            and not is_under(hold.folder, getattr(settings, hold.key))
        ]

    def extra_guards(self) -> tuple[tuple[str, str, str], ...]:
        """What is guarded beyond the settings: the key, the folder, and the guard it is owed to."""
        state = self.state
        return (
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

    def is_wanted(self, settings: Settings, key: str, folder: str) -> bool:
        """Whether a folder is still meant to be guarded in this way."""
        if folder in getattr(settings, key):
            return True
        if key == CREDENTIAL:
            return in_credentials(f"{folder}/")
        return key == HIDDEN and folder in self._excluded()

    def has_missed(self, path: str) -> bool:
        """Whether a folder on the way to a path is yet to be judged."""
        if not self.state.traces or has_dot_part(path) or in_packages(path):
            return False
        return any(
            self._new.has_missed(path, folder) or (folder != path and self._is_moved(folder))
            for folder in folders_above(f"{path}/")
        )

    def empty_folders_above(self, paths: Iterable[str]) -> set[str]:
        above = {f for path in paths for f in folders_above(path)} if self.state.traces else ()
        return {folder for folder in above if self._new.is_empty(folder)}

    def begin_making(self, folders: set[str]) -> None:
        """Record that Cardkeep itself is about to make these folders."""
        self.state.folders.own |= folders
        self._unsaved = True
        self.save()

    def end_making(self, folders: set[str]) -> None:
        self.state.folders.own -= {folder for folder in folders if self._new.is_empty(folder)}
        for trace in self.state.traces:
            if trace.inode in {inode_of(self._folder, folder) for folder in folders}:
                trace.inode = 0  # The system has used a deleted folder's number again.

    def answer(self, key: str, folder: str, *, keep: bool) -> None:
        if keep:
            self._enter(key, folder)
        for name, fresh in self.state.folders.fresh.items():
            if is_under(name, (folder,)):
                fresh.cleared.add(key)
        origins = {h.origin for h in self.state.holds if (h.key, h.folder) == (key, folder)}
        for trace in self.state.traces:
            if trace.lost_at and trace.folder in origins:
                trace.answered, trace.inode = True, 0
        self._unsaved = True

    def review(self, paths: list[str], *, indexing: bool) -> bool:
        """Judge the folders of these paths. True if the state must be saved at once."""
        self._has_catalog |= indexing
        settings = self._vault.settings()
        state, now, outline = self.state, time.time(), self._outline()
        self.due = float("inf")
        parents = {path.rpartition("/")[0] for path in paths}
        if self._has_catalog and not self.has_started:
            self.has_started = True  # A crash may have kept some of its folders out of the state.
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
            self.state, self._unsaved = GuardState(), True
        is_urgent = outline != self._outline()
        self._unsaved |= is_urgent
        return is_urgent

    def save(self) -> None:
        try:
            if self._unsaved:
                self._file.save(self.state)
            self._unsaved = False
        except CardkeepError as error:  # Reading must work on a full disk.
            log.warning("%s", error)

    def _excluded(self) -> list[str]:
        """The names in Obsidian's excluded files that may be folders."""
        filters = self._vault.indexer.layout.obsidian.filters
        return [text.rstrip("/") for text in filters if text[0] != "/"]

    def _outline(self) -> object:
        """The part of the state that is stored at once when it changes."""
        state, record = self.state, self.state.folders
        traces = [(t.key, t.folder, t.successor, t.lost_at, t.answered) for t in state.traces]
        return traces, state.holds, len(record.present), len(record.absent), len(record.fresh)

    def _match_settings(self, settings: Settings, touched: set[str], now: float) -> None:
        """Keep a trace of each guarded folder that has ever been seen, and of no other."""
        state, catalog = self.state, self._vault.catalog
        state.traces = [t for t in state.traces if self.is_wanted(settings, t.key, t.folder)]
        if not self.has_started:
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
        state = self.state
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
        fresh = (self.state.folders.fresh[hold.folder] for hold in holds)
        self.due = min([self.due, *(f.settles_at for f in fresh if not f.is_settled(now))])
        return holds

    def _follow(self, trace: Trace, folder: str) -> bool:
        """Guard a folder under its new name. False if the settings cannot be written."""
        state, now = self.state, time.time()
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
        state = self.state
        for trace in state.traces:
            if not trace.lost_at and all(hold.origin != trace.folder for hold in state.holds):
                for name in [name for name, at in trace.left.items() if now - at > FRESH_SECONDS]:
                    del trace.files[name], trace.left[name]
                    self._recogniser.forget_all()
        self._new.forget_the_old(now, tuple(hold.folder for hold in state.holds))
        state.moves = [move for move in state.moves if now - move.time < NOTICE_SECONDS]

    def _drop_old_names(self, indexing: bool) -> None:
        """Take the names that guarded folders no longer have out of the settings."""
        state = self.state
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

    def _is_moved(self, folder: str) -> bool:
        """Whether a folder has the number that a guarded one had under another name."""
        inode, traces = inode_of(self._folder, folder), self.state.traces
        return bool(inode) and any(
            t.inode == inode and fold(t.folder) != fold(folder) for t in traces
        )

    def _spelled(self, folder: str) -> str:
        """A folder's path in the letter case that it has on disk; "" if it is not there."""
        if self._folder.is_folder(folder):
            return folder
        key = fold(folder)
        twins = (other for other in self.state.folders.present if fold(other) == key)
        return next(filter(self._folder.is_folder, twins), "")


def _with_parents(folders: Iterable[str]) -> set[str]:
    return {above for folder in folders for above in folders_above(f"{folder}/")}
