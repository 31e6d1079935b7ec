"""What connecting put into JSON files that does not bear Cardkeep's name.

A permission, a switch or an empty table could as well be the person's own, so only a record tells
what disconnecting may take out.
"""

from collections.abc import Iterator
from typing import Any

import msgspec

from cardkeep.clients import jsonc
from cardkeep.clients.entries import NAME, JsonSetting
from cardkeep.clients.files import Rewrite
from cardkeep.notes.text import decode, to_lf
from cardkeep.system.home import Home
from cardkeep.system.state_file import StateFile


class Insertion(msgspec.Struct, frozen=True, omit_defaults=True):
    """A value that connecting set. A table or a list is recorded empty."""

    keys: list[str]
    """Empty for the file itself."""
    value: Any
    earlier: Any | msgspec.UnsetType = msgspec.UNSET
    is_item: bool = False
    """Whether the value is one item of the list at `keys`."""


def insertions_file(home: Home) -> StateFile[dict[str, list[Insertion]]]:
    """The insertions in each file, by its path."""
    return StateFile(home.data / "connections.json", dict[str, list[Insertion]], is_cache=True)


def insertions(rewrite: Rewrite, recorded: list[Insertion]) -> list[Insertion]:
    """The record of a file's insertions after a rewrite."""
    old, new = (jsonc.load(to_lf(decode(data or b""))) for data in (rewrite.old, rewrite.new))
    created = [Insertion([], {})] if rewrite.old is None else []
    gained = [*created, *_gained(old, new, [])]
    again = [(insertion.keys, insertion.value) for insertion in gained]
    return [one for one in recorded if (one.keys, one.value) not in again] + gained


def _gained(old: Any, new: dict[str, Any], outer: list[str]) -> Iterator[Insertion]:
    for key, value in new.items():
        keys, earlier = [*outer, key], old.get(key, msgspec.UNSET)
        if key == NAME or repr(value) == repr(earlier):  # NaN is not equal to itself.
            continue
        if not isinstance(value, dict | list):
            yield Insertion(keys, value, earlier)
            continue
        if type(earlier) is not type(value):
            yield Insertion(keys, type(value)(), earlier)
            earlier = type(value)()
        if isinstance(value, dict):
            yield from _gained(earlier, value, keys)
        else:
            items = (item for item in value if isinstance(item, str) and item not in earlier)
            yield from (Insertion(keys, item, is_item=True) for item in items)


def presumed(setting: JsonSetting) -> list[Insertion]:
    """A setting's list items, for a connection without a record, as one copied from elsewhere."""
    items = setting.value if isinstance(setting.value, list) else []
    return [Insertion(list(setting.keys), item, is_item=True) for item in items]


def taken_out(made: list[Insertion], text: str) -> str | None:
    """The text without the insertions that are still as they were made. None for no file."""
    for insertion in reversed(made):
        keys, value = insertion.keys, insertion.value
        now = jsonc.value_at(jsonc.load(text), keys)
        if not keys:
            if "".join(text.split()) == "{}":
                return None
        elif insertion.is_item:
            if isinstance(now, list) and value in now:
                text = jsonc.drop(text, (*keys, now.index(value)))
        elif now == value and not jsonc.has_comment(text, keys):
            was_absent = insertion.earlier is msgspec.UNSET
            text = (
                jsonc.drop(text, keys) if was_absent else jsonc.put(text, keys, insertion.earlier)
            )
    return text
