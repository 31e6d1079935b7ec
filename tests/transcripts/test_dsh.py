import pytest
import zstandard

from cardkeep.transcripts.form import Header, NotUnderstood
from tests.support.transcripts import found, talk, transcript, uses

TEXT = [{"type": "text", "text": "Words."}]


@pytest.fixture
def writer():
    return transcript("dsh", "/code/app")


def test_only_the_persons_and_the_models_own_words_are_said(writer):
    for kind in ("cardkeep", "runtime-context", "compact-checkpoint", "subagent-settled"):
        writer.line("user/message", {"content": TEXT, "source": {"kind": kind}})
    replacing = {"op": "replace", "start": 1, "end": 1}
    writer.line("user/message", {"content": TEXT, "source": {"kind": "user"}}, surfaceOp=replacing)
    blocks = [{"type": "reasoning", "text": "Hm."}, *TEXT]
    writer.line("assistant/message", {"message": {"content": blocks}})
    assert talk(writer.read()) == [("assistant", "Words.")]


def test_a_call_from_a_script_is_given(writer):
    call = {"subCallId": "a", "name": "memory_read", "arguments": {"title": "A"}}
    writer.line("tool/ptc-dispatch-start", call)
    writer.line("tool/ptc-dispatch", call | {"isError": False, "content": TEXT})
    assert uses(writer.read()) == [("memory_read", '{"title":"A"}', False, "Words.")]


def test_a_new_folder_gives_a_new_header(writer):
    writer.user("One.")
    writer.line("working-directory/change", {"cwd": "/code/other"})
    writer.user("Two.")
    assert writer.read()[2] == Header(writer.session, "/code/other")


def test_a_log_may_be_plain(writer):
    writer.user("One.")
    with zstandard.open(writer.file) as file:
        writer.file = writer.file.with_suffix("")
        writer.file.write_bytes(file.read())
    assert len(found("dsh")) == 2
    assert talk(writer.read()) == [("user", "One.")]


def test_a_newer_version_is_reported_and_an_older_left_alone(writer):
    writer.user("One.")
    writer.file.with_name("session.v3.jsonl.zstd").write_bytes(writer.file.read_bytes())
    writer.file = writer.file.rename(writer.file.with_name("session.v5.jsonl.zstd"))
    assert [each.file for each in found("dsh")] == [str(writer.file)]
    with pytest.raises(NotUnderstood, match="newer"):
        writer.read()


def test_another_compression_is_reported(writer):
    writer.file.write_bytes(b"\x1f\x8b\x08" + bytes(50))
    with pytest.raises(NotUnderstood, match="Zstandard"):
        writer.read()
