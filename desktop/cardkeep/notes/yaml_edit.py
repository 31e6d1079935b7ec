"""Changes to YAML made by splicing its text, so that every other byte stays."""

import re
from collections import defaultdict, deque
from itertools import pairwise
from typing import Any

from cardkeep.notes.links import WIKILINK, Relation, relation_of
from cardkeep.notes.text import Splice, line_end, line_start
from cardkeep.notes.values import as_list, as_tags
from cardkeep.notes.yaml_text import after_colon, flow_item, inline, quoted, read_back
from cardkeep.notes.yaml_tree import BadYaml, Node

CARD_KEYS = (
    *("formatVersion", "kind", "title", "tags", "keywords", "importance", "created", "updated"),
    *("status", "severity", "source", "occurred_at", "links"),
)
_DASH = re.compile(r"^[ \t\xa0]*-(?=\s)", re.M)
_QUOTES = ("'", '"')


def says_already(key: str, old: Any, new: Any) -> bool:
    """Whether the value that was read means what `new` does, however it is spelled."""
    if old == read_back(new):
        return True
    if not isinstance(new, list | tuple) or isinstance(old, dict):
        return False
    items = old if isinstance(old, list) else (as_tags if key == "tags" else as_list)(old)
    return [_identity(key, item) for item in items if item != ""] == [
        _identity(key, n) for n in new
    ]


def add_key(source: str, root: Node | None, key: str, value: Any) -> Splice:
    pairs = root.pairs() if root else []
    indent = _indent(source, pairs[0][0]) if pairs else ""
    line = f"{indent}{quoted(key)}:{after_colon(key, value, indent, block=_likes_blocks(root))}\n"
    if root and not pairs:
        return root.start, root.end, line.rstrip("\n")  # Obsidian leaves {} for no properties.
    if not root:
        return len(source), len(source), line
    previous = pairs[-1][1]
    if "formatVersion" in root.value and key in CARD_KEYS:
        earlier = CARD_KEYS[: CARD_KEYS.index(key)]
        previous = [node for name, node in pairs if name.value in earlier][-1]
    elif "formatVersion" in root.value and len(pairs) > 1 and pairs[-1][0].value == "aliases":
        previous = pairs[-2][1]
    position = line_end(source, previous.end) + 1
    if _last(previous).style in ("|", ">"):  # Blank lines below such a text may belong to it.
        position = len(source) - len(source[position:].lstrip("\n"))
    return position, position, line


def remove_key(source: str, key: Node, node: Node) -> Splice:
    return line_start(source, key.start), line_end(source, node.end) + 1, ""


def set_value(source: str, root: Node | None, key: Node, node: Node, value: Any) -> Splice:
    """The splice that gives a property a new value.

    In a list, an item that is one of `node`'s own keeps its bytes and comments.
    """
    name = key.value.lower()
    if isinstance(value, list) and value and isinstance(node.value, list) and node.items:
        return (_flow_items if node.style == "[" else _block_items)(source, node, value)
    style = node.style if node.style in _QUOTES and node.value else ""
    written = after_colon(
        name, value, _indent(source, key), style, block=not node.value and _likes_blocks(root)
    )
    colon = source.index(":", key.end) + 1
    first_line = source[colon : line_end(source, colon)]
    if node.start == node.end and not first_line.strip():
        return colon, colon + len(first_line), written
    if node.start > colon + len(first_line):  # The value was below its name, and any comment.
        comment = first_line if first_line.strip() else ""
        return colon, node.end, _around(written, comment)
    if written.startswith("\n"):
        end = line_end(source, node.end)
        return colon, end, _around(written, source[node.end : end])
    return (node.start, node.end, written[1:]) if node.start > colon else (colon, node.end, written)


