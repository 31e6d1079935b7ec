"""Which cards get vectors, in what order, and from what text."""

from collections.abc import Iterator
from itertools import chain
from typing import TypeGuard

from cardkeep.core.open_vault import OpenVault
from cardkeep.errors import CardkeepError
from cardkeep.notes.masking import Masker
from cardkeep.notes.note import Note, parse_note
from cardkeep.search.catalog import Entry
from cardkeep.search.document import Document
from cardkeep.search.indexer.digest import document_of
from cardkeep.vault.folder import is_under
from cardkeep.vault.layout import MEMORY_DOMAIN


class CardQueue:
    """The paths that wait for vectors.

    Memories are taken before other notes, and of each the last added, so that a new card does not
    queue behind a whole vault.
    """

    def __init__(self) -> None:
        self._memories: dict[str, None] = {}
        self._others: dict[str, None] = {}

    def __len__(self) -> int:
        return len(self._memories) + len(self._others)

    def __iter__(self) -> Iterator[str]:
        return chain(self._memories, self._others)

    def add(self, entry: Entry) -> None:
        self.discard(entry.path)
        is_memory = entry.marked_memory or is_under(entry.path, (MEMORY_DOMAIN,))
        (self._memories if is_memory else self._others)[entry.path] = None

    def extend(self, later: "CardQueue") -> None:
        self._memories |= later._memories
        self._others |= later._others

    def discard(self, path: str) -> None:
        self._memories.pop(path, None)
        self._others.pop(path, None)

    def take(self) -> str:
        return (self._memories or self._others).popitem()[0]


def is_embeddable(entry: Entry | None) -> TypeGuard[Entry]:
    """Whether an entry gets vectors: a live card that has been read and is no credential."""
    return bool(entry and entry.is_live and entry.version and not entry.credential)


def masked(note: Note) -> Document:
    """The note's text to embed, with secrets masked.

    They are masked whatever `sensitive_scan` says, because a vector can give its text away.
    """
    return document_of(note, Masker(note))


def read_card(vault: OpenVault, path: str) -> tuple[str, Document] | None:
    """A card's version and text, unless the file is no longer the one that the catalog knows."""
    entry = vault.catalog.get(path)
    try:
        note = parse_note(vault.folder.read(path).data, path)
    except CardkeepError:
        return None
    if is_embeddable(entry) and entry.version == note.version:
        return note.version, masked(note)
    return None
