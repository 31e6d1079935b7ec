"""Finding the memories that a message is about, by its words and its meaning."""

from collections.abc import Callable

from cardkeep.context.keywords import atoms_of
from cardkeep.context.memories import Memories
from cardkeep.core.access import Access
from cardkeep.core.projects import Projects
from cardkeep.notes.names import fold
from cardkeep.search.catalog import Entry

_LINE_BYTES = 300


class Recall:
    """The vault's part in the reminders for one message."""

    def __init__(self, access: Access, said: str, briefed: Callable[[str], bool]) -> None:
        self._access = access
        self._said = said
        self._is_briefed = briefed
        self._memories = access.vault.service(Memories)
        text = f" {' '.join(atoms_of(said))} "
        names = access.vault.service(Projects).names()
        named = (name for name in names if f" {' '.join(atoms_of(name))} " in text)
        self._projects = {"", *map(fold, (access.project, *named))}

    def to_give(self, entry: Entry) -> Entry | None:
        """The card to remind of when this one matches: itself, its successor, or none."""
        entry = self._access.successor(entry) or entry
        in_scope = fold(entry.project) in self._projects
        return entry if in_scope and self._memories.may_give(self._access, entry) else None

    def quotes(self, entry: Entry) -> bool:
        """Whether a card may be searched for and quoted, and not only named."""
        return self._access.settings.recall_own_notes or self._access.is_memory(entry)

    def line(self, entry: Entry) -> tuple[str, str]:
        """What a card says now, and its line."""
        statement = self._memories.statement(self._access, entry)
        return statement.text, self._memories.line(self._access, entry, _LINE_BYTES)

    def search(self, is_known: Callable[[str], bool]) -> list[Entry]:
        return []
