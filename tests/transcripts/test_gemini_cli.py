import json
from hashlib import sha256

import pytest

from tests.support.transcripts import found, said, talk, transcript, uses

BOTH = [("user", "One."), ("assistant", "Two.")]


@pytest.fixture
def writer():
    writer = transcript("gemini-cli", "/code/app")
    writer.user("One.")
    writer.assistant("Two.")
    return writer


def parts(*texts):
    return [{"text": text} for text in texts]


@pytest.mark.parametrize("is_compaction", [True, False])
def test_a_history_that_is_written_again_is_not_said_again(writer, is_compaction):
    summary = [("user", "Summary."), ("gemini", "Got it. Thanks for the additional context!")]
    events = writer.read()
    for kind, text in [*summary * is_compaction, ("user", "One."), ("gemini", "Two.")] * 2:
        writer.line(kind, parts(text), time=1_800_000_000)
        events += writer.read(events[-1].place)
    writer.append({"$patch": {"removeIds": ["a"]}})
    writer.user("One.", time=1_800_000_000)
    events += writer.read(events[-1].place)
    assert talk(events) == talk(writer.read()) == [*BOTH, ("user", "One.")]


def test_the_last_line_of_a_message_wins(writer):
    writer.line("gemini", "Thr", name="a", model="m")
    writer.line("gemini", "Three.", name="a", model="m")
    assert talk(writer.read()) == [*BOTH, ("assistant", "Three.")]


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("user", parts("<session_context>a</session_context>", "<hook_context>b</hook_context>")),
        ("user", parts("Here is the user's editor context as a JSON object.")),
        ("user", "Please continue."),
        ("user", parts("System: Potential loop detected.")),
        ("gemini", parts("[The previous response was interrupted before it completed.]")),
        ("gemini", [{"text": "Binary content received.", "thought": True}]),
        ("info", "Request cancelled."),
        ("error", "[API Error]"),
    ],
)
def test_the_clients_own_messages_are_passed_over(writer, kind, content):
    writer.user("Before.")
    writer.line(kind, content)
    writer.user("After.")
    assert talk(writer.read()) == [*BOTH, ("user", "Before."), ("user", "After.")]


def test_what_was_typed_is_told_from_what_it_brought_in(writer):
    files = ("\n--- Content from referenced files ---", "\nContent from @a:\n", "A", "--- End")
    writer.line("user", parts("See @a", *files))
    writer.line("user", parts("A command's long prompt."), displayContent=parts("/plan it"))
    writer.line("user", parts("I ran the following shell command:\n```sh\ncat b\n```\nB"))
    assert talk(writer.read()) == [*BOTH, ("user", "See @a"), ("user", "/plan it")]
    assert uses(writer.read()) == [
        ("read_file", '{"file_path":"a"}', False, "A"),
        ("run_shell_command", '{"command":"cat b"}', False, "B"),
    ]


def test_an_older_chat_is_one_object_in_a_folder_named_by_a_hash(writer):
    before = said(writer.read())
    first, *records = map(json.loads, writer.file.read_text("utf-8").splitlines())
    messages = [record for record in records if "id" in record]
    writer.delete()
    writer.file = writer.folder / sha256(b"/code/app").hexdigest() / "chats" / "session-a.json"
    writer.file.parent.mkdir(parents=True)
    (writer.folder.parent / "projects.json").write_text('{"projects": {"/code/app": "app"}}')
    short, whole = (json.dumps(first | {"messages": messages[:n]}, indent=2) for n in (1, 2))
    events, place = [], b""
    for text in (short, whole[:-30], whole):
        writer.file.write_text(text)
        events += writer.read(place)
        place = events[-1].place

    assert len(found("gemini-cli")) == 1
    assert (events[0].session, events[0].folder) == (writer.session, "/code/app")
    assert said(events) == before
    assert said(writer.read(place)) == []


def test_a_message_without_a_time_keeps_its_key_over_a_bookmark(writer):
    writer.append({"id": "a", "type": "gemini", "content": "Thr"})
    events = writer.read()
    writer.append({"id": "a", "type": "gemini", "content": "Three."})
    assert talk(events + writer.read(events[-1].place)) == [*BOTH, ("assistant", "Three.")]
