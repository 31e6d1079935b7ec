"""The stdio proxy's line to the server, which lasts through the server's start and restarts."""

import json
import os
import threading
import time
from collections import deque
from typing import Any

from cardkeep.core.no_answer import NoAnswer
from cardkeep.server.ipc.connection import (
    ANSWER_SECONDS,
    DEAF_SECONDS,
    GOODBYE,
    Connection,
    connect,
)
from cardkeep.server.stdio_output import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    ProgressReports,
    failure,
    line_of,
    print_line,
)
from cardkeep.system.home import Home
from cardkeep.system.paths import working_directory

_OWN_ID = "cardkeep-proxy-"
_LISTEN = "subscriptions/listen"
_LAST_REPLIES_SECONDS = 60
_FAILED_START_SECONDS = 10
_MOST_HELD = _MOST_CANCELLED = 256


class Relay:
    """Sends an agent's messages to the server, and prints what comes back.

    It starts a server if none runs, and holds the messages meanwhile. After a restart it replays
    the handshake, and sends again the requests that are safe to repeat.
    """

    def __init__(self, home: Home, vault: str) -> None:
        self._home = home
        self._vault = vault
        self._id = os.urandom(12).hex()
        self._progress = ProgressReports()
        self._state = threading.Condition()
        self._connection: Connection | None = None
        self._broken: Connection | None = None
        """The last connection on which a write has failed."""
        self._is_connecting = False
        self._held: deque[tuple[Any, bytes]] = deque()
        """The lines that wait for a connection, each with its id if the agent awaits a reply."""
        self._handshake: list[bytes] = []
        self._unanswered: dict[Any, tuple[str, bytes]] = {}
        self._cancelled: deque[Any] = deque(maxlen=_MOST_CANCELLED)
        """The ids of requests whose replies may have been on their way."""
        self._losses = 0
        """Requests lost since the last reply. It caps the retries of one that kills the server."""
        self._windowed = True
        """False once an app has died soon after its start, as it does on a display that is gone."""
        self._started_at = float("-inf")
        self._questions = 0
        self._answer: dict[str, Any] | None = None
        self._is_late = False
        """Whether the server has missed the time for an answer, and said nothing since."""

    def request(self, id_: Any, method: str, line: bytes, progress_token: object) -> None:
        if method != _LISTEN:
            self._progress.begin(id_, progress_token)
        with self._state:
            if id_ in self._cancelled:
                self._cancelled.remove(id_)
            self._unanswered[id_] = method, line
            connection = self._connected_or_hold(id_, line)
        self._write(connection, line)

    def notify(self, line: bytes, *, is_handshake: bool = False) -> None:
        """Send a line that gets no reply, and so is not worth starting a server for."""
        with self._state:
            if is_handshake and self._handshake:
                self._handshake[1:] = [line]
            if self._is_connecting:
                self._held.append((None, line))
            connection = self._connection
        self._write(connection, line)

    def cancel(self, id_: object, line: bytes) -> None:
        """Pass a cancellation on, unless the request is answered already."""
        with self._state:
            if type(id_) not in (int, str) or not self._unanswered.pop(id_, None):
                return
            self._cancelled.append(id_)
            self._held = deque(held for held in self._held if held[0] != id_)
        self.notify(line)
        self._progress.end(id_)

    def ask(self, message: dict[str, Any]) -> None:
        """Send a request whose reply is kept for `answer`, and not printed."""
        with self._state:
            self._questions, self._answer = self._questions + 1, None
            line = line_of(message | {"id": f"{_OWN_ID}{self._questions}"})
            if is_handshake := message["method"] == "initialize":
                self._handshake = []
            connection = self._connected_or_hold(None, line)
            if is_handshake:
                self._handshake = [line]
        self._write(connection, line)

    def answer(self, seconds: float, *, insist: bool = False) -> dict[str, Any] | None:
        """The reply to the last `ask`, if it comes in time.

        A server that is starting is not waited for, nor one that is late, unless you `insist`.
        """

        def is_hopeless() -> bool:
            is_gone = not (self._connection or self._is_connecting)
            return is_gone or self._progress.is_starting or (self._is_late and not insist)

        with self._state:
            self._state.wait_for(lambda: self._answer or is_hopeless(), seconds)
            self._is_late = not self._answer
            return self._answer

    def wait_for_room(self) -> bool:
        """Wait until more can be sent. False if the agent does not read.

        `_listen` cannot give up a broken connection while it prints.
        """
        with self._state:
            self._state.wait_for(lambda: len(self._held) < _MOST_HELD)
            return self._state.wait_for(
                lambda: not self._broken or self._connection is not self._broken, DEAF_SECONDS
            )

    def wait_for_replies(self) -> None:
        with self._state:
            self._state.wait_for(self._has_every_reply, _LAST_REPLIES_SECONDS)

    def _has_every_reply(self) -> bool:
        """Whether only subscriptions are unanswered, which get no reply until they end."""
        return all(method == _LISTEN for method, _ in self._unanswered.values())

    def _connected_or_hold(self, id_: Any, line: bytes) -> Connection | None:
        """The connection, or None after keeping the line for the next. Needs `_state`."""
        if not self._connection:
            if not self._is_connecting:
                self._is_connecting = True
                self._held.extend((None, earlier) for earlier in self._handshake)
                threading.Thread(target=self._connect, daemon=True).start()
            self._held.append((id_, line))
        return self._connection

    def _write(self, connection: Connection | None, line: bytes) -> None:
        try:
            if connection:
                connection.write(line)
        except OSError:  # `_listen` notices a lost connection, and recovers.
            self._broken = connection

    def _connect(self) -> None:
        connection, text = None, "io: Cardkeep did not start. Ask the user to open it."
        try:
            connection = self._attempt() or self._start_server()
        except NoAnswer as error:
            text = f"io: {error}"
        finally:
            if connection:
                self._send_held(connection)
            else:
                self._fail_held(text)

    def _attempt(self) -> Connection | None:
        facts = {"vault": self._vault, "id": self._id, "cwd": working_directory()}
        return connect(self._home, "pipe", ANSWER_SECONDS, pid=str(os.getpid()), **facts)

    def _start_server(self) -> Connection | None:
        with self._state:
            self._progress.is_starting = True
            self._state.notify_all()
        from cardkeep.server.launching import start_server

        self._started_at = time.monotonic()
        return start_server(self._home, self._vault, self._attempt, windowed=self._windowed)

    def _send_held(self, connection: Connection) -> None:
        threading.Thread(target=self._listen, args=(connection,), daemon=True).start()
        while True:
            with self._state:
                self._state.notify_all()
                if not self._held:
                    self._connection, self._is_connecting = connection, False
                    return
                _, line = self._held.popleft()
            self._write(connection, line)

    def _fail_held(self, text: str) -> None:
        with self._state:
            lost, self._unanswered = self._unanswered, {}
            self._held.clear()
            self._is_connecting = self._progress.is_starting = False
            for id_, (method, _) in lost.items():
                self._fail(id_, method, text)
            self._state.notify_all()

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
        self._recover(connection, frozen=frozen, said_goodbye=line == GOODBYE)

    def _recover(self, connection: Connection, *, frozen: bool, said_goodbye: bool) -> None:
        with self._state:
            self._state.wait_for(lambda: self._connection is connection)
            self._connection, self._progress.is_starting = None, False
            if not said_goodbye and time.monotonic() - self._started_at < _FAILED_START_SECONDS:
                self._windowed = False
            lost, self._unanswered = self._unanswered, {}
            for id_, (method, request) in lost.items():
                self._losses += 1
                if frozen:
                    self._losses = 0
                    self._fail(id_, method, f"io: {NoAnswer.to_request(ANSWER_SECONDS)}")
                elif (said_goodbye or method != "tools/call") and self._losses <= 3 * len(lost):
                    self._unanswered[id_] = method, request
                    self._connected_or_hold(id_, request)
                else:  # It may have been carried out, so it must not be sent twice.
                    text = (
                        "io: Cardkeep stopped during the call, or its replies were left unread for "
                        f"{DEAF_SECONDS} seconds. Check whether it took effect."
                    )
                    self._fail(id_, method, text)
            self._state.notify_all()

    def _deliver(self, line: bytes) -> None:
        self._is_late = self._progress.is_starting = False
        message = json.loads(line)
        if "delayed" in message:
            return self._progress.explain(message["delayed"], message["reason"])
        if "unreadable" in message:
            message = _refusal_of(json.loads(message["unreadable"]))
            line = line_of(message)
        if "method" in message:
            return print_line(line)
        id_ = message.get("id")
        self._progress.end(id_)
        if not (id_ in self._cancelled or str(id_).startswith(_OWN_ID)):
            print_line(line)
        with self._state:
            if id_ == f"{_OWN_ID}{self._questions}":
                self._answer = message
            elif self._unanswered.pop(id_, None):
                self._losses = 0
            self._state.notify_all()
        return None

    def _fail(self, id_: Any, method: str, text: str) -> None:
        self._progress.end(id_)
        print_line(line_of(failure(id_, method, text)))


def _refusal_of(request: dict[str, Any]) -> dict[str, Any]:
    """The reply to JSON that the server could not take for a message."""
    id_, method = request.get("id"), request.get("method")
    try:
        json.dumps(request, ensure_ascii=False).encode()
    except UnicodeError:  # The model wrote it, and can mend it.
        text = "invalid: that message holds half of a surrogate pair."
        return failure(id_, str(method), text, INVALID_REQUEST)
    if request.get("jsonrpc") == "2.0" and isinstance(method, str):
        text = "invalid: params must be an object that is not nested too deeply."
        return failure(id_, "", text, INVALID_PARAMS)
    return failure(id_, "", "invalid: that is no JSON-RPC 2.0 message.", INVALID_REQUEST)
