"""Worker processes, for work that would hold Python's lock for too long.

They are plain children on pipes. Unlike `multiprocessing`'s, they end by themselves when Cardkeep
is killed, and leave no tracker process behind.
"""

import gc
import logging
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from cardkeep.system.home import own_command
from cardkeep.system.priority import lower_thread_priority

log = logging.getLogger(__name__)

T = TypeVar("T")

STOPPED = (OSError, EOFError, pickle.UnpicklingError)
"""What `send` and `receive` raise once the worker has ended."""


class Worker:
    """A process that runs functions, one at a time. It starts with the first."""

    def __init__(self, *, low_priority: bool = False) -> None:
        self._low_priority = low_priority
        self._process: subprocess.Popen[bytes] | None = None
        self._has_stopped = False

    def send(self, function: Callable[..., object], *arguments: object) -> None:
        if not self._process:
            self._process = subprocess.Popen(
                [*own_command(), "index-worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            if self._low_priority:
                self.send(lower_thread_priority)
                self.receive()
        assert self._process.stdin
        pickle.dump((function, arguments), self._process.stdin)
        self._process.stdin.flush()

    def receive(self) -> Any:
        assert self._process
        assert self._process.stdout
        return pickle.load(self._process.stdout)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """Run a function in the worker, or here if that has stopped."""
        if not self._has_stopped:
            try:
                self.send(function, *arguments)
                result: T = self.receive()
                return result
            except STOPPED:
                log.warning("A worker stopped; going on without it.")
                self._has_stopped = True
        return function(*arguments)

    def close(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()


def work() -> None:
    """The worker's side: answer until the parent is gone."""
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            gc.freeze()
            sys.stdout.buffer.write(pickle.dumps(function(*arguments)))
            sys.stdout.buffer.flush()
