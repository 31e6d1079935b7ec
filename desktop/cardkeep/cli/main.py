"""Reading the command line. Only the chosen command's module is imported, to start quickly."""

import argparse
import gc
import importlib
import io
import os
import sys
from typing import NoReturn

from cardkeep import __version__
from cardkeep.cli.commands import COMMANDS
from cardkeep.cli.output import fail, print_as
from cardkeep.errors import CardkeepError, as_refusals
from cardkeep.system.home import Home


class Parser(argparse.ArgumentParser):
    """An argument parser that reports a mistake on one line, like any other failure."""

    def error(self, message: str) -> NoReturn:
        status = 1 if "hook" in sys.argv[1:2] else 2  # A hook's status 2 rejects the prompt.
        self.exit(status, f"cardkeep: invalid: {message}. See {self.prog} --help.\n")


def main() -> int:
    # Modules and a catalog are many long-lived objects and few cycles. Collecting over them would
    # slow a start, and later stall every thread, the window's too.
    gc.set_threshold(50_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if sys.platform == "win32" and "hook" not in sys.argv[1:2]:
        from cardkeep.cli.code_page import output_encoding

        print_as(output_encoding())
    options = _parse(sys.argv[1:])
    if options.home:
        os.environ["CARDKEEP_HOME"] = options.home
    home = Home.from_environment()
    try:
        with as_refusals():
            return _run(options, home)
    except CardkeepError as error:
        return fail(f"{error.code}: {error}")
    except KeyboardInterrupt:
        return 130


def _run(options: argparse.Namespace, home: Home) -> int:
    try:
        return int(options.run(options, home))
    except BrokenPipeError:  # As in `cardkeep history | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(prog="cardkeep", description="Without a command: open the window and the tray.")
    parser.add_argument("--version", action="version", version=f"Cardkeep {__version__}")
    _add_shared(parser)
    importlib.import_module("cardkeep.cli.running").configure("", parser)
    commands = parser.add_subparsers(metavar="COMMAND")
    # Making every command's parser takes a tenth of a command's time.
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        module, summary, *_ = COMMANDS[name]
        listed = {"help": summary} if summary else {}
        command = commands.add_parser(name, description=summary, **listed)  # type: ignore[arg-type]
        if name in arguments:
            _add_shared(command)
            importlib.import_module(f"cardkeep.cli.{module}").configure(name, command)
    return parser.parse_args(arguments, argparse.Namespace(vault="", home="", json=False))


def _add_shared(parser: argparse.ArgumentParser) -> None:
    """Add the options that may stand before or after the command."""
    add = parser.add_argument
    add(
        "--vault",
        type=_folder,
        default=argparse.SUPPRESS,
        metavar="DIR",
        help="use this vault for this run",
    )
    add(
        "--home",
        type=_folder,
        default=argparse.SUPPRESS,
        metavar="DIR",
        help="keep settings and history here, as CARDKEEP_HOME does",
    )
    add("--json", action="store_true", default=argparse.SUPPRESS, help="print the result as JSON")


def _folder(text: str) -> str:
    if not text.strip():  # An unset shell variable must not fall back to another vault.
        raise argparse.ArgumentTypeError("give a folder")
    return os.path.abspath(os.path.expanduser(text))
