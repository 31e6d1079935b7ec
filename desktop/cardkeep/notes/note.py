"""A file's bytes, read as a note."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from cardkeep.limits import MAX_FRONTMATTER_BYTES, MAX_NOTE_BYTES
from cardkeep.notes import problems
from cardkeep.notes.head import Frontmatter, block_end, key_in, read_head
from cardkeep.notes.inline_data import without_data
from cardkeep.notes.links import RELATED, Link, Mention, Relation, hashtags, mentions, relation_of
from cardkeep.notes.markdown import Outline, outline
from cardkeep.notes.names import fold, in_credentials, original_of, stem_of
from cardkeep.notes.problems import Problem
from cardkeep.notes.text import decode, to_lf, trimmed_span, version_of
from cardkeep.notes.values import as_day, as_list, as_tags, today
from cardkeep.notes.yaml_tree import Node

__all__ = ["Note", "Problem", "parse_note"]

DEFAULT_STATUS = "approved"
DEFAULT_IMPORTANCE = 3

CARD_FORMAT = 1
IMPORT_KEY = "import_id"
ARCHIVE_KEY = "archive_of"
EARLIER_KEY = "earlier_additions"
SUCCESSOR_KEY = "superseded_by"
SCOPE_KEYS = ("project", "repository")
ALL_PROJECTS = "all"

_MEMORY_MARK = re.compile(rf"^(?:formatVersion|{IMPORT_KEY}):", re.M)
_TRUE = ("true", "yes", "on")
# A name that looks like a link is still only a name.
_NAMING_KEYS = ("title", "aliases")


class Note:
    """One version of one Markdown file. It never changes, and computes each field on first use."""

    def __init__(self, data: bytes, path: str, *, among_credentials: bool = False) -> None:
        self.path = path
        self.among_credentials = among_credentials or in_credentials(path)
        """Whether its folder makes it a credential."""
        self.data = data
        self.text = ""
        original = original_of(path)
        self.fatal_problem = problems.conflict_copy(path, original) if original else None
        """The problem that rules out every edit, even of the body."""
        if len(data) > MAX_NOTE_BYTES:
            self.fatal_problem = self.fatal_problem or problems.note_too_long(path)
        else:
            try:
                self.text = decode(data)
            except UnicodeDecodeError:
                self.fatal_problem = self.fatal_problem or problems.not_utf8(path)
        self.lf_text = to_lf(self.text)
        self._shape: Outline | None = None

    def __repr__(self) -> str:
        return f"<Note {self.path} {self.version}>"

    @cached_property
    def version(self) -> str:
        return version_of(self.data)

    @cached_property
    def head(self) -> Frontmatter:
        return read_head(self.lf_text, self.path)

    @property
    def properties(self) -> Mapping[str, Any]:
        return self.head.properties

    @property
    def problem(self) -> Problem | None:
        return self.fatal_problem or self.head.problem

    def value(self, key: str) -> Any:
        """A property, whatever the letter case of its name; None if there is none."""
        properties = self.head.properties
        return properties.get(key_in(properties, key))

    def prop(self, key: str) -> str:
        """A property's trimmed text; "" if it is missing or not text."""
        value = self.value(key)
        return value.strip() if isinstance(value, str) else ""

    @cached_property
    def body(self) -> str:
        start, end = self._body_span
        return self.lf_text[start:end]

    @cached_property
    def prose(self) -> str:
        """The body with a placeholder for each piece of inline data."""
        return without_data(self.body)

    @property
    def body_line(self) -> int:
        return self.lf_text.count("\n", 0, self._body_span[0]) + 1

    @cached_property
    def title(self) -> str:
        return self.prop("title") or stem_of(self.path)

    @cached_property
    def aliases(self) -> tuple[str, ...]:
        return as_list(self.value("aliases"))

    @cached_property
    def tags(self) -> tuple[str, ...]:
        tags = [*as_tags(self.value("tags"))]
        if "#" in self.body:
            tags += hashtags(self.body, self._outline)
        distinct: dict[str, str] = {}
        for tag in tags:
            distinct.setdefault(fold(tag), tag)
        return tuple(distinct.values())

    @cached_property
    def keywords(self) -> tuple[str, ...]:
        return as_list(self.value("keywords"))

    @property
    def summary(self) -> str:
        return self.prop("summary") or self.prop("description")

    @property
    def status(self) -> str:
        value = self.value("status")
        text = ", ".join(as_list(value)) if isinstance(value, list) else self.prop("status")
        return text.lower() or DEFAULT_STATUS

    @property
    def importance(self) -> int:
        try:
            number = float(self.prop("importance"))
        except ValueError:
            return DEFAULT_IMPORTANCE
        return min(max(round(number), 1), 5) if math.isfinite(number) else DEFAULT_IMPORTANCE

    @property
    def created(self) -> str:
        return self._day("created")

    @property
    def updated(self) -> str:
        return self._day("updated")

    @property
    def occurred_at(self) -> str:
        return self._day("occurred_at")

    @property
    def expires(self) -> str:
        """The last day on which the card is true."""
        return self._day("expires")

    @property
    def is_expired(self) -> bool:
        return bool(self.expires) and self.expires < today()

    @property
    def project(self) -> str:
        """The project that a memory belongs to. In an own note the property means nothing."""
        value = self.value("project") if self.is_marked_memory else None
        name = "".join(as_list(value)[:1]) if isinstance(value, list) else self.prop("project")
        name = name.removeprefix("[[").removesuffix("]]") if value else ""
        return "" if fold(name) == ALL_PROJECTS else name

    @property
    def is_card_format(self) -> bool:
        return "formatVersion" in self.head.properties

    @property
    def is_marked_memory(self) -> bool:
        """Whether Cardkeep saved or imported this note. Any other is the person's own."""
        if self.head.problem:
            return bool(_MEMORY_MARK.search(self.lf_text, 0, self.head.end))
        return self.is_card_format or IMPORT_KEY in self.head.properties

    @property
    def is_pinned(self) -> bool:
        return self._declares("pinned", _TRUE)

    @property
    def archive_of(self) -> str:
        """For the archived part of a memory, the target of its link to that memory."""
        return self._link_target(ARCHIVE_KEY)

    @property
    def superseded_by(self) -> str:
        """For a superseded card, the target of its link to the card that replaced it."""
        return self._link_target(SUCCESSOR_KEY)

    @cached_property
    def is_credential(self) -> bool:
        if self.among_credentials or self._declares("type", ("credential", "credentials")):
            return True
        # A blank line above the properties turns them into text, but must not lift the guard.
        start = self.lf_text[:MAX_FRONTMATTER_BYTES].lstrip() if self.lf_text[:1].isspace() else ""
        return start.startswith("---") and Note(start.encode(), "").is_credential

    @cached_property
    def default_open(self) -> bool:
        return self._declares("defaultopen", _TRUE)

    @cached_property
    def relations(self) -> tuple[Relation, ...]:
        return tuple(filter(None, map(relation_of, self.link_entries)))

    @property
    def link_entries(self) -> list[Any]:
        """The items of `links`, relations or not."""
        entries = self.value("links")
        if isinstance(entries, list):
            return entries
        return [entries] if isinstance(entries, dict) else [*as_list(entries)]

    @cached_property
    def links(self) -> tuple[Link, ...]:
        edges: dict[tuple[str, str], Link] = {}
        for relation in self.relations:
            link = Link(relation.target, relation.type)
            edges.setdefault((fold(link.target), link.type), link)
        declared = {target for target, _ in edges}
        for mention in self._mentions:
            if not mention.embed and (target := fold(mention.target)) not in declared:
                edges.setdefault((target, RELATED), Link(mention.target, RELATED))
        return tuple(edges.values())

    @cached_property
    def embeds(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(mention.target for mention in self._mentions if mention.embed))

    @property
    def unwritten_targets(self) -> tuple[str, ...]:
        """The targets that `links` declares by title, and that stand in no link of Obsidian's."""
        written = {fold(mention.target) for mention in self._mentions} if self.relations else set()
        return tuple(r.target for r in self.relations if fold(r.target) not in written)

    def linking_values(self) -> Iterator[Node]:
        """The texts among the properties that may hold a link and are not a declared relation."""
        for key, node in self.head.root.pairs() if self.head.root else ():
            name = key.value.lower()
            if name == "links" and isinstance(node.value, list):
                for item in node.items:
                    if not relation_of(item.value):
                        yield from _texts_with_brackets(item)
            elif name not in _NAMING_KEYS:
                yield from _texts_with_brackets(node)

    @cached_property
    def _body_span(self) -> tuple[int, int]:
        return trimmed_span(self.lf_text, self.head.end if self.head.readable else 0)

    def _outline(self, body: str) -> Outline:
        """The body's outline, which its tags and its links share."""
        self._shape = self._shape or outline(body)
        return self._shape

    @cached_property
    def _mentions(self) -> list[Mention]:
        found = []
        if "[[" in self.head.source or "](" in self.head.source:
            found = [mention for node in self.linking_values() for mention in mentions(node.value)]
        return found + mentions(self.body, self._outline) if "[" in self.body else found

    def _link_target(self, key: str) -> str:
        links = mentions(self.prop(key)) if key in self.head.properties else []
        return links[0].target if links else ""

    def _day(self, key: str) -> str:
        text = self.prop(key)
        day = as_day(text) if text else None
        return day.isoformat() if day else ""

    def _declares(self, key: str, values: tuple[str, ...]) -> bool:
        """Whether a guarding property has one of the values.

        The raw text is searched too, so that broken YAML or a wrong encoding cannot lift the guard.
        """
        for name, value in self.head.properties.items():
            if name.lower() == key and any(item.lower() in values for item in as_list(value)):
                return True
        if self.data and not self.text:
            # Names and values are ASCII, so they show in any encoding that extends it.
            start = to_lf(self.data[:MAX_FRONTMATTER_BYTES].decode("ascii", "ignore"))
            block = start[: block_end(start) or None] if start[:3] == "---" else ""
        elif self.head.problem:
            block = self.lf_text[: block_end(self.lf_text) or None]
        else:
            return False
        line = (
            rf"(?im)(?:^|[{{,])[ \t\"']*+{key}[ \t\"']*+[:：][-\s\"'\[]*+(?:{'|'.join(values)})\b"
        )
        return re.search(line, block) is not None


def parse_note(data: bytes, path: str) -> Note:
    """Read a file's bytes. Whatever is wrong with them becomes the note's `problem`."""
    return Note(data, path)


def _texts_with_brackets(node: Node) -> Iterator[Node]:
    if isinstance(node.value, str) and "[" in node.value and node.style != "*":
        yield node
    for item in node.items[1::2] if isinstance(node.value, dict) else node.items:
        yield from _texts_with_brackets(item)