def set_text(source: str, node: Node, text: str) -> Splice:
    """Replace a scalar, in its own style if the new text allows."""
    written = source[node.start : node.end]
    if not node.style:
        # Such as an unquoted [[link]], which stays unquoted while it reads the same.
        if written == node.value and WIKILINK.search(text) and _reads_as(text, text):
            return node.start, node.end, text
    elif node.style in ("|", ">"):
        block = written
        for old, new in zip(node.value.split("\n"), text.split("\n"), strict=False):
            if old != new:
                block = block.replace(old, new, 1)
        if _reads_as(block, text):
            return node.start, node.end, block
    return node.start, node.end, quoted(text, node.style if node.style in _QUOTES else "")


def reusing_items(key: str, node: Node, value: Any) -> Any:
    """A new list with the old one's nodes in place of the items that stay."""
    if not isinstance(value, list | tuple):
        return value
    unused: defaultdict[object, deque[Node]] = defaultdict(deque)
    for item in node.items if isinstance(node.value, list) else ():
        unused[_identity(key, item.value)].append(item)
    return [same.popleft() if (same := unused[_identity(key, v)]) else v for v in value]


def _reads_as(written: str, text: str) -> bool:
    from cardkeep.notes.yaml_parser import Tree

    try:
        root = Tree(f"key: {written}\n").root
    except BadYaml:
        return False
    return root is not None and root.value == {"key": text}


def _around(written: str, comment: str) -> str:
    """The written value with the comment kept on the key's line."""
    return comment + written if written.startswith("\n") else written + comment


def _likes_blocks(root: Node | None) -> bool:
    """Whether a new list gets a line for each item, as in Obsidian, or brackets like its others."""
    if not root:
        return True
    bracketed = any(node.style == "[" and node.items for _, node in root.pairs())
    return not bracketed and "formatVersion" not in root.value


def _last(node: Node) -> Node:
    return _last(node.items[-1]) if node.items else node


def _indent(source: str, key: Node) -> str:
    return " " * (key.start - line_start(source, key.start))


def _identity(key: str, item: Any) -> object:
    """The form in which items of a list are compared, whatever their spelling."""
    if key == "links" and (relation := item if isinstance(item, Relation) else relation_of(item)):
        return relation
    if isinstance(item, str):
        return item.strip().lstrip("#") if key == "tags" else item.strip()
    return inline(read_back(item))


def _flow_items(source: str, node: Node, items: list[Any]) -> Splice:
    """The splice that puts these items in a `[a, b]` list."""
    old = node.items
    gaps = {a.start: source[a.end : b.start] for a, b in pairwise(old)}
    gaps = {start: gap for start, gap in gaps.items() if "," in gap}
    closing = source[old[-1].end : node.end - 1]
    if "#" in closing:  # The comment stays with its item.
        gaps[old[-1].start] = closing if closing.lstrip().startswith(",") else f",{closing}"
    parts = [source[node.start : old[0].start]]
    for number, item in enumerate(items, 1):
        kept = isinstance(item, Node)
        parts.append(source[item.start : item.end] if kept else flow_item(item))
        gap = gaps.get(item.start, ", ") if kept else ", "
        if number < len(items) or ("#" in gap and item is not old[-1]):
            parts.append(gap)
        elif item is old[-1] or "#" not in closing:
            parts.append(closing)
    return node.start, node.end - 1, "".join(parts)


def _block_items(source: str, node: Node, items: list[Any]) -> Splice:
    """The splice that puts these items in a list of `- item` lines."""
    kept = {item.start for item in items if isinstance(item, Node)}
    first = _DASH.search(source, line_start(source, node.start))
    start = position = first.start() if first else node.start
    lines: dict[int, str] = {}
    comments = ""
    for item in node.items:
        dash = _DASH.search(source, position)
        own, end = dash.start() if dash else position, line_end(source, item.end) + 1
        comments += source[position:own]  # Lines between items outlast a removed item.
        if item.start in kept:
            lines[item.start], comments = comments + source[own:end], ""
        position = end
    prefix = first[0] if first else "-"
    written = (lines[i.start] if isinstance(i, Node) else f"{prefix} {inline(i)}\n" for i in items)
    return start, position, "".join(written) + comments
