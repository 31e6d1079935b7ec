"""What a transcript's tool calls show: a credential being read, or a card being saved."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Literal
from urllib.parse import unquote

from cardkeep.conversations.credentials import Credentials
from cardkeep.transcripts.form import ToolCall, ToolResult

Purpose = Literal["read", "save", "named credential", "credential", "file search", "secrets"]
"""What a call's result is looked at for. The last is a file or command that may show secrets."""

_TOOL = re.compile(r"memory_(search|read|save|update|write)$")
_CARD_URI = re.compile(r'cardkeep://card/([^"\s]+)')
_COMMAND = re.compile(r"""cardkeep(?:\.exe)?["']? +(read|search) ([^\n;&|]*)""")
_WORD = re.compile(r""""([^"]*)"|'([^']*)'|([^\s,="']+)""")
_SEARCHES_FILES = re.compile(r"grep|\brg\b|search_file|select-string", re.I)
_LISTS_FILES = re.compile(r"(?:ls|tree|glob|list|list_directory)(?: [^\n;&|`$]*)?", re.I)
_PATH_IN_TEXT = re.compile(
    r'<card path="(.+?)" version|^(?:Created|Appended to|Updated|Wrote) (.+?\.md)\b', re.M
)
_TYPED_CREDENTIAL = re.compile(
    r'(?:^properties|"properties"): ?\{(?:[^{}\n]|\{[^{}\n]*\})*?"type": ?\[?"credentials?"',
    re.I | re.M,
)
_SECRET_SOURCES = (".env", "printenv", "secret", "credentials", ".netrc", ".npmrc", ".pgpass")
_NAMING = ("title", "path", "titles", "kind")
_PROSE = {"content", "description", "prompt", "plan", "todos", "edits", "instruction"}
_PROSE |= {"old_string", "new_string", "oldString", "newString"}


def purpose_of(call: ToolCall, folder: str, credentials: Credentials) -> Purpose | None:
    """Why a call's result matters, if it does."""
    text = call.arguments()
    if tool := _TOOL.search(call.name):
        return _of_memory_tool(tool[1], _object(text), credentials)
    if "resource" in call.name.lower() and (uri := _CARD_URI.search(text)):
        return "credential" if credentials.has_path(unquote(uri[1])) else None
    if credentials.files and (purpose := _of_other_tool(call.name, text, folder, credentials)):
        return purpose
    # A long call writes a file, and reads none.
    return "secrets" if len(text) < 2000 and any(s in text for s in _SECRET_SOURCES) else None


def _of_memory_tool(
    tool: str, arguments: dict[str, Any], credentials: Credentials
) -> Purpose | None:
    if tool == "search":
        wanted = str(arguments.get("include_credentials")).lower() in ("true", "1")
        return "credential" if wanted else None
    if any(map(credentials.has_name, _texts(arguments.get(key) for key in _NAMING))):
        return "named credential"
    return "read" if tool == "read" else "save"


def _of_other_tool(name: str, text: str, folder: str, credentials: Credentials) -> Purpose | None:
    if arguments := _object(text):
        text = " ".join(_texts(value for key, value in arguments.items() if key not in _PROSE))
    for verb, rest in _COMMAND.findall(text):
        words = ["".join(forms) for forms in _WORD.findall(rest)]
        if verb == "read" and any(map(credentials.has_name, words)):
            return "named credential"
        if "--include-credentials" in words:
            return "credential"
    if _LISTS_FILES.fullmatch(name) or _LISTS_FILES.fullmatch(text):
        return None
    if credentials.are_reached_by(text, folder):
        return "credential"
    if credentials.are_near(text, folder) and _SEARCHES_FILES.search(f"{name} {text}"):
        return "file search"
    return None


def shows_credential(purpose: Purpose, result: ToolResult, credentials: Credentials) -> bool:
    if purpose == "secrets":
        return False
    text = result.text()
    if purpose == "file search":
        return credentials.are_quoted_in(text)
    # The refusal of an overwrite quotes the note.
    if result.failed and "conflict: " not in text:
        return False
    if purpose == "credential":
        return True
    if not (paths := card_paths(text)):
        return purpose == "named credential"
    return any(map(credentials.has_path, paths)) or bool(_TYPED_CREDENTIAL.search(text))


def card_paths(result: str) -> list[str]:
    """The cards that the result of a read or a write is about, in either of its forms."""
    data = _object(result)
    data = data.get("structuredContent") or data
    more = data.get("more") if isinstance(data, dict) else None
    cards = [data, *(more if isinstance(more, list) else ())]
    paths = [card.get("path") for card in cards if isinstance(card, dict)]
    paths += [read or written for read, written in _PATH_IN_TEXT.findall(result)]
    return [path for path in paths if isinstance(path, str)]


def _object(text: str) -> dict[str, Any]:
    """The JSON object that a text starts with, or an empty one."""
    with suppress(ValueError, RecursionError):
        value, _ = json.JSONDecoder().raw_decode(text.lstrip())
        if isinstance(value, dict):
            return value
    return {}


def _texts(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        yield from (str(each) for each in (value if isinstance(value, list) else [value]) if each)
