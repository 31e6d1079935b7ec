"""The cards that a briefing can draw on, kept in order as the catalog changes."""

import bisect
from collections.abc import Iterator

from cardkeep.notes.names import fold
from cardkeep.notes.note import DEFAULT_IMPORTANCE
from cardkeep.search.catalog import Entry
from cardkeep.vault.layout import Layout

PINNED, RECENT = "pinned", "recent"
PREFERENCE, PROJECT, IMPORTANT = "preference", "project", "important"
"""The memories of more than usual importance: about the person, of a project, and the others."""
USUAL_PREFERENCE, STANDING_PREFERENCE = "usual preference", "standing preference"
"""The latter have no keyword that could bring them up. Those that have held longest come first."""

_Shelf = tuple[str, str]
"""A group's name, and its project's folded name if it has one."""
_Rank = tuple[int, int, str]


class Shelves:
    """The pinned cards and the memories, in groups by importance and then by day."""

    def __init__(self, layout: Layout) -> None:
        self.generation = 0
        """A counter that rises with every change of a group."""
        self._shelves: dict[_Shelf, list[tuple[_Rank, Entry]]] = {}
        self._layout = layout

    @property
    def is_empty(self) -> bool:
        return not any(self._shelves.values())

    def best_first(self, group: str, project: str) -> Iterator[Entry]:
        shelf = group, fold(project) if group in (PROJECT, RECENT) else ""
        return (entry for _, entry in reversed(self._shelves.get(shelf, [])))

    def add(self, entry: Entry) -> None:
        for shelf, rank in self._places(entry):
            bisect.insort(self._shelves.setdefault(shelf, []), (rank, entry))
            self.generation += 1

    def remove(self, entry: Entry) -> None:
        for shelf, rank in self._places(entry):
            cards = self._shelves[shelf]
            del cards[bisect.bisect_left(cards, (rank,))]
            self.generation += 1

    def _places(self, entry: Entry) -> Iterator[tuple[_Shelf, _Rank]]:
        recency = entry.moment, entry.path
        rank, is_important = (entry.importance, *recency), entry.importance > DEFAULT_IMPORTANCE
        if entry.pinned:
            yield (PINNED, ""), rank
        elif project := fold(entry.project):
            yield (RECENT, project), (0, *recency)
            if is_important:
                yield (PROJECT, project), rank
        elif self._layout.is_memory(entry.path, is_marked=entry.marked_memory):
            is_preference = self._layout.is_about_user(entry.path)
            if is_important:
                yield (PREFERENCE if is_preference else IMPORTANT, ""), rank
            elif is_preference and entry.importance == DEFAULT_IMPORTANCE:
                yield (USUAL_PREFERENCE, ""), rank
                if not entry.keywords:
                    yield (STANDING_PREFERENCE, ""), (0, -entry.moment, entry.path)
