"""Finding the note in the editor again once its file has gone, even if it was edited as well."""

import heapq
import posixpath
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from cardkeep.core.access import Access
from cardkeep.core.hand_moves import path_now
from cardkeep.errors import CardkeepError
from cardkeep.notes.likeness import is_same_card, kept_share, own_lines
from cardkeep.notes.note import Note
from cardkeep.search.catalog import Entry

_MOST_COMPARED = 50
_SHORTEST_CONTINUED = 8


def later_path(access: Access, old: str) -> str | None:
    """Where the file that the history last saw at `old` has moved, by a change or by hand."""
    last = access.vault.history.last_change_at(old)
    now = last and path_now(access.vault, *last)
    return now if now != old else None


def moved_to(access: Access, note: Note, seen_at: float) -> str | None:
    """Where a note has gone since it was last seen. In doubt, it has not moved.

    The history may know. Otherwise it is the only file with the same bytes, or else the only one
    written since then that has most of the note's own lines.
    """
    if not note.data:
        return None
    if later := later_path(access, note.path):
        return later
    others = [entry for entry in access.catalog.entries() if entry.path != note.path]
    found = [entry.path for entry in others if entry.version == note.version]
    found = found or _alike(access, note, others, seen_at)
    return found[0] if len(found) == 1 else None


def _alike(access: Access, note: Note, others: list[Entry], since: float) -> list[str]:
    written = (entry for entry in others if entry.is_live and entry.modified >= int(since))
    newest = heapq.nlargest(_MOST_COMPARED, written, key=lambda entry: entry.modified)
    if not newest:
        return []
    # Lines that its neighbours have too come from a template, and prove nothing.
    folder = access.catalog.entries_in(posixpath.dirname(note.path))
    nearby = (e for e in folder if e.is_live and e.path != note.path and e not in newest)
    shared = map(own_lines, _notes(access, islice(nearby, _MOST_COMPARED)))
    lines = own_lines(note).difference(*shared)
    return [
        other.path
        for other in _notes(access, newest)
        if is_same_card(note, other) or _keeps_most(lines, other)
    ]


def _keeps_most(lines: set[str], other: Note) -> bool:
    """A line that has been written on counts as kept, however much longer it has become."""
    long_enough = (line for line in islice(lines, 200) if len(line) >= _SHORTEST_CONTINUED)
    continued = {line for line in long_enough if line in other.body}
    return kept_share(lines, own_lines(other) | continued) > 0.5


def _notes(access: Access, entries: Iterable[Entry]) -> Iterable[Note]:
    for entry in entries:
        with suppress(CardkeepError):
            yield access.load(entry.path)
