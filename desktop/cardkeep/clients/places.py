"""Where other programs keep their configuration."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from cardkeep.system.agent_folders import folder_from_env


def app_config_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    if sys.platform == "win32":
        return folder_from_env("APPDATA", "AppData/Roaming")
    return xdg_config_folder()


def xdg_config_folder() -> Path:
    return folder_from_env("XDG_CONFIG_HOME", ".config")


def existing(places: Iterable[Path]) -> list[Path]:
    """The places that exist, or else the first."""
    places = list(places)
    return [place for place in places if os.path.exists(place)] or places[:1]


def claude_desktop_folder() -> Path:
    """Claude Desktop's folder. On Windows, its MSIX package has a private roaming folder."""
    packages = folder_from_env("LOCALAPPDATA", "AppData/Local") / "Packages"
    packaged = sorted(packages.glob("Claude_*/LocalCache/Roaming/Claude"))
    return packaged[0] if packaged else app_config_folder() / "Claude"


def cline_folders() -> list[Path]:
    """The folders of Cline's command line, and of its extension in each editor."""
    extensions = app_config_folder().glob("*/User/globalStorage/saoudrizwan.claude-dev")
    own = folder_from_env("CLINE_DIR", ".cline")
    return [f / "data" if f == own else f for f in existing([own, *sorted(extensions)])]


def zed_folder() -> Path:
    return app_config_folder() / "Zed" if sys.platform == "win32" else xdg_config_folder() / "zed"
