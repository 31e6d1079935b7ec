"""The reply to a search."""

from cardkeep.notes.names import stem_of
from cardkeep.operations.search import Result, Results
from cardkeep.search.catalog import OUTDATED
from cardkeep.server.wording.lines import PARTIAL, RECORD, Advice, Lines, lines_of


@lines_of.register
def _results(found: Results, for_agent: bool) -> Lines:
    typos = ", ".join(f"{meant} for {typed}" for typed, meant in found.corrections.items())
    yield Advice(_summary(found, for_agent) + (f" Searched with {typos}." if typos else ""))
    if found.in_conversations:
        how = 'source: "conversations"' if for_agent else "--source conversations"
        yield Advice(f"Past conversations have strong matches. Search again with {how}.")
    yield RECORD if for_agent and any(hit.client for hit in found.results) else ""
    for hit in found.results:
        place = f"{hit.path}:{hit.line}" if hit.line else hit.path
        title = "" if hit.title == stem_of(hit.path) else f" {hit.title}"
        yield f"- {place}{title} ({', '.join(filter(None, _facts(hit)))})"
        yield hit.snippet and f"  {hit.snippet}"
    yield from map(str, (*found.conflicts, *found.warnings))
    yield PARTIAL if found.partial and not found.warnings else ""


def _summary(found: Results, for_agent: bool) -> str:
    shown = found.offset + len(found.results)
    limit = "limit" if for_agent else "--limit"
    weak = f" Give {limit} to see {found.left_out} weak." if found.left_out else ""
    if not found.total:
        nothing = "No card" if found.source == "cards" else "Nothing"
        return f"{nothing} matches. Try other words, or the other language.{weak}"
    if not found.results:
        return f"There are only {found.total} matches.{weak}"
    if not found.offset and all(hit.strength == "weak" for hit in found.results):
        weak += " No strong match: this may not be known."
    more = f" For more, use offset {shown}." if shown < found.total else ""
    return f"{found.offset + 1}-{shown} of {found.total} matches.{more}{weak}"


def _facts(hit: Result) -> Lines:
    yield f"{hit.score:g} {hit.updated}".strip()
    yield hit.client
    yield "weak" if hit.strength == "weak" else ""
    yield f"project {hit.project}" if hit.other_project else ""
    if hit.superseded_by:
        yield f"superseded by {hit.superseded_by}"
    elif hit.expired:
        yield f"archived: expired after {hit.expires}"
    elif hit.status in OUTDATED:
        yield hit.status
    elif hit.expires:
        yield f"expires {hit.expires}"
