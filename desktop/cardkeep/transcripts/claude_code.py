"""Claude Code's transcripts: `projects/SLUG/SESSION.jsonl`, with sub-agents' in `SESSION/`."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Raw, Struct
from msgspec.json import Decoder

from cardkeep.system.agent_folders import claude_code_folder
from cardkeep.transcripts.form import Event, Role, Said, ToolCall, ToolResult
from cardkeep.transcripts.json_lines import LineReader, LineState
from cardkeep.transcripts.values import (
    NOTHING,
    as_json,
    constant,
    decode,
    digest,
    is_uuid,
    lazy_arguments,
    lazy_result,
    paragraphs,
    seconds,
    valid_name,
    without_elements,
)

_BOOKKEEPING = {"system", "summary", "progress", "file-history-snapshot", "queue-operation"}
_CALLS = {"tool_use", "server_tool_use", "mcp_tool_use"}
_INJECTED = (
    *("system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics"),
    *("user-prompt-submit-hook", "session-start-hook"),
)
_CLIENTS_OWN = re.compile(
    r"<(command-|local-command-|bash-|(task-notification|teammate-message|tick|channel)[ >])"
    r"|\[Request interrupted by user|\[Image: (source:|original) "
)
_SHELL_INPUT, _SHELL_OUTPUT = "<bash-input>", ("<bash-stdout>", "<bash-stderr>")


class _Block(Struct):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Raw = NOTHING
    tool_use_id: str = ""
    content: Raw = NOTHING
    is_error: bool | None = None


class _Message(Struct):
    content: str | list[_Block]
    model: str | None = None


class _Origin(Struct):
    kind: str = "human"


class _Attachment(Struct, rename="camel"):
    type: str = ""
    prompt: str | list[_Block] = ""
    command_mode: str | None = None
    origin: _Origin | None = None
    is_meta: bool | None = None
    filename: str = ""
    content: Raw = NOTHING


class _Fork(Struct, rename="camel"):
    message_uuid: str = ""


class _Line(Struct, rename="camel"):
    type: str
    uuid: str = ""
    timestamp: str | float | None = None
    cwd: str | None = None
    session_id: str | None = None
    message: _Message | None = None
    attachment: _Attachment | None = None
    origin: _Origin | None = None
    forked_from: _Fork | None = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_visible_in_transcript_only: bool | None = None
    is_api_error_message: bool | None = None


class _State(LineState):
    shell_call: str = ""
    """The id given to the person's latest `!` command."""


_LINE = Decoder(_Line)


class ClaudeCodeReader(LineReader[_State]):
    """The reader of Claude Code's transcripts."""

    client = "claude-code"
    patterns: tuple[str, ...] = (
        "*/*.jsonl",
        "*/*/subagents/*.jsonl",
        "*/*/subagents/*/*/agent-*.jsonl",
    )
    result_id = re.compile(rb'"tool_use_id": ?"([\w-]+)"')

    def folder(self) -> Path:
        return claude_code_folder() / "projects"

    def begin(self, file: Path) -> _State:
        # A copied line may name the session that it came from, so the file's name decides.
        folders = (folder for folder in file.parents[:3:2] if folder.name == "subagents")
        parent = next((folder.parent.name for folder in folders), "")
        session = file.stem.removeprefix("agent-")
        return _State(session=valid_name(session), parent=valid_name(parent))

    def read(self, line: bytes, state: _State) -> Iterator[Event]:
        found = decode(_LINE, line)
        if found is None:
            state.unknown_lines += 1
        elif found.message and found.type in ("user", "assistant"):
            _follow(found, state)
            yield from _message(found, found.message, state)
        elif found.attachment:
            state.is_familiar = True
            yield from _attachment(found, found.attachment, state)
        elif found.type in _BOOKKEEPING or (found.session_id and not found.timestamp):
            if found.type == "queue-operation" and not (state.forked or state.has_messages):
                state.forked = seconds(found.timestamp)  # The first prompt precedes any copies.
            state.is_familiar = True
        else:
            state.unknown_lines += 1


def _follow(line: _Line, state: _State) -> None:
    # Older versions put a sub-agent's file beside its parent's.
    if line.is_sidechain and not state.has_messages and line.session_id != state.session:
        state.parent = state.parent or line.session_id or ""
    state.has_messages = True
    state.folder = line.cwd or state.folder


def _message(line: _Line, message: _Message, state: _State) -> Iterator[Event]:
    texts = _texts(message.content)
    if line.type == "assistant":
        if message.model != "<synthetic>" and not line.is_api_error_message:
            yield from _said(line, "assistant", paragraphs(texts), state)
    elif texts and texts[-1].startswith((_SHELL_INPUT, *_SHELL_OUTPUT)):
        yield from _shell(line, texts[-1], state)
    elif _is_human(line.origin):
        yield from _said(line, "user", _typed(texts), state)
    for block in () if isinstance(message.content, str) else message.content:
        if block.type in _CALLS:
            yield ToolCall(block.id, block.name, lazy_arguments(block.input))
        elif block.tool_use_id:
            yield ToolResult(block.tool_use_id, bool(block.is_error), lazy_result(block.content))


def _attachment(line: _Line, attachment: _Attachment, state: _State) -> Iterator[Event]:
    if attachment.type == "queued_command":  # What was typed while the model worked.
        is_prompt = attachment.command_mode in (None, "prompt") and not attachment.is_meta
        if is_prompt and _is_human(attachment.origin):
            _follow(line, state)
            yield from _said(line, "user", _typed(_texts(attachment.prompt)), state)
    elif attachment.type == "file":  # What `@name` brought in, which counts as read.
        _follow(line, state)
        yield ToolCall(line.uuid, "Read", constant(as_json({"file_path": attachment.filename})))
        yield ToolResult(line.uuid, False, lazy_result(attachment.content))


def _shell(line: _Line, text: str, state: _State) -> Iterator[Event]:
    """A command that the person ran with `!`, or its output, as a use of the shell tool."""
    if text.startswith(_SHELL_INPUT):
        state.shell_call = line.uuid
        command, _, text = text.removeprefix(_SHELL_INPUT).partition("</bash-input>")
        yield ToolCall(line.uuid, "Bash", constant(as_json({"command": command})))
    if text.strip():
        yield ToolResult(state.shell_call, False, constant(text))


def _said(line: _Line, role: Role, text: str, state: _State) -> Iterator[Said]:
    is_summary = line.is_compact_summary or line.is_visible_in_transcript_only
    if not text or is_summary or line.is_meta or line.is_sidechain:
        return
    time = seconds(line.timestamp)
    name = (line.forked_from and line.forked_from.message_uuid) or line.uuid
    is_elsewhere = is_uuid(state.session) and line.session_id not in (None, state.session)
    key = digest(name, 0 if is_uuid(name) else time, role, text)
    yield Said(key, role, time, text, is_elsewhere or line.forked_from is not None)


def _is_human(origin: _Origin | None) -> bool:
    return origin is None or origin.kind == "human"


def _texts(content: str | list[_Block]) -> list[str]:
    if isinstance(content, str):
        return [content]
    return [block.text for block in content if block.type == "text"]


def _typed(texts: list[str]) -> str:
    """What the person wrote, of the texts in a message of theirs."""
    bare = (without_elements(text, *_INJECTED) for text in texts)
    return paragraphs([text for text in bare if not _CLIENTS_OWN.match(text)])
