"""The record of every change, kept outside the vault. It is also the journal for crashes."""

import json
import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Literal

import msgspec

from cardkeep.errors import NotFound
from cardkeep.vault import lineage, versions
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.history_database import atomic
from cardkeep.vault.history_queries import HistoryQueries
from cardkeep.vault.lineage import Lineage

CHANGES_ALWAYS_KEPT = 200
_CHANGES_WITH_DERIVED_FILES = 20

Phase = Literal["staging", "swapping", "reverting", "done"]


class Transaction(msgspec.Struct, frozen=True):
    """A change in full. `folders` are those that it creates."""

    id: int
    action: str
    phase: Phase
    edits: list[FileEdit]
    folders: list[str]
    token: str
    """A random part for its temporary files' names. It is empty in a change from format 1."""


class History(HistoryQueries):
    """The SQLite database of one vault's changes, with each file's bytes before and after."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.placings = 0
        """A counter that rises whenever notes turn out to have been moved by hand."""

    @atomic
    def begin(
        self,
        client: str,
        action: str,
        edits: list[FileEdit],
        folders: list[str],
        undoes: Sequence[int] = (),
        phase: Phase = "staging",
        conversation: str = "",
    ) -> Transaction:
        """Record a change durably, before any file is touched."""
        db, token = self._db, secrets.token_hex(6)
        self._set_durable(True)
        newest = max(undoes, default=None)
        change = db.execute(
            "INSERT INTO changes"
            " (time, client, action, phase, folders, undoes, token, conversation)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (time.time(), client, action, phase, json.dumps(folders), newest, token, conversation),
        ).lastrowid
        assert change
        db.executemany("INSERT INTO undoings VALUES (?, ?)", [(change, n) for n in set(undoes)])
        for position, edit in enumerate(edits):
            before = after = None
            if edit.before is not None:
                last = lineage.at(db, edit.source or edit.path)
                before = versions.keep(db, edit.before, last.key if last else None)
            if edit.after is not None:
                after = versions.keep(db, edit.after, before)
            db.execute(
                "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
                (change, position, edit.path, edit.source, before, after, edit.derived),
            )
        if phase == "done":
            _finish(db, change)
        return Transaction(change, action, phase, edits, folders, token)

    @atomic
    def advance(self, change: int, phase: Phase) -> None:
        self._db.execute("UPDATE changes SET phase = ? WHERE id = ?", (phase, change))
        if phase == "done":
            _finish(self._db, change)

    @atomic
    def discard(self, change: int) -> None:
        self._db.execute("DELETE FROM changes WHERE id = ?", (change,))

    @atomic
    def unfinished(self) -> list[Transaction]:
        rows = self._db.execute("SELECT id FROM changes WHERE phase != 'done'").fetchall()
        return [_transaction(self._db, change) for (change,) in rows]

    @atomic
    def transaction(self, change: int) -> Transaction:
        return _transaction(self._db, change)

    @atomic
    def place(self, paths: Mapping[int, str]) -> None:
        """Note the paths at which lineages are now. This is no change, and is not listed."""
        for id_, path in paths.items():
            lineage.place(self._db, id_, path, time.time())
        self.placings += 1

    @atomic
    def prune(self, days: int) -> None:
        """Drop old changes. The newest stay, as the clock may be wrong, unless `days` is 0."""
        db, oldest = self._db, time.time() - days * 86400.0
        expired = db.execute(
            "DELETE FROM changes WHERE time < ? AND phase = 'done'"
            " AND id NOT IN (SELECT id FROM changes ORDER BY id DESC LIMIT ?)",
            (oldest, CHANGES_ALWAYS_KEPT if days else 0),
        ).rowcount
        expired += db.execute(
            "DELETE FROM steps WHERE derived AND change < (SELECT max(id) FROM changes) - ?",
            (_CHANGES_WITH_DERIVED_FILES,),
        ).rowcount
        if expired:
            _sweep(db)

    @atomic
    def erase(self, files: Iterable[Lineage]) -> None:
        """Drop every version of these files, and leave nothing of their text on the disk."""
        db = self._db
        self._set_durable(True)
        db.executemany("DELETE FROM steps WHERE lineage = ?", [(file.id,) for file in files])
        db.execute("DELETE FROM steps WHERE derived")  # Generated files quote their notes.
        _sweep(db)
        db.commit()
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _transaction(db: Connection, change: int) -> Transaction:
    def content(key: bytes | None) -> bytes | None:
        return versions.read(db, key) if key else None

    query = "SELECT action, phase, folders, token FROM changes WHERE id = ?"
    if not (row := db.execute(query, (change,)).fetchone()):
        raise NotFound("The history has no change {id}.", id=change)
    edits = [
        FileEdit(path, content(before), content(after), source, bool(derived))
        for path, source, before, after, derived in db.execute(
            "SELECT path, source, before, after, derived FROM steps WHERE change = ?", (change,)
        ).fetchall()
    ]
    action, phase, folders, token = row
    return Transaction(change, action, phase, edits, json.loads(folders), token)


def _finish(db: Connection, change: int) -> None:
    """Extend the lineages, and mark what the change undoes.

    Undoing an undo brings back the changes behind it, and so on down the chain. Changes are taken
    back newest first and come back oldest first, which matters where one of them undid another.
    """
    lineage.extend(db, change)
    undone, waiting = False, []
    while True:
        targets = db.execute("SELECT target FROM undoings WHERE change = ?", (change,))
        waiting += [(target, not undone) for (target,) in sorted(targets, reverse=undone)]
        if not waiting:
            return
        change, undone = waiting.pop()
        db.execute("UPDATE changes SET undone = ? WHERE id = ?", (undone, change))


def _sweep(db: Connection) -> None:
    """Delete the changes and lineages that have no edits left, and the versions of none."""
    db.execute("DELETE FROM changes WHERE id NOT IN (SELECT change FROM steps)")
    db.execute(
        "DELETE FROM lineages WHERE NOT EXISTS (SELECT 1 FROM steps WHERE lineage = lineages.id)"
    )
    unused = db.execute(
        "SELECT key FROM versions EXCEPT SELECT before FROM steps EXCEPT SELECT after FROM steps"
        " EXCEPT SELECT key FROM lineages"
    )
    versions.drop(db, {key for (key,) in unused})
