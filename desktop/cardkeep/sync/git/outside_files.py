"""Applying a merge to what the vault's writer leaves: symbolic links, files outside the vault."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from cardkeep.sync.git.failures import foreign_conflict, staged_file
from cardkeep.sync.git.objects import EXECUTABLE, SUBMODULE, Difference, Objects
from cardkeep.sync.git.plain_files import check_out
from cardkeep.sync.git.repository import Repository
from cardkeep.sync.git.texts import same_text
from cardkeep.system.home import patiently

_DRAFT = ".cardkeep-placing.tmp"


def is_vault_file(repository: Repository, difference: Difference) -> bool:
    """Whether the vault's writer can make this change."""
    items = filter(None, (difference.old, difference.new))
    inside = repository.in_vault(difference.path) == repository.shown(difference.path)
    return inside and all(item.is_file for item in items)


def check_out_sides(
    objects: Objects, old: str, new: str, differences: list[Difference]
) -> tuple[Path, Path]:
    """Two new folders, with the old and the new versions of the files that differ."""
    return (
        check_out(objects, old, [d.path for d in differences if d.old]),
        check_out(objects, new, [d.path for d in differences if d.new]),
    )


class OutsideChanges:
    """The changes that a merge makes to files that the vault's writer does not handle.

    A file is replaced only if the person has not changed it.
    """

    def __init__(self, objects: Objects, old: str, new: str) -> None:
        self._objects = objects
        self._repository = objects.repository
        self._head = old
        self._all = objects.differences(old, new)
        self._own = [
            d
            for d in self._all
            if not is_vault_file(self._repository, d)
            and not any(item and item.mode == SUBMODULE for item in (d.old, d.new))
        ]
        self._old, self._new = check_out_sides(objects, old, new, self._own)

    def check(self) -> None:
        staged = {difference.path for difference in self._objects.staged(self._head)}
        for path in (difference.path for difference in self._own):
            shown = self._repository.shown(path)
            if path in staged:
                raise staged_file(shown)
            if not (self._matches(self._old, path) or self._matches(self._new, path)):
                raise foreign_conflict(shown)

    def carry_out(self) -> None:
        for difference in sorted(self._own, key=lambda d: d.new is not None):
            if self._matches(self._old, difference.path):
                self._place(difference)
        for difference in self._all:
            was, now = (bool(i and i.mode == EXECUTABLE) for i in (difference.old, difference.new))
            place = self._repository.top / difference.path
            if was != now and place.is_file() and place.resolve() == place:
                mode = place.stat().st_mode
                place.chmod(mode | (mode & 0o444) >> 2 if now else mode & ~0o111)

    def _place(self, difference: Difference) -> None:
        place = self._repository.top / difference.path
        if difference.new:
            place.parent.mkdir(parents=True, exist_ok=True)
            draft = place.with_name(_DRAFT)
            draft.unlink(missing_ok=True)
            shutil.copy(self._new / difference.path, draft, follow_symlinks=False)
            patiently(lambda: draft.replace(place))
        else:
            patiently(place.unlink)
            with suppress(OSError):
                os.removedirs(place.parent)

    def _matches(self, side: Path, path: str) -> bool:
        """Whether the work tree has at `path` what the checked-out folder `side` has."""
        place, model = self._repository.top / path, side / path
        if place.parent.resolve() != place.parent:
            return False
        if place.is_symlink() or model.is_symlink():
            return place.is_symlink() == model.is_symlink() and place.readlink() == model.readlink()
        if place.is_file() and model.is_file():
            return same_text(place.read_bytes(), model.read_bytes())
        return not place.exists() and not model.is_file()
