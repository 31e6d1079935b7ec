"""Which folders an agent in one working directory is told about."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from cardkeep.errors import CardkeepError, Message, NoVault
from cardkeep.memory.access import Access
from cardkeep.memory.context.projects import find_projects
from cardkeep.memory.context.shelves import Shelves, VaultShelves
from cardkeep.memory.context.view import View
from cardkeep.notes.note import parse_note
from cardkeep.settings import Settings


@dataclass(frozen=True)
class Source:
    view: View
    folder: Path | None
    """None for the vault, whose paths are the ones that the tools take."""
    is_project: bool = False

    def path(self, inner: str) -> str:
        return str(self.folder / inner) if self.folder else inner

    def shown(self, inner: str = "") -> str:
        """Without the account's name, unless the agent has it from its working directory."""
        path, home = self.path(inner), os.path.join(os.path.expanduser("~"), "")
        shorten = self.folder and not self.is_project and path.startswith(home) and home != os.sep
        return f"~{os.sep}{path[len(home) :]}" if shorten else path


@dataclass
class Sources:
    indexed: list[Source] = field(default_factory=list)
    """Global first, then projects from the outermost."""
    watched: list[Source] = field(default_factory=list)
    """Those whose keywords count: the indexed ones, and always the vault."""
    unallowed: dict[Path, Path] = field(default_factory=dict)
    """The root of each `.memory` folder that waits for consent."""
    to_ask: set[Path] = field(default_factory=set)
    notices: list[Message] = field(default_factory=list)


def find_sources(access: Access | None, settings: Settings, shelves: Shelves, cwd: str) -> Sources:
    finder = _Finder(access, settings, shelves)
    own = finder.add_global()
    if cwd and settings.project_sources:
        finder.add_projects(cwd, own)
    return finder.found


def is_withheld(access: Access | None, place: Path) -> bool:
    """Whether a real path lies in a part of the vault that agents are not shown."""
    if not access or not place.is_relative_to(access.folder.root):
        return False
    path = place.relative_to(access.folder.root).as_posix()
    return access.hides(path) or parse_note(b"", f"{path}/").is_credential


class _Finder:
    def __init__(self, access: Access | None, settings: Settings, shelves: Shelves) -> None:
        self.found = Sources()
        self._access = access
        self._settings = settings
        self._shelves = shelves

    def add_global(self) -> Path | None:
        access, found, chosen = self._access, self.found, self._settings.memory_directory
        top = None
        if access:
            part = access.library.part(VaultShelves)
            top = part.top(self._settings)
            found.watched.append(Source(part.view(self._settings), None))
        place = Path(os.path.realpath(chosen)) if chosen else access and access.folder.root
        if not place:
            return None
        if chosen and is_withheld(access, place):
            found.notices.append(Message.of("The memory folder is hidden from agents."))
        elif top is None or not os.path.isdir(place):
            self._add_shelf(place, is_project=False)
        else:
            found.indexed.append(found.watched[0])
        return place

    def add_projects(self, cwd: str, own: Path | None) -> None:
        found, vault = self.found, self._access and self._access.folder.root
        projects, notices = find_projects(cwd, self._settings.trusted_projects)
        found.notices += notices
        for project in projects:
            if project.folder in (own, vault) or is_withheld(self._access, project.folder):
                continue
            if project.trusted:
                self._add_shelf(project.folder, is_project=True)
                continue
            found.unallowed[project.folder] = project.root
            if project.worth_asking:
                found.to_ask.add(project.root)
            found.notices.append(
                Message.of(
                    "{folder} is left out until you allow the project {root} in Cardkeep, or add "
                    "it to trusted_projects.",
                    folder=str(project.folder),
                    root=str(project.root),
                )
            )

    def _add_shelf(self, root: Path, *, is_project: bool) -> None:
        access = self._access
        vault = access and access.folder.root
        user_file = access.layout.user_file if access else Path(self._settings.user_file)
        user_file = Path(os.path.realpath(user_file))
        overlaps = vault and (vault.is_relative_to(root) or root.is_relative_to(vault))
        holds_user_file = user_file.is_relative_to(root)

        def admits(path: str) -> bool:
            if not (overlaps or holds_user_file):
                return True
            place = root / path
            # A vault inside this folder speaks for itself, under its own rules.
            in_vault = vault and vault.is_relative_to(root) and place.is_relative_to(vault)
            return not (in_vault or place == user_file or is_withheld(access, place))

        shelf = self._shelves.shelf(root, (self._settings.hidden_folders, user_file), admits)
        try:
            shelf.refresh()
        except CardkeepError as error:
            problem = error.message
            if isinstance(error, NoVault):
                problem = Message.of("The memory folder {path} is missing.", path=str(root))
            self.found.notices.append(problem)
        else:
            source = Source(shelf.view, root, is_project)
            self.found.indexed.append(source)
            self.found.watched.append(source)
            self.found.notices += shelf.notices
