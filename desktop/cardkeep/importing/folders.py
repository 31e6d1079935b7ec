"""Reading a folder of Markdown: a basic-memory project, Claude Code's memory, or any other."""

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from cardkeep.core.card_paths import CREDENTIALS
from cardkeep.core.screening import one_line
from cardkeep.errors import CardkeepError, Invalid, IoFailure, Message
from cardkeep.importing import claude_code
from cardkeep.importing.records import (
    ImportRecord,
    ImportSource,
    Progress,
    Remark,
    check_count,
    relation_from,
    secret_in,
)
from cardkeep.notes.links import WIKILINK, Relation
from cardkeep.notes.markdown import outline
from cardkeep.notes.names import in_credentials, stem_of
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.values import as_day
from cardkeep.vault.folder import Folder, has_text_name
from cardkeep.vault.layout import TRASH

# basic-memory's typed relation: a list item of one word or a quoted phrase, a link, and a context.
_RELATION = re.compile(
    r"^[ \t]*+(?:[-*+]|\d{1,9}[.)])[ \t]++"
    r"""(?:"(?P<double>[^"\n]++)"|'(?P<single>[^'\n]++)'|(?P<word>[^\s\[\]!]++))[^\S\n]*+"""
    rf"{WIKILINK.pattern}[^\S\n]*+(?:[(（](?P<context>.*)[)）][^\S\n]*+)?$",
    re.M,
)
_CATEGORY = re.compile(r"(?<=- )\[([^\[\]\n]{1,40})\](?= )")


def is_markdown(name: str) -> bool:
    return name.lower().endswith((".md", ".markdown"))


def read_notes(place: Path, vault: Path, screens: bool, progress: Progress) -> ImportSource:
    """Read a folder or one note. With `screens`, notes that hold a secret are skipped."""
    source = ImportSource("markdown", Folder(place if place.is_dir() else place.parent))
    tops = claude_code.memory_folders(place) or [place]
    found = (file for top in tops for file in _files(source, top, vault))
    files = sorted(found) if place.is_dir() else [place.name]
    source.attachments = [file for file in files if not is_markdown(file)]
    notes = [file for file in files if is_markdown(file)]
    if not notes:
        raise Invalid(
            "{path} holds no Markdown files. For the MCP memory server, give its .jsonl file.",
            path=str(place),
        )
    for done, file in enumerate(notes, 1):
        progress("reading", done, len(notes))
        try:
            _read_note(source, file, screens)
        except CardkeepError as error:
            source.skip(file, 1, error.message)
    claude_code.interpret(source)
    if any(_is_basic_memory(record.note) for record in source.records):
        source.format = "basic-memory"
        source.records = list(map(_with_relations, source.records))
    return source


def _files(source: ImportSource, start: Path, vault: Path) -> Iterator[str]:
    root = source.root.root
    trouble: dict[str, Message] = {}

    def failed(error: OSError) -> None:
        path = Path(error.filename).relative_to(root).as_posix()
        trouble[path] = IoFailure.because(error, path).message

    notes = 0
    for top, folders, names in os.walk(start, onerror=failed):
        prefix = Path(top).relative_to(root).as_posix()
        kept = set()
        for name in (name for name in folders + names if name[0] != "."):
            path, place = posixpath.normpath(f"{prefix}/{name}"), Path(top, name)
            if not has_text_name(path, trouble) or place == vault:
                continue
            if os.path.islink(place):
                trouble[path] = Message.of("{path} is a link, which is not followed.", path=path)
            elif path == TRASH:
                trouble[path] = Message.of("{path} holds deleted cards.", path=path)
            elif os.path.isdir(place):
                kept.add(name)
            else:
                if is_markdown(name):
                    notes += 1
                    check_count(notes)
                yield path
        folders[:] = kept
    for path, reason in trouble.items():
        source.skip(path, 1, reason)


def _read_note(source: ImportSource, file: str, screens: bool) -> None:
    read = source.root.read(file)
    note = parse_note(read.data, file)
    if note.problem:
        source.skip(file, note.problem.line or 1, note.problem.message)
    elif screens and (secret := _secret(note)):
        source.skipped.append(secret)
    elif not note.body and not note.properties:
        source.skip(file, 1, Message.of("{path} is empty.", path=file))
    elif not (title := _title(note)):
        source.skip(file, 1, Message.of("{path} has no usable title.", path=file))
    else:
        changed = as_day(note.prop("modified")) or date.fromtimestamp(max(read.status.st_mtime, 0))
        # Notes that are credentials only by their folder's name must land in such a folder.
        guard = CREDENTIALS if in_credentials(f"{source.root.root.as_posix()}/") else ""
        record = ImportRecord(
            file,
            1,
            origin=(source.root.root / file).as_posix(),
            title=title,
            note=parse_note(note.lf_text.encode(), file),
            folder=posixpath.join(guard, posixpath.dirname(file)),
            names=note.aliases,
            day=changed.isoformat(),
        )
        source.records.append(record)


def _secret(note: Note) -> Remark | None:
    # In basic-memory's `- [password] value`, the category is the label.
    labelled = _CATEGORY.sub(r"\1:", note.lf_text)
    texts = dict.fromkeys((note.lf_text, labelled, note.path))
    return next(filter(None, (secret_in(text, note.path) for text in texts)), None)


def _title(note: Note) -> str:
    """The note's title, or "" if none is usable.

    Claude Code calls it `name`, and writes a `description` beside it.
    """
    name = note.prop("name") if note.prop("description") else ""
    stem = posixpath.splitext(stem_of(note.path + ".md"))[0]
    try:
        return one_line("title", note.prop("title") or name or stem)
    except CardkeepError:
        return ""


def _is_basic_memory(note: Note) -> bool:
    """Whether the note has at least two signs of basic-memory.

    One is not enough: its permalinks can be switched off, and a published site has them too.
    """
    signs = (note.prop("permalink"), note.prop("type"), "\n## Relations" in note.lf_text)
    return sum(1 for sign in signs if sign) > 1


def _with_relations(record: ImportRecord) -> ImportRecord:
    # A permalink starts with the project's name, which a link may leave out.
    permalink = record.note.prop("permalink")
    names = (*record.names, *filter(None, (permalink, permalink.partition("/")[2])))
    return replace(record, names=names, relations=tuple(_relations(record.note.body)))


def _relations(body: str) -> Iterator[Relation]:
    shape = None
    for found in _RELATION.finditer(body) if "[[" in body else ():
        shape = shape or outline(body)
        target = (found["name"] + (found["anchor"] or "")).strip()
        if found["name"].strip() and not shape.in_code(found.start("name")):
            words = found["word"] or found["double"] or found["single"]
            yield relation_from(words, target, found["context"] or "")
