"""Whether an agent waits for the person's trust. Cardkeep reads that state, and never grants it."""

import hashlib
import json
import os
import re
import tomllib
from pathlib import Path

from cardkeep.clients import jsonc
from cardkeep.clients.files import parsing, read_text
from cardkeep.clients.hooks import FoundHook, JsonHooks
from cardkeep.errors import Message


def codex_waits(hooks: JsonHooks, config: Path) -> Message | None:
    """Why Codex skips Cardkeep's hooks, if it does."""
    with parsing(config):
        settings = tomllib.loads(read_text(config))
    if jsonc.value_at(settings, ("features", "hooks")) is False:
        return _switched_off(config)
    # Codex may know its folder by the real path.
    files = (hooks.path, hooks.path.parent.resolve() / hooks.path.name)
    text = read_text(hooks.path)
    for event in hooks.events:
        label = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for found in hooks.written(text, event):
            keys = (f"{file}:{label}:{found.keys[2]}:{found.keys[-1]}" for file in files)
            states = (jsonc.value_at(settings, ("hooks", "state", key)) for key in keys)
            if not any(
                jsonc.value_at(state, ["trusted_hash"]) == _codex_hash(label, found)
                and jsonc.value_at(state, ["enabled"]) is not False
                for state in states
            ):
                return Message.of(
                    "Codex skips Cardkeep's hooks until you trust them. Type /hooks in Codex, "
                    "and trust each one."
                )
    return None


def _codex_hash(event: str, found: FoundHook) -> str:
    """The hash that Codex stores when the person trusts a hook."""
    identity = found.group | {"event_name": event, "hooks": [{"async": False} | found.hook]}
    text = json.dumps(identity, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


def hooks_off(file: Path, *keys: str, when: bool) -> Message | None:
    """That a JSON file switches every hook off, by having the value `when` at `keys`."""
    if jsonc.value_at(jsonc.load(read_text(file)), keys) is when:
        return _switched_off(file)
    return None


def _switched_off(file: Path) -> Message:
    return Message.of(
        "Hooks are switched off in {path}, so the agent gets no reminders.", path=str(file)
    )


def gemini_waits(folder: Path, cwd: str) -> Message | None:
    """That Gemini CLI does not trust `cwd`, or without one, that it trusts no folder at all."""
    settings = jsonc.load(read_text(folder / "settings.json"))
    if jsonc.value_at(settings, ("security", "folderTrust", "enabled")) is False:
        return None
    file = Path(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or folder / "trustedFolders.json")
    with parsing(file):
        rules = jsonc.load(read_text(file))
    trusted = {
        Path(os.path.realpath(Path(path).parent if rule == "TRUST_PARENT" else path)): (
            rule != "DO_NOT_TRUST"
        )
        for path, rule in rules.items()
    }
    if not any(trusted.values()):
        return Message.of(
            "Gemini CLI connects only in folders that you trust, and you have trusted none. "
            "It asks when you start it in one."
        )
    here = Path(os.path.realpath(cwd))
    if not cwd or next((trusted[f] for f in (here, *here.parents) if f in trusted), False):
        return None
    return Message.of(
        "Gemini CLI will not connect in {path}, which you have not trusted. Start it there, and "
        "type /permissions.",
        path=cwd,
    )
