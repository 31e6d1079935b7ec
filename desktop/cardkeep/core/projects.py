"""Which project a call is about, and which memories belong to which."""

import os
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.errors import Invalid
from cardkeep.notes.names import fold
from cardkeep.notes.note import ALL_PROJECTS
from cardkeep.notes.secrets import mask
from cardkeep.search.catalog import Entry
from cardkeep.system.paths import inside
from cardkeep.system.repository import Checkout, find_repository

_LONGEST_NAME = 200


class Workplace(NamedTuple):
    """Where a caller works, and the project that its call names instead, if any."""

    detected: str = ""
    """The project of the working directory."""
    repository: str = ""
    """That project's `owner/name`, which tells it from another owner's of the same name."""
    named: str | None = None
    """Empty for `all`."""

    @property
    def project(self) -> str:
        return self.detected if self.named is None else self.named


class Projects(VaultService):
    """The projects that have memories. The cards are the only record, so it travels with them."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._cards: dict[str, Counter[str]] = {}
        """For each project, how many of its cards came from each repository. All is folded."""
        with vault.catalog.lock:
            for entry in vault.catalog.entries():
                self._count(entry, 1)
            vault.catalog.replaced.connect(self._follow)

    def names(self) -> list[str]:
        """Folded, and with those of hidden cards."""
        with self.vault.catalog.lock:
            return list(self._cards)

    def workplace(self, cwd: str, named: str = "") -> Workplace:
        """The workplace for a working directory and the parameter `project`, either may be ""."""
        named = " ".join(named.split())
        if len(named) > _LONGEST_NAME:
            raise Invalid("A project's name has at most {limit} characters.", limit=_LONGEST_NAME)
        found = repository_at(cwd, (self.vault.folder.root,))
        with self.vault.catalog.lock:
            here = self._named_after(found) if found else Workplace()
            if found and fold(named) in (fold(found.name), fold(here.repository)) and named:
                named = here.detected  # A model calls its own repository by the name that it sees.
            if fold(named) == ALL_PROJECTS:
                return here._replace(named="")
            return here._replace(named=named) if named else here

    def _named_after(self, found: Checkout) -> Workplace:
        """The first repository to save a memory keeps the short name; a namesake adds its owner."""
        name = printable(found.name)
        full_names = [printable(f"{owner}/{found.name}") for owner in found.owners]
        if not full_names:
            return Workplace(name)
        for full in full_names:
            if fold(full) in self._cards:
                return Workplace(full, full)
        # The person may have moved a card here from another project.
        holders = {r for r in self._cards.get(fold(name), ()) if r.endswith(f"/{fold(name)}")}
        ours = [full for full in full_names if fold(full) in holders]
        if holders and not ours:
            return Workplace(full_names[0], full_names[0])
        return Workplace(name, (ours or full_names)[0])

    def _follow(self, change: tuple[Entry | None, Entry | None]) -> None:
        self._count(change[0], -1)
        self._count(change[1], 1)

    def _count(self, entry: Entry | None, step: int) -> None:
        if not (entry and entry.project and entry.is_live):
            return
        key, repository = fold(entry.project), fold(entry.repository)
        counts = self._cards.setdefault(key, Counter())
        counts[repository] += step
        if not counts[repository]:
            del counts[repository]
        if not counts:
            del self._cards[key]


def repository_at(cwd: str, vaults: tuple[Path, ...]) -> Checkout | None:
    """The repository of a folder, unless that is the home folder's or a vault's."""
    if not os.path.isabs(cwd) or "\0" in cwd:
        return None
    found = find_repository(folder := os.path.realpath(cwd))
    home = os.path.expanduser("~")
    return found if found and _is_project(found.root, folder, home, vaults) else None


@lru_cache(256)
def _is_project(root: str, folder: str, home: str, vaults: tuple[Path, ...]) -> bool:
    if inside(os.path.realpath(home), root) is not None:
        return False
    return all(inside(vault, root) is None or inside(folder, vault) is None for vault in vaults)


@lru_cache(256)
def printable(name: str) -> str:
    return "".join(filter(str.isprintable, mask(name[:_LONGEST_NAME]))).strip()
