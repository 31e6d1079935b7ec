"""The processes that a process descends from."""

from contextlib import suppress
from typing import NamedTuple

_GENERATIONS = 8


class Ancestry(NamedTuple):
    """A process's ancestors, its parent first, and when that parent started."""

    pids: tuple[int, ...] = ()
    started: float = 0.0


def ancestry_of(pid: int) -> Ancestry:
    """As much as the system tells, which is nothing for a process that has ended."""
    if pid <= 0:
        return Ancestry()
    import psutil  # Slow to import, and only a server needs it.

    pids: list[int] = []
    started = 0.0
    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        while len(pids) < _GENERATIONS and (parent := process.parent()):
            pids.append(parent.pid)
            process, started = parent, started or parent.create_time()
    return Ancestry(tuple(pids), started)
