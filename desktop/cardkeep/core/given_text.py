"""The text that a caller gives for a body: its properties taken out, and its links mended."""

from datetime import datetime
from typing import Any

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.images import is_image
from cardkeep.core.lookup import link_target
from cardkeep.core.moving import link_name
from cardkeep.errors import Invalid, Message
from cardkeep.notes import problems
from cardkeep.notes.additions import add_addition
from cardkeep.notes.appending import add_text
from cardkeep.notes.edit import with_body
from cardkeep.notes.head import block_end
from cardkeep.notes.inline_data import with_data, with_lost_data, without_data
from cardkeep.notes.language import is_chinese_text
from cardkeep.notes.links import WIKILINK, Mention, mentions, retarget
from cardkeep.notes.names import fold
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.roles import Role
from cardkeep.notes.text import Splice, as_body, line_start, spliced
from cardkeep.notes.typed_values import values_of
from cardkeep.search.catalog import name_key
from cardkeep.system.patterns import lazy_pattern

_MOST_NAMED = 10
_INDENTED = lazy_pattern(r"    |\t|  +(?:[-*+]|\d+[.)]) ")
# Text between two rules, as on a slide. YAML would take its headings for comments.
_PROSE = lazy_pattern(r"\A---\s*?\n\n|\n\n#+ |\n#+ .*\n\n")


class GivenText(msgspec.Struct, frozen=True):
    """A caller's text, ready to go into a note."""

    body: str
    properties: dict[str, Any] = msgspec.field(default_factory=dict)
    """From a `---` block at its start."""
    warnings: list[Message] = msgspec.field(default_factory=list)


def given_text(access: Access, note: Note, text: str, *, replaces: bool = False) -> GivenText:
    """Read text that is going into `note`. If it `replaces` text, links that were there stay."""
    text, properties = as_body(text.removeprefix("\ufeff")), {}
    text = text if _INDENTED.match(text) else text.lstrip()  # A stray space is no indent.
    if (end := block_end(text)) and note.head.readable and not _PROSE.search(text, 0, end):
        block = parse_note(text.encode(errors="replace"), "content")
        if block.problem and block.problem != problems.not_properties("content"):
            raise Invalid.saying(block.problem.message)
        if block.properties:
            text, properties = block.body, values_of(block)
    text, warnings = mended_links(access, note, text, replaces=replaces)
    return GivenText(text, properties, warnings)


def mended_links(
    access: Access, note: Note, text: str, *, replaces: bool
) -> tuple[str, list[Message]]:
    """The text with links that Obsidian follows, and a warning about those that lead nowhere."""
    names, dead = {}, []
    for mention in mentions(text):
        target = mention.target
        if (mention.embed and is_image(target)) or fold(target) == name_key(note.path):
            continue
        if replaces and target in note.body:
            continue
        if not (found := access.resolve(target, note.path)):
            dead.append(target)
        elif not access.listable(found.entry):
            continue
        elif own := link_target(access, target, note.path):
            names[target] = link_name(access.catalog, own)
        elif found.by != "name" or _has_namesake_in_trash(access, target):
            names[target] = link_name(access.catalog, found.entry.path)
    if names:
        labels = (
            _label(text, each)
            for each in mentions(text)
            if names.get(each.target, each.target) != each.target
        )
        text = retarget(spliced(text, filter(None, labels)), lambda each: names.get(each.target))
    if not dead:
        return text, []
    links = ", ".join(f"[[{target}]]" for target in list(dict.fromkeys(dead))[:_MOST_NAMED])
    return text, [Message.of("These links lead to no note: {links}.", links=links)]


def with_addition(access: Access, note: Note, text: str) -> Note:
    """The note with text added: to a memory under today's heading, and to an own note plainly."""
    if not text:
        return note
    if not access.is_memory(note):
        return with_body(note, add_text(note.body, text))
    chinese = is_chinese_text(note.title, note.body, text)
    return with_body(
        note, add_addition(note.body, text, access.actor.name, datetime.now(), chinese=chinese)
    )


def with_new_body(note: Note, text: str) -> Note:
    """The note with its body replaced, except for its inline data, which the caller never saw."""
    body = with_lost_data(without_data(text), note.prose)
    return with_body(note, with_data(body, f"{note.body}\n\n{text}"))


def _has_namesake_in_trash(access: Access, target: str) -> bool:
    """To Obsidian the trash is a folder like any other, so a bare name may lead there."""
    named = access.catalog.named(fold(target))
    return any(e.role is Role.TRASHED and name_key(e.path) == fold(target) for e in named)


def _label(text: str, mention: Mention) -> Splice | None:
    """The splice that keeps a wikilink reading as it was typed, once its target is replaced."""
    link = None if mention.markdown else WIKILINK.match(text, text.rfind("[[", 0, mention.start))
    if not link or link["label"] is not None:
        return None
    in_table = text.startswith("|", line_start(text, mention.start))
    return link.end() - 2, link.end() - 2, ("\\|" if in_table else "|") + mention.target
