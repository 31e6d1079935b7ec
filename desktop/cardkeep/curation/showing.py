"""What is shown of a note besides its text: the preview, and the cards around it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from cardkeep.core.access import Access
from cardkeep.core.images import is_image
from cardkeep.errors import CardkeepError, NotFound
from cardkeep.limits import MAX_IMAGE_BYTES
from cardkeep.notes.additions import STAMP
from cardkeep.notes.links import RELATED, WIKILINK, mentions, retarget, wikilink_mention
from cardkeep.notes.markdown import outline
from cardkeep.notes.names import stem_of
from cardkeep.notes.note import Note
from cardkeep.notes.relation_lines import INCOMING_WORDS
from cardkeep.notes.roles import Role
from cardkeep.notes.text import line_end, line_start
from cardkeep.operations.card import links_of

LONGEST_PREVIEW = 30_000
_MOST_IMAGES = 30
_MOST_REFERRERS = 200
_LONGEST_LINE = 200
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


@dataclass(frozen=True)
class Rendered:
    """A note's text, prepared for the preview."""

    markdown: str
    """Standard Markdown: wikilinks are ordinary links, and images point to keys of `images`."""
    images: dict[str, bytes]
    cut: bool
    """Whether the text was too long to show in full."""


@dataclass(frozen=True)
class Reference:
    """A line of another card that links here."""

    path: str
    title: str
    line: int
    text: str
    target: str


@dataclass(frozen=True)
class Neighbour:
    """A card that a note links to or is linked from."""

    title: str
    path: str | None
    """None if the link leads nowhere."""
    reading: str
    """The relation as read from the note's side, such as "causes" or "caused_by"."""
    incoming: bool


def render(access: Access, path: str, body: str) -> Rendered:
    """Turn the start of a note's body into Markdown that Qt can show, and load its images."""
    text = STAMP.sub(_shown_stamp, body[:LONGEST_PREVIEW])
    shape = outline(text)
    images: dict[str, bytes] = {}
    keys: dict[str, str] = {}

    def image(target: str) -> str:
        found = access.resolve(target, path)
        if target not in keys and found and len(images) < _MOST_IMAGES:
            with suppress(CardkeepError):
                key = f"image-{len(images)}"
                images[key] = access.folder.read(found.entry.path, MAX_IMAGE_BYTES).data
                keys[target] = key
        return keys.get(target, "missing")

    def plain_link(link: re.Match[str]) -> str:
        wikilink = WIKILINK.match(link[0].removeprefix("!"))
        mention = wikilink and wikilink_mention(wikilink)
        if not mention or shape.in_code(link.start()):
            return link[0]
        if link[0][0] == "!" and is_image(mention.target):
            return f"![]({quote(mention.target)})"
        label = _PUNCTUATION.sub(r"\\\g<0>", link["label"] or mention.target)
        return f"[{label}]({quote(mention.target)})"

    text = re.sub(f"!?{WIKILINK.pattern}", plain_link, text)
    text = retarget(text, lambda m: image(m.target) if m.embed and is_image(m.target) else None)
    shape = outline(text)
    # Qt leaves out an image that has no description.
    text = re.sub(r"!\[\]\(", lambda m: m[0] if shape.in_code(m.start()) else "![image](", text)
    # As in Obsidian, a line end breaks the line.
    return Rendered(text.replace("\n", "  \n"), images, len(body) > LONGEST_PREVIEW)


def _shown_stamp(stamp: re.Match[str]) -> str:
    client = _PUNCTUATION.sub(r"\\\g<0>", stamp["client"])
    return f"*{client}, {stamp['time']}*\n"


def destination(access: Access, target: str, source: str) -> str:
    """The note that a clicked link leads to."""
    found = access.resolve(target, source)
    if not found or found.entry.role is Role.FILE:
        raise NotFound("No card is called {name}.", name=target)
    return found.entry.path


def references(access: Access, path: str) -> list[Reference]:
    """The lines that link to a note.

    A card is listed without its lines if it is a credential or comes after `_MOST_REFERRERS`.
    """
    found = []
    for number, entry in enumerate(access.referrers(path)):
        leading = [
            t for t in entry.targets if access.catalog.leads_to(t, entry.path, path, access.visible)
        ]
        lines: dict[int, Reference] = {}
        with suppress(CardkeepError):
            readable = number < _MOST_REFERRERS and not entry.credential
            text = access.load(entry.path).lf_text if readable else ""
            for mention in mentions(text):
                if access.catalog.leads_to(mention.target, entry.path, path, access.visible):
                    start = max(line_start(text, mention.start), mention.start - _LONGEST_LINE // 4)
                    line = text.count("\n", 0, start) + 1
                    quoted = text[start : line_end(text, start)][:_LONGEST_LINE].strip()
                    reference = Reference(
                        entry.path, entry.title or entry.path, line, quoted, mention.target
                    )
                    lines.setdefault(line, reference)
        declared = [
            Reference(entry.path, entry.title or entry.path, 0, "", target)
            for target in leading[:1]
        ]
        found += list(lines.values()) or declared
    return found


def neighbours(access: Access, note: Note) -> list[Neighbour]:
    """The cards that a note links to, then those that only link to it; typed links come first."""
    found: dict[str, Neighbour] = {}
    for link in links_of(access, note, access.masker(note)):
        entry = access.catalog.get(link.path or "")
        if link.path != note.path and not (entry and entry.role is Role.FILE):
            title = (entry.title or stem_of(entry.path)) if entry else link.target
            neighbour = Neighbour(title, link.path, link.reading, link.incoming)
            found.setdefault(link.path or link.target, neighbour)
    for entry in access.referrers(note.path):
        if entry.role is Role.FILE:  # A canvas cannot be opened here.
            continue
        kinds = (
            link.type
            for link in entry.links
            if access.catalog.leads_to(link.target, entry.path, note.path, access.visible)
        )
        kind = next(kinds, RELATED)
        neighbour = Neighbour(entry.title, entry.path, INCOMING_WORDS.get(kind, kind), True)
        found.setdefault(entry.path, neighbour)
    return sorted(found.values(), key=lambda neighbour: neighbour.reading == RELATED)
