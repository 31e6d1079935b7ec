"""Memories that other tools keep on this computer, and that could be imported."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from cardkeep.clients import jsonc
from cardkeep.clients.entries import JsonServer
from cardkeep.clients.files import read_text
from cardkeep.clients.known import KnownAgent, known_agents
from cardkeep.clients.launch import Launch
from cardkeep.errors import CardkeepError
from cardkeep.importing.claude_code import memory_folders
from cardkeep.system.home import Home


class OtherMemory(NamedTuple):
    """A file or folder for `cardkeep import`, and the tool that wrote it."""

    tool: Literal["claude-code", "mcp-memory", "basic-memory"]
    path: str


def other_memories(home: Home) -> list[OtherMemory]:
    found = []
    for known in known_agents(Launch.of(home)):
        if known.memories and memory_folders(known.memories):
            found.append(OtherMemory("claude-code", str(known.memories)))
        found += (OtherMemory("mcp-memory", file) for file in _graph_files(known))
    if os.path.isdir(notes := Path.home() / "basic-memory"):
        found.append(OtherMemory("basic-memory", str(notes)))
    return list(dict.fromkeys(found))


def _graph_files(known: KnownAgent) -> Iterator[str]:
    """The files that an agent's configuration names for the MCP memory server."""
    for entry in known.entries:
        if isinstance(entry, JsonServer):
            for server in _servers(entry):
                file = jsonc.value_at(server, [entry.variables, "MEMORY_FILE_PATH"])
                if isinstance(file, str) and os.path.isabs(file) and os.path.isfile(file):
                    yield file


def _servers(entry: JsonServer) -> list[Any]:
    with suppress(CardkeepError, ValueError, RecursionError):  # The agent's own state says so.
        table = jsonc.value_at(jsonc.load(read_text(entry.path)), [entry.table])
        return list(table.values()) if isinstance(table, dict) else []
    return []
