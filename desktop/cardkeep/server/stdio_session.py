"""The server's side of one stdio proxy's connection.

The SDK runs the session. Well-formed tool calls and requests for context bypass it and go straight
to the `Caller`, because the SDK's models and event loop cost more than a search does.
"""

import asyncio
import logging
import socket
import threading
from concurrent import futures
from contextlib import suppress
from functools import partial
from typing import Any, Literal

import anyio
import anyio.to_thread
import mcp_types as types
import msgspec
from mcp.server.context import ServerRequestContext
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.inbound import InboundLadderRejection, classify_inbound_request
from mcp.shared.message import SessionMessage
from mcp.shared.subscriptions import ResourcesListChanged, ToolsListChanged
from pydantic import ValidationError

from cardkeep.errors import CardkeepError, as_refusals
from cardkeep.server.calls import Caller, tool_failure
from cardkeep.server.context import CONTEXT_CALLS
from cardkeep.server.greeting import COMPLETE, META_CAPABILITIES, META_VERSION
from cardkeep.server.ipc.connection import GOODBYE, LISTED, Connection
from cardkeep.server.protocol import build_server, error_of
from cardkeep.server.tools import TOOLS, Json
from cardkeep.system.waiting import CallCancelled, Waiter

log = logging.getLogger(__name__)

_CANCELLED = "notifications/cancelled"
_CALLS_AT_ONCE = 16
_LINES_READ_AHEAD = 64
# Quick calls keep their order; one that waits for the person does not hold up the rest.
_ORDER_SECONDS = 0.25
_WATCH_SECONDS = 1.0


class _Params(msgspec.Struct):
    name: str = ""
    arguments: dict[str, Any] | None = None
    meta: dict[str, Any] = msgspec.field(default_factory=dict, name="_meta")
    client: dict[str, Any] = msgspec.field(default_factory=dict, name="clientInfo")


class _Request(msgspec.Struct):
    jsonrpc: Literal["2.0"]
    id: int | str
    method: str
    params: _Params


_decode = msgspec.json.Decoder(_Request).decode


