"""Finding the `.memory` folders of a working directory, and whose consent each needs."""

import os
import stat
from pathlib import Path

import msgspec

from cardkeep.errors import IoFailure, Message

FOLDER = ".memory"


class Project(msgspec.Struct, frozen=True):
    """A project's `.memory` folder, and whether the person has allowed it."""

    folder: Path
    root: Path
    """What the person allows: the repository, or outside one the folder that holds `.memory`."""
    trusted: bool
    worth_asking: bool
    """False for a parent outside a repository, which may be anybody's, as /tmp is."""


def allowed_roots(trusted: tuple[str, ...]) -> set[Path]:
    return {Path(os.path.realpath(root)) for root in trusted}


def find_projects(cwd: str, trusted: tuple[str, ...]) -> tuple[list[Project], list[Message]]:
    """Find the `.memory` folders from `cwd` up to its repository's root, outermost first."""
    if not os.path.isabs(cwd):
        return [], [Message.of("The working directory {path} is no absolute path.", path=cwd)]
    try:
        start = Path(os.path.realpath(cwd, strict=True))
    except (OSError, ValueError) as error:
        reason = error if isinstance(error, OSError) else OSError(str(error))
        return [], [IoFailure.because(reason, cwd).message]
    holders, repository = [], None
    for folder in (start, *start.parents):
        try:
            if stat.S_ISDIR(os.lstat(folder / FOLDER).st_mode):
                holders.append(folder)
        except FileNotFoundError:
            pass
        except OSError as error:
            if folder == start:
                return [], [IoFailure.because(error, cwd).message]
            break
        if os.path.lexists(folder / ".git"):
            repository = folder
            break
    allowed = allowed_roots(trusted) if holders else set()
    projects = [
        Project(
            holder / FOLDER,
            repository or holder,
            trusted=repository in allowed or holder in allowed,
            worth_asking=bool(repository) or holder == start,
        )
        for holder in reversed(holders)
        # A Windows junction passes for a folder, and may lead anywhere.
        if os.path.realpath(holder / FOLDER) == str(holder / FOLDER)
    ]
    return projects, []
