"""The operations as commands. Their options are made from the requests' fields."""

import argparse
import json
import sys
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import inspect

from cardkeep.cli.asking import ask_and_print
from cardkeep.cli.code_page import system_encoding
from cardkeep.cli.commands import COMMANDS
from cardkeep.cli.option_help import option_help
from cardkeep.core import requests
from cardkeep.core.requests import parameters
from cardkeep.errors import Invalid, TooLong
from cardkeep.limits import MAX_NOTE_BYTES, MIB
from cardkeep.system.home import Home

_MANY_WORDS = ("query", "content", "text")


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    kind, leading = getattr(requests, COMMANDS[name].request), COMMANDS[name].positional
    parser.set_defaults(run=partial(_run, name))
    for parameter in leading:
        parser.add_argument(
            f"leading_{parameter}",
            nargs="*" if parameter in (*_MANY_WORDS, "ids") else "?",
            metavar={"content": "TEXT", "ids": "ID"}.get(parameter, parameter.upper()),
            help=option_help(name, parameter),
        )
    for parameter, details in parameters(kind).items():
        spellings = (details.field.replace("_", "-"), details.field, parameter)
        parser.add_argument(
            *(f"--{spelling}" for spelling in dict.fromkeys(spellings)),
            dest=parameter,
            default=None,
            help=argparse.SUPPRESS if parameter in leading else option_help(name, parameter),
            **_option(details.type),
        )
    if name == "history":
        parser.add_argument("--show", metavar="ID", help="print what one change did")


def _option(kind: inspect.Type) -> dict[str, Any]:
    if isinstance(kind, inspect.BoolType):
        return {"action": "store_true"}
    if isinstance(kind, inspect.VarTupleType):
        return {"action": "append", "metavar": "A,B"}
    if isinstance(kind, inspect.DictType):
        return {"action": "append", "metavar": "KEY=VALUE"}
    if isinstance(kind, inspect.LiteralType):
        return {"metavar": "|".join(map(str, kind.values))}
    return {}


def _run(name: str, options: argparse.Namespace, home: Home) -> int:
    if name == "history" and options.show:
        return ask_and_print(options, home, "show-change", {"id": options.show})
    kind, leading = getattr(requests, COMMANDS[name].request), COMMANDS[name].positional
    arguments = {}
    for parameter in parameters(kind):
        value = getattr(options, parameter)
        if parameter in leading and value is None:
            value = getattr(options, f"leading_{parameter}")
        if parameter == "properties":
            value = value and _properties(value)
        elif parameter in ("tags", "keywords") and value in ("", [""]):
            value = []
        elif isinstance(value, list) and parameter in _MANY_WORDS:
            value = " ".join(value) if value else None
        elif isinstance(value, list):
            value = _joined(value)
        if value is not None:
            arguments[parameter] = value
    for parameter in {"content", "text"} & parameters(kind).keys() - arguments.keys():
        # Without a mode, an update may be about properties alone.
        mode = str(arguments.get("mode", "")).lower() if name == "update" else name
        optional = mode in ("", "replace") or (name == "save" and "properties" in arguments)
        if mode != "rename" and not (optional and sys.stdin.isatty()):
            text = _standard_input()
            if mode == "str":
                text = text.removesuffix("\n").removesuffix("\r")  # As `echo` adds one.
            if text or not optional:
                arguments[parameter] = text
    if name == "save":
        arguments.setdefault("content", "")
    return ask_and_print(options, home, name, arguments)


def _properties(given: list[str]) -> dict[str, Any]:
    """Properties from `KEY=VALUE` and from JSON objects. A value is JSON if it reads as such."""
    properties: dict[str, Any] = {}
    for text in given:
        key, equals, value = text.partition("=")
        if isinstance(whole := _json_or_text(text), dict):
            properties |= whole
        elif equals and key.strip():
            properties[key] = _json_or_text(value) if value else None
        else:
            raise Invalid("Write a property as KEY=VALUE, not as {text}.", text=text)
    return properties


def _json_or_text(text: str) -> Any:
    """JSON only if nothing is lost by that: `1.10` and `[[2024]]` stay text."""
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        is_number = isinstance(value, int | float)
        if not text.startswith("[[") and not (is_number and json.dumps(value) != text):
            return value
    return text


def _joined(values: list[str]) -> str:
    return values[0] if len(values) == 1 else "\n".join(values)


def _standard_input() -> str:
    from cardkeep.notes.text import decode

    if sys.stdin.isatty():
        end = "Ctrl+Z and Enter" if sys.platform == "win32" else "Ctrl+D"
        print(f"Type the text, then press {end}.", file=sys.stderr)
    data = sys.stdin.buffer.read(MAX_NOTE_BYTES + 1)
    if len(data) > MAX_NOTE_BYTES:
        raise TooLong("A note has at most {limit} MiB.", limit=MAX_NOTE_BYTES // MIB)
    try:
        return decode(data)
    except UnicodeDecodeError:
        if encoding := system_encoding():
            with suppress(UnicodeDecodeError):
                return data.decode(encoding)
        raise Invalid("Standard input is not UTF-8 text.") from None
