"""`cardkeep hook`: an agent's context. It runs before every prompt, so it imports little.

Whatever goes wrong, it prints nothing and succeeds: status 2 would reject the user's prompt.
"""

import argparse
import json
import os
import re
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from cardkeep.cli.hook_events import HookEvent, Json, read_event
from cardkeep.core.hosts import HOSTS
from cardkeep.core.no_answer import NoAnswer
from cardkeep.server.ipc.connection import Connection, connect
from cardkeep.system.home import Home, private_folder

_START_SECONDS, _PROMPT_SECONDS = 6.0, 0.8
_STATE_DAYS = 30


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    hooked = ", ".join(host.id for host in HOSTS.values() if host.hook)
    parser.add_argument("--client", default="", metavar="ID", help=f"who runs it: {hooked}")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace, home: Home) -> NoReturn:
    try:
        event = read_event(json.loads(sys.stdin.buffer.read()), options.client)
        _answer(event, options.client, home, options.vault)
    finally:
        os._exit(0)  # Without waiting for a thread that is stuck on a hung server.


class _State:
    """What is kept between the events of one session or sub-agent, if it has an id."""

    def __init__(self, home: Home, event: HookEvent) -> None:
        self._folder = home.cache / "hook"
        name = re.sub(r"[^\w-]", "_", event.agent or event.session)
        self._file = self._folder / f"{name}.json" if name else None
        self.facts: Json = {}
        """`memo`, the session's `mark`, and how many bytes of its transcript have been `read`."""
        with suppress(OSError):
            home.create()
            private_folder(self._folder)
        with suppress(OSError, ValueError, TypeError):
            self.facts = dict(json.loads(self._file.read_bytes())) if self._file else {}

    def update(self, **facts: object) -> None:
        old, self.facts = self.facts, self.facts | facts
        if self._file and self.facts != old:
            with suppress(OSError):
                self._file.write_text(json.dumps(self.facts), encoding="ascii")

    def is_served_by(self, client: str) -> bool:
        """Whether this client's hook came first. Some hosts run Claude Code's beside their own."""
        if not self._file:
            return True
        claim = self._file.with_suffix(".client")
        try:
            with claim.open("x", encoding="utf-8") as file:
                file.write(client)
        except FileExistsError:
            return claim.read_text(encoding="utf-8") == client
        except OSError:
            pass
        return True

    def prune(self) -> None:
        for file in self._folder.iterdir():
            if time.time() - file.stat().st_mtime > _STATE_DAYS * 86_400:
                file.unlink()


def _answer(event: HookEvent, client: str, home: Home, vault: str) -> None:
    state = _State(home, event)
    if not state.is_served_by(client or "claude-code"):
        return
    if _was_compacted(event, state) or event.is_fresh:
        # Stored at once, so that the next event tells the server if this one cannot.
        state.update(memo=None, mark=os.urandom(6).hex())
    elif event.kind != "start" and not event.said and state.facts.get("memo"):
        return  # Some hosts send these before every request to the model.
    # After a start that came too soon for Cardkeep, one more event waits as long.
    is_start = event.kind == "start"
    starting = is_start or bool(state.facts.get("too_soon"))
    state.update(too_soon=is_start)
    seconds = _START_SECONDS if starting else _PROMPT_SECONDS
    call = {
        "cwd": event.cwd,
        "said": event.said,
        "memo": state.facts.get("memo"),
        "starting": starting,
        "hook": {
            "host": event.host.id,
            "pid": os.getpid(),
            "session": event.agent or event.session,
            "mark": state.facts.get("mark", ""),
            "is_subagent": bool(event.agent),
            "is_connected": client == event.host.id,
            "takes_text": event.kind != "compaction",
            "waits_until": time.time() + seconds,
        },
    }
    replies: list[Json] = []
    done = threading.Event()
    threading.Thread(target=_ask, args=(home, vault, call, replies, done), daemon=True).start()
    if not (done.wait(seconds) and replies):
        return
    if text := replies[0]["text"]:
        print(json.dumps(event.answer(text), ensure_ascii=False), flush=True)
    memo = replies[0]["memo"]
    state.update(memo=memo, too_soon=is_start and not memo.get("index"))
    if is_start:
        state.prune()


def _was_compacted(event: HookEvent, state: _State) -> bool:
    """Whether the transcript has gained its host's sign of a compaction since the last event."""
    if not (event.host.compaction_sign and event.transcript):
        return False
    with suppress(OSError, ValueError), Path(event.transcript).open("rb") as file:
        file.seek(state.facts.get("read", 0))
        found = event.host.compaction_sign.encode() in file.read()
        state.update(read=file.tell())
        return found
    return False


def _ask(home: Home, vault: str, call: Json, replies: list[Json], done: threading.Event) -> None:
    def attempt() -> Connection | None:
        return connect(home, "pipe", vault=vault, id="hook")

    def attempt_once_started() -> Connection | None:
        if not call["starting"]:
            done.set()  # A prompt does not wait. The next one gets what this one missed.
        return attempt()

    with suppress(OSError, KeyError, NoAnswer):
        if not (connection := attempt()):
            from cardkeep.server.launching import start_server

            connection = start_server(home, vault, attempt_once_started)
        if connection:
            meta = {"io.modelcontextprotocol/clientInfo": {"name": call["hook"]["host"]}}
            params = {"arguments": call, "_meta": meta}
            connection.send(
                {"jsonrpc": "2.0", "id": 1, "method": "cardkeep/hook", "params": params}
            )
            replies.append(connection.receive()["result"])
    done.set()
