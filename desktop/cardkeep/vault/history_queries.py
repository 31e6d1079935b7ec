"""What can be looked up in the history: changes, their authors, and where files have been."""

import json
from collections.abc import Collection, Iterable
from datetime import datetime
from sqlite3 import Connection
from typing import NamedTuple

import msgspec

from cardkeep.errors import NotFound
from cardkeep.vault import lineage, versions
from cardkeep.vault.history_database import HistoryDatabase, atomic
from cardkeep.vault.lineage import Lineage, Recorded

_HEADS = (
    "SELECT id, time, client, action, conversation, undoes, undone FROM changes"
    " WHERE phase = 'done'"
)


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


class HistoryQueries(HistoryDatabase):
    """The part of `History` that only reads."""

    @atomic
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

    @atomic
    def heads(self, after: int = 0) -> tuple[list[ChangeHead], int]:
        """The changes above an id, oldest first, and the number of all changes."""
        rows = self._db.execute(f"{_HEADS} AND id > ? ORDER BY id", (after,)).fetchall()
        every = "SELECT count(*) FROM changes"
        (total,) = self._db.execute(
            f"SELECT ({every}) - ({every} WHERE phase != 'done')"
        ).fetchone()
        return list(map(ChangeHead._make, rows)), total

    @atomic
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

    @atomic
    def edits_in(self, change: int) -> list[tuple[Recorded, Lineage | None]]:
        """A change's own edits without their contents, each with its file."""
        rows = self._db.execute(
            "SELECT change, position, steps.path, source, before, after,"
            " id, lineages.path, key, placed, time FROM steps LEFT JOIN lineages ON id = lineage"
            " WHERE change = ? AND NOT derived ORDER BY position",
            (change,),
        )
        return [(Recorded._make(r[:6]), Lineage._make(r[6:]) if r[6] else None) for r in rows]

    @atomic
    def counts(self, since: float) -> dict[str, int]:
        """How many changes each client has made since a POSIX time."""
        query = "SELECT client, count(*) FROM changes WHERE phase = 'done' AND time >= ? GROUP BY 1"
        return dict(self._db.execute(query, (since,)).fetchall())

    @atomic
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

    @atomic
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

    @atomic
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

    @atomic
    def content(self, key: bytes) -> bytes:
        """The version of a file that a recorded edit names. It is empty if it has been dropped."""
        held = self._db.execute("SELECT 1 FROM versions WHERE key = ?", (key,)).fetchone()
        return versions.read(self._db, key) if held else b""

    @atomic
    def with_action(self, action: str) -> list[int]:
        rows = self._db.execute("SELECT id FROM changes WHERE action = ?", (action,))
        return [change for (change,) in rows]

    @atomic
    def next_to_undo(self) -> int:
        row = self._db.execute(
            "SELECT id FROM changes WHERE phase = 'done' AND action != 'undo' AND undoes IS NULL"
            " AND NOT undone ORDER BY id DESC LIMIT 1"
        ).fetchone()
        if not row:
            raise NotFound("There is no change to undo.")
        return int(row[0])

    @atomic
    def earlier_paths(self, path: str) -> set[str]:
        note = lineage.at(self._db, path)
        return lineage.names(self._db, note) if note else set()

    @atomic
    def moves(self) -> dict[str, str]:
        """Each path that a file has left, by a change or by hand, with the path that it has now."""
        rows = self._db.execute(
            "SELECT coalesce(source, steps.path) AS old, lineages.path FROM steps JOIN lineages"
            " ON id = lineage WHERE placed AND old != lineages.path ORDER BY change"
        )
        return dict(rows.fetchall())

    @atomic
    def last_move_to(self, path: str) -> tuple[int, str] | None:
        """The change that last moved a file to `path`, and where from."""
        move: tuple[int, str] | None = self._db.execute(
            "SELECT change, source FROM steps WHERE path = ? AND source IS NOT NULL"
            " ORDER BY change DESC LIMIT 1",
            (path,),
        ).fetchone()
        return move

    @atomic
    def last_change_at(self, path: str) -> tuple[int, str] | None:
        """The change that last wrote a file at `path` or moved it away, and where it left it."""
        found: tuple[int, str] | None = self._db.execute(
            "SELECT change, path FROM steps WHERE ? IN (path, source) ORDER BY change DESC LIMIT 1",
            (path,),
        ).fetchone()
        return found

    @atomic
    def lineages(self, paths: Iterable[str] | None = None) -> list[Lineage]:
        """Every file that the history knows, or the last one at each of these paths."""
        if paths is None:
            return lineage.where(self._db, "1")
        return [found for path in paths if (found := lineage.at(self._db, path))]

    @atomic
    def lineage_in(self, change: int, path: str) -> Lineage | None:
        """The file that a change left at a path. Generated files have no lineage."""
        last = "SELECT lineage FROM steps WHERE change = ? AND path = ? ORDER BY position DESC"
        return next(iter(lineage.where(self._db, f"id = ({last})", change, path)), None)

    @atomic
    def names_and_keys(self, file: Lineage) -> tuple[set[str], set[bytes]]:
        """Every path and version that a file has had."""
        return lineage.names(self._db, file), lineage.keys(self._db, file.id)

    @atomic
    def latest_files(self, limit: int) -> dict[str, bytes]:
        """The paths of the notes that were written last, with the bytes that were left there."""
        last = lineage.where(self._db, "placed ORDER BY time DESC LIMIT ?", limit)
        return {each.path: versions.read(self._db, each.key) for each in last}


def _paths(db: Connection, change: int) -> list[str]:
    rows = db.execute("SELECT source, path FROM steps WHERE change = ? AND NOT derived", (change,))
    return list(dict.fromkeys(path for row in rows for path in row if path))


def _local(moment: float) -> str:
    return datetime.fromtimestamp(moment).astimezone().isoformat(timespec="seconds")
