"""The vault's folder: which paths lie inside it, and reading what is there."""

import os
import posixpath
import stat
import sys
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from cardkeep.errors import Invalid, IoFailure, Message, NotFound, NoVault, OutsideVault, TooLong
from cardkeep.limits import MAX_NOTE_BYTES, MIB
from cardkeep.notes.names import fold, in_credentials
from cardkeep.notes.note import Note
from cardkeep.system.paths import inside, unlimited
from cardkeep.vault.disk import open_to_read, read_settled

_LONGEST_PATH = 4096
_PACKAGES = "node_modules"
_OFFLOADED = ".icloud"
# Windows' attributes for "offline", "recall on open" and "recall on data access"; macOS's flag.
_IN_CLOUD, _DATALESS = 0x1000 | 0x40000 | 0x400000, 0x40000000


class File(msgspec.Struct, frozen=True):
    """A file's bytes, and its status from just before they were read."""

    data: bytes
    status: os.stat_result


def stamp_of(status: os.stat_result) -> int:
    """A number that changes when the file does."""
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size))


def is_offloaded(status: os.stat_result) -> bool:
    """Whether a cloud drive has left only the file's name here, so that reading would fetch it."""
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    return bool(attributes & _IN_CLOUD or flags & _DATALESS)


def is_under(path: str, folders: tuple[str, ...]) -> bool:
    """Whether a vault path lies in one of the folders, in any letter case. "." is the vault."""
    if not folders:
        return False
    key, keys = fold(path), _folded(folders)
    while key and key not in keys:
        key = key.rpartition("/")[0]
    return bool(key) or "." in keys


@lru_cache(maxsize=64)
def _folded(folders: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(fold, folders))


def in_packages(path: str) -> bool:
    """Whether a path is, or lies in, a folder of Node.js packages, whose manuals are no cards."""
    return _PACKAGES in path and _PACKAGES in path.split("/")


def has_dot_part(path: str) -> bool:
    return path.startswith(".") or "/." in path


