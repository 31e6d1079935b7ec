"""The wiring of the three ways to run: the window, the headless server, and a lone command."""

import gc
import logging
import os
import signal
import stat
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import Any, TextIO

from cardkeep.api import open_home
from cardkeep.core.owner import AlreadyOwned
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import CardkeepError, NoVault
from cardkeep.server.commands import answer_command
from cardkeep.server.ipc.connection import connect
from cardkeep.server.ipc.owner import OwnerWait, showing_life
from cardkeep.server.server import Mode, Server
from cardkeep.settings import SettingsFile
from cardkeep.system.allocator import limit_arenas
from cardkeep.system.home import Home, remove
from cardkeep.system.logs import start_logging

log = logging.getLogger(__name__)

_SLOW_COMMAND_SECONDS = 2.0
_HEAD_START_SECONDS = 0.6


def run_window(home: Home, vault: str, default_vault: str, *, hidden: bool) -> int:
    try:
        with _serving(home, "window", vault, default_vault, quietly=hidden) as parts:
            if not parts:
                return 0
            manager, server = parts
            if hidden:
                _answer_first(manager, server)
            from cardkeep.ui.main import run

            return run(manager, server, hidden=hidden)
    except (CardkeepError, OSError) as error:
        if not hidden and not _reaches_someone(sys.stderr):
            from cardkeep.ui.failed_start import show_failure

            show_failure(error, SettingsFile(home.settings_file).current.language)
        raise


def _answer_first(manager: VaultManager, server: Server) -> None:
    """Give the agent that has started the app a moment in which Qt does not compete with it."""
    manager.start_asking()  # The window puts any request as soon as it is there.
    server.start()
    server.answered.wait(_HEAD_START_SECONDS)


def _reaches_someone(stream: TextIO | None) -> bool:
    """Whether output goes to a terminal, pipe or file. After a double-click it does not."""
    with suppress(OSError, ValueError):
        if stream:
            mode = os.fstat(stream.fileno()).st_mode
            return stream.isatty() or stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
    return False


def serve(
    home: Home,
    vault: str,
    default_vault: str,
    progress: Callable[[tuple[int, int]], None],
    *,
    until_idle: bool,
) -> int:
    mode: Mode = "until-idle" if until_idle else "serve"
    with _serving(home, mode, vault, default_vault, quietly=until_idle) as parts:
        if not parts:
            return 0
        manager, server = parts
        manager.opened.connect(lambda open_vault: open_vault.indexer.progressed.connect(progress))
        # A stdio proxy's server stays up with bad settings, to tell the agent what is wrong.
        if not until_idle:
            manager.settings_file.require()
            try:
                manager.open()
            except NoVault as error:  # It may be chosen or mounted later.
                log.warning("%s: %s", error.code, error)
        stopped: list[int] = []
        for number in (signal.SIGTERM, signal.SIGINT, getattr(signal, "SIGBREAK", signal.SIGINT)):
            signal.signal(number, lambda number, _: stopped.append(number))
        server.changed.connect(lambda _: print(f"Cardkeep serves {server.url}", file=sys.stderr))
        server.start()
        manager.start()
        while not (stopped or server.stop_requested.wait(0.25) or (until_idle and server.is_idle)):
            pass
    return 0


def answer_alone(
    home: Home, command: Mapping[str, Any], send: Callable[[dict[str, Any]], None]
) -> bool:
    """Answer a command in this process. False if another one owns the vaults just now."""
    # A sync may take hours on a slow line, and agents cannot start a server of their own meanwhile.
    serves = command["operation"] == "sync"
    if not (manager := _take_ownership(home, watch=serves)):
        return False
    with showing_life(home), manager, _serving_if_slow(manager) if serves else nullcontext():
        answer_command(manager, command, send)
    return True


@contextmanager
def _serving_if_slow(manager: VaultManager) -> Iterator[None]:
    """Serve agents during the block, once it has lasted for a moment."""
    with ExitStack() as stack:

        def start() -> None:
            stack.callback((server := Server(manager, "until-idle")).stop)
            server.start()

        timer = threading.Timer(_SLOW_COMMAND_SECONDS, start)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


@contextmanager
def _serving(
    home: Home, mode: Mode, vault: str, default_vault: str, *, quietly: bool
) -> Iterator[tuple[VaultManager, Server] | None]:
    """Become the one server, or yield None if a suitable one is running already.

    A server that only runs until it is idle is asked to stop, and replaced.
    """
    wait = OwnerWait(home)
    while True:
        if manager := _take_ownership(home, vault, default_vault):
            with manager, ExitStack() as stack:
                server = Server(manager, mode)
                stack.callback(server.stop)
                yield manager, server
                return
        if connection := connect(home, "look" if quietly else mode):
            connection.close()
            running = connection.greeting["mode"]
            if quietly or running == mode == "window":
                yield None
                return
            if running != "until-idle":
                raise AlreadyOwned
        wait.pause()


def _take_ownership(
    home: Home, vault: str = "", default_vault: str = "", *, watch: bool = True
) -> VaultManager | None:
    """Become the home's owner and tune the process for it. None if another process owns it."""
    try:
        manager = open_home(home, vault, default=default_vault, watch=watch)
    except AlreadyOwned:
        return None
    remove(home.ipc_file)  # After a kill; trying a dead port takes seconds on Windows.
    start_logging(home)
    limit_arenas()
    manager.opened.connect(lambda vault: vault.indexer.grew.connect(lambda _: gc.freeze()))
    manager.closed.connect(lambda _: gc.unfreeze())
    return manager
