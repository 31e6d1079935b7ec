"""Which folders an agent in one working directory is told about."""

import os
from pathlib import Path

import msgspec

from cardkeep.context.folders import ContextCache, VaultContext, global_folder, other_vault
from cardkeep.context.listing import FolderListing
from cardkeep.context.projects import find_projects
from cardkeep.core.access import Access
from cardkeep.errors import CardkeepError, Message, NoVault
from cardkeep.notes.names import in_credentials
from cardkeep.notes.secrets import mask
from cardkeep.settings import Settings
from cardkeep.vault.folder import is_under
from cardkeep.vault.layout import TRASH


class ContextSource(msgspec.Struct, frozen=True):
    """One folder that context draws on: the vault, or a global or project memory folder."""

    listing: FolderListing
    folder: Path | None
    """None for the vault, whose paths are the ones that the tools take."""
    is_project: bool = False

    def path(self, inner: str) -> str:
        return str(self.folder / inner) if self.folder else inner

    def shown(self, inner: str = "") -> str:
        """A path as the agent is told it, with `~` for the home folder outside projects.

        That hides the account's name, which a project's agent has from its working directory
        anyway.
        """
        path, home = self.path(mask(inner)), os.path.join(os.path.expanduser("~"), "")
        shorten = self.folder and not self.is_project and path.startswith(home) and home != os.sep
        return f"~{os.sep}{path[len(home) :]}" if shorten else path


class Sources(msgspec.Struct):
    """The memory folders found for one working directory."""

    indexed: list[ContextSource] = msgspec.field(default_factory=list)
    """Those in the overview: the global one first, then projects from the outermost."""
    watched: list[ContextSource] = msgspec.field(default_factory=list)
    """Those whose keywords count: those in the overview, and always the vault."""
    unallowed: dict[Path, Path] = msgspec.field(default_factory=dict)
    """The root of each `.memory` folder that waits for consent."""
    to_ask: set[Path] = msgspec.field(default_factory=set)
    notices: list[Message] = msgspec.field(default_factory=list)


def find_sources(
    access: Access | None, settings: Settings, cache: ContextCache, cwd: str
) -> Sources:
    finder = _Finder(access, settings, cache)
    own = finder.add_global()
    if cwd and settings.project_sources:
        finder.add_projects(cwd, own)
    return finder.found


class VaultGuards(msgspec.Struct, frozen=True):
    """The vaults' rules, for files that are reached by a real path and not through a vault."""

    hidden: tuple[tuple[Path, tuple[str, ...]], ...]
    """The root of each vault, with its hidden and credential folders."""

    @classmethod
    def of(cls, access: Access | None, settings: Settings) -> "VaultGuards":
        root = access.folder.root if access else None
        hidden = []
        if access:
            withheld = (*access.vault.hidden(settings), *access.folder.credential_folders)
            hidden.append((access.folder.root, withheld))
        if main := other_vault(settings, root):
            of_main = access.vault.settings_file.shared.current if access else settings
            hidden.append((main, (*of_main.hidden_folders, *of_main.credential_folders)))
        return cls(tuple(hidden))

    @property
    def vaults(self) -> list[Path]:
        return [root for root, _ in self.hidden]

    def withholds(self, place: Path) -> bool:
        for root, hidden in self.hidden:
            if place.is_relative_to(root):
                path = place.relative_to(root).as_posix()
                if is_under(path, (*hidden, TRASH)) or in_credentials(f"{path}/"):
                    return True
        return False


class _Finder:
    def __init__(self, access: Access | None, settings: Settings, cache: ContextCache) -> None:
        self.found = Sources()
        self._access = access
        self._settings = settings
        self._cache = cache
        self._guard = VaultGuards.of(access, settings)
        self._root = access.folder.root if access else None

    def add_global(self) -> Path | None:
        access, found = self._access, self.found
        chosen = global_folder(self._settings, self._root)
        top = None
        if access:
            service = access.vault.service(VaultContext)
            top = service.top(self._settings)
            found.watched.append(ContextSource(service.listing(self._settings), None))
        if not (place := chosen or self._root):
            return None
        if chosen and self._guard.withholds(place):
            found.notices.append(Message.of("The memory folder is hidden from agents."))
        elif top is None or not os.path.isdir(place):
            self._add_folder(place, is_project=False)
        else:
            found.indexed.append(found.watched[0])
        return place

    def add_projects(self, cwd: str, own: Path | None) -> None:
        found = self.found
        projects, notices = find_projects(cwd, self._settings.trusted_projects)
        found.notices += notices
        for project in projects:
            if project.folder in (own, self._root) or self._guard.withholds(project.folder):
                continue
            if project.trusted:
                self._add_folder(project.folder, is_project=True)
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

    def _add_folder(self, root: Path, *, is_project: bool) -> None:
        access, guard = self._access, self._guard
        user_file = access.layout.user_file if access else Path(self._settings.user_file)
        user_file = Path(os.path.realpath(user_file))
        inner = [vault for vault in guard.vaults if vault.is_relative_to(root)]
        overlaps = inner or any(map(root.is_relative_to, guard.vaults))
        holds_user_file = user_file.is_relative_to(root)

        def admits(path: str) -> bool:
            if not (overlaps or holds_user_file):
                return True
            place = root / path
            # A vault inside this folder speaks for itself, under its own rules.
            in_vault = any(map(place.is_relative_to, inner))
            return not (in_vault or place == user_file or guard.withholds(place))

        folder = self._cache.folder(root, (guard, user_file), admits)
        try:
            folder.refresh()
        except CardkeepError as error:
            problem = error.message
            if isinstance(error, NoVault):
                problem = Message.of("The memory folder {path} is missing.", path=str(root))
            self.found.notices.append(problem)
        else:
            source = ContextSource(folder.listing, root, is_project)
            self.found.indexed.append(source)
            self.found.watched.append(source)
            self.found.notices += folder.notices
