"""Cardkeep as its users start it: in processes of its own."""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

from cardkeep.system.home import Home, own_command
from tests.support.messages import hello
from tests.support.systems import read_patiently
from tests.support.vaults import Tools, eventually, write_settings


class Piped(Tools):
    """An agent on `cardkeep mcp`, speaking plain JSON-RPC."""

    def __init__(self, process, name, greet=True):
        self.process = process
        self._last_id = 0
        if greet:
            self.greeting = self.request("initialize", hello(name)["params"])["result"]
            self.send({"method": "notifications/initialized"})

    def send(self, message):
        self.send_line(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def send_line(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def request(self, method, params):
        self._last_id += 1
        self.send({"id": self._last_id, "method": method, "params": params})
        while (reply := self.receive()).get("id") != self._last_id:
            pass
        return reply

    def result(self, name, arguments):
        return self.request("tools/call", {"name": name, "arguments": arguments})["result"]


class Installation:
    """A home and a vault of their own. `close` ends every process that was started for them."""

    def __init__(self, folder):
        self.folder = folder
        """Where its processes run, so that the checkout is not taken for their project."""
        self.vault = folder / "vault"
        self.vault.mkdir(exist_ok=True)
        self.home = Home(folder / "home")
        self.configure()
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        self.env = {name: value for name, value in os.environ.items() if name not in hidden}
        self.env["CARDKEEP_HOME"] = str(self.home.data)
        if sys.platform != "linux":  # There is no display to hide.
            self.env["CARDKEEP_HEADLESS"] = "1"
        self._processes = []

    def configure(self, **settings):
        write_settings(self.home, **{"vault": str(self.vault), "port": 0, **settings})

    def run(self, *arguments, stdin=""):
        done = subprocess.run(
            [*own_command(), *map(str, arguments)],
            input=stdin.encode(),  # As text, it would get other line ends on Windows.
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            timeout=120,
        )
        done.stdout, done.stderr = (
            data.decode().replace(os.linesep, "\n") for data in (done.stdout, done.stderr)
        )
        return done

    def json(self, *arguments, stdin=""):
        done = self.run(*arguments, "--json", stdin=stdin)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def start(self, *arguments, **options):
        command = [*own_command(), *map(str, arguments)]
        self._processes.append(
            subprocess.Popen(command, env=self.env, **{"cwd": self.folder} | options)
        )
        return self._processes[-1]

    def endpoint(self):
        with suppress(FileNotFoundError):
            return json.loads(read_patiently(self.home.endpoint_file))
        return {}

    def serve(self, *arguments, **options):
        # Its process id does not tell: on Windows, an installed command starts a second process.
        stale = self.endpoint()
        process = self.start("serve", *arguments, **options)
        eventually(lambda: self.endpoint() not in ({}, stale) or process.poll(), 60)
        assert process.poll() is None
        return process

    def pipe(self, *arguments, name="tester", greet=True):
        process = self.start("mcp", *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        return Piped(process, name, greet)

    def end_processes(self):
        for process in self._processes:
            with suppress(OSError), process:
                process.kill()
        self._processes.clear()

    def close(self):
        ours = {process.pid for process in self._processes}
        self.end_processes()
        # A server that one of our pipes started.
        if (pid := self.endpoint().get("pid")) and pid not in ours | {os.getpid()}:
            with suppress(OSError):
                os.kill(pid, signal.SIGTERM)
