"""The replies about the past conversations that are kept."""

from cardkeep.notes.framing import on_one_line
from cardkeep.operations.conversations import Erased, KeptCounts, Listed
from cardkeep.server.wording.lines import Lines, counted, lines_of, local_time


@lines_of.register
def _listed(each: Listed, for_agent: bool) -> Lines:
    facts = each.id, local_time(each.time), each.client, each.project or "-", each.title
    yield on_one_line("  ".join(facts))


@lines_of.register
def _kept(kept: KeptCounts, for_agent: bool) -> Lines:
    counts = ", ".join(f"{count} of {client}" for client, count in kept.counts.items())
    yield f"{counts} kept" + ("." if kept.is_complete else "; the rest are still being read.")
    yield from kept.problems


@lines_of.register
def _erased(result: Erased, for_agent: bool) -> Lines:
    yield f"Erased {counted(len(result.erased), 'conversation')} from Cardkeep."
    yield "The client's own transcript is untouched." if result.erased else ""
