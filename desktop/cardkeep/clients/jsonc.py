"""Changing one value of a JSON file that may have comments, and no other character.

Comments and trailing commas are blanked with as many spaces, so that the standard parser's
positions hold for the real text. Every function raises `ValueError` on text that does not parse.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cardkeep.notes.text import line_end, line_start, spliced

Key = str | int

_STRING = r'"(?>[^"\\\n]++|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*[\s\S]*?(?:\*/|(\Z))")
_LAST_COMMA = re.compile(rf"({_STRING}|[{{\[]\s*+,)|,(?=\s*+[}}\]])")
_BETWEEN = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"[ \t]*")
_decode_at = json.JSONDecoder().raw_decode


@dataclass(frozen=True)
class _Member:
    """A member of an object or list, with the offsets of its start, its value and its end."""

    key: Key
    start: int
    value: int
    end: int


def load(text: str) -> dict[str, Any]:
    plain = _plain(text)
    data = json.loads(plain) if plain.strip() else {}
    if not isinstance(data, dict):
        raise ValueError("it is not one JSON object")
    return data


def value_at(data: Any, path: Sequence[str]) -> Any:
    """The value at `path` in parsed data, or None."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def put(text: str, path: Sequence[Key], value: Any) -> str:
    """Set the value at `path`, making what leads to it. An index past the end appends."""
    if not load(text) and not _plain(text).strip():
        if text and not text.endswith("\n"):
            text += "\n"
        text += "{}\n"
    plain = _plain(text)
    start = plain.index("{")
    for depth, key in enumerate(path):
        members, close = _members(plain, start, path[: depth + 1])
        member = _last(members, key)
        if not member:
            return _added(text, start, members, close, key, _nested(path[depth + 1 :], value))
        start = member.value
        if depth == len(path) - 1 or plain[start] == "n":  # A null stands for nothing yet.
            new = _nested(path[depth + 1 :], value)
            if _decode_at(plain, start)[0] == new:
                break
            return spliced(text, [(start, member.end, _written(text, new, _indent(text, start)))])
    return text


def drop(text: str, path: Sequence[Key]) -> str:
    """Remove the value at `path`, which must be there."""
    member, members = _find(text, path)
    commas = _without_comments(text)
    begin, end = member.start, member.end
    cuts = []
    if (after := _comma_after(commas, end)) is not None:
        end = end + 1 if after == end else end
        cuts = [] if end > after else [(after, after + 1, "")]
    elif len(members) > 1 and (before := _comma_after(commas, members[-2].end)) is not None:
        cuts = [(before, before + 1, "")]
    first, last = line_start(text, begin), line_end(text, end)
    if not (text[first:begin] + text[end:last]).strip():
        begin, end = first, last + 1
    return spliced(text, [(begin, end, ""), *cuts])


def drop_if_empty(text: str, path: Sequence[str]) -> str:
    is_empty = value_at(load(text), path) in ([], {}) and not has_comment(text, path)
    return drop(text, path) if is_empty else text


def has_comment(text: str, path: Sequence[Key]) -> bool:
    """Whether a comment stands inside the value at `path`, which must be there."""
    member, _ = _find(text, path)
    return text[member.start : member.end] != _without_comments(text)[member.start : member.end]


def _find(text: str, path: Sequence[Key]) -> tuple[_Member, list[_Member]]:
    """The member at `path`, and all the members of the object or list that holds it."""
    plain = _plain(text)
    start = plain.index("{")
    for depth, key in enumerate(path):
        members, _ = _members(plain, start, path[: depth + 1])
        member = _last(members, key)
        assert member
        start = member.value
    assert member
    return member, members


def _without_comments(text: str) -> str:
    def blanked(found: re.Match[str]) -> str:
        kept = found[1] or found[2] is not None  # An unclosed comment is left for the parser.
        return found[0] if kept else re.sub(r"[^\n]", " ", found[0])

    return text if _is_strict(text) else _COMMENT.sub(blanked, text)


def _is_strict(text: str) -> bool:
    """Whether the text is standard JSON, and so needs no blanking.

    Claude Code's file runs to megabytes, which only the standard parser gets through quickly.
    """
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def _plain(text: str) -> str:
    """The text as standard JSON, with comments and trailing commas blanked."""
    if _is_strict(text):
        return text
    return _LAST_COMMA.sub(lambda found: found[1] or " ", _without_comments(text))


def _members(plain: str, start: int, path: Sequence[Key]) -> tuple[list[_Member], int]:
    """The members of the object or list that opens at `start`, and the offset where it closes.

    The last key of `path` says which of the two it must be.
    """
    named = isinstance(path[-1], str)
    if plain[start] != ("{" if named else "["):
        kind = "an object" if named else "a list"
        raise ValueError(f"{'.'.join(map(str, path[:-1]))} is not {kind}")
    members: list[_Member] = []
    position = _skip(plain, start + 1)
    while plain[position] not in "}]":
        key, value = len(members), position
        if named:
            key, value = _decode_at(plain, position)
            value = _skip(plain, value)
        members.append(_Member(key, position, value, _decode_at(plain, value)[1]))
        position = _skip(plain, members[-1].end)
    return members, position


def _last(members: list[_Member], key: Key) -> _Member | None:
    """The last member with this key, which is the one that parsers use."""
    return next((member for member in reversed(members) if member.key == key), None)


def _added(text: str, start: int, members: list[_Member], close: int, key: Key, value: Any) -> str:
    """The text with a new last member in the object or list from `start` to `close`."""
    outer = _indent(text, start)
    own_line = members and line_start(text, members[-1].start) > start
    indent = _indent(text, members[-1].start) if own_line else outer + _indent_unit(text)
    label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
    new = f"\n{indent}{label}{_written(text, value, indent)}"
    # After any comment, which is about the member before it.
    end = len(text[:close].rstrip())
    closing = "" if "\n" in text[end:close] else f"\n{outer}"
    if members and _comma_after(_without_comments(text), members[-1].end) is None:
        last = members[-1].end
        return text[:last] + "," + text[last:end] + new + closing + text[end:]
    trailing_comma = "," if members else ""  # The member that was last had one.
    return text[:end] + new + trailing_comma + closing + text[end:]


def _nested(path: Sequence[Key], value: Any) -> Any:
    for key in reversed(path):
        value = {key: value} if isinstance(key, str) else [value]
    return value


def _written(text: str, value: Any, indent: str) -> str:
    return json.dumps(value, ensure_ascii=False, indent=_indent_unit(text)).replace(
        "\n", f"\n{indent}"
    )


def _indent_unit(text: str) -> str:
    found = re.search(r'\n([ \t]+)"', text)
    return found[1] if found else "  "


def _indent(text: str, position: int) -> str:
    start = line_start(text, position)
    return text[start : _skip(text, start, _INDENT)]


def _comma_after(text: str, position: int) -> int | None:
    comma = text.find(",", position, _skip(text, position))
    return None if comma < 0 else comma


def _skip(text: str, position: int, filler: re.Pattern[str] = _BETWEEN) -> int:
    found = filler.match(text, position)
    return found.end() if found else position
