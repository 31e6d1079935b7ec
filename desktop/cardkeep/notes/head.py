"""The block of properties at the top of a note."""

import re
from typing import Any

import msgspec

from cardkeep.limits import MAX_FRONTMATTER_BYTES
from cardkeep.notes import problems
from cardkeep.notes.problems import Problem
from cardkeep.notes.yaml_tree import BadYaml, Node
from cardkeep.system.patterns import lazy_pattern

_OPENING = lazy_pattern(r"---[^\S\n]*\n")
_CLOSING = lazy_pattern(r"\n---[^\S\n]*(?:\n|\Z)")
# With no closing line, the properties are taken to reach as far as lines look like them.
_UNCLOSED = lazy_pattern(
    r"(?>(?>[ \t]*+(?:#.*+)?\n)*+[\w-]++:(?:[ \t].*+)?(?:\n|\Z)(?>(?:[ \t]|- ).*+(?:\n|\Z))*+)++"
)
_WRONG_COLON = lazy_pattern(r"^[A-Za-z_][A-Za-z_-]*+(?:：|:[^ \t\xa0\n/])", re.M)


class Frontmatter(msgspec.Struct, frozen=True):
    """A note's block of properties, parsed.

    Offsets count characters of the note's text with LF line ends.
    """

    end: int = 0
    """Where the text below the block starts; 0 if there is no block."""
    properties: dict[str, Any] = {}
    problem: Problem | None = None
    readable: bool = True
    """False if the block gave no properties, and so is shown as part of the body."""
    source_start: int = 0
    source: str = ""
    """The YAML between the two --- lines."""
    root: Node | None = None


def block_end(text: str) -> int:
    """Where a leading block between two --- lines ends, or 0."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end() - 1)
    return closing.end() if closing else 0


def read_head(text: str, path: str) -> Frontmatter:
    if not (opening := _OPENING.match(text)):
        return Frontmatter()
    start = opening.end()
    if not (end := block_end(text)):
        lines = _UNCLOSED.match(text, start)
        return _unreadable(lines.end(), problems.unclosed(path)) if lines else Frontmatter()
    source = text[start : text.rindex("\n", 0, end - 1) + 1]
    if len(source.encode()) > MAX_FRONTMATTER_BYTES:
        return _unreadable(end, problems.bad_yaml(path, "size", 1))
    from cardkeep.notes.yaml_parser import parse_block

    try:
        properties, tree = parse_block(text[:end])
    except BadYaml as bad:
        slip = _wrong_colon(path, source) if bad.cause == "syntax" else None
        line = _line(source, bad.position)
        return _unreadable(end, slip or problems.bad_yaml(path, bad.cause, line))
    root, doubled = tree.root, tree.doubled
    if root and not isinstance(root.value, dict):
        return _unreadable(end, _wrong_colon(path, source) or problems.not_properties(path))
    problem = None
    if doubled:
        problem = problems.duplicate_key(path, doubled.value, _line(source, doubled.start))
    return Frontmatter(end, properties, problem, True, start, source, root)


def key_in(properties: dict[str, Any], name: str) -> str:
    """The name as this note spells it: to Obsidian, `Tags` is `tags`."""
    if name in properties:
        return name
    lowered = name.lower()
    for key in properties:
        if key.lower() == lowered:
            return key
    return name


def _line(source: str, position: int) -> int:
    return 2 + source.count("\n", 0, min(position, len(source) - 1))


def _wrong_colon(path: str, source: str) -> Problem | None:
    slip = _WRONG_COLON.search(source)
    return problems.bad_yaml(path, "colon", _line(source, slip.start())) if slip else None


def _unreadable(end: int, problem: Problem) -> Frontmatter:
    return Frontmatter(end, problem=problem, readable=False)
