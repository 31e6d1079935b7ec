"""The vaults' credentials, as a transcript would name them."""

import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import Self

import msgspec

from cardkeep.core.open_vault import OpenVault
from cardkeep.notes.names import fold, in_credentials, stem_of, without_md
from cardkeep.vault.folder import is_under

_START, _END = r"(?<![\w.-])", r"(?![\w-]|\.\w)"
_RELATIVE_START = r"(?<![\w./-])(?:\./)?"
_QUOTED_LINE = r"(?<=\.md)(?::|-\d+-|\nl\d+:)"
"""What follows a file's name where a search of files quotes one of its lines."""


class Credentials(msgspec.Struct, frozen=True):
    """Where the open vaults have their credentials, and what those are called."""

    vaults: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    """The setting `credential_folders`."""
    paths: frozenset[str] = frozenset()
    """Folded, and without `.md`."""
    names: frozenset[str] = frozenset()
    """Their file names, titles and aliases, folded. An ordinary card may have the same."""
    files: tuple[tuple[str, str], ...] = ()
    """Each one's vault and its path in it, folded. A folder of credentials stands for its notes."""

    @classmethod
    def of(cls, vaults: Iterable[OpenVault]) -> Self:
        roots, folders, paths, names, files = [], list[str](), set(), set[str](), set()
        for vault in vaults:
            roots.append(str(vault.folder.root))
            folders += vault.folder.credential_folders
            for entry in (entry for entry in vault.catalog.entries() if entry.credential):
                paths.add(fold(without_md(entry.path)))
                names.update(map(fold, (stem_of(entry.path), entry.title, *entry.aliases)))
                is_filed = vault.folder.in_credentials(entry.path)
                place = entry.path.rpartition("/")[0] + "/" if is_filed else entry.path
                files.add((fold(vault.folder.root.as_posix()), fold(place)))
        return cls(tuple(roots), tuple(folders), frozenset(paths), frozenset(names), tuple(files))

    def has_path(self, path: str) -> bool:
        is_known = fold(without_md(path)) in self.paths
        return is_known or in_credentials(path) or is_under(path, self.folders)

    def has_name(self, name: str) -> bool:
        """Whether a title, link, hit or kind may be that of a credential."""
        bare = re.sub(r"[#|].*|:\d+$", "", name.strip("[] "))
        is_known = fold(without_md(bare)) in self.names
        return is_known or self.has_path(bare) or self.has_path(f"{bare}/")

    def are_reached_by(self, arguments: str, folder: str) -> bool:
        """Whether a file tool's arguments, or a command run in `folder`, name one on disk."""
        text, here = _comparable(arguments), fold(PurePath(folder).as_posix()) + "/"
        for vault, place in self.files:
            whole, name = f"{vault}/{place}", vault.rpartition("/")[2]
            if here.startswith(whole) or _has(text, _START, f"{name}/{place.rstrip('/')}", _END):
                return True
            # A folder keeps its slash here, or it would be a mere word.
            end = "" if place.endswith("/") else _END
            if _has(text, _START, name, _END) and _has(text, _RELATIVE_START, place, end):
                return True
            is_in_vault = here.startswith(f"{vault}/")
            if is_in_vault and _has(text, _RELATIVE_START, whole.removeprefix(here), end):
                return True
        return False

    def are_near(self, arguments: str, folder: str) -> bool:
        """Whether a call runs in a vault that has some, or names one."""
        text = _comparable(f"{folder} {arguments}")
        return any(_has(text, _START, vault.rpartition("/")[2], _END) for vault, _ in self.files)

    def are_quoted_in(self, result: str) -> bool:
        """Whether the result of a search of files has a line of one."""
        text = _comparable(result.replace("\\n", "\n")) + _comparable(result)
        return any(_has(text, _START, place, rf"[^\n:]*?{_QUOTED_LINE}") for _, place in self.files)


def _comparable(text: str) -> str:
    return fold(re.sub(r"\\+", "/", text.replace("\\ ", " ")))


def _has(text: str, before: str, path: str, after: str) -> bool:
    return path in text and bool(re.search(before + re.escape(path) + after, text))
