"""Results as short text. Some hosts show their model nothing else, so each is complete."""

# Importing these modules registers their results with `lines_of`.
from cardkeep.server.wording import (
    context,
    conversations,
    read,
    reports,
    reviewing,
    search,
    sync,
    writes,
)
from cardkeep.server.wording.lines import Advice, lines_of

__all__ = [
    "advice_and_text",
    "context",
    "conversations",
    "read",
    "reports",
    "reviewing",
    "search",
    "sync",
    "text_of",
    "writes",
]


def text_of(result: object, *, for_agent: bool) -> str:
    return _joined(_lines(result, for_agent))


def advice_and_text(result: object) -> tuple[list[str], str]:
    """What an agent's text advises, for a host that shows only the data, and the whole text."""
    lines = _lines(result, True)
    return [str(line) for line in lines if isinstance(line, Advice)], _joined(lines)


def _lines(result: object, for_agent: bool) -> list[str]:
    items = result if isinstance(result, list) else [result]
    return [line for item in items for line in lines_of(item, for_agent) if line]


def _joined(lines: list[str]) -> str:
    return "\n".join(lines) or "None."
