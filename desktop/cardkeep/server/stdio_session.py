"""The server's side of one stdio proxy's connection.

Well-formed greetings, tool calls and requests for context are answered here, because loading the
SDK takes longer than the rest of a start, and its models and event loop cost more than a search.
Any other message starts a session of the SDK, which judges whatever is not plainly valid.
"""

import threading
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import msgspec

from cardkeep.errors import CardkeepError, as_refusals
from cardkeep.server.calls import Caller, error_code, failure_text, tool_failure
from cardkeep.server.context import CONTEXT_CALLS
from cardkeep.server.early_answers import STATELESS_VERSION, EarlyAnswers
from cardkeep.server.event_loop import IMPORTING_SDK, EventLoop
from cardkeep.server.greeting import COMPLETE, META_CAPABILITIES, META_VERSION, REPLAYED
from cardkeep.server.ipc.connection import GOODBYE, LISTED, Connection
from cardkeep.server.resources import Resources
from cardkeep.server.tools import TOOLS, Json
from cardkeep.system.waiting import CallCancelled, Waiter

if TYPE_CHECKING:
    from cardkeep.server.stdio_sdk import SdkSession

T = TypeVar("T")

_INITIALIZED = "notifications/initialized"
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


class _Message(msgspec.Struct):
    """A request or a notification, with its parameters as they came."""

    jsonrpc: Literal["2.0"]
    method: str
    id: int | str | msgspec.UnsetType = msgspec.UNSET
    params: dict[str, Any] | None = None


_decode_request = msgspec.json.Decoder(_Request).decode
_decode_message = msgspec.json.Decoder(_Message).decode


def _decoded(decode: Callable[[bytes], T], line: bytes) -> T | None:
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        return decode(line)
    return None


