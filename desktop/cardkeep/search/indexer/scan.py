"""Comparing a folder with a catalog, by the files' stamps alone."""

import sys

import msgspec

from cardkeep.errors import IoFailure, Message
from cardkeep.notes.names import has_md
from cardkeep.search.catalog import Catalog
from cardkeep.vault.folder import Folder


class FolderScan(msgspec.Struct):
    """What one walk through a folder found."""

    differing: list[str] = msgspec.field(default_factory=list)
    """The files that are new, changed or gone."""
    skipped: dict[str, Message] = msgspec.field(default_factory=dict)
    """What could not be walked, and why."""
    files: int = 0
    cut_short: bool = False
    """Whether the walk stopped at a limit."""


def scan(
    folder: Folder,
    catalog: Catalog,
    top: str,
    *,
    most_files: int = sys.maxsize,
    most_notes: int = sys.maxsize,
) -> FolderScan:
    """Walk the subfolder `top`, or everything if that is empty. Raises `CardkeepError`."""
    known = {entry.path: entry.stamp for entry in catalog.entries_under(f"{top}/" if top else "")}
    found, notes = FolderScan(), 0
    present = not top or folder.is_folder(top)
    for path, stamp in folder.walk(top, found.skipped) if present else ():
        found.files += 1
        if has_md(path):
            notes += 1
        if found.files > most_files or notes > most_notes:
            found.cut_short = True
            break
        if known.pop(path, None) != stamp:
            found.differing.append(path)
    folder.identity()  # A folder that has just vanished is not an empty one.
    if "" in found.skipped:
        raise IoFailure.saying(found.skipped[""])
    found.differing += known
    return found
