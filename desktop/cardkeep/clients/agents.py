"""Listing, connecting and disconnecting agents. These touch the disk: keep them off a UI thread."""

import json
import os
import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from cardkeep.clients import jsonc
from cardkeep.clients.entries import NAME, Former, JsonServer, TomlServer
from cardkeep.clients.files import (
    ClientEntry,
    Rewrite,
    adding,
    backup_of,
    parsing,
    read_text,
    removing,
)
from cardkeep.clients.insertions import insertions, insertions_file, presumed, taken_out
from cardkeep.clients.known import KnownAgent, known_agents
from cardkeep.clients.last_seen import forget_seen, last_seen
from cardkeep.clients.launch import Launch
from cardkeep.core.hosts import HOSTS, host_called
from cardkeep.errors import CardkeepError, Invalid, Message
from cardkeep.importing.claude_code import memory_folders
from cardkeep.system.home import Home, own_command


class Agent(msgspec.Struct, frozen=True):
    """An agent that Cardkeep can set up, and the state of its connection."""

    id: str
    name: str
    installed: bool
    connected: bool
    outdated: bool
    """Connected only in part, or to another copy of Cardkeep. Connecting again mends it."""
    last_seen: float | None
    """Seconds since 1970, to the minute."""
    files: list[str]
    problem: Message | None
    """Why its configuration cannot be read."""
    vault: str
    """The vault that it is tied to by name, if any."""
    link: str
    """If it has no file, the address that opens it and offers the server."""
    effects: list[Message]
    """What connecting changes, beyond giving it the tools."""
    waiting: Message | None
    """What the person still has to allow in the agent itself."""
    own_memory: bool | None
    """Whether its own memory is on. None if Cardkeep knows of none."""
    memories: str
    """The folder to import its own memory from, if that holds any."""


class ClientOutcome(msgspec.Struct, frozen=True):
    """The files that connecting or disconnecting an agent changed, and their backups."""

    id: str
    name: str
    changed: list[str]
    """Empty if there was nothing to do."""
    backups: list[str]


def list_agents(home: Home, cwd: str = "") -> list[Agent]:
    """Every agent's state. `cwd` is the folder in which the person would start it, if known."""
    seen = last_seen(home)
    return [_state(known, home, seen, cwd) for known in known_agents(Launch.of(home))]


def find_agent(home: Home, id_: str, cwd: str = "") -> Agent:
    return _state(_find(id_, Launch.of(home)), home, last_seen(home), cwd)


def other_agents(home: Home) -> dict[str, float]:
    """When each agent that is not in `list_agents` was last seen, by name."""
    return {name: at for name, at in last_seen(home).items() if not host_called(name).id}


def connect(home: Home, id_: str, vault: str = "", *, memory_off: bool = False) -> ClientOutcome:
    """Add Cardkeep to an agent's configuration.

    `vault` ties the agent to that vault, whatever the settings say. `memory_off` also switches the
    agent's own memory off, until it is disconnected.
    """
    known = _find(id_, Launch.of(home, vault))
    switch = [known.memory_switch] if memory_off and known.memory_switch else []
    files = _by_file([*known.entries, *known.extras, *switch])
    rewrites = _checked_changes([adding(entries) for entries in files.values()])
    copied = known.plugin.install() if known.plugin else []
    record = insertions_file(home)
    made = record.load() or {}
    for rewrite in rewrites:
        if rewrite.path.suffix in (".json", ".jsonc"):
            made[str(rewrite.path)] = insertions(rewrite, made.get(str(rewrite.path), []))
            home.create()
            record.save(made)
        rewrite.apply()
    return _outcome(known, rewrites, copied)


def disconnect(home: Home, id_: str) -> ClientOutcome:
    known = _find(id_, Launch.of(home))
    if known.link:  # Its calls are all that shows it as connected.
        forget_seen(home, lambda name: host_called(name).id == known.id)
    record = insertions_file(home)
    made = record.load() or {}
    for extra in known.extras:
        if (current := adding(_by_file(known.entries)[extra.path])).new == current.old:
            made.setdefault(str(extra.path), presumed(extra))
    files = _by_file([*known.entries, *known.extras])
    rewrites = _checked_changes(
        [removing(files[path], partial(taken_out, made.get(str(path), []))) for path in files]
    )
    for rewrite in rewrites:
        rewrite.apply()
    if (kept := {file: made[file] for file in made if Path(file) not in files}) != made:
        home.create()
        record.save(kept)
    return _outcome(known, rewrites, known.plugin.uninstall() if known.plugin else [])


def configured_server(home: Home, id_: str) -> dict[str, Any]:
    """The entry by which an agent starts Cardkeep, as it stands in its configuration."""
    known = _find(id_, Launch.of(home))
    written = _written_servers(known)
    if known.plugin and not HOSTS[known.id].has_plugin:
        written = written[: len(known.entries)]  # Its plugin runs only the hook.
    if not (found := [server for server in written if server and isinstance(server, dict)]):
        raise Invalid("The settings of {name} do not name Cardkeep. Connect it.", name=known.name)
    return found[0]


