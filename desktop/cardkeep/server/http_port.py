"""The port for HTTP, which is open long before anything is loaded to serve it."""

import selectors
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from cardkeep.errors import CardkeepError, as_refusals
from cardkeep.server.calls import Caller
from cardkeep.server.event_loop import IMPORTING_SDK, EventLoop

if TYPE_CHECKING:
    from cardkeep.server.http import HttpServer

LOOPBACK = "127.0.0.1"
_STOPPING_SECONDS = 10


class HttpPort:
    """One loopback port. The first client waits in its queue while the SDK and uvicorn load.

    They load after `wait_seconds` without a client too, unless that is None. Raises `OSError`.
    """

    def __init__(
        self,
        port: int,
        loop: EventLoop,
        caller: Caller,
        admit: Callable[[], str],
        wait_seconds: float | None,
    ) -> None:
        self._listener = listen(port)
        self.number: int = self._listener.getsockname()[1]
        self.url = f"http://{LOOPBACK}:{self.number}/mcp"
        self.is_loading = False
        self._loop, self._caller, self._admit = loop, caller, admit
        self._server: HttpServer | None = None
        self._closed, self._closer = socket.socketpair()
        self._thread = threading.Thread(None, self._wait, "port", (wait_seconds,), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closer.close()
        self._thread.join()
        self._closed.close()
        if self._server:
            with suppress(TimeoutError):
                self._loop.submit(self._server.stop()).result(_STOPPING_SECONDS)
        else:
            self._listener.close()

    def _wait(self, seconds: float | None) -> None:
        with selectors.DefaultSelector() as selector:
            for each in (self._listener, self._closed):
                selector.register(each, selectors.EVENT_READ)
            if any(key.fileobj is self._closed for key, _ in selector.select(seconds)):
                return
        self.is_loading = True
        with suppress(CardkeepError), as_refusals():
            self._serve()
        self.is_loading = False
        if not self._server:  # Clients are refused, and not left waiting.
            self._listener.close()

    def _serve(self) -> None:
        with IMPORTING_SDK:
            from cardkeep.server.http import HttpServer

        server = HttpServer(self._caller, self._listener, self._admit)
        self._loop.submit(server.start()).result()
        self._server = server


def listen(port: int) -> socket.socket:
    """Open a listening socket on `port`, or on a free one if that is taken."""
    # asyncio sets TCP_NODELAY only on sockets that name the protocol.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if sys.platform != "win32":  # There it would let two programs share the port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((LOOPBACK, port))
        listener.listen()
    except OSError:
        listener.close()
        if not port:
            raise
        return listen(0)
    return listener
