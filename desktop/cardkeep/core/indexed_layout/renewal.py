"""Renewing INDEX.md, KB.md and the coverage block apart from the change that calls for it.

That takes as long as the vault is large, so in a large vault a write does not wait for it.
"""

import time
from contextlib import suppress

from cardkeep.core.access import Access
from cardkeep.core.actor import PERSON
from cardkeep.core.indexed_layout.generated import generated_edits
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.errors import CardkeepError, as_refusals
from cardkeep.notes.roles import Role
from cardkeep.system.state_file import StateFile
from cardkeep.vault.file_edits import FileEdit, paths_of

LARGE_VAULT = 2000
"""The number of files above which a renewal may wait."""
_QUIET_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 30.0
_INDEXING_SECONDS = 10.0


def renew_unrecorded(access: Access) -> None:
    """Renew the files under the writer's lock, and leave no change that an undo would pick."""
    if access.layout.indexed and (edits := generated_edits(access, [])):
        vault = access.vault
        vault.history.discard(vault.writer.apply(access.actor.name, "index", edits))
        vault.indexer.mark_dirty(paths_of(edits))


class Renewal(VaultService):
    """The renewal that writes have put off. It follows in the next pause, or after a crash."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._file = StateFile(vault.data / "renewal.json", bool, is_cache=True)
        self.is_due = self._file.path.exists()
        self._first = self._last = self._failed = float("-inf")

    def put_off(self, access: Access, edits: list[FileEdit]) -> bool:
        """Take on the renewal for edits that are about to be made, if it can wait."""
        if len(access.catalog) <= LARGE_VAULT or any(_unlists(access, edit) for edit in edits):
            return False
        self._last = time.monotonic()
        if not self.is_due:
            self._file.save(True)
            self.is_due, self._first = True, self._last
        return True

    def tick(self) -> None:
        now = time.monotonic()
        is_time = now - self._last > _QUIET_SECONDS or now - self._first > _LONGEST_WAIT_SECONDS
        if is_time and now - self._failed > _LONGEST_WAIT_SECONDS:
            self.catch_up(0)

    def close(self) -> None:
        self.catch_up()

    def catch_up(self, patience: float = _INDEXING_SECONDS) -> None:
        """Renew the files now if that is due. After a failure, it stays due."""
        vault = self.vault
        if not (self.is_due and vault.writer.lock.acquire(timeout=patience)):
            return
        try:
            with suppress(CardkeepError), as_refusals():
                if not vault.indexer.wait_until_current(patience):
                    return
                self._failed = time.monotonic()
                renew_unrecorded(Access(vault, PERSON))
                self._file.remove()
                self.is_due, self._failed = False, float("-inf")
        finally:
            vault.writer.lock.release()


def _unlists(access: Access, edit: FileEdit) -> bool:
    """Whether an edit takes a note's name out of the files, which must not wait."""
    if edit.source or edit.after is None:
        return True
    if edit.before is None or access.layout.role(edit.path) is not Role.CARD:
        return False
    note = access.folder.note(edit.after, edit.path)
    return note.is_credential or note.status == "deleted" or bool(note.fatal_problem)
