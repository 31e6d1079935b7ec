"""Previewing an import, and making it as one change."""

import os
from pathlib import Path

from cardkeep.core.access import Access
from cardkeep.core.changes import wait_for_complete_index
from cardkeep.core.requests import Import
from cardkeep.errors import Conflict, Invalid, NotFound
from cardkeep.importing.applying import apply_plan, giving_way
from cardkeep.importing.folders import is_markdown, read_notes
from cardkeep.importing.graph import read_graph
from cardkeep.importing.planning import ImportPlan
from cardkeep.importing.records import ImportSource, Progress
from cardkeep.importing.results import Imported, State
from cardkeep.system.paths import inside
from cardkeep.vault.folder import Folder, has_dot_part
from cardkeep.vault.writer import FileChanged

_PLANS = 3


class Cancelled(Exception):
    """The error that a `progress` function raises to stop an import, which changes nothing."""


def import_memories(access: Access, request: Import, progress: Progress | None = None) -> Imported:
    """The preview, or with `confirm` the import. `progress` is called for every record."""
    progress = giving_way(access, progress or access.progress)
    source = _read(access, request.source, progress)
    if request.confirm:
        with access.vault.writer.large_lock:  # Two at once would not see each other's records.
            return _imported(access, request, source, progress)
    plan = _planned(access, request, source, progress)
    return _result("preview" if plan.edits else "unchanged", source, plan)


def _read(access: Access, given: str, progress: Progress) -> ImportSource:
    if "\0" in given or not os.path.isabs(given):
        raise Invalid("The source must be the full path of a file or folder.")
    place, vault = Path(os.path.realpath(given)), access.folder.root
    screens = access.settings.sensitive_scan
    if not os.path.exists(place):
        raise NotFound("There is no file or folder {path}.", path=given)
    if not place.is_dir() and not is_markdown(place.name):
        return read_graph(Folder(place.parent), place.name, screens, progress)
    if (path := inside(place, vault)) and (path == "." or not has_dot_part(path)):
        raise Invalid("{path} is part of the vault already.", path=given)
    return read_notes(place, vault, screens, progress)


def _planned(
    access: Access, request: Import, source: ImportSource, progress: Progress
) -> ImportPlan:
    """Plan the import without the writer's lock, so that saves go on."""
    wait_for_complete_index(access)  # Or it would miss titles that are taken.
    return ImportPlan(access.renewed(), source, request.kind, request.again, progress)


def _imported(
    access: Access, request: Import, source: ImportSource, progress: Progress
) -> Imported:
    """Plan and apply, and plan again if a save has taken one of the names or cards meanwhile."""
    for _ in range(_PLANS):
        plan = _planned(access, request, source, progress)
        if not plan.edits:
            return _result("unchanged", source, plan)
        if request.version not in ("", plan.version):
            raise Conflict(
                "The source or the vault has changed since the preview. Preview it again."
            )
        try:
            return _result("imported", source, plan, apply_plan(access, plan, progress))
        except FileChanged as error:
            changed = error
            access.vault.indexer.mark_dirty([str(error.message.facts["path"])])
    raise changed


def _result(
    state: State, source: ImportSource, plan: ImportPlan, change: int | None = None
) -> Imported:
    created = sum(1 for card in plan.cards if card.action == "created")
    return Imported(
        state,
        source.format,
        plan.folder,
        created,
        len(plan.cards) - created,
        plan.known,
        plan.deleted,
        len(plan.images),
        plan.cards,
        plan.skipped,
        plan.warnings,
        plan.version,
        change,
    )
