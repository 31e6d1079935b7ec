"""`cardkeep connect` and `cardkeep disconnect`."""

import argparse
import json
import sys
from collections.abc import Iterator

import msgspec

from cardkeep.cli.asking import Json, ask
from cardkeep.cli.importing import agrees
from cardkeep.cli.output import fail, harmless, json_text
from cardkeep.clients import agents
from cardkeep.clients.old_plugins import OldPlugin, find_old_plugins, take_over
from cardkeep.core.hosts import HOSTS
from cardkeep.errors import Ambiguous, CardkeepError, Invalid, NotFound, Unreadable
from cardkeep.settings import SettingsFile
from cardkeep.system.home import Home
from cardkeep.system.paths import working_directory

_CLIENTS = ", ".join(HOSTS)


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    if name == "disconnect":
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument("client", nargs="?", metavar="CLIENT", help=_CLIENTS)
        which.add_argument(
            "--all", action="store_true", help="every agent that starts this copy of Cardkeep"
        )
        parser.set_defaults(run=_disconnect)
        return
    about = f"{_CLIENTS}; other prints a snippet to copy"
    parser.add_argument("client", metavar="CLIENT", help=about)
    parser.add_argument(
        "--take-over",
        action="append",
        default=[],
        metavar="PLUGIN[:PROFILE]",
        help="with dsh: also copy the settings of an old memory plugin",
    )
    parser.add_argument(
        "--import-memory",
        action=argparse.BooleanOptionalAction,
        help="with claude-code: import its own memory; asked at a terminal if not given",
    )
    parser.add_argument(
        "--switch-off-memory",
        action=argparse.BooleanOptionalAction,
        help="with claude-code: switch its own memory off until you disconnect it",
    )
    parser.set_defaults(run=_connect)


def _connect(options: argparse.Namespace, home: Home) -> int:
    is_dsh = options.client.strip().lower() == "dsh"
    if options.take_over and not is_dsh:
        raise Invalid("--take-over goes with dsh.")
    if options.client == "other":
        print(agents.snippet(home, options.vault))
        return 0
    before = agents.find_agent(home, options.client)
    wants_memory = options.import_memory or options.switch_off_memory
    if wants_memory and before.own_memory is None and not before.problem:
        raise Invalid("--import-memory and --switch-off-memory go with claude-code.")
    if before.link:
        link = agents.link(home, before.id, options.vault)
        lines = [f"Open this link, and {before.name} will offer to add Cardkeep:", link]
        outcome = agents.ClientOutcome(before.id, before.name, [], [])
        return _print(options, {**msgspec.structs.asdict(outcome), "link": link}, lines)
    plugins = find_old_plugins() if is_dsh else []
    taken = [_named(plugins, name) for name in options.take_over]
    if len({plugin.settings["vault"] for plugin in taken if "vault" in plugin.settings}) > 1:
        raise Invalid("These plugins use different vaults. Take over one of them.")
    imported = _import_if_wanted(options, home, before)
    if "error" in imported:
        return fail(imported["error"])
    memory_off = bool(before.own_memory) and _wants_memory_off(options, before)
    outcome = agents.connect(home, options.client, options.vault, memory_off=memory_off)
    agent = agents.find_agent(home, options.client, working_directory())
    settings_file = SettingsFile(home.settings_file)
    done = "is connected. Restart it to use Cardkeep"
    lines = [*_outcome_lines(outcome, done, "was already connected")]
    lines += map(str, agent.effects if outcome.changed else ())
    if before.vault and not options.vault:
        again = agents.connect_command(agent.id, before.vault)
        lines.append(f"It now uses the vault in your settings. To tie it as before: {again}")
    lines += _memory_lines(options, agent, imported, memory_off)
    if agent.waiting:
        lines.append(f"\n{agent.waiting}")
    for plugin in taken:
        home.create()
        take_over(settings_file, plugin)
        lines.append(f"Took over the settings of {plugin.name}.")
    for plugin in plugins:
        lines += _takeover_offer(plugin, plugins, settings_file)
    facts = {name: getattr(agent, name) for name in ("effects", "waiting", "own_memory")}
    facts |= {"imported": imported.get("data"), "old_plugins": plugins}
    return _print(options, msgspec.structs.asdict(outcome) | facts, lines)


def _may_ask(options: argparse.Namespace, agent: agents.Agent) -> bool:
    """Whether a person is there, and has not been asked at an earlier connecting."""
    is_new = not agent.connected or agent.outdated
    return is_new and not options.json and sys.stdin.isatty() and sys.stderr.isatty()


