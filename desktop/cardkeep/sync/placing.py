"""Where our new files go in a merge, when the other side has new ones of the same names.

Theirs are on the remote already, and perhaps on more machines, so it is always ours that move.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import PurePosixPath

from cardkeep.errors import CardkeepError
from cardkeep.notes.edit import with_links_retargeted, with_properties
from cardkeep.notes.names import file_stem, fold, has_md, stem_of, without_md
from cardkeep.notes.note import Note
from cardkeep.notes.roles import Role
from cardkeep.sync.git.merging import Placement, Side
from cardkeep.vault.layout import STANDARD_KINDS, Layout

_NUMBERED = re.compile(r"(\d{2,3})-(.+)")


def are_two_cards(one: Note, other: Note) -> bool:
    """Whether two notes that were made at one path are about different things."""
    both_memories = one.is_marked_memory and other.is_marked_memory
    other_title = both_memories and fold(one.title) != fold(other.title)
    return other_title or fold(one.project) != fold(other.project)


def path_apart(note: Note, path: str, is_taken: Callable[[str], bool]) -> str:
    """A free path for a note that cannot have this one, named after its project if it has one."""
    name = file_stem(f"{stem_of(path)} ({note.project})") if note.project else stem_of(path)
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    paths = (posixpath.join(posixpath.dirname(path), f"{name}.md") for name in names)
    return next(other for other in paths if other != path and not is_taken(other))


class Placing:
    """The placement for one merge. Paths are relative to the vault, unless `prefix` is added."""

    def __init__(
        self,
        layout: Layout,
        prefix: str,
        ours: Side,
        theirs: Side,
        may_move: Callable[[str, str], bool],
    ) -> None:
        self._layout = layout
        self._prefix = prefix
        self._ours, self._theirs = ours, theirs
        self._may_move = may_move
        self._our_new, self._their_new = self._added(ours, theirs), self._added(theirs, ours)

    def placement(self) -> Placement:
        if not (self._our_new and self._their_new):
            return Placement({}, {})
        ours = self._notes(self._ours, self._our_new)
        theirs = self._notes(self._theirs, self._their_new)
        moves = self._moves(ours, theirs)
        written = (d.path.removeprefix(self._prefix) for d in self._ours.written() if moves)
        targets, texts = self._new_targets(moves), {}
        for path, note in self._notes(self._ours, written).items():
            with suppress(CardkeepError):  # A note that cannot be edited moves as it is.
                new = _retargeted(note, targets)
                if path in moves:
                    new = self._refiled(new, moves[path], theirs.get(moves[path]))
                if new.data != note.data or path in moves:
                    texts[self._prefix + path] = new.data
        return Placement({self._prefix + a: self._prefix + b for a, b in moves.items()}, texts)

    def _moves(self, ours: Mapping[str, Note], theirs: Mapping[str, Note]) -> dict[str, str]:
        our_paths, their_paths = self._paths(self._ours), self._paths(self._theirs)
        folders = self._folder_moves(ours, our_paths, their_paths)
        by_path = {fold(path): note for path, note in theirs.items()}
        by_subject = {key: path for path, note in theirs.items() if (key := self._subject(note))}
        used = our_paths | {path.removeprefix(self._prefix) for path in self._ours.changes}
        taken = set(map(fold, used | their_paths))
        moves: dict[str, str] = {}
        for path in self._our_new:
            place = _in_moved_folder(path, folders)
            if note := ours.get(path):
                rival = theirs.get(place) or by_path.get(fold(place))
                twin = by_subject.get(self._subject(note))
                if rival and not are_two_cards(note, rival):
                    place = rival.path
                elif twin and self._may_move(path, twin):
                    place = twin
                elif rival:
                    place = path_apart(note, place, lambda other: fold(other) in taken)
            if place != path and place not in moves.values() and self._may_move(path, place):
                moves[path] = place
                taken.add(fold(place))
        while blocked := [a for a, b in moves.items() if b in used and b not in moves]:
            del moves[blocked[0]]
        return moves

    def _subject(self, note: Note) -> tuple[str, ...]:
        """What two memories share if a second save would have been added to the first."""
        if not note.is_marked_memory or self._layout.role(note.path) is not Role.CARD:
            return ()
        folder = posixpath.dirname(note.path)
        in_kind_folder = posixpath.dirname(folder) == self._layout.memory_folder and folder
        return fold(note.title), fold(note.project), "/" if in_kind_folder else fold(folder)

    def _folder_moves(
        self, ours: Mapping[str, Note], our_paths: set[str], their_paths: set[str]
    ) -> dict[str, str]:
        """Our new folders that take the name of one of theirs, or give their number up to one."""
        here, there = _folders(our_paths), _folders(their_paths)
        new_here = here - there - _folders(our_paths - set(self._our_new))
        new_there = there - here - _folders(their_paths - set(self._their_new))
        spelled = {fold(folder): folder for folder in sorted(new_there)}
        moves = {folder: spelled[fold(folder)] for folder in new_here if fold(folder) in spelled}
        their_kinds, base = self._kinds(new_there), self._layout.memory_folder
        named = {fold(name): folder for folder, (_, name) in their_kinds.items()}
        last = max((number for number, _ in self._kinds(here | there).values()), default=0)
        numbers = count(max(last, len(STANDARD_KINDS)) + 1)
        for folder, (number, name) in self._kinds(new_here - moves.keys()).items():
            notes = [note for path, note in ours.items() if path.startswith(f"{folder}/")]
            is_kind = notes and all(note.is_marked_memory for note in notes)
            if not is_kind or posixpath.basename(folder) in STANDARD_KINDS:
                continue
            if fold(name) in named:
                moves[folder] = named[fold(name)]
            elif any(number == theirs for theirs, _ in their_kinds.values()):
                moves[folder] = posixpath.join(base, f"{next(numbers):02}-{name}")
        return moves

    def _kinds(self, folders: Iterable[str]) -> dict[str, tuple[int, str]]:
        """The numbered kind folders among these, each with its number and name."""
        beside = (f for f in folders if posixpath.dirname(f) == self._layout.memory_folder)
        found = ((f, _NUMBERED.fullmatch(posixpath.basename(f))) for f in sorted(beside))
        return {folder: (int(match[1]), match[2]) for folder, match in found if match}

    def _refiled(self, note: Note, path: str, twin: Note | None) -> Note:
        """A note with the properties that name it and its place at a new path."""
        old, new = map(self._layout.kind_of, (note.path, path))
        changes = {key: new for key in ("kind", "domain") if old and note.prop(key) == old}
        if twin and note.prop("title") and fold(note.title) == fold(twin.title):
            changes["title"] = twin.title
        return with_properties(note, changes)

    def _new_targets(self, moves: Mapping[str, str]) -> dict[str, str]:
        """The new target for each folded one by which our links may name a file that moves."""
        staying = {fold(stem_of(path)) for path in self._paths(self._ours) - moves.keys()}
        targets = {fold(without_md(old)): without_md(new) for old, new in moves.items()}
        for old, new in moves.items():
            if has_md(old) and (name := fold(stem_of(old))) not in {*staying, fold(stem_of(new))}:
                targets[name] = stem_of(new)
        return targets

    def _added(self, side: Side, other: Side) -> list[str]:
        added = (d for d in side.written() if not d.old and other.changes.get(d.path) != d)
        return sorted(d.path.removeprefix(self._prefix) for d in added)

    def _notes(self, side: Side, paths: Iterable[str]) -> dict[str, Note]:
        notes = side.notes(self._prefix + path for path in paths)
        return {path.removeprefix(self._prefix): note for path, note in notes.items()}

    def _paths(self, side: Side) -> set[str]:
        return {path[len(self._prefix) :] for path in side.paths if path.startswith(self._prefix)}


def _retargeted(note: Note, targets: Mapping[str, str]) -> Note:
    return with_links_retargeted(
        note, lambda link: targets.get(fold(link.target)), lambda name: targets.get(fold(name))
    )


def _folders(paths: Iterable[str]) -> set[str]:
    homes = {posixpath.dirname(path) for path in paths} - {""}
    return homes | {str(folder) for home in homes for folder in PurePosixPath(home).parents[:-1]}


def _in_moved_folder(path: str, moves: Mapping[str, str]) -> str:
    for folder in map(str, PurePosixPath(path).parents):
        if folder in moves:
            return moves[folder] + path[len(folder) :]
    return path
