"""DSH's session logs: `sessions/--SLUG--/ID/session.v4.jsonl.zstd`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from cardkeep.system.agent_folders import dsh_home
from cardkeep.transcripts.form import (
    Event,
    NotUnderstood,
    Role,
    Said,
    ToolCall,
    ToolResult,
    Transcript,
)
from cardkeep.transcripts.json_lines import LineReader, LineState
from cardkeep.transcripts.values import (
    NOTHING,
    decode,
    digest,
    lazy_arguments,
    lazy_result,
    paragraphs,
    seconds,
    valid_name,
)

_VERSION = 4
_NAME = re.compile(r"session\.v(\d{1,6})\.jsonl(\.zstd)?")


class _Source(Struct, rename="camel"):
    kind: str = ""
    call_id: str = ""


class _Message(Struct, rename="camel"):
    id: str = ""
    content: Raw = NOTHING
    source: _Source | None = None
    tool_call_id: str = ""
    is_error: bool | None = None


class _Data(_Message, rename="camel"):
    """An event's data, which for the person's message is that message."""

    message: _Message | None = None
    call_id: str = ""
    sub_call_id: str = ""
    name: str = ""
    arguments: Raw = NOTHING
    cwd: str | None = None


class _Line(Struct, rename="camel"):
    type: str = ""
    seq: int | None = None
    time: float | None = None
    data: _Data = field(default_factory=_Data)
    surface_op: Any = "append"
    # Only the first line has the rest.
    id: str = ""
    version: int = _VERSION
    created_at: float | None = None
    cwd: str | None = None
    parent_session: str | None = None
    origin: str | None = None


class _Block(Struct):
    type: str = "text"
    text: str = ""


_LINE, _BLOCKS = Decoder(_Line), Decoder(list[_Block])


class DshReader(LineReader[LineState]):
    """The reader of DSH's session logs."""

    client = "dsh"
    patterns: tuple[str, ...] = ("*/*/session.v*.jsonl.zstd", "*/*/session.v*.jsonl")
    result_id = re.compile(rb'"tool/result".*?"toolCallId": ?"([\w-]+)"')

    def folder(self) -> Path:
        return dsh_home() / "sessions"

    def transcripts(self, file: Path) -> list[Transcript]:
        # DSH brings an older log up to date, in a new file, when it opens that session.
        return super().transcripts(file) if _version(file) >= _VERSION else []

    def begin(self, file: Path) -> LineState:
        _check(_version(file))
        return LineState(session=valid_name(file.parent.name))

    def read(self, line: bytes, state: LineState) -> Iterator[Event]:
        found = decode(_LINE, line) or _Line()
        data = found.data
        if found.id and found.type in ("session", "") and (found.cwd or found.created_at):
            _start(found, state)
        elif found.surface_op != "append":
            pass  # It replaces earlier events for the model, as a shortened result does.
        elif found.type == "user/message" and data.source:
            state.has_messages = True
            if data.source.kind == "user":
                yield _said(found, "user", data)
        elif found.type == "assistant/message" and data.message:
            state.has_messages = True
            yield _said(found, "assistant", data.message)
        elif found.type == "tool/call":
            yield ToolCall(data.call_id, data.name, lazy_arguments(data.arguments))
        elif found.type == "tool/result":
            result = data.message or data
            call = result.tool_call_id or (result.source or data).call_id
            yield ToolResult(call, bool(result.is_error), lazy_result(result.content))
        elif found.type == "tool/ptc-dispatch":  # A call that a script made, with its result.
            yield ToolCall(data.sub_call_id, data.name, lazy_arguments(data.arguments))
            yield ToolResult(data.sub_call_id, bool(data.is_error), lazy_result(data.content))
        elif found.type == "working-directory/change":
            state.folder = data.cwd or state.folder
        else:
            state.unknown_lines += 1


def _version(file: Path) -> int:
    found = _NAME.fullmatch(file.name)
    return int(found[1]) if found else 0


def _check(version: int) -> None:
    if version > _VERSION:
        raise NotUnderstood(f"its format is newer than version {_VERSION}")


def _start(first: _Line, state: LineState) -> None:
    _check(first.version)
    state.is_familiar = True
    state.session, state.folder = first.id, first.cwd or ""
    if first.origin == "subagent":
        state.parent = first.parent_session or first.id
    elif first.parent_session:
        state.original, state.forked = first.parent_session, seconds(first.created_at)


def _said(line: _Line, role: Role, message: _Message) -> Said:
    blocks = decode(_BLOCKS, message.content) or ()
    text = paragraphs([block.text for block in blocks if block.type == "text"])
    time = seconds(line.time)
    key = digest(message.id or line.seq, time, role, text)
    return Said(key, role, time, text)
