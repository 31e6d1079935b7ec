"""What is particular to Claude Code's own memory: its folders, index files, dates and projects.

It keeps one folder for each repository, `projects/SLUG/memory`. SLUG is the repository's path with
a dash for each character that is not an ASCII letter or digit.
"""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from cardkeep.importing.records import ImportRecord, ImportSource
from cardkeep.notes.note import Note
from cardkeep.notes.values import as_day

_INDEX = "MEMORY.md"
_TYPES = ("user", "feedback", "project", "reference")
_INDEX_LINE = re.compile(r"[-*] +\[[^\n]*?\]\([^)\n]+\.md\)|#+ |$")
_MEMORY_FOLDER = re.compile(r"/projects/(?:[A-Za-z]-)?-[A-Za-z0-9-]*/memory$")
_LONGEST_SLUG = 200
"""A longer one is cut there, and gets a hash."""
_FIRST_LINES = 50


def memory_folders(projects: Path) -> list[Path]:
    """The folders in Claude Code's `projects` that hold memories. Empty for any other folder."""
    notes = projects.glob("*/memory/*.md") if projects.name == "projects" else ()
    return sorted(filter(_is_memory_folder, {note.parent for note in notes}))


def interpret(source: ImportSource) -> None:
    """Leave out the index files of a source that is Claude Code's, and date and place the rest."""
    root, folder_of = source.root.root, cache(_working_directory)

    @cache
    def memory_above(folder: str) -> Path | None:
        return next(filter(_is_memory_folder, (root / folder, *(root / folder).parents)), None)

    indexed = {posixpath.dirname(r.file) for r in source.records if _type(r.note) in _TYPES}
    records = []
    for record in source.records:
        memory = memory_above(posixpath.dirname(record.file))
        if _is_index(record) and (memory or posixpath.dirname(record.file) in indexed):
            continue
        if memory:
            # What is about the user holds in every project.
            cwd = "" if _type(record.note) == "user" else folder_of(memory.parent)
            slug = f"{memory.parent.name}/memory"
            folder = record.folder.replace(slug, "", 1).strip("/")
            record = replace(record, cwd=cwd, folder=folder)
        if day := as_day(str(_metadata(record.note).get("modified", ""))):
            record = replace(record, day=day.isoformat())
        records.append(record)
    source.records = records


def _is_memory_folder(folder: Path) -> bool:
    """Whether it is Claude Code's, told by its path's end, as a variable can put it anywhere."""
    return bool(_MEMORY_FOLDER.search(folder.as_posix()))


def _metadata(note: Note) -> dict[str, Any]:
    metadata = note.value("metadata")
    return metadata if isinstance(metadata, dict) else {}


def _type(note: Note) -> str:
    """The memory's type, or "" if the note is not one of Claude Code's."""
    metadata = _metadata(note)
    if not (note.prop("name") and note.prop("description")):
        return ""
    fallback = "project" if metadata.get("node_type") == "memory" else ""
    return str(metadata.get("type") or note.prop("type") or fallback)


def _is_index(record: ImportRecord) -> bool:
    """Whether the note only lists the others. One with text of its own is a memory too."""
    lines = record.note.body.splitlines()
    return posixpath.basename(record.file) == _INDEX and all(
        _INDEX_LINE.match(line.strip()) for line in lines
    )


def _working_directory(project: Path) -> str:
    """The folder that a slug stands for, or "" if none fits or several do."""
    slug = project.name
    named = (cwd for cwd in _transcript_folders(project) if _fits(cwd, slug))
    if cwd := next(named, ""):
        return cwd
    drive = re.match(r"([A-Za-z])--", slug)
    found = list(_folders_called(Path(f"{drive[1]}:\\" if drive else "/"), slug))
    return str(found[0]) if len(found) == 1 else ""


def _transcript_folders(project: Path) -> Iterator[str]:
    for transcript in sorted(project.glob("*.jsonl")):
        with suppress(OSError), transcript.open("rb") as lines:
            for line in islice(lines, _FIRST_LINES):
                with suppress(ValueError, KeyError, TypeError, RecursionError):
                    yield str(json.loads(line)["cwd"])


def _folders_called(folder: Path, slug: str) -> Iterator[Path]:
    """The folders below this one that have the slug. Transcripts are deleted after a month."""
    with suppress(OSError):
        for child in folder.iterdir():
            if _fits(str(child), slug) and os.path.isdir(child):
                yield child
            elif slug.startswith(f"{_slug(str(child))}-"):
                yield from _folders_called(child, slug)


def _fits(path: str, slug: str) -> bool:
    return _slug(path)[:_LONGEST_SLUG] == slug[:_LONGEST_SLUG]


def _slug(path: str) -> str:
    # JavaScript counts a character beyond the first plane twice.
    return re.sub(r"[^A-Za-z0-9]", lambda c: "--" if ord(c[0]) > 0xFFFF else "-", path)
