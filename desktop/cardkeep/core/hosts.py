"""What each agent's program passes on to its model. The hook imports this, so it stays light."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple


class Limit(NamedTuple):
    """The most text that a host passes on uncut."""

    size: int
    unit: Literal["characters", "bytes"] = "characters"
    lines: int = 0
    """Zero if any number passes."""

    def share_taken_by(self, text: str) -> float:
        """How much of the limit a text takes. Above 1, it is cut."""
        if self.unit == "bytes":
            size = len(text.encode(errors="replace"))
        else:  # As JavaScript counts them.
            size = len(text.encode("utf-16-le", "replace")) // 2
        return max(size / self.size, (text.count("\n") + 1) / self.lines if self.lines else 0)


class Host(NamedTuple):
    """The facts about one agent's program. The defaults are for one that Cardkeep does not know."""

    id: str = ""
    name: str = ""
    calls_itself: str = ""
    """A pattern for the start of the name that it gives in the MCP handshake."""
    shows: Literal["text", "structured", "both"] = "text"
    """The form of a tool's result that its model is given."""
    result: Limit = Limit(30_000)
    """The limit on that form, or on both together."""
    refusal: Limit | None = None
    """The limit on the text of a failed call, if that is lower."""
    repeats_call: bool = False
    """Whether it words a refusal as JSON, with the call's arguments and up to twice the text."""
    hook: Limit | None = None
    """The limit on a hook's text. None if it has no hook."""
    shows_instructions: bool = True
    """Whether its model is sure to get all of a server's instructions, however it was set up."""
    instructs_subagents: bool = False
    """Whether it is known to give a sub-agent those instructions too."""
    has_plugin: bool = False
    """Whether the calls that name a conversation come from a plugin, which gives the context."""
    hook_sign: str = ""
    """A pattern for "EVENT TRANSCRIPT_PATH" that tells its hook events from Claude Code's."""
    compaction_sign: str = ""
    """What its transcript gains at a compaction, if no event tells of that for certain."""


_USUAL_HOOK = Limit(10_000)
STRICTEST_HOOK = Limit(10_000, "bytes")
"""What every host passes on, however its hook was set up."""

CLAUDE_CODE = Host(
    "claude-code",
    "Claude Code",
    "claude.code",
    "structured",
    refusal=Limit(10_000),
    hook=_USUAL_HOOK,
)
_ROWS = (
    Host("dsh", "DeepSeek Harness", "dsh|deepseek", result=Limit(50_000, "bytes"), has_plugin=True),
    CLAUDE_CODE,
    Host("claude-desktop", "Claude Desktop", "claude.(ai|desktop)", shows_instructions=False),
    Host(
        "cursor",
        "Cursor",
        "cursor",
        hook=_USUAL_HOOK,
        hook_sign="^[a-z]",
    ),
    # These are the limits for a model that Codex does not list. The others get more, in both forms.
    Host(
        "codex",
        "Codex",
        "codex",
        "structured",
        Limit(12_000, "bytes"),
        hook=Limit(30_000, "bytes"),  # With the `additionalContextLimit` that connecting sets.
        shows_instructions=False,
        instructs_subagents=True,
        hook_sign=r"[/\\]rollout-[^/\\]*$",
    ),
    Host(
        "vscode",
        "VS Code",
        "visual studio code|vscode",
        hook=_USUAL_HOOK,
        hook_sign="workspaceStorage|[Cc]opilot",
    ),
    Host(
        "gemini-cli",
        "Gemini CLI",
        "gemini.cli",
        repeats_call=True,
        hook=Limit(30_000),
        instructs_subagents=True,
        hook_sign=r"^BeforeAgent|^PreCompress|[/\\]\.gemini[/\\]",
        compaction_sign='"removeIds":["',
    ),
    Host(
        "qwen-code",
        "Qwen Code",
        "qwen",
        "both",
        Limit(25_000),
        repeats_call=True,
        hook=_USUAL_HOOK,
        hook_sign=r"[/\\]\.qwen[/\\]",
    ),
    Host(
        "opencode",
        "OpenCode",
        "opencode",
        result=Limit(50_000, "bytes", lines=2000),
        hook=Limit(30_000),
        instructs_subagents=True,
    ),
    Host("cline", "Cline", "@?cline", "both", Limit(8000), shows_instructions=False),
    Host("windsurf", "Windsurf", "windsurf|codeium", shows_instructions=False),
    Host("zed", "Zed", r"zed\b", shows_instructions=False),
    Host("lm-studio", "LM Studio", "lm.?studio", shows_instructions=False),
    Host("trae", "Trae", "trae", shows_instructions=False),
    Host("cherry-studio", "Cherry Studio", "cherry.?studio", shows_instructions=False),
)

HOSTS = {host.id: host for host in _ROWS}
UNKNOWN_HOST = Host()


@lru_cache
def host_called(name: str) -> Host:
    """The host that gives this name in the MCP handshake."""
    return next((h for h in _ROWS if re.match(h.calls_itself, name, re.I)), UNKNOWN_HOST)