def _request_in(line: bytes) -> _Request | None:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return _decode(line)
    return None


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
        self._server = build_server(caller, self._subscribe, self._waiter_for)
        self._shook_hands = False
        self._is_stateless = False
        self._subscriptions = 0
        self._listed: object = None
        """The tools that the proxy has listed by itself, until they are compared with ours."""
        self._waiters: dict[object, Waiter] = {}
        """For each request that is not answered yet, by its id."""
        self._pool = futures.ThreadPoolExecutor(_CALLS_AT_ONCE, "call")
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
            with self._pool, futures.ThreadPoolExecutor(1, "route") as router:
                self._read(router)
        finally:
            self._loop.call_soon_threadsafe(self._listen.close)
            self._loop.call_soon_threadsafe(self._inbox.close)
            futures.wait([session], 2)
        self._connection.write(GOODBYE)

    def _read(self, router: futures.Executor) -> None:
        """Read ahead of the routing, so that a cancellation overtakes the calls before it."""
        room = threading.Semaphore(_LINES_READ_AHEAD)

        def route(line: bytes, request: _Request | None, waiter: Waiter) -> None:
            try:
                with suppress(CardkeepError), as_refusals():
                    self._connection.wait_for_writes()  # Unread replies must not pile up.
                    self._route(line, request, waiter)
            finally:
                room.release()

        for line in self._connection.lines:
            request, waiter = _request_in(line), Waiter()
            if request:
                waiter = self._waiters[request.id] = self._waiter_for(
                    request.id, request.params.meta
                )
            else:
                self._note_cancellation(line)
            room.acquire()
            router.submit(route, line, request, waiter)

    def _waiter_for(self, id_: object, meta: Json) -> Waiter:
        """If the client wants progress, the waiter tells the proxy what the request waits for."""

        def tell(reason: str) -> None:
            line = msgspec.json.encode({"delayed": id_, "reason": reason}) + b"\n"
            asyncio.run_coroutine_threadsafe(self._write(line), self._loop)

        return Waiter(tell if "progressToken" in meta else None)

    def _note_cancellation(self, line: bytes) -> None:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            if (message := msgspec.json.decode(line))["method"] == _CANCELLED:
                self._waiters[message["params"]["requestId"]].has_cancelled = True

    def _route(self, line: bytes, request: _Request | None, waiter: Waiter) -> None:
        if request and self._bypasses_sdk(request):
            futures.wait([self._pool.submit(self._answer, request, waiter)], _ORDER_SECONDS)
            return
        if request:
            self._waiters.pop(request.id, None)
            if request.method == "initialize" and not self._is_stateless:
                self._caller.name = str(request.params.client.get("name", ""))
                self._shook_hands = True
        if not waiter.has_cancelled:
            self._hand_to_sdk(line)

    def _bypasses_sdk(self, request: _Request) -> bool:
        if request.method != "tools/call":
            return request.method in CONTEXT_CALLS
        meta = request.params.meta
        return (
            request.params.name in TOOLS
            and not self._rejection(request.method, {"_meta": meta})
            and isinstance(meta.get(META_CAPABILITIES, {}), dict)
        )

    def _rejection(self, method: str, params: Json | None) -> InboundLadderRejection | None:
        """What is wrong with a request's `_meta`, which has to stand in for a handshake.

        The SDK would take a faulty first request for the client's choice of protocol.
        """
        meta = (params or {}).get("_meta")
        if method == "initialize" or not (isinstance(meta, dict) and META_VERSION in meta):
            needs_none = method in ("initialize", "ping") or self._shook_hands
            if needs_none or not self._server.get_request_handler(method):
                return None
        outcome = classify_inbound_request({"method": method, "params": params})
        if isinstance(outcome, InboundLadderRejection):
            return outcome
        self._is_stateless = not self._shook_hands
        return None

    def _hand_to_sdk(self, line: bytes) -> None:
        try:
            message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
        except ValidationError:
            return self._connection.send({"unreadable": line.decode(errors="replace")})
        if isinstance(message, types.JSONRPCNotification) and message.method == LISTED:
            self._listed = (message.params or {}).get("tools")
            return None
        is_request = isinstance(message, types.JSONRPCRequest)
        if isinstance(message, types.JSONRPCRequest) and (
            wrong := self._rejection(message.method, message.params)
        ):
            error = types.ErrorData(code=wrong.code, message=wrong.message, data=wrong.data)
            return self._connection.write(_error_line(message.id, error))
        self._sdk_spoke.clear()
        self._loop.call_soon_threadsafe(self._inbox.send_nowait, SessionMessage(message))
        if is_request:
            self._sdk_spoke.wait(_ORDER_SECONDS)
        return None

    def _answer(self, request: _Request, waiter: Waiter) -> None:
        """Reply once, whatever goes wrong, unless the call is cancelled."""
        try:
            with as_refusals():
                reply = _result_line(request, waiter.run(partial(self._result, request)))
        except CardkeepError as error:
            if request.method in CONTEXT_CALLS:
                reply = _error_line(request.id, error_of(error).error)
            else:
                reply = _result_line(request, tool_failure(error))
        except CallCancelled:
            reply = b""
        if self._waiters.get(request.id) is waiter:
            self._waiters.pop(request.id, None)
        if not waiter.has_cancelled:
            self._connection.write(reply)

    def _result(self, request: _Request) -> Json:
        params = request.params
        if request.method in CONTEXT_CALLS:
            return self._caller.give_context(params.meta, request.method, params.arguments or {})
        actor = self._caller.actor(params.meta)
        return self._caller.call_tool(actor, params.name, params.arguments or {})

    async def _subscribe(
        self,
        context: ServerRequestContext[Any, Any],
        params: types.SubscriptionsListenRequestParams,
    ) -> types.SubscriptionsListenResult:
        """Accept the part of a subscription that `_announce_changes` serves."""
        params.notifications.resource_subscriptions = None
        params.notifications.prompts_list_changed = None
        self._subscriptions += 1
        try:
            return await self._listen(context, params)
        finally:
            self._subscriptions -= 1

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
            options = self._server.create_initialization_options()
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
            if not (self._shook_hands or self._subscriptions):
                continue  # The news keeps until somebody listens.
            if listed := self._listed:
                self._listed, has_changed = None, listed != await asyncio.to_thread(caller.tools)
            else:
                offer = await asyncio.to_thread(caller.offer)
                has_changed, caller.offered = caller.offered not in (None, offer), offer
            if not has_changed:
                continue
            for name, event in (("tools", ToolsListChanged), ("resources", ResourcesListChanged)):
                await self._changes.publish(event())
                if self._shook_hands:  # Newer clients have no handshake, and subscribe instead.
                    message = {"jsonrpc": "2.0", "method": f"notifications/{name}/list_changed"}
                    await self._write(msgspec.json.encode(message) + b"\n")

    async def _write(self, line: bytes) -> None:
        with suppress(OSError):  # Off the loop: a client may be slow to read.
            await anyio.to_thread.run_sync(self._connection.write, line, limiter=self._writer)


def _result_line(request: _Request, result: Json) -> bytes:
    if META_VERSION in request.params.meta:
        result |= COMPLETE
    return msgspec.json.encode({"jsonrpc": "2.0", "id": request.id, "result": result}) + b"\n"


def _error_line(id_: int | str, error: types.ErrorData) -> bytes:
    reply = {"jsonrpc": "2.0", "id": id_, "error": error.model_dump(exclude_none=True)}
    return msgspec.json.encode(reply) + b"\n"
