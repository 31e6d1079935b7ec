"""The folders of the agents whose configuration Cardkeep edits and whose transcripts it reads."""

import os
from pathlib import Path


def folder_from_env(variable: str, default: str) -> Path:
    """The folder that an environment variable names, or else `default` in the home folder."""
    return Path(os.environ.get(variable) or Path.home() / default).expanduser().absolute()


def claude_code_folder() -> Path:
    return folder_from_env("CLAUDE_CONFIG_DIR", ".claude")


def codex_home() -> Path:
    return folder_from_env("CODEX_HOME", ".codex")


def dsh_home() -> Path:
    return Path(os.environ.get("DSH_HOME", "").strip() or "~/.dsh").expanduser().absolute()


def gemini_folder() -> Path:
    return folder_from_env("GEMINI_CLI_HOME", "") / ".gemini"


def opencode_data_folder() -> Path:
    """Where OpenCode keeps its data. It follows the XDG rules on every system."""
    return folder_from_env("XDG_DATA_HOME", ".local/share") / "opencode"
