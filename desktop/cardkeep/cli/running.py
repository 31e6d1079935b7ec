"""The commands that keep running: the app, the server, the stdio proxy and index workers."""

import argparse
import os
import select
import sys
from contextlib import suppress

from cardkeep.errors import Invalid
from cardkeep.system.home import Home


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    runs = {"": _window, "serve": _serve, "mcp": _stdio_proxy, "index-worker": _index_worker}
    parser.set_defaults(run=runs[name])
    if name in ("", "serve"):
        # How a stdio proxy passes its vault on without overriding the setting for other agents.
        parser.add_argument("--default-vault", default="", help=argparse.SUPPRESS)
    if not name:
        parser.add_argument("--hidden", action="store_true", help="start in the tray")
    if name == "serve":
        parser.add_argument("--until-idle", action="store_true", help="exit after the last client")


def _window(options: argparse.Namespace, home: Home) -> int:
    if _is_given_a_hook_event():
        return 0
    from cardkeep import app
    from cardkeep.server.launching import has_desktop

    if not has_desktop() and not os.environ.get("QT_QPA_PLATFORM"):
        raise Invalid("There is no display for the window. Use cardkeep serve instead.")
    return app.run_window(home, options.vault, options.default_vault, hidden=options.hidden)


def _is_given_a_hook_event() -> bool:
    """Whether an editor runs Claude Code's hook without its `args`, and so as the bare program."""
    with suppress(OSError):
        if sys.platform == "win32":
            import _winapi
            import msvcrt

            return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(0), 1)[0] == b"{"
        if not os.isatty(0) and select.select([0], [], [], 0)[0]:
            return os.read(0, 1) == b"{"
    return False


def _serve(options: argparse.Namespace, home: Home) -> int:
    from cardkeep import app
    from cardkeep.cli.output import show_progress

    vaults = options.vault, options.default_vault
    return app.serve(home, *vaults, show_progress, until_idle=options.until_idle)


def _stdio_proxy(options: argparse.Namespace, home: Home) -> int:
    from cardkeep.server.stdio_proxy import StdioProxy

    status = StdioProxy(home, options.vault).run()
    # The listening thread may hold the output's lock, on which a normal exit would hang.
    os._exit(status)


def _index_worker(options: argparse.Namespace, home: Home) -> int:
    from cardkeep.system.workers import work

    work()
    return 0
