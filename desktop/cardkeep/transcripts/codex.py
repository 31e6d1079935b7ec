"""Codex's rollouts: `sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl`, also archived or compressed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from cardkeep.system.agent_folders import codex_home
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
)

_ROLES: dict[str, Role] = {
    "UserMessage": "user",
    "AgentMessage": "assistant",
    "Plan": "assistant",
    # Rollouts from before items have these events instead.
    "user_message": "user",
    "agent_message": "assistant",
}
_REVIEW_TURNS = {
    **dict.fromkeys(("EnteredReviewMode", "entered_review_mode"), 2),
    **dict.fromkeys(("ExitedReviewMode", "exited_review_mode"), 0),
}
_SHELL, _SHELL_WITHIN = re.compile(rb'"<user_shell_command>'), 80
_CALLS = {"function_call", "custom_tool_call", "local_shell_call", "tool_search_call"}
_OUTPUTS = {"function_call_output", "custom_tool_call_output", "tool_search_output"}
_AFTER_EDITOR_CONTEXT = "## My request for Codex:"
_MAX_OPEN_CALLS = 256
_UUID_LENGTH = 36


class _Part(Struct):
    text: str = ""


class _Item(Struct):
    type: str
    id: str = ""
    content: list[_Part | str] | None = None
    text: str | None = None
    status: str | None = None
    server: str = ""
    tool: str = ""
    arguments: Raw = NOTHING
    result: Raw = NOTHING
    error: Raw = NOTHING
    command: list[str] | str | None = None
    cwd: str | None = None
    aggregated_output: Raw = NOTHING
    changes: Raw = NOTHING


class _Invocation(Struct):
    server: str
    tool: str
    arguments: Raw = NOTHING


class _Payload(Struct):
    type: str = ""
    id: str | None = None
    cwd: str | None = None
    source: Any = None
    parent_thread_id: str | None = None
    forked_from_id: str | None = None
    history_mode: Any = None
    turn_id: str | None = None
    content: Raw = NOTHING
    item: _Item | None = None
    completed_at_ms: float | None = None
    message: Raw = NOTHING
    kind: Any = None
    call_id: str | None = None
    name: str | None = None
    namespace: str | None = None
    arguments: Raw = NOTHING
    input: Raw = NOTHING
    action: Raw = NOTHING
    output: Raw = NOTHING
    invocation: _Invocation | None = None
    result: Raw = NOTHING


class _Line(Struct):
    type: str
    payload: _Payload
    timestamp: str | float | None = None


class _Outcome(Struct):
    is_error: bool | None = field(default=None, name="isError")


class _Either(Struct, rename="pascal"):
    ok: Raw = NOTHING
    err: Raw = NOTHING


class _State(LineState):
    has_items: bool = False
    turn: str = ""
    said_in_turn: int = 0
    review_turns: int = 0
    """How many more turns, with this one, belong to a review, whose prompt Codex words."""
    open_calls: list[str] = field(default_factory=list)


_LINE, _TEXT = Decoder(_Line), Decoder(str)
_OUTCOME, _EITHER = Decoder(_Outcome), Decoder(_Either)


class CodexReader(LineReader[_State]):
    """The reader of Codex's rollouts."""

    client = "codex"
    patterns = tuple(
        f"{folder}/rollout-*.{ending}"
        for folder in ("sessions/*/*/*", "archived_sessions")
        for ending in ("jsonl", "jsonl.zst")
    )
    result_id = re.compile(rb'_call_output",[^{]{0,200}"call_id": ?"([\w-]+)"')

    def folder(self) -> Path:
        return codex_home()

    def begin(self, file: Path) -> _State:
        return _State(session=valid_name(file.name.partition(".")[0][-_UUID_LENGTH:]))

    def read(self, line: bytes, state: _State) -> Iterator[Event]:
        found = decode(_LINE, line)
        if found is None:
            state.unknown_lines += 1
            return
        payload = found.payload
        if payload.turn_id and payload.turn_id != state.turn:
            state.turn, state.said_in_turn = payload.turn_id, 0
            state.review_turns = max(0, state.review_turns - 1)
        if found.type == "session_meta":
            if not state.is_familiar:  # A fork may repeat the first line of its original.
                _start(payload, state)
        elif found.type == "turn_context":
            state.folder = payload.cwd or state.folder
        elif found.type == "response_item" and payload.type in _CALLS:
            yield _call(payload, state)
        elif found.type == "response_item" and payload.type in _OUTPUTS:
            if payload.call_id in state.open_calls:
                state.open_calls.remove(payload.call_id)
                yield ToolResult(payload.call_id, False, lazy_result(payload.output))
        elif found.type == "event_msg" and (item := _item(payload)):
            state.has_messages = True
            if item.type in _ROLES:
                yield from _said(item, seconds(payload.completed_at_ms or found.timestamp), state)
            elif item.type in _REVIEW_TURNS:
                state.review_turns = _REVIEW_TURNS[item.type]
            else:
                yield from _tool(item, state)
        elif not state.has_items and _SHELL.search(payload.content, 0, _SHELL_WITHIN):
            yield from _shell(lazy_result(payload.content)(), state)
        else:
            state.unknown_lines += 1


