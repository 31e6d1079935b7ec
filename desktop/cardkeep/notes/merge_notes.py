"""Making an edit of one version of a note to another version, which has changed in other ways."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from cardkeep.notes.additions import with_day_headings
from cardkeep.notes.edit import with_body, with_properties, with_text
from cardkeep.notes.merge import merge
from cardkeep.notes.note import Note
from cardkeep.notes.typed_values import values_of
from cardkeep.notes.yaml_text import read_back


class MergedNote(NamedTuple):
    """A note with both sides' changes. Where they clash, nothing that it held is lost."""

    note: Note
    same_lines: bool = False
    """Whether both changed one line of the text. The note then has both versions of it."""
    kept_keys: tuple[str, ...] = ()
    """The properties that both changed, and that stay as they were."""


def with_edit(now: Note, base: Note, edited: Note) -> MergedNote:
    """`now` with the changes from `base` to `edited`: lines in the text, and key by key above."""
    if now.lf_text == base.lf_text:
        return MergedNote(with_text(now, edited.lf_text))
    if now.problem or base.problem or edited.problem:
        whole = merge(base.lf_text, now.lf_text, edited.lf_text, only_new_lines=True)
        return MergedNote(with_text(now, whole.text), whole.same_lines)
    body = merge(base.body, now.body, edited.body, only_new_lines=True)
    note = with_body(now, with_day_headings(body.text, now.body))
    note, kept = with_property_edit(note, base, edited)
    return MergedNote(note, body.same_lines, kept)


def with_property_edit(now: Note, base: Note, edited: Note) -> tuple[Note, tuple[str, ...]]:
    """`now` with the changes to the properties alone, and the keys that both have changed."""
    changes, kept = _property_changes(now, base, edited)
    if not changes and _comments(base) == _comments(edited):
        return now, kept
    # Merging the lines keeps a property's place and spelling, if it gives the right values.
    block = merge(*(each.lf_text[: each.head.end] for each in (base, now, edited))).text
    by_lines = with_text(now, block + now.lf_text[now.head.end :])
    expected = {**now.properties, **read_back(changes)}
    if by_lines.problem or by_lines.body != now.body or not _same(by_lines.properties, expected):
        return with_properties(now, changes), kept
    return by_lines, kept


def _comments(note: Note) -> list[str]:
    return [line.partition("#")[2] for line in note.head.source.split("\n") if "#" in line]


def _property_changes(
    now: Note, base: Note, edited: Note
) -> tuple[dict[str, Any], tuple[str, ...]]:
    changes, kept, values = {}, [], values_of(edited)
    for key in {**base.properties, **edited.properties}:
        here, old, new = (note.properties.get(key) for note in (now, base, edited))
        if new in (old, here):
            continue
        if here == old:
            changes[key] = values.get(key)
        elif all(not value or isinstance(value, list) for value in (here, old, new)):
            changes[key] = merged_list(here or [], old or [], new or []) or None
        elif key.lower() != "updated":  # That is the later edit's to set.
            kept.append(key)
    return changes, tuple(kept)


def merged_list(here: list[Any], old: list[Any], new: list[Any]) -> list[Any]:
    """The items that either side added, and those that neither removed."""
    staying = [item for item in here if item in new or item not in old]
    return staying + [item for item in new if item not in old and item not in here]


def _same(properties: Mapping[str, Any], expected: Mapping[str, Any]) -> bool:
    return all(properties.get(key) == expected.get(key) for key in {*properties, *expected})
