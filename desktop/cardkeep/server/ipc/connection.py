"""The IPC connection to the running Cardkeep, for its own commands and stdio proxies.

It is JSON lines on loopback. `link.json`, which only the user can read, holds the port and two
secrets: the caller shows one and the server the other, so neither talks to an impostor. The HTTP
token does not open it. The stdio proxy imports this, so it stays light.
"""

import io
import json
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cardkeep.core.no_answer import NoAnswer
from cardkeep.system.home import Home

GOODBYE = b'{"goodbye":true}\n'
"""The server is stopping, and has not begun any request that it has not answered."""
LISTED = "cardkeep/listed"
"""The notification in which a stdio proxy passes on the tools that it has listed by itself."""
ANSWER_SECONDS = 10
"""How long a server may take to greet. One that does is alive, however long its work takes."""
DEAF_SECONDS = 30
"""How long a client may leave its replies unread."""
_STALL_SECONDS = 2

Stalled = Callable[[float], None]
"""Told every two seconds how long nothing has moved. It gives up by raising `TimeoutError`."""


def allowing(seconds: float) -> Stalled:
    """Give up after a fixed time."""

    def stalled(waited: float) -> None:
        if waited >= seconds:
            raise TimeoutError

    return stalled


def _retrying(move: Callable[[Any], int], data: Any, stalled: Stalled) -> int:
    began = time.monotonic()
    while True:
        try:
            return move(data)
        except TimeoutError as error:
            if error.errno:  # The system has given the connection up.
                raise
        stalled(time.monotonic() - began)


class _Incoming(io.RawIOBase):
    """A socket's bytes. Unlike `socket.makefile`, it can go on after a timeout."""

    def __init__(self, sock: socket.socket, stalled: Stalled) -> None:
        self._socket = sock
        self._stalled = stalled

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return _retrying(self._socket.recv_into, buffer, self._stalled)


class Connection:
    """One end of an IPC connection. `greeting` is the first message from the other end."""

    def __init__(self, sock: socket.socket) -> None:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(_STALL_SECONDS)
        self.socket = sock
        self.on_silence: Stalled = lambda waited: None
        self.on_unread: Stalled = allowing(DEAF_SECONDS)
        self.lines = io.BufferedReader(_Incoming(sock, lambda waited: self.on_silence(waited)))
        self.greeting: dict[str, Any] = {}
        self._sending = threading.Lock()
        self._hung_up = False

    def write(self, line: bytes) -> None:
        """Send a line. Giving up hangs up, as part of the line may have gone."""
        with self._sending:
            rest = memoryview(line)
            try:
                while rest:
                    rest = rest[_retrying(self.socket.send, rest, lambda s: self.on_unread(s)) :]
            except TimeoutError:
                self.hang_up()
                raise

    def wait_for_writes(self) -> None:
        """Wait until the other end has taken what is being sent. Raises after a hang-up."""
        with self._sending:
            if self._hung_up:
                raise ConnectionAbortedError

    def send(self, message: dict[str, Any]) -> None:
        self.write(json.dumps(message).encode() + b"\n")

    def receive(self, limit: int = -1) -> dict[str, Any]:
        """Read one message. Raises `OSError` once the other side is gone."""
        try:
            message = json.loads(self.lines.readline(limit))
        except ValueError:
            message = None
        if not isinstance(message, dict):
            raise ConnectionResetError
        return message

    def receive_greeting(self, limit: int, seconds: float) -> None:
        usual, self.on_silence = self.on_silence, allowing(seconds)
        self.greeting = self.receive(limit)
        self.on_silence = usual

    def hang_up(self) -> None:
        """End the connection, which wakes the threads that read or write it."""
        self._hung_up = True
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.hang_up()
        self.lines.close()
        self.socket.close()


def connect(
    home: Home, role: str, seconds: float = ANSWER_SECONDS, **facts: str
) -> Connection | None:
    """Connect to the running Cardkeep. None if none listens; `NoAnswer` if it is frozen.

    Reading and writing raise `TimeoutError` if it freezes later.
    """
    try:
        address = json.loads(home.ipc_file.read_bytes())
        connection = _greet(address, {"role": role, **facts}, seconds)
    except TimeoutError:
        from cardkeep.core.owner import is_owned

        if is_owned(home):  # Otherwise another program has the port of a server that was killed.
            raise NoAnswer.to_greeting(ANSWER_SECONDS) from None
        return None
    except (OSError, ValueError, KeyError, TypeError):
        return None
    connection.on_silence = connection.on_unread = _while_alive(address)
    return connection


def _greet(address: dict[str, Any], hello: dict[str, str], seconds: float) -> Connection:
    connection = Connection(sock := socket.socket())
    try:
        sock.settimeout(seconds)
        sock.connect(("127.0.0.1", address["port"]))
        sock.settimeout(_STALL_SECONDS)
        connection.send({"key": address["key"], **hello})
        connection.receive_greeting(4096, seconds)
        if connection.greeting.get("proof") != address["proof"]:
            raise ConnectionRefusedError
    except BaseException:
        connection.close()
        raise
    return connection


def _while_alive(address: dict[str, Any]) -> Stalled:
    """Wait for as long as the server greets a second connection."""
    greeted = time.monotonic()

    def stalled(waited: float) -> None:
        nonlocal greeted
        try:
            _greet(address, {"role": "look"}, ANSWER_SECONDS).close()
            greeted = time.monotonic()
        except TimeoutError:
            raise
        except OSError:  # A server that is stopping greets nobody, but finishes its calls.
            allowing(DEAF_SECONDS)(min(waited, time.monotonic() - greeted))

    return stalled
