"""The SDK's side of a stdio session, for the messages that `stdio_session.py` does not answer."""

import logging
import socket
import threading
from collections.abc import Callable, Sequence
from concurrent import futures
from contextlib import suppress
from typing import Any

import anyio
import anyio.to_thread
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.inbound import InboundLadderRejection, classify_inbound_request
from mcp.shared.message import SessionMessage
from mcp.shared.subscriptions import ResourcesListChanged, ToolsListChanged
from pydantic import ValidationError

from cardkeep.server.calls import Caller
from cardkeep.server.event_loop import EventLoop
from cardkeep.server.greeting import META_VERSION, REPLAYED
from cardkeep.server.ipc.connection import Connection
from cardkeep.server.protocol import build_server
from cardkeep.server.tools import Json
from cardkeep.system.waiting import Waiter

log = logging.getLogger(__name__)


class SdkSession:
    """A session of the SDK, which takes over from a greeting that was answered without it.

    `opening` holds the messages of that greeting, whose replies are dropped.
    """

    def __init__(
        self,
        connection: Connection,
        caller: Caller,
        loop: EventLoop,
        waiter_for: Callable[[object, Json], Waiter],
        opening: Sequence[Json],
    ) -> None:
        self.subscriptions = 0
        self.spoke = threading.Event()
        """Set when the SDK has sent something since the last message that it was handed."""
        self._connection = connection
        self._loop = loop
        self._call_soon = loop.get().call_soon_threadsafe
        self._changes = InMemorySubscriptionBus()
        self._listen = ListenHandler(self._changes)
        self._server = build_server(caller, self._subscribe, waiter_for)
        # Its own, so that a client which does not read takes no thread from the others.
        self._writer = anyio.CapacityLimiter(1)
        self._inbox, self._incoming = anyio.create_memory_object_stream[SessionMessage | Exception](
            float("inf")
        )
        self._session = loop.submit(self._run())
        self._session.add_done_callback(self._hang_up_if_failed)
        for message in opening:
            self._hand_over(types.jsonrpc_message_adapter.validate_python(message, by_name=False))

    def close(self) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            self._call_soon(self._listen.close)
            self._call_soon(self._inbox.close)
        futures.wait([self._session], 2)

    def take(self, line: bytes, *, shook_hands: bool) -> bool:
        """Refuse a line, or hand it to the SDK. True if that is going to reply."""
        try:
            message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
        except ValidationError:
            self._connection.send({"unreadable": line.decode(errors="replace")})
            return False
        if isinstance(message, types.JSONRPCRequest) and (
            wrong := self._rejection(message.method, message.params, shook_hands)
        ):
            error = types.ErrorData(code=wrong.code, message=wrong.message, data=wrong.data)
            data = error.model_dump(exclude_none=True)
            self._connection.send({"jsonrpc": "2.0", "id": message.id, "error": data})
            return False
        self._hand_over(message)
        return isinstance(message, types.JSONRPCRequest)

    def publish_changes(self) -> None:
        """Tell the subscriptions that the lists of tools and resources have changed."""
        for event in (ToolsListChanged, ResourcesListChanged):
            self._loop.submit(self._changes.publish(event()))

    def _hand_over(self, message: types.JSONRPCMessage) -> None:
        self.spoke.clear()
        self._call_soon(self._inbox.send_nowait, SessionMessage(message))

    def _rejection(
        self, method: str, params: Json | None, shook_hands: bool
    ) -> InboundLadderRejection | None:
        """What is wrong with a request's `_meta`, which has to stand in for a handshake.

        The SDK would take a faulty first request for the client's choice of protocol.
        """
        meta = (params or {}).get("_meta")
        if method == "initialize" or not (isinstance(meta, dict) and META_VERSION in meta):
            needs_none = method in ("initialize", "ping") or shook_hands
            if needs_none or not self._server.get_request_handler(method):
                return None
        outcome = classify_inbound_request({"method": method, "params": params})
        return outcome if isinstance(outcome, InboundLadderRejection) else None

    async def _subscribe(
        self,
        context: ServerRequestContext[Any, Any],
        params: types.SubscriptionsListenRequestParams,
    ) -> types.SubscriptionsListenResult:
        """Accept the part of a subscription that `publish_changes` serves."""
        params.notifications.resource_subscriptions = None
        params.notifications.prompts_list_changed = None
        self.subscriptions += 1
        try:
            return await self._listen(context, params)
        finally:
            self.subscriptions -= 1

    def _hang_up_if_failed(self, session: futures.Future[None]) -> None:
        """Hang up if the SDK's session has crashed, so that the proxy connects again."""
        if not session.cancelled() and (error := session.exception()):
            log.error("An MCP session failed", exc_info=error)
            with suppress(OSError):
                self._connection.socket.shutdown(socket.SHUT_RD)

    async def _run(self) -> None:
        outbox, outgoing = anyio.create_memory_object_stream[SessionMessage]()

        async def forward() -> None:
            with outgoing:
                async for sent in outgoing:
                    if getattr(sent.message, "id", None) == REPLAYED:
                        continue
                    line = sent.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n"
                    await self._write(line.encode())
                    self.spoke.set()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(forward)
            options = self._server.create_initialization_options()
            await self._server.run(self._incoming, outbox, options)

    async def _write(self, line: bytes) -> None:
        with suppress(OSError):  # Off the loop: a client may be slow to read.
            await anyio.to_thread.run_sync(self._connection.write, line, limiter=self._writer)
