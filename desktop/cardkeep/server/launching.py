"""Starting a server for a pipe that has found none."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from cardkeep.home import Home, own_command
from cardkeep.server.link import Link

_PATIENCE_SECONDS = 45


def has_desktop() -> bool:
    displays = ("DISPLAY", "WAYLAND_DISPLAY")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, displays))


def start_server(home: Home, vault: str, attempt: Callable[[], Link | None]) -> Link | None:
    """The tray app on a desktop; a headless server without one, or if the app cannot start."""
    named = ["--default-vault", vault] if vault else []
    headless = ["serve", "--until-idle", *named]
    deadline = time.monotonic() + _PATIENCE_SECONDS
    # A second headless try covers a server that was just stopping when the first one looked.
    for arguments in [["--hidden", *named]] * has_desktop() + [headless, headless]:
        with suppress(OSError):
            process = _spawn(home, arguments)
            while time.monotonic() < deadline:
                ended = process.poll() is not None
                if link := attempt():
                    return link
                if ended:
                    break
                time.sleep(0.005)
    return None


def _spawn(home: Home, arguments: list[str]) -> "subprocess.Popen[bytes]":
    """Detached, so that it outlives this agent and holds none of its pipes or folders."""
    home.create()
    chosen = {"CARDKEEP_HOME": str(home.data)} if os.environ.get("CARDKEEP_HOME") else {}
    return subprocess.Popen(
        [*own_command(), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=home.data,
        env=os.environ | chosen,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
