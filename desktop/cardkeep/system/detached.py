"""Starting a process that outlives this one, and holds none of its pipes."""

import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

HasEnded = Callable[[], bool]


def start_detached(command: list[str], folder: Path, variables: Mapping[str, str]) -> HasEnded:
    """Start it in `folder`, and return a test of whether it has ended."""

    def as_child(windows_flags: int) -> HasEnded:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=variables,
            start_new_session=True,
            creationflags=windows_flags,
        )
        return lambda: process.poll() is not None

    flags = 0
    if sys.platform == "win32":
        from cardkeep.system.windows_processes import FLAGS, is_inside_package, start_from_desktop

        flags = FLAGS
        ways: list[Callable[[], HasEnded]] = [
            lambda: as_child(FLAGS | subprocess.CREATE_BREAKAWAY_FROM_JOB),
            lambda: start_from_desktop(command, folder, variables),
        ]
        for way in reversed(ways) if is_inside_package() else ways:
            with suppress(OSError):
                return way()
    return as_child(flags)
