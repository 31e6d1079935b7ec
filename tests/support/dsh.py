"""Run the real DeepSeek Harness (DSH) against a scripted model on loopback."""

import itertools
import json
import os
import queue
import subprocess
import tempfile
import threading
import time
import uuid
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from tests.support.model import Request, ScriptedModel
from tests.support.protocols import Json, Reply
from tests.support.vaults import eventually

# With PYTHONPATH, the Cardkeep that DSH starts is the one under test.
INHERITED_ENV = (
    "PATH",
    "PYTHONPATH",
    "LANG",
    "SYSTEMROOT",
    "COMSPEC",
    "PATHEXT",
    "TEMP",
    "TMP",
    "TMPDIR",
)

# Rows of the stock profile that upload data, or let the model reach the network.
DISABLED_ROWS = ("session-log-deepseek", "plugin-package-inventory-deepseek", "tool-web")

# The sdk profile prints no plugin logs and treats "/x" as plain text. This plugin
# copies warnings to stderr and hands slash lines to DSH's own command registry.
PROBE_PLUGIN = """\
import { format } from 'node:util'
export const name = 'drive-probe'
export const inject = ['commands']
export function apply(ctx) {
  ctx.logger.exporter({ levels: { default: 2 }, export({ type, name, args }) {
    if (type === 'warn' || type === 'error') console.error(`[${type}] ${name}:`, format(...args))
  } })
  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const line = messages.find(m => m.source?.kind === 'user')?.content[0]?.text ?? ''
    if (!line.startsWith('/')) return next()
    if (line === '/compact') {  // DSH compacts on demand only between turns.
      agent.whenIdle()
        .then(() => ctx.commands.execute(agent, line, [], new AbortController().signal))
        .then(outcome => console.error('[compacted]', JSON.stringify(outcome)))
    } else if (!await ctx.commands.execute(agent, line, [], signal)) {
      throw new Error(`no command ${line}`)
    }
    return { kind: 'reject' }
  }, { prepend: true })
}
"""


@dataclass(frozen=True)
class Turn:
    """One user turn: the bodies the model received and the events DSH logged."""

    requests: list[Json]
    events: list[Json]

    def _event(self, kind: str) -> Json | None:
        return next((e["data"] for e in reversed(self.events) if e["type"] == kind), None)

    @property
    def command(self) -> Json | None:
        """The result of the slash command, if the turn was one."""
        return self._event("command/done")

    @property
    def end(self) -> Json:
        """Why the turn ended; ``kind`` is "completed" when all went well."""
        reason: Json = (self._event("turn/end") or {}).get("reason") or {"kind": "unknown"}
        return {"kind": "completed"} if self.command and reason["kind"] == "blocked" else reason

    @property
    def tool_results(self) -> list[Json]:
        """This turn's tool results as the model saw them, in order."""
        return [
            {"text": _text(block["content"]), "is_error": block.get("is_error", False)}
            for request in self.requests
            for message in new_messages(request)
            for block in message["content"]
            if block["type"] == "tool_result"
        ]


def _text(blocks: Sequence[Json]) -> str:
    return "\n".join(block.get("text", f"<{block['type']}>") for block in blocks)


def new_messages(request: Json) -> list[Json]:
    """The messages that follow the model's previous answer."""
    tail = itertools.takewhile(lambda m: m["role"] != "assistant", reversed(request["messages"]))
    return list(tail)[::-1]


def news(request: Json) -> str:
    """The text that DSH and its plugins have added since the model's previous answer."""
    added = (message for message in new_messages(request) if message["role"] == "user")
    return "\n".join(_text(message["content"]) for message in added)


def system_prompt(request: Json) -> str:
    """The prompt in force: an update inside the history replaces the ``system`` field."""
    for message in reversed(request["messages"]):
        texts = [block for block in message["content"] if block["type"] == "text"]
        if message["role"] == "system" and texts:
            return _text(texts)
    return str(request.get("system", ""))


def _bundled_executable() -> Path:
    from deepseek_harness_runtime import bundled_runtime_path

    return Path(bundled_runtime_path())


