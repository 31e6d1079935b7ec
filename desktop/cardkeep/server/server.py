"""The running server: HTTP for agents, and IPC for stdio proxies and commands."""

import json
import logging
import os
import secrets
import threading
import time
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Literal

from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import IoFailure, Message
from cardkeep.server.actors import Actors
from cardkeep.server.calls import Caller
from cardkeep.server.commands import answer_command
from cardkeep.server.ipc.connection import Connection
from cardkeep.server.ipc.listener import Listener
from cardkeep.system.home import remove, write_whole
from cardkeep.system.signals import Signal

if TYPE_CHECKING:
    import asyncio

    from cardkeep.server.http import HttpServer

log = logging.getLogger(__name__)

Mode = Literal["window", "serve", "until-idle"]
_LINGER_SECONDS = 3.0
# HTTP has no connection to show that a client is still there.
_HTTP_LINGER_SECONDS = 15.0


class Server:
    """The HTTP and IPC listeners of the process that owns the vaults."""

    def __init__(self, manager: VaultManager, mode: Mode) -> None:
        self.url = ""
        """Empty until HTTP accepts calls."""
        self.notice: Message | None = None
        self.changed: Signal[None] = Signal()
        self.show_requested: Signal[None] = Signal()
        self.stop_requested = threading.Event()
        self._manager = manager
        self._mode = mode
        self._actors = Actors()
        self._token_file = manager.home.data / "token"
        self.token = self._stored_token() or self._new_token()
        self._listener = Listener(manager.home, mode, self._serve_connection)
        self._http_used = float("-inf")
        self._loop: asyncio.AbstractEventLoop | None = None
        self._loop_ready = threading.Event()
        self._wake: asyncio.Event | None = None
        self._stopping = False
        self._thread = threading.Thread(target=self._run_http, name="http", daemon=True)
        remove(manager.home.endpoint_file)
        manager.settings_file.changed.connect(lambda _: self._wake_loop())
        self._listener.start()

    @property
    def is_idle(self) -> bool:
        now, since = time.monotonic(), self._listener.idle_since
        quiet = since is not None and now - since > _LINGER_SECONDS
        return quiet and now - self._http_used > _HTTP_LINGER_SECONDS

    def start(self) -> None:
        """Load the SDK and listen, in the background. A window paints itself first."""
        self._thread.start()

    def stop(self) -> None:
        self._manager.stop_asking()
        self._manager.interrupt()
        if not self._thread.ident:
            self._loop_ready.set()
        self._listener.stop()
        self._stopping = True
        self._wake_loop()
        if self._thread.ident:
            self._thread.join(10)
        remove(self._manager.home.endpoint_file)

    def reset_token(self) -> None:
        self.token = self._new_token()
        self._publish()

    def _serve_connection(self, connection: Connection) -> None:
        role = connection.greeting["role"]
        if role == "command":
            answer_command(self._manager, connection.receive(), connection.send)
        elif role == "pipe":
            self._serve_proxy(connection)
        elif role in ("window", "serve") and self._mode == "until-idle":
            self.stop_requested.set()
        elif role == "window":
            self.show_requested.emit(None)

    def _serve_proxy(self, connection: Connection) -> None:
        self._loop_ready.wait()
        if not self._loop:
            return
        from cardkeep.server.stdio_session import StdioSession

        manager, named = self._manager, connection.greeting["vault"]
        key = f"pipe {connection.greeting['id']}"
        vault = partial(manager.vault_for_local_client, named)
        cwd, pid = connection.greeting.get("cwd", ""), int(connection.greeting.get("pid", 0))
        caller = Caller(manager, self._actors, vault, key, cwd, pid)
        with manager.pinned(named):
            StdioSession(connection, caller, self._loop).serve()

    def _run_http(self) -> None:
        import asyncio

        try:
            asyncio.run(self._follow_port())
        finally:
            self._loop = None
            self._loop_ready.set()

    async def _follow_port(self) -> None:
        """Serve HTTP until stopped, and move to another port when the setting changes."""
        import asyncio

        import cardkeep.server.stdio_session  # noqa: F401  Loads the SDK ahead of any proxy.

        self._wake, self._loop = asyncio.Event(), asyncio.get_running_loop()
        self._loop_ready.set()
        http, port = None, None
        while not self._stopping:
            if port != (wanted := self._manager.settings_file.current.port):
                if http:
                    await http.stop()
                http, port = await self._listen(wanted), wanted
            await self._wake.wait()
            self._wake.clear()
        if http:
            await http.stop()

    async def _listen(self, port: int) -> "HttpServer | None":
        from cardkeep.server.http import HttpServer

        self.url, self.notice = "", None
        try:
            caller = Caller(self._manager, self._actors, lambda: self._manager.main_folder, "")
            http = HttpServer(caller, port, self._admit)
            await http.start()
            self.url = http.url
            if port not in (0, http.port):
                self.notice = Message.of(
                    "Port {port} is taken, so Cardkeep uses {used}.", port=port, used=http.port
                )
        except OSError as error:
            http, self.notice = None, IoFailure.because(error, "HTTP").message
        if self.notice:
            log.warning("%s", self.notice)
        self._publish()
        return http

    def _wake_loop(self) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            if self._loop and self._wake:
                self._loop.call_soon_threadsafe(self._wake.set)

    def _admit(self) -> str:
        self._http_used = time.monotonic()
        return self.token

    def _publish(self) -> None:
        if self.url:
            endpoint = {"url": self.url, "token": self.token, "pid": os.getpid()}
            write_whole(self._manager.home.endpoint_file, json.dumps(endpoint).encode())
        self.changed.emit(None)

    def _stored_token(self) -> str:
        with suppress(OSError, UnicodeError):
            return self._token_file.read_text("ascii").strip()
        return ""

    def _new_token(self) -> str:
        token = secrets.token_urlsafe()
        write_whole(self._token_file, token.encode())
        return token
