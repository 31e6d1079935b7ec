"""Context for hosts that can add it themselves: the DSH bridge and `cardkeep hook`.

They connect as a stdio proxy does, so every request runs with an agent's rights.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import msgspec

from cardkeep.context.budget import size_of
from cardkeep.context.conversation import (
    ConversationState,
    ask_about_projects,
    catch_up,
    for_subagent,
    remind,
)
from cardkeep.context.gathering import PATIENCE_SECONDS, Context, ContextRequest, gathered
from cardkeep.context.preview import ContextPreview, preview_of
from cardkeep.core.hosts import CLAUDE_CODE, HOSTS, STRICTEST_HOOK
from cardkeep.core.recording import Recorder
from cardkeep.errors import Invalid
from cardkeep.server.tidying import tidy_prompt
from cardkeep.server.tools import Json
from cardkeep.server.wording import text_of
from cardkeep.server.wording.context import size_line

_PROMPT_PATIENCE_SECONDS = 0.03
_STATUS_NOTICES = 20
_HELP = """\
/memory status    the sources, their size, and what was left out
/memory preview   exactly what the model is given
/memory tidy      have the model merge cards that contradict or repeat each other
/memory help      this text
Settings and waiting requests are in Cardkeep's window."""


class HookFacts(msgspec.Struct, frozen=True):
    """Who runs a hook, and for which session."""

    host: str = CLAUDE_CODE.id
    pid: int = 0
    session: str = ""
    mark: str = ""
    is_subagent: bool = False
    is_connected: bool = False
    """Whether connecting wrote the hook, and with it an entry that shows the instructions."""
    takes_text: bool = True
    waits_until: float = 0.0


class ContextCall(msgspec.Struct, frozen=True):
    """The arguments of a host's request for context."""

    cwd: str = ""
    said: str = ""
    """The text to find keywords in, or the words after /memory."""
    message: str | None = None
    """The user's part of `said`, which is searched for. None if that is all of it."""
    memo: ConversationState | None = None
    starting: bool = False
    """Whether the session is starting. No prompt is held up then, so it may wait for the index."""
    hook: HookFacts = HookFacts()
    has_server: bool = False
    """Whether the hook's host is known to use the tools, and so to have the instructions."""


def _context(request: ContextRequest, call: ContextCall) -> Json:
    with gathered(request, call.cwd, steady=True) as context:
        context.record("plugin")
        if context.access:
            recorder = context.access.vault.service(Recorder)
            recorder.add_standing_size(request.actor, context.prompt + context.index)
        return {
            "prompt": context.prompt,
            "order": context.settings.prompt_order,
            "index": context.index,
            # Changes when the tools do, and sooner than a notification could say so.
            "toolset": "indexed" if context.access and context.access.layout.indexed else "cards",
        }


def _remind(request: ContextRequest, call: ContextCall) -> Json:
    with gathered(request, call.cwd, patience=_PROMPT_PATIENCE_SECONDS, steady=True) as context:
        messages, state = remind(context, call.memo or ConversationState(), call.said, call.message)
        _record_size(context, "".join(messages))
    return {"messages": messages, "memo": ask_about_projects(context, state)}


def _hook(request: ContextRequest, call: ContextCall) -> Json:
    hook, host = call.hook, HOSTS.get(call.hook.host, CLAUDE_CODE)
    if not hook.takes_text:
        return {"text": "", "memo": call.memo}
    has_rules = hook.is_connected or (host.shows_instructions and call.has_server)
    has_rules &= host.instructs_subagents or not hook.is_subagent
    state = call.memo or ConversationState(with_rules=not has_rules)
    with gathered(
        request,
        call.cwd,
        patience=PATIENCE_SECONDS if call.starting else _PROMPT_PATIENCE_SECONDS,
        hook=host.hook if hook.is_connected or host is CLAUDE_CODE else STRICTEST_HOOK,
        with_rules=state.with_rules,
    ) as context:
        given = for_subagent(context) if hook.is_subagent else context
        text, state = catch_up(given, state, call.said)
        _record_size(context, text)
    return {"text": text, "memo": ask_about_projects(context, state)}


def _record_size(context: Context, text: str) -> None:
    if access := context.access:
        access.vault.service(Recorder).add_size(access.actor, "context", size_of(text))


def _command(request: ContextRequest, call: ContextCall) -> Json:
    word = call.said.strip().lower() or "status"
    if word == "help":
        return {"kind": "success", "text": _HELP}
    if word == "tidy":
        text, has_work = tidy_prompt(request, call.cwd)
        if has_work:  # The bridge sends `task` to the model.
            return {"kind": "success", "text": "The model has been asked to tidy.", "task": text}
        return {"kind": "success", "text": text}
    if word not in ("status", "preview"):
        return {"kind": "error", "text": f"/memory has no “{call.said.strip()[:100]}”.\n{_HELP}"}
    with gathered(request, call.cwd, steady=True) as context:
        shown = preview_of(context)
    pending = call.memo.pending if call.memo else ()
    if word == "status":
        return {"kind": "success", "text": "\n".join(_status(shown, len(pending)))}
    waiting = "".join(f"\nPending reminder: {path}" for path in pending)
    return {"kind": "success", "text": text_of(shown, for_agent=False) + waiting}


REMIND, HOOK = "cardkeep/remind", "cardkeep/hook"
CONTEXT_CALLS: dict[str, Callable[[ContextRequest, ContextCall], Json]] = {
    "cardkeep/context": _context,
    REMIND: _remind,
    HOOK: _hook,
    "cardkeep/command": _command,
}


def context_call(arguments: Mapping[str, Any]) -> ContextCall:
    try:
        return msgspec.convert(arguments, ContextCall)
    except msgspec.ValidationError as error:
        raise Invalid("{reason}.", reason=str(error)) from None


def answer_context_call(request: ContextRequest, method: str, arguments: Mapping[str, Any]) -> Json:
    return CONTEXT_CALLS[method](request, context_call(arguments))


def _status(shown: ContextPreview, pending: int) -> Iterator[str]:
    used = [source for source in shown.sources if source.used]
    yield f"Global memory: {next((s.path for s in used if s.kind == 'global'), 'none')}"
    yield from (f"Project memory: {source.path}" for source in used if source.kind == "project")
    yield f"Sources: {len(shown.sources)} found, {len(used)} used"
    yield size_line(shown)
    yield f"Notes with keywords: {shown.notes_with_keywords}"
    yield f"Pending reminders: {pending}"
    if not any(source.kind == "project" for source in shown.sources):
        yield "A folder named .memory gives a project a memory of its own."
    yield from (f"Notice: {notice}" for notice in shown.notices[:_STATUS_NOTICES])
    if len(shown.notices) > _STATUS_NOTICES:
        yield f"/memory preview lists {len(shown.notices) - _STATUS_NOTICES} more notices."
