"""Gemini CLI's chats: `tmp/NAME/chats/session-TIME-ID.jsonl`, or `.json` from older versions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from cardkeep.limits import KIB, MAX_TRANSCRIPT_LINE_BYTES, MIB
from cardkeep.system.agent_folders import gemini_folder
from cardkeep.transcripts.form import (
    Event,
    NotUnderstood,
    Role,
    Said,
    ToolCall,
    ToolResult,
    Unsaid,
)
from cardkeep.transcripts.json_lines import LineReader, LineState
from cardkeep.transcripts.lines import Position
from cardkeep.transcripts.values import (
    NOTHING,
    as_json,
    constant,
    decode,
    digest,
    is_object,
    lazy_arguments,
    lazy_result,
    paragraphs,
    seconds,
    valid_name,
    without_elements,
)

_AFTER_SUMMARY = "Got it. Thanks for the additional context!"
_INTERRUPTED = "[The previous response was interrupted before it completed.]"
_INJECTED = ("hook_context", "session_context", "loaded_context", "state_snapshot")
_CLIENTS_OWN = re.compile(
    r"<session_context>|\[System: |System: (Potential loop|Please continue)|Please continue\.$"
    r"|Here is (the|a summary of changes in the) user's editor context"
)
_EXPANSION = "--- Content from referenced "
_EXPANDED_FILE = re.compile(r"Content from @(.+):")
_SHELL = re.compile(r"I ran the following shell command:\n```sh\n(.*?)\n```\n(.*)", re.DOTALL)
_ENDED = {"success": False, "error": True, "cancelled": True}
_REMEMBERED = 64
_BURST_SECONDS = 2


class _Part(Struct, rename="camel"):
    text: str = ""
    thought: bool | str | None = None
    function_call: Raw = NOTHING
    function_response: Raw = NOTHING


class _Call(Struct):
    name: str
    id: str = ""
    args: Raw = NOTHING
    status: str = ""
    result: Raw = NOTHING


_Content = str | _Part | list[_Part | str] | None


class _Line(Struct, rename="camel"):
    id: str = ""
    type: str = ""
    timestamp: str | float | None = None
    content: _Content = None
    display_content: _Content = None
    model: str | None = None
    tool_calls: list[_Call] | None = None
    session_id: str = ""
    kind: str | None = None
    messages: list[Raw] = field(default_factory=list)
    set: Raw = field(default=NOTHING, name="$set")
    patch: Raw = field(default=NOTHING, name="$patch")
    rewind: Raw = field(default=NOTHING, name="$rewindTo")


class _Projects(Struct):
    projects: dict[str, str] = field(default_factory=dict)


class _State(LineState):
    times: dict[str, float] = field(default_factory=dict)
    """When the latest messages were first written. Each is written again whenever it grows."""
    calls: dict[str, bool] = field(default_factory=dict)
    """Whether each of the latest calls has had its result."""
    question: str = ""
    """The key of the latest message, if that was the person's."""
    answer: str = ""
    """A hash of the model's latest message."""
    names_models: bool = False
    repeating: float | None = None
    """The time of the latest line, while the client writes its history out again."""


_LINE, _PROJECTS = Decoder(_Line), Decoder(_Projects)


class GeminiReader(LineReader[_State]):
    """The reader of Gemini CLI's chats."""

    client = "gemini-cli"
    patterns: tuple[str, ...] = (
        "*/chats/session-*.jsonl",
        "*/chats/session-*.json",
        "*/chats/*/*.jsonl",
    )
    result_id = re.compile(rb'"user","content":\[\{"functionResponse":\{"id":"([\w-]+)"')

    def folder(self) -> Path:
        return gemini_folder() / "tmp"

    def begin(self, file: Path) -> _State:
        is_nested = file.parent.parent.name == "chats" != file.parent.name
        project = file.parents[2 if is_nested else 1]
        parent = valid_name(file.parent.name) if is_nested else ""
        return _State(session=valid_name(file.stem), folder=_root(project), parent=parent)

    def records(
        self, file: BinaryIO, name: str, since: Position
    ) -> Iterator[tuple[bytes, Position]]:
        if not name.endswith(".json"):
            yield from super().records(file, name, since)
            return
        # One object with all messages, which is written anew for each.
        file.seek(0)
        whole = file.read(MAX_TRANSCRIPT_LINE_BYTES + 1)
        if len(whole) > MAX_TRANSCRIPT_LINE_BYTES:
            raise NotUnderstood("it is too large for a chat in the older format")
        if not since.end and is_object(whole):
            yield whole, Position(len(whole), 0, len(whole))

    def read(self, line: bytes, state: _State) -> Iterator[Event]:
        found = decode(_LINE, line) or _Line()
        if not found.session_id or found.type:
            yield from _record(found, state)
            return
        state.is_familiar = True
        state.session = found.session_id
        if found.kind == "subagent":
            state.parent = state.parent or state.session
        for message in found.messages:
            yield from _record(decode(_LINE, message) or _Line(), state)


