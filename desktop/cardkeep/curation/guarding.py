"""What agents may do in a folder, as the person sees and sets it."""

from dataclasses import dataclass
from typing import Literal

from cardkeep.core.access import Access
from cardkeep.core.actor import Actor
from cardkeep.notes.names import fold
from cardkeep.vault.folder import is_under

Level = Literal["hidden", "read", "write"]
LEVELS: tuple[Level, ...] = ("hidden", "read", "write")
"""From the strictest on."""


@dataclass(frozen=True)
class FolderRights:
    """What agents may do in a folder, and the most that its own setting can give them."""

    level: Level
    ceiling: Level = "write"
    cause: Literal["", "parent", "obsidian", "question"] = ""
    """What sets the ceiling: a folder above, Obsidian's excluded files, or an open request."""
    parent: str = ""
    """That folder; "." is the whole vault."""


def as_agent(access: Access) -> Access:
    """The vault as any agent would see it now."""
    return Access(access.vault, Actor("agent"), complete=access.complete)


def level_of(agent: Access, folder: str) -> Level:
    if is_under(folder, agent.hidden):
        return "hidden"
    return "read" if is_under(folder, agent.settings.read_only_folders) else "write"


def rights_in(access: Access, folder: str) -> FolderRights:
    agent, settings = as_agent(access), access.settings
    level = level_of(agent, folder)
    guards: tuple[tuple[Level, tuple[str, ...], tuple[str, ...]], ...] = (
        ("hidden", settings.hidden_folders, agent.settings.hidden_folders),
        ("read", settings.read_only_folders, agent.settings.read_only_folders),
    )
    if is_under(folder, tuple(set(agent.hidden) - set(agent.settings.hidden_folders))):
        return FolderRights(level, "hidden", "obsidian")
    for ceiling, chosen, in_force in guards:
        for other in _without(chosen, folder):
            if is_under(folder, (other,)):
                return FolderRights(level, ceiling, "parent", other)
        if is_under(folder, tuple(set(in_force) - set(chosen))):
            return FolderRights(level, ceiling, "question")
    return FolderRights(level)


def set_level(access: Access, folder: str, level: Level) -> None:
    """Store a folder's own setting. The folders inside it keep theirs."""
    hidden = _without(access.settings.hidden_folders, folder)
    read_only = _without(access.settings.read_only_folders, folder)
    access.vault.settings_file.update(
        hidden_folders=(*hidden, folder) if level == "hidden" else hidden,
        read_only_folders=(*read_only, folder) if level == "read" else read_only,
    )


def _without(folders: tuple[str, ...], folder: str) -> tuple[str, ...]:
    return tuple(other for other in folders if fold(other) != fold(folder))
