"""Bringing a merge into the vault as one recorded change, around whatever was edited meanwhile."""

import os
import posixpath
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from cardkeep.core.access import Access
from cardkeep.core.changes import commit, writing
from cardkeep.core.indexed_layout.generated import generated_edits
from cardkeep.core.open_vault import OpenVault
from cardkeep.notes.names import fold, original_of
from cardkeep.notes.note import parse_note
from cardkeep.sync.git.failures import Blocked, file_or_folder
from cardkeep.sync.git.merging import MergedCommit
from cardkeep.sync.git.objects import Difference, Objects
from cardkeep.sync.git.outside_files import check_out_sides, is_vault_file
from cardkeep.sync.git.texts import copy_path, same_text
from cardkeep.sync.git.worktree import ignored
from cardkeep.sync.merge_rules import MergeRules
from cardkeep.sync.placing import path_apart
from cardkeep.vault.disk import read_settled
from cardkeep.vault.file_edits import FileEdit

ACTION = "sync"


class Incoming:
    """The edits that bring a merged commit's files into the vault.

    Both sides are checked out beforehand, so that the writer's lock is held briefly.
    """

    def __init__(
        self, vault: OpenVault, objects: Objects, rules: MergeRules, head: str, merged: MergedCommit
    ) -> None:
        self._folder = vault.folder
        self._objects = objects
        self._rules = rules
        self._merged = merged
        self._prefix = objects.repository.prefix
        differences = objects.differences(head, merged.commit)
        differences = [d for d in differences if is_vault_file(objects.repository, d)]
        self._old, self._new = check_out_sides(objects, head, merged.commit, differences)
        arriving = (d.path for d in differences if not d.old)
        self.ignored = tuple(sorted(ignored(objects.repository, arriving)))
        """The arriving files, by their paths in the repository, that git has ignored here."""
        named = (replace(d, path=d.path.removeprefix(self._prefix)) for d in differences)
        self._differences = {difference.path: difference for difference in named}

    def edits(self) -> list[FileEdit]:
        edits = []
        moves, carried = self._moves(), self._carried()
        sources = set(moves.values())
        for path, difference in self._differences.items():
            if path in sources:
                continue
            source = moves.get(path) or carried.get(path, path)
            old = self._side(self._old, source) if self._differences[source].old else None
            new = self._side(self._new, path) if difference.new else None
            now = self._current(source)
            if path in carried:
                first, *copies = self._reconciled(path, old, now, new)
                edits += [replace(first, before=self._current(path)), *copies]
            elif path in carried.values():
                edits.append(FileEdit(path, now, new))
            else:
                if source != path and now is not None:
                    edits.append(FileEdit.move(source, path, now))
                edits += self._reconciled(path, old, now, new)
        for path, device, data in self._merged.copies:
            taken = [edit.path for edit in edits]
            edits.append(FileEdit(self._copy_of(path, device, taken), None, data))
        return edits

    def _reconciled(
        self, path: str, old: bytes | None, now: bytes | None, new: bytes | None
    ) -> list[FileEdit]:
        untouched = now is not None and old is not None and same_text(now, old)
        if new is None:
            # Another machine may only have untracked a credential note, to keep it private.
            goes = now is not None and untouched and not self._rules.is_private(path, now)
            return [FileEdit(path, now, None)] if goes else []
        result, others = new, []
        if now is None or untouched:
            pass
        elif old is None and (apart := self._way_out(path, now, new)):
            others.append(FileEdit(apart, None, now))
        else:
            result, disputed = self._rules.merge(path, old or b"", now, new, ours_first=False)
            if disputed:
                device = self._objects.device_of(self._merged.commit, self._prefix + path)
                others.append(FileEdit(self._copy_of(path, device), None, new))
        return [
            FileEdit(path, now, result, derived=self._rules.is_generated(path, result)),
            *others,
        ]

    def _way_out(self, path: str, now: bytes, new: bytes) -> str | None:
        """A new path for an uncommitted card, if a different one arrives at its own."""
        if self._prefix + path in self.ignored or not self._rules.are_two_cards(path, now, new):
            return None
        apart = path_apart(parse_note(now, path), path, self._is_taken)
        return apart if self._rules.may_move(path, apart) else None

    def _carried(self) -> dict[str, str]:
        """New paths with their old ones, for notes that were edited while the merge moved them."""
        return {
            path: source
            for source, path in self._merged.moves.items()
            if {source, path} <= self._differences.keys()
            and (now := self._current(source))
            and not (self._is_untouched(source) or self._rules.is_private(source, now))
            and (self._is_untouched(path) or not self._folder.holds(path))
            and not ignored(self._objects.repository, [self._prefix + source])
        }

    def _is_untouched(self, path: str) -> bool:
        now = self._current(path) if self._differences[path].old else None
        return now is not None and same_text(now, self._side(self._old, path))

    def _moves(self) -> dict[str, str]:
        """New paths with their old ones: by the merge, the same bytes, or another letter case."""
        gone: dict[object, Difference] = {}
        for difference in self._differences.values():
            if not difference.new:
                gone[difference.old] = gone[fold(difference.path)] = difference
                gone["moved to", self._merged.moves.get(difference.path)] = difference
        moves: dict[str, str] = {}
        for path, difference in self._differences.items():
            source = (
                gone.get(("moved to", path)) or gone.get(fold(path)) or gone.get(difference.new)
            )
            if source and not difference.old and self._can_move(source.path, path):
                moves[source.path] = path
        return {path: source for source, path in moves.items()}

    def _can_move(self, source: str, path: str) -> bool:
        """Whether a file may be moved, which it may only if it is unedited.

        A local edit must not follow a note into the trash, or out of a private folder.
        """
        if not self._is_untouched(source):
            return False
        places = map(self._folder.absolute, (source, path))
        return not self._folder.holds(path) or os.path.samefile(*places)

    def _side(self, side: Path, path: str) -> bytes:
        return (side / (self._prefix + path)).read_bytes()

    def _current(self, path: str) -> bytes | None:
        if self._differences[path].new:
            self._check_room(path)
        return None if self._folder.is_folder(path) else read_settled(self._folder.absolute(path))

    def _check_room(self, path: str) -> None:
        if self._folder.is_folder(path):
            raise file_or_folder(path)
        while path := posixpath.dirname(path):
            if self._folder.status(path) and not self._folder.is_folder(path):
                raise file_or_folder(path)

    def _is_taken(self, path: str) -> bool:
        return path in self._differences or self._folder.holds(path)

    def _copy_of(self, path: str, device: str, planned: Collection[str] = ()) -> str:
        copy = copy_path(path, device, lambda copy: copy in planned or self._is_taken(copy))
        # A copy is kept back for its original's sake, which a shortened name no longer tells.
        if original_of(copy) != path and not self._rules.may_move(path, copy):
            raise Blocked(
                "{path} was changed on two machines, and its name is too long for a conflict copy "
                "that stays encrypted. Give it a shorter name.",
                path=path,
            )
        return copy