def starts_this_copy(home: Home, id_: str) -> bool:
    """Whether an agent is set up to start this installation, as opposed to another or none."""
    words = []
    for server in _written_servers(_find(id_, Launch.of(home))):
        for value in (jsonc.value_at(server, [key]) for key in ("command", "args")):
            words += value if isinstance(value, list) else [value]
    return _place_of(own_command()[0]) in (_place_of(w) for w in words if isinstance(w, str))


def _place_of(program: str) -> str:
    """Where a program lies. A link to a bundle is that bundle, but each environment is its own."""
    return os.path.normcase(os.path.realpath(program) if getattr(sys, "frozen", False) else program)


def link(home: Home, id_: str, vault: str = "") -> str:
    return _find(id_, Launch.of(home, vault)).link


def connect_command(id_: str, vault: str) -> str:
    """The command that connects an agent, and ties it to `vault` if that is given."""
    return shlex.join(["cardkeep", "connect", id_, *(["--vault", vault] if vault else [])])


def snippet(home: Home, vault: str = "") -> str:
    """JSON for any client that starts MCP servers itself."""
    servers = {"mcpServers": {NAME: Launch.of(home, vault).server}}
    return json.dumps(servers, ensure_ascii=False, indent=2)


def http_snippet(url: str, token: str) -> str:
    """JSON for a client that speaks only HTTP."""
    server = {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {token}"}}
    return json.dumps({"mcpServers": {NAME: server}}, indent=2)


def _find(id_: str, launch: Launch) -> KnownAgent:
    agents = {known.id: known for known in known_agents(launch)}
    if not (known := agents.get("-".join(id_.lower().replace("_", " ").split()))):
        raise Invalid("{name} must be one of: {choices}.", name="CLIENT", choices=", ".join(agents))
    return known


def _checked_changes(rewrites: list[Rewrite]) -> list[Rewrite]:
    """The rewrites that change their file, all checked before the first is written."""
    due = [rewrite for rewrite in rewrites if rewrite.new != rewrite.old]
    for rewrite in due:
        rewrite.check()
    return due


def _by_file(entries: Iterable[ClientEntry]) -> dict[Path, list[ClientEntry]]:
    files: dict[Path, list[ClientEntry]] = {}
    for entry in entries:
        files.setdefault(entry.path, []).append(entry)
    return files


def _outcome(known: KnownAgent, rewrites: list[Rewrite], plugin: list[Path]) -> ClientOutcome:
    backups = [str(backup_of(r.path)) for r in rewrites if r.old is not None]
    changed = [*(rewrite.path for rewrite in rewrites), *plugin]
    return ClientOutcome(known.id, known.name, list(map(str, changed)), backups)


def _state(known: KnownAgent, home: Home, seen: dict[str, float], cwd: str) -> Agent:
    connected, outdated, vault = False, False, ""
    problem = waiting = own_memory = None
    files = _by_file(known.entries)
    latest = max(
        (at for name, at in seen.items() if host_called(name).id == known.id), default=None
    )
    try:
        connected = any(r.new != r.old for r in map(removing, files.values()))
        if connected:
            vault = _tied_vault(known)
            tied = _find(known.id, Launch.of(home, vault))
            outdated = any(r.new != r.old for r in map(adding, _by_file(tied.entries).values()))
            outdated |= bool(tied.plugin and not tied.plugin.is_current)
            waiting = known.waits(cwd) if known.waits and not outdated else None
        if known.memory_switch:
            switching = adding([known.memory_switch])
            own_memory = switching.new != switching.old
    except CardkeepError as error:
        problem = error.message
    return Agent(
        known.id,
        known.name,
        known.installed,
        connected or bool(known.link and latest),  # Without a file, only a call tells.
        outdated,
        latest,
        list(map(str, files)),
        problem,
        vault,
        known.link,
        list(known.effects),
        waiting,
        own_memory,
        str(known.memories) if known.memories and memory_folders(known.memories) else "",
    )


def _written_servers(known: KnownAgent) -> list[Any]:
    """Cardkeep's entries as they stand in the agent's files, with None where there is none."""
    entries = [entry.entry if isinstance(entry, Former) else entry for entry in known.entries]
    servers = []
    for entry in entries:
        if isinstance(entry, JsonServer | TomlServer):
            with parsing(entry.path):
                servers.append(entry.written(read_text(entry.path)))
    if known.plugin:
        with suppress(ValueError):
            servers.append(jsonc.load(read_text(known.plugin.launch_file)))
    return servers


def _tied_vault(known: KnownAgent) -> str:
    """The vault that the agent was connected to by name, if any."""
    servers = _written_servers(known)
    for words in (
        jsonc.value_at(server, [key]) for server in servers for key in ("args", "command")
    ):
        if isinstance(words, list) and "--vault" in words[:-1]:
            return str(words[words.index("--vault") + 1])
    return ""
