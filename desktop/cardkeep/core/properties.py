"""The properties that a caller gives, checked and put into the form that the note has."""

import math
from collections.abc import Mapping
from typing import Any

from cardkeep.core.access import Access
from cardkeep.core.arguments import day_argument
from cardkeep.core.requests import Save, Update
from cardkeep.core.screening import one_line
from cardkeep.errors import Invalid
from cardkeep.notes.head import key_in
from cardkeep.notes.names import fold
from cardkeep.notes.note import Note
from cardkeep.notes.rewrite import entry
from cardkeep.notes.values import as_list, as_tags, valid_tag
from cardkeep.notes.yaml_text import BARE_VALUE, TIME, Bare, read_back
from cardkeep.vault.obsidian import property_types

_WORD_LISTS = ("tags", "keywords", "aliases", "cssclasses")
_TYPES_WITHOUT_QUOTES = ("number", "checkbox")
_KNOWN_FORMS = {*_WORD_LISTS, "importance", "severity", "expires"}
_DEEPEST = 8


def is_blank(value: Any) -> bool:
    """Whether a value stands for "not given", as models fill in parameters that they do not use."""
    return value in ("", [], (), {}) or (isinstance(value, str) and not value.strip())


def requested_properties(request: Save | Update) -> dict[str, Any]:
    """All that a request says about properties, blank values included. None removes one."""
    day = day_argument("occurred_at", request.occurred_at)
    last_day = day_argument("expires", request.expires)
    has_time = TIME.fullmatch(request.occurred_at.strip())
    named = {
        "tags": request.tags or None,
        "keywords": as_list(request.keywords) or None,
        "status": request.status.strip() or None if isinstance(request, Update) else None,
        "importance": request.importance,
        "severity": request.severity,
        "occurred_at": has_time[0] if has_time else day and day.isoformat(),
        "expires": last_day and last_day.isoformat(),
    }
    return request.properties | {key: value for key, value in named.items() if value is not None}


def property_changes(
    access: Access, note: Note, given: Mapping[str, Any], *, merge: bool = False
) -> dict[str, Any]:
    """The changes that give a note these properties. With `merge`, lists of words only grow."""
    changes: dict[str, Any] = {}
    types = property_types(access.folder) if given.keys() - _KNOWN_FORMS else {}
    for name, value in given.items():
        key = key_in(changes, key_in(dict(note.properties), one_line("A property's name", name)))
        old = note.value(key)
        if value is not None:
            value = _in_form(note, key, _cleaned(key, value, 0), types.get(key.lower(), ""), merge)
        if not _is_same(key, old, value):
            changes[key] = value
    now = {key: note.value(key) for key in changes}
    access.check_guarded(note, now, {key: [] if v is None else v for key, v in changes.items()})
    if access.is_memory(note) and key_in(changes, "title") in changes:
        raise Invalid("To change a card's title, use memory_update with mode rename.")
    return changes


def _in_form(note: Note, key: str, value: Any, obsidian_type: str, merge: bool) -> Any:
    """A value in the form that the note, or else the vault, has for this property."""
    name, old = key.lower(), note.value(key)
    if name in _WORD_LISTS:
        return _words(name, old, value, merge)
    if name == "status" and isinstance(value, str):
        value = one_line("status", value)
        value = value.lower() if note.is_marked_memory else value
    if (isinstance(old, list) or obsidian_type == "multitext") and not isinstance(value, list):
        return [value]
    # A read shows every value as text, so an agent sends a number back as text too.
    found = entry(note, key)
    was_bare = found and not found[1].style and BARE_VALUE.fullmatch(str(old))
    if isinstance(value, str) and BARE_VALUE.fullmatch(value):
        return Bare(value) if was_bare or obsidian_type in _TYPES_WITHOUT_QUOTES else value
    return value


def _words(name: str, old: Any, value: Any, merge: bool) -> list[str]:
    """A list of words. Those that the note has keep their spelling, and new tags are made valid."""
    read, written = (as_tags, valid_tag) if name == "tags" else (as_list, str)
    have = {fold(written(word)): word for word in read(old)}
    words = dict(have) if merge else {}
    for word in filter(None, map(written, read(value))):
        known = have.get(fold(word), word)
        words.setdefault(fold(word), known if merge or written(known) == word else word)
    return list(words.values())


def _is_same(key: str, old: Any, new: Any) -> bool:
    """Whether a note has a value already, however it is spelt."""
    if key.lower() in _WORD_LISTS and new is not None:
        return bool(list((as_tags if key.lower() == "tags" else as_list)(old)) == new)
    if old is None or new is None:
        return old is None and new is None
    if key.lower() in ("status", "severity"):
        return str(old).lower() == str(new).lower()
    return bool(old == read_back(new))


def _cleaned(key: str, value: Any, depth: int) -> Any:
    """A value from JSON without its nulls, unless no note can hold it."""
    if depth > _DEEPEST or (isinstance(value, float) and not math.isfinite(value)):
        raise Invalid("The value of {key} cannot be a property.", key=key)
    if isinstance(value, list | tuple):
        return [_cleaned(key, item, depth + 1) for item in value if item is not None]
    if isinstance(value, dict):
        return {k: _cleaned(key, item, depth + 1) for k, item in value.items() if item is not None}
    return value
