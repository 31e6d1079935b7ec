"""Hold conversations in real agents, with a script in the model's place."""

import json
import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryFile

import pytest

from tests.support.clients import CODEX, FOLDER, installed
from tests.support.model import RefusingProxy, ScriptedModel
from tests.support.protocols import Call, Reply
from tests.support.systems import not_on_windows

_PROGRAMS = FOLDER / "node_modules" / ".bin"
_SECONDS = 240
_DONE = Reply("Done.")

needs_agents = [
    # Wine would run Linux's builds, and without the home that points them at the scripted model.
    not_on_windows("the real agents are set up for POSIX systems only"),
    pytest.mark.skipif(
        not (installed() or "CARDKEEP_CLIENTS" in os.environ),
        reason="the real agents are not installed; `sh packaging/clients.sh` does that, with npm",
    ),
]


class Script:
    """What the model does about one message, and the `requests` in which it is asked.

    `play` takes the script and gives the replies, as a list or one by one as a generator.
    """

    def __init__(self, message, play=lambda script: ()):
        self.message = message
        self.requests = []
        self._replies = iter(play(self))

    def answer(self, request):
        self.requests.append(request)
        return next(self._replies, _DONE)

    def use(self, tool, /, **arguments):
        """Call a tool in the way that the client offers it: `result = yield from use(...)`."""
        offered = self.requests[-1].tools
        if found := next((each for each in offered if each["name"].endswith(tool)), None):
            call = Call(found["name"], arguments, found.get("namespace"))
        else:  # Codex's newest models call tools from JavaScript.
            call = Call("exec", f"text(await tools.mcp__cardkeep__{tool}({json.dumps(arguments)}))")
        yield Reply(calls=[call])
        return self.requests[-1].result


class Agents:
    """The agents of one account, whose home folder is `home`, and the model that they share."""

    def __init__(self, installation, home):
        self.installation, self.home = installation, home
        self.model, self.proxy = ScriptedModel(self._answer), RefusingProxy()
        self._scripts = ()
        (home / "tmp").mkdir()

    def close(self):
        self.model.close()
        self.proxy.close()

    def connect(self, client, *options):
        """Point a client at the scripted model, and run `cardkeep connect` for it."""
        for name, content in client.files.items():
            text = content if isinstance(content, str) else json.dumps(content)
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text.replace("MODEL_URL", self.model.url))
        return self.installation.json("connect", client.name, *options)

    def talk(self, client, cwd, script, *tasks):
        """Hold one conversation, and print what the client printed.

        The message of `script` is the user's. Those of `tasks` are what sub-agents will be given.
        """
        self._scripts = (*tasks, script)
        # A file, because a pipe would stay open for as long as any child of the client lives.
        with TemporaryFile("w+", errors="replace") as log:
            command = [*client.command, script.message]
            with self._run(client, command, cwd, stdin=DEVNULL, stdout=log, stderr=log) as process:
                process.wait(_SECONDS)
            log.seek(0)
            print(log.read())
        assert process.returncode == 0

    def trust_codex_hooks(self):
        """Do what the person does with `/hooks`, through the server behind that screen."""
        command = ["codex", "app-server"]
        with self._run(CODEX, command, self.home, stdin=PIPE, stdout=PIPE, text=True) as server:

            def ask(method, **params):
                request = {"id": method, "method": method, "params": params}
                print(json.dumps(request), file=server.stdin, flush=True)
                replies = map(json.loads, server.stdout)
                return next(reply for reply in replies if reply.get("id") == method)["result"]

            ask("initialize", clientInfo={"name": "tests", "version": "1"})
            (listed,) = ask("hooks/list")["data"]
            state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in listed["hooks"]}
            ask("config/value/write", keyPath="hooks.state", value=state, mergeStrategy="upsert")

    @contextmanager
    def _run(self, client, command, cwd, **streams):
        env = self._environment(client)
        command = [_PROGRAMS / command[0], *command[1:]]  # Never a copy that the system has.
        with subprocess.Popen(command, cwd=cwd, env=env, start_new_session=True, **streams) as run:
            try:
                yield run
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(run.pid, signal.SIGKILL)

    def _answer(self, request):
        # A request without tools is a chore of the client's, such as finding a title.
        for script in self._scripts if request.tools else ():
            if script.message in request.text("user"):
                return script.answer(request)
        return _DONE

    def _environment(self, client):
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), self.proxy.url)
        proxies["NO_PROXY"] = "127.0.0.1"
        return {
            **{name: os.environ[name] for name in ("PYTHONPATH", "LANG") if name in os.environ},
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "PATH": f"{_PROGRAMS}:{os.defpath}",
            **proxies,
            **{name.lower(): value for name, value in proxies.items()},
            "NODE_USE_ENV_PROXY": "1",
            **{name: v.replace("MODEL_URL", self.model.url) for name, v in client.env.items()},
        }
