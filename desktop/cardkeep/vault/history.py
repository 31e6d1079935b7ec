"""The record of every change, kept outside the vault. It is also the journal for crashes."""

import json
import logging
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing
from datetime import datetime
from functools import wraps
from pathlib import Path
from sqlite3 import Connection
from typing import Concatenate, Literal, NamedTuple, ParamSpec, TypeVar

import msgspec

from cardkeep.errors import NotFound
from cardkeep.vault import history_file, lineage, versions
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.lineage import Lineage, Recorded

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

CHANGES_ALWAYS_KEPT = 200
_CHANGES_WITH_DERIVED_FILES = 20
_HEADS = (
    "SELECT id, time, client, action, conversation, undoes, undone FROM changes"
    " WHERE phase = 'done'"
)

Phase = Literal["staging", "swapping", "reverting", "done"]


class Change(msgspec.Struct, frozen=True):
    """The summary of one recorded change, as the history lists it."""

    id: int
    time: str
    client: str
    action: str
    paths: list[str]
    undoes: int | None
    """The newest of the changes that this one undid."""
    undone: bool


class ChangeHead(NamedTuple):
    """A finished change without its files, which is cheap to list by the thousand."""

    id: int
    time: float
    client: str
    action: str
    conversation: str
    undoes: int | None
    undone: bool


class Authorship(NamedTuple):
    """Who last changed what a note says, in which change, and in which conversation."""

    id: int
    time: str
    client: str
    conversation: str


class Step(NamedTuple):
    """What one change did to one note. `before` and `after` are keys for `History.content`."""

    change: int
    time: float
    client: str
    action: str
    undone: bool
    before: bytes | None
    after: bytes | None


class Transaction(msgspec.Struct, frozen=True):
    """A change in full. `folders` are those that it creates."""

    id: int
    phase: Phase
    edits: list[FileEdit]
    folders: list[str]
    token: str
    """A random part for its temporary files' names. It is empty in a change from format 1."""


