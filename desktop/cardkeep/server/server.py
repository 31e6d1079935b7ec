"""The running server: HTTP for agents, and IPC for stdio proxies and commands."""

import json
import logging
import os
import secrets
import threading
import time
from contextlib import suppress
from functools import partial
from typing import Literal

from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import IoFailure, Message
from cardkeep.server.actors import Actors
from cardkeep.server.calls import Caller
from cardkeep.server.commands import answer_command
from cardkeep.server.event_loop import EventLoop
from cardkeep.server.http_port import HttpPort
from cardkeep.server.ipc.connection import Connection
from cardkeep.server.ipc.listener import Listener
from cardkeep.server.stdio_session import StdioSession
from cardkeep.settings import Settings
from cardkeep.system.home import remove, write_whole
from cardkeep.system.signals import Signal

log = logging.getLogger(__name__)

Mode = Literal["window", "serve", "until-idle"]
_LINGER_SECONDS = 3.0
# HTTP has no connection to show that a client is still there.
_HTTP_LINGER_SECONDS = 15.0
_PRELOAD_SECONDS = 5.0
"""When the app loads the SDK unasked. A headless server leaves it until a client needs it."""


class Server:
    """The HTTP and IPC listeners of the process that owns the vaults."""

    def __init__(self, manager: VaultManager, mode: Mode) -> None:
        self.url = ""
        """Empty until HTTP accepts calls."""
        self.notice: Message | None = None
        self.changed: Signal[None] = Signal()
        self.show_requested: Signal[None] = Signal()
        self.stop_requested = threading.Event()
        self.answered = threading.Event()
        """Set once a stdio proxy or a hook has had the answer to a call."""
        self._manager = manager
        self._mode = mode
        self._actors = Actors()
        self._token_file = manager.home.data / "token"
        self.token = self._stored_token() or self._new_token()
        self._listener = Listener(manager.home, mode, self._serve_connection)
        self._http_used = float("-inf")
        self._loop = EventLoop()
        self._http: HttpPort | None = None
        self._port: int | None = None
        """The setting that `_http` was opened for."""
        self._moving = threading.Lock()
        self._started = self._stopping = False
        remove(manager.home.endpoint_file)
        manager.settings_file.changed.connect(self._note_settings)
        self._listener.start()

    @property
    def is_idle(self) -> bool:
        now, since = time.monotonic(), self._listener.idle_since
        quiet = since is not None and now - since > _LINGER_SECONDS
        is_loading = (http := self._http) and http.is_loading
        return quiet and not is_loading and now - self._http_used > _HTTP_LINGER_SECONDS

    def start(self) -> None:
        """Open the port for HTTP, unless that is done. IPC is served from the beginning."""
        self._started = True
        self._follow_port()

    def stop(self) -> None:
        self._manager.stop_asking()
        self._manager.interrupt()
        self._listener.stop()
        with self._moving:
            self._stopping = True
            self._close_port()
        self._loop.stop()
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
        manager, named = self._manager, connection.greeting["vault"]
        key = f"pipe {connection.greeting['id']}"
        vault = partial(manager.vault_for_local_client, named)
        cwd, pid = connection.greeting.get("cwd", ""), int(connection.greeting.get("pid", 0))
        caller = Caller(manager, self._actors, vault, key, cwd, pid)
        with manager.pinned(named):
            StdioSession(connection, caller, self._loop, self.answered).serve()

    def _note_settings(self, settings: Settings) -> None:
        # On a thread, as closing a port waits for its calls, and one of them may be telling us.
        if self._started and settings.port != self._port:
            threading.Thread(target=self._follow_port, name="port", daemon=True).start()

    def _follow_port(self) -> None:
        """Serve HTTP on the port that the setting names."""
        with self._moving:
            while not self._stopping and self._port != (port := self._wanted_port()):
                self._close_port()
                self._port = port
                self._listen(port)

    def _wanted_port(self) -> int:
        return self._manager.settings_file.current.port

    def _listen(self, port: int) -> None:
        self.url, self.notice = "", None
        caller = Caller(self._manager, self._actors, lambda: self._manager.main_folder, "")
        wait = _PRELOAD_SECONDS if self._mode == "window" else None
        try:
            self._http = http = HttpPort(port, self._loop, caller, self._admit, wait)
            self.url = http.url
            if port not in (0, http.number):
                self.notice = Message.of(
                    "Port {port} is taken, so Cardkeep uses {used}.", port=port, used=http.number
                )
        except OSError as error:
            self.notice = IoFailure.because(error, "HTTP").message
        if self.notice:
            log.warning("%s", self.notice)
        self._publish()

    def _close_port(self) -> None:
        if self._http:
            self._http.close()
            self._http = None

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
