"""The three DSH plugins that Cardkeep replaces: finding them, and taking over their settings."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from cardkeep.clients.dsh import PATCH_FILE, load_yaml
from cardkeep.clients.files import parsing, read
from cardkeep.errors import CardkeepError, Invalid, Message
from cardkeep.notes.text import decode
from cardkeep.settings import Settings, SettingsFile, parse_settings
from cardkeep.system.agent_folders import dsh_home


@dataclass(frozen=True)
class _PluginSpec:
    """One of the plugins: the names that it shares with Cardkeep, and our key for each setting."""

    name: str
    taken_names: str
    keys: dict[str, str]


_PLUGINS = (
    _PluginSpec(
        "viya-memory",
        "memory_save, memory_search, memory_read, memory_update, memory_link, memory_forget, "
        "memory_stats",
        {"library": "vault", "userFile": "user_file", "softLimit": "soft_limit"}
        | {"hardLimit": "hard_limit", "searchBudget": "search_budget"}
        | {"sensitiveScan": "sensitive_scan"},
    ),
    _PluginSpec(
        "dsh-memory-vault",
        "memory_search, memory_write, memory_health, memory_maintain",
        {"vault": "vault", "searchLimit": "search_limit", "maxExcerpt": "max_excerpt"}
        | {"promptOrder": "prompt_order", "syncEnabled": "sync_enabled"}
        | {"syncIntervalSeconds": "sync_interval_seconds"},
    ),
    _PluginSpec(
        "dsh-simple-memory",
        "/memory",
        {"directory": "memory_directory", "projectSources": "project_sources"}
        | {"reminders": "reminders", "proactive": "proactive"}
        | {"maxContextBytes": "max_context_bytes"},
    ),
)


class OldPlugin(msgspec.Struct, frozen=True):
    """A replaced plugin that was found in DSH, with the settings that can be taken over."""

    name: str
    profiles: list[str]
    """The DSH profiles in which it has these settings."""
    settings: dict[str, Any]
    """Under Cardkeep's keys, and all valid."""
    skipped: list[str]
    """Its keys whose values Cardkeep cannot use."""
    clash: Message | None
    """A warning that its tool names clash with ours; None if it is switched off or removed."""

    def changes(self, current: Settings) -> dict[str, Any]:
        """The settings that taking over would change. It is offered while there are any."""
        return {k: value for k, value in self.settings.items() if getattr(current, k) != value}


@dataclass
class _ProfileState:
    """What DSH's files say about one plugin in one profile."""

    loaded: bool = False
    disabled: bool = False
    config: dict[str, Any] = field(default_factory=dict)


def find_old_plugins() -> list[OldPlugin]:
    """The replaced plugins that DSH loads, or still has settings for.

    A file that cannot be read is skipped: DSH does not start with it either.
    """
    home = dsh_home()
    profiles = sorted(path.parent for path in home.glob("profiles/*/package.json"))
    found = []
    for spec in _PLUGINS:
        alike: list[tuple[_ProfileState, list[str]]] = []
        for profile in profiles or [home / "profiles" / "web"]:
            state = _state_in(spec, home, profile)
            if twin := next((names for other, names in alike if other == state), None):
                twin.append(profile.name)
            elif state.loaded or state.config:
                alike.append((state, [profile.name]))
        found += [_plugin(spec, state, names) for state, names in alike]
    return found


def take_over(settings_file: SettingsFile, plugin: OldPlugin) -> Settings:
    """Copy a plugin's settings into Cardkeep's, leaving DSH's files. Ask the person first."""
    return settings_file.update(**plugin.settings)


def _state_in(spec: _PluginSpec, home: Path, profile: Path) -> _ProfileState:
    """Read a plugin's state in a profile, applying the files in the order in which DSH does."""
    mark = spec.name.removeprefix("dsh-")
    bundles = _load(profile / "package.json", json.loads)
    for key in ("dsh", "profile", "bundles"):
        bundles = _mapping(bundles).get(key)
    state, ids = _ProfileState(loaded=mark in str(bundles)), []
    for patch in (profile / PATCH_FILE, home / PATCH_FILE):
        for row, inserted in _rows(_load(patch, load_yaml), inserted=False):
            if mark in f"{row.get('id')} {row.get('name')}" or row.get("id", "") in ids:
                ids.append(row.get("id"))
                state.loaded |= inserted
                state.disabled = bool(row.get("disabled", state.disabled))
                state.config = _mapping(row.get("config", state.config))
    # Until DSH 0.2 the settings page wrote here.
    for section, values in _mapping(_load(home / "settings.yaml", load_yaml)).items():
        if mark in str(section):
            state.config = state.config | _mapping(values)
    return state


def _rows(rows: Any, *, inserted: bool) -> Iterator[tuple[dict[str, Any], bool]]:
    for row in map(_mapping, rows if isinstance(rows, list) else ()):
        yield row, inserted
        if not inserted:
            yield from _rows(row.get("insert"), inserted=True)


def _plugin(spec: _PluginSpec, state: _ProfileState, profiles: list[str]) -> OldPlugin:
    settings, skipped = {}, []
    for old, new in spec.keys.items():
        value = state.config.get(old, "")
        value = value.strip().strip("\"'") if isinstance(value, str) else value
        try:
            if value != "":
                settings[new] = getattr(parse_settings({new: value}), new)
        except Invalid:
            skipped.append(old)
    if "vault" not in settings:  # The plugin synced its own vault, and no other.
        settings.pop("sync_enabled", None)
    clash = Message.of(
        "{plugin} and Cardkeep both offer {names}. DSH keeps one of each name, so some calls "
        "would pass Cardkeep by. Switch {plugin} off in DSH's plugin settings, or remove it.",
        plugin=spec.name,
        names=spec.taken_names,
    )
    active = state.loaded and not state.disabled
    return OldPlugin(spec.name, profiles, settings, skipped, clash if active else None)


def _load(path: Path, parse: Callable[[str], Any]) -> Any:
    with suppress(CardkeepError), parsing(path):
        return parse(decode(read(path) or b""))
    return None


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
