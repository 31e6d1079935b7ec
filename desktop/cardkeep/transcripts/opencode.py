"""OpenCode's database, `opencode.db`, in which a message's parts are rows that change in place."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from cardkeep.limits import MAX_TRANSCRIPT_LINE_BYTES
from cardkeep.system.agent_folders import opencode_data_folder
from cardkeep.transcripts.form import (
    Bookmark,
    Event,
    Header,
    NotUnderstood,
    Role,
    Said,
    ToolCall,
    ToolResult,
    Transcript,
)
from cardkeep.transcripts.json_lines import BOOKMARK_BYTES
from cardkeep.transcripts.values import (
    NOTHING,
    as_json,
    constant,
    decode,
    digest,
    lazy_arguments,
    lazy_result,
    seconds,
)

_BUSY_SECONDS = 0.1
_WATCHED_SESSIONS, _WATCHED_PARTS = 8, 32
_MANY_UNKNOWN = 3
_MARK_BYTES = 6
_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}
_ATTACHED = re.compile(r"<path>([^<\n]+)</path>")
# A command's prompt is stored as if the person had typed it. This one is that of /init.
_TEMPLATE = "Create or update `AGENTS.md` for this repository.\n\nThe goal is"
_COLUMNS = {
    "session": {"id", "directory"},
    "message": {"id", "session_id", "time_created", "data"},
    "part": {"message_id", "data"},
}


class _Times(Struct):
    created: float | None = None
    start: float | None = None
    end: float | None = None


class _Message(Struct):
    role: str
    mode: str | None = None
    summary: Raw = NOTHING
    time: _Times = field(default_factory=_Times)


class _ToolState(Struct):
    status: str = ""
    input: Raw = NOTHING
    output: Raw = NOTHING
    error: Raw = NOTHING


class _Part(Struct):
    type: str
    text: str = ""
    synthetic: bool | None = None
    ignored: bool | None = None
    time: _Times | None = None
    tool: str = ""
    call_id: str = field(default="", name="callID")
    state: _ToolState | None = None


class _Place(Struct, array_like=True):
    marks: bytes = b""
    """A short hash for each part that has been read. Times would miss a clock that was set back."""
    first_part: str = ""
    anchor: str = ""
    """A hash of the first thing said, which a fork shares and another conversation does not."""


class _Row(NamedTuple):
    """A part without its data."""

    message: str
    created: float
    rowid: int
    id: str
    updated: object
    turn: int
    """How many of the session's earlier messages are of the same millisecond."""
    number: int
    """How many parts of its message come before it."""


_MESSAGE, _PART = Decoder(_Message), Decoder(_Part)


class _Database:
    """A connection that only reads, and holds no lock between its statements."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._stamp = _stamp(file)
        # Even a reader creates the log and its index, unless it is told that nothing will change.
        self._is_at_rest = not os.path.exists(f"{file}-wal") and _uses_log(file)
        address = f"{file.absolute().as_uri()}?mode=ro&immutable={self._is_at_rest:d}"
        self._connection = sqlite3.connect(
            address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._connection.text_factory = lambda data: data.decode(errors="replace")
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_TRANSCRIPT_LINE_BYTES)
        self._columns: dict[str, set[str]] = {}

    def close(self) -> None:
        self._connection.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        return self._connection.execute(query, values).fetchall()

    def data(self, table: str, condition: str, *values: object) -> bytes | None:
        """The JSON of one row, which is empty if that is gone, and None if it is too large."""
        try:
            found = self.rows(f"SELECT CAST(data AS BLOB) FROM {table} WHERE {condition}", *values)
        except sqlite3.DataError:
            return None
        return (found and found[0][0]) or b""

    def has(self, table: str, *columns: str) -> bool:
        if table not in self._columns:
            self._columns[table] = {row[1] for row in self.rows(f"PRAGMA table_info({table})")}
        return self._columns[table].issuperset(columns)

    def column(self, table: str, name: str, otherwise: str = "NULL") -> str:
        """A column that reading can do without, for a query."""
        return f"{table}.{name}" if self.has(table, name) else otherwise

    def is_understood(self) -> bool:
        return all(self.has(table, *columns) for table, columns in _COLUMNS.items())

    def check_unchanged(self) -> None:
        if self._is_at_rest and _stamp(self._file) != self._stamp:
            raise OSError("OpenCode's database changed while it was read")


class OpenCodeReader:
    """The reader of OpenCode's databases. Builds from other channels have one each."""

    patterns: tuple[str, ...] = ("opencode.db", "opencode-*.db")
    is_database = True

    def folder(self) -> Path:
        return opencode_data_folder()

    def transcripts(self, file: Path) -> list[Transcript]:
        found = file.stat()
        # This one stands for a database that is not understood, which `events` then says.
        whole = Transcript("opencode", str(file), "", _stamp(file), found.st_mtime, found.st_size)
        try:
            with _opened(file) as database:
                if not database.is_understood():
                    return [whole] if database.rows("SELECT 1 FROM sqlite_master LIMIT 1") else []
                sessions = _sessions(database)
                database.check_unchanged()
        except NotUnderstood:
            return [whole]
        size = found.st_size // max(1, len(sessions))
        return [
            Transcript("opencode", str(file), session, stamp, time or found.st_mtime, size)
            for time, session, stamp in sessions
        ]

    def events(self, transcript: Transcript, place: bytes) -> Iterator[Event]:
        try:
            since = msgspec.msgpack.decode(place, type=_Place)
        except ValueError:
            since = _Place()
        with _opened(Path(transcript.file)) as database:
            if not database.is_understood():
                raise NotUnderstood("it lacks the tables of sessions, messages and parts")
            yield from _Reading(database, transcript, since).events()


