"""What holds for every client's reader."""

import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cardkeep.limits import MIB
from cardkeep.transcripts.form import Bookmark, Header, Said
from cardkeep.transcripts.readers import READERS
from tests.support.transcripts import found, plain, said, talk, transcript, uses

pytestmark = pytest.mark.parametrize("client", READERS)
quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.differing_executors],
)
texts = (
    st.text('ab 字😀"\\\n\r\u2028{}\0', min_size=1, max_size=12).filter(str.strip).map(str.strip)
)
steps = st.lists(st.tuples(st.sampled_from(["user", "assistant", "tool"]), texts), max_size=10)


def take(writer, kind, text):
    if kind == "tool":
        writer.tool("memory_read", {"title": text}, text, failed="a" in text)
    else:
        getattr(writer, kind)(text, time=1_800_000_000)


def content(events):
    return plain(event for event in events if not isinstance(event, Header))


@quick
@given(steps=steps)
def test_all_that_is_said_and_done_is_read_once_whenever_it_is_read(client, steps):
    writer = transcript(client, "/code/app")
    pieces = writer.read()
    for step in steps:
        take(writer, *step)
        pieces += writer.read(pieces[-1].place)

    assert content(pieces) == content(writer.read())
    assert talk(pieces) == [step for step in steps if step[0] != "tool"]
    assert [(name, json.loads(given), *rest) for name, given, *rest in uses(pieces)] == [
        (f"{writer.prefix}memory_read", {"title": text}, "a" in text, text)
        for kind, text in steps
        if kind == "tool"
    ]
    assert content(writer.read(pieces[-1].place)) == []


@quick
@given(steps=steps)
def test_a_fork_has_the_keys_of_its_original_and_then_its_own(client, steps):
    original = transcript(client, "/code/app")
    original.user("Start.")
    for kind, text in steps:
        getattr(original, kind)(*(("Bash", {}, text) if kind == "tool" else (text,)))
    fork = original.fork()
    for writer in (original, fork):
        writer.user("Go on.")

    (*before, last), (*copies, own) = said(original.read()), said(fork.read())

    assert copies == [message._replace(is_copy=True) for message in before]
    assert own.key != last.key
    assert not any(message.is_copy for message in (*before, last, own))


def test_the_same_words_in_two_conversations_have_two_keys(client):
    one, other = transcript(client, "/code/app"), transcript(client, "/code/app")
    for writer in (one, other):
        writer.user("Yes.")
        writer.assistant("Done.", time=1_900_000_000)
    assert len(said(one.read() + other.read())) == 4


def test_a_sub_agent_gives_its_tools_and_no_words(client):
    parent = transcript(client, "/code/应用")
    helper = parent.subagent()
    helper.user("Count the spoons.")
    helper.tool("memory_read", {}, "Six.")
    helper.assistant("Six spoons.")

    events = helper.read()

    assert events[0] == Header(helper.session, "/code/应用", parent.session)
    assert (said(events), len(uses(events)), len(found(client))) == ([], 1, 2)


def test_the_stamp_changes_only_with_the_transcript(client):
    writer = transcript(client, "/code/app")
    writer.user("One.")
    (before,), (again,) = found(client), found(client)
    writer.assistant("Two.")
    assert before.stamp == again.stamp != found(client)[0].stamp


def test_a_long_run_has_bookmarks_to_go_on_from_and_they_hold_no_text(client):
    writer = transcript(client, "/code/app")
    for number in range(9):
        writer.user(f"walrus {number}")
        writer.tool("Bash", {"command": "walrus"}, "walrus " * (MIB // 7))
    events = writer.read()
    marks = [number for number, event in enumerate(events) if isinstance(event, Bookmark)]

    assert 3 <= len(marks) <= 8
    for number in marks:
        rest = writer.read(events[number].place)
        assert rest[0] == Header(writer.session, "/code/app")
        assert content(rest) == content(events[number:])
        assert b"walrus" not in events[number].place


@pytest.mark.parametrize("place", [b"\xc1", b"\x93\x01\x02\x03", b"{}"])
def test_a_bookmark_that_makes_no_sense_leads_to_the_start(client, place):
    writer = transcript(client, "/code/app")
    writer.user("One.")
    assert talk(writer.read(place)) == [("user", "One.")]


def test_an_empty_file_is_no_changed_format_and_a_missing_one_may_return(client):
    writer = transcript(client, "/code/app")
    reader, (known,) = READERS[client], found(client)
    writer.file.write_bytes(b"")
    events = [event for each in found(client) for event in reader.events(each, b"")]
    assert not any(isinstance(event, Said) for event in events)

    shutil.rmtree(reader.folder())
    with pytest.raises(FileNotFoundError):
        reader.transcripts(writer.file)
    with pytest.raises(FileNotFoundError):
        list(reader.events(known, b""))
