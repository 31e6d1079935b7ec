"""What must hold for any transcript. Each target takes raw bytes."""

import itertools
import json
import sqlite3
import tempfile
import zlib
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import zstandard

from cardkeep.transcripts.form import Bookmark, Header, NotUnderstood, Said
from cardkeep.transcripts.readers import READERS
from tests.support.transcripts import plain

_TIME = "2027-01-02T14:08:21.442Z"
_ID = "01a2d6bc-6029-7861-9eee-d5c566094f80"
_TEXT = [{"type": "text", "text": "Hi 你好"}]


def _read(client, file, place=b""):
    """A transcript's events, once it is clear that they keep the common form."""
    reader = READERS[client]
    (transcript,) = reader.transcripts(file)
    events = list(reader.events(transcript, place))
    assert isinstance(events[0], Header)
    assert isinstance(events[-1], Bookmark)
    json.dumps(plain(events), ensure_ascii=False).encode()
    for event in events:
        if isinstance(event, Header):
            header = event
        elif isinstance(event, Said):
            assert event.text
            assert event.text == event.text.strip()
            assert event.time > 0
            assert not header.parent
    return events


def _content(events):
    """Events without headers, which each reading repeats, and times, which may be the file's."""
    timeless = (e._replace(time=0) if isinstance(e, Said) else e for e in events)
    return plain(event for event in timeless if not isinstance(event, Header))


@contextmanager
def _file(name):
    with tempfile.TemporaryDirectory() as folder, suppress(NotUnderstood):
        file = Path(folder, name)
        file.parent.mkdir(parents=True, exist_ok=True)
        yield file


def _check_growing(client, name, data, cut):
    with _file(name) as file:
        file.write_bytes(data[:cut])
        first = _read(client, file)
        file.write_bytes(data)
        second = _read(client, file, first[-1].place)
        assert _content(first + second) == _content(_read(client, file))
        assert _content(_read(client, file, second[-1].place)) == []


def _cut(data):
    """Somewhere, but not where a damaged line looks like a whole one."""
    cut = zlib.crc32(data) % (len(data) + 1)
    return data.rfind(b"\n", 0, cut) + 1 if data[:cut].rstrip().endswith(b"}") else cut


def claude_code(data):
    _check_growing("claude-code", f"p/{_ID}.jsonl", data, _cut(data))


def codex(data):
    _check_growing("codex", "rollout-a.jsonl", data, _cut(data))


def dsh(data):
    """Frames as they are given, or else lines, which are packed into frames."""
    name = "p/s/session.v4.jsonl.zstd"
    if data.startswith(zstandard.FRAME_HEADER):
        with _file(name) as file:
            file.write_bytes(data)
            _read("dsh", file, _read("dsh", file)[-1].place)
    else:
        cut = _cut(data)
        packed = zstandard.compress(data[:cut]) + zstandard.compress(data[cut:])
        _check_growing("dsh", name, packed, zlib.crc32(data) % len(packed))


def gemini_cli(data):
    _check_growing("gemini-cli", "p/chats/session-a.jsonl", data, _cut(data))
    with _file("p/chats/session-a.json") as file:
        file.write_bytes(data)
        _read("gemini-cli", file)


def opencode(data):
    """A line that starts with `M` is a message, and any other a part of the latest."""
    lines = data.split(b"\n")[:50]
    cut = zlib.crc32(data) % len(lines)
    with _file("opencode.db") as file, closing(sqlite3.connect(file)) as database:
        database.executescript("""
            PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF;
            CREATE TABLE session (id, directory);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (message_id, time_updated, data);
            INSERT INTO session VALUES ('s', '/app');
        """)
        events, numbers, message = [Bookmark(b"")], itertools.count(10), ""
        for some in (lines[:cut], lines[cut:]):
            for line in some:
                if line.startswith(b"M"):
                    message = str(next(numbers))
                    row = (message, line[1:])
                    database.execute("INSERT INTO message VALUES (?, 's', 1, ?)", row)
                else:
                    database.execute("INSERT INTO part VALUES (?, 1, ?)", (message, line))
            database.commit()
            events += _read("opencode", file, events[-1].place)
        assert _content(events) == _content(_read("opencode", file))
        assert _content(_read("opencode", file, events[-1].place)) == []


def _claude(kind, content, **more):
    line = {"type": kind, "uuid": _ID, "timestamp": _TIME, "cwd": "/app", "sessionId": "s"}
    return line | {"message": {"content": content}} | more


def _codex(kind, **payload):
    return {"timestamp": _TIME, "type": kind, "payload": payload}


def _item(kind, **item):
    return _codex("event_msg", type="item_completed", turn_id=_ID, item={"type": kind, **item})


def _dsh(kind, **data):
    return {"type": kind, "seq": 1, "time": 1798899657721, "data": data, "surfaceOp": "append"}


def _gemini(name, kind, content, **more):
    return {"id": name, "timestamp": _TIME, "type": kind, "content": content, **more}


