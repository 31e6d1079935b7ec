"""The folders and the project that a search's `folder` and `project` mean."""

from contextlib import suppress
from itertools import islice

from cardkeep.core.access import Access
from cardkeep.core.card_paths import CREDENTIALS, folder_for, spelled_folder
from cardkeep.core.indexed_layout.dialect import DOMAINS
from cardkeep.core.projects import Projects
from cardkeep.errors import Invalid, Message, NotFound, Protected
from cardkeep.notes.names import fold
from cardkeep.notes.secrets import mask
from cardkeep.search.index import IndexDamaged
from cardkeep.search.labels import project_label
from cardkeep.search.query import Query
from cardkeep.search.snapshot import Scope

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


def project_warnings(access: Access, query: Query) -> list[Message]:
    """A warning if `project` names another that has no memories, which may be a slip."""
    if not (query.only_project and access.complete) or query.project == access.workplace.detected:
        return []
    words, scope = access.vault.indexes.words, Scope.outside(query.hidden)

    def has_memories(project: str) -> bool:
        return words.read(lambda cards: cards.has_label(project_label(project), scope))

    with suppress(IndexDamaged):  # The next search mends that.
        if not has_memories(access.project):
            known = filter(has_memories, sorted(access.vault.service(Projects).names()))
            return [
                Message.of(
                    "That project has no memories. The projects are: {projects}.",
                    projects="; ".join(islice(known, _MOST_NAMED)) or "-",
                )
            ]
    return []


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
