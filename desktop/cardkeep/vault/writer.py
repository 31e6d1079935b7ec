"""The one way that a vault's files change: all the file edits of a transaction, or none.

A transaction is journalled, then each new content is staged in a sibling (a hidden temporary file
beside its target), then each is swapped in. After a crash, the siblings that remain show how far
the swapping got.
"""

import os
import posixpath
import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from cardkeep.errors import Conflict, IoFailure
from cardkeep.system.home import patiently
from cardkeep.vault import disk
from cardkeep.vault.file_edits import RESCUE, FileEdit, paths_of
from cardkeep.vault.folder import Folder
from cardkeep.vault.history import History, Transaction

_FILES_AT_ONCE = 8
_FILES_IN_A_TASK = 16

Staged = Callable[[int, int], None]
"""A callback that gets the number of edits staged and the total. Raising rolls the change back."""
Pace = Callable[[int], None]
"""A callback that gets an edit's position before it is swapped in. Raising rolls back too."""


class FileChanged(Conflict):
    """A conflict with a file that is not as the change expected. Planning again may succeed."""

    @classmethod
    def at(cls, path: str) -> "FileChanged":
        return cls("{path} has changed in the meantime.", path=path)


class Writer:
    """The writer of one vault's files, which applies transactions and recovers after a crash."""

    def __init__(self, folder: Folder, history: History) -> None:
        self.lock = threading.RLock()
        """Held from reading the files that a change builds on until it is applied."""
        self.large_lock = threading.RLock()
        """Held for a large change, and by whoever must not meet half of one. It precedes `lock`."""
        self.reserved: frozenset[str] = frozenset()
        """The paths of the large change under way. Recovery waits until it has ended."""
        self._folder = folder
        self._history = history

    def apply(
        self,
        client: str,
        action: str,
        edits: list[FileEdit],
        undoes: Sequence[int] = (),
        staged: Staged | None = None,
        conversation: str = "",
    ) -> int:
        """Make the change durably, and return its id in the history."""
        with self.lock:
            if taken := self.reserved.intersection(paths_of(edits)):
                raise Conflict("{path} is being imported. Try again in a minute.", path=min(taken))
            self.recover()
            try:
                self._verify(edits)
                folders = self._missing_folders(edits)
                transaction = self._history.begin(
                    client, action, edits, folders, undoes, conversation=conversation
                )
                self._carry_out(transaction, 0, staged)
            except OSError as error:
                raise IoFailure.because(error, self._failed_path(error, edits)) from error
            return transaction.id

    def apply_large(
        self, client: str, action: str, edits: list[FileEdit], staged: Staged, pace: Pace
    ) -> int:
        """Like `apply`, but changes to other files go on meanwhile. Call it without `lock`."""
        with self.large_lock:
            try:
                with self.lock:
                    self.recover()
                    self.reserved = frozenset(paths_of(edits))
                self._verify(edits)
                folders = self._missing_folders(edits)
                transaction = self._history.begin(client, action, edits, folders)
                self._carry_out(transaction, 0, staged, pace)
            except OSError as error:
                raise IoFailure.because(error, self._failed_path(error, edits)) from error
            finally:
                with self.lock:
                    self.reserved = frozenset()
            return transaction.id

    def recover(self) -> list[str]:
        """Complete or roll back what a crash interrupted. Returns the paths involved."""
        with self.lock:
            self._folder.identity()
            transactions = [] if self.reserved else self._history.unfinished()
            for transaction in transactions:
                try:
                    self._resume(transaction)
                except FileChanged:
                    continue  # A hand edit stood in the way, so the change was rolled back.
                except OSError as error:
                    raise IoFailure.because(
                        error, self._failed_path(error, transaction.edits)
                    ) from error
            return [path for transaction in transactions for path in paths_of(transaction.edits)]

    def remove_if_empty(self, folders: list[str]) -> None:
        for folder in reversed(folders):
            with suppress(OSError):
                os.rmdir(self._folder.absolute(folder))

    def _resume(self, transaction: Transaction) -> None:
        edits = transaction.edits
        if transaction.phase == "reverting":
            self._roll_back(transaction, len(edits))
        # A power cut can lose the mark that swapping had begun, so the files are checked too.
        elif transaction.phase == "staging" and not any(map(self._is_on_disk, edits)):
            self._roll_back(transaction, 0)
        else:
            waiting = (n for n in range(len(edits)) if not self._was_performed(transaction, n))
            self._carry_out(transaction, next(waiting, len(edits)))

    def _carry_out(
        self,
        transaction: Transaction,
        done: int,
        staged: Staged | None = None,
        pace: Pace | None = None,
    ) -> None:
        try:
            if done < len(transaction.edits):
                for folder in transaction.folders:
                    with suppress(FileExistsError):
                        os.mkdir(self._folder.absolute(folder))
            _for_each_concurrently(
                lambda position: self._stage(
                    transaction.edits[position], self._sibling(transaction, position)
                ),
                range(done, len(transaction.edits)),
                staged,
            )
            disk.flush_drive(self._folder.root)
            self._history.advance(transaction.id, "swapping")
            for position in range(done, len(transaction.edits)):
                if pace:
                    pace(position)
                self._perform(transaction.edits[position], self._sibling(transaction, position))
                done += 1
        except (Exception, KeyboardInterrupt):
            self._roll_back(transaction, done)
            raise
        self._tidy(transaction)
        with suppress(IoFailure):  # The change stands; the next recovery finds it complete.
            self._history.advance(transaction.id, "done")

    def _roll_back(self, transaction: Transaction, done: int) -> None:
        with suppress(IoFailure):  # On a full disk the files must go back all the same.
            self._history.advance(transaction.id, "reverting")
        whole = True
        for position in reversed(range(done)):
            edit, sibling = (
                transaction.edits[position].inverse(),
                self._sibling(transaction, position),
            )
            if self._is_on_disk(edit):
                continue
            try:
                self._stage(edit, sibling)
                self._perform(edit, sibling)
            except FileChanged:
                whole = False  # Edited by hand since. That stays, and so does the record.
        self._tidy(transaction)
        self.remove_if_empty(transaction.folders)
        if whole:
            self._history.discard(transaction.id)
        else:
            self._history.advance(transaction.id, "done")

    def _stage(self, edit: FileEdit, sibling: str) -> None:
        # In a rollback the sibling is the displaced file, so going back needs no free space.
        if edit.writes and edit.after is not None and disk.read_settled(sibling) != edit.after:
            _remove(sibling)
            disk.write_durably(sibling, edit.after, 0o666 if edit.before is None else 0o600)

    def _perform(self, edit: FileEdit, sibling: str) -> None:
        # Each try compares anew, as the program that holds the file may be saving it.
        patiently(lambda: self._try_to_perform(edit, sibling))

    def _try_to_perform(self, edit: FileEdit, sibling: str) -> None:
        place = self._folder.absolute(edit.path)
        origin = self._folder.absolute(edit.source) if edit.source else place
        replaces = edit.writes and edit.before is not None
        if replaces:
            disk.copy_metadata(place, sibling)
        if disk.read_settled(origin) != edit.before:
            raise FileChanged.at(edit.source or edit.path)
        try:
            if replaces:
                self._swap(edit, sibling, place)
            elif edit.after is None:
                os.replace(place, sibling)
            else:
                disk.rename_without_replacing(origin if edit.source else sibling, place)
        except (FileExistsError, FileNotFoundError):
            raise FileChanged.at(edit.path) from None

    def _swap(self, edit: FileEdit, sibling: str, place: str) -> None:
        """Swap, then look at what was displaced: a hand edit that slipped in goes back."""
        if not disk.swap(sibling, place):
            return
        displaced = None
        with suppress(OSError):
            displaced = disk.read_settled(sibling)
        if displaced == edit.before:
            return
        disk.swap(sibling, place)
        if disk.read_settled(sibling) != edit.after:
            # The editor has saved once more, over ours. Its newer text belongs in the note, and
            # tidying keeps the older one.
            disk.swap(sibling, place)
        raise FileChanged.at(edit.path)

    def _tidy(self, transaction: Transaction) -> None:
        """Make the renames durable and remove the siblings, keeping any hand edit among them."""
        touched = paths_of(transaction.edits) + transaction.folders
        for path in {posixpath.dirname(path): path for path in touched}.values():
            disk.sync_folder(os.path.dirname(self._folder.absolute(path)))
        disk.flush_drive(self._folder.root)
        _for_each_concurrently(
            partial(self._remove_sibling, transaction), range(len(transaction.edits))
        )

    def _remove_sibling(self, transaction: Transaction, position: int) -> None:
        edit, sibling = transaction.edits[position], self._sibling(transaction, position)
        if (left := disk.read_settled(sibling)) is not None:
            # A prefix of our own text is a sibling that was cut short while being staged.
            if not any(own and own.startswith(left) for own in (edit.before, edit.after)):
                self._rescue(edit.path, left)
            _remove(sibling)

    def _rescue(self, path: str, text: bytes) -> None:
        """Record a hand edit that collided with a change. Undoing the record brings it back."""
        current = self._current(path)
        if text and text != current:
            self._history.begin("editor", RESCUE, [FileEdit(path, text, current)], [], phase="done")

    def _verify(self, edits: list[FileEdit]) -> None:
        """Refuse before touching anything, if an edit is already bound to fail."""
        planned: dict[str, bytes | None] = {}
        for edit in edits:
            origin = edit.source or edit.path
            if (planned[origin] if origin in planned else self._current(origin)) != edit.before:
                raise FileChanged.at(origin)
            if edit.writes:
                self._folder.check_writable(edit.path)
            planned |= {origin: None, edit.path: edit.after}

    def _is_on_disk(self, edit: FileEdit) -> bool:
        """Whether the edit's result is what is on disk."""
        if edit.source and self._folder.status(edit.source):
            return False
        return self._current(edit.path) == edit.after

    def _was_performed(self, transaction: Transaction, position: int) -> bool:
        """Whether an edit was carried out before a crash.

        Names and siblings tell, because the note itself may have been edited since.
        """
        edit, sibling = transaction.edits[position], self._sibling(transaction, position)
        if edit.writes:
            return disk.read_settled(sibling) != edit.after
        exists = self._folder.status(edit.path) is not None
        return exists if edit.source else not exists or os.path.exists(sibling)

    def _current(self, path: str) -> bytes | None:
        return disk.read_settled(self._folder.absolute(path))

    def _sibling(self, transaction: Transaction, position: int) -> str:
        folder = posixpath.dirname(transaction.edits[position].path)
        # Another home on this vault counts its changes from 1 too, so the id alone could collide.
        name = f".cardkeep-{transaction.token or transaction.id}-{position}.tmp"
        return self._folder.absolute(posixpath.join(folder, name))

    def _missing_folders(self, edits: list[FileEdit]) -> list[str]:
        missing = set()
        for folder in {posixpath.dirname(edit.path) for edit in edits}:
            while folder and not self._folder.is_folder(folder):
                missing.add(folder)
                folder = posixpath.dirname(folder)
        return sorted(missing)

    def _failed_path(self, error: OSError, edits: list[FileEdit]) -> str:
        if sibling := re.search(r"\.cardkeep-\w+-(\d+)\.tmp$", str(error.filename)):
            return edits[int(sibling[1])].path
        named = (p for p in paths_of(edits) if self._folder.absolute(p) == error.filename)
        return next(named, edits[0].path)


def _for_each_concurrently(
    action: Callable[[int], None], positions: range, progress: Staged | None = None
) -> None:
    """Call `action` for each position, on several threads if there are many.

    Most of the time goes in waiting for the disk, which can serve several files at once.
    """
    # A task for each file would cost more than the file's own work.
    size = min(len(positions) // (2 * _FILES_AT_ONCE) + 1, _FILES_IN_A_TASK)
    tasks = [positions[start : start + size] for start in range(0, len(positions), size)]

    def run(task: range) -> int:
        for position in task:
            action(position)
        return task.stop - positions.start

    pool = ThreadPoolExecutor(_FILES_AT_ONCE) if len(positions) > _FILES_AT_ONCE else None
    try:
        for done in (pool.map if pool else map)(run, tasks):
            if progress:
                progress(done, len(positions))
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _remove(place: str) -> None:
    with suppress(FileNotFoundError):
        patiently(lambda: os.unlink(place))