_SHELL = "I ran the following shell command:\n```sh\nls\n```\n"
_RESPONSE = [{"functionResponse": {"response": {"output": "a"}}}]
_RECORDS = {
    claude_code: [
        _claude("user", "Hi<system-reminder>a</system-reminder>", origin={"kind": "human"}),
        _claude("assistant", _TEXT, forkedFrom={"messageUuid": "a"}, isSidechain=False),
        _claude("assistant", [{"type": "tool_use", "id": "a", "name": "b", "input": {"c": 1}}]),
        _claude("user", [{"tool_use_id": "a", "content": _TEXT, "is_error": True}], isMeta=True),
        _claude("user", "<bash-input>ls</bash-input><bash-stdout>a", isSidechain=True),
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "Hi"}},
        {"type": "attachment", "attachment": {"type": "file", "filename": "a", "content": {}}},
    ],
    codex: [
        _codex("session_meta", id=_ID, cwd="/app", forked_from_id="a", source="cli"),
        _codex("turn_context", cwd="/other", turn_id="t"),
        _item("UserMessage", id="a", content=_TEXT),
        _codex("response_item", type="function_call", call_id="c", name="a", arguments="{}"),
        _item("McpToolCall", id="c", server="a", tool="b", result={"content": _TEXT}),
        _codex("response_item", type="function_call_output", call_id="c", output="a"),
        _item("CommandExecution", command=["ls"], aggregated_output="a", status="failed"),
        _codex("event_msg", type="user_message", message="# a\n## My request for Codex:\nHi"),
        _codex("event_msg", type="mcp_tool_call_end", invocation={"server": "a", "tool": "b"}),
        _codex("response_item", type="message", content=[{"text": "<user_shell_command>a"}]),
        _item("EnteredReviewMode"),
        _codex("session_meta", source={"subagent": {"thread_spawn": {"parent_thread_id": "a"}}}),
    ],
    dsh: [
        {"type": "session", "version": 4, "id": "s", "cwd": "/app", "parentSession": "a"},
        _dsh("user/message", id="a", content=_TEXT, source={"kind": "user"}),
        _dsh("assistant/message", message={"content": _TEXT}),
        _dsh("tool/call", callId="c", name="a", arguments="{}"),
        _dsh("tool/result", message={"toolCallId": "c", "content": _TEXT, "isError": True}),
        _dsh("tool/ptc-dispatch", subCallId="d", name="a", arguments={}, content=_TEXT),
        _dsh("working-directory/change", cwd="/other"),
        {"type": "session", "id": "s", "createdAt": 1, "origin": "subagent"},
    ],
    gemini_cli: [
        {"sessionId": "s", "kind": "main", "messages": [_gemini("a", "user", "Hi")]},
        _gemini("b", "user", [{"text": "<hook_context>a</hook_context>Hi"}, {"text": _SHELL}]),
        _gemini("c", "gemini", "Hi", model="m", toolCalls=[{"name": "a", "result": _RESPONSE}]),
        _gemini("d", "user", ["--- Content from referenced ", "Content from @a:", "b"]),
        _gemini("e", "gemini", [{"text": "Got it. Thanks for the additional context!"}]),
        {"$patch": {"removeIds": ["a"]}, "$set": {}, "$rewindTo": "a"},
        _gemini("f", "user", _RESPONSE, displayContent="Hi"),
    ],
    opencode: [
        {"role": "user", "time": {"created": 1798899074457}},
        {"type": "text", "text": "Hi 你好", "synthetic": False},
        {"type": "text", "text": "<path>/a</path>", "synthetic": True},
        {"role": "assistant", "mode": "build", "summary": False},
        {"type": "text", "text": "Hi", "time": {"start": 1}},
        {"type": "tool", "tool": "a", "callID": "c", "state": {"status": "running", "input": {}}},
        {"type": "tool", "state": {"status": "error", "error": "a", "output": _TEXT}},
    ],
}


def _seeds(target):
    """Each record alone, and each run of four."""
    lines = [
        f"{'M' * ('role' in record)}{json.dumps(record)}\n".encode() for record in _RECORDS[target]
    ]
    runs = [lines[start : start + 4] for start in range(len(lines))]
    packed = [b"".join(map(zstandard.compress, run)) for run in runs if target is dsh]
    return [*lines, *map(b"".join, runs), *packed]


TRANSCRIPT_SEEDS = {target: _seeds(target) for target in _RECORDS}
JSON_WORDS = (
    *("\n", "\r\n", "\ufeff", "\0", "null", "true", "[]", "{}", '""', "1e999", "-1", "9" * 30),
    *("\\ud83d", "\\ude00", "\\\\", "\\u0000", "\\n", " ", '"a":1,', "[" * 60, '"text":"a",'),
    *("0001-01-01T00:00:00+23:59", "9999-12-31", "<command-name>", "compaction", "subagent"),
)
