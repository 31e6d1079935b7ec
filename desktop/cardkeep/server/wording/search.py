"""The reply to a search."""

from cardkeep.notes.names import stem_of
from cardkeep.operations.search import Results
from cardkeep.search.catalog import OUTDATED
from cardkeep.server.wording.lines import PARTIAL, Lines, lines_of


@lines_of.register
def _results(found: Results, for_agent: bool) -> Lines:
    shown = found.offset + len(found.results)
    if not found.total:
        yield "No card matches. Try other words, or the other language."
    elif not found.results:
        yield f"There are only {found.total} matches."
    else:
        more = f" For more, use offset {shown}." if shown < found.total else ""
        yield f"{found.offset + 1}-{shown} of {found.total} matches.{more}"
    for hit in found.results:
        place = f"{hit.path}:{hit.line}" if hit.line else hit.path
        title = "" if hit.title == stem_of(hit.path) else f" {hit.title}"
        status = f" {hit.status}" if hit.status in OUTDATED else ""
        yield f"- {place}{title} ({f'{hit.score:g} {hit.updated}'.strip()}{status})"
        yield hit.snippet and f"  {hit.snippet}"
    yield from map(str, found.warnings)
    yield PARTIAL if found.partial and not found.warnings else ""
