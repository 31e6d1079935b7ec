"""Moving the branch and the index to a new commit, in a way that the next run can complete."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from cardkeep.sync.git.command import terminated
from cardkeep.sync.git.failures import SyncFailure, branch_switched
from cardkeep.sync.git.locks import claiming, lock_of, locked
from cardkeep.sync.git.objects import Objects
from cardkeep.sync.git.outside_files import OutsideChanges
from cardkeep.sync.git.worktree import kept_local
from cardkeep.system.home import patiently
from cardkeep.system.state_file import StateFile

_LOCKING_SECONDS = 10.0


class Advance(msgspec.Struct, frozen=True):
    """A move of the branch from one commit to another, stored until it is complete."""

    branch: str
    old: str
    new: str
    merge: bool = False
    """The new commit has files that the work tree is yet to get."""
    awaits: str = ""
    """The caller's name for the change that brings the vault's files, until that is made."""
    ignored: tuple[str, ...] = ()
    """The files that arrive at paths which git has ignored on this machine."""


def announce(objects: Objects, advance: Advance) -> None:
    _pending(objects).save(advance)


def resume(objects: Objects, branch: str, was_made: Callable[[str], bool]) -> bool:
    """Complete what a killed run announced. True if that was a merge.

    Dropping an advance loses nothing: what it left in the vault is committed as an edit, and
    merged again.
    """
    if not (advance := _pending(objects).load()):
        return False
    stands = objects.repository.commit_at(branch) in (advance.old, advance.new)
    if advance.branch == branch and stands and (not advance.awaits or was_made(advance.awaits)):
        complete(objects, advance)
        return advance.merge
    _pending(objects).remove()
    return False


def complete(objects: Objects, advance: Advance) -> None:
    repository = objects.repository
    announce(objects, msgspec.structs.replace(advance, awaits=""))
    if repository.branch() != advance.branch:
        raise branch_switched()
    if advance.merge:
        OutsideChanges(objects, advance.old, advance.new).carry_out()
    index, lock = repository.git_dir / "index", lock_of(repository, "index")
    before, draft = _next_index(objects, advance, index)
    with claiming(repository, "index", "HEAD", advance.branch, seconds=_LOCKING_SECONDS):
        try:
            lock.touch(exist_ok=False)
        except FileExistsError:
            raise locked(lock) from None
        try:
            if _bytes_of(index) != before:
                raise SyncFailure("Another git command ran during the sync.")
            _fill(lock, draft)
            if repository.commit_at(advance.branch) != advance.new:
                move = (advance.branch, advance.new, advance.old)
                objects.git.run("update-ref", "-m", "cardkeep sync", *move)
            patiently(lambda: lock.replace(index))
        except BaseException:
            lock.unlink(missing_ok=True)
            raise
    _pending(objects).remove()


def _pending(objects: Objects) -> StateFile[Advance]:
    return StateFile(objects.repository.own_dir / "advance.json", Advance)


def _next_index(objects: Objects, advance: Advance, index: Path) -> tuple[bytes, Path]:
    """The index as it is, and a copy that has the new commit's files and all that is staged."""
    draft = objects.new_folder() / "index"
    with suppress(FileNotFoundError):
        shutil.copy2(index, draft)
    before = _bytes_of(draft)
    staged = {difference.path for difference in objects.staged(advance.old)}
    differences = objects.differences(advance.old, advance.new)
    local = kept_local(objects.repository, draft) if advance.merge else set()
    objects.edit(draft, {d.path: d.new for d in differences if d.path not in staged})
    objects.git.run("update-index", "-q", "--unmerged", "--refresh", index=draft)
    if advance.ignored:
        differing = objects.git.run("diff-files", "--name-only", "-z", index=draft).fields
        local |= set(advance.ignored).intersection(differing)
    if feed := terminated(d.path for d in differences if d.new and d.path in local):
        objects.git.run("update-index", "--skip-worktree", "-z", "--stdin", feed=feed, index=draft)
    return before, draft


def _fill(lock: Path, draft: Path) -> None:
    with lock.open("wb") as file:
        file.write(draft.read_bytes())
        file.flush()
        os.fsync(file.fileno())
    # Git trusts only the files that are older than its index, so the index must not look newer.
    written = draft.stat().st_mtime_ns
    os.utime(lock, ns=(written, written))


def _bytes_of(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""
