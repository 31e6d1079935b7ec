"""The cards that a briefing can draw on, sorted into its groups as the catalog changes."""

from cardkeep.notes.names import fold
from cardkeep.notes.note import DEFAULT_IMPORTANCE
from cardkeep.search.catalog import Entry
from cardkeep.vault.layout import Layout


class Shelves:
    """The pinned cards and the memories, each group by path."""

    def __init__(self, layout: Layout) -> None:
        self.pinned: dict[str, Entry] = {}
        self.preferences: dict[str, Entry] = {}
        self.important: dict[str, Entry] = {}
        """The other memories of no project that are more important than usual."""
        self.in_project: dict[str, dict[str, Entry]] = {}
        """By the project's folded name."""
        self.generation = 0
        """A counter that rises with every change of a group."""
        self._layout = layout

    @property
    def is_empty(self) -> bool:
        return not any((self.pinned, self.preferences, self.important, *self.in_project.values()))

    def add(self, entry: Entry) -> None:
        if (group := self._group(entry)) is not None:
            group[entry.path] = entry
            self.generation += 1

    def remove(self, entry: Entry) -> None:
        if (group := self._group(entry)) is not None:
            del group[entry.path]
            self.generation += 1

    def _group(self, entry: Entry) -> dict[str, Entry] | None:
        if entry.pinned:
            return self.pinned
        if entry.project:
            return self.in_project.setdefault(fold(entry.project), {})
        if not self._layout.is_memory(entry.path, is_marked=entry.marked_memory):
            return None
        if self._layout.is_about_user(entry.path):
            return self.preferences
        return self.important if entry.importance > DEFAULT_IMPORTANCE else None
