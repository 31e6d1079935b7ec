"""The images and other files that belong to a note that stays on the machine, wherever they lie."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from cardkeep.core.open_vault import OpenVault
from cardkeep.notes.names import fold
from cardkeep.notes.note import parse_note
from cardkeep.search.catalog import Catalog, Entry, everything

_WAY_UP = re.compile(r"\A(?:\.{0,2}/)+")


def referrers(catalog: Catalog, path: str) -> list[Entry]:
    entry = catalog.get(path)
    return list(catalog.referrers(entry, everything)) if entry else []


class Attachments:
    """The test of whether a file is attached to a note that stays, or to a synced note.

    `synced` are the credential notes that the person has agreed to sync, and `staying` the other
    notes that do not go. `kept_back` has the bytes of the credential notes that the scan has met,
    which may be newer than the catalog.
    """

    def __init__(
        self,
        vault: OpenVault,
        synced: Iterable[str],
        staying: set[str],
        kept_back: dict[str, bytes],
    ) -> None:
        self._catalog = vault.catalog
        self._synced = set(synced)
        self._staying = staying
        self._kept_back = kept_back

    def of_staying_note(self, path: str) -> bool:
        if any(note.path in self._staying for note in referrers(self._catalog, path)):
            return True
        parts = fold(path).split("/")
        return any("/".join(parts[start:]) in self._targets for start in range(len(parts)))

    def of_synced_note(self, path: str) -> bool:
        notes = (n for n in referrers(self._catalog, path) if n.path not in self._staying)
        return any(not note.credential or note.path in self._synced for note in notes)

    @cached_property
    def _targets(self) -> set[str]:
        targets = []
        for entry in self._catalog.entries():
            if entry.credential and entry.path not in self._synced:
                targets += entry.targets
        for note in (parse_note(data, path) for path, data in self._kept_back.items()):
            targets += [*note.embeds, *(link.target for link in note.links)]
        return {_WAY_UP.sub("", posixpath.normpath(fold(target))) for target in targets}
