"""Statistics, health and lists of cards."""

from cardkeep.notes.names import stem_of
from cardkeep.operations.listing import CardSummary
from cardkeep.operations.maintain import HealthReport, Maintained
from cardkeep.operations.stats import Statistics
from cardkeep.server.wording.lines import (
    PARTIAL,
    Advice,
    Lines,
    counted,
    lines_of,
    listed,
    local_time,
)
from cardkeep.server.wording.tidying import ADVICE


@lines_of.register
def _statistics(stats: Statistics, for_agent: bool) -> Lines:
    yield f"{counted(stats.total, 'card')}, {stats.trashed} in the trash."
    for label, name, items in (
        ("Kinds", "kinds", [f"{kind.dir or '(root)'} {kind.count}" for kind in stats.kinds]),
        ("Oversized", "oversized", [f"{card.path} ({card.length})" for card in stats.oversized]),
        ("Duplicate titles", "duplicates", [" = ".join(d.paths) for d in stats.duplicates]),
        ("Dead links", "dead_links", [f"{d.source} → [[{d.target}]]" for d in stats.dead_links]),
        (
            "Links by a title or alias, which Obsidian cannot follow",
            "broken_in_obsidian",
            [f"{d.source} → [[{d.target}]]" for d in stats.broken_in_obsidian],
        ),
        ("Skipped", "skipped", [str(note.reason) for note in stats.skipped]),
        ("Unreadable", "unreadable", [str(note.reason) for note in stats.unreadable]),
    ):
        yield listed(label, items, stats.counts[name])
    yield f"Links to other places: {stats.external_links}." if stats.external_links else ""
    yield from lines_of(stats.tidy, for_agent)
    yield Advice(ADVICE) if for_agent and stats.tidy.pairs else ""
    yield PARTIAL if stats.partial else ""
    yield from (f"Note: {warning}" for warning in stats.warnings)


@lines_of.register
def _health(report: HealthReport, for_agent: bool) -> Lines:
    counts = ", ".join(f"{domain} {count}" for domain, count in report.counts.items())
    yield f"{counted(report.notes, 'note')} ({counts}), {counted(report.problems, 'problem')}."
    yield from report.samples
    yield from lines_of(report.sync, for_agent)


@lines_of.register
def _maintained(done: Maintained, for_agent: bool) -> Lines:
    coverage = "changed" if done.coverage else "unchanged"
    yield {
        "index": f"Rebuilt the index of {counted(done.notes, 'note')}; coverage {coverage}.",
        "lint": f"{counted(done.notes, 'note')}, {counted(done.problem_count, 'problem')}.",
        "new": f"Created {done.path}; index {done.index}.",
    }[done.op]
    yield from done.problems
    rest = done.problem_count - len(done.problems)
    yield f"And {rest} more." if rest else ""


@lines_of.register
def _card_summary(card: CardSummary, for_agent: bool) -> Lines:
    title = "" if card.title == stem_of(card.path) else f"  ({card.title})"
    yield f"{local_time(card.modified)}  {card.path}{title}"
