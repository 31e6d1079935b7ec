"""Merging the versions of a note that two machines have written. Neither side ranks higher."""

from typing import Any

from cardkeep.errors import CardkeepError
from cardkeep.notes.edit import with_body, with_properties, with_text
from cardkeep.notes.merge import merge
from cardkeep.notes.merge_bodies import merge_bodies
from cardkeep.notes.merge_notes import MergedNote, merged_list, with_property_edit
from cardkeep.notes.note import EARLIER_KEY, IMPORT_KEY, SUCCESSOR_KEY, Note
from cardkeep.notes.text import encode_like
from cardkeep.notes.typed_values import values_of
from cardkeep.notes.values import as_day, as_list, as_tags

_LIST_KEYS = ("tags", "keywords", "aliases", "links")
# When a title was saved on both machines, these stay as in the first card, as after a second save.
_FIRST_SAVE_KEYS = (
    *("title", "kind", "project", "source", "severity", "status", "occurred_at", IMPORT_KEY),
    *("type", "domain", "scope", "summary", "archive_of", "repository"),
)
_DISPUTED = object()


def merge_versions(base: Note, ours: Note, theirs: Note, *, ours_first: bool) -> MergedNote | None:
    """One note with both sides' changes, or None if they cannot be edited as text.

    `base` is empty if each side made the note. `ours_first` tells which side was written first,
    where the notes themselves do not. Only what both changed in different ways is left as `ours`
    has it, and so apart from that, both machines arrive at the same bytes.
    """
    if base.data in (ours.data, theirs.data) or ours.data == theirs.data:
        return MergedNote(theirs if ours.data == base.data else ours)
    if any(note.fatal_problem or "\0" in note.text for note in (base, ours, theirs)):
        return None
    winner = int(
        (ours.created, ours.updated, not ours_first) > (theirs.created, theirs.updated, ours_first)
    )
    earlier, later = (theirs, ours) if winner else (ours, theirs)
    try:
        if base.problem or earlier.problem or later.problem:
            merged = _by_lines(base, earlier, later, winner)
        else:
            merged = _as_cards(base, earlier, later, winner)
        model = later if _style(earlier) == _style(base) != _style(later) else earlier
        return merged._replace(note=with_text(model, merged.note.lf_text))
    except CardkeepError:
        return None


def _style(note: Note) -> tuple[bytes, bool]:
    return encode_like(note.data, ""), "\r" in note.text


def _by_lines(base: Note, earlier: Note, later: Note, winner: int) -> MergedNote:
    if not base.data:
        return MergedNote((earlier, later)[winner], same_lines=True)
    whole = merge(base.lf_text, earlier.lf_text, later.lf_text, only_new_lines=True, winner=winner)
    return MergedNote(with_text(earlier, whole.text), whole.same_lines)


def _as_cards(base: Note, earlier: Note, later: Note, winner: int) -> MergedNote:
    twins = not base.data and earlier.is_marked_memory and later.is_marked_memory
    if twins and earlier.summary not in ("", later.summary):
        later = _with_summary_in_text(later)
    body, same_lines = merge_bodies(base, earlier, later, winner)
    settled, disputed = {}, []
    values = [{key.lower(): v for key, v in values_of(n).items()} for n in (base, earlier, later)]
    for key in {key.lower(): None for note in (earlier, later) for key in note.properties}:
        old, one, other = (each.get(key) for each in values)
        if key == "status" and (live := _live_status(base, earlier, later)):
            settled[key] = live.value(key)
        elif old != one != other != old:
            value = _settled(key, old, one, other)
            if value is _DISPUTED and twins and key in _FIRST_SAVE_KEYS:
                value = one
            elif value is _DISPUTED:
                value = (one, other)[winner]
                disputed.append(key)
            settled[key] = value
    base, later = (with_properties(note, dict.fromkeys(settled)) for note in (base, later))
    note, _ = with_property_edit(with_properties(earlier, settled), base, later)
    return MergedNote(with_body(note, body), same_lines, tuple(disputed))


def _with_summary_in_text(note: Note) -> Note:
    summary = note.summary.removesuffix("…")
    if summary in note.body or summary == note.title:
        return note
    return with_body(note, f"{note.summary}\n\n{note.body}")


def _live_status(base: Note, *sides: Note) -> Note | None:
    """The side that wrote more text while the other marked the card deleted, which hides text."""
    live = [side for side in sides if side.status != "deleted"]
    return live[0] if len(live) == 1 and live[0].body != base.body else None


def _settled(key: str, old: Any, one: Any, other: Any) -> Any:
    """The value of a property that both sides changed in different ways, or `_DISPUTED`."""
    if key in _LIST_KEYS or all(not v or isinstance(v, list) for v in (old, one, other)):
        was, here, there = (_items(key, value) for value in (old, one, other))
        return merged_list(here, was, there) or None
    if not one or not other:
        return one or other
    if not (isinstance(one, str) and isinstance(other, str)):
        return _DISPUTED
    if key == "status" and "superseded" in (one.lower(), other.lower()):
        return one if one.lower() == "superseded" else other
    if key == SUCCESSOR_KEY:
        return other
    if key in ("importance", EARLIER_KEY):
        return max(one, other, key=lambda value: (len(value), value))
    times = sorted((day, value) for value in (one, other) if (day := as_day(value)))
    if len(times) == 2 and "created" in key:
        return times[0][1]
    if key == "updated" or (len(times) == 2 and (key == "expires" or "modified" in key)):
        return times[1][1] if len(times) == 2 else other
    return _DISPUTED


def _items(key: str, value: Any) -> list[Any]:
    if isinstance(value, list | dict):
        return value if isinstance(value, list) else [value]
    return list((as_tags if key == "tags" else as_list)(value or ""))
