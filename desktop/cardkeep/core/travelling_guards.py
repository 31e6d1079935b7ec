"""The guards that travel with a synced vault.

Each is a marker file whose path says it all, such as `.cardkeep/hidden_folders/Diary.guard`. So two
machines' changes never meet in one file, and no damage to a file's content can lift a guard.
"""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cardkeep.core.vault_settings import GUARDS
from cardkeep.errors import CardkeepError, Invalid
from cardkeep.notes.names import fold
from cardkeep.settings import Settings, parse_settings
from cardkeep.system.home import remove
from cardkeep.system.state_file import StateFile

if TYPE_CHECKING:
    from cardkeep.core.open_vault import OpenVault

log = logging.getLogger(__name__)

LOOSENING = "guard"
"""The kind of approval that asks whether to lift a guard which another machine has lifted."""
MARKERS = ".cardkeep"
_ENDING = ".guard"
_TEXT = b"Cardkeep guards the folder of this name. Change that in Cardkeep's settings.\n"


class Guard(NamedTuple):
    """One folder in one of the settings that guard folders."""

    key: str
    folder: str

    @property
    def marker(self) -> str:
        return f"{MARKERS}/{self.key}/{self.folder}{_ENDING}"

    def is_in(self, settings: Settings) -> bool:
        return fold(self.folder) in map(fold, getattr(settings, self.key))


def guards_marked_by(paths: Iterable[str]) -> set[Guard]:
    """The guards that these vault paths stand for. One that no setting could hold is left out."""
    found = set()
    for path in paths:
        if path.startswith(f"{MARKERS}/") and path.endswith(_ENDING):
            key, _, folder = path[len(MARKERS) + 1 : -len(_ENDING)].partition("/")
            with suppress(Invalid, UnicodeEncodeError):
                valid = key in GUARDS and getattr(parse_settings({key: [folder]}), key)
                if valid == (folder,) and folder.encode():
                    found.add(Guard(key, folder))
    return found


class TravellingGuards:
    """The link between a vault's markers and its settings. `Guards` calls it under its lock."""

    def __init__(self, vault: "OpenVault") -> None:
        self._vault = vault
        self._root = str(vault.folder.root)
        # Without this file every marker counts as new, which can only tighten.
        self._file = StateFile(vault.data / "travelling.json", frozenset[Guard], is_cache=True)
        self._known = self._file.load() or frozenset()
        """The guards that were both marked and in force here. The side that lacks one lifted it."""
        self._paths: set[str] | None = None
        self._marked = guards_marked_by(self._list())
        self.arrived = self._marked - self._known
        """The guards that are in force although the settings do not have them yet."""

    def have_changed(self) -> bool:
        return self._list() != self._paths

    def take_in(self) -> None:
        """Put the guards of new markers into the settings."""
        if (paths := self._list()) != self._paths:
            self._marked = guards_marked_by(paths)
        settings = self._vault.settings()
        known = {g for g in self._known if g in self._marked or g.is_in(settings)}
        try:
            self.enter(self._marked - known)
            self._remember(known | self._marked)
        except CardkeepError as error:
            if paths != self._paths:
                log.warning("%s", error)
        self.arrived = self._marked - self._known
        self._paths = paths

    def enter(self, guards: set[Guard]) -> None:
        for guard in sorted(guards):
            if not guard.is_in(settings := self._vault.settings()):
                folders = (*getattr(settings, guard.key), guard.folder)
                self._vault.settings_file.update(**{guard.key: folders})

    def lifted(self) -> list[Guard]:
        """The guards that hold here and whose markers have gone, for the person to decide on."""
        gone = _without(self._known - self._marked, self._marked)
        return sorted(guard for guard in gone if guard.is_in(self._vault.settings()))

    def answer(self, guard: Guard, *, keep: bool) -> None:
        """Lift a guard here too, or keep it, in which case the next pass marks it again."""
        if not keep:
            folders = getattr(self._vault.settings(), guard.key)
            rest = tuple(folder for folder in folders if fold(folder) != fold(guard.folder))
            self._vault.settings_file.update(**{guard.key: rest})
        self._remember(self._known - {guard})

    def write_markers(self, wanted: set[Guard], in_force: set[Guard]) -> bool:
        """Add the wanted markers, and remove those of guards lifted here. True if any changed."""
        folder = self._vault.folder
        new = guards_marked_by(g.marker for g in _without(wanted, self._known | self._marked))
        old = _without(self._marked & self._known, in_force)
        for guard in new:
            file = Path(folder.absolute(guard.marker))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(_TEXT)
        for guard in old:
            remove(Path(folder.absolute(guard.marker)))
        self._marked = (self._marked | new) - old
        self._remember((self._known | new) - old)
        return bool(new or old)

    def _remember(self, known: Iterable[Guard]) -> None:
        if (known := frozenset(known)) != self._known:
            self._file.save(known)
            self._known = known

    def _list(self) -> set[str]:
        return set() if os.path.islink(f"{self._root}/{MARKERS}") else set(self._walk(MARKERS))

    def _walk(self, folder: str) -> Iterator[str]:
        with suppress(OSError), os.scandir(f"{self._root}/{folder}") as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    yield from self._walk(f"{folder}/{entry.name}")
                else:
                    yield f"{folder}/{entry.name}"


def _without(guards: Iterable[Guard], others: Iterable[Guard]) -> set[Guard]:
    """The guards that are not among the others, in any letter case."""
    folded = {(key, fold(folder)) for key, folder in others}
    return {guard for guard in guards if (guard.key, fold(guard.folder)) not in folded}
