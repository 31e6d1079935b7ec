"""Where a path leads, however it is spelt."""

import ntpath
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

_NETWORK_OR_DEVICE = re.compile(r"(?:\\\\|\\\?\?\\)(?!\?\\[a-z]:(?!.*\\\.\.))")
_LONGEST_PLAIN_PATH = 247


def inside(path: Path | str, folder: Path | str) -> str | None:
    """The path relative to the folder, with `/`; None if it lies elsewhere.

    The disk is asked, because a folder can be reached through a link, or in another letter case.
    """
    given = Path(os.path.normpath(path))
    if given.is_relative_to(folder):
        return given.relative_to(folder).as_posix()
    if is_on_another_host(path, folder):
        return None
    for above in (given, *given.parents):
        with suppress(OSError):
            if above.samefile(folder):
                return given.relative_to(above).as_posix()
    return None


def is_on_another_host(path: Path | str, folder: Path | str) -> bool:
    """Whether a Windows path names a device, or a network share other than the folder's.

    Merely asking about such a path makes Windows contact the host and offer the user's login.
    """
    if sys.platform != "win32":
        return False
    given, own = ntpath.normcase(path), ntpath.normcase(folder)
    shares = {ntpath.splitdrive(ntpath.normpath(each))[0] for each in (given, own)}
    return bool(_NETWORK_OR_DEVICE.match(given)) and len(shares) > 1


def unlimited(place: str) -> str:
    """An absolute path, in the form that Windows needs once it nears 260 characters."""
    if sys.platform != "win32" or place.startswith("\\\\?\\"):
        return place
    if len(place.encode("utf-16-le", "surrogatepass")) <= 2 * _LONGEST_PLAIN_PATH:
        return place
    place = ntpath.normpath(place)
    return f"\\\\?\\UNC{place[1:]}" if place.startswith("\\\\") else f"\\\\?\\{place}"


def typed_path(text: str) -> str:
    """The path that a person means, who may have pasted it in quotes or begun it with `~`."""
    return os.path.expanduser(text.strip().strip('"'))


def working_directory() -> str:
    """This process's, or "" if it has been deleted or its name is not text."""
    with suppress(OSError, UnicodeError):
        return os.getcwd().encode().decode()
    return ""