def _start(meta: _Payload, state: _State) -> None:
    state.is_familiar = True
    state.session = meta.id or state.session
    state.folder = meta.cwd or ""
    state.original = meta.forked_from_id or ""
    state.has_items = meta.history_mode == "paginated"
    match meta.parent_thread_id, meta.source:
        case (str(parent), _) | (
            _,
            {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}},
        ):
            state.parent = parent
        case _, {"subagent": _} | {"internal": _}:  # A chore, such as a review, may name no parent.
            state.parent = meta.forked_from_id or state.session


def _item(event: _Payload) -> _Item | None:
    """The item that an event completes, or that an older event stands for."""
    if event.type == "item_completed":
        return event.item
    if event.type in _REVIEW_TURNS:
        return _Item(event.type)
    if event.type in _ROLES and event.kind in (None, "plain"):
        return _Item(event.type, text=decode(_TEXT, event.message))
    if event.type == "mcp_tool_call_end" and (call := event.invocation):
        either = decode(_EITHER, event.result) or _Either()
        item = _Item("McpToolCall", event.call_id or "", result=either.ok, error=either.err)
        item.server, item.tool, item.arguments = call.server, call.tool, call.arguments
        return item
    return None


def _said(item: _Item, time: float, state: _State) -> Iterator[Said]:
    role = _ROLES[item.type]
    parts = [part.text for part in item.content or () if isinstance(part, _Part)]
    text = paragraphs([item.text or "", *parts])
    if role == "user" and text.startswith("# "):
        text = text.rpartition(_AFTER_EDITOR_CONTEXT)[2].strip()
    state.said_in_turn += 1
    # A fork that copies lines gives them new times, but keeps the turns' ids, which sort by time.
    is_named = is_uuid(state.turn)
    key = digest(state.turn if is_named else time, item.id or state.said_in_turn, role, text)
    is_copy = bool(state.original) and is_named and state.turn < state.session
    if role == "assistant" or not state.review_turns:
        yield Said(key, role, time, text, is_copy)


def _call(call: _Payload, state: _State) -> ToolCall:
    name = call.name or call.type.removesuffix("_call")
    if call.namespace and call.namespace.startswith("mcp__"):
        name = f"{call.namespace.removesuffix('__')}__{name}"
    state.open_calls.append(call.call_id or "")
    del state.open_calls[:-_MAX_OPEN_CALLS]
    given = (raw for raw in (call.arguments, call.input, call.action) if raw is not NOTHING)
    return ToolCall(call.call_id or "", name, lazy_arguments(next(given, NOTHING)))


def _shell(text: str, state: _State) -> Iterator[Event]:
    """A command that the person ran with `!`, for which older rollouts have no item."""
    command, _, result = text.partition("<command>")[2].partition("</command>")
    yield ToolCall(state.turn, "exec_command", constant(as_json({"command": command.strip()})))
    yield ToolResult(state.turn, False, constant(result))


def _tool(item: _Item, state: _State) -> Iterator[Event]:
    """A finished use of a tool. One made from a script, or by the person, had no call before."""
    failed = item.status in ("failed", "declined")
    if item.type == "McpToolCall":
        name, arguments = f"mcp__{item.server}__{item.tool}", lazy_arguments(item.arguments)
        result = item.result if item.error == NOTHING else item.error
        outcome = None if item.status else decode(_OUTCOME, result)
        failed |= item.error != NOTHING or bool(outcome and outcome.is_error)
    elif item.type == "CommandExecution":
        name, result = "exec_command", item.aggregated_output
        arguments = constant(as_json({"command": item.command, "workdir": item.cwd}))
    elif item.type == "FileChange":
        name, arguments, result = "apply_patch", lazy_arguments(item.changes), NOTHING
    else:
        return
    if item.id in state.open_calls:
        state.open_calls.remove(item.id)
    else:
        yield ToolCall(item.id, name, arguments)
    yield ToolResult(item.id, failed, lazy_result(result))
