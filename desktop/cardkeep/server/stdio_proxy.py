"""`cardkeep mcp`: MCP on standard input and output, passed on to the running server.

Every agent runs one of these, so it imports next to nothing.
"""

import json
import os
import re
import sys
import threading
import time
from codecs import BOM_UTF8
from contextlib import suppress
from typing import Any

from cardkeep.core.no_answer import NoAnswer
from cardkeep.limits import MAX_REQUEST_BYTES, MIB
from cardkeep.server.ipc.connection import (
    ANSWER_SECONDS,
    DEAF_SECONDS,
    GOODBYE,
    Connection,
    connect,
)
from cardkeep.system.home import Home
from cardkeep.system.paths import working_directory

_REPLAYED = "cardkeep-replayed-handshake"
_ID = re.compile(rb'(?<!\\)"id"\s*:\s*(-?\d{1,20}|"[^"\\]{0,200}")')
_LAST_REPLIES_SECONDS = 60
_PARSE_ERROR, _INVALID_REQUEST, _INTERNAL_ERROR = -32700, -32600, -32603


class StdioProxy:
    """A relay between an agent's standard streams and the server.

    It starts a server if none runs. After a restart it replays the handshake, and sends again the
    requests that are safe to repeat.
    """

    def __init__(self, home: Home, vault: str) -> None:
        self._home = home
        self._vault = vault
        self._id = os.urandom(12).hex()
        self._connection: Connection | None = None
        self._handshake: list[bytes] = []
        self._unanswered: dict[Any, tuple[str, bytes]] = {}
        self._losses = 0
        """Requests lost since the last reply. It caps the retries of one that kills the server."""
        self._frozen_at = float("-inf")
        """When the server was last found not to answer."""
        self._broken: Connection | None = None
        """The last connection on which a write has failed."""
        self._state = threading.Condition()
        self._printing = threading.Lock()

    def run(self) -> int:
        """Relay until the input ends, and return the exit status."""
        while line := sys.stdin.buffer.readline(MAX_REQUEST_BYTES + 1):
            if len(line) > MAX_REQUEST_BYTES and not line.endswith(b"\n"):
                self._refuse_oversized(line)
            elif line.strip():
                self._submit(line.removeprefix(BOM_UTF8).rstrip(b"\r\n") + b"\n")
            if not self._has_recovered():
                text = f"io: the client has read no reply for {DEAF_SECONDS} seconds. Restart it."
                print("cardkeep:", text, file=sys.stderr, flush=True)
                return 1
        with self._state:
            self._state.wait_for(self._has_every_reply, _LAST_REPLIES_SECONDS)
        return 0

    def _has_recovered(self) -> bool:
        """Wait for `_listen` to give up a broken connection, which it cannot while it prints."""
        with self._state:
            return self._state.wait_for(
                lambda: not self._broken or self._connection is not self._broken, DEAF_SECONDS
            )

    def _has_every_reply(self) -> bool:
        """Whether only subscriptions are unanswered, which get no reply until they end."""
        return all(method == "subscriptions/listen" for method, _ in self._unanswered.values())

    def _submit(self, line: bytes) -> None:
        try:
            message = json.loads(line.decode())
            method, id_ = str(message.get("method", "")), message.get("id")
        except (ValueError, AttributeError, RecursionError):
            return self._fail(None, "", "invalid: that line is no JSON-RPC message.", _PARSE_ERROR)
        if type(id_) not in (int, str, type(None)):
            return self._fail(
                None, "", "invalid: an id is a string or an integer.", _INVALID_REQUEST
            )
        expects_reply = bool(method) and id_ is not None
        failure = "io: Cardkeep did not start. Ask the user to open it."
        with self._state:
            try:
                # Only a request is worth starting a server for.
                connection = self._connection or (self._reconnect() if expects_reply else None)
            except NoAnswer as error:
                connection, failure, self._frozen_at = None, f"io: {error}", time.monotonic()
            if method == "initialize":
                self._handshake = [json.dumps(message | {"id": _REPLAYED}).encode() + b"\n"]
            elif method == "notifications/initialized":
                self._handshake[1:] = [line]
            elif method == "notifications/cancelled":
                with suppress(KeyError, TypeError):
                    self._unanswered.pop(message["params"]["requestId"])
            if connection and expects_reply:
                self._unanswered[id_] = method, line
        if connection:
            try:
                connection.write(line)
            except OSError:  # `_listen` notices a lost connection, and recovers.
                self._broken = connection
        elif expects_reply:
            self._fail(id_, method, failure)
        return None

    def _reconnect(self) -> Connection | None:
        # Requests that have queued up behind one that failed do not each wait the whole time.
        seconds = 1 if time.monotonic() - self._frozen_at < 1 else ANSWER_SECONDS

        def attempt() -> Connection | None:
            facts = {"vault": self._vault, "id": self._id, "cwd": working_directory()}
            return connect(self._home, "pipe", seconds, pid=str(os.getpid()), **facts)

        if not (connection := attempt()):
            from cardkeep.server.launching import start_server

            connection = start_server(self._home, self._vault, attempt)
        if connection:
            self._connection = connection
            threading.Thread(target=self._listen, args=(connection,), daemon=True).start()
            with suppress(OSError):
                connection.write(b"".join(self._handshake))
        return connection

    def _listen(self, connection: Connection) -> None:
        line, frozen, check_server = b"", False, connection.on_silence

        def on_silence(waited: float) -> None:
            with self._state:
                if self._has_every_reply():
                    return
            check_server(waited)

        connection.on_silence = on_silence
        try:
            for line in connection.lines:
                if line == GOODBYE or not line.endswith(b"\n"):
                    break
                self._deliver(line)
        except (OSError, ValueError) as error:
            frozen = isinstance(error, TimeoutError)
        connection.close()
        with self._state:
            self._connection = None
            lost, self._unanswered = self._unanswered, {}
            for id_, (method, request) in lost.items():
                self._losses += 1
                if frozen:
                    self._losses, self._frozen_at = 0, time.monotonic()
                    self._fail(id_, method, f"io: {NoAnswer.to_request(ANSWER_SECONDS)}")
                elif (line == GOODBYE or method != "tools/call") and self._losses <= 3 * len(lost):
                    self._submit(request)
                else:  # It may have been carried out, so it must not be sent twice.
                    text = (
                        "io: Cardkeep stopped during the call, or its replies were left unread for "
                        f"{DEAF_SECONDS} seconds. Check whether it took effect."
                    )
                    self._fail(id_, method, text)
            self._state.notify_all()

    def _deliver(self, line: bytes) -> None:
        message = json.loads(line)
        if "unreadable" in message:
            request = json.loads(message["unreadable"])
            message = {"id": request.get("id")}
            text = "invalid: that message is malformed, or holds half of a surrogate pair."
            self._fail(message["id"], request.get("method"), text, _INVALID_REQUEST)
        elif message.get("id") != _REPLAYED:
            self._print(line)
        if "method" not in message:
            with self._state:
                if self._unanswered.pop(message.get("id"), None):
                    self._losses = 0
                self._state.notify_all()

    def _refuse_oversized(self, start: bytes) -> None:
        end = b""
        while not end.endswith(b"\n") and (more := sys.stdin.buffer.readline(MIB)):
            end = end[-1000:] + more[-1000:]
        found = _ID.search(start[:1000]) or _ID.search(start[-1000:] + end)
        method = "tools/call" if b'"tools/call"' in start[:1000] + start[-1000:] + end else ""
        text = f"too_long: a request has at most {MAX_REQUEST_BYTES // MIB} MiB. Send less."
        self._fail(json.loads(found[1]) if found else None, method, text, _INVALID_REQUEST)

    def _fail(self, id_: Any, method: str, text: str, code: int = _INTERNAL_ERROR) -> None:
        reply: dict[str, Any] = {"error": {"code": code, "message": text}}
        if method == "tools/call" and id_ is not None:
            content = [{"type": "text", "text": text}]
            reply = {"result": {"content": content, "isError": True, "resultType": "complete"}}
        self._print(json.dumps({"jsonrpc": "2.0", "id": id_, **reply}).encode() + b"\n")

    def _print(self, line: bytes) -> None:
        with self._printing:
            try:
                sys.stdout.buffer.write(line)
                sys.stdout.buffer.flush()
            except OSError:  # The agent has gone.
                os._exit(0)
