"""When each agent last called, by the name that it gives itself."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from cardkeep.errors import IoFailure
from cardkeep.system.home import Home
from cardkeep.system.state_file import StateFile

TEST_CLIENT = "Cardkeep test"
"""The name that the test of a connection gives, which is never noted as an agent's."""

_PRECISION_SECONDS = 60
_MOST_NAMES = 100
_writing = threading.Lock()


class LastSeen:
    """The recorder of when each agent last called.

    It stores a name at most once a minute, so that calls do not wait for the disk.
    """

    def __init__(self) -> None:
        self._stored: dict[str, float] = {}

    def note(self, home: Home, name: str) -> None:
        now = time.time()
        if name != TEST_CLIENT and abs(now - self._stored.get(name, 0)) > _PRECISION_SECONDS:
            self._stored = _newest(self._stored | {name: now})
            _store(home, name, now)


def _store(home: Home, name: str, now: float) -> None:
    with _writing, suppress(IoFailure):
        _file(home).save(_newest(last_seen(home) | {name: now}))


def forget_seen(home: Home, is_meant: Callable[[str], bool]) -> None:
    with _writing, suppress(IoFailure):
        _file(home).save({name: at for name, at in last_seen(home).items() if not is_meant(name)})


def last_seen(home: Home) -> dict[str, float]:
    return _file(home).load() or {}


def _file(home: Home) -> StateFile[dict[str, float]]:
    return StateFile(home.data / "seen.json", dict[str, float], is_cache=True)


def _newest(seen: dict[str, float]) -> dict[str, float]:
    return dict(sorted(seen.items(), key=lambda item: item[1])[-_MOST_NAMES:])
