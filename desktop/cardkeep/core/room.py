"""How much one reply to an agent can hold, and how a result is shortened to that."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

PAGE = 16_000
"""The most characters of notes that one reply gives, whatever its host would pass on."""
_MOST_ITEMS = 200
_CHARACTERS_PER_ITEM = 50
_UNCUT_CHARACTERS = 150
_UNCUT_FIELDS = ("path", "successor", "superseded_by", "counts")


class Room(msgspec.Struct, frozen=True):
    """The space in one reply."""

    characters: int = PAGE
    share_taken_by: Callable[[Any], float] = lambda result: 0.0
    """How much of the space a result takes, as its host measures. Above 1, the host cuts it."""
    share_taken_by_refusal: Callable[[str], float] = lambda text: 0.0
    """The same for a failed call that quotes this text."""


def shortened(result: T, fits: Callable[[T], bool]) -> T:
    """The result with its lists and texts cut no more than is needed. A list keeps one item."""
    too_many = bisect_left(range(_MOST_ITEMS), True, 2, key=lambda n: not fits(_cut(result, n)))
    short: T = _cut(result, too_many - 1)
    return short


def _cut(value: Any, items: int) -> Any:
    if isinstance(value, str):
        length = max(items * _CHARACTERS_PER_ITEM, _UNCUT_CHARACTERS)
        return value if len(value) <= length else value[:length] + "…"
    if isinstance(value, list | tuple):
        return [_cut(item, items) for item in value[:items]]
    if isinstance(value, dict):
        return {key: _cut(item, items) for key, item in islice(value.items(), items)}
    if isinstance(value, msgspec.Struct):
        fields = msgspec.structs.asdict(value).items()
        return msgspec.structs.replace(
            value,
            **{name: _cut(field, items) for name, field in fields if name not in _UNCUT_FIELDS},
        )
    return value
