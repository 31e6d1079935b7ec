"""Results as short text. Some hosts show their model nothing else, so each is complete."""

# Importing these modules registers their results with `lines_of`.
from cardkeep.server.wording import context, read, reports, reviewing, search, sync, writes
from cardkeep.server.wording.lines import lines_of

__all__ = ["context", "read", "reports", "reviewing", "search", "sync", "text_of", "writes"]


def text_of(result: object, *, for_agent: bool) -> str:
    items = result if isinstance(result, list) else [result]
    return (
        "\n".join(line for item in items for line in lines_of(item, for_agent) if line) or "None."
    )
