"""Keeping the history with a note that was renamed or moved outside Cardkeep.

A note has strayed if its path is empty, or holds an unlike text. It has moved to the newcomer that
has the same bytes, or else most of its own lines. In doubt, it has not moved.
"""

import posixpath
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import cache
from itertools import islice

import msgspec

from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.errors import CardkeepError
from cardkeep.notes.likeness import is_same_card, kept_share, own_lines
from cardkeep.notes.names import has_md
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.roles import Role
from cardkeep.search.catalog import Entry
from cardkeep.vault.lineage import Lineage

# A sync tool may make the new file well before or after it removes the old one.
_MOVE_SECONDS = 60.0
_FILE_CLOCK_SECONDS = 0.02
_INDEXING_SECONDS = 30.0
_NEIGHBOURS = 50
_FEW = 10


class _Sighting(msgspec.Struct):
    """What has lately happened at one path."""

    time: float = 0.0
    is_new: bool = False
    versions: set[str] = msgspec.field(default_factory=set)
    """The versions that the path has held since."""
    left: str = ""
    """The version that it held when its file went."""


class HandMoves(VaultService):
    """The watch on the catalog that tells the history where its notes have gone."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._lock = threading.Lock()
        self._recent: dict[str, _Sighting] = {}
        self._news: set[str] = set()
        self._watching = self._caught_up = False
        vault.catalog.replaced.connect(self._notice)

    def tick(self) -> None:
        self.catch_up(0)

    def catch_up(self, patience: float) -> None:
        """Follow any new moves, unless the writer or the indexer is busy for too many seconds."""
        if self.vault.writer.lock.acquire(timeout=patience):
            try:
                with suppress(CardkeepError):
                    is_due = self._news or not self._caught_up
                    if is_due and self.vault.indexer.wait_until_current(patience):
                        self.follow()
            finally:
                self.vault.writer.lock.release()

    def follow(self) -> None:
        """Record the moves that the catalog shows. The first call looks at every note."""
        history, catalog = self.vault.history, self.vault.catalog
        with self.vault.writer.lock:
            with self._lock:
                self._watching = True
                # The history knows a large change's files only once that has ended.
                reserved = self.vault.writer.reserved
                news, self._news = self._news - reserved, self._news & reserved
            own = {e.path for e in history.lineages(news) if _is_in_place(e, catalog.get(e.path))}
            with self._lock:
                for path in own - self._news:
                    del self._recent[path]
                oldest = time.monotonic() - _MOVE_SECONDS
                self._recent = {
                    path: seen
                    for path, seen in self._recent.items()
                    if seen.time > oldest or path in news or path in self._news
                }
                if self._caught_up and (news == own or len(self._recent) < 2):
                    return  # A move takes two paths, and one that Cardkeep did not write.
                recent = deepcopy({p: s for p, s in self._recent.items() if p not in reserved})
            known = history.lineages(recent if self._caught_up else None)
            search = _Search(self.vault, recent, anywhere=not self._caught_up)
            if places := search.places([each for each in known if each.placed]):
                history.place(places)
            self._caught_up = True

    def expect(self, paths: Iterable[str]) -> None:
        """Look at paths that a change has written, even if the catalog never sees a file there."""
        with self._lock:
            for path in paths:
                self._sighting(path)

    def _sighting(self, path: str) -> _Sighting:
        self._news.add(path)
        seen = self._recent.setdefault(path, _Sighting())
        seen.time = time.monotonic()
        return seen

    def _notice(self, change: tuple[Entry | None, Entry | None]) -> None:
        old, new = change
        if self._watching and (entry := new or old) and entry.role is not Role.RESERVED:
            with self._lock:
                seen = self._sighting(entry.path)
                seen.is_new |= not old
                seen.left = seen.left if new else entry.version
                if new and not (old and old.version == new.version):
                    seen.versions.add(new.version)


def follow_hand_moves(vault: OpenVault) -> None:
    """Bring the history up to date with moves by hand, before it is asked about a path."""
    if vault.indexer.wait_until_current(_INDEXING_SECONDS):
        vault.service(HandMoves).follow()


def path_now(vault: OpenVault, change_id: int, path: str) -> str | None:
    """Where the file that a change left at `path` is now, or None if it is gone."""
    follow_hand_moves(vault)
    found = vault.history.lineage_in(change_id, path)
    if found and vault.catalog.get(found.path) and not vault.folder.holds(found.path):
        vault.indexer.mark_dirty([""])  # It went so lately that the watcher has not said so.
        follow_hand_moves(vault)
        found = vault.history.lineage_in(change_id, path)
    if found and not found.placed:
        return None
    now = found.path if found else path
    return now if vault.folder.holds(now) else None


def _is_in_place(file: Lineage, entry: Entry | None) -> bool:
    """Whether a path is as the history left it. The catalog has no version of an attachment."""
    return file.key.hex().startswith(entry.version) and file.placed if entry else not file.placed


class _Search:
    """One search for the notes that have strayed."""

    def __init__(self, vault: OpenVault, recent: dict[str, _Sighting], anywhere: bool) -> None:
        self._vault = vault
        self._recent = recent
        self._anywhere = anywhere
        self._lines = cache(lambda path: own_lines(self._note(path)))
        self._status = cache(vault.folder.status)

    def places(self, files: list[Lineage]) -> dict[int, str]:
        """The new path of each file that has moved, and the old one of each that is missing."""
        catalog = self._vault.catalog
        strays = [file for file in files if self._has_strayed(file)]
        if not strays:
            return {}
        taken = {file.path for file in files} - {file.path for file in strays}
        entries = catalog.entries() if self._anywhere else map(catalog.get, self._recent)
        free = {e.path: e for e in entries if e and e.path not in taken}
        moves = _clear_pairs(list(self._same_bytes(strays, free)))
        for path in moves.values():
            del free[path]
        rest = [file for file in strays if file not in moves and has_md(file.path)]
        moves |= _clear_pairs(list(self._same_lines(rest, free)))
        # Placing a missing note afresh keeps the next start from searching the same files.
        missing = [
            f for f in strays if self._anywhere and f not in moves and not catalog.get(f.path)
        ]
        return {file.id: file.path for file in missing} | {f.id: to for f, to in moves.items()}

    def _has_strayed(self, file: Lineage) -> bool:
        if not (entry := self._vault.catalog.get(file.path)):
            return True
        if _is_in_place(file, entry):
            return False
        seen = self._recent.get(file.path)
        return bool(seen and seen.left) or not self._fit(file, file.path)

    def _fit(self, file: Lineage, path: str) -> float:
        """The share of a note's own lines that a file has, or 0 if that file is another note."""
        old, new = self._recorded(file), self._lines(path)
        lines = own_lines(old)
        if is_same_card(old, self._note(path)):
            return 0.5 + kept_share(lines, new) / 2
        if kept_share(lines, new) <= 0.5:
            return 0.0
        # What was last written into the note is its own, even if its template is unknown.
        edits = (edit for *_, edit in self._vault.history.edits_of(file.path, _FEW))
        if before := next((e.before for e in edits if e.before != e.after), None):
            written = lines - own_lines(parse_note(self._vault.history.content(before), file.path))
            if written and not kept_share(written, new):
                return 0.0
        if path != file.path:
            lines -= self._template_lines(file.path, path)
        return share if (share := kept_share(lines, new)) > 0.5 else 0.0

    def _same_bytes(
        self, strays: list[Lineage], free: dict[str, Entry]
    ) -> Iterator[tuple[float, Lineage, str]]:
        holders = defaultdict(set)
        for path, entry in free.items():
            seen = self._recent.get(path)
            for version in seen.versions if seen else {entry.version}:
                holders[version or posixpath.basename(path)].add(path)
        for file in strays:
            seen = self._recent.get(file.path)
            paths = holders[file.key.hex()[:16]] | holders[seen.left if seen else ""]
            for path in holders[posixpath.basename(file.path)]:
                if self._read(path) == self._vault.history.content(file.key):
                    paths.add(path)
            yield from ((1.0, file, path) for path in paths if self._came_since(file, path))

    def _same_lines(
        self, strays: list[Lineage], free: dict[str, Entry]
    ) -> Iterator[tuple[float, Lineage, str]]:
        if not strays:
            return
        vacated, names = {f.path for f in strays}, {posixpath.basename(f.path) for f in strays}
        earliest = min(file.time for file in strays)
        holders, newcomers = defaultdict(list), []
        for path in filter(has_md, free):
            seen = self._recent.get(path)
            if (
                (seen.is_new or path in vacated)
                if seen
                else (posixpath.basename(path) in names or self._changed_since(path, earliest))
            ):
                newcomers.append(path)
                for line in self._lines(path):
                    holders[line].append(path)
        for file in strays:
            lines = own_lines(self._recorded(file))
            sharing = Counter(path for line in lines for path in holders.get(line, ()))
            likely = {path for path, _ in sharing.most_common(_FEW)}
            for path in newcomers if len(newcomers) <= _FEW else likely:
                is_candidate = path == file.path or self._came_since(file, path)
                if is_candidate and (share := self._fit(file, path)):
                    yield share, file, path

    def _template_lines(self, old: str, new: str) -> set[str]:
        """The lines of templates and of other notes nearby, which prove nothing about these two."""
        catalog = self._vault.catalog
        folders = {posixpath.dirname(old), posixpath.dirname(new)}
        folders.update(f for f in catalog.folders() if "templ" in f.lower() or "模板" in f)
        lines: set[str] = set()
        for folder in folders:
            others = (
                e.path for e in catalog.entries_in(folder) if e.role is not Role.CONFLICT_COPY
            )
            for path in islice(filter(has_md, others), _NEIGHBOURS):
                if path not in (old, new):
                    lines |= self._lines(path)
        return lines

    def _came_since(self, file: Lineage, path: str) -> bool:
        """Whether a file may have got its name after the stray was last seen.

        Renaming a file changes its status time, but renaming its folder does not.
        """
        return path != file.path and (
            path in self._recent
            or posixpath.basename(path) == posixpath.basename(file.path)
            or self._changed_since(path, file.time)
        )

    def _changed_since(self, path: str, moment: float) -> bool:
        if sys.platform == "win32":  # There, `st_ctime` is the time of creation.
            return True
        status = self._status(path)
        return status is not None and status.st_ctime > moment - _FILE_CLOCK_SECONDS

    def _recorded(self, file: Lineage) -> Note:
        return parse_note(self._vault.history.content(file.key), file.path)

    def _note(self, path: str) -> Note:
        return parse_note(self._read(path), path)

    def _read(self, path: str) -> bytes:
        try:
            return self._vault.folder.read(path).data
        except CardkeepError:
            return b""


def _clear_pairs(fits: list[tuple[float, Lineage, str]]) -> dict[Lineage, str]:
    """The pairs of a stray and a path in which each fits the other better than any rival does."""
    ranked = [
        (
            (share, *(f(file.path) == f(path) for f in (posixpath.basename, posixpath.dirname))),
            file,
            path,
        )
        for share, file, path in fits
    ]
    best: dict[object, list[tuple[float, ...]]] = defaultdict(list)
    for rank, file, path in sorted(ranked, reverse=True):
        best[file].append(rank)
        best[path].append(rank)
    return {
        file: path
        for rank, file, path in ranked
        if all(best[side][0] == rank and rank not in best[side][1:2] for side in (file, path))
    }
