"""Noticing which of one client's transcripts have changed."""

import heapq
import os
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from cardkeep.conversations.reading import log_if_unexpected
from cardkeep.transcripts.form import Reader, Transcript
from cardkeep.vault.watcher import Watcher

_SCAN_SECONDS, _UNWATCHED_SCAN_SECONDS = 600.0, 5.0
_POLLED = 5
"""How many of the newest files are polled. Not every system reports writes to an open file."""

_Stamp = tuple[int, ...]


class Follower:
    """One client's files as they were last seen. Without `wake` nothing is watched."""

    def __init__(self, reader: Reader, wake: Callable[[], None] | None) -> None:
        self.not_understood: set[Path] = set()
        self._reader = reader
        self._wake = wake
        self._folder = reader.folder()
        self._roots = {self._folder.joinpath(*_fixed_start(each)) for each in reader.patterns}
        self._watchers: dict[Path, Watcher] = {}
        self._hints: deque[Path] = deque()
        self._stamps: dict[Path, _Stamp] = {}
        self._polled: list[Path] = []
        self._scan_at = 0.0

    def close(self) -> None:
        for watcher in self._watchers.values():
            watcher.stop()

    def changed(self) -> list[Transcript]:
        """The transcripts of the files that are new or differ since the last call."""
        self._watch()
        files = {self._hints.popleft() for _ in range(len(self._hints))}
        if not files <= self._stamps.keys() or time.monotonic() >= self._scan_at:
            files = self._scan()
        found: list[Transcript] = []
        for file in files.union(self._polled):
            with suppress(OSError):  # A busy database is asked again next time.
                if (stamp := self._stamp(file)) != self._stamps.get(file):
                    found += self._transcripts(file)
                    self._stamps[file] = stamp
        if found:
            self._polled = heapq.nlargest(_POLLED, self._stamps, key=self._stamps.__getitem__)
        return found

    def _transcripts(self, file: Path) -> list[Transcript]:
        self.not_understood.discard(file)
        try:
            return self._reader.transcripts(file)
        except OSError:
            raise
        except Exception as error:  # One file must not hold up the others.
            log_if_unexpected(error)
            self.not_understood.add(file)
            return []

    def _scan(self) -> set[Path]:
        is_watched = all(watcher.running for watcher in self._watchers.values())
        pause = _SCAN_SECONDS if is_watched else _UNWATCHED_SCAN_SECONDS
        self._scan_at = time.monotonic() + pause if self._watchers else 0.0
        files = {file for each in self._reader.patterns for file in self._folder.glob(each)}
        self._stamps = {file: stamp for file, stamp in self._stamps.items() if file in files}
        self.not_understood &= files
        return files

    def _stamp(self, file: Path) -> _Stamp:
        status = os.stat(file)
        stamp: _Stamp = status.st_mtime_ns, status.st_size, status.st_ino
        if self._reader.is_database:
            with suppress(FileNotFoundError):
                log = os.stat(f"{file}-wal")
                stamp += log.st_mtime_ns, log.st_size
        return stamp

    def _watch(self) -> None:
        for root in self._roots if self._wake and not self._reader.is_database else ():
            watcher = self._watchers.get(root)
            if (not watcher or watcher.needs_restart) and root.is_dir():
                self._watchers[root] = watcher or Watcher(root, self._listener(root))
                self._watchers[root].restart()
                self._scan_at = 0.0

    def _listener(self, root: Path) -> Callable[[Iterable[str]], None]:
        def hear(paths: Iterable[str]) -> None:
            self._hints.extend(root / path for path in paths)
            if self._wake:
                self._wake()

        return hear


def _fixed_start(pattern: str) -> list[str]:
    return list(takewhile(lambda name: "*" not in name, pattern.split("/")[:-1]))
