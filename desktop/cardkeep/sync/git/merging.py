"""Merging two commits into a third, file by file, without touching the work tree.

Git's own merge takes two short cards for one renamed card, because their properties are alike,
and follows an edit into the trash. Both would put text where nobody looks for it.
"""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from cardkeep.notes.names import has_md
from cardkeep.notes.note import parse_note
from cardkeep.sync.git.failures import file_or_folder, foreign_conflict
from cardkeep.sync.git.objects import Difference, Objects, TreeEntry
from cardkeep.sync.git.texts import copy_path, merge_text


class Rules(Protocol):
    """What a merge needs to know about the vault's files. Paths are relative to the vault."""

    def merge(self, path: str, base: bytes, ours: bytes, theirs: bytes) -> bytes | None: ...

    def is_private(self, path: str, data: bytes) -> bool: ...

    def is_trash(self, path: str) -> bool: ...


@dataclass(frozen=True)
class MergedCommit:
    """The commit that a merge made, and the versions that were kept out of it."""

    commit: str
    set_aside: Mapping[str, bytes]
    """Our versions of private files in conflict, whose copies must not be committed."""


def merge(objects: Objects, rules: Rules, ours: str, theirs: str, subject: str) -> MergedCommit:
    if objects.repository.contains(theirs, ours):
        return MergedCommit(theirs, {})
    return _Merge(objects, rules, ours, theirs).result(subject)


class _Merge:
    def __init__(self, objects: Objects, rules: Rules, ours: str, theirs: str) -> None:
        self._objects = objects
        self._repository = objects.repository
        self._rules = rules
        self._ours, self._theirs = ours, theirs
        base = objects.repository.fork(ours, theirs)
        self._here = {d.path: d for d in objects.differences(base, ours)}
        self._there = {d.path: d for d in objects.differences(base, theirs)}
        self._edits = {path: d.new for path, d in self._there.items() if path not in self._here}
        self._set_aside: dict[str, bytes] = {}
        self._contents: dict[TreeEntry | None, bytes] = {}

    def result(self, subject: str) -> MergedCommit:
        both = sorted(self._here.keys() & self._there.keys())
        disputed = [(self._here[path], self._there[path]) for path in both]
        disputed = [(here, there) for here, there in disputed if here.new != there.new]
        items = (item for here, there in disputed for item in (here.old, here.new, there.new))
        self._contents = self._objects.read(items)
        for here, there in disputed:
            self._settle(here.path, here.old, here.new, there.new)
        self._check_folders()
        index = self._objects.index_of(self._ours)
        self._objects.edit(index, self._edits)
        tree = self._objects.tree_of(index)
        commit = self._objects.commit(tree, [self._ours, self._theirs], subject)
        return MergedCommit(commit, self._set_aside)

    @cached_property
    def _our_paths(self) -> set[str]:
        return set(self._objects.paths(self._ours))

    def _settle(
        self, path: str, base: TreeEntry | None, ours: TreeEntry | None, theirs: TreeEntry | None
    ) -> None:
        """Decide the result for a path that the two sides changed in different ways."""
        name = self._repository.in_vault(path)
        if not (ours and theirs):
            if name is None:
                raise foreign_conflict(self._repository.shown(path))
            kept = ours or theirs
            followed = self._follow_rename(name, base, kept, self._there if ours else self._here)
            self._edits[path] = None if followed else kept
            return
        was, here, there = (self._contents.get(item, b"") for item in (base, ours, theirs))
        merged = None
        if ours.is_file and theirs.is_file:
            merged = (
                merge_text(self._objects, was, here, there)
                if name is None
                else self._rules.merge(name, was, here, there)
            )
        if merged is not None:
            mode = theirs.mode if base and base.mode == ours.mode else ours.mode
            self._edits[path] = self._objects.store(merged, mode)
        elif name is None:
            raise foreign_conflict(self._repository.shown(path))
        elif self._rules.is_private(name, here) or self._rules.is_private(name, there):
            self._edits[path] = theirs
            self._set_aside[name] = here
        else:
            device = self._objects.device_of(self._theirs, path)
            self._edits[copy_path(path, device, self._is_taken)] = theirs

    def _follow_rename(
        self,
        name: str,
        base: TreeEntry | None,
        edited: TreeEntry | None,
        other: dict[str, Difference],
    ) -> bool:
        """Carry an edit to the one new note on the other side that has the old one's whole body."""
        if base not in self._contents or edited not in self._contents:
            return False
        was, text = self._contents[base], self._contents[edited]
        body = parse_note(was, name).body
        if not body or self._rules.is_private(name, text):
            return False
        added = {
            d.path: d.new
            for d in other.values()
            if d.new
            and not d.old
            and not (d.path in self._here and d.path in self._there)
            and (new_name := self._repository.in_vault(d.path))
            and has_md(new_name)
            and not self._rules.is_trash(new_name)
        }
        self._contents |= self._objects.read(set(added.values()) - self._contents.keys())
        heirs = [
            (path, item)
            for path, item in added.items()
            if f"\n{body}\n" in f"\n{parse_note(self._contents.get(item, b''), path).body}\n"
        ]
        if len(heirs) != 1:
            return False
        path, item = heirs[0]
        renamed = self._contents[item]
        claimed = self._edits.get(path, item) != item
        if claimed or self._rules.is_private(self._repository.shown(path), renamed):
            return False
        if (merged := merge_text(self._objects, was, renamed, text)) is None:
            return False
        self._edits[path] = self._objects.store(merged, item.mode)
        return True

    def _is_taken(self, path: str) -> bool:
        return path in self._edits or path in self._our_paths

    def _check_folders(self) -> None:
        """Refuse a path that is both a file and a folder: git's index would drop the file."""
        removed = {path for path, item in self._edits.items() if item is None}
        files = (self._our_paths | self._edits.keys()) - removed
        for folder in {posixpath.dirname(path) for path in files}:
            while folder:
                if folder in files:
                    raise file_or_folder(self._repository.shown(folder))
                folder = posixpath.dirname(folder)
