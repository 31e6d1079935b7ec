"""A desktop of its own under Xvfb: a window manager, a tray, a mouse and a keyboard."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack

from tests.support.vaults import eventually

PROGRAMS = ("Xvfb", "openbox", "trayer", "xdotool")
AVAILABLE = all(map(shutil.which, PROGRAMS))
_TRAY = "--edge top --align left --widthtype pixel --width 40 --heighttype pixel --height 32"


class Desktop(ExitStack):
    def __init__(self, home, tray=True):
        super().__init__()
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
        screen = ("-screen", "0", "1280x800x24")
        server = self._start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen)
        self.env["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        ready = self._start("openbox", "--startup", "echo ready").stdout
        assert b"ready\n" in iter(ready.readline, b"")
        if tray:
            self._start("trayer", *_TRAY.split())
            eventually(lambda: self.do("search", "--onlyvisible", "--class", "trayer"))

    def do(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def windows(self):
        """Those of Cardkeep that are on the screen, less its tray icon."""
        found = self.do("search", "--onlyvisible", "--name", "^Cardkeep$").split()
        return [window for window in found if self.geometry(window).get("WIDTH", 0) > 300]

    def geometry(self, window):
        lines = self.do("getwindowgeometry", "--shell", window)
        return {name: int(value) for name, value in re.findall(r"(\w+)=(-?\d+)", lines)}

    def click_tray(self, button):
        self.do("mousemove", 16, 16, "click", button)

    def press(self, window, *keys):
        self.do("windowactivate", "--sync", window, "key", "--delay", 60, *keys)

    def _start(self, *command):
        process = subprocess.Popen(
            command, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.enter_context(process)
        self.callback(process.terminate)
        return process
