"""Merging two commits into a third, file by file, without touching the work tree.

Git's own merge takes two short cards for one renamed card, because their properties are alike,
and follows an edit into the trash. Both would put text where nobody looks for it.
"""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from cardkeep.notes.merge_parts import is_part_of, settled_parts
from cardkeep.notes.names import fold, has_md
from cardkeep.notes.note import EARLIER_KEY, Note, parse_note
from cardkeep.sync.git.failures import file_or_folder, foreign_conflict
from cardkeep.sync.git.objects import PLAIN, Difference, Objects, TreeEntry, this_device
from cardkeep.sync.git.plain_files import PlainFiles, check_in
from cardkeep.sync.git.texts import MergedFile, copy_path, merge_text


class Side:
    """What one commit has changed since the two parted."""

    def __init__(self, objects: Objects, base: str, commit: str) -> None:
        self.changes = {d.path: d for d in objects.differences(base, commit)}
        self.files = PlainFiles(objects, commit)
        self._objects = objects

    @cached_property
    def paths(self) -> set[str]:
        return set(self._objects.paths(self.files.commit))

    def written(self) -> list[Difference]:
        """The vault's plain files that are new or changed."""
        in_vault = self._objects.repository.in_vault
        return [d for d in self.changes.values() if d.new and d.new.is_file and in_vault(d.path)]

    def notes(self, paths: Iterable[str]) -> dict[str, Note]:
        """The notes among these files. Each has its path in the vault."""
        files = self.files.read([path for path in paths if has_md(path)])
        shown = self._objects.repository.shown
        return {path: parse_note(data, shown(path)) for path, data in files.items()}

    def time_of(self, path: str) -> int:
        """When a file's last change was committed."""
        log = ("log", "-1", "--no-show-signature", "--format=%ct", self.files.commit)
        return int(self._objects.git.run(*log, "--", f":(literal){path}").text or 0)


class Placement(NamedTuple):
    """How our new files make way for theirs, or join them. Paths are the repository's."""

    moves: dict[str, str]
    texts: dict[str, bytes]
    """Our notes that change through those moves, by their old paths."""


class Rules(Protocol):
    """What a merge needs to know about the vault's files. Paths are relative to the vault."""

    def merge(
        self, path: str, base: bytes, ours: bytes, theirs: bytes, *, ours_first: bool
    ) -> MergedFile: ...

    def placement(self, ours: Side, theirs: Side) -> Placement: ...

    def may_follow(self, source: str, path: str) -> bool: ...

    def is_private(self, path: str, data: bytes) -> bool: ...


class Copy(NamedTuple):
    """A conflict copy to be made beside the vault's file at `path`."""

    path: str
    device: str
    data: bytes


@dataclass(frozen=True)
class MergedCommit:
    """The commit that a merge made. Paths are relative to the vault."""

    commit: str
    copies: Sequence[Copy] = ()
    """They are not in the commit, because they may leave the machine only as any new file may."""
    moves: Mapping[str, str] = field(default_factory=dict)
    """Our files that have another path now."""


def merge(objects: Objects, rules: Rules, ours: str, theirs: str, subject: str) -> MergedCommit:
    if objects.repository.contains(theirs, ours):
        return MergedCommit(theirs)
    return _Merge(objects, rules, ours, theirs).result(subject)


