"""A title and a path for each new card."""

import posixpath
from collections import Counter
from typing import Literal

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.card_paths import is_taken, spelled_folder
from cardkeep.importing.records import ImportRecord
from cardkeep.notes.names import MAX_STEM_BYTES, file_stem, fold, stem_of
from cardkeep.vault.generated_files import GENERATED

_ROOM_FOR_NUMBER = len(" (1000000)")


class ImportedCard(msgspec.Struct, frozen=True):
    """A card that the import writes."""

    action: Literal["created", "appended"]
    title: str
    path: str
    wanted: str = ""
    """The record's own title, if that was taken."""


class NameAllocator:
    """A supply of titles and file names that nothing in the vault has yet.

    So no link or look-up that works today changes its meaning, and a link needs no folder.
    """

    def __init__(self, access: Access, folder: str) -> None:
        self._access = access
        self._folders = {"": folder}
        self._taken = {fold(stem_of(name)) for name in GENERATED if access.layout.indexed}
        self._numbers: Counter[str] = Counter()

    def take(self, record: ImportRecord) -> ImportedCard:
        folder = self._folder(record.folder)
        title, stem = record.title, file_stem(record.title)
        short = stem.encode()[: MAX_STEM_BYTES - _ROOM_FOR_NUMBER].decode(errors="ignore")
        while not self._is_free(path := posixpath.join(folder, f"{stem}.md"), title):
            self._numbers[fold(short)] += 1
            number = f" ({self._numbers[fold(short)] + 1})"
            title, stem = record.title + number, file_stem(short + number)
        self._taken |= {fold(title), fold(stem)}
        return ImportedCard("created", title, path, "" if title == record.title else record.title)

    def _is_free(self, path: str, title: str) -> bool:
        keys = {fold(title), fold(stem_of(path))}
        if keys & self._taken or any(map(self._access.catalog.named, keys)):
            return False
        return not is_taken(self._access, path)

    def _folder(self, below: str) -> str:
        """The vault folder for a subfolder of the source.

        Its name is one that can hold cards, and that has no twin in another letter case.
        """
        key = ""
        for part in filter(None, below.split("/")):
            name = file_stem(part.lstrip("_. "))
            parent, key = key, f"{key}/{fold(name)}"
            if key not in self._folders:
                path = posixpath.join(self._folders[parent], name)
                if self._access.layout.reserves(f"{path}/"):  # Templates are no cards.
                    path += " (2)"
                self._folders[key] = spelled_folder(self._access, path)
        return self._folders[key]
