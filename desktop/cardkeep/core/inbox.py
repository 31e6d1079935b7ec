"""Which of agents' changes the person has reviewed."""

import logging
import threading
from collections.abc import Collection
from datetime import datetime

from cardkeep.core.actor import is_agent_name
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.errors import CardkeepError, NotFound
from cardkeep.system.state_file import StateFile
from cardkeep.vault.history_queries import Authorship, Change, ChangeHead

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
        self._waiting: dict[int, ChangeHead] = {}
        self._newest = self._total = 0
        """The last id that `_waiting` has taken in, and how many changes there were then."""
        self.generation = 0
        """A counter that rises whenever changes have been kept."""
        try:
            if not self._file.path.exists():
                changes, _ = vault.history.heads()
                self._marks = frozenset(_mark(c) for c in changes if is_agent_name(c.client))
                self._file.save(self._marks)
        except CardkeepError as error:  # Reading must work on a full disk.
            log.warning("%s", error)

    def is_reviewed(self, change: Change | Authorship) -> bool:
        return _mark(change) in self._marks

    def heads(self) -> list[ChangeHead]:
        """Agents' changes that are neither reviewed nor undone, newest first."""
        with self._lock:
            self._catch_up()
            return list(reversed(self._waiting.values()))

    def waiting(self) -> list[Change]:
        """The same changes with their paths, which takes longer."""
        ids = {change.id for change in self.heads()}
        changes = self.vault.history.changes(after=min(ids) - 1) if ids else []
        return [change for change in changes if change.id in ids]

    def keep(self, ids: Collection[int] | None = None) -> list[int]:
        """Mark these changes, or else all that wait. Returns the ids of those that were waiting."""
        with self._lock:
            self._catch_up()
            if others := set(ids or ()) - self._waiting.keys():
                changes, _ = self.vault.history.heads(min(others) - 1)
                if unknown := others - {change.id for change in changes}:
                    raise NotFound("The history has no change {id}.", id=min(unknown))
            kept = sorted(self._waiting if ids is None else self._waiting.keys() & ids)
            self._store(self._marks.union(_mark(self._waiting[id_]) for id_ in kept))
            for id_ in kept:
                del self._waiting[id_]
        self.vault.active.emit(None)
        return kept

    def put_back(self, ids: Collection[int]) -> None:
        """Take the marks from changes that were kept, so that they wait again."""
        with self._lock:
            changes, _ = self.vault.history.heads()
            wanted = set(ids)
            self._store(self._marks - {_mark(change) for change in changes if change.id in wanted})
            self._start_from(changes)
        self.vault.active.emit(None)

    def _catch_up(self) -> None:
        """Take in the new changes, or look at all if any has been undone or dropped."""
        changes, total = self.vault.history.heads(self._newest)
        if not self._newest:
            self._start_from(changes)
        elif total != self._total + len(changes) or any(change.undoes for change in changes):
            self._start_from(self.vault.history.heads()[0])
        elif changes:
            self._waiting |= {change.id: change for change in changes if self._waits(change)}
            self._newest, self._total = changes[-1].id, total

    def _start_from(self, changes: list[ChangeHead]) -> None:
        # Marks of changes that have left the history are dropped on the way.
        self._marks = self._marks.intersection(map(_mark, changes))
        self._waiting = {change.id: change for change in changes if self._waits(change)}
        self._newest, self._total = changes[-1].id if changes else 0, len(changes)

    def _store(self, marks: frozenset[str]) -> None:
        self._file.save(marks)
        self._marks = marks
        self.generation += 1

    def _waits(self, change: ChangeHead) -> bool:
        return is_agent_name(change.client) and not (change.undone or _mark(change) in self._marks)


def _mark(change: Change | Authorship | ChangeHead) -> str:
    """A change's id and time. A history that starts afresh uses the same ids again."""
    if isinstance(change, ChangeHead):  # Rounded as a `datetime` is.
        return f"{change.id} {int(round(change.time, 6))}"
    return f"{change.id} {datetime.fromisoformat(change.time).timestamp():.0f}"
