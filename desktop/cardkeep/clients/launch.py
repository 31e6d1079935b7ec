"""How an agent starts this installation of Cardkeep."""

import os
import re
import shlex
import sys
from dataclasses import dataclass
from typing import Any

from cardkeep.system.home import Home, own_command


@dataclass(frozen=True)
class Launch:
    """The command lines with which an agent starts Cardkeep, for one home and vault."""

    home: str
    """Empty while Cardkeep uses the system's folders."""
    vault: str
    """Empty for the vault in the settings."""

    @classmethod
    def of(cls, home: Home, vault: str = "") -> "Launch":
        return cls(str(home.data) if os.environ.get("CARDKEEP_HOME") else "", vault)

    @property
    def server(self) -> dict[str, Any]:
        """The stdio entry that MCP clients share."""
        environment = {"env": {"CARDKEEP_HOME": self.home}} if self.home else {}
        return program_and_arguments(self._command("mcp")) | environment

    @property
    def server_without_spaces(self) -> dict[str, Any]:
        """The stdio entry for a client that splits `command` at spaces."""
        words = self._command("mcp")
        if " " in words[0]:
            # Without `call`, cmd would strip the first and the last quote of the line.
            words[:0] = ["cmd", "/c", "call"] if sys.platform == "win32" else ["/usr/bin/env"]
        return self.server | program_and_arguments(words)

    def hook(self, client: str) -> list[str]:
        """The words of a client's hook. The home is an option, as few hooks can set a variable."""
        home = ["--home", self.home] if self.home else []
        return [*self._command("hook"), "--client", client, *home]

    def _command(self, name: str) -> list[str]:
        words = [*own_command(), name]
        if self.vault:
            words += ["--vault", self.vault]
        return words


def program_and_arguments(words: list[str]) -> dict[str, Any]:
    return {"command": words[0], "args": words[1:]}


def shell_line(words: list[str]) -> str:
    """The words as a line for the shell that runs hooks, which on Windows is PowerShell."""
    if sys.platform != "win32":
        return shlex.join(words)
    # PowerShell takes typographic single quotes for the plain one.
    quoted = ("'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'" for word in words)
    return " ".join(["&", *quoted])
