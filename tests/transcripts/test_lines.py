"""Files of JSON lines that are half written, damaged, rewritten, compressed or huge."""

import io
import tracemalloc

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkeep.limits import MAX_TRANSCRIPT_LINE_BYTES, MIB
from cardkeep.transcripts.form import NotUnderstood, ToolResult
from cardkeep.transcripts.lines import Position, lines
from tests.support.transcripts import Writer, plain, said, talk, transcript
from tests.transcripts.test_readers import content, quick, steps, take

each_client = pytest.mark.parametrize("client", ["claude-code", "codex", "dsh", "gemini-cli"])
FRAME = zstandard.ZstdCompressor(write_checksum=True).compress(b'{"a": 1, "b": 2}\n')
BOTH = [("user", "One."), ("assistant", "Two.")]


def unpacked(writer):
    if writer.client != "dsh":
        return writer.file.read_bytes()
    with zstandard.open(writer.file) as file:
        return file.read()


def rewrite(writer, data):
    writer.file.write_bytes(b"")
    writer.append_bytes(data)


def conversation(client):
    writer = transcript(client, "/code/app")
    writer.user("One.")
    writer.assistant("Two.")
    return writer


@each_client
@quick
@given(steps=steps, cuts=st.lists(st.floats(0, 1), max_size=6))
def test_a_file_may_be_read_at_any_byte_of_its_growth(client, steps, cuts):
    writer = transcript(client, "/code/app")
    for step in steps:
        take(writer, *step)
    whole, data = writer.read(), writer.file.read_bytes()
    pieces, place = [], b""
    for cut in [*sorted(cuts), 1]:
        writer.file.write_bytes(data[: round(cut * len(data))])
        pieces += writer.read(place)
        place = pieces[-1].place
    assert content(pieces) == content(whole)


@each_client
@pytest.mark.parametrize(
    "change",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
        lambda data: data.replace(b"\n", b'\n{"type":"user","mess\n\n[1]\nnull\n\xff\n'),
        lambda data: data.replace(b"\n", b'\n{"type":"new","payload":1,"message":[]}\n'),
        lambda data: data.replace(b"\n", b"\n\0\0\0"),
        lambda data: data + b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}\n",
    ],
    ids=["bom", "crlf", "no-last-break", "damage", "unknown", "zeros", "deep"],
)
def test_odd_bytes_and_lines_change_nothing(client, change):
    writer = conversation(client)
    before = writer.read()
    rewrite(writer, change(unpacked(writer)))
    assert plain(writer.read()) == plain(before)
    assert talk(before) == BOTH


@each_client
def test_what_is_no_unicode_does_not_lose_the_line(client):
    writer = transcript(client, "/code/app")
    writer.user("a\ud83d b\ude00 \\ud83d PAIR BYTE")
    writer.tool("Bash", {"command": "\ud83d"}, "BYTE\ud83d")
    data = unpacked(writer).replace(b"BYTE", b"\xff").replace(b"PAIR", rb"\ud83d\ude00")
    rewrite(writer, data)

    _, message, _, result, _ = writer.read()

    assert message.text == "a\ufffd b\ufffd \\ud83d 😀 \ufffd"
    assert result.text() == "\ufffd\ufffd"


@each_client
@pytest.mark.parametrize("how", ["same size", "longer", "shorter", "replaced"])
def test_a_rewritten_file_is_read_from_its_start(client, how):
    writer = conversation(client)
    start = unpacked(writer)
    writer.user("Three.")
    before, data = writer.read(), unpacked(writer)
    if how == "replaced":
        writer.file.rename(writer.file.with_name("old"))
    changed = data.replace(b"Three.", b"Other." if how == "same size" else b"Other words.")
    rewrite(writer, {"shorter": start, "replaced": data}.get(how, changed))

    after = writer.read(before[-1].place)

    assert content(after) == content(writer.read())
    assert said(after)[:2] == said(before)[:2]


@each_client
def test_a_line_of_100_mb_is_passed_over_in_bounded_memory(client):
    writer = transcript(client, "/code/app")
    writer.user("One.")
    writer.tool("Bash", {}, "HUGE")
    writer.assistant("Two.")
    start, _, end = unpacked(writer).rpartition(b"HUGE")
    rewrite(writer, start)
    for _ in range(100):
        writer.append_bytes(b"x" * MIB)

    tracemalloc.start()
    try:
        events = writer.read()
        writer.append_bytes(end)
        events += writer.read(events[-1].place)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        writer.delete()

    assert talk(events) == BOTH
    assert [event.text() for event in events if isinstance(event, ToolResult)][-1] == ""
    assert peak < MAX_TRANSCRIPT_LINE_BYTES + 4 * MIB


@each_client
def test_a_changed_format_is_reported_without_its_text(client):
    writer = transcript(client, "/code/app")
    strange = {"kind": "turn", "words": "walrus"}
    writer.append(*[strange] * 10)
    place = writer.read()[-1].place
    writer.append(*[strange] * 50)
    with pytest.raises(NotUnderstood) as caught:
        writer.read(place)
    assert "walrus" not in str(caught.value)

    writer.file.write_bytes(b"")
    writer.append(*[strange] * 3)
    with pytest.raises(NotUnderstood):
        writer.read()


@each_client
def test_unknown_lines_do_no_harm_beside_known_messages(client):
    writer = conversation(client)
    writer.append(*[{"type": "new"}] * 200)
    assert talk(writer.read()) == BOTH


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.sampled_from([b"\n", b"a", b"bc\n"]), st.sampled_from([1, 3, 9]))))
def test_frames_need_not_end_with_lines(tmp_path_factory, pieces):
    frames = [piece * count for piece, count in pieces]
    path = tmp_path_factory.getbasetemp() / "frames"
    path.write_bytes(b"".join(map(zstandard.compress, frames)))
    expected = [line for line in io.BytesIO(b"".join(frames)) if line.endswith(b"\n")]
    with path.open("rb") as file:
        read = list(lines(file, Position(), is_packed=True))
        assert [line for line, _ in read] == expected
        for number, (_, position) in list(enumerate(read, 1))[::7]:
            assert [line for line, _ in lines(file, position, True)] == expected[number:]


@pytest.mark.parametrize("damage", [b"rubbish", FRAME[:-7], FRAME[:-1] + b"x"], ids=len)
def test_a_damaged_frame_loses_only_itself(damage):
    writer = transcript("dsh", "/code/app")
    writer.user("One.")
    Writer.append_bytes(writer, damage)
    first = writer.read()
    writer.assistant("Two.")
    assert talk(writer.read()) == talk(first + writer.read(first[-1].place)) == BOTH


def test_a_compression_bomb_is_given_up(monkeypatch):
    monkeypatch.setattr("cardkeep.transcripts.lines.MAX_UNPACKED_BYTES", 10 * MIB)
    writer = conversation("dsh")
    writer.append_bytes(bytes(20 * MIB))
    with pytest.raises(NotUnderstood, match="unpacks"):
        writer.read()


def test_a_frame_that_asks_for_a_huge_window_is_passed_over():
    writer = transcript("dsh", "/code/app")
    writer.user("One.")
    # A header with a window of 1 GiB, and one empty block.
    Writer.append_bytes(writer, zstandard.FRAME_HEADER + b"\x00\xa0\x01\x00\x00")
    writer.assistant("Two.")
    assert talk(writer.read()) == BOTH
