"""The folders that a search's `folder` means."""

from contextlib import suppress

from cardkeep.core.access import Access
from cardkeep.core.card_paths import CREDENTIALS, folder_for, spelled_folder
from cardkeep.core.indexed_layout.dialect import DOMAINS
from cardkeep.errors import Invalid, NotFound, Protected
from cardkeep.notes.names import fold
from cardkeep.notes.secrets import mask

_MOST_NAMED = 30


def folders_meant(access: Access, name: str) -> list[str]:
    """The folder at that path, and the one that a save with that `kind` goes to. None for all."""
    path = access.folder.relative(name.strip()) if name.strip("/ ") else "."
    if path == ".":
        return []
    layout = access.layout
    found = [folder for folder in [spelled_folder(access, path)] if _exists(access, folder)]
    is_kind = not layout.indexed or fold(path.partition("/")[0]) in (*DOMAINS, CREDENTIALS)
    if is_kind and (not found or layout.memory_folder):
        with suppress(Protected, Invalid):
            folder = folder_for(access, path)
            # A standard kind is known before anything has been saved as it.
            if _exists(access, folder) or layout.is_for_memories(folder):
                found.append(folder)
    if not found:
        raise NotFound(
            "There is no folder {name}. The folders are: {folders}.",
            name=mask(name)[:100],
            folders="; ".join(_real_folders(access, path)) or "-",
        )
    return found


def _exists(access: Access, folder: str) -> bool:
    is_there = access.catalog.has_folder(folder) or access.folder.is_folder(folder)
    return is_there and not access.hides(folder)


def _real_folders(access: Access, path: str) -> list[str]:
    """The folders with cards to see: those that end in the same name, then from the top down."""
    folders: set[str] = set()
    for folder in access.catalog.folders():
        if any(e.is_live and access.listable(e) for e in access.catalog.entries_in(folder)):
            while folder and folder not in folders:
                folders.add(folder)
                folder = folder.rpartition("/")[0]
    end = "/" + fold(path.rpartition("/")[2])
    return sorted(folders, key=lambda f: (not fold(f).endswith(end), f.count("/"), f))[:_MOST_NAMED]
