"""Answering the command line, which acts as the person."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from cardkeep.api.operations import OPERATIONS
from cardkeep.core.access import Progress
from cardkeep.core.actor import PERSON
from cardkeep.core.arguments import parse_request
from cardkeep.core.call import Call
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import CardkeepError, as_refusals
from cardkeep.server.calls import failure_text
from cardkeep.server.replies import as_data
from cardkeep.server.tools import Json
from cardkeep.server.wording import text_of

_PROGRESS_SECONDS = 0.3


def answer_command(
    manager: VaultManager, command: Mapping[str, Any], send: Callable[[Json], None]
) -> None:
    """Run a command. Send any `progress` messages, then `text` with `data`, or `error`."""
    try:
        with as_refusals():
            operation = OPERATIONS[command["operation"]]
            request = parse_request(operation.request, command["arguments"])
            vault = manager.vault_for_local_client(command["vault"])
            call = Call(manager, PERSON, vault, _reporter(send), command.get("cwd", ""))
            result = operation.run(call, request)
            reply = {"text": text_of(result, for_agent=False), "data": as_data(result)}
    except CardkeepError as error:
        reply = {"error": failure_text(error)}
    return send(reply)


def _reporter(send: Callable[[Json], None]) -> Progress:
    """Build the callback that sends progress, a few times a second.

    Sending fails once the command has been interrupted, which cancels the work.
    """
    last = time.monotonic()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > _PROGRESS_SECONDS:
            last = time.monotonic()
            send({"progress": [done, total], "stage": stage})

    return report
