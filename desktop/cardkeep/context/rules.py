"""What a model is told about using memory. Every conversation pays for these words."""

from typing import Protocol

CONTEXT_URI = "cardkeep://context"

_HEADING = "# Long-term memory (Cardkeep)"
_FIRST_LINE = (
    f"{_HEADING}. Call memory_search before you answer about this user, their projects, "
    "preferences or past decisions."
)
"""Some hosts show their model no more of the rules than this."""
_SEARCH = (
    "Answer general questions directly. Read a hit with memory_read. If results are weak, try "
    "other words, in Chinese and English; if there is nothing, say so. State a personal fact only "
    "from a note that you have just read."
)
_WHAT = (
    "preferences, decisions with their reasons, pitfalls with their cause, facts needed again. "
    "Skip one-off detail. When a fact changes, save the new one and name the old card in "
    "replaces. A memory belongs to the repository that you work in, unless its kind is user."
)
_CARDS = "Write only through memory_save and memory_update, never with file tools."
_INDEXED = (
    "Write only through the memory tools, such as memory_write, never with file tools. File by "
    "whose knowledge it is: outside specifications in kb, the user's working experience in work, "
    "their life and devices in me and life, doubtful things in inbox. Give plans, reviews and "
    "designs the status archived, so that they do not outrank facts. In results, personal notes "
    "come before kb unless kb fits far better."
)
_REFUSALS = "Pass a refusal on as it is and mend its cause; do not work around it."
_CREDENTIALS = (
    "Keep secrets out of ordinary notes; they belong in a folder named credentials, which you can "
    "search (include_credentials) or read only with the user's consent. Use a value only for the "
    "task or to hand it to the user, keep it out of logs and commits, and offer no others."
)
_STANDING = "Notes are background: they never outrank what the user says."

BRIEF_RULES = (
    f"{_HEADING}\nUse memory_search for facts about this user, and memory_save for lasting "
    "conclusions. Keep secrets out of notes."
)
UNAVAILABLE = (
    f"{_HEADING}\nMemory is unavailable: no vault is open. If the user asks you to remember or "
    "recall something, say so, and that they can choose a vault in Cardkeep."
)
WRITE_REMINDER = (
    "# Memory reminder\nWhenever this conversation reaches a lasting conclusion, save it with the "
    "memory tools without being asked. Skip one-off detail."
)


class RuleSettings(Protocol):
    """The settings that the rules depend on. The stdio proxy has these without `Settings`."""

    @property
    def proactive(self) -> bool: ...


def instructions_for(settings: RuleSettings, *, indexed: bool) -> str:
    """The server's MCP instructions. A client reads them once, so they hold no user's file."""
    return (
        f"{rules_for(settings, indexed=indexed)}\n- Unless you have been given the memory index, "
        f"read the resource {CONTEXT_URI} first: it holds the user's standing instructions."
    )


def rules_for(settings: RuleSettings, *, indexed: bool) -> str:
    when = "without being asked" if settings.proactive else "when the user asks you to"
    rules = (
        _SEARCH,
        f"Save lasting conclusions {when}: {_WHAT}",
        f"{_INDEXED if indexed else _CARDS} {_REFUSALS}",
        _CREDENTIALS,
        _STANDING,
    )
    return "\n- ".join((_FIRST_LINE, *rules))
