"""Holding back a pull that would delete much of the vault, until the person answers."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Literal

import msgspec

from cardkeep.core.approvals import Approval
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.sync_status import PULL
from cardkeep.notes.likeness import kept_share, own_lines
from cardkeep.notes.names import fold, has_md, original_of
from cardkeep.notes.note import parse_note
from cardkeep.notes.text import version_of
from cardkeep.sync.git.command import terminated
from cardkeep.sync.git.failures import file_or_folder
from cardkeep.sync.git.objects import Difference, Objects, TreeEntry
from cardkeep.sync.git.plain_files import check_out
from cardkeep.sync.subjects import keeping_subject
from cardkeep.system.state_file import StateFile
from cardkeep.vault.folder import has_dot_part, is_under
from cardkeep.vault.layout import TRASH

MOST_UNASKED = 20
"""A pull waits if it would delete more notes than this, and more than a tenth of the vault's."""


class HeldPull(msgspec.Struct, frozen=True):
    """The notes that a waiting pull would delete, and the person's answer once there is one."""

    notes: tuple[str, ...] = ()
    answer: Literal["", "delete", "keep"] = ""

    @classmethod
    def of(cls, vault: OpenVault) -> "HeldPull":
        return cls._file(vault).load() or cls()

    def save(self, vault: OpenVault) -> None:
        if self != self.of(vault):
            self._file(vault).save(self)

    @classmethod
    def _file(cls, vault: OpenVault) -> StateFile["HeldPull"]:
        """If it is damaged, the person is asked again."""
        return StateFile(vault.data / "sync-pull.json", cls, is_cache=True)

    @property
    def version(self) -> str:
        return version_of(terminated(self.notes))

    def ask(self, vault: OpenVault) -> None:
        vault.approvals.drop_lapsed()  # An earlier refusal about the same notes is spent.
        self.save(vault)
        detail = f"would delete {len(self.notes)} notes"
        vault.approvals.ask(PULL, "", "sync", "", version=self.version, detail=detail, wait=False)

    def awaits(self, request: Approval) -> bool:
        return not self.answer and request.version == self.version


class Deletions:
    """What moving from the commit `ours` to `merged` would take out of the vault.

    A renamed note is not deleted. One that moves into the trash is, as nobody finds it there.
    """

    def __init__(self, vault: OpenVault, objects: Objects, ours: str, merged: str) -> None:
        self._vault, self._objects = vault, objects
        self._ours, self._merged = ours, merged
        self._name = objects.repository.shown
        inside = objects.repository.in_vault
        differences = [d for d in objects.differences(ours, merged) if inside(d.path)]
        self._added = [d for d in differences if not d.old]
        self._gone = [d for d in differences if not d.new and self._counts(d.path)]

    def to_ask_about(self, held: HeldPull) -> tuple[str, ...]:
        """The deleted notes, if there are too many beyond those that have been answered for."""
        if len(self._gone) <= MOST_UNASKED:
            return ()
        notes = sorted(self._name(d.path) for d in self._deleted() if has_md(d.path))
        count = len(set(notes).difference(held.notes if held.answer else ()))
        if count <= MOST_UNASKED:
            return ()
        inside = filter(self._objects.repository.in_vault, self._objects.paths(self._ours))
        total = sum(has_md(path) and self._counts(path) for path in inside)
        return tuple(notes) if 10 * count > total else ()

    def reverted(self, notes: tuple[str, ...]) -> str:
        """A commit on top of the merge that brings these notes back, and the deleted attachments.

        Pushing it brings them back on the other machines too.
        """
        objects, kept = self._objects, set(notes)
        back = [d for d in self._deleted() if self._name(d.path) in kept or not has_md(d.path)]
        if not back:
            return self._merged
        edits: dict[str, TreeEntry | None] = {d.path: d.old for d in back}
        contents, places = set(edits.values()), {f"{TRASH}/{self._name(p)}" for p in edits}
        for added in self._added:
            name = self._name(added.path)
            if name in places or (is_under(name, (TRASH,)) and added.new in contents):
                edits[added.path] = None
        index = objects.index_of(self._merged)
        objects.edit(index, edits)
        tree = objects.tree_of(index)
        for lost in objects.differences(self._merged, tree):
            if lost.path not in edits:  # Git's index drops a file that is in another's way.
                raise file_or_folder(self._name(lost.path))
        return objects.commit(tree, [self._merged], keeping_subject(self._vault))

    def _counts(self, path: str) -> bool:
        """Whether a file is in use. A credential note stays on disk when git loses it."""
        name = self._name(path)
        if has_dot_part(name) or is_under(name, (TRASH,)) or original_of(name):
            return False
        entry = self._vault.catalog.get(name)
        return not (entry and entry.credential)

    def _deleted(self) -> list[Difference]:
        """The files that go, without those for which a new file stands in."""
        heirs = [d for d in self._added if not is_under(self._name(d.path), (TRASH,))]
        gone, heirs = _unpaired(self._gone, heirs, lambda d: d.old or d.new)
        gone, heirs = _unpaired(gone, heirs, lambda d: fold(posixpath.basename(d.path)))
        new = self._lines(self._merged, heirs)
        if not new:
            return gone
        arrived = set().union(*new.values())
        old = self._lines(self._ours, gone)
        alike = [path for path, lines in old.items() if _is_among(lines, arrived)]
        renamed = set(alike[: len(new)])
        return [d for d in gone if d.path not in renamed]

    def _lines(self, commit: str, files: list[Difference]) -> dict[str, set[str]]:
        """The text of each note among these files, as it is after any filter."""
        paths = [d.path for d in files if has_md(d.path) and (e := d.old or d.new) and e.is_file]
        folder = check_out(self._objects, commit, paths)
        return {path: own_lines(parse_note((folder / path).read_bytes(), path)) for path in paths}


def _is_among(lines: set[str], arrived: set[str]) -> bool:
    return kept_share(lines, lines & arrived) >= 0.5


def _unpaired(
    gone: list[Difference], added: list[Difference], key: Callable[[Difference], Hashable]
) -> tuple[list[Difference], list[Difference]]:
    """What is left of both lists once their items with equal keys have been paired off."""
    free = defaultdict(list)
    for difference in added:
        free[key(difference)].append(difference)
    left = [d for d in gone if not (free[key(d)] and free[key(d)].pop())]
    return left, [difference for rest in free.values() for difference in rest]
