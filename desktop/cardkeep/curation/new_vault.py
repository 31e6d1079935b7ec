"""The first start: creating a vault, looking at a folder before it is one, and first memories."""

import os
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from cardkeep.context.statements import Statements
from cardkeep.core.access import Access
from cardkeep.core.actor import is_agent_name
from cardkeep.core.indexed_layout.dialect import DOMAINS
from cardkeep.errors import Invalid, IoFailure
from cardkeep.notes.roles import Role
from cardkeep.system.resource_files import resource
from cardkeep.vault.folder import Folder
from cardkeep.vault.layout import ASSETS, STANDARD_KINDS, TRASH, Layout


class Arrival(NamedTuple):
    """A card that an agent has just written."""

    path: str
    title: str
    text: str
    client: str
    time: float


def arrivals(access: Access, since: float, most: int) -> list[Arrival]:
    """The latest cards that agents have written since a POSIX time, newest first."""
    found: dict[str, Arrival] = {}
    for change in access.vault.history.changes(since=since):
        if is_agent_name(change.client) and not change.undone and len(found) < most:
            entries = filter(None, map(access.catalog.get, change.paths))
            if entry := next((entry for entry in entries if entry.is_live), None):
                text = access.vault.service(Statements).of(access, entry).text
                time = datetime.fromisoformat(change.time).timestamp()
                arrival = Arrival(entry.path, entry.title, text, change.client, time)
                found.setdefault(entry.path, arrival)
    return list(found.values())


def start_vault(root: Path, *, indexed: bool, language: str) -> None:
    """Lay out a new or empty folder. `language` is a folder of resources/templates."""
    try:
        root.mkdir(parents=True, exist_ok=True)
        if any(not file.name.startswith(".") for file in root.iterdir()):
            raise Invalid("{path} is not empty. Choose a new folder.", path=str(root))
        for name in DOMAINS if indexed else STANDARD_KINDS:
            (root / name).mkdir()
        seed = resource(f"templates/{language}")
        for file in seed.rglob("*.md") if indexed else ():
            copy = root / file.relative_to(seed)
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(file.read_bytes())
    except OSError as error:
        raise IoFailure.because(error, str(root)) from error


def top_folders(root: str) -> list[str]:
    """The folders that can hold cards. Raises `NoVault`."""
    folder = Folder(Path(os.path.expanduser(root.strip().strip('"'))))
    folder.identity()
    return [name for name in folder.subfolders() if name[0] != "." and name not in (ASSETS, TRASH)]


def proposed_memory_folder(root: str) -> str:
    """`Memory` for a vault that has the person's own notes and no kind folder, and else ""."""
    folder = Folder(Path(os.path.expanduser(root.strip().strip('"'))))
    layout = Layout.of(folder, "auto", "")
    if layout.indexed or any(map(layout.is_for_memories, folder.subfolders())):
        return ""
    has_notes = any(layout.role(path) is Role.CARD for path, _ in folder.walk("", {}))
    return "Memory" if has_notes else ""
