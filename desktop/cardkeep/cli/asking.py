"""Putting a request to the running Cardkeep, or answering it here if none runs."""

import argparse
import json
from contextlib import closing
from typing import Any

from cardkeep import __version__
from cardkeep.cli.output import print_reply, show_progress
from cardkeep.core.no_answer import NoAnswer
from cardkeep.errors import Invalid, IoFailure
from cardkeep.server.ipc.connection import ANSWER_SECONDS, connect
from cardkeep.system.home import Home
from cardkeep.system.paths import working_directory

Json = dict[str, Any]


def ask(home: Home, vault: str, operation: str, arguments: Json) -> Json:
    """Run the operation of that name. The reply has `text` and `data`, or `error`."""
    command = {"operation": operation, "arguments": arguments, "vault": vault}
    command["cwd"] = working_directory()
    try:
        json.dumps(command, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise Invalid("An argument is not UTF-8 text.") from None
    replies: list[Json] = []

    def take(message: Json) -> None:
        show_progress(message.get("progress"), message.get("stage", "indexing"))
        if "progress" not in message:
            replies.append(message)

    wait = None
    while True:
        if connection := connect(home, "command"):
            with closing(connection):
                if connection.greeting.get("version") != __version__:
                    raise IoFailure(
                        "Another version of Cardkeep is running. Quit it and start it again."
                    )
                try:
                    connection.send(command)
                    while not replies:
                        take(connection.receive())
                except TimeoutError:
                    raise NoAnswer.to_request(ANSWER_SECONDS) from None
                except OSError:
                    raise IoFailure(
                        "Cardkeep stopped during the command. See its history."
                    ) from None
            return replies[0]
        from cardkeep.app import answer_alone
        from cardkeep.server.ipc.owner import OwnerWait

        if answer_alone(home, command, take):
            return replies[0]
        (wait := wait or OwnerWait(home)).pause()


def ask_and_print(options: argparse.Namespace, home: Home, operation: str, arguments: Json) -> int:
    return print_reply(options, ask(home, options.vault, operation, arguments))
