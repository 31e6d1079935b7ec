"""Whether a path lies in a folder, however either is spelt."""

import os
from contextlib import suppress
from pathlib import Path


def inside(path: Path | str, folder: Path | str) -> str | None:
    """The path relative to the folder, with `/`; None if it lies elsewhere.

    The disk is asked, because a folder can be reached through a link, or in another letter case.
    """
    given = Path(os.path.normpath(path))
    if given.is_relative_to(folder):
        return given.relative_to(folder).as_posix()
    for above in (given, *given.parents):
        with suppress(OSError):
            if above.samefile(folder):
                return given.relative_to(above).as_posix()
    return None


def typed_path(text: str) -> str:
    """The path that a person means, who may have pasted it in quotes or begun it with `~`."""
    return os.path.expanduser(text.strip().strip('"'))


def working_directory() -> str:
    """This process's, or "" if it has been deleted or its name is not text."""
    with suppress(OSError, UnicodeError):
        return os.getcwd().encode().decode()
    return ""
