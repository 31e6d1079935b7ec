"""Starting a server, for a stdio proxy or a hook that has found none."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from cardkeep.server.ipc.connection import Connection
from cardkeep.system.detached import start_detached
from cardkeep.system.home import Home, own_command

_PATIENCE_SECONDS = 45


def has_desktop() -> bool:
    if os.environ.get("CARDKEEP_HEADLESS"):
        return False
    displays = ("DISPLAY", "WAYLAND_DISPLAY")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, displays))


def start_server(
    home: Home, vault: str, attempt: Callable[[], Connection | None], *, windowed: bool = True
) -> Connection | None:
    """Start Cardkeep, and return the connection that `attempt` makes to it, if any.

    It starts the tray app on a desktop, and a headless server without one, if that fails, or if
    it is not to be `windowed`.
    """
    named = ["--default-vault", vault] if vault else []
    tray = [*own_command(windowed=True), "--hidden", *named]
    headless = [*own_command(), "serve", "--until-idle", *named]
    deadline = time.monotonic() + _PATIENCE_SECONDS
    # A second headless try covers a server that was just stopping when the first one looked.
    commands = [tray, headless, headless] if windowed and has_desktop() else [headless, headless]
    for command in commands:
        with suppress(OSError):
            has_ended = _spawn(home, command)
            while time.monotonic() < deadline:
                ended = has_ended()
                if connection := attempt():
                    return connection
                if ended:
                    break
                time.sleep(0.005)
    return None


def _spawn(home: Home, command: list[str]) -> Callable[[], bool]:
    """Start it in the home, so that it holds none of the agent's folders."""
    home.create()
    chosen = {"CARDKEEP_HOME": str(home.data)} if os.environ.get("CARDKEEP_HOME") else {}
    return start_detached(command, home.data, os.environ | chosen)
