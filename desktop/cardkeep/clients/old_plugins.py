"""The three DSH plugins that Cardkeep replaces: finding them, and taking over their settings."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from cardkeep.clients.dsh import PATCH_FILE, dsh_home, load_yaml
from cardkeep.clients.files import parsing, read
from cardkeep.errors import CardkeepError, Invalid, Message
from cardkeep.notes.text import decode
from cardkeep.settings import Settings, SettingsFile, parse_settings


@dataclass(frozen=True)
class _Kind:
    name: str
    taken_names: str
    keys: dict[str, str]


_KINDS = (
    _Kind(
        "viya-memory",
        "memory_save, memory_search, memory_read, memory_update, memory_link, memory_forget, "
        "memory_stats",
        {"library": "vault", "userFile": "user_file", "softLimit": "soft_limit"}
        | {"hardLimit": "hard_limit", "searchBudget": "search_budget"}
        | {"sensitiveScan": "sensitive_scan"},
    ),
    _Kind(
        "dsh-memory-vault",
        "memory_search, memory_write, memory_health, memory_maintain",
        {"vault": "vault", "searchLimit": "search_limit", "maxExcerpt": "max_excerpt"}
        | {"promptOrder": "prompt_order", "syncEnabled": "sync_enabled"}
        | {"syncIntervalSeconds": "sync_interval_seconds"},
    ),
    _Kind(
        "dsh-simple-memory",
        "/memory",
        {"directory": "memory_directory", "projectSources": "project_sources"}
        | {"reminders": "reminders", "proactive": "proactive"}
        | {"maxContextBytes": "max_context_bytes"},
    ),
)


class OldPlugin(msgspec.Struct, frozen=True):
    name: str
    profiles: list[str]
    """The DSH profiles in which it has these settings."""
    settings: dict[str, Any]
    """Under Cardkeep's keys, and all valid."""
    skipped: list[str]
    """Its keys whose values Cardkeep cannot use."""
    clash: Message | None
    """None if it is switched off or removed, and only its settings are left."""

    def changes(self, current: Settings) -> dict[str, Any]:
        """What taking over would change. An offer is due while this is not empty."""
        return {k: value for k, value in self.settings.items() if getattr(current, k) != value}


@dataclass
class _Trace:
    loaded: bool = False
    disabled: bool = False
    config: dict[str, Any] = field(default_factory=dict)


def find_old_plugins() -> list[OldPlugin]:
    """A file that cannot be read is passed over: DSH does not start with it either."""
    home = dsh_home()
    profiles = sorted(path.parent for path in home.glob("profiles/*/package.json"))
    found = []
    for kind in _KINDS:
        alike: list[tuple[_Trace, list[str]]] = []
        for profile in profiles or [home / "profiles" / "web"]:
            trace = _trace(kind, home, profile)
            if twin := next((names for other, names in alike if other == trace), None):
                twin.append(profile.name)
            elif trace.loaded or trace.config:
                alike.append((trace, [profile.name]))
        found += [_plugin(kind, trace, names) for trace, names in alike]
    return found


def take_over(settings_file: SettingsFile, plugin: OldPlugin) -> Settings:
    """Only once the person has agreed. DSH's files stay as they are."""
    return settings_file.update(**plugin.settings)


def _trace(kind: _Kind, home: Path, profile: Path) -> _Trace:
    """The layers in the order in which DSH applies them."""
    mark = kind.name.removeprefix("dsh-")
    bundles = _load(profile / "package.json", json.loads)
    for key in ("dsh", "profile", "bundles"):
        bundles = _mapping(bundles).get(key)
    trace, ids = _Trace(loaded=mark in str(bundles)), []
    for patch in (profile / PATCH_FILE, home / PATCH_FILE):
        for row, inserted in _rows(_load(patch, load_yaml), inserted=False):
            if mark in f"{row.get('id')} {row.get('name')}" or row.get("id", "") in ids:
                ids.append(row.get("id"))
                trace.loaded |= inserted
                trace.disabled = bool(row.get("disabled", trace.disabled))
                trace.config = _mapping(row.get("config", trace.config))
    # Until DSH 0.2 the settings page wrote here.
    for section, values in _mapping(_load(home / "settings.yaml", load_yaml)).items():
        if mark in str(section):
            trace.config = trace.config | _mapping(values)
    return trace


def _rows(rows: Any, *, inserted: bool) -> Iterator[tuple[dict[str, Any], bool]]:
    for row in map(_mapping, rows if isinstance(rows, list) else ()):
        yield row, inserted
        if not inserted:
            yield from _rows(row.get("insert"), inserted=True)


def _plugin(kind: _Kind, trace: _Trace, profiles: list[str]) -> OldPlugin:
    settings, skipped = {}, []
    for old, new in kind.keys.items():
        value = trace.config.get(old, "")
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
        plugin=kind.name,
        names=kind.taken_names,
    )
    active = trace.loaded and not trace.disabled
    return OldPlugin(kind.name, profiles, settings, skipped, clash if active else None)


def _load(path: Path, parse: Callable[[str], Any]) -> Any:
    with suppress(CardkeepError), parsing(path):
        return parse(decode(read(path) or b""))
    return None


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
