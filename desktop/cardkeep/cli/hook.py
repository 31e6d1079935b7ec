"""`cardkeep hook`: Claude Code's context. It runs before every prompt, so it imports little.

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
from typing import Any, NoReturn

from cardkeep.core.hosts import HOSTS
from cardkeep.core.no_answer import NoAnswer
from cardkeep.server.ipc.connection import Connection, connect
from cardkeep.system.home import Home, private_folder

_START, _PROMPT = "SessionStart", "UserPromptSubmit"
_SECONDS = {_START: 6.0, _PROMPT: 0.8}
_STATE_DAYS = 30

Json = dict[str, Any]


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    hooked = ", ".join(host.id for host in HOSTS.values() if host.hook)
    parser.add_argument("--client", default="", metavar="ID", help=f"who runs it: {hooked}")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace, home: Home) -> NoReturn:
    try:
        _answer(json.loads(sys.stdin.buffer.read()), home, options.vault)
    finally:
        os._exit(0)  # Without waiting for a thread that is stuck on a hung server.


def _answer(event: Json, home: Home, vault: str) -> None:
    kind = event["hook_event_name"]
    session = re.sub(r"[^\w-]", "_", str(event.get("session_id") or ""))[:100]
    state_file = home.cache / "hook" / f"{session}.json" if session else None
    if state_file and kind == _START and event.get("source") != "resume":
        state_file.unlink(missing_ok=True)  # Cleared or compacted: the conversation has nothing.
    call = {
        "cwd": event.get("cwd") or os.getcwd(),
        "said": str(event.get("prompt") or "").encode(errors="replace").decode(),
        "memo": _load(state_file),
        "starting": kind == _START,
    }
    replies: list[Json] = []
    done = threading.Event()
    threading.Thread(target=_ask, args=(home, vault, call, replies, done), daemon=True).start()
    if not (done.wait(_SECONDS[kind]) and replies):
        return
    if text := replies[0]["text"]:
        output = {"hookSpecificOutput": {"hookEventName": kind, "additionalContext": text}}
        print(json.dumps(output, ensure_ascii=False), flush=True)
    if state_file and replies[0]["memo"] != call["memo"]:
        home.create()
        private_folder(state_file.parent)
        state_file.write_text(json.dumps(replies[0]["memo"]), encoding="ascii")
        if kind == _START:
            _prune(state_file.parent)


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
            meta = {"io.modelcontextprotocol/clientInfo": {"name": "claude-code"}}
            params = {"arguments": call, "_meta": meta}
            connection.send(
                {"jsonrpc": "2.0", "id": 1, "method": "cardkeep/hook", "params": params}
            )
            replies.append(connection.receive()["result"])
    done.set()


def _load(state_file: Path | None) -> Any:
    with suppress(OSError, ValueError):
        return json.loads(state_file.read_bytes()) if state_file else None
    return None


def _prune(folder: Path) -> None:
    for file in folder.iterdir():
        if time.time() - file.stat().st_mtime > _STATE_DAYS * 86_400:
            file.unlink()
