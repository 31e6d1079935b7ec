import pytest
import zstandard

from tests.support.transcripts import found, said, talk, transcript, uses

TURN = "01a2d6bc-60ae-78b3-a507-480b00e787e1"


@pytest.fixture
def writer():
    return transcript("codex", "/code/app")


def event(writer, kind, /, **payload):
    writer.line("event_msg", {"type": kind, **payload})


def test_an_archived_and_compressed_rollout_has_the_same_keys(writer):
    writer.user("One.")
    before = writer.read()
    packed = writer.folder / "archived_sessions" / f"{writer.file.name}.zst"
    packed.parent.mkdir()
    packed.write_bytes(zstandard.compress(writer.file.read_bytes()))
    writer.delete()
    writer.file = packed
    assert [each.file for each in found("codex")] == [str(packed)]
    assert writer.read(before[-1].place)[:-1] == before[:-1]


def test_an_older_rollout_and_its_fork_with_new_times_agree(writer):
    fork = writer.fork()
    fork.line("session_meta", {"id": writer.session, "cwd": "/code/app"})
    for each in (writer, fork):
        event(each, "task_started", turn_id=TURN)
        event(each, "user_message", message="<environment_context/>", kind="environment_context")
        event(each, "user_message", message="Again.")
        event(each, "user_message", message="Again.")
        event(each, "agent_message", message="Done.")

    assert talk(writer.read()) == [("user", "Again."), ("user", "Again."), ("assistant", "Done.")]
    assert [each.key for each in said(fork.read())] == [each.key for each in said(writer.read())]
    assert (fork.read()[0].session, fork.read()[0].original) == (fork.session, writer.session)


def test_the_editors_context_is_taken_off(writer):
    writer.user(
        "# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nWhy?"
    )
    writer.user("# A heading")
    assert talk(writer.read()) == [("user", "Why?"), ("user", "# A heading")]


@pytest.mark.parametrize("ends", [True, False])
def test_a_reviews_prompt_is_not_the_persons(writer, ends):
    event(writer, "entered_review_mode", turn_id=TURN)
    writer.user("Review the current changes.")
    if ends:
        writer.item({"type": "ExitedReviewMode"})
    writer.assistant("No findings.")
    writer.user("Thanks.")
    assert talk(writer.read()) == [("assistant", "No findings."), ("user", "Thanks.")]


def test_calls_from_a_script_are_given_beside_the_script(writer):
    script = {"type": "custom_tool_call", "call_id": "a", "name": "exec", "input": "run()"}
    writer.line("response_item", script)
    call = {"server": "cardkeep", "tool": "memory_read", "arguments": {"title": "A"}}
    writer.item({"type": "McpToolCall", "id": "b", "error": {"message": "No."}, **call})
    result = {"Ok": {"content": [{"type": "text", "text": "Refused."}], "isError": True}}
    event(writer, "mcp_tool_call_end", call_id="c", invocation=call, result=result)
    writer.item({"type": "CommandExecution", "id": "d", "command": "ls", "aggregated_output": "e"})
    output = [{"type": "input_text", "text": "Ran."}, {"type": "input_image", "image_url": "f"}]
    writer.line(
        "response_item", {"type": "custom_tool_call_output", "call_id": "a", "output": output}
    )

    assert uses(writer.read()) == [
        ("mcp__cardkeep__memory_read", '{"title":"A"}', True, "No."),
        ("mcp__cardkeep__memory_read", '{"title":"A"}', True, "Refused."),
        ("exec_command", '{"command":"ls","workdir":null}', False, "e"),
        ("exec", "run()", False, "Ran."),
    ]


def test_the_persons_command_in_an_older_rollout_is_a_use_of_the_shell(writer):
    text = "<user_shell_command>\n<command>\ncat a\n</command>A"
    writer.line(
        "response_item", {"type": "message", "content": [{"type": "input_text", "text": text}]}
    )
    assert uses(writer.read()) == [("exec_command", '{"command":"cat a"}', False, "A")]


def test_a_chore_without_a_parent_is_no_conversation(writer):
    writer.delete()
    writer.line("session_meta", {"id": "a", "source": {"subagent": "memory_consolidation"}})
    writer.user("Consolidate.")
    assert talk(writer.read()) == []
