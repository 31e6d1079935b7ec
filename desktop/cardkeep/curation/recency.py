"""Who last edited a card, and when an agent last used it."""

from datetime import date, datetime
from typing import NamedTuple

from cardkeep.context.statements import Statements
from cardkeep.core.access import Access
from cardkeep.core.access_record import masked_path
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.search.catalog import Entry


class LastEdit(NamedTuple):
    """The time of a card's last edit, and the client that made that same edit, if it is known."""

    time: float
    client: str = ""


def last_edit(access: Access, entry: Entry) -> LastEdit:
    history = access.vault.history
    for known in history.lineages([entry.path]):
        if not known.key.hex().startswith(entry.version):
            return LastEdit(entry.modified, "editor")
        if writing := history.authorship(entry.path)[0]:
            return LastEdit(datetime.fromisoformat(writing.time).timestamp(), writing.client)
    # The card's own account holds only if the file has not changed since the day that it gives.
    said = access.vault.service(Statements).of(access, entry)
    day = said.day if entry.additions else entry.created
    holds = entry.marked_memory and day == date.fromtimestamp(max(entry.modified, 0)).isoformat()
    return LastEdit(entry.modified, said.author if holds else "")


class LastUses:
    """When an agent last read, found or was given each card, under any of its names."""

    def __init__(self, access: Access) -> None:
        self._times = access.vault.store.record.last_uses()
        gone = frozenset(path for path in self._times if not access.catalog.get(path))
        for old, now in access.vault.service(_Moves).of(gone).items():
            self._times[now] = max(self._times[old], self._times.get(now, 0))

    def of(self, entry: Entry) -> float:
        """The time, or 0 if the record of access has none."""
        return self._times.get(masked_path(entry.path) if entry.has_secret else entry.path, 0)


class _Moves(VaultService):
    """Where cards have moved to. The answer is kept, as it takes a pass over the history."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._known: tuple[frozenset[str], dict[str, str]] = frozenset(), {}

    def of(self, gone: frozenset[str]) -> dict[str, str]:
        asked, moves = self._known
        if asked != gone or not all(map(self.vault.catalog.get, moves.values())):
            every = self.vault.history.moves().items()
            moves = {old: now for old, now in every if old in gone and self.vault.catalog.get(now)}
            self._known = gone, moves
        return moves
