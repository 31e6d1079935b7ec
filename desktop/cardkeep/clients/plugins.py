"""The plugins that Cardkeep copies into an agent's folder."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardkeep.clients.files import read
from cardkeep.errors import IoFailure
from cardkeep.system.home import write_whole
from cardkeep.system.resource_files import resource


@dataclass(frozen=True)
class Plugin:
    """A plugin's scripts, and a file beside them that says how to start Cardkeep.

    They are a copy, so that the agent still starts after Cardkeep has been moved or uninstalled.
    """

    source: str
    """Its folder among the resources."""
    launch_file: Path
    launch: dict[str, Any]

    @property
    def folder(self) -> Path:
        return self.launch_file.parent

    @property
    def paths(self) -> list[Path]:
        return [path for path, _ in self._files()]

    @property
    def is_current(self) -> bool:
        return all(read(path) == data for path, data in self._files())

    def install(self) -> list[Path]:
        """Copy the files, and return those that changed."""
        due = {path: data for path, data in self._files() if read(path) != data}
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            for path, data in due.items():
                write_whole(path, data, 0o644)
        except OSError as error:
            raise IoFailure.because(error, str(self.folder)) from error
        return list(due)

    def uninstall(self) -> list[Path]:
        """Delete the files, and return those that were there."""
        try:
            present = [path for path in self.paths if path.exists()]
            for path in present:
                path.unlink()
            if present and not self.folder.is_symlink() and not any(self.folder.iterdir()):
                self.folder.rmdir()
        except OSError as error:
            raise IoFailure.because(error, str(self.folder)) from error
        return present

    def _files(self) -> Iterator[tuple[Path, bytes]]:
        for source in sorted(resource(self.source).glob("*js")):
            yield self.folder / source.name, source.read_bytes()
        yield self.launch_file, json.dumps(self.launch, indent=2).encode()