def _import_if_wanted(options: argparse.Namespace, home: Home, agent: agents.Agent) -> Json:
    """The reply to an import of the agent's own memory, or nothing if there was none."""
    if not agent.memories or agent.problem or options.import_memory is False:
        return {}
    arguments = {"source": agent.memories}
    if not options.import_memory:
        preview = ask(home, options.vault, "import", arguments) if _may_ask(options, agent) else {}
        if preview.get("data", {}).get("state") != "preview":
            return {}
        if not agrees(f"{harmless(preview['text'])}\nImport {agent.name}'s own memory?"):
            return {}
    return ask(home, options.vault, "import", arguments | {"confirm": True})


def _wants_memory_off(options: argparse.Namespace, agent: agents.Agent) -> bool:
    if options.switch_off_memory is not None:
        return bool(options.switch_off_memory)
    question = f"Switch {agent.name}'s own memory off, so that it saves to Cardkeep alone?"
    return _may_ask(options, agent) and agrees(question)


def _memory_lines(
    options: argparse.Namespace, agent: agents.Agent, imported: Json, switched: bool
) -> Iterator[str]:
    """What became of the agent's own memory, and the offers that have not been answered."""
    command = agents.connect_command(agent.id, options.vault)
    if switched:
        yield "Its own memory is switched off until you disconnect it. The files stay."
    if imported:
        yield f"\n{harmless(imported['text'])}"
    elif agent.memories and options.import_memory is None:
        yield f"To import its own memory: {command} --import-memory"
    elif options.import_memory:
        yield "It has no memory of its own to import."
    if agent.own_memory and options.switch_off_memory is None:
        yield f"To switch its own memory off: {command} --switch-off-memory"


def _disconnect(options: argparse.Namespace, home: Home) -> int:
    if options.all:
        return _disconnect_all(options, home)
    before = agents.find_agent(home, options.client)
    outcome = agents.disconnect(home, options.client)
    lines = [*_outcome_lines(outcome, "is disconnected", "was not connected")]
    if before.link:
        lines = [f"Cardkeep cannot change {before.name}. Remove cardkeep in its MCP settings."]
    if before.own_memory is False and agents.find_agent(home, options.client).own_memory:
        lines.append("Its own memory is on again.")
    return _print(options, outcome, lines)


def _disconnect_all(options: argparse.Namespace, home: Home) -> int:
    """As the uninstallers do. One agent's broken file does not keep the others connected."""
    outcomes, status = [], 0
    for agent in agents.list_agents(home):
        try:
            if agent.problem:
                raise Unreadable.saying(agent.problem)
            if agent.connected and agents.starts_this_copy(home, agent.id):
                outcomes.append(agents.disconnect(home, agent.id))
        except CardkeepError as error:
            status = fail(f"{error.code}: {error}")
    lines = [
        line
        for outcome in outcomes
        for line in _outcome_lines(outcome, "is disconnected", "was not connected")
    ]
    return _print(options, outcomes, lines or ["No agent starts this copy of Cardkeep."]) or status


def _outcome_lines(outcome: agents.ClientOutcome, done: str, needless: str) -> Iterator[str]:
    yield f"{outcome.name} {done if outcome.changed else needless}."
    yield from (f"Changed {path}" for path in outcome.changed)
    yield from (f"Backup: {path}" for path in outcome.backups)


def _takeover_offer(
    plugin: OldPlugin, plugins: list[OldPlugin], settings: SettingsFile
) -> Iterator[str]:
    if plugin.clash:
        yield f"\n{plugin.clash}"
    if changes := plugin.changes(settings.current):
        alone = sum(other.name == plugin.name for other in plugins) == 1
        name = plugin.name if alone else f"{plugin.name}:{plugin.profiles[0]}"
        yield f"\nCardkeep can take over these settings of {plugin.name}:"
        yield from (f"  {k} = {json.dumps(v, ensure_ascii=False)}" for k, v in changes.items())
        yield f"To accept: cardkeep connect dsh --take-over {name}"
    if plugin.skipped:
        yield f"Cardkeep cannot use what {plugin.name} has for: {', '.join(plugin.skipped)}."


def _named(plugins: list[OldPlugin], wanted: str) -> OldPlugin:
    name, _, profile = wanted.partition(":")
    fitting = [p for p in plugins if p.name == name and (not profile or profile in p.profiles)]
    if not fitting:
        found = ", ".join(dict.fromkeys(plugin.name for plugin in plugins)) or "-"
        raise NotFound("DSH has no plugin {name}. Found: {found}.", name=wanted, found=found)
    if len(fitting) > 1:
        raise Ambiguous(
            "{name} has different settings in several profiles. Name one: {choices}.",
            name=name,
            choices=", ".join(f"{name}:{plugin.profiles[0]}" for plugin in fitting),
        )
    return fitting[0]


def _print(options: argparse.Namespace, data: object, lines: list[str]) -> int:
    if options.json:
        lines = [json_text(msgspec.to_builtins(data, enc_hook=str))]
    print("\n".join(lines))
    return 0
