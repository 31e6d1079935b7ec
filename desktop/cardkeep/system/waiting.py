"""Waits that the maker of a call hears of, and can end by cancelling the call.

A call runs on one thread, inside `Waiter.run`. Elsewhere, these functions only wait.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_LOOK_SECONDS = 0.1


class CallCancelled(BaseException):
    """Ends a cancelled call. It is no `Exception`, so that nothing takes it for a failure."""


class Waiter:
    """Whoever waits for one call's result. `tell` is given each new reason for a delay."""

    def __init__(self, tell: Callable[[str], object] | None = None) -> None:
        self.has_cancelled = False
        self.can_cancel = True
        self._tell = tell
        self._reason = ""

    def run(self, work: Callable[[], T]) -> T:
        token = _waiter.set(self)
        try:
            stop_if_cancelled()
            return work()
        finally:
            _waiter.reset(token)

    def hear(self, reason: str) -> None:
        if self._tell and reason != self._reason:
            self._reason = reason
            self._tell(reason)


_waiter: ContextVar[Waiter | None] = ContextVar("waiter", default=None)


def is_cancelled() -> bool:
    """Whether the call's reply will be dropped, even if its change is finished."""
    return bool((waiter := _waiter.get()) and waiter.has_cancelled)


def stop_if_cancelled() -> None:
    if (waiter := _waiter.get()) and waiter.has_cancelled and waiter.can_cancel:
        raise CallCancelled


def begin_change() -> None:
    """Stop a cancelled call. Any other now runs to its end, so that no change is left half made."""
    stop_if_cancelled()
    if waiter := _waiter.get():
        waiter.can_cancel = False


def report_wait(reason: str) -> None:
    if waiter := _waiter.get():
        waiter.hear(reason)


def wait_cancellably(wait: Callable[[float], bool], seconds: float, reason: str) -> bool:
    """`wait(seconds)`, in short steps between which the call may be cancelled."""
    if not _waiter.get():
        return wait(seconds)
    deadline = time.monotonic() + seconds
    while not wait(max(0, min(_LOOK_SECONDS, deadline - time.monotonic()))):
        stop_if_cancelled()
        if time.monotonic() >= deadline:
            return False
        report_wait(reason)
    return True


@contextmanager
def holding(lock: "threading.RLock", reason: str) -> Iterator[None]:
    """Hold a lock, unless the call is cancelled before it gets it."""
    wait_cancellably(lambda s: lock.acquire(timeout=s), threading.TIMEOUT_MAX, reason)
    try:
        stop_if_cancelled()
        yield
    finally:
        lock.release()