class _Reading:
    """One pass over the parts of a session that are new or have changed."""

    def __init__(self, database: _Database, transcript: Transcript, since: _Place) -> None:
        self._database, self._transcript, self._place = database, transcript, since
        more = (database.column("session", name) for name in ("parent_id", "time_created", "title"))
        query = f"SELECT directory, {', '.join(more)} FROM session WHERE id = ?"
        found = database.rows(query, transcript.session)
        if not found:
            raise FileNotFoundError("OpenCode's database no longer has the session")
        folder, parent, created, title = found[0]
        self._header = Header(transcript.session, str(folder or ""), str(parent or ""))
        self._forked = _time(created) if "(fork #" in str(title) else 0
        starts = range(0, len(since.marks), _MARK_BYTES)
        self._marks = {since.marks[start : start + _MARK_BYTES] for start in starts}
        self._message: tuple[str, _Message | None] = ("", None)

    def events(self) -> Iterator[Event]:
        yield self._header
        rows = _parts(self._database, self._transcript.session)
        if all(row.id != self._place.first_part for row in rows):
            self._place.anchor = ""
        unmarked = unknown = 0
        for row in rows:
            if _mark(row.id) in self._marks or _mark(row.id, row.updated) in self._marks:
                continue
            data = self._database.data(
                "part", "rowid = ? AND message_id = ?", row.rowid, row.message
            )
            part, message = decode(_PART, data or b""), self._message_of(row)
            if part and message:
                yield from self._part(row, part, message)
            else:
                unknown += 1
            unmarked += len(data or b"")
            if unmarked >= BOOKMARK_BYTES:
                unmarked = 0
                yield self._bookmark()
        if unknown == len(rows) >= _MANY_UNKNOWN or (not rows and self._is_stored_elsewhere()):
            raise NotUnderstood("none of its messages is in a known form")
        yield self._bookmark()

    def _is_stored_elsewhere(self) -> bool:
        """Whether the messages are in the table that OpenCode keeps for its next form."""
        query = "SELECT 1 FROM session_message WHERE session_id = ? AND type = 'user' LIMIT 1"
        has_table = self._database.has("session_message", "session_id", "type")
        return has_table and bool(self._database.rows(query, self._transcript.session))

    def _message_of(self, row: _Row) -> _Message | None:
        if self._message[0] != row.message:
            data = self._database.data("message", "id = ?", row.message)
            # Only the person's message grows so large, by the differences of the files in its turn.
            message = _Message("user") if data is None else decode(_MESSAGE, data)
            self._message = row.message, message
        return self._message[1]

    def _part(self, row: _Row, part: _Part, message: _Message) -> Iterator[Event]:
        if part.synthetic and (attached := _ATTACHED.match(part.text)):  # What `@name` brought in.
            yield ToolCall(row.id, "read", constant(as_json({"filePath": attached[1]})))
            yield ToolResult(row.id, False, constant(part.text))
        elif part.type == "text":
            yield from self._text(row, part, message)
            return
        elif part.type == "tool" and (state := part.state):
            if state.status == "pending":  # Its arguments are still arriving.
                return
            call = part.call_id or row.id
            if self._is_new(row.id, "called"):
                yield ToolCall(call, part.tool, lazy_arguments(state.input))
            if state.status == "running":
                return
            failed = state.status == "error"
            yield ToolResult(call, failed, lazy_result(state.error if failed else state.output))
            self._marks.discard(_mark(row.id, "called"))
        self._marks.add(_mark(row.id))

    def _text(self, row: _Row, part: _Part, message: _Message) -> Iterator[Said]:
        text, role = part.text.strip(), _ROLES.get(message.role)
        # A part that is streaming may change twice within the millisecond that its row shows.
        if row.updated and not (part.time and part.time.end is None):
            self._marks.add(_mark(row.id, row.updated))
        is_summary = message.mode == "compaction" or bytes(message.summary) == b"true"
        is_template = role == "user" and text.startswith(_TEMPLATE)
        if not (text and role) or part.synthetic or part.ignored or is_summary or is_template:
            return
        if self._header.parent or not self._is_new(row.id, "said", text):
            return
        # A fork gives messages and parts new ids, and keeps their order and the times in the data.
        time = seconds(message.time.created) or row.created
        if not self._place.anchor:
            self._place.first_part, self._place.anchor = row.id, digest(time, text)
        key = digest(self._place.anchor, time, row.turn, row.number, role)
        yield Said(key, role, time or self._transcript.modified, text, 0 < time < self._forked)

    def _is_new(self, *what: object) -> bool:
        count = len(self._marks)
        self._marks.add(_mark(*what))
        return len(self._marks) > count

    def _bookmark(self) -> Bookmark:
        self._database.check_unchanged()
        self._place.marks = b"".join(sorted(self._marks))
        return Bookmark(msgspec.msgpack.encode(self._place))