class _Merge:
    def __init__(self, objects: Objects, rules: Rules, ours: str, theirs: str) -> None:
        self._objects = objects
        self._repository = objects.repository
        self._rules = rules
        base = objects.repository.fork(ours, theirs)
        self._base = PlainFiles(objects, base)
        self._here, self._there = Side(objects, base, ours), Side(objects, base, theirs)
        self._edits: dict[str, TreeEntry | None] = {}
        self._texts: dict[str, bytes] = {}
        """The plain text of each file that the merge has written."""
        self._copies: list[Copy] = []
        self._moves, self._our_texts = rules.placement(self._here, self._there)

    def result(self, subject: str) -> MergedCommit:
        here = {self._moves.get(path, path): d for path, d in self._here.changes.items()}
        there = self._there.changes
        self._edits |= dict.fromkeys(self._moves)
        self._edits |= {path: d.new for path, d in (there | here).items()}
        self._texts = {self._moves.get(path, path): data for path, data in self._our_texts.items()}
        both = [(here[path], there[path]) for path in sorted(here.keys() & there.keys())]
        both = [(ours, theirs) for ours, theirs in both if ours.new != theirs.new]
        self._base.read([d.path for d, _ in both if d.old and d.old.is_file])
        for side, number in ((self._here, 0), (self._there, 1)):
            side.files.read([d.path for pair in both if (d := pair[number]).new and d.new.is_file])
        for ours, theirs in both:
            self._settle(ours, theirs)
        for path in [path for path in self._texts if has_md(path)]:
            self._settle_parts(path)
        self._check_folders()
        parents = [self._here.files.commit, self._there.files.commit]
        commit = self._objects.commit(self._tree(), parents, subject)
        shown = self._repository.shown
        moves = {shown(source): shown(path) for source, path in self._moves.items()}
        return MergedCommit(commit, self._copies, moves)

    def _tree(self) -> str:
        objects = self._objects
        index = objects.index_of(self._here.files.commit)
        objects.edit(index, self._edits)
        stored = check_in(objects, objects.tree_of(index), self._texts)
        modes = {path: entry.mode for path, entry in self._edits.items() if entry}
        objects.edit(index, {p: TreeEntry(modes.get(p, PLAIN), id) for p, id in stored.items()})
        return objects.tree_of(index)

    def _settle(self, ours: Difference, theirs: Difference) -> None:
        """Decide the result for a path that the two sides changed in different ways."""
        path, base = theirs.path, theirs.old
        name = self._repository.in_vault(path)
        if ours.new and theirs.new and ours.new.is_file and theirs.new.is_file:
            self._edits[path] = theirs.new if base and base.mode == ours.new.mode else ours.new
            self._merge_file(path, path if base and base.is_file else "", ours.path, path)
        elif name is None:
            raise foreign_conflict(self._repository.shown(path))
        elif ours.new and theirs.new:
            device = self._objects.device_of(self._there.files.commit, path)
            self._edits[copy_path(path, device, self._is_taken)] = theirs.new
        else:
            self._edits[path] = kept = ours.new or theirs.new
            if kept and kept.is_file and base and base.is_file and has_md(path):
                sides = (self._here, self._there) if ours.new else (self._there, self._here)
                self._settle_gone_note(path, *sides)

    def _merge_file(self, path: str, base: str, ours: str, theirs: str) -> None:
        """Merge the files that the three commits have at these paths into `path`."""
        name = self._repository.in_vault(path)
        was, there = self._base[base] if base else b"", self._there.files[theirs]
        here = self._our_texts.get(ours) or self._here.files[ours]
        if name is None:
            self._texts[path], disputed = merge_text(self._objects, was, here, there)
            if disputed:
                raise foreign_conflict(self._repository.shown(path))
            return
        first = self._here.time_of(ours) < self._there.time_of(theirs)
        self._texts[path], disputed = self._rules.merge(name, was, here, there, ours_first=first)
        if not disputed:
            return
        if self._rules.is_private(name, here) or self._rules.is_private(name, there):
            self._texts[path] = there
            self._copies.append(Copy(name, this_device(), here))
        else:
            # The copy differs from the note only where the two sides disagree.
            other = self._rules.merge(name, was, there, here, ours_first=not first).data
            device = self._objects.device_of(self._there.files.commit, theirs)
            self._copies.append(Copy(name, device, other))

    def _settle_gone_note(self, path: str, editor: Side, remover: Side) -> None:
        """An edit follows a note that the other side renamed, and else keeps it with its parts."""
        name = self._repository.shown(path)
        was = parse_note(self._base[path], name)
        is_private = self._rules.is_private(name, editor.files[path])
        if not is_private and (heir := self._heir(was, remover)):
            self._edits[path] = None
            self._texts.pop(path, None)
            if editor is self._here:
                self._moves[path] = heir
            self._merge_file(heir, path, *((path, heir) if editor is self._here else (heir, path)))
        elif was.prop(EARLIER_KEY):
            gone = {d.path: d.old for d in remover.changes.values() if d.old and not d.new}
            nearby = [p for p in _beside(path, gone) if p not in editor.changes and gone[p].is_file]
            parts = (p for p, note in editor.notes(nearby).items() if is_part_of(note, was))
            self._edits |= {part: gone[part] for part in parts}

    def _heir(self, was: Note, side: Side) -> str | None:
        """The one new note on a side that is the old one under another name."""
        other = self._there if side is self._here else self._here
        taken = {*other.changes, *self._moves, *self._moves.values()}
        added = side.notes(d.path for d in side.written() if not d.old and d.path not in taken)
        heirs = [
            path
            for path, note in added.items()
            if _continues(note, was) and not self._rules.is_private(note.path, note.data)
        ]
        heirs = [path for path in heirs if self._rules.may_follow(was.path, added[path].path)]
        if len(heirs) != 1 or self._texts.get(heirs[0]) is not self._our_texts.get(heirs[0]):
            return None
        return heirs[0]

    def _settle_parts(self, path: str) -> None:
        """Bring the archived parts that either side has written in line with the merged memory."""
        memory = parse_note(self._texts[path], self._repository.shown(path))
        if not memory.prop(EARLIER_KEY):
            return
        notes: dict[str, Note] = {}
        for side in (self._here, self._there):
            written = (d.path for d in side.written() if self._edits.get(d.path) == d.new)
            notes |= side.notes(_beside(path, written))
        notes |= {p: parse_note(self._texts[p], p) for p in _beside(path, self._texts)}
        parts = {p: note for p, note in notes.items() if is_part_of(note, memory)}
        self._texts |= {p: note.data for p, note in settled_parts(memory, parts).items()}

    def _is_taken(self, path: str) -> bool:
        return path in self._edits or path in self._here.paths

    def _check_folders(self) -> None:
        """Refuse a path that is both a file and a folder: git's index would drop the file."""
        removed = {path for path, item in self._edits.items() if item is None}
        files = (self._here.paths | self._edits.keys()) - removed
        for folder in {posixpath.dirname(path) for path in files}:
            while folder:
                if folder in files:
                    raise file_or_folder(self._repository.shown(folder))
                folder = posixpath.dirname(folder)


def _continues(note: Note, was: Note) -> bool:
    if note.archive_of != was.archive_of or note.project != was.project:
        return False
    # A rename leaves a memory its old title as an alias, and a move leaves it the title itself.
    names = map(fold, (note.title, *note.aliases))
    if was.is_marked_memory and fold(was.title) in names and note.created == was.created:
        return note.body.partition("\n")[0] == was.body.partition("\n")[0]
    return bool(was.body) and f"\n{was.body}\n" in f"\n{note.body}\n"


def _beside(path: str, others: Iterable[str]) -> list[str]:
    folder = posixpath.dirname(path)
    return [other for other in others if posixpath.dirname(other) == folder and has_md(other)]