class StdioSession:
    """One agent's MCP session, carried over the IPC connection from its stdio proxy.

    `answered` is set after each call.
    """

    def __init__(
        self, connection: Connection, caller: Caller, loop: EventLoop, answered: threading.Event
    ) -> None:
        self._connection = connection
        self._caller = caller
        self._loop = loop
        self._answered = answered
        self._greetings = EarlyAnswers()
        self._opening: list[Json] = []
        """The greeting that was answered here, as the SDK must be told of it."""
        self._sdk: SdkSession | None = None
        self._shook_hands = False
        self._is_stateless = False
        self._listed: object = None
        """The tools that the proxy has listed by itself, until they are compared with ours."""
        self._waiters: dict[object, Waiter] = {}
        """For each request that is not answered yet, by its id."""
        self._pool = futures.ThreadPoolExecutor(_CALLS_AT_ONCE, "call")
        self._teller = futures.ThreadPoolExecutor(1, "tell")
        self._ended = threading.Event()

    def serve(self) -> None:
        watcher = threading.Thread(target=self._announce_changes, name="announce", daemon=True)
        watcher.start()
        try:
            with self._pool, futures.ThreadPoolExecutor(1, "route") as router:
                self._read(router)
        finally:
            self._ended.set()
            if self._sdk:
                self._sdk.close()
            self._teller.shutdown(cancel_futures=True)
            watcher.join()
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
            request, waiter = _decoded(_decode_request, line), Waiter()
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
            with suppress(RuntimeError):  # The session has ended.
                self._teller.submit(self._connection.write, line)  # A client may be slow to read.

        return Waiter(tell if "progressToken" in meta else None)

    def _note_cancellation(self, line: bytes) -> None:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            if (message := msgspec.json.decode(line))["method"] == _CANCELLED:
                self._waiters[message["params"]["requestId"]].has_cancelled = True

    def _route(self, line: bytes, request: _Request | None, waiter: Waiter) -> None:
        if request and request.method not in ("initialize", *CONTEXT_CALLS):
            self._is_stateless |= _stands_alone(request) and not self._shook_hands
        if request and self._is_call(request):
            futures.wait([self._pool.submit(self._answer, request, waiter)], _ORDER_SECONDS)
            return
        if request:
            self._waiters.pop(request.id, None)
            if request.method == "initialize" and not self._is_stateless:
                self._caller.name = str(request.params.client.get("name", ""))
                self._shook_hands = True
        if waiter.has_cancelled:
            return
        if not ((message := _decoded(_decode_message, line)) and self._takes(message)):
            sdk = self._sdk or self._start_sdk()
            if sdk.take(line, shook_hands=self._shook_hands):
                sdk.spoke.wait(_ORDER_SECONDS)

    def _is_call(self, request: _Request) -> bool:
        """Whether it is a request for context, or a plainly valid call of a tool."""
        if request.method != "tools/call":
            return request.method in CONTEXT_CALLS
        meta = request.params.meta
        return (
            request.params.name in TOOLS
            and (_stands_alone(request) if META_VERSION in meta else self._shook_hands)
            and isinstance(meta.get(META_CAPABILITIES, {}), dict)
        )

    def _takes(self, message: _Message) -> bool:
        """Deal with a message that needs no SDK, if this is one."""
        method, params = message.method, message.params or {}
        if message.id is msgspec.UNSET and method == LISTED:
            self._listed = params.get("tools")
            return True
        if self._sdk:
            return False
        if message.id is msgspec.UNSET:
            if method == _INITIALIZED and self._opening and self._shook_hands:
                self._opening[1:] = [{"jsonrpc": "2.0", "method": method}]
            return method in (_INITIALIZED, _CANCELLED)
        is_too_late = method == "initialize" and self._is_stateless
        if is_too_late or not self._greetings.accepts(method, params):
            return False
        if method == "initialize" or not self._opening:
            self._opening = [{"jsonrpc": "2.0", "id": REPLAYED, "method": method, "params": params}]
        self._greet(message.id, method, params)
        return True

    def _greet(self, id_: int | str, method: str, params: Json) -> None:
        def instructions() -> str:
            actor = self._caller.actor(params.get("_meta", {}))  # Greeting counts as being seen.
            return Resources(self._caller).instructions(actor)

        try:
            with as_refusals():
                result = self._greetings.result(method, params, self._caller.tools, instructions)
                reply = _line({"id": id_, "result": result})
        except CardkeepError as error:
            reply = _error_line(id_, error)
        self._connection.write(reply)

    def _start_sdk(self) -> "SdkSession":
        try:
            with IMPORTING_SDK:
                from cardkeep.server.stdio_sdk import SdkSession

            parts = self._connection, self._caller, self._loop, self._waiter_for, self._opening
            self._sdk = SdkSession(*parts)
        except Exception:
            self._connection.hang_up()  # Or the client would wait for its reply for ever.
            raise
        return self._sdk

    def _answer(self, request: _Request, waiter: Waiter) -> None:
        """Reply once, whatever goes wrong, unless the call is cancelled."""
        try:
            with as_refusals():
                reply = _result_line(request, waiter.run(partial(self._result, request)))
        except CardkeepError as error:
            if request.method in CONTEXT_CALLS:
                reply = _error_line(request.id, error)
            else:
                reply = _result_line(request, tool_failure(error))
        except CallCancelled:
            reply = b""
        if self._waiters.get(request.id) is waiter:
            self._waiters.pop(request.id, None)
        if not waiter.has_cancelled:
            self._connection.write(reply)
        self._answered.set()

    def _result(self, request: _Request) -> Json:
        params = request.params
        if request.method in CONTEXT_CALLS:
            return self._caller.give_context(params.meta, request.method, params.arguments or {})
        actor = self._caller.actor(params.meta)
        return self._caller.call_tool(actor, params.name, params.arguments or {})

    def _announce_changes(self) -> None:
        """Tell the client when the vault or its layout changes.

        It polls, because the cause may be a setting, a file or a drive that comes back.
        """
        while not self._ended.wait(_WATCH_SECONDS):
            if not (self._shook_hands or (self._sdk and self._sdk.subscriptions)):
                continue  # The news keeps until somebody listens.
            if not self._has_offer_changed():
                continue
            with suppress(OSError):
                if self._sdk:
                    self._sdk.publish_changes()
                # Newer clients have no handshake, and subscribe instead.
                for name in ("tools", "resources") if self._shook_hands else ():
                    self._connection.write(_line({"method": f"notifications/{name}/list_changed"}))

    def _has_offer_changed(self) -> bool:
        caller = self._caller
        if listed := self._listed:
            self._listed = None
            return listed != caller.tools()
        offer = caller.offer()
        has_changed, caller.offered = caller.offered not in (None, offer), offer
        return has_changed


def _stands_alone(request: _Request) -> bool:
    """Whether its `_meta` holds what the stateless protocol has in place of a handshake."""
    meta = request.params.meta
    return meta.get(META_VERSION) == STATELESS_VERSION and META_CAPABILITIES in meta


def _line(message: Json) -> bytes:
    return msgspec.json.encode({"jsonrpc": "2.0", **message}) + b"\n"


def _result_line(request: _Request, result: Json) -> bytes:
    if META_VERSION in request.params.meta:
        result |= COMPLETE
    return _line({"id": request.id, "result": result})


def _error_line(id_: int | str, error: CardkeepError) -> bytes:
    return _line({"id": id_, "error": {"code": error_code(error), "message": failure_text(error)}})
