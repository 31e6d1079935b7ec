"""YAML parsed with every scalar as text and every value's span, within depth and size limits.

It is imported where it is used, because a search needs no YAML and the libraries are slow to load.
"""

import re
from functools import lru_cache
from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler, YAMLHandler

from cardkeep.limits import MAX_FRONTMATTER_BYTES, MAX_FRONTMATTER_DEPTH
from cardkeep.notes.yaml_tree import WORD_LISTS, BadYaml, Node

_RESOLVER: Any = yaml.resolver.Resolver()
_CHINESE_COMMA = re.compile("[，、；]")
_WORD = re.compile(r"[^，、；\s](?>\s*+[^，、；\s])*+")
_NULLS = frozenset({"~", "null", "Null", "NULL"})
_WIKILINK = re.compile(r"\[\[[^\[\]\n]+\]\]")
_BARE_HASHTAGS = re.compile(r"[ \t]+(#[^\s#]+(?>[ \t]*#[^\s#]+)*+)[ \t]*$", re.M)


class Tree:
    """One parsed YAML document. Creating it raises `BadYaml` on bad text."""

    def __init__(self, source: str) -> None:
        self.root: Node | None = None
        self.doubled: Node | None = None
        """The first key that a mapping holds twice."""
        # Text pasted from a web page has no-break spaces, which YAML does not take for spaces.
        self._source = source = source.replace("\xa0", " ")
        self._anchors: dict[str, Node] = {}
        self._room = MAX_FRONTMATTER_BYTES - len(source)
        try:
            # Events, not yaml.compose, which recurses in C with no limit on depth.
            self._next: Any = yaml.CBaseLoader(source).get_event
            self._read_document()
        except yaml.MarkedYAMLError as error:
            raise self._explain(error) from None
        except yaml.reader.ReaderError as error:
            before = source.encode()[: error.position].decode(errors="ignore")
            raise BadYaml("control", len(before)) from None
        except UnicodeError:
            raise BadYaml("syntax", 0) from None

    def _explain(self, error: yaml.MarkedYAMLError) -> BadYaml:
        mark = error.problem_mark
        # An unclosed quote or bracket, or a line with no colon, is noticed only further on.
        if error.context_mark and re.search(
            "quoted|flow (seq|map)|simple key", error.context or ""
        ):
            mark = error.context_mark
        position = mark.index if mark else 0
        if "nesting depth" in (error.problem or ""):  # libyaml looks ahead of our own count.
            return BadYaml("depth", position)
        return BadYaml("tab" if self._source.startswith("\t", position) else "syntax", position)

    def _read_document(self) -> None:
        self._next()
        if type(self._next()) is yaml.StreamEndEvent:
            return
        self.root = self._read(self._next(), 1, "")
        self._next()
        event: Any = self._next()
        if type(event) is yaml.DocumentStartEvent and event.start_mark:
            raise BadYaml("syntax", event.start_mark.index)

    def _read(self, event: Any, depth: int, key: str) -> Node:
        """Read the value that `event` begins, under the top-level property `key`."""
        kind, start = type(event), event.start_mark.index
        if kind is yaml.ScalarEvent:
            value, style = event.value, event.style
            node = Node(value, start, event.end_mark.index, style)
            if style in ("|", ">"):
                node = Node(
                    value, start, start + len(self._source[start : node.end].rstrip()), style
                )
            elif not style and value in _NULLS:
                node = Node("", start, node.end, style)
            elif (
                key == "tags"
                and start == node.end
                and (typed := _BARE_HASHTAGS.match(self._source, start))
            ):
                node = Node(typed[1], *typed.span(1), "")  # To YAML, `tags: #a #b` is a comment.
        elif kind is yaml.AliasEvent:
            if event.anchor not in self._anchors:
                raise BadYaml("syntax", start)
            value = self._anchors[event.anchor].value
            self._spend(value, depth, start)
            return Node(value, start, event.end_mark.index, "*")
        elif depth > MAX_FRONTMATTER_DEPTH:
            raise BadYaml("depth", start)
        else:
            node = self._read_collection(event, depth, key)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _read_collection(self, opening: Any, depth: int, key: str) -> Node:
        is_list = type(opening) is yaml.SequenceStartEvent
        closing = yaml.SequenceEndEvent if is_list else yaml.MappingEndEvent
        items: list[Node] = []
        while type(event := self._next()) is not closing:
            if depth == 1:
                key = str(items[-1].value).lower() if len(items) % 2 and not is_list else ""
            items.append(self._read(event, depth + 1, key))
        start, flow = opening.start_mark.index, opening.flow_style
        end = event.end_mark.index if flow and event.end_mark else items[-1].end
        if is_list:
            if flow and _WIKILINK.fullmatch(self._source, start, end):
                return Node(self._source[start:end], start, end, "")
            if flow and key in WORD_LISTS and _CHINESE_COMMA.search(self._source, start, end):
                items = [part for item in items for part in self._at_chinese_commas(item)]
            return Node([item.value for item in items], start, end, "[" if flow else "-", (*items,))
        return self._mapping(items, start, end, flow)

    def _mapping(self, items: list[Node], start: int, end: int, flow: bool) -> Node:
        mapping: dict[str, Any] = {}
        disputed = set()
        for key, item in zip(items[::2], items[1::2], strict=True):
            # A key such as `null` is a name like any other.
            name = key.value or self._source[key.start : key.end]
            if type(name) is not str:
                return Node(self._source[start:end], start, end, "")  # A template's {{date}}.
            if name in mapping:
                self.doubled = self.doubled or key
                if mapping[name] != item.value:
                    disputed.add(name)
            mapping[name] = item.value
        for name in disputed:
            del mapping[name]
        return Node(mapping, start, end, "{" if flow else ":", (*items,))

    def _at_chinese_commas(self, item: Node) -> list[Node]:
        """Split an item: `[甲，乙]` is one item to YAML, and two to whoever typed it."""
        if item.style or item.value != self._source[item.start : item.end]:
            return [item]
        words = _WORD.finditer(self._source, item.start, item.end)
        return [Node(word[0], *word.span(), "") for word in words]

    def _spend(self, value: Any, depth: int, position: int) -> None:
        """Count what an alias stands for against the limits."""
        self._room -= len(value) + 1
        if self._room < 0:
            raise BadYaml("size", position)
        if isinstance(value, str):
            return
        if depth > MAX_FRONTMATTER_DEPTH:
            raise BadYaml("depth", position)
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            self._spend(item, depth + 1, position)


class _TextHandler(BaseHandler):
    """A YAML handler that keeps `no`, `010` and `1.10` as text, unlike the stock one."""

    FM_BOUNDARY = YAMLHandler.FM_BOUNDARY
    tree: Tree

    def split(self, text: str) -> tuple[str, str]:
        return text[text.index("\n") + 1 : text.rindex("\n") + 1], ""

    def load(self, fm: str) -> Any:
        self.tree = Tree(fm)
        return self.tree.root and self.tree.root.value


@lru_cache(maxsize=1)  # An edit of the body reads the same block before and after.
def parse_block(block: str) -> tuple[dict[str, Any], Tree]:
    """The properties between two --- lines, and their tree. Raises `BadYaml`."""
    handler = _TextHandler()
    properties, _ = frontmatter.parse(block, handler=handler)
    return properties, handler.tree


def reads_as_text(bare: str) -> bool:
    """Whether other YAML readers take an unquoted scalar for text."""
    tag = _RESOLVER.resolve(yaml.ScalarNode, bare, (True, False))
    return bool(tag == _RESOLVER.DEFAULT_SCALAR_TAG)
