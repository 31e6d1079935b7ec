"""`cardkeep mcp`: MCP on standard input and output, passed on to the running server.

Every agent runs one of these, so it imports next to nothing.
"""

import json
import re
import sys
from codecs import BOM_UTF8
from typing import Any

from cardkeep.limits import MAX_REQUEST_BYTES, MIB
from cardkeep.server.early_answers import EarlyAnswers, Json
from cardkeep.server.ipc.connection import ANSWER_SECONDS, DEAF_SECONDS, LISTED
from cardkeep.server.stdio_output import (
    INVALID_REQUEST,
    PARSE_ERROR,
    failure,
    line_of,
    print_line,
)
from cardkeep.server.stdio_relay import Relay
from cardkeep.system.home import Home

_ID = re.compile(rb'(?<!\\)"id"\s*:\s*(-?\d{1,20}|"[^"\\]{0,200}")')
_SERVERS_TURN_SECONDS = 0.03
"""How long a server has for the handshake or the list of tools, before the proxy answers."""


class StdioProxy:
    """Reads an agent's messages, and answers those that cannot or need not wait for the server."""

    def __init__(self, home: Home, vault: str) -> None:
        self._home = home
        self._vault = vault
        self._relay = Relay(home, vault)
        self._early = EarlyAnswers()

    def run(self) -> int:
        """Serve until the input ends, and return the exit status."""
        while line := sys.stdin.buffer.readline(MAX_REQUEST_BYTES + 1):
            if len(line) > MAX_REQUEST_BYTES and not line.endswith(b"\n"):
                _refuse_oversized(line)
            elif line.strip():
                self._take(line.removeprefix(BOM_UTF8).rstrip(b"\r\n") + b"\n")
            if not self._relay.wait_for_room():
                text = f"io: the client has read no reply for {DEAF_SECONDS} seconds. Restart it."
                print("cardkeep:", text, file=sys.stderr, flush=True)
                return 1
        self._relay.wait_for_replies()
        return 0

    def _take(self, line: bytes) -> None:
        try:
            message = json.loads(line.decode())
        except (ValueError, RecursionError):
            return _refuse(None, "", "invalid: that line is not JSON.", PARSE_ERROR)
        if not isinstance(message, dict):
            return _refuse(None, "", "invalid: that line is no JSON-RPC message.")
        method, id_ = str(message.get("method", "")), message.get("id")
        if type(id_) not in (int, str) and (id_ is not None or (method and "id" in message)):
            return _refuse(None, "", "invalid: an id is a string or an integer.")
        params = _object(message.get("params"))
        if method == "notifications/cancelled":
            self._relay.cancel(params.get("requestId"), line)
        elif not method or id_ is None:
            self._relay.notify(line, is_handshake=method == "notifications/initialized")
        elif _is_well_formed(message) and self._early.accepts(method, params):
            print_line(line_of(self._quick_reply(message, params) | {"id": id_}))
        else:
            token = _object(params.get("_meta")).get("progressToken")
            self._relay.request(id_, method, line, token)
        return None

    def _quick_reply(self, message: Json, params: Json) -> Json:
        """The server's reply if it comes at once, and otherwise the one that it would give."""
        self._relay.ask(message)
        if reply := self._relay.answer(_SERVERS_TURN_SECONDS):
            return reply
        from cardkeep.server.glance import Glance

        glance = Glance(self._home, self._vault)
        # A server that is only slow may have been given a vault on its command line.
        if not glance.has_vault and (reply := self._relay.answer(ANSWER_SECONDS, insist=True)):
            return reply
        result = self._early.result(message["method"], params, glance.tools, glance.instructions)
        if "tools" in result:
            self._relay.notify(line_of({"method": LISTED, "params": {"tools": result["tools"]}}))
        return {"result": result}


def _object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _is_well_formed(message: Json) -> bool:
    return message.get("jsonrpc") == "2.0" and isinstance(message.get("params"), dict | None)


def _refuse(id_: Any, method: str, text: str, code: int = INVALID_REQUEST) -> None:
    print_line(line_of(failure(id_, method, text, code)))


def _refuse_oversized(start: bytes) -> None:
    end = b""
    while not end.endswith(b"\n") and (more := sys.stdin.buffer.readline(MIB)):
        end = end[-1000:] + more[-1000:]
    found = _ID.search(start[:1000]) or _ID.search(start[-1000:] + end)
    method = "tools/call" if b'"tools/call"' in start[:1000] + start[-1000:] + end else ""
    text = f"too_long: a request has at most {MAX_REQUEST_BYTES // MIB} MiB. Send less."
    try:
        id_ = json.loads(found[1]) if found else None
    except ValueError:  # It only looks like an id, as 007 does.
        id_ = None
    _refuse(id_, method, text)
