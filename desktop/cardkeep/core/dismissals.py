"""The findings that the person has dismissed for good."""

import threading
from collections.abc import Iterable, Set
from contextlib import suppress
from typing import Self

import msgspec

from cardkeep.core.hand_moves import path_now
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.core.store import VaultStore
from cardkeep.errors import IoFailure
from cardkeep.notes.note import Note
from cardkeep.notes.text import version_of
from cardkeep.system.state_file import StateFile


class Dismissal(msgspec.Struct, frozen=True):
    """What tells one finding from all others: its kind, its cards, and a hash of its subject."""

    kind: str
    paths: frozenset[str]
    subject: str = ""

    @classmethod
    def of(cls, kind: str, path: str, subject: str = "") -> Self:
        """A finding in one card, or without a path in whichever cards it turns up."""
        digest = subject and version_of(subject.encode(errors="replace"))
        return cls(kind, frozenset([path] if path else []), digest)

    @classmethod
    def of_pair(cls, one: str, other: str) -> Self:
        """Two cards that are both to stay, for whichever reason they were listed together."""
        return cls("pair", frozenset([one, other]))


class _Stored(msgspec.Struct, frozen=True):
    dismissed: frozenset[Dismissal] = frozenset()
    versions: dict[str, str] = {}
    """Each card's last known version, which finds it again after a rename by hand."""


def _file_in(store: VaultStore) -> StateFile[_Stored]:
    # If it is lost, the findings are only shown again.
    return StateFile(store.data / "dismissed.json", _Stored, is_cache=True)


class Dismissals(VaultService):
    """One vault's dismissed findings. They follow their cards through edits and renames."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._lock = threading.Lock()
        self._file = _file_in(vault.store)
        self._stored = self._file.load() or _Stored()

    def current(self) -> frozenset[Dismissal]:
        """All dismissals, under the paths that their cards have now."""
        catalog, versions = self.vault.catalog, self._stored.versions
        gone = {path: version for path, version in versions.items() if not catalog.get(path)}
        moved = self._moves(gone) if gone else {}
        with self._lock:
            dismissed = frozenset(
                Dismissal(d.kind, frozenset(moved.get(p, p) for p in d.paths), d.subject)
                for d in self._stored.dismissed
            )
            with suppress(IoFailure):  # Reading must work on a full disk.
                self._store(dismissed)
        return dismissed

    def add(self, dismissals: Iterable[Dismissal]) -> None:
        with self._lock:
            self._store(self._stored.dismissed.union(dismissals))
        self.vault.active.emit(None)

    def remove(self, dismissals: Iterable[Dismissal]) -> None:
        with self._lock:
            self._store(self._stored.dismissed.difference(dismissals))
        self.vault.active.emit(None)

    def erase(self, path: str) -> None:
        """The erased card may have had another name, so all dismissals without a card go."""
        with self._lock:
            gone = {path for path in self._stored.versions if not self.vault.folder.holds(path)}
            self._store(_without(self._stored, gone).dismissed)

    def erase_in_store(self, store: VaultStore, note: Note, paths: set[str]) -> None:
        file = _file_in(store)
        stored = file.load() or _Stored()
        named = stored.versions.keys() & {note.path, *paths}
        if gone := {path for path in named if not store.vault_holds(path)}:
            file.save(_without(stored, gone))

    def _moves(self, gone: dict[str, str]) -> dict[str, str]:
        """Where cards have gone: by the history, or else to a file with the same content."""
        wanted = set(gone.values()) - {""}
        same = {e.version: e.path for e in self.vault.catalog.entries() if e.version in wanted}
        moves = {}
        for path, version in gone.items():
            last = self.vault.history.last_change_at(path)
            if now := (last and path_now(self.vault, *last)) or same.get(version):
                moves[path] = now
        return moves

    def _store(self, dismissed: frozenset[Dismissal]) -> None:
        def version(path: str) -> str:
            entry = self.vault.catalog.get(path)
            return entry.version if entry else self._stored.versions.get(path, "")

        stored = _Stored(dismissed, {path: version(path) for d in dismissed for path in d.paths})
        if stored != self._stored:
            self._file.save(stored)
            self._stored = stored


def _without(stored: _Stored, paths: Set[str]) -> _Stored:
    dismissed = frozenset(each for each in stored.dismissed if each.paths.isdisjoint(paths))
    return _Stored(dismissed, {p: stored.versions[p] for each in dismissed for p in each.paths})
