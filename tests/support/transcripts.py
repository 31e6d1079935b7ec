"""Write transcripts as each client does, where its reader looks for them."""

import itertools
import json
import re
import sqlite3
import time as clock
import uuid
from contextlib import closing, contextmanager
from datetime import UTC, datetime

import zstandard

from cardkeep.transcripts.form import Bookmark, Said, ToolCall, ToolResult, Unsaid
from cardkeep.transcripts.readers import READERS

_latest = 0


def transcript(client, cwd, session=None):
    """Begin a conversation in the folder `cwd`. Times are seconds since 1970, by default now."""
    return WRITERS[client](str(cwd), session or _new_id())


def found(client):
    """All transcripts of a client under the current home folder."""
    reader = READERS[client]
    files = sorted(file for pattern in reader.patterns for file in reader.folder().glob(pattern))
    return [each for file in files for each in reader.transcripts(file)]


def said(events):
    """What is left of `Said` events once later ones have replaced or withdrawn earlier ones."""
    kept = {}
    for event in events:
        if isinstance(event, Said):
            kept[event.key] = event
        elif isinstance(event, Unsaid):
            kept.pop(event.key, None)
    return list(kept.values())


def plain(events):
    """Events as values that can be compared, without bookmarks."""
    return [
        (type(event).__name__, *(value() if callable(value) else value for value in event))
        for event in events
        if not isinstance(event, Bookmark)
    ]


def _now():
    """The time, in which no two messages share a millisecond."""
    global _latest
    _latest = max(_latest + 1, int(clock.time() * 1000))
    return _latest / 1000


def _new_id():
    """A UUID that sorts by time, as Codex's do."""
    return str(uuid.UUID(f"{_ms(_now()):012x}{uuid.uuid4().hex[12:]}"))


def _ms(time):
    return round(time * 1000)