@dataclass
class Dsh:
    """One DSH process (profile ``sdk``) with one conversation; use it in ``with``.

    ``plugins`` maps a JS module to its config. ``home`` and ``workspace`` default to
    throwaway folders. Only ``INHERITED_ENV`` and ``env`` reach the process.
    """

    patches: Sequence[Path] = ()
    plugins: Mapping[Path, Json] = field(default_factory=dict)
    workspace: Path | None = None
    home: Path | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    model_id: str = "deepseek-flash"
    executable: Path | None = None
    timeout: float = 90.0

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dsh-")))
            self.model = ScriptedModel(self._answer)
            stack.callback(self.model.close)
            started = time.monotonic()
            self._spawn(scratch, stack)
            route = {"provider": "deepseek-official", "model": self.model_id}
            self._request("initialize", {"cwd": str(self.cwd), **route})
            self.startup_seconds = time.monotonic() - started
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._cleanup.close()

    @property
    def stderr(self) -> str:
        """What DSH and its plugins have reported so far."""
        return self._log.read_text(encoding="utf-8", errors="replace")

    def chdir(self, path: str | Path) -> None:
        """Change the agent's working directory."""
        self._request("session/working-directory/set", {"sessionId": self._id, "path": str(path)})

    def turn(self, user: str, replies: Sequence[Reply] = ()) -> Turn:
        """Send one user message and wait until the agent is idle again."""
        self._replies = deque(replies)
        first = len(self.model.requests)
        self._events.clear()
        content = [{"type": "text", "text": user}]
        self._request("session/prompt", {"sessionId": self._id, "contentBlocks": content})
        self._request("session/wait", {"sessionId": self._id})
        return Turn(self.model.requests[first:], list(self._events))

    def _answer(self, request: Request) -> Reply:
        return self._replies.popleft() if self._replies else Reply("done")

    def compact(self, summary: str) -> None:
        """Have DSH replace the conversation so far with the model's summary."""
        self.turn("/compact", [Reply(summary)])
        eventually(lambda: "[compacted]" in self.stderr, self.timeout)

    def _spawn(self, scratch: Path, stack: ExitStack) -> None:
        self.cwd = (self.workspace or scratch / "workspace").resolve()
        self.cwd.mkdir(parents=True, exist_ok=True)
        probe = scratch / "probe.mjs"
        probe.write_text(PROBE_PLUGIN, encoding="utf-8")
        rows = [
            {"id": f"drive-{index}", "name": str(module.resolve()), "config": config}
            for index, (module, config) in enumerate({probe: {}, **self.plugins}.items())
        ]
        own_patch = scratch / "drive.patch.yml"  # JSON is valid YAML.
        layers = [*({"id": row, "disabled": True} for row in DISABLED_ROWS), {"insert": rows}]
        own_patch.write_text(json.dumps(layers), encoding="utf-8")

        argv = [str(self.executable or _bundled_executable()), "--profile", "sdk"]
        for patch in (own_patch, *self.patches):
            argv += ["--patch", str(patch.resolve())]
        env = {name: os.environ[name] for name in INHERITED_ENV if name in os.environ}
        env |= {
            **self.env,
            "HOME": str(scratch),
            "USERPROFILE": str(scratch),
            "DSH_HOME": str((self.home or scratch / "home").resolve()),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_BASE_URL": self.model.url,
            "DEEPSEEK_API_KEY": "scripted",
        }
        self._log = scratch / "stderr.log"
        self._id = uuid.uuid4().hex
        self._request_ids = itertools.count(1)
        self._events: list[Json] = []
        self._inbox: queue.Queue[str] = queue.Queue()
        log = stack.enter_context(self._log.open("wb"))
        pipe = subprocess.PIPE
        self._process = stack.enter_context(
            subprocess.Popen(
                argv, cwd=self.cwd, env=env, stdin=pipe, stdout=pipe, stderr=log, encoding="utf-8"
            )
        )
        reader = threading.Thread(target=self._read, daemon=True)
        reader.start()
        stack.callback(reader.join, 5)
        stack.callback(self._stop)

    def _read(self) -> None:
        for line in self._process.stdout or ():
            if line.startswith("{"):  # Skip whatever a plugin printed with console.log.
                self._inbox.put(line)
        self._inbox.put("")

    def _send(self, method: str, params: Json) -> int:
        assert self._process.stdin is not None
        request_id = next(self._request_ids)
        request = {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}
        with suppress(OSError):  # A dead process is reported by whoever waits for the answer.
            print(json.dumps(request), file=self._process.stdin, flush=True)
        return request_id

    def _request(self, method: str, params: Json) -> None:
        request_id = self._send(method, params)
        deadline = time.monotonic() + self.timeout
        while True:
            try:
                line = self._inbox.get(timeout=max(0.0, deadline - time.monotonic()))
            except queue.Empty:
                raise TimeoutError(f"DSH did not answer {method}\n{self.stderr}") from None
            if not line:
                raise RuntimeError(f"DSH exited during {method}\n{self.stderr}")
            message = json.loads(line)
            if message.get("method") == "session.event":
                if message["params"]["sessionId"] == self._id:
                    self._events.append(message["params"]["event"])
            elif message.get("id") == request_id:
                if "error" in message:
                    raise RuntimeError(f"{method}: {message['error']}\n{self.stderr}")
                return

    def _stop(self) -> None:
        self._send("shutdown", {})
        try:
            self._process.wait(timeout=10)
        except subprocess.TimeoutExpired:
            self._process.kill()
        if self._process.stdin is not None:
            with suppress(OSError):
                self._process.stdin.close()
