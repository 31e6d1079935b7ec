"""A quick look at the three settings, and the layout, that a handshake depends on.

It checks nothing and guards nothing: `settings.py` does, at four times the cost of a proxy's start.
"""

import json
import os
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardkeep.context.rules import UNAVAILABLE, instructions_for
from cardkeep.limits import MIB
from cardkeep.server.early_answers import Json, stored_tools
from cardkeep.system.home import Home
from cardkeep.system.paths import typed_path
from cardkeep.vault.generated_files import is_indexed


class Glance:
    """What a server would find for a proxy that names the vault `named`, or none."""

    def __init__(self, home: Home, named: str) -> None:
        self.has_vault = self.indexed = self.proactive = False
        with suppress(OSError, ValueError):
            settings = _settings_in(home.settings_file)
            main = typed_path(str(settings.get("vault", "")))
            if not os.path.isdir(named or main):
                return
            self._root = Path(os.path.realpath(named or main))
            is_main = not main or os.path.realpath(main) == str(self._root)
            own = settings if is_main else _own_settings(home, self._root)
            self.indexed = is_indexed(str(own.get("layout", "auto")).strip().lower(), self._read)
            self.proactive = str(settings.get("proactive")).lower() not in ("false", "0")
            self.has_vault = True

    def tools(self) -> list[Json]:
        return stored_tools(indexed=self.indexed)

    def instructions(self) -> str:
        if not self.has_vault:
            return UNAVAILABLE
        return instructions_for(self, indexed=self.indexed)

    def _read(self, path: str) -> bytes:
        if os.path.isfile(self._root / path):
            with suppress(OSError), open(self._root / path, "rb") as file:
                return file.read(MIB)
        return b""


def _settings_in(file: Path) -> dict[str, Any]:
    try:
        data = file.read_bytes()
    except FileNotFoundError:
        return {}
    return tomllib.loads(data.decode(json.detect_encoding(data)))  # By its byte-order mark.


def _own_settings(home: Home, root: Path) -> dict[str, Any]:
    """Those of a second vault, from the store that the register names for it."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        register = json.loads((home.data / "vaults.json").read_bytes())
        for id_, place in register["state"]["vaults"].items():
            if place["path"] == str(root):
                return _settings_in(home.data / "vaults" / id_ / "settings.toml")
    return {}
