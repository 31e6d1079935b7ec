"""A note's properties in the form in which they can be written into another note."""

from typing import Any

from cardkeep.notes.note import Note
from cardkeep.notes.yaml_text import BARE_VALUE, Bare
from cardkeep.notes.yaml_tree import Node


def values_of(block: Note) -> dict[str, Any]:
    """The properties of a `---` block, with its numbers and truth values still such."""

    def value(node: Node) -> Any:
        if isinstance(node.value, list) and node.items:
            return list(map(value, node.items))
        if isinstance(node.value, dict) and node.items:
            return {key.value: value(item) for key, item in node.pairs()}
        is_bare = (
            isinstance(node.value, str) and not node.style and BARE_VALUE.fullmatch(node.value)
        )
        return Bare(node.value) if is_bare else node.value

    return dict(value(block.head.root)) if block.head.root else {}