def _iso(time):
    moment = datetime.fromtimestamp(_ms(time) / 1000, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _json(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _slug(cwd):
    return re.sub(r"[^A-Za-z0-9]", "-", cwd)[-150:]


def _blocks(text, kind="text"):
    return [{"type": kind, "text": text}]


class Writer:
    """One conversation or sub-agent. Each call appends to `file` at once."""

    client = ""
    prefix = ""
    """What the client puts before the names of Cardkeep's tools."""

    def __init__(self, cwd, session, parent=None, original=None):
        self.cwd, self.session, self.parent, self.original = cwd, session, parent, original
        self.folder = READERS[self.client].folder()
        self._history = []
        self._begin()

    def user(self, text, time=None):
        self._do(self._user, text, _now() if time is None else time, _new_id())

    def assistant(self, text, time=None):
        self._do(self._assistant, text, _now() if time is None else time, _new_id())

    def tool(self, name, arguments, result, failed=False):
        name = self.prefix + name if name.startswith("memory_") else name
        time = self._history[-1][2] if self._history else _now()
        self._do(self._tool, (name, arguments, result, failed), time, _new_id())

    def subagent(self):
        return type(self)(self.cwd, _new_id(), parent=self.session)

    def fork(self):
        """A new conversation that starts with a copy of this one."""
        fork = type(self)(self.cwd, _new_id(), original=self.session)
        for name, *values in self._history:
            fork._do(getattr(fork, name), *values)
        return fork

    def delete(self):
        self.file.unlink()

    def append(self, *records):
        """Add lines of any kind."""
        data = "".join(f"{_json(record)}\n" for record in records)
        self.append_bytes(data.encode(errors="backslashreplace"))

    def append_bytes(self, data):
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with self.file.open("ab") as file:
            file.write(data)

    def read(self, place=b""):
        """The events that the client's reader gives for this transcript."""
        reader = READERS[self.client]
        (own,) = (t for t in reader.transcripts(self.file) if t.session in ("", self.session))
        return list(reader.events(own, place))

    def _do(self, write, *values):
        self._history.append((write.__name__, *values))
        write(*values)


class ClaudeCode(Writer):
    client, prefix = "claude-code", "mcp__cardkeep__"

    def _begin(self):
        project = self.folder / _slug(self.cwd)
        self.file = project / f"{self.session}.jsonl"
        if self.parent:
            self.file = project / self.parent / "subagents" / f"agent-{self.session}.jsonl"
        self._last = None
        first = {"type": "queue-operation", "operation": "enqueue", "sessionId": self.session}
        self.append(first | ({"timestamp": _iso(_now())} if self.original else {}))

    def line(self, kind, content, time=None, name=None, **more):
        name = name or _new_id()
        message = {"role": kind, "content": content}
        if kind == "assistant":
            message |= {"id": "msg_1", "model": "claude", "usage": {"input_tokens": 100}}
        record = {"parentUuid": self._last, "isSidechain": bool(self.parent), "type": kind}
        record |= {"message": message, "uuid": name, "timestamp": _iso(time or _now())}
        record |= {"cwd": self.cwd, "sessionId": self.parent or self.session, "version": "2.1.358"}
        self._last = name
        self.append(record | more)

    def _user(self, text, time, name):
        self.line("user", text, time, name)

    def _assistant(self, text, time, name):
        self.line("assistant", _blocks(text), time, name)

    def _tool(self, use, time, name):
        tool, arguments, result, failed = use
        call = {"type": "tool_use", "id": f"toolu_{name}", "name": tool, "input": arguments}
        self.line("assistant", [call], time, name)
        block = {"tool_use_id": call["id"], "type": "tool_result", "content": result}
        self.line("user", [block | {"is_error": failed}], time, toolUseResult=result)


class Codex(Writer):
    client, prefix = "codex", "mcp__cardkeep__"

    def _begin(self):
        now = datetime.now(UTC)
        name = f"sessions/{now:%Y/%m/%d}/rollout-{now:%Y-%m-%dT%H-%M-%S}-{self.session}.jsonl"
        self.file = self.folder / name
        self._turn, self._ordinals = None, itertools.count()
        meta = {"id": self.session, "cwd": self.cwd, "source": "cli", "cli_version": "0.177.4"}
        meta |= {"parent_thread_id": self.parent, "forked_from_id": self.original}
        self.line("session_meta", meta)

    def line(self, kind, payload, time=None):
        head = {"timestamp": _iso(time or _now()), "ordinal": next(self._ordinals)}
        self.append(head | {"type": kind, "payload": payload})

    def item(self, item, time=None):
        event = {"type": "item_completed", "thread_id": self.session, "turn_id": self._turn}
        self.line("event_msg", event | {"item": item, "completed_at_ms": _ms(time or _now())})

    def _user(self, text, time, name):
        self._turn = name
        self.line("turn_context", {"turn_id": name, "cwd": self.cwd}, time)
        message = {"type": "message", "role": "user", "content": _blocks(text, "input_text")}
        self.line("response_item", message, time)
        self.item({"type": "UserMessage", "id": name, "content": _blocks(text)}, time)

    def _assistant(self, text, time, name):
        self._turn = self._turn or name
        self.item({"type": "AgentMessage", "id": name, "content": _blocks(text, "Text")}, time)
        message = {"type": "message", "role": "assistant", "content": _blocks(text, "output_text")}
        self.line("response_item", message, time)

    def _tool(self, use, time, name):
        tool, arguments, result, failed = use
        call = {"type": "function_call", "name": tool, "arguments": _json(arguments)}
        item = {"id": name, "status": "failed" if failed else "completed"}
        if tool.startswith("mcp__"):
            _, server, tool = tool.split("__", 2)
            call |= {"name": tool, "namespace": f"mcp__{server}"}
            item |= {"type": "McpToolCall", "server": server, "tool": tool, "arguments": arguments}
            item["result"] = {"content": _blocks(result), "isError": failed}
        else:
            item |= {"type": "CommandExecution", "command": [tool], "aggregated_output": result}
        self.line("response_item", call | {"call_id": name}, time)
        self.item(item, time)
        output = {"type": "function_call_output", "call_id": name, "output": result}
        self.line("response_item", output, time)


class Dsh(Writer):
    client = "dsh"

    def _begin(self):
        self.file = self.folder / f"-{_slug(self.cwd)}--" / self.session / "session.v4.jsonl.zstd"
        self._numbers = itertools.count()
        first = {"type": "session", "version": 4, "id": self.session, "createdAt": _ms(_now())}
        if self.parent or self.original:
            first["parentSession"] = self.parent or self.original
        self.append(first | {"cwd": self.cwd} | ({"origin": "subagent"} if self.parent else {}))

    def append_bytes(self, data):
        super().append_bytes(zstandard.ZstdCompressor(write_checksum=True).compress(data))

    def line(self, kind, data, time=None, **more):
        head = {"type": kind, "seq": next(self._numbers), "time": _ms(time or _now())}
        self.append(head | {"data": data} | more)

    def _user(self, text, time, name):
        message = {"content": _blocks(text), "source": {"kind": "user"}, "role": "user", "id": name}
        self.line("user/message", message, time, surfaceOp="append")

    def _assistant(self, text, time, name):
        message = {"content": _blocks(text), "source": {"kind": "model"}, "id": name}
        self.line("assistant/message", {"message": message}, time, surfaceOp="append")

    def _tool(self, use, time, name):
        tool, arguments, result, failed = use
        self.line("tool/call", {"callId": name, "name": tool, "arguments": _json(arguments)}, time)
        message = {"role": "tool", "toolCallId": name, "content": _blocks(result)}
        self.line("tool/result", {"message": message | {"isError": failed}}, time)


class GeminiCli(Writer):
    client, prefix = "gemini-cli", "mcp_cardkeep_"

    def _begin(self):
        project = self.folder / _slug(self.cwd).strip("-")
        name = f"session-{datetime.now(UTC):%Y-%m-%dT%H-%M}-{self.session}.jsonl"
        self.file = (
            project / "chats" / (f"{self.parent}/{self.session}.jsonl" if self.parent else name)
        )
        project.mkdir(parents=True, exist_ok=True)
        (project / ".project_root").write_text(self.cwd, encoding="utf-8")
        kind = "subagent" if self.parent else "main"
        self.append({"sessionId": self.session, "startTime": _iso(_now()), "kind": kind})
        if self.original:
            self.line("info", "Imported session", name="import-1")

    def line(self, kind, content, time=None, name=None, **more):
        stamp = _iso(time or _now())
        message = {"id": name or _new_id(), "timestamp": stamp, "type": kind, "content": content}
        self.append(message | more, {"$set": {"lastUpdated": stamp}})

    def _user(self, text, time, name):
        self.line("user", [{"text": text}], time, name)

    def _assistant(self, text, time, name):
        self.line("gemini", text, time, name, model="gemini")

    def _tool(self, use, time, name):
        tool, arguments, result, failed = use
        call = {"id": f"call-{name}", "name": tool, "args": arguments, "status": "scheduled"}
        self.line("gemini", "", time, name, model="gemini", toolCalls=[call])
        response = {"id": call["id"], "response": {"error" if failed else "output": result}}
        parts = [{"functionResponse": response}]
        call |= {"status": "error" if failed else "success", "result": parts}
        self.line("gemini", "", time, name, model="gemini", toolCalls=[call])
        self.line("user", parts, time)


class OpenCode(Writer):
    client, prefix = "opencode", "cardkeep_"
    _SCHEMA = """
        PRAGMA journal_mode = WAL;
        CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT, title TEXT,
            time_created INTEGER, time_updated INTEGER);
        CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT,
            time_created INTEGER, time_updated INTEGER, data TEXT);
        CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT,
            time_created INTEGER, time_updated INTEGER, data TEXT);
        CREATE INDEX message_session_time_created_id_idx ON message (session_id, time_created, id);
        CREATE INDEX part_message_id_id_idx ON part (message_id, id);
        CREATE INDEX part_session_idx ON part (session_id);
    """

    def _begin(self):
        self.file = self.folder / "opencode.db"
        self.folder.mkdir(parents=True, exist_ok=True)
        is_new, now = not self.file.exists(), _ms(_now())
        with self.database() as database:
            if is_new:
                database.executescript(self._SCHEMA)
            title = "New session (fork #1)" if self.original else "New session"
            row = (self.session, self.parent, self.cwd, title, now, now)
            database.execute("INSERT INTO session VALUES (?, ?, ?, ?, ?, ?)", row)

    @contextmanager
    def database(self):
        with closing(sqlite3.connect(self.file)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            yield database

    def message(self, role, *parts, time=None, **more):
        """Add a message, and give the ids of its parts."""
        name, time, now = f"msg_{_new_id()}", _ms(time or _now()), _ms(_now())
        data = _json({"role": role, "time": {"created": time}} | more)
        rows = [(f"prt_{_new_id()}", name, self.session, now, now, _json(p)) for p in parts]
        with self.database() as database:
            row = (name, self.session, time, now, data)
            database.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", row)
            database.executemany("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)", rows)
        return [row[0] for row in rows]

    def update(self, part, data):
        with self.database() as database:
            query = "UPDATE part SET data = ?, time_updated = ? WHERE id = ?"
            database.execute(query, (_json(data), _ms(_now()), part))

    def delete(self):
        with self.database() as database:
            for table, column in (
                ("part", "session_id"),
                ("message", "session_id"),
                ("session", "id"),
            ):
                database.execute(f"DELETE FROM {table} WHERE {column} = ?", (self.session,))

    def _user(self, text, time, name):
        self.message("user", {"type": "text", "text": text}, time=time)

    def _assistant(self, text, time, name):
        part = {"type": "text", "text": text, "time": {"start": _ms(time), "end": _ms(time)}}
        self.message("assistant", {"type": "step-start"}, part, {"type": "step-finish"}, time=time)

    def _tool(self, use, time, name):
        tool, arguments, result, failed = use
        state = {"status": "error" if failed else "completed", "input": arguments}
        state["error" if failed else "output"] = result
        part = {"type": "tool", "tool": tool, "callID": name, "state": state}
        self.message("assistant", part, time=time)


WRITERS = {writer.client: writer for writer in (ClaudeCode, Codex, Dsh, GeminiCli, OpenCode)}


def talk(events):
    """The role and text of all that was said."""
    return [(message.role, message.text) for message in said(events)]


def uses(events):
    """The name, arguments, failure and result of each finished use of a tool."""
    calls, finished = {}, []
    for event in events:
        if isinstance(event, ToolCall):
            assert event.id not in calls
            calls[event.id] = event
        elif isinstance(event, ToolResult):
            call = calls.pop(event.id)
            finished.append((call.name, call.arguments(), event.failed, event.text()))
    return finished