@contextmanager
def _opened(file: Path) -> Iterator[_Database]:
    try:
        with closing(_Database(file)) as database:
            yield database
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise NotUnderstood("it is no SQLite database") from None
        raise OSError(f"OpenCode's database cannot be read now: {error}") from error


def _stamp(file: Path) -> str:
    found = file.stat()
    return f"{found.st_ino}:{found.st_size}:{found.st_mtime_ns}"


def _uses_log(file: Path) -> bool:
    """Whether the database's header says that it is written through a write-ahead log."""
    with open(file, "rb") as opened:
        return opened.read(20)[18:] == b"\2\2"


def _sessions(database: _Database) -> list[tuple[float, str, str]]:
    """The time, id and stamp of each session, from a few rows of each that an index leads to."""
    updated = database.column("part", "time_updated", "length(part.data)")
    if database.has("part", "session_id"):
        newest = "FROM part WHERE session_id = {} ORDER BY rowid DESC LIMIT {}"
    else:
        messages = "SELECT id FROM message WHERE session_id = {}"
        newest = f"FROM part WHERE message_id IN ({messages}) ORDER BY rowid DESC LIMIT {{}}"
    rows = database.rows(
        f"SELECT session.id, {database.column('session', 'time_updated')},"
        f" {database.column('part', 'time_updated')}, part.rowid, {updated} FROM session"
        f" LEFT JOIN part ON part.rowid = (SELECT rowid {newest.format('session.id', 1)})"
        " WHERE typeof(session.id) = 'text'"
    )
    sessions = [
        (max(_time(touched), _time(written)), session, f"{touched}:{rowid}:{version}")
        for session, touched, written, rowid, version in rows
    ]
    sessions.sort(reverse=True)
    # In a session at work, parts before the last change too, as when tools run side by side.
    for number, (time, session, stamp) in enumerate(sessions[:_WATCHED_SESSIONS]):
        latest = database.rows(f"SELECT {updated} {newest.format('?', _WATCHED_PARTS)}", session)
        sessions[number] = time, session, digest(stamp, latest)
    return sessions


def _parts(database: _Database, session: str) -> list[_Row]:
    name = database.column("part", "id", "part.rowid")
    found = database.rows(
        f"SELECT message.id, message.time_created, part.rowid, {name},"
        f" {database.column('part', 'time_updated')}"
        " FROM message JOIN part ON part.message_id = message.id WHERE message.session_id = ?"
        f" ORDER BY message.time_created, message.id, {name}",
        session,
    )
    rows: list[_Row] = []
    for message, created, rowid, part, updated in found:
        time, turn, number = _time(created), 0, 0
        if rows and (last := rows[-1]).message == message:
            turn, number = last.turn, last.number + 1
        elif rows and rows[-1].created == time:
            turn = rows[-1].turn + 1
        rows.append(_Row(message, time, rowid, str(part), updated, turn, number))
    return rows


def _time(value: object) -> float:
    return seconds(value) if isinstance(value, int | float) else 0.0


def _mark(*what: object) -> bytes:
    return blake2b("\0".join(map(str, what)).encode(), digest_size=_MARK_BYTES).digest()