@writing
def bring(access: Access, incoming: Incoming) -> list[FileEdit]:
    edits = commit(access, ACTION, incoming.edits())
    left = (Path(edit.source or edit.path) for edit in edits if edit.source or edit.after is None)
    folders = {folder.as_posix() for path in left for folder in path.parents[:-1]}
    access.vault.writer.remove_if_empty(sorted(folders))
    return edits


@writing
def rebuild(access: Access) -> None:
    if access.layout.indexed:
        commit(access, "index", generated_edits(access, []))


def last_change(vault: OpenVault) -> int:
    """The id of the newest recorded change, after recovering any that was interrupted."""
    with vault.writer.large_lock:  # No commit may hold half of an import.
        vault.indexer.mark_dirty(vault.writer.recover())
    return next((change.id for change in vault.history.changes(1)), 0)


def mark(vault: OpenVault) -> str:
    """A name for the change that `bring` is about to make."""
    return f"{last_change(vault)} {vault.data}"


def was_brought(vault: OpenVault, name: str) -> bool:
    """Whether that change was made in full. Rolling back around a hand edit leaves a part."""
    after, _, data = name.partition(" ")
    changes = vault.history.changes(after=int(after)) if data == str(vault.data) else []
    made = [vault.history.transaction(change.id) for change in changes if change.action == ACTION]
    return bool(made) and not any(
        read_settled(vault.folder.absolute(edit.source or edit.path)) == edit.before
        for edit in made[0].edits
    )
