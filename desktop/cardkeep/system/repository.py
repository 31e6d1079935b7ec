"""The git repository that a folder lies in, read from its files without running git."""

import configparser
import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

_HOST = re.compile(r"^(?:[\w+.-]+://[^/]*|[^/\\]{2,}:)")
"""The start of a remote's address, which may hold a password."""


class Checkout(NamedTuple):
    """A checkout, and what its repository is called."""

    root: str
    name: str
    """The last part of its remote's address, or else the main checkout's folder."""
    owners: tuple[str, ...] = ()
    """The part before that name in each remote that has it, as a fork has two. Origin's first."""


def find_repository(folder: str) -> Checkout | None:
    """Every call asks this, so it only looks whether a checkout's files have changed."""
    while not os.path.lexists(dot_git := os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    shared = _shared_folder(dot_git) if os.path.isfile(dot_git) else dot_git
    stamp = None
    with suppress(OSError, ValueError):
        status = os.stat(os.path.join(shared, "config"))
        stamp = status.st_mtime_ns, status.st_size
    return _named(folder, shared, stamp)


@lru_cache(256)
def _named(root: str, shared_folder: str, stamp: object) -> Checkout:
    """`stamp` only keys the cache."""
    shared = Path(shared_folder)
    try:
        remotes = _remotes(shared / "config")
    except (OSError, ValueError, configparser.Error):
        remotes = ()
    if not remotes:
        # A worktree's shared folder is the main checkout's .git, or a bare repository.
        holder = shared.parent if shared.name.startswith(".") else shared
        return Checkout(root, holder.name.removesuffix(".git"))
    name = remotes[0][1]
    owners = (owner for owner, other in remotes if owner and other.lower() == name.lower())
    return Checkout(root, name, tuple(dict.fromkeys(owners)))


def _shared_folder(dot_git: str) -> str:
    """The git folder that a worktree shares with the others, or that a submodule has."""
    folder = Path(dot_git)
    with suppress(OSError, ValueError):
        folder = folder.parent / _first_line(folder).removeprefix("gitdir:").strip()
        folder /= _first_line(folder / "commondir")
    return os.path.normpath(folder)


def _first_line(file: Path) -> str:
    with file.open("rb") as lines:
        return os.fsdecode(lines.readline(4096)).strip()


def _remotes(config: Path) -> tuple[tuple[str, str], ...]:
    """The owner and name of each remote, origin first."""
    parser = configparser.ConfigParser(
        strict=False, interpolation=None, allow_no_value=True, inline_comment_prefixes=("#", ";")
    )
    # To git an indent means nothing, and to the parser it continues the line above.
    parser.read_file(map(str.strip, config.read_text("utf-8-sig", "replace").splitlines()))
    sections = [name for name in parser.sections() if name.lower().startswith("remote ")]
    found = []
    for section in sorted(sections, key=lambda name: name != 'remote "origin"'):
        address = _HOST.sub("", (parser[section].get("url") or "").strip('"')).partition("?")[0]
        # Azure DevOps puts _git between a repository and its owner.
        parts = [p for p in re.split(r"[/\\]", address) if p not in ("", ".", "..", ".git", "_git")]
        if parts:
            found.append(("".join(parts[-2:-1]), parts[-1].removesuffix(".git")))
    return tuple(found)
