"""Testing an agent's connection: start Cardkeep as its configuration says, and make a call."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from cardkeep import __version__
from cardkeep.clients.last_seen import TEST_CLIENT
from cardkeep.errors import Invalid, IoFailure
from cardkeep.limits import KIB, MIB
from cardkeep.notes.secrets import mask

PATIENCE_SECONDS = 30

_NOT_INHERITED = ("PYTHON", "VIRTUAL_ENV", "CARDKEEP_HOME")
_LONGEST_REASON = 300
_HANDSHAKE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": TEST_CLIENT, "version": __version__},
}
_SEARCH = {"name": "memory_search", "arguments": {"query": "*", "limit": 1}}
_MESSAGES: tuple[dict[str, Any], ...] = (
    {"id": 1, "method": "initialize", "params": _HANDSHAKE},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
    {"id": 3, "method": "tools/call", "params": _SEARCH},
)


class Probe(NamedTuple):
    """A test that has passed: how many tools were offered, and how long it all took."""

    tools: int
    seconds: float


def probe(server: dict[str, Any]) -> Probe:
    """Run the command of an agent's entry, shake hands, list the tools and search once."""
    if server.get("disabled") is True or server.get("enabled") is False:
        raise Invalid("Cardkeep is switched off in this agent's own settings. Switch it on there.")
    started = time.monotonic()
    replies, complaint = _converse(_command(server), _environment(server))
    results = []
    for id_ in (1, 2, 3):
        reply = replies.get(id_, {})
        if not isinstance(result := reply.get("result"), dict):
            if "error" in reply:
                raise _refused(reply["error"])
            raise IoFailure(
                "The agent's command ended without an answer. {reason}", reason=_brief(complaint)
            )
        results.append(result)
    if results[2].get("isError"):
        raise _refused(results[2].get("content"))
    return Probe(len(results[1].get("tools") or ()), time.monotonic() - started)


def _command(server: dict[str, Any]) -> list[str]:
    program, arguments = server.get("command"), server.get("args", [])
    words = program if isinstance(program, list) else [program]
    if not (program and isinstance(arguments, list)):
        raise Invalid("This agent's settings name no command, and only a command can be tested.")
    return list(map(str, words + arguments))


def _environment(server: dict[str, Any]) -> dict[str, str]:
    """The entry's variables, over those of ours that an agent would have too."""
    own = server.get("env") or server.get("environment")
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
    return inherited | ({k: str(v) for k, v in own.items()} if isinstance(own, dict) else {})


def _converse(command: list[str], env: dict[str, str]) -> tuple[dict[int, dict[str, Any]], str]:
    """The replies by id, and the last line of the command's errors."""
    lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in _MESSAGES)
    # Files, not pipes: a program that the command starts may outlive it and hold them open.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        try:
            subprocess.run(
                command,
                input=lines.encode(),
                stdout=out,
                stderr=errors,
                env=env,
                cwd=Path.home(),
                timeout=PATIENCE_SECONDS,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except subprocess.TimeoutExpired:
            raise IoFailure(
                "The agent's command did not answer within {seconds} seconds.",
                seconds=PATIENCE_SECONDS,
            ) from None
        except (OSError, ValueError) as error:
            raise IoFailure(
                "The agent cannot start {program} ({reason}). Reconnect it.",
                program=command[0],
                reason=getattr(error, "strerror", None) or str(error),
            ) from None
        errors.seek(max(errors.seek(0, os.SEEK_END) - 4 * KIB, 0))
        complaint = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return {reply["id"]: reply for reply in _replies(out)}, complaint


def _replies(out: IO[bytes]) -> Iterator[dict[str, Any]]:
    out.seek(0)
    for line in out.read(4 * MIB).splitlines():
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict) and type(reply.get("id")) is int:
                yield reply


def _refused(said: Any) -> IoFailure:
    """The failure for a JSON-RPC error, or for the content of a tool's."""
    first = said[0] if isinstance(said, list) and said else said
    text = first.get("message") or first.get("text") if isinstance(first, dict) else first
    return IoFailure("The call was refused. {reason}", reason=_brief(str(text)))


def _brief(text: str) -> str:
    return " ".join(mask(text).split())[:_LONGEST_REASON]
