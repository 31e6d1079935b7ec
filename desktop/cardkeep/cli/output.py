"""What the commands print: results, failures and progress."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from typing import Any


def fail(text: str) -> int:
    """Print a failure on one line, and return the exit status for it."""
    print("cardkeep:", *text.splitlines(), file=sys.stderr)
    return 1


def print_reply(options: argparse.Namespace, reply: dict[str, Any]) -> int:
    if "error" in reply:
        return fail(reply["error"])
    if options.json:
        print(json_text(reply["data"]))
        return 0
    try:
        reply["text"].encode(sys.stdout.encoding)
    except UnicodeEncodeError:  # The next program may store it, so no character may be lost.
        print_as("utf-8")
    print(harmless(reply["text"]) if sys.stdout.isatty() else reply["text"])
    return 0


def print_as(encoding: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="replace")


def json_text(data: object) -> str:
    """JSON to print. Outside UTF-8 it is ASCII, which every reader takes alike."""
    return json.dumps(data, ensure_ascii=sys.stdout.encoding.lower() != "utf-8", indent=2)


def harmless(text: str) -> str:
    """Replace control characters, so that a card cannot send commands to the terminal."""
    return text.translate(dict.fromkeys((*range(9), *range(11, 32), *range(127, 160)), "�"))


def show_progress(progress: Sequence[int] | None, stage: str = "indexing") -> None:
    if sys.stderr.isatty():
        done, total = progress or (0, 0)
        line = f"{stage.capitalize()} {done} of {total}" if done < total else ""
        print(f"\r{line:<40}\r", end="", file=sys.stderr, flush=True)
