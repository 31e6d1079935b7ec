"""The preview of an agent's context."""

from cardkeep.context.preview import ContextPreview
from cardkeep.server.wording.lines import Lines, lines_of


@lines_of.register
def _context(shown: ContextPreview, for_agent: bool) -> Lines:
    yield f"{shown.text}\n\n----\n{size_line(shown)}"
    yield from (f"Notice: {notice}" for notice in shown.notices)


def size_line(shown: ContextPreview) -> str:
    return f"Size: {shown.size / 1024:.1f} KiB of {shown.budget / 1024:.1f} KiB"
