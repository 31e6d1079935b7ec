"""Streamable HTTP on loopback, behind the token."""

import asyncio
import hmac
import socket
from collections.abc import Callable, Sized

import uvicorn
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from cardkeep.limits import MAX_REQUEST_BYTES, MIB
from cardkeep.server.calls import Caller
from cardkeep.server.ipc.connection import DEAF_SECONDS
from cardkeep.server.protocol import build_server


class HttpServer:
    """The MCP server on a listening socket.

    `admit` is called for each request. It returns the token to expect, and notes the activity.
    """

    def __init__(self, caller: Caller, listener: socket.socket, admit: Callable[[], str]) -> None:
        self._listener = listener
        # The SDK refuses a foreign Host or Origin by default, and /mcp is the only route.
        app = build_server(caller).streamable_http_app(
            json_response=True,
            json_cancel_on_disconnect=True,
            stateless_http=True,
            max_request_body_size=MAX_REQUEST_BYTES,
        )
        config = uvicorn.Config(
            _guarded(app, admit),
            log_config=None,
            access_log=False,
            http=_Protocol,
            ws="none",
            timeout_keep_alive=120,
            timeout_graceful_shutdown=2,
        )
        self._server = _Uvicorn(config)
        self._task: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._task = asyncio.create_task(self._server.serve([self._listener]))
        while not self._server.started and not self._task.done():
            await asyncio.sleep(0.002)
        if self._task.done():
            self._task.result()

    async def stop(self) -> None:
        self._server.stopping.set()
        if self._task:
            await self._task


class _Uvicorn(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.stopping = asyncio.Event()

    async def main_loop(self) -> None:
        """Sleep until stopped. uvicorn's own loop wakes ten times a second, to date replies."""
        await self.stopping.wait()


class _Flow(FlowControl):
    """Reads no more from a client while requests that it has sent ahead still wait."""

    def __init__(self, transport: asyncio.Transport, waiting: Sized) -> None:
        super().__init__(transport)
        self._waiting = waiting

    def resume_reading(self) -> None:
        if not self._waiting:
            super().resume_reading()


class _Protocol(HttpToolsProtocol):
    """Drops a client that does not read. uvicorn would queue its requests and wait for ever."""

    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.set_write_buffer_limits(0)  # Any unsent byte starts the deadline.
        self.flow = _Flow(transport, self.pipeline)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._deadline = self.loop.call_later(DEAF_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._deadline:
            self._deadline.cancel()

    def shutdown(self) -> None:
        super().shutdown()
        if self.flow.write_paused:
            self.transport.abort()


def _guarded(app: ASGIApp, admit: Callable[[], str]) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] != "lifespan":
            headers = dict(scope["headers"])
            scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
            length = headers.get(b"content-length", b"")
            if not hmac.compare_digest(token, admit().encode()) or scheme.lower() != b"bearer":
                text = "Send the token from Cardkeep's settings as Authorization: Bearer TOKEN."
                answer = PlainTextResponse(text, 401, {"WWW-Authenticate": "Bearer"})
            elif length.isdigit() and int(length) > MAX_REQUEST_BYTES:
                text = f"too_long: a request has at most {MAX_REQUEST_BYTES // MIB} MiB."
                answer = PlainTextResponse(text, 413)
        await answer(scope, receive, send)

    return guard
