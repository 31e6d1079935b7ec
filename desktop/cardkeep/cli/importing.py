"""`cardkeep import`: show what would come in, ask, and bring it."""

import argparse
import os
import sys

from cardkeep.cli.asking import ask, ask_and_print
from cardkeep.cli.output import fail, harmless, print_reply
from cardkeep.errors import Invalid
from cardkeep.system.home import Home

_YES = ("y", "yes", "是", "好")


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="the MCP memory server's file, or a folder of Markdown")
    add("-y", "--yes", action="store_true", help="import without asking")
    add("--kind", default="", help="the folder for the cards, as in cardkeep save")
    add("--again", action="store_true", help="also bring back imported cards that were deleted")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace, home: Home) -> int:
    if not options.source.strip():  # An unset shell variable must not import the current folder.
        raise Invalid("Give the file or folder to import.")
    # A running Cardkeep has another working directory.
    source = os.path.join(os.getcwd(), os.path.expanduser(options.source))
    arguments = {"source": source, "kind": options.kind, "again": options.again}
    if options.yes:
        return ask_and_print(options, home, "import", arguments | {"confirm": True})
    reply = ask(home, options.vault, "import", arguments)
    if "error" in reply or reply["data"]["state"] != "preview":
        return print_reply(options, reply)
    if not sys.stdin.isatty():
        status = print_reply(options, reply)
        print("Nothing has changed. Add --yes to import.", file=sys.stderr)
        return status
    if not agrees(f"{harmless(reply['text'])}\nImport?"):
        return fail("Nothing was imported.")
    confirmed = {"confirm": True, "version": reply["data"]["version"]}
    return ask_and_print(options, home, "import", arguments | confirmed)


def agrees(question: str) -> bool:
    """Ask at the terminal. It goes to standard error, to show when the result goes to a file."""
    print(question, "[y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in _YES
