"""Merging two versions of one file, and naming the copy when they cannot be merged."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from cardkeep.sync.git.objects import Objects

_LONGEST_NAME = 250
_LOG_ENTRY = re.compile(rb"- \d{4}-\d\d-\d\d \d\d:\d\d")


class MergedFile(NamedTuple):
    """A file with both sides' edits. It never holds conflict markers."""

    data: bytes
    disputed: bool = False
    """Whether both changed the same lines. Those, or the whole file, are then as we had them."""


def same_text(one: bytes, other: bytes) -> bool:
    """Whether two files are equal but for line ends, which git converts on some machines."""
    return one == other or (b"\0" not in one and _lf(one) == _lf(other))


def merge_text(objects: Objects, base: bytes, ours: bytes, theirs: bytes) -> MergedFile:
    """Git's merge by lines, for a file that is no note."""
    if any(b"\0" in side for side in (base, ours, theirs)):
        return MergedFile(ours, disputed=True)
    folder = objects.new_folder()
    files = [folder / name for name in ("ours", "base", "theirs")]
    for file, data in zip(files, (ours, base, theirs), strict=True):
        file.write_bytes(_lf(data))
    reply = objects.git.attempt("merge-file", "--stdout", "--quiet", *map(str, files))
    return MergedFile(ours if reply.code else _ending_like(ours, reply.out), bool(reply.code))


def merge_log(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Every line that either side added, in order of time, and none that either removed."""
    was, here, there = (_lf(side).splitlines() for side in (base, ours, theirs))
    removed = Counter(was) - Counter(there) - (Counter(was) - Counter(here))
    known = Counter(was) | Counter(here)
    lines = _without(here, removed) + _without(there, known)
    start = len(lines)
    while start and _LOG_ENTRY.match(lines[start - 1]):
        start -= 1
    lines[start:] = sorted(lines[start:], key=lambda line: _LOG_ENTRY.findall(line)[0])
    return _ending_like(ours, b"".join(line + b"\n" for line in lines))


def copy_path(path: str, device: str, is_taken: Callable[[str], bool]) -> str:
    """A free name beside `path` for the version that came from `device`."""
    folder, name = posixpath.split(path)
    stem, extension = posixpath.splitext(name)
    device = "-".join(re.findall(r"\w+", device))[:20] or "remote"
    number = 1
    while True:
        count = f" {number}" if number > 1 else ""
        end = f" (Conflicted copy {device} {datetime.now():%Y%m%d%H%M}{count}){extension}"
        room = _LONGEST_NAME - len(end.encode(errors="replace"))
        start = stem.encode(errors="replace")[:room].decode(errors="ignore")
        if not is_taken(copy := posixpath.join(folder, start + end)):
            return copy
        number += 1


def _without(lines: list[bytes], unwanted: Counter[bytes]) -> list[bytes]:
    seen: Counter[bytes] = Counter()
    kept = []
    for line in lines:
        seen[line] += 1
        if seen[line] > unwanted[line]:
            kept.append(line)
    return kept


def _lf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def _ending_like(model: bytes, data: bytes) -> bytes:
    mostly_crlf = model.count(b"\r\n") * 2 > model.count(b"\n")
    return data.replace(b"\n", b"\r\n") if mostly_crlf else data