def _atomic(
    method: Callable[Concatenate["History", P], T],
) -> Callable[Concatenate["History", P], T]:
    """Run as one database transaction. If the file is damaged, run again on a new one."""

    @wraps(method)
    def run(history: "History", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return history._run(lambda: method(history, *args, **kwargs))

    return run


class History:
    """The SQLite database of one vault's changes, with each file's bytes before and after."""

    def __init__(self, path: Path) -> None:
        self.placings = 0
        """A counter that rises whenever notes turn out to have been moved by hand."""
        self._path = path
        self._lock = threading.RLock()
        self._connection: Connection | None = None
        self._durable: bool | None = None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = self._durable = None

    @_atomic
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
        return Transaction(change, phase, edits, folders, token)

    @_atomic
    def advance(self, change: int, phase: Phase) -> None:
        self._db.execute("UPDATE changes SET phase = ? WHERE id = ?", (phase, change))
        if phase == "done":
            _finish(self._db, change)

    @_atomic
    def discard(self, change: int) -> None:
        self._db.execute("DELETE FROM changes WHERE id = ?", (change,))

    @_atomic
    def unfinished(self) -> list[Transaction]:
        rows = self._db.execute("SELECT id FROM changes WHERE phase != 'done'").fetchall()
        return [_transaction(self._db, change) for (change,) in rows]

    @_atomic
    def transaction(self, change: int) -> Transaction:
        return _transaction(self._db, change)

    @_atomic
    def changes(
        self,
        limit: int = -1,
        path: str = "",
        after: int = 0,
        *,
        client: str = "",
        since: float | None = None,
    ) -> list[Change]:
        """Newest first: all of them, or those that pass every filter given.

        `path` names a note as it is now, `after` is an id, and `since` is a POSIX time.
        """
        db, note = self._db, lineage.at(self._db, path)
        if path and not note:
            return []
        of_note = "AND id IN (SELECT change FROM steps WHERE lineage = :note)" if path else ""
        rows = db.execute(
            "SELECT id, time, client, action, undoes, undone FROM changes WHERE phase = 'done'"
            " AND id > :after AND :client IN ('', client) AND (:since IS NULL OR time >= :since)"
            f" {of_note} ORDER BY id DESC LIMIT :limit",
            {
                "after": after,
                "client": client,
                "since": since,
                "note": note and note.id,
                "limit": limit,
            },
        ).fetchall()
        return [
            Change(id_, _local(at), by, action, _paths(db, id_), undoes, bool(undone))
            for id_, at, by, action, undoes, undone in rows
        ]

    @_atomic
    def heads(self, after: int = 0) -> tuple[list[ChangeHead], int]:
        """The changes above an id, oldest first, and the number of all changes."""
        rows = self._db.execute(f"{_HEADS} AND id > ? ORDER BY id", (after,)).fetchall()
        every = "SELECT count(*) FROM changes"
        (total,) = self._db.execute(
            f"SELECT ({every}) - ({every} WHERE phase != 'done')"
        ).fetchone()
        return list(map(ChangeHead._make, rows)), total

    @_atomic
    def find(self, limit: int, clients: Collection[str] = (), name: str = "") -> list[ChangeHead]:
        """The newest changes: by any of `clients` if given, to a path that contains `name`."""
        rows = self._db.execute(
            f"{_HEADS} AND (:clients = '[]'"
            " OR client IN (SELECT value FROM json_each(:clients)))"
            " AND (:name = '' OR id IN (SELECT change FROM steps"
            " WHERE instr(lower(path), lower(:name)) AND NOT derived))"
            " ORDER BY id DESC LIMIT :limit",
            {"clients": json.dumps(list(clients)), "name": name, "limit": limit},
        )
        return list(map(ChangeHead._make, rows))

    @_atomic
    def edits_in(self, change: int) -> list[tuple[Recorded, Lineage | None]]:
        """A change's own edits without their contents, each with its file."""
        rows = self._db.execute(
            "SELECT change, position, steps.path, source, before, after,"
            " id, lineages.path, key, placed, time FROM steps LEFT JOIN lineages ON id = lineage"
            " WHERE change = ? AND NOT derived ORDER BY position",
            (change,),
        )
        return [(Recorded._make(r[:6]), Lineage._make(r[6:]) if r[6] else None) for r in rows]

    @_atomic
    def counts(self, since: float) -> dict[str, int]:
        """How many changes each client has made since a POSIX time."""
        query = "SELECT client, count(*) FROM changes WHERE phase = 'done' AND time >= ? GROUP BY 1"
        return dict(self._db.execute(query, (since,)).fetchall())

    @_atomic
    def edits_of(self, path: str, limit: int) -> list[tuple[str, str, Recorded]]:
        """The client, action and edit of each change to a note that is in force, newest first."""
        if not (note := lineage.at(self._db, path)) or not note.placed:
            return []
        rows = self._db.execute(
            "SELECT client, action, undone, change, position, path, source, before, after"
            " FROM steps JOIN changes ON id = change WHERE lineage = ?"
            " ORDER BY change DESC, position DESC LIMIT ?",
            (note.id, limit),
        )
        found = []
        for client, action, undone, *row in rows.fetchall():
            edit = Recorded._make(row)
            if edit.after and not undone:
                found.append((client, action, edit))
            if not (edit.before and edit.after):
                break
        return found

    @_atomic
    def steps_of(self, path: str) -> list[Step]:
        """Everything that is recorded of the note at a path, oldest first."""
        if not (note := lineage.at(self._db, path)) or not note.placed:
            return []
        rows = self._db.execute(
            "SELECT id, time, client, action, undone, before, after"
            " FROM steps JOIN changes ON id = change WHERE lineage = ? ORDER BY change, position",
            (note.id,),
        )
        return list(map(Step._make, rows))

    @_atomic
    def authorship(self, path: str) -> tuple[Authorship | None, Authorship | None]:
        """The newest change in force that wrote a note, and any later repair of its links.

        A repair follows another note's rename. A link or a pin counts as neither, and nor does what
        the person has allowed. Sync, undo and restore bring text that somebody else wrote.
        """
        note, repair = lineage.at(self._db, path), None
        # A change that is under way has no lineage yet, but its file may be there already.
        rows = self._db.execute(
            "SELECT id, time, client, conversation, action IN ('rename', 'move'), source"
            " FROM steps JOIN changes ON id = change"
            " WHERE (lineage = ? OR (path = ? AND phase != 'done')) AND NOT undone"
            " AND action NOT IN ('link', 'unlink', 'pin', 'unpin')"
            " AND action NOT IN ('rewrite', 'sync', 'undo', 'restore')"
            " AND (action NOT IN ('rename', 'move') OR client != 'person') ORDER BY change DESC",
            (note.id if note and note.placed else None, path),
        )
        for id_, at, client, conversation, moves, source in rows.fetchall():
            change = Authorship(id_, _local(at), client, conversation)
            if source or not moves:
                return change, repair
            repair = repair or change
        return None, repair

    @_atomic
    def content(self, key: bytes) -> bytes:
        """The version of a file that a recorded edit names. It is empty if it has been dropped."""
        held = self._db.execute("SELECT 1 FROM versions WHERE key = ?", (key,)).fetchone()
        return versions.read(self._db, key) if held else b""

    @_atomic
    def with_action(self, action: str) -> list[int]:
        rows = self._db.execute("SELECT id FROM changes WHERE action = ?", (action,))
        return [change for (change,) in rows]

    @_atomic
    def next_to_undo(self) -> int:
        row = self._db.execute(
            "SELECT id FROM changes WHERE phase = 'done' AND action != 'undo' AND undoes IS NULL"
            " AND NOT undone ORDER BY id DESC LIMIT 1"
        ).fetchone()
        if not row:
            raise NotFound("There is no change to undo.")
        return int(row[0])

    @_atomic
    def earlier_paths(self, path: str) -> set[str]:
        note = lineage.at(self._db, path)
        return lineage.names(self._db, note) if note else set()

    @_atomic
    def moves(self) -> dict[str, str]:
        """Each path that a file has left, by a change or by hand, with the path that it has now."""
        rows = self._db.execute(
            "SELECT coalesce(source, steps.path) AS old, lineages.path FROM steps JOIN lineages"
            " ON id = lineage WHERE placed AND old != lineages.path ORDER BY change"
        )
        return dict(rows.fetchall())

    @_atomic
    def last_move_to(self, path: str) -> tuple[int, str] | None:
        """The change that last moved a file to `path`, and where from."""
        move: tuple[int, str] | None = self._db.execute(
            "SELECT change, source FROM steps WHERE path = ? AND source IS NOT NULL"
            " ORDER BY change DESC LIMIT 1",
            (path,),
        ).fetchone()
        return move

    @_atomic
    def last_change_at(self, path: str) -> tuple[int, str] | None:
        """The change that last wrote a file at `path` or moved it away, and where it left it."""
        found: tuple[int, str] | None = self._db.execute(
            "SELECT change, path FROM steps WHERE ? IN (path, source) ORDER BY change DESC LIMIT 1",
            (path,),
        ).fetchone()
        return found

    @_atomic
    def lineages(self, paths: Iterable[str] | None = None) -> list[Lineage]:
        """Every file that the history knows, or the last one at each of these paths."""
        if paths is None:
            return lineage.where(self._db, "1")
        return [found for path in paths if (found := lineage.at(self._db, path))]

    @_atomic
    def lineage_in(self, change: int, path: str) -> Lineage | None:
        """The file that a change left at a path. Generated files have no lineage."""
        last = "SELECT lineage FROM steps WHERE change = ? AND path = ? ORDER BY position DESC"
        return next(iter(lineage.where(self._db, f"id = ({last})", change, path)), None)

    @_atomic
    def names_and_keys(self, file: Lineage) -> tuple[set[str], set[bytes]]:
        """Every path and version that a file has had."""
        return lineage.names(self._db, file), lineage.keys(self._db, file.id)

    @_atomic
    def place(self, paths: Mapping[int, str]) -> None:
        """Note the paths at which lineages are now. This is no change, and is not listed."""
        for id_, path in paths.items():
            lineage.place(self._db, id_, path, time.time())
        self.placings += 1

    @_atomic
    def latest_files(self, limit: int) -> dict[str, bytes]:
        """The paths of the notes that were written last, with the bytes that were left there."""
        last = lineage.where(self._db, "placed ORDER BY time DESC LIMIT ?", limit)
        return {each.path: versions.read(self._db, each.key) for each in last}

    @_atomic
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

    @_atomic
    def erase(self, files: Iterable[Lineage]) -> None:
        """Drop every version of these files, and leave nothing of their text on the disk."""
        db = self._db
        self._set_durable(True)
        db.executemany("DELETE FROM steps WHERE lineage = ?", [(file.id,) for file in files])
        db.execute("DELETE FROM steps WHERE derived")  # Generated files quote their notes.
        _sweep(db)
        db.commit()
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @_atomic
    def copy_to(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)

    @property
    def _db(self) -> Connection:
        self._connection = self._connection or history_file.connect(self._path)
        return self._connection

    def _set_durable(self, durable: bool) -> None:
        """Choose whether the next commit waits for the disk."""
        if durable != self._durable:
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._durable = durable

    def _run(self, work: Callable[[], T], again: bool = True) -> T:
        with self._lock:
            try:
                self._set_durable(False)
                with self._db:
                    return work()
            except (sqlite3.Error, versions.VersionUnreadable) as error:
                if not (again and history_file.is_damage(error)):
                    raise history_file.unusable(self._path, error) from error
            self.close()
            try:
                history_file.set_aside(self._path)
            except OSError as error:
                raise history_file.unusable(self._path, error) from error
            log.warning("The history in %s was damaged, and has been set aside.", self._path)
            return self._run(work, again=False)


def _transaction(db: Connection, change: int) -> Transaction:
    def content(key: bytes | None) -> bytes | None:
        return versions.read(db, key) if key else None

    query = "SELECT phase, folders, token FROM changes WHERE id = ?"
    if not (row := db.execute(query, (change,)).fetchone()):
        raise NotFound("The history has no change {id}.", id=change)
    edits = [
        FileEdit(path, content(before), content(after), source, bool(derived))
        for path, source, before, after, derived in db.execute(
            "SELECT path, source, before, after, derived FROM steps WHERE change = ?", (change,)
        ).fetchall()
    ]
    return Transaction(change, row[0], edits, json.loads(row[1]), row[2])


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


def _paths(db: Connection, change: int) -> list[str]:
    rows = db.execute("SELECT source, path FROM steps WHERE change = ? AND NOT derived", (change,))
    return list(dict.fromkeys(path for row in rows for path in row if path))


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


def _local(moment: float) -> str:
    return datetime.fromtimestamp(moment).astimezone().isoformat(timespec="seconds")
