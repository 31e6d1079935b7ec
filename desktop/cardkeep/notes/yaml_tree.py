"""What parsing YAML gives: values with their spans, or an error."""

from typing import Any, Literal

import msgspec

WORD_LISTS = ("tags", "keywords")

Cause = Literal["syntax", "tab", "colon", "control", "depth", "size"]


class Node(msgspec.Struct, frozen=True, gc=False):
    """A YAML value and its span, which stops before any comment after it."""

    value: Any
    start: int
    end: int
    style: str
    """A scalar's quote or block mark; `[` or `-` for a list; `{` or `:` for a mapping."""
    items: "tuple[Node, ...]" = ()
    """A list's items, or a mapping's keys and values, alternating."""

    def pairs(self) -> "list[tuple[Node, Node]]":
        return list(zip(self.items[::2], self.items[1::2], strict=True))


class BadYaml(Exception):
    """An error in YAML: its cause, and its offset in the source."""

    def __init__(self, cause: Cause, position: int) -> None:
        super().__init__(cause)
        self.cause = cause
        self.position = position
