"""Which of agents' changes the person has reviewed."""

import logging
import threading
from collections.abc import Collection
from datetime import datetime

from cardkeep.core.actor import is_agent_name
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.errors import CardkeepError, NotFound
from cardkeep.system.state_file import StateFile
from cardkeep.vault.history import Authorship, Change

log = logging.getLogger(__name__)


class Inbox(VaultService):
    """The marks of one vault's reviewed changes.

    It starts with the vault, so a store without its file holds only changes from before there was
    an inbox. Those count as reviewed. A damaged file marks nothing.
    """

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._lock = threading.Lock()
        self._file = StateFile(vault.data / "inbox.json", frozenset[str], is_cache=True)
        self._marks = self._file.load() or frozenset()
        self.generation = 0
        """A counter that rises whenever changes have been kept."""
        try:
            if not self._file.path.exists():
                self._marks = frozenset(map(_mark, filter(_is_by_agent, vault.history.changes())))
                self._file.save(self._marks)
        except CardkeepError as error:  # Reading must work on a full disk.
            log.warning("%s", error)

    def is_reviewed(self, change: Change | Authorship) -> bool:
        return _mark(change) in self._marks

    def waiting(self) -> list[Change]:
        """Agents' changes that are neither reviewed nor undone, newest first."""
        return list(filter(self._waits, self.vault.history.changes()))

    def keep(self, ids: Collection[int] | None = None) -> list[int]:
        """Mark these changes, or else all that wait. Returns the ids of those that were waiting."""
        with self._lock:
            changes = {change.id: change for change in self.vault.history.changes()}
            if unknown := set(ids or ()) - changes.keys():
                raise NotFound("The history has no change {id}.", id=min(unknown))
            kept = [
                i for i in sorted(changes if ids is None else {*ids}) if self._waits(changes[i])
            ]
            # Marks of changes that have left the history are dropped on the way.
            earlier = self._marks.intersection(map(_mark, changes.values()))
            marks = earlier.union(_mark(changes[id_]) for id_ in kept)
            self._file.save(marks)
            self._marks = marks
            self.generation += 1
        self.vault.active.emit(None)
        return kept

    def _waits(self, change: Change) -> bool:
        return _is_by_agent(change) and not change.undone and not self.is_reviewed(change)


def _is_by_agent(change: Change) -> bool:
    return is_agent_name(change.client)


def _mark(change: Change | Authorship) -> str:
    """A change's id and time. A history that starts afresh uses the same ids again."""
    return f"{change.id} {datetime.fromisoformat(change.time).timestamp():.0f}"
