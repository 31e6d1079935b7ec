"""Reading and replacing another program's configuration file."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Protocol

import yaml

from cardkeep.errors import CardkeepError, Conflict, IoFailure, TooLong, Unreadable
from cardkeep.limits import MIB
from cardkeep.notes.text import decode, encode_like, to_lf, with_line_ends_of
from cardkeep.system.home import write_whole

_LARGEST = 64 * MIB


class ClientEntry(Protocol):
    """Cardkeep's entry in one configuration file.

    Both edits take and return text with LF line ends, and raise `ValueError` on bad text.
    """

    @property
    def path(self) -> Path: ...

    def add(self, text: str) -> str: ...

    def remove(self, text: str) -> str | None:
        """None deletes the file."""


@dataclass(frozen=True)
class Rewrite:
    """A planned change to one configuration file. Applying it backs up the old content."""

    path: Path
    old: bytes | None
    new: bytes | None
    """None where there is no file."""

    def apply(self) -> None:
        if read(self.path) != self.old:  # A running agent saves its files too.
            raise Conflict("{path} has just changed. Try again.", path=str(self.path))
        try:
            mode = 0o600
            if self.old is not None:
                mode = stat.S_IMODE(self.path.stat().st_mode)
                write_whole(backup_of(self.path), self.old)
            if self.new is None:
                self.path.unlink()
            else:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(self.path, self.new, mode)
                self.path.chmod(mode)
        except OSError as error:
            raise IoFailure.because(error, str(self.path)) from error

    def check(self) -> None:
        if self.old is not None and not os.access(self.path, os.W_OK):
            raise IoFailure("{path} is read-only.", path=str(self.path))


def backup_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.cardkeep-backup")


def adding(entries: Sequence[ClientEntry]) -> Rewrite:
    """Plan to add entries that share one file."""
    path = entries[0].path
    old = read(path)
    return Rewrite(path, old, _added(entries, old))


def removing(
    entries: Sequence[ClientEntry], tidy: Callable[[str], str | None] = lambda text: text
) -> Rewrite:
    """Plan to remove entries that share one file. `tidy` edits the rest, and None deletes it."""
    path = entries[0].path

    def without_entries(text: str) -> str | None:
        for entry in entries:
            if (rest := entry.remove(text)) is None:
                return None
            text = rest
        return tidy(text)

    def removed(data: bytes | None) -> bytes | None:
        return _edited(path, data, without_entries)

    old = read(path)
    if (new := removed(old)) != old:
        # If nothing has changed since connecting, restore the exact bytes from before, or
        # delete a file that connecting created.
        with suppress(CardkeepError):
            before = read(backup_of(path))
            if removed(before) == before and _added(entries, before) == old:
                new = before
    return Rewrite(path, old, new)


def read_text(path: Path) -> str:
    """A file's text with LF line ends, or "" if there is none."""
    with parsing(path):
        return to_lf(decode(read(path) or b""))


def read(path: Path) -> bytes | None:
    try:
        if path.stat().st_size > _LARGEST:
            raise TooLong(
                "{path} is larger than the limit of {limit} MiB.",
                path=str(path),
                limit=_LARGEST // MIB,
            )
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise IoFailure.because(error, str(path)) from error


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Turn a parser's error into `Unreadable`, naming the file and the cause.

    No line is quoted, because these files hold other programs' tokens.
    """
    try:
        yield
    except UnicodeError:
        raise Unreadable("{path} is not UTF-8 text. Save it as UTF-8.", path=str(path)) from None
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        reason = str(error).partition("\n")[0]
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            reason = f"{error.problem}: line {error.problem_mark.line + 1}"
        raise Unreadable(
            "{path} is left as it is, because it cannot be parsed ({reason}). Mend it first.",
            path=str(path),
            reason=reason,
        ) from None


def _added(entries: Sequence[ClientEntry], data: bytes | None) -> bytes | None:
    return _edited(entries[0].path, data, lambda t: reduce(lambda t, e: e.add(t), entries, t))


def _edited(path: Path, data: bytes | None, edit: Callable[[str], str | None]) -> bytes | None:
    with parsing(path):
        text = decode(data or b"")
        new = edit(to_lf(text))
        if new == to_lf(text):
            return data
        return None if new is None else encode_like(data or b"", with_line_ends_of(text, new))
