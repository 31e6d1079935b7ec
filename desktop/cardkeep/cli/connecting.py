"""`cardkeep connect` and `cardkeep disconnect`. Neither asks a question."""

import argparse
import json
from collections.abc import Iterator

import msgspec

from cardkeep.clients import agents
from cardkeep.clients.old_plugins import OldPlugin, find_old_plugins, take_over
from cardkeep.core.hosts import HOSTS
from cardkeep.errors import Ambiguous, Invalid, NotFound
from cardkeep.settings import SettingsFile
from cardkeep.system.home import Home

_CLIENTS = ", ".join(HOSTS)


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    if name == "disconnect":
        parser.add_argument("client", metavar="CLIENT", help=_CLIENTS)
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
    parser.set_defaults(run=_connect)


def _connect(options: argparse.Namespace, home: Home) -> int:
    is_dsh = options.client.strip().lower() == "dsh"
    if options.take_over and not is_dsh:
        raise Invalid("--take-over goes with dsh.")
    if options.client == "other":
        print(agents.snippet(home, options.vault))
        return 0
    plugins = find_old_plugins() if is_dsh else []
    taken = [_named(plugins, name) for name in options.take_over]
    if len({plugin.settings["vault"] for plugin in taken if "vault" in plugin.settings}) > 1:
        raise Invalid("These plugins use different vaults. Take over one of them.")
    outcome = agents.connect(home, options.client, options.vault)
    settings_file = SettingsFile(home.settings_file)
    lines = [
        *_outcome_lines(
            outcome, "is connected. Restart it to use Cardkeep", "was already connected"
        )
    ]
    for plugin in taken:
        home.create()
        take_over(settings_file, plugin)
        lines.append(f"Took over the settings of {plugin.name}.")
    for plugin in plugins:
        lines += _takeover_offer(plugin, plugins, settings_file)
    return _print(options, {**msgspec.structs.asdict(outcome), "old_plugins": plugins}, lines)


def _disconnect(options: argparse.Namespace, home: Home) -> int:
    outcome = agents.disconnect(home, options.client)
    return _print(
        options, outcome, [*_outcome_lines(outcome, "is disconnected", "was not connected")]
    )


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
        lines = [json.dumps(msgspec.to_builtins(data, enc_hook=str), ensure_ascii=False, indent=2)]
    print("\n".join(lines))
    return 0