class Folder:
    """A vault's folder, through which files are found and read without leaving it.

    Paths are vault-relative with `/`. Symbolic links inside the vault are never followed.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self._prefix = os.path.join(root, "")
        self.credential_folders: tuple[str, ...] = ()
        """The folders that hold credentials although they have another name."""

    def in_credentials(self, path: str) -> bool:
        """Whether a file's folder makes it a credential, or did before it went to the trash."""
        places = path, path.removeprefix("_trashed/")
        return in_credentials(path) or any(is_under(p, self.credential_folders) for p in places)

    def note(self, data: bytes, path: str) -> Note:
        """Some bytes as the note at a path of this vault."""
        return Note(data, path, among_credentials=self.in_credentials(path))

    def identity(self) -> tuple[int, int]:
        """What tells this folder from another put in its place. Raises `NoVault`."""
        try:
            status = os.stat(self._prefix)
        except OSError:
            status = None
        if not status or not stat.S_ISDIR(status.st_mode):
            raise NoVault("The vault folder {path} is missing.", path=str(self.root))
        return status.st_dev, status.st_ino

    def relative(self, text: str) -> str:
        """The vault path that a caller's absolute or relative path means."""
        if "\0" in text or len(text) > _LONGEST_PATH:
            raise Invalid("That is not a usable path.")
        path = text
        if os.path.isabs(text):
            path = inside(text, self.root) or ".."
        path = posixpath.normpath(path.replace("\\", "/"))
        if path.split("/")[0] in ("", "..") or os.path.splitdrive(path)[0]:
            raise OutsideVault("{path} is outside the vault.", path=text)
        return path

    def absolute(self, path: str) -> str:
        """Where a vault path is on disk, after checking that no link leads it elsewhere."""
        place = self._prefix[:-1]
        for part in path.split("/"):
            place += os.sep + part
            if part in ("", "..") or _is_link(place) or _is_alias(place, part):
                raise OutsideVault("{path} leads through a link or out of the vault.", path=path)
        return unlimited(place)

    def status(self, path: str) -> os.stat_result | None:
        """A path's `os.stat`, or None if nothing that belongs to the vault is there."""
        try:
            return os.stat(self.absolute(path))
        except (OSError, OutsideVault):
            return None

    def holds(self, path: str) -> bool:
        """Whether anything has this name, be it a link, a folder or a file that is in iCloud."""
        return os.path.lexists(unlimited(self._prefix + path)) or self.has_stand_in(path)

    def has_stand_in(self, path: str) -> bool:
        """Whether iCloud has put a hidden file in this one's place, as it did before macOS 14."""
        folder, slash, name = path.rpartition("/")
        return os.path.lexists(f"{self._prefix}{folder}{slash}.{name}{_OFFLOADED}")

    def misspelt(self, paths: Iterable[str]) -> set[str]:
        """The paths that no folder lists in just these letters, though they may open a file."""

        @cache
        def names(folder: str) -> set[str]:
            try:
                return set(os.listdir(unlimited(self._prefix + folder)))
            except OSError:
                return set()

        def is_listed(path: str) -> bool:
            folder, _, name = path.rpartition("/")
            return name in names(folder) and (not folder or is_listed(folder))

        return {path for path in paths if not is_listed(path)}

    def is_read_only(self, path: str) -> bool:
        """Whether the file is marked read-only. Replacing it by a rename would ignore that."""
        status = self.status(path)
        return status is not None and not status.st_mode & stat.S_IWUSR

    def check_writable(self, path: str) -> None:
        if self.is_read_only(path):
            raise IoFailure("{path} is marked read-only.", path=path)

    def is_folder(self, path: str) -> bool:
        status = self.status(path)
        return status is not None and stat.S_ISDIR(status.st_mode)

    def read(
        self, path: str, limit: int = MAX_NOTE_BYTES, *, download: bool = False, most: int = -1
    ) -> File:
        """Read a file, or its first `most` bytes.

        One that is only in the cloud is refused, unless it is to `download`.
        """
        place = self.absolute(path)
        try:
            status = os.stat(place)
            if not stat.S_ISREG(status.st_mode):
                raise FileNotFoundError
            if status.st_size > limit:
                raise TooLong(
                    "{path} is larger than the limit of {limit} MiB.", path=path, limit=limit // MIB
                )
            if is_offloaded(status) and not download:
                raise Offloaded.saying(_offloaded(path))
            with open_to_read(place) as file:
                # An editor that saves in place leaves the file empty for a moment.
                return File(file.read(most) or read_settled(place) or b"", status)
        except (FileNotFoundError, NotADirectoryError):
            if self.has_stand_in(path):
                raise Offloaded.saying(_offloaded(path)) from None
            raise NotFound("There is no file {path}.", path=path) from None
        except OSError as error:
            raise IoFailure.because(error, path) from error

    def left_out(self, path: str) -> Message | None:
        """Why a walk would pass over this path, if it is a link, offloaded or full of packages."""
        if not os.path.lexists(unlimited(self._prefix + path)):
            return _offloaded(path) if self.has_stand_in(path) else None
        is_packages = posixpath.basename(path) == _PACKAGES and self.is_folder(path)
        return _why_left_out(path) if is_packages or _is_link(self._prefix + path) else None

    def subfolders(self, path: str = "") -> list[str]:
        try:
            with os.scandir(unlimited(self._prefix + path)) as entries:
                return sorted(e.name for e in entries if e.is_dir(follow_symlinks=False))
        except OSError:
            return []

    def walk(self, top: str, skipped: dict[str, Message]) -> Iterator[tuple[str, int]]:
        """Each file under `top` with its stamp, dot names left out. Trouble goes to `skipped`."""
        waiting = [f"{top}/" if top else ""]
        while waiting:
            folder = waiting.pop()
            try:
                with os.scandir(unlimited(self._prefix + folder)) as entries:
                    for entry in entries:
                        path = folder + entry.name
                        if entry.name[0] == "." and not entry.name.endswith(_OFFLOADED):
                            continue
                        if not has_text_name(path, skipped):
                            continue
                        if entry.name[0] == ".":
                            path = folder + entry.name[1:].removesuffix(_OFFLOADED)
                            skipped[path] = _offloaded(path)
                        elif entry.name == _PACKAGES:
                            skipped[path] = _why_left_out(path)
                        elif entry.is_file(follow_symlinks=False):
                            try:
                                yield path, stamp_of(entry.stat(follow_symlinks=False))
                            except FileNotFoundError:
                                continue
                        elif entry.is_dir(follow_symlinks=False) and not _is_link(entry.path):
                            waiting.append(path + "/")
                        elif _is_link(entry.path):
                            skipped[path] = _why_left_out(path)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                skipped[folder] = IoFailure.because(error, folder or ".").message


class LeftOut(Message):
    """The reason for skipping something on purpose, as opposed to a failure to read it."""


class Offloaded(IoFailure):
    """A file that a cloud drive has not downloaded."""


def _offloaded(path: str) -> LeftOut:
    return LeftOut.of("{path} is only in the cloud. Download it, and keep it here.", path=path)


def _why_left_out(path: str) -> LeftOut:
    if path.rpartition("/")[2] == _PACKAGES:
        return LeftOut.of("{path} holds programs' packages, so it is left out.", path=path)
    return LeftOut.of("{path} is a link to another place, so it is left out.", path=path)


def has_text_name(path: str, skipped: dict[str, Message]) -> bool:
    """Whether the name is UTF-8. One that is not cannot be sent on, and goes into `skipped`."""
    try:
        path.encode()
    except UnicodeEncodeError:
        shown = path.encode(errors="replace").decode()
        skipped[shown] = Message.of("The name of {path} is not UTF-8. Rename it.", path=shown)
        return False
    return True


def _is_alias(place: str, part: str) -> bool:
    """Whether `part` may be one of Windows' other names for a file.

    Windows also opens a file by a short name, a stream's name, or with dots and spaces added.
    """
    if sys.platform != "win32" or part == ".":
        return False
    odd = part.endswith((".", " ")) or ":" in part or "\\" in part
    place = unlimited(place)
    return odd or ("~" in part and fold(os.path.realpath(place)) != fold(place))


def _is_link(place: str) -> bool:
    try:
        status = os.lstat(unlimited(place))
    except OSError:
        return False
    junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003  # Windows' link to a folder.
    return stat.S_ISLNK(status.st_mode) or junction
