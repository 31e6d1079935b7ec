"""Joining text that the person has typed with a note that has changed meanwhile."""

from cardkeep.notes.merge import MergedText, combine, merge
from cardkeep.notes.merge_notes import with_property_edit
from cardkeep.notes.note import Note, parse_note


def merge_typed(base: Note, typed: str, now: Note) -> str | None:
    """The edits from `base` to `typed` and to `now` in one text, or None if they overlap.

    No blank is trimmed, as the person may be in the middle of a sentence.
    """
    # Many programs empty a file for a moment while they save it.
    if now.fatal_problem or not now.lf_text:
        return None
    mine = parse_note(typed.encode(errors="replace"), now.path)
    if mine.lf_text != typed:
        return None
    heads, bodies = zip(*map(_head_and_rest, (base, mine, now)), strict=True)
    head, body = merge(*heads), merge(*bodies)
    if head.contested or body.contested or (head.clashes and not heads[0]):
        return None
    text = head.text + body.text
    merged = parse_note(text.encode(), now.path)
    is_whole = _head_and_rest(merged)[0] == head.text and not merged.problem
    return text if is_whole or mine.problem or now.problem else None


def join_versions(now: Note, other: Note) -> tuple[MergedText, tuple[str, ...]]:
    """All the lines of two versions with no known ancestor, for the person to check.

    The properties are joined key by key. Those that differ stay as in `now`, and are named.
    """
    if not now.lf_text:
        return MergedText(other.lf_text, []), ()
    if now.problem or other.problem:
        return combine(other.lf_text, now.lf_text), ()
    joined, keys = with_property_edit(now, parse_note(b"", now.path), other)
    head = _head_and_rest(joined)[0]
    body, above = combine(_head_and_rest(other)[1], _head_and_rest(now)[1]), head.count("\n")
    clashes = [(start + above, end + above) for start, end in body.clashes]
    return MergedText(head + body.text, clashes), keys


def _head_and_rest(note: Note) -> tuple[str, str]:
    head, rest = note.lf_text[: note.head.end], note.lf_text[note.head.end :]
    return head + "\n" if head and not head.endswith("\n") else head, rest
