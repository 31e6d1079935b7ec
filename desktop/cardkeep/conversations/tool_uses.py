"""What a transcript's tool calls show: a credential being read, or a card being saved."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, Literal, Self
from urllib.parse import unquote

from cardkeep.core.open_vault import OpenVault
from cardkeep.notes.names import fold, in_credentials, stem_of, without_md
from cardkeep.transcripts.form import ToolCall, ToolResult
from cardkeep.vault.folder import is_under

Purpose = Literal["read", "save", "named credential", "credential", "secrets"]
"""What a call's result is looked at for. The last is a file or command that may show secrets."""

_TOOL = re.compile(r"memory_(search|read|save|update|write)$")
_CARD_URI = re.compile(r'cardkeep://card/([^"\s]+)')
_PATH_IN_TEXT = re.compile(
    r'<card path="(.+?)" version|^(?:Created|Appended to|Updated|Wrote) (.+?\.md)\b', re.M
)
_TYPED_CREDENTIAL = re.compile(r'"type\\?": ?\[?\\?"credentials?\\?"', re.I)
_SECRET_SOURCES = (".env", "printenv", "secret", "credentials", ".netrc", ".npmrc", ".pgpass")
_NAMING = ("title", "path", "titles", "kind")


@dataclass(frozen=True)
class Credentials:
    """Where the open vaults have their credentials, and what those are called."""

    vaults: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    """The setting `credential_folders`."""
    names: frozenset[str] = frozenset()
    """Their paths without `.md`, file names, titles and aliases, folded."""
    files: tuple[tuple[str, str], ...] = ()
    """Each one's vault and its path in it, folded. A folder of credentials stands for its notes."""

    @classmethod
    def of(cls, vaults: Iterable[OpenVault]) -> Self:
        roots, folders, names, files = [], list[str](), set[str](), set()
        for vault in vaults:
            roots.append(str(vault.folder.root))
            folders += vault.folder.credential_folders
            for entry in (entry for entry in vault.catalog.entries() if entry.credential):
                names |= {without_md(entry.path), stem_of(entry.path), entry.title, *entry.aliases}
                is_filed = vault.folder.in_credentials(entry.path)
                place = entry.path.rpartition("/")[0] + "/" if is_filed else entry.path
                files.add((fold(vault.folder.root.as_posix()), fold(place)))
        return cls(tuple(roots), tuple(folders), frozenset(map(fold, names)), tuple(files))

    def has_path(self, path: str) -> bool:
        is_known = fold(without_md(path)) in self.names
        return is_known or in_credentials(path) or is_under(path, self.folders)

    def has_name(self, name: str) -> bool:
        """Whether a title, link, hit or kind is that of a credential."""
        bare = re.sub(r"[#|].*|:\d+$", "", name.strip("[] "))
        return self.has_path(bare) or self.has_path(f"{bare}/")

    def are_reached_by(self, arguments: str, folder: str) -> bool:
        """Whether a file tool's arguments, or a command run in `folder`, name one on disk."""
        text = fold(re.sub(r"\\+", "/", arguments.replace("\\\\ ", " ")))
        here = fold(PurePath(folder).as_posix()) + "/"
        for vault, place in self.files:
            whole = f"{vault}/{place}"
            if here.startswith(whole) or f"{vault.rpartition('/')[2]}/{place}" in text:
                return True
            if here.startswith(f"{vault}/") and whole.removeprefix(here) in text:
                return True
        return False


def purpose_of(call: ToolCall, folder: str, credentials: Credentials) -> Purpose | None:
    """Why a call's result matters, if it does."""
    text = call.arguments()
    if tool := _TOOL.search(call.name):
        arguments = _object(text)
        if tool[1] == "search":
            wanted = str(arguments.get("include_credentials")).lower() in ("true", "1")
            return "credential" if wanted else None
        given = (arguments.get(key) for key in _NAMING)
        names = (name for each in given for name in (each if isinstance(each, list) else [each]))
        if any(isinstance(name, str) and credentials.has_name(name) for name in names):
            return "named credential"
        return "read" if tool[1] == "read" else "save"
    if uri := _CARD_URI.search(text):
        return "credential" if credentials.has_path(unquote(uri[1])) else None
    if credentials.files and credentials.are_reached_by(_unescaped(text), folder):
        return "credential"
    # A long call writes a file, and reads none.
    return "secrets" if len(text) < 2000 and any(s in text for s in _SECRET_SOURCES) else None


def shows_credential(purpose: Purpose, result: ToolResult, credentials: Credentials) -> bool:
    if purpose == "secrets":
        return False
    text = result.text()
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


def _unescaped(arguments: str) -> str:
    if "\\u" not in arguments:
        return arguments
    return json.dumps(_object(arguments) or arguments, ensure_ascii=False)
