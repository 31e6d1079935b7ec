"""Cardkeep's own folders, private to the user. The stdio proxy imports this, so it is light."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


class Home:
    """The folders for settings, history, index and logs: all in `folder`, or the system's own."""

    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or (_windows_folder() if sys.platform == "win32" else None)
        if folder:
            self.config = self.data = folder
            self.cache, self.logs = folder / "cache", folder / "logs"
        else:
            from platformdirs import PlatformDirs

            folders = PlatformDirs("cardkeep", appauthor=False)
            self.config, self.data = folders.user_config_path, folders.user_data_path
            self.cache, self.logs = folders.user_cache_path, folders.user_log_path
        self.settings_file = self.config / "settings.toml"
        self.endpoint_file = self.data / "endpoint.json"
        self.ipc_file = self.data / "link.json"

    @classmethod
    def from_environment(cls) -> "Home":
        folder = os.environ.get("CARDKEEP_HOME")
        return cls(Path(folder).expanduser().absolute() if folder else None)

    def create(self) -> None:
        for folder in (self.config, self.data, self.cache, self.logs):
            private_folder(folder)


def folder_outside_app_data() -> Path:
    """Where the files belong on Windows.

    What a packaged app such as Claude Desktop, or any program that it starts, creates under AppData
    goes to a copy that only they see. Cardkeep would then have two histories and two owners.
    """
    return Path.home() / ".local" / "share" / "cardkeep"


def _windows_folder() -> Path:
    """The folder outside AppData, unless Cardkeep 0.1's folder is still the one in use."""
    if ((usual := folder_outside_app_data()) / "settings.toml").exists():
        return usual
    from platformdirs import user_data_path

    former = user_data_path("cardkeep", appauthor=False)
    return (
        former if any((former / name).exists() for name in ("settings.toml", "vaults")) else usual
    )


def private_folder(folder: Path) -> Path:
    if not folder.is_dir():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _shut_others_out(folder)
    return folder


def _shut_others_out(path: Path) -> None:
    """Do on Windows what a mode does elsewhere. The user's profile is private already."""
    if sys.platform == "win32" and not path.is_relative_to(os.path.expanduser("~")):
        from cardkeep.system.windows_files import make_private

        with suppress(OSError):  # FAT has no access lists.
            make_private(str(path))


def write_whole(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Replace a file outside the vault so that a reader or a crash never meets half of it."""
    path = path.resolve()  # A file that is a link into the user's dotfiles stays one.
    draft = path.with_name(f".{path.name}.{os.getpid()}.new")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if not mode & 0o077:
                _shut_others_out(draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: draft.replace(path))
    finally:
        draft.unlink(missing_ok=True)


def remove(path: Path) -> None:
    patiently(lambda: path.unlink(missing_ok=True))


def patiently(change: Callable[[], object]) -> None:
    """Run a rename or a deletion, retrying for a second on Windows.

    Windows refuses both while a reader or a virus scanner has the file open.
    """
    for _ in range(20 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            change()
            return
        time.sleep(0.05)
    change()


def own_command(*, windowed: bool = False) -> list[str]:
    """The command that starts this installation of Cardkeep, today and after an upgrade.

    Windows has two programs. Agents and workers need the one with standard input and output, and
    the tray needs the `windowed` one, which opens no console.
    """
    program = Path(sys.executable)  # Unresolved: a virtual environment's Python is a link.
    if sys.platform == "win32":
        twin = program.with_stem(program.stem.removesuffix("w") + ("w" if windowed else ""))
        program = twin if twin.exists() else program
    # -P keeps the working directory, which may be anybody's project, off the import path.
    return [str(program), *([] if getattr(sys, "frozen", False) else ["-P", "-m", "cardkeep"])]
