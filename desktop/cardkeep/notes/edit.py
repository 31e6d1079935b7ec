"""Edits of a note. Each returns a new note in which only what was asked for differs."""

from collections.abc import Mapping
from typing import Any

from cardkeep.notes.edit_links import with_links_retargeted, with_relation, without_relation
from cardkeep.notes.edit_properties import with_properties
from cardkeep.notes.head import block_end
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.rewrite import (
    require_text,
    require_within_limits,
    text_below,
    with_lf_text,
    with_text_below,
    with_yaml,
)
from cardkeep.notes.text import as_body, to_lf
from cardkeep.notes.yaml_text import after_colon, quoted, read_back

__all__ = [
    "new_note",
    "with_body",
    "with_links_retargeted",
    "with_properties",
    "with_relation",
    "with_text",
    "without_relation",
]


def new_note(path: str, properties: Mapping[str, Any], body: str) -> Note:
    note = parse_note(b"", path)
    require_text(note)
    if given := {key: value for key, value in properties.items() if value is not None}:
        source = "".join(f"{quoted(key)}:{after_colon(key, given[key])}\n" for key in given)
        note = with_yaml(note, [(0, 0, source)], read_back(given))
    return with_body(note, body)


def with_body(note: Note, body: str) -> Note:
    """Replace `note.body`. Broken properties stay, whether or not the new body repeats them."""
    require_text(note)
    body = as_body(body)
    if body == note.body:
        return note
    if note.head.problem and not note.head.readable:
        shown = note.lf_text[: note.head.end].rstrip()
        first, _, rest = body[len(shown) :].partition("\n")
        if body.startswith(shown) and not first.strip():
            # Blank lines below the block are already in the file, if any text is.
            body = as_body(rest) if text_below(note) else rest
        elif block_end(body):
            raise note.head.problem.refusal()
    return with_text_below(note, body)


def with_text(note: Note, text: str) -> Note:
    """Replace `note.lf_text`. The person may leave the properties broken."""
    require_text(note)
    new = with_lf_text(note, to_lf(text))
    require_within_limits(note, new)
    return new
