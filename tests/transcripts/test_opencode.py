import sqlite3
import time
from contextlib import closing

import pytest

from cardkeep.limits import MAX_TRANSCRIPT_LINE_BYTES
from cardkeep.transcripts.form import NotUnderstood, Said, ToolCall
from cardkeep.transcripts.readers import READERS
from tests.support.transcripts import found, talk, transcript, uses

READER = READERS["opencode"]
ONE = ("user", "One.")


@pytest.fixture
def writer():
    writer = transcript("opencode", "/code/app")
    writer.user("One.")
    return writer


def text(words, **more):
    return {"type": "text", "text": words, **more}


def tool(status, **state):
    return {"type": "tool", "tool": "bash", "callID": "a", "state": {"status": status, **state}}


def test_parts_that_change_are_neither_lost_nor_doubled(writer):
    streaming, running = writer.message("assistant", text("", time={"start": 1}), tool("pending"))
    writer.user("Queued.")
    events = writer.read()
    for part, data in [
        (streaming, text("Tw", time={"start": 1})),
        (running, tool("running", input={"command": "ls"})),
        (running, tool("running", input={"command": "ls"}, metadata={"output": "a"})),
        (streaming, text("Two.", time={"start": 1, "end": 2})),
        (running, tool("completed", input={"command": "ls"}, output="a b")),
        (running, tool("completed", input={"command": "ls"}, output="a b", time={"compacted": 3})),
    ]:
        (before,) = found("opencode")
        writer.update(part, data)
        assert found("opencode")[0].stamp != before.stamp
        events += writer.read(events[-1].place)

    assert talk(events) == [ONE, ("user", "Queued."), ("assistant", "Two.")]
    assert uses(events) == [("bash", '{"command":"ls"}', False, "a b")]
    assert len(talk(events + writer.read())) == 3


def test_the_clients_own_parts_are_passed_over(writer):
    attached = text("<path>/a</path>\nA", synthetic=True)
    writer.message("user", text("# Memory", synthetic=True), text("A", ignored=True), attached)
    writer.message("user", text("Create or update `AGENTS.md` for this repository.\n\nThe goal is"))
    writer.message("assistant", {"type": "reasoning", "text": "Hm."})
    writer.message("assistant", text("Summary."), mode="compaction")
    writer.message("assistant", text("Summary."), summary=True)
    assert talk(writer.read()) == [ONE]
    assert uses(writer.read()) == [("read", '{"filePath":"/a"}', False, attached["text"])]


def test_what_is_said_after_an_undo_replaces_nothing(writer):
    writer.assistant("Two.")
    events = writer.read()
    with writer.database() as database:
        database.execute("DELETE FROM message WHERE rowid > 1")
        database.execute("DELETE FROM part WHERE rowid > 1")
    writer.assistant("Other.")
    events += writer.read(events[-1].place)
    assert talk(events) == [ONE, ("assistant", "Two."), ("assistant", "Other.")]


def test_only_the_session_that_grew_has_a_new_stamp(writer):
    other = transcript("opencode", "/code/app")
    before = {each.stamp for each in found("opencode")}
    other.user("Two.")
    assert [each.session for each in found("opencode") if each.stamp not in before] == [
        other.session
    ]


def test_reading_makes_and_changes_no_file(writer):
    before = writer.file.read_bytes()
    events = READER.events(found("opencode")[0], b"")
    next(events)
    assert list(writer.folder.iterdir()) == [writer.file]
    assert talk(events) == [ONE]
    assert list(writer.folder.iterdir()) == [writer.file]
    assert writer.file.read_bytes() == before


def test_the_log_is_seen_and_an_open_transaction_is_not(writer):
    with closing(sqlite3.connect(writer.file)) as client:
        client.execute("SELECT * FROM session").fetchall()
        size = writer.file.stat().st_size
        writer.assistant("Two." * 9999)
        client.execute("DELETE FROM part")
        assert writer.file.stat().st_size == size
        assert talk(writer.read()) == [ONE, ("assistant", "Two." * 9999)]


def test_a_client_that_starts_during_a_reading_makes_it_be_tried_again(writer):
    events = READER.events(found("opencode")[0], b"")
    next(events)
    writer.assistant("Two." * 9999)
    with pytest.raises(OSError, match="OpenCode's database"):
        list(events)


@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
def test_a_locked_database_is_soon_given_up(writer, mode):
    (known,) = found("opencode")
    with closing(sqlite3.connect(writer.file)) as client:
        client.executescript(f"PRAGMA journal_mode = {mode}; PRAGMA locking_mode = EXCLUSIVE")
        client.execute("BEGIN EXCLUSIVE")
        started = time.monotonic()
        for read in (lambda: found("opencode"), lambda: list(READER.events(known, b""))):
            with pytest.raises(OSError, match="locked"):
                read()
        assert time.monotonic() - started < 3
    assert talk(writer.read()) == [ONE]


def test_rows_that_are_too_large_or_no_unicode_lose_nothing_else(writer):
    huge = "x" * MAX_TRANSCRIPT_LINE_BYTES
    writer.tool("bash", {}, huge)
    writer.message("user", text("BYTE HALF"), summary={"diffs": [huge]})
    with writer.database() as database:
        mangle = "replace(replace(data, 'BYTE', CAST(x'ff' AS TEXT)), 'HALF', '\\ud83d')"
        database.execute(f"UPDATE part SET data = {mangle}")
    assert talk(writer.read()) == [ONE, ("user", "\ufffd \ufffd")]
    assert not any(isinstance(event, ToolCall) for event in writer.read())
    writer.file.unlink()


@pytest.mark.parametrize(
    "change",
    [
        "DROP TABLE part",
        "ALTER TABLE message RENAME COLUMN data TO body",
        "UPDATE message SET data = '{}'",
        """DELETE FROM message; CREATE TABLE session_message AS
           SELECT id AS session_id, 'user' AS type FROM session""",
        None,
    ],
)
def test_a_changed_format_is_reported(writer, change):
    writer.assistant("Two.")
    if change:
        with writer.database() as database:
            database.executescript(change)
    else:
        writer.file.write_bytes(b"Something else. " * 100)
    (only,) = found("opencode")
    with pytest.raises(NotUnderstood):
        list(READER.events(only, b""))


def test_another_channels_database_is_read(writer):
    writer.file.rename(writer.file.with_name("opencode-dev.db"))
    (only,) = found("opencode")
    assert [event.text for event in READER.events(only, b"") if isinstance(event, Said)] == ["One."]
