import pytest

from cardkeep.transcripts.form import Header
from tests.support.transcripts import found, said, talk, transcript, uses


@pytest.fixture
def writer():
    return transcript("claude-code", "/code/app")


def attach(writer, name, **attachment):
    writer.append({"type": "attachment", "uuid": name, "attachment": attachment})


@pytest.mark.parametrize(
    ("content", "more"),
    [
        ("Summary.", {"isCompactSummary": True}),
        ("A skill's text.", {"isMeta": True}),
        ("A sub-agent's task.", {"isSidechain": True}),
        ("It finished.", {"origin": {"kind": "task-notification"}}),
        ("<task-notification>\n<task-id>a</task-id>", {}),
        ("<command-message>init</command-message>", {}),
        ("<local-command-stdout>Compacted</local-command-stdout>", {}),
        ("<system-reminder>Be brief.</system-reminder>", {}),
        ([{"type": "text", "text": "[Request interrupted by user for tool use]"}], {}),
    ],
)
def test_the_clients_own_messages_are_not_the_persons(writer, content, more):
    writer.user("One.")
    writer.line("user", content, **more)
    assert talk(writer.read()) == [("user", "One.")]


def test_context_is_taken_out_of_a_message(writer):
    blocks = [
        {"type": "text", "text": "<ide_opened_file>a.py</ide_opened_file>"},
        {"type": "image", "source": {"data": "AAAA"}},
        {"type": "text", "text": "Why <b>this</b>?\n<system-reminder>\nNo.\n</system-reminder>"},
    ]
    writer.line("user", blocks)
    assert talk(writer.read()) == [("user", "Why <b>this</b>?")]


def test_thinking_and_errors_are_not_the_models_words(writer):
    writer.line("assistant", [{"type": "thinking", "thinking": "Hm."}])
    writer.line("assistant", "API Error: 500", isApiErrorMessage=True)
    stock = {"model": "<synthetic>", "content": "No response requested."}
    writer.line("assistant", "", message=stock)
    assert talk(writer.read()) == []


def test_a_prompt_typed_during_a_turn_is_kept_and_a_queued_notice_is_not(writer):
    attach(writer, "a", type="queued_command", prompt="Also this.", commandMode="prompt")
    attach(writer, "b", type="queued_command", prompt="Done.", commandMode="task-notification")
    assert talk(writer.read()) == [("user", "Also this.")]


def test_the_persons_commands_and_files_count_as_uses_of_tools(writer):
    writer.user("<bash-input>cat a</bash-input>")
    writer.user("<bash-stdout>A</bash-stdout>")
    attach(writer, "b", type="file", filename="/b", content={"type": "text", "text": "B"})
    assert talk(writer.read()) == []
    assert uses(writer.read()) == [
        ("Bash", '{"command":"cat a"}', False, "<bash-stdout>A</bash-stdout>"),
        ("Read", '{"file_path":"/b"}', False, "B"),
    ]


def test_a_new_folder_gives_a_new_header(writer):
    writer.user("One.")
    writer.line("user", "Two.", cwd="/code/other")
    assert writer.read()[2] == Header(writer.session, "/code/other")


def test_a_fork_with_new_ids_names_the_old_ones(writer):
    name = "a2caa884-8c4e-4523-b833-75be01719b3e"
    writer.line("user", "One.", name=name)
    fork = transcript("claude-code", "/code/app")
    fork.line("user", "One.", forkedFrom={"sessionId": writer.session, "messageUuid": name})
    ((one,), (copy,)) = said(writer.read()), said(fork.read())
    assert (copy.key, copy.is_copy) == (one.key, True)


@pytest.mark.parametrize("place", ["agent-a.jsonl", "{}/subagents/workflows/w/agent-a.jsonl"])
def test_sub_agents_are_known_in_other_places(writer, place):
    helper = writer.subagent()
    helper.user("Count.")
    file = writer.file.parent / place.format(writer.session)
    file.parent.mkdir(parents=True, exist_ok=True)
    helper.file = helper.file.rename(file)
    assert len(found("claude-code")) == 2
    assert helper.read()[0] == Header("a", "/code/app", writer.session)
