"""Cardkeep's entries in JSON and TOML configuration."""

import re
import tomllib
from collections.abc import MutableMapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from cardkeep.clients import jsonc
from cardkeep.clients.files import ClientEntry

NAME = "cardkeep"
_TOML_TABLE = "mcp_servers"
_TOML_HEADER = re.compile(
    rf"""(?m)^[ \t]*\[\s*["']?{_TOML_TABLE}["']?\s*\.\s*["']?{NAME}["']?"""
    r"""\s*(?:\.[^\]\n]*)?\]\s*?$\n?"""
)


def _merged(
    old: Any, server: dict[str, Any], defaults: dict[str, Any], variables: str = "env"
) -> dict[str, Any]:
    """The entry to write. What the user added to an earlier stdio entry, or set there, stays."""
    if not isinstance(old, dict) or "url" in old:
        return server | defaults
    before = old[variables] if isinstance(old.get(variables), dict) else {}
    env = {key: value for key, value in before.items() if key != "CARDKEEP_HOME"}
    env |= server.get(variables, {})
    settings = {key: _with_default(old.get(key), value) for key, value in defaults.items()}
    return old | server | ({variables: env} if env or before else {}) | settings


def _with_default(value: Any, default: Any) -> Any:
    """The user's value if there is one. A list or a table gains the items that it lacks."""
    if isinstance(value, dict) and isinstance(default, dict):
        return value | {key: _with_default(value.get(key), item) for key, item in default.items()}
    if isinstance(value, list) and isinstance(default, list):
        return value + [item for item in default if item not in value]
    return default if value is None else value


@dataclass(frozen=True)
class JsonServer:
    """Cardkeep's entry in the table of MCP servers of a JSON file."""

    path: Path
    server: dict[str, Any]
    defaults: dict[str, Any] = field(default_factory=dict)
    """Keys that the user may set otherwise."""
    table: str = "mcpServers"
    variables: str = "env"
    """The entry's key for environment variables."""

    def written(self, text: str) -> Any:
        """The entry as it stands in the text, or None."""
        return jsonc.value_at(jsonc.load(text), (self.table, NAME))

    def add(self, text: str) -> str:
        old = self.written(text)
        new = _merged(old, self.server, self.defaults, self.variables)
        if not isinstance(old, dict) or old.keys() - new.keys():
            return jsonc.put(text, (self.table, NAME), new)
        for key in (key for key in new if new[key] != old.get(key)):
            text = jsonc.put(text, (self.table, NAME, key), new[key])
        return text

    def remove(self, text: str) -> str:
        while self.written(text) is not None:
            text = jsonc.drop(text, (self.table, NAME))
        return text


@dataclass(frozen=True)
class JsonSetting:
    """A value in a JSON file, or items of a list. Only a recorded insertion is taken out again."""

    path: Path
    keys: tuple[str, ...]
    value: Any
    replaces: bool = False
    """Whether it takes the place of a value that the user set."""

    def add(self, text: str) -> str:
        old = jsonc.value_at(jsonc.load(text), self.keys)
        new = self.value if self.replaces else _with_default(old, self.value)
        if not (isinstance(old, list) and isinstance(new, list)):
            return jsonc.put(text, self.keys, new)
        for index in range(len(old), len(new)):
            text = jsonc.put(text, (*self.keys, index), new[index])
        return text

    def remove(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class OwnFile:
    """A whole file that bears Cardkeep's name. The user's edits stay until it is removed."""

    path: Path
    text: str

    def add(self, text: str) -> str:
        return text or self.text

    def remove(self, text: str) -> None:
        return None


@dataclass(frozen=True)
class Former:
    """A place where Cardkeep's entry may stand, but no longer belongs."""

    entry: ClientEntry

    @property
    def path(self) -> Path:
        return self.entry.path

    def add(self, text: str) -> str:
        return self.entry.remove(text) or ""

    remove = add


@dataclass(frozen=True)
class TomlServer:
    """Cardkeep's entry in the table of MCP servers of a TOML file."""

    path: Path
    server: dict[str, Any]
    defaults: dict[str, Any]
    """Keys that the user may set otherwise."""

    def written(self, text: str) -> Any:
        """The entry as it stands in the text, or None."""
        return jsonc.value_at(tomllib.loads(text), (_TOML_TABLE, NAME))

    def add(self, text: str) -> str:
        old = self.written(text)
        new = _merged(old, self.server, self.defaults)
        if new == old:
            return text
        # tomlkit fails to drop a subtable that stands apart from its table.
        replaced = isinstance(old, dict) and old.keys() - new.keys()
        return _with_toml_entry(self.remove(text) if replaced else text, new)

    def remove(self, text: str) -> str:
        return text if self.written(text) is None else _with_toml_entry(text, None)


def _with_toml_entry(text: str, entry: dict[str, Any] | None) -> str:
    """The text with Cardkeep's entry set, or removed for None.

    TOML can spell a table in many ways, so the result is checked against what was meant.
    """
    meant = tomllib.loads(text)
    servers = meant.pop(_TOML_TABLE, {})
    if not isinstance(servers, dict):
        raise ValueError(f"{_TOML_TABLE} is not a table")
    try:
        new = _toml_edited(text, entry, exists=NAME in servers)
    except (TOMLKitError, LookupError) as error:
        raise ValueError(str(error)) from None
    servers.pop(NAME, None)
    got = tomllib.loads(new)
    if got.pop(_TOML_TABLE, {}) != servers | ({NAME: entry} if entry else {}) or got != meant:
        raise ValueError(f"{_TOML_TABLE} is written in a way that Cardkeep cannot edit")
    return new


def _toml_edited(text: str, entry: dict[str, Any] | None, *, exists: bool) -> str:
    document: Any = tomlkit.parse(text)
    servers = document.get(_TOML_TABLE)
    if entry and exists and isinstance(table := servers[NAME], MutableMapping):
        table.update({key: value for key, value in entry.items() if table.get(key) != value})
    elif entry and (exists or isinstance(servers, InlineTable)):
        servers[NAME] = tomlkit.inline_table()
        servers[NAME].update(entry)
    elif entry:
        gap = "\n" * (2 - len(text) + len(text.rstrip("\n"))) if text else ""
        return text + gap + tomlkit.dumps({_TOML_TABLE: {NAME: entry}})
    elif _TOML_HEADER.search(text):
        # Key by key: tomlkit counts the comment above the next table as part of this one.
        _empty(servers[NAME])
        return _TOML_HEADER.sub("", tomlkit.dumps(document))
    else:
        del servers[NAME]
    return tomlkit.dumps(document)


def _empty(table: MutableMapping[str, Any]) -> None:
    for key in list(table):
        if isinstance(table[key], MutableMapping) and not isinstance(table[key], InlineTable):
            _empty(table[key])
        else:
            del table[key]
