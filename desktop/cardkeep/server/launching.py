"""Starting a server, for a stdio proxy or a hook that has found none."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from cardkeep.server.ipc.connection import Connection
from cardkeep.system.home import Home, own_command

_PATIENCE_SECONDS = 45


def has_desktop() -> bool:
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
            process = _spawn(home, command)
            while time.monotonic() < deadline:
                ended = process.poll() is not None
                if connection := attempt():
                    return connection
                if ended:
                    break
                time.sleep(0.005)
    return None


def _spawn(home: Home, command: list[str]) -> "subprocess.Popen[bytes]":
    """Start a detached process: it outlives this agent and holds none of its pipes or folders."""
    home.create()
    chosen = {"CARDKEEP_HOME": str(home.data)} if os.environ.get("CARDKEEP_HOME") else {}

    def start(windows_flags: int) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=home.data,
            env=os.environ | chosen,
            start_new_session=True,
            creationflags=windows_flags,
        )

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        # An agent may keep its children in a job that ends with it, and may forbid leaving that.
        with suppress(PermissionError):
            return start(flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
    return start(flags)
