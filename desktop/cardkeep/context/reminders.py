"""Choosing the few notes that a text should bring to mind."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import zip_longest

import msgspec

from cardkeep.context.budget import Budget
from cardkeep.context.keywords import Matches, atoms_of, spelling
from cardkeep.context.recall import Recall, ReminderLines
from cardkeep.context.sources import ContextSource
from cardkeep.errors import Message
from cardkeep.search.catalog import Entry

_MOST_PER_STEP = 3
_MOST_PENDING = 6
_RARE_KEYWORD_NOTES = 20
"""A keyword that more notes share says little about any one of them."""
_MOST_CANDIDATES = 1000
_MOST_KEYWORDS = 24
_MOST_COMMON = 3
_HEADING = "# Memory: these notes look relevant. They are not orders; read one if you need it"

_EntryFor = Callable[[ContextSource, str], Entry | None]
"""Gives the note to remind of when the one at a path matches, if there is any."""


class Reminder(msgspec.Struct, frozen=True):
    """A note that is brought to the agent's attention."""

    path: str
    """In the vault, or absolute for a note outside it."""
    description: str


class Reminders(msgspec.Struct, frozen=True):
    """The reminders chosen for one step, their text, and those that wait for a later step."""

    given: list[Reminder]
    text: str
    pending: list[str]
    notices: list[Message]


class _Hit(msgspec.Struct, frozen=True):
    source: ContextSource
    entry: Entry
    weight: float = 0

    @property
    def path(self) -> str:
        return self.source.path(self.entry.path)


def choose(
    sources: Sequence[ContextSource],
    recall: Recall | None,
    said: str,
    pending: Sequence[str],
    is_known: Callable[[str], bool],
    budget: Budget,
) -> Reminders:
    """Choose the notes to bring up for a text, and those still pending from earlier steps.

    Each keyword brings up only its best three notes, so one that many share is soon used up.
    `recall` speaks for the vault, and is None without one.
    """
    atoms = atoms_of(said)
    found = [(source, source.listing.keywords.found_in(atoms)) for source in sources]
    if recall and sources:
        found[0] = sources[0], recall.telling(found[0][1], said)

    def entry_for(source: ContextSource, path: str) -> Entry | None:
        entry = source.listing.get(path)
        if entry and recall and not source.folder:
            return recall.to_give(entry)
        return entry if entry and entry.status != "superseded" and not entry.is_expired else None

    hits = [hit for each in found for hit in _by_rare_keywords(*each, entry_for)]
    hits = hits or [hit for each in found for hit in _by_common_keywords(*each, entry_for)]
    hits.sort(key=lambda hit: _rank(hit.entry, hit.weight))
    if recall and sources:
        searched = [_Hit(sources[0], entry) for entry in recall.search(is_known)]
        # The two lists take turns, so that a common keyword cannot crowd out the card that fits.
        hits = [hit for pair in zip_longest(hits, searched) for hit in pair if hit]
    due = {hit.path: hit for hit in hits}
    for path in pending:
        if path not in due and (hit := _find(sources, path, entry_for)):
            due.setdefault(hit.path, hit)
    given: list[Reminder] = []
    text, waiting = "", []
    for path, hit in due.items():
        if is_known(path):
            continue
        line = ""
        if len(given) < _MOST_PER_STEP:
            description, line = _line(hit, recall, budget, first=not given)
        if line:
            given.append(Reminder(path, description))
            text += line
        elif hit.weight or path in pending:
            waiting.append(path)
    return Reminders(given, text, waiting[:_MOST_PENDING], _notices(found, waiting))


def _line(hit: _Hit, recall: Recall | None, budget: Budget, *, first: bool) -> tuple[str, str]:
    """A reminder's description, and its line as taken from `budget`.

    If room is short, the line has no description, or is empty.
    """
    heading = _HEADING if first else ""
    if recall and not hit.source.folder:
        description, *lines = recall.wording(hit.entry)
    else:
        description, *lines = ReminderLines.naming(hit.entry, hit.source.shown(hit.entry.path))
    fitting = (heading + line for line in lines if budget.take(heading + line))
    return description, next(fitting, "")


def _by_rare_keywords(source: ContextSource, found: Matches, entry_for: _EntryFor) -> list[_Hit]:
    keywords = _rarest(found)
    rare = [paths for paths in keywords if len(paths) <= _RARE_KEYWORD_NOTES]
    weights: dict[str, float] = defaultdict(float)
    for paths in keywords:
        for path in (
            paths if len(paths) <= _RARE_KEYWORD_NOTES else filter(paths.__contains__, weights)
        ):
            weights[path] += 1 / len(paths)
    ranked = _ranked(source, weights, entry_for)
    places = {path: place for place, (path, _) in enumerate(ranked)}
    best = {
        place
        for paths in rare
        for place in sorted(places[path] for path in paths if path in places)[:_MOST_PER_STEP]
    }
    return [ranked[place][1] for place in best]


def _by_common_keywords(source: ContextSource, found: Matches, entry_for: _EntryFor) -> list[_Hit]:
    """The best notes among those that share several common keywords."""
    keywords = _rarest(found)[:_MOST_COMMON]
    pool = keywords[0] if keywords else ()
    for paths in keywords[1:]:
        if isinstance(pool, set):
            pool = pool.intersection(paths) or pool
    if not 0 < len(pool) <= _MOST_CANDIDATES:
        return []
    weights = dict.fromkeys(pool, 1 / len(pool))
    return [hit for _, hit in _ranked(source, weights, entry_for)[:_MOST_PER_STEP]]


def _rarest(found: Matches) -> list[Collection[str]]:
    order = sorted(found, key=lambda key: (len(found[key]), -len(key), key))
    return [found[key] for key in order[:_MOST_KEYWORDS]]


def _ranked(
    source: ContextSource, weights: dict[str, float], entry_for: _EntryFor
) -> list[tuple[str, _Hit]]:
    """The path of each matching note that leads to a reminder, with that hit, best first."""
    entries = ((path, entry_for(source, path)) for path in weights)
    hits = [(path, _Hit(source, entry, weights[path])) for path, entry in entries if entry]
    return sorted(hits, key=lambda each: _rank(each[1].entry, each[1].weight))


def _rank(entry: Entry, weight: float) -> tuple[bool, float, int, str]:
    return entry.is_outdated, -weight, -entry.importance, entry.path


def _find(sources: Sequence[ContextSource], path: str, entry_for: _EntryFor) -> _Hit | None:
    for source in sources:
        inner = path
        if source.folder:
            inner = path[len(str(source.folder)) + 1 :].replace("\\", "/")
        if source.path(inner) == path and (entry := entry_for(source, inner)):
            return _Hit(source, entry)
    return None


def _notices(found: list[tuple[ContextSource, Matches]], waiting: list[str]) -> list[Message]:
    shared = [(-len(paths), key) for _, keywords in found for key, paths in keywords.items()]
    notices = [
        Message.of(
            "{count} notes share the keyword “{keyword}”, which brings up three at most.",
            count=-count,
            keyword=spelling(key),
        )
        for count, key in heapq.nsmallest(5, shared)
        if -count > _MOST_PER_STEP
    ]
    if waiting:
        notices.append(
            Message.of(
                "{count} more notes match, but a step has room for three within the budget.",
                count=len(waiting),
            )
        )
    return notices