def _root(project: Path) -> str:
    """The working folder that a project's folder of chats stands for, if that can be told."""
    with suppress(OSError), open(project / ".project_root", "rb") as file:
        return file.read(32 * KIB).decode("utf-8-sig", "replace").strip()
    with suppress(OSError), open(project.parent.parent / "projects.json", "rb") as file:
        listed = decode(_PROJECTS, file.read(4 * MIB)) or _Projects()
        for root, name in listed.projects.items():
            # Older versions named the folder by a hash.
            if project.name in (name, sha256(root.encode()).hexdigest()):
                return root
    return ""


def _record(line: _Line, state: _State) -> Iterator[Event]:
    if line.type in ("user", "gemini") and (line.content is not None or line.tool_calls):
        state.has_messages = True
        yield from _message(line, state)
    elif line.patch is not NOTHING or line.rewind is not NOTHING:
        state.repeating, state.question = None, ""
    elif line.type == "info" and line.id.startswith("import-"):
        state.forked = seconds(line.timestamp)
    elif line.set is NOTHING and line.type not in ("info", "error", "warning"):
        state.unknown_lines += 1


def _message(line: _Line, state: _State) -> Iterator[Event]:
    """The events of a message, unless it is part of a history that is written out again.

    That follows a compaction, for one. The repeated messages have new ids and times, those of the
    model do not name it, and a `$patch` then removes the originals.
    """
    time = seconds(line.timestamp)
    is_live = bool(line.model) or (line.type == "gemini" and isinstance(line.content, str))
    if state.repeating is not None and not is_live and _is_burst(state.repeating, time):
        state.repeating = time
        return
    state.repeating = None
    if line.id:
        time = state.times.setdefault(line.id, time)
        _trim(state.times)
    parts = _parts(line.content)
    role: Role = "user" if line.type == "user" else "assistant"
    key = digest(line.id or _spoken(parts), time, role)
    question, state.question = state.question, ""
    if role == "user":
        if any(part.function_response is not NOTHING for part in parts):
            return
        if text := _typed(_parts(line.display_content) or parts):
            state.question = key
            yield Said(key, role, time, text)
        yield from _brought_in(key, parts)
        return
    text = _spoken(parts)
    is_summary = text == _AFTER_SUMMARY and not line.model
    has_content = text or any(part.function_call is not NOTHING for part in parts)
    if text == _INTERRUPTED:
        return
    if is_summary or (state.names_models and not is_live and has_content):
        state.repeating = time
        if question and not state.parent and (is_summary or _is_burst(state.time, time)):
            yield Unsaid(question)
        return
    state.names_models |= bool(line.model)
    if (answer := digest(key, text)) != state.answer:
        state.answer = answer
        yield Said(key, role, time, text)
    for number, call in enumerate(line.tool_calls or ()):
        yield from _tool(call, call.id or f"{key}-{number}", key, state)


def _is_burst(earlier: float, later: float) -> bool:
    return 0 <= later - earlier < _BURST_SECONDS


def _tool(call: _Call, name: str, message: str, state: _State) -> Iterator[Event]:
    seen = digest(message, name)
    if seen not in state.calls:
        state.calls[seen] = False
        yield ToolCall(name, call.name, lazy_arguments(call.args))
    if not state.calls[seen] and (call.status in _ENDED or call.result != NOTHING):
        state.calls[seen] = True
        yield ToolResult(name, _ENDED.get(call.status, False), lazy_result(call.result))
    _trim(state.calls)


def _brought_in(key: str, parts: list[_Part]) -> Iterator[Event]:
    """What the person brought in with `!command` or `@file`, as uses of tools."""
    for number, part in enumerate(parts):
        if found := _SHELL.match(part.text):
            name, arguments, result = "run_shell_command", {"command": found[1]}, found[2]
        elif (found := _EXPANDED_FILE.fullmatch(part.text.strip())) and parts[number + 1 :]:
            name, arguments, result = "read_file", {"file_path": found[1]}, parts[number + 1].text
        else:
            continue
        yield ToolCall(f"{key}-{number}", name, constant(as_json(arguments)))
        yield ToolResult(f"{key}-{number}", False, constant(result))


def _trim(latest: dict[str, float] | dict[str, bool]) -> None:
    if len(latest) > _REMEMBERED:
        del latest[next(iter(latest))]


def _parts(content: _Content) -> list[_Part]:
    listed = content if isinstance(content, list) else [content]
    return [_Part(part) if isinstance(part, str) else part for part in listed if part]


def _spoken(parts: list[_Part]) -> str:
    return "".join(part.text for part in parts if not part.thought).strip()


def _typed(parts: list[_Part]) -> str:
    """What the person wrote, of the parts of a message of theirs."""
    texts = []
    for part in parts:
        text, expansion, _ = without_elements(part.text, *_INJECTED).partition(_EXPANSION)
        if not _CLIENTS_OWN.match(text) and not _SHELL.match(text):
            texts.append(text)
        if expansion:
            break
    return paragraphs(texts)
