"""The server's side of one stdio proxy's connection.

The SDK runs the session. Tool calls and requests for context bypass it and go straight to the
`Caller`, because the SDK's models and event loop cost more than a search does.
"""

import asyncio
import logging
import socket
import threading
from collections.abc import Mapping
from concurrent import futures
from contextlib import suppress
from typing import Any

import anyio
import anyio.to_thread
import mcp_types as types
import msgspec
from mcp.server.lowlevel import NotificationOptions
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.message import SessionMessage
from mcp.shared.subscriptions import ResourcesListChanged, ToolsListChanged
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from cardkeep.errors import CardkeepError, as_refusals
from cardkeep.server.calls import Caller, tool_failure
from cardkeep.server.context import CONTEXT_CALLS
from cardkeep.server.ipc.connection import GOODBYE, Connection
from cardkeep.server.protocol import build_server, error_of
from cardkeep.server.tools import Json

log = logging.getLogger(__name__)

_PROTOCOL_VERSION = "io.modelcontextprotocol/protocolVersion"
_SERVER_INFO = "io.modelcontextprotocol/serverInfo"
_CANCELLED = "notifications/cancelled"
_CALLS_AT_ONCE = 16
# Quick calls keep their order; one that waits for the person does not hold up the rest.
_ORDER_SECONDS = 0.25
_WATCH_SECONDS = 1.0


class _Params(msgspec.Struct):
    name: str = ""
    arguments: dict[str, Any] | None = None
    meta: dict[str, Any] = msgspec.field(default_factory=dict, name="_meta")
    client: dict[str, Any] = msgspec.field(default_factory=dict, name="clientInfo")


class _Request(msgspec.Struct):
    id: int | str
    method: str
    params: _Params


_decode = msgspec.json.Decoder(_Request).decode


class StdioSession:
    """One agent's MCP session, carried over the IPC connection from its stdio proxy."""

    def __init__(
        self, connection: Connection, caller: Caller, loop: asyncio.AbstractEventLoop
    ) -> None:
        self._connection = connection
        self._caller = caller
        self._loop = loop
        self._changes = InMemorySubscriptionBus()
        self._listen = ListenHandler(self._changes)
        self._server = build_server(caller, self._listen)
        self._shook_hands = False
        self._awaited: set[object] = set()
        """The ids of the calls that are neither answered nor cancelled."""
        self._sdk_spoke = threading.Event()
        # Its own, so that a client which does not read takes no thread from the others.
        self._writer = anyio.CapacityLimiter(1)
        self._inbox, self._incoming = anyio.create_memory_object_stream[SessionMessage | Exception](
            float("inf")
        )

    def serve(self) -> None:
        session = asyncio.run_coroutine_threadsafe(self._run_sdk(), self._loop)
        session.add_done_callback(self._hang_up_if_failed)
        try:
            with futures.ThreadPoolExecutor(_CALLS_AT_ONCE, "call") as pool:
                for line in self._connection.lines:
                    self._connection.wait_for_writes()  # Unread replies must not pile up.
                    if call := self._route(line):
                        self._awaited.add(call.id)
                        futures.wait([pool.submit(self._answer, call)], _ORDER_SECONDS)
        finally:
            self._loop.call_soon_threadsafe(self._listen.close)
            self._loop.call_soon_threadsafe(self._inbox.close)
            futures.wait([session], 2)
        self._connection.write(GOODBYE)

    def _route(self, line: bytes) -> _Request | None:
        """Return a well-formed tool or context call. Hand any other line to the SDK."""
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            request = _decode(line)
            version = request.params.meta.get(_PROTOCOL_VERSION)
            if request.method == "initialize":
                self._caller.name = str(request.params.client.get("name", ""))
                self._shook_hands = True
            is_call = request.method == "tools/call" or request.method in CONTEXT_CALLS
            if is_call and version in (None, *MODERN_PROTOCOL_VERSIONS):
                return request
        try:
            message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
        except ValidationError:
            self._connection.send({"unreadable": line.decode(errors="replace")})
        else:
            if isinstance(message, types.JSONRPCNotification) and message.method == _CANCELLED:
                with suppress(TypeError):  # The id is a list or an object.
                    self._awaited.discard((message.params or {}).get("requestId"))
            self._sdk_spoke.clear()
            self._loop.call_soon_threadsafe(self._inbox.send_nowait, SessionMessage(message))
            if isinstance(message, types.JSONRPCRequest):
                self._sdk_spoke.wait(_ORDER_SECONDS)
        return None

    def _answer(self, request: _Request) -> None:
        """Reply once, whatever goes wrong. A cancelled call gets no reply, and does not begin."""
        if request.id not in self._awaited:
            return
        try:
            with as_refusals():
                reply = self._reply(request, self._result(request))
        except CardkeepError as error:
            if request.method in CONTEXT_CALLS:
                failure = error_of(error).error.model_dump(exclude_none=True)
                reply = msgspec.json.encode({"jsonrpc": "2.0", "id": request.id, "error": failure})
            else:
                reply = self._reply(request, tool_failure(error))
        if request.id in self._awaited:
            self._awaited.discard(request.id)
            self._connection.write(reply + b"\n")

    def _result(self, request: _Request) -> Json:
        params = request.params
        if request.method in CONTEXT_CALLS:
            return self._caller.give_context(params.meta, request.method, params.arguments or {})
        actor = self._caller.actor(params.meta)
        return self._caller.call_tool(actor, params.name, params.arguments or {})

    def _reply(self, request: _Request, result: Json) -> bytes:
        if _PROTOCOL_VERSION in request.params.meta:
            stamp: Mapping[str, Any] = {_SERVER_INFO: self._server.server_info_stamp}
            result |= {"resultType": "complete", "_meta": stamp}
        return msgspec.json.encode({"jsonrpc": "2.0", "id": request.id, "result": result})

    def _hang_up_if_failed(self, session: futures.Future[None]) -> None:
        """Hang up if the SDK's session has crashed, so that the proxy connects again."""
        if not session.cancelled() and (error := session.exception()):
            log.error("An MCP session failed", exc_info=error)
            with suppress(OSError):
                self._connection.socket.shutdown(socket.SHUT_RD)

    async def _run_sdk(self) -> None:
        outbox, outgoing = anyio.create_memory_object_stream[SessionMessage]()

        async def forward() -> None:
            with outgoing:
                async for sent in outgoing:
                    line = sent.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n"
                    await self._write(line.encode())
                    self._sdk_spoke.set()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(forward)
            changes = NotificationOptions(tools_changed=True, resources_changed=True)
            options = self._server.create_initialization_options(changes)
            watching = asyncio.create_task(self._announce_changes())
            try:
                await self._server.run(self._incoming, outbox, options)
            finally:
                watching.cancel()

    async def _announce_changes(self) -> None:
        """Tell the client when the vault or its layout changes.

        It polls, because the cause may be a setting, a file or a drive that comes back.
        """
        caller = self._caller
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            offer = await asyncio.to_thread(caller.offer)
            offered, caller.offered = caller.offered, offer
            if offered in (None, offer):
                continue
            for name, event in (("tools", ToolsListChanged), ("resources", ResourcesListChanged)):
                await self._changes.publish(event())
                if self._shook_hands:  # Newer clients have no handshake, and subscribe instead.
                    message = {"jsonrpc": "2.0", "method": f"notifications/{name}/list_changed"}
                    await self._write(msgspec.json.encode(message) + b"\n")

    async def _write(self, line: bytes) -> None:
        with suppress(OSError):  # Off the loop: a client may be slow to read.
            await anyio.to_thread.run_sync(self._connection.write, line, limiter=self._writer)
