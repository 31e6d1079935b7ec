"""`cardkeep conversations`: the past conversations that are kept, and erasing them."""

import argparse

from cardkeep.cli.asking import ask_and_print
from cardkeep.errors import Invalid
from cardkeep.system.home import Home


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument("verb", nargs="?", choices=("forget",), help="erase conversations for good")
    parser.add_argument("ids", nargs="*", metavar="ID", help="the conversations to erase")
    parser.add_argument("--client", help="with forget: erase all of this client's")
    parser.add_argument("--project", help="list only this project's")
    parser.add_argument("--limit", help="list at most this many")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace, home: Home) -> int:
    listing = {"project": options.project, "limit": options.limit}
    if not options.verb:
        if options.client:
            raise Invalid("--client is only for forget.")
        return ask_and_print(options, home, "conversations", listing)
    if any(listing.values()):
        raise Invalid("--project and --limit are only for the list.")
    chosen = {"ids": options.ids, "client": options.client}
    return ask_and_print(options, home, "forget-conversations", chosen)
