"""The hosts' hook events in one shape, and the answers in theirs. It imports little."""

import os
import re
from typing import Any, Literal, NamedTuple

from cardkeep.core.hosts import CLAUDE_CODE, HOSTS, Host

Json = dict[str, Any]
Kind = Literal["start", "prompt", "compaction"]

_KINDS: dict[str, Kind] = {
    "sessionstart": "start",
    "subagentstart": "start",
    "beforetool": "start",
    "userpromptsubmit": "prompt",
    "beforeagent": "prompt",
    "beforesubmitprompt": "prompt",
    "precompact": "compaction",
    "postcompact": "compaction",
    "precompress": "compaction",
}
# Gemini CLI has no event for a sub-agent, so the text joins the task in the call that starts one.
# Only its built-in sub-agents get it, because another may run on somebody else's server.
_BUILT_IN_SUBAGENTS = ("generalist", "codebase_investigator")
_HOOKS_TEXT = r"(?s)\A(\s*<hook_context>.*?</hook_context>)+"


class HookEvent(NamedTuple):
    """What a host tells its hook."""

    name: str
    kind: Kind
    host: Host
    session: str
    agent: str
    """The id of the sub-agent that it is about, if any."""
    cwd: str
    said: str
    transcript: str
    is_fresh: bool
    """Whether the model now has nothing of what it was given before."""
    delegation: Json | None = None
    """The arguments of a call that starts a sub-agent, which the answer replaces."""

    def answer(self, text: str) -> Json:
        if self.delegation:
            prompt = f"<hook_context>{text}</hook_context>\n\n{self.delegation['prompt']}"
            given = self.delegation | {"prompt": prompt}
            return {"hookSpecificOutput": {"hookEventName": self.name, "tool_input": given}}
        if self.name[0].islower():  # Cursor's, which also ask whether it may go on.
            consent = (
                {"permission": "allow"} if self.name == "subagentStart" else {"continue": True}
            )
            return {**consent, "additional_context": text}
        return {"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}}


def read_event(given: Json, client: str) -> HookEvent:
    """Raises `KeyError` for an event that is none of Cardkeep's business."""

    def field(*names: str) -> str:
        text = str(next(filter(None, map(given.get, names)), ""))
        return text.encode(errors="replace").decode()

    name, transcript = field("hook_event_name", "hookEventName"), field("transcript_path")
    kind, host = _KINDS[name.lower()], HOSTS.get(client, CLAUDE_CODE)
    if host is CLAUDE_CODE:  # Other hosts run its hooks too.
        signed = (h for h in HOSTS.values() if h.hook_sign)
        host = next((h for h in signed if re.search(h.hook_sign, f"{name} {transcript}")), host)
    delegation = given["tool_input"] if name == "BeforeTool" else None
    if delegation is not None and delegation["agent_name"] not in _BUILT_IN_SUBAGENTS:
        raise KeyError(name)
    is_subagent_start = name.lower() in ("subagentstart", "beforetool")
    is_compacted = kind == "compaction" and (
        not host.compaction_sign or field("trigger") == "manual"
    )
    roots = given.get("workspace_roots") or [""]
    return HookEvent(
        name,
        kind,
        host,
        session=field("conversation_id", "session_id", "sessionId")[:100],
        agent=field("agent_id", "subagent_id")[:100]
        or (os.urandom(6).hex() if is_subagent_start else ""),
        # On Windows, Cursor writes a root as /c:/folder.
        cwd=field("cwd") or re.sub(r"^/(?=\w:)", "", str(roots[0])) or os.getcwd(),
        said=re.sub(_HOOKS_TEXT, "", field("prompt")).strip(),
        transcript=transcript,
        is_fresh=is_compacted or (kind == "start" and field("source") != "resume"),
        delegation=delegation,
    )
