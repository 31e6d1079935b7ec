"""Cards that say much the same as a given note."""

from contextlib import suppress

import msgspec

from cardkeep.memory.access import Access
from cardkeep.memory.index.digest import document_of
from cardkeep.notes.note import Note
from cardkeep.search.index import IndexDamaged


class Similar(msgspec.Struct, frozen=True):
    title: str
    path: str


def similar_cards(access: Access, note: Note) -> list[Similar]:
    with suppress(IndexDamaged):  # The next search mends that.
        if not note.is_credential:
            document = document_of(note, access.masker(note))
            found = access.library.indexes.words.similar(document, access.hidden)
            entries = (access.catalog.get(path) for path, _ in found)
            return [Similar(entry.title, entry.path) for entry in entries if entry]
    return []
