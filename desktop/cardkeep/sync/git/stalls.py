"""Telling a git command that is stuck from one that is slow."""

import os
import re
import sys
import time
from contextlib import suppress
from typing import IO

from cardkeep.limits import MIB

COUNTS_BYTES = sys.platform == "win32" or os.path.exists("/proc/self/io")
"""Whether the system tells how much a process has written. macOS does not."""

_LOOKS = 4
"""How often the processes are looked at within the patience."""
_KEEPALIVE_BYTES = 256
"""What ssh may write on a dead line to keep it open."""
_MOST_BUFFERED = 2 * MIB
_SLOWEST_BYTES_A_SECOND = 5000
_ALL_WRITTEN = re.compile(rb"Writing objects: 100% \(\d+/\d+\), ([\d.]+) (bytes|KiB|MiB|GiB)")
_UNITS = {b"bytes": 1, b"KiB": 1024, b"MiB": MIB, b"GiB": 1024 * MIB}
_TAIL_BYTES = 300


class StallWatch:
    """The watch over one running command, whose standard error goes to the file `errors`.

    Git's reports of progress do not suffice: it may give none in the middle of a large file.
    """

    def __init__(self, pid: int, errors: IO[bytes], patience: float) -> None:
        self._pid = pid
        self._errors = errors
        self._patience = patience
        self._moved = self._looked = time.monotonic()
        self._reported = self._written = 0

    def has_stalled(self) -> bool:
        now = time.monotonic()
        if (reported := os.fstat(self._errors.fileno()).st_size) != self._reported:
            self._reported, self._moved = reported, now
        if now - self._looked > self._patience / _LOOKS:
            self._looked = now
            if abs((written := self._bytes_written()) - self._written) > _KEEPALIVE_BYTES:
                self._moved = now
            self._written = written
        silence = now - self._moved
        return silence > self._patience and silence > self._patience + self._seconds_to_drain()

    def _bytes_written(self) -> int:
        """What git and its helpers, such as ssh, have written to files, pipes and sockets."""
        import psutil  # Slow to import, and most commands end before it is needed.

        total = 0
        with suppress(psutil.Error):
            git = psutil.Process(self._pid)
            for process in (git, *git.children(recursive=True)) if COUNTS_BYTES else ():
                with suppress(psutil.Error):
                    counts = process.io_counters()  # type: ignore[attr-defined,unused-ignore]
                    total += getattr(counts, "write_chars", counts.write_bytes)
        return total

    def _seconds_to_drain(self) -> float:
        """How long the end of a push may take to leave the buffers of ssh, HTTP and the system.

        Nothing shows that data moving.
        """
        # This also moves git's own place in the file, which the read puts back at the end.
        self._errors.seek(max(self._reported - _TAIL_BYTES, 0))
        if not (found := _ALL_WRITTEN.search(self._errors.read())):
            return 0
        return min(float(found[1]) * _UNITS[found[2]], _MOST_BUFFERED) / _SLOWEST_BYTES_A_SECOND
