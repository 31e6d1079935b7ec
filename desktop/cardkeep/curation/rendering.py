"""A note's Markdown as HTML for the reading view, with what Obsidian adds to Markdown.

Every character of the note is escaped, so the only markup is what this module writes. An image's
address is a key of `Rendered.images`, and a link's is on the web or starts with `CARD_LINK`.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from typing import Any
from urllib.parse import quote

import pyromark

from cardkeep.core.access import Access
from cardkeep.core.images import is_image
from cardkeep.errors import CardkeepError
from cardkeep.limits import MAX_IMAGE_BYTES
from cardkeep.notes.additions import STAMP
from cardkeep.notes.links import WIKILINK, mentions, wikilink_mention
from cardkeep.notes.markdown import comments, outline
from cardkeep.notes.note import Note
from cardkeep.notes.relation_lines import relation_lines
from cardkeep.notes.roles import Role
from cardkeep.notes.sections import find_section
from cardkeep.notes.text import spliced

LONGEST_PREVIEW = 30_000
CARD_LINK = "card:"
WEB_LINKS = ("http://", "https://", "mailto:")

_MOST_IMAGES = 30
_MOST_EMBEDS = 10
_MOST_CELLS = 1500
_LONGEST_EMBED = 2000
# Qt lays a box out as a table, and tables within tables in exponential time.
_DEEPEST_BOX = 3
_OPTIONS = (
    pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_STRIKETHROUGH
)
_TOKEN = re.compile("\ue000(\\d+)\ue001")
"""What stands in the text, while Markdown is parsed, for a piece of syntax that is not Markdown."""
_EXTRAS = re.compile(
    rf"(?P<own>\ue000)|(?<!\\)(?P<link>!?{WIKILINK.pattern})"
    r"|(?P<highlight>==(?=[^\s=]).{1,500}?(?<=[^\s=])==)"
    r"|(?<=>)(?P<callout> ?\[!(?P<kind>[\w-]{1,30})\][+-]? *)"
    r"|(?<=\s)(?P<block>\^[A-Za-z0-9-]+)$",
    re.M,
)
_ADDRESS = re.compile(r"(https?://[^\s<>()\[\]，。；）\ue000]*[^\s<>()\[\]，。；）\ue000.,;:!?])")
_DEFINITION = re.compile(r"\[[^\]\n]+\]:(?s:.*\S)?")
_BOX = '<table class="{0}" width="100%" cellspacing="0"><tr><td class="{0}">'
_END_OF_BOX = "</td></tr></table>"
_EMPTY_LINES = re.compile(r"<p>(?:<br>)*</p>|(?<=<p>)(?:<br>)+|(?:<br>)+(?=</p>|<table)")
_TASK = re.compile(r"<li>(<p>)?<((?:un)?checked)>")
_ELEMENTS = {
    "Paragraph": "p",
    "HtmlBlock": "p",
    "Emphasis": "i",
    "Strong": "b",
    "Strikethrough": "s",
    "Item": "li",
    "TableHead": "tr",
    "TableRow": "tr",
}


@dataclass
class Rendered:
    """A note's text, prepared for the reading view."""

    html: str = ""
    images: dict[str, bytes] = field(default_factory=dict)
    cut: bool = False
    """Whether the text was too long to show in full."""
    cells: int = 0
    """How many tables, rows and cells it has, which are slow to lay out."""


def render(access: Access, note: Note, name_of: Callable[[str], str] = str) -> Rendered:
    """Render the start of a note. `name_of` gives the name for the client in a stamp.

    The lines of its declared relations are left out, as the page says them below the text.
    """

    def card(target: str) -> str:
        found = access.resolve(target, note.path)
        return found.entry.path if found else target

    text, page = note.prose[:LONGEST_PREVIEW], Rendered(cut=len(note.prose) > LONGEST_PREVIEW)
    declared = {(card(relation.target), relation.description) for relation in note.relations}
    said = [
        (line.start, line.end, "")
        for line in relation_lines(text, note.relations)
        if (card(line.target), text[line.start : line.end].partition("]]")[2].strip()[1:-1])
        in declared
    ]
    page.html = _Writer(access, note.path, page, name_of, _MOST_EMBEDS).write(spliced(text, said))
    return page


def card_address(path: str) -> str:
    return CARD_LINK + quote(path, errors="replace")


class _Writer:
    """The conversion of one text. An embedded note has a writer of its own, which embeds none."""

    def __init__(
        self, access: Access, path: str, page: Rendered, name_of: Callable[[str], str], embeds: int
    ) -> None:
        self._access, self._path, self._page, self._name_of = access, path, page, name_of
        self._embeds_left = embeds
        self._tokens: list[tuple[str, str]] = []
        """For each token, its HTML or else the style that it switches, and its source."""
        self._styles: set[str] = set()
        self._open: list[tuple[str, str]] = []
        """The kind and the closing HTML of each element that is open."""
        self._alignments: tuple[str, ...] = ()
        self._column = 0

    def write(self, text: str) -> str:
        data = self._tokenised(_with_spaces_encoded(text)).encode(errors="replace")
        events: Any = pyromark.events_with_range(data.decode(), options=_OPTIONS)
        parts: list[str] = []
        reached = 0
        for event, span in events:
            if self._page.cells > _MOST_CELLS:
                self._page.cut, reached = True, len(data)
                parts += (closing for _, closing in reversed(self._open))
                break
            kind, value = _kind_and_value(event)
            place = span["end" if kind == "End" else "start"]
            # A line such as `[locker]: B12` has no event. It lies between those of its neighbours.
            if not (kind == "End" and value in ("Link", "Image")):
                parts.append(self._definitions(data[reached:place]))
            reached = max(reached, span["start" if kind == "Start" else "end"])
            parts.append(self._html(kind, value))
        html = "".join(parts) + self._definitions(data[reached:])
        html = _TASK.sub(lambda task: f'<li class="{task[2]}">{task[1] or ""}', html)
        return _EMPTY_LINES.sub("", html).replace("\n</pre>", "</pre>")

    def _tokenised(self, text: str) -> str:
        marks = [end for start, stop in comments(text) for end in (start, stop - 2)]
        spans = {at: (at + 2, "comment") for at in marks if text.startswith("%%", at)}
        shape = outline(text)
        for stamp in STAMP.finditer(text):
            if not shape.in_code(stamp.start()):
                words = escape(f"{self._name_of(stamp['client'])} · {stamp['time']}")
                spans[stamp.start()] = stamp.end(), f'<span class="stamp">{words}</span>'
        position = 0
        while found := _EXTRAS.search(text, position):
            start, position = found.span()
            if shape.in_code(start) and not found["own"]:
                position = start + 1
            elif found["highlight"]:
                if position - 2 not in spans and start not in spans:
                    spans[start], spans[position - 2] = (start + 2, "mark"), (position, "mark")
                position = start + 2
            else:
                spans.setdefault(start, (position, self._extra(found)))
        splices, reached = [], 0
        for start, (end, meaning) in sorted(spans.items()):
            if start >= reached:
                splices.append((start, reached := end, f"\ue000{len(self._tokens)}\ue001"))
                self._tokens.append((meaning, text[start:end]))
        return spliced(text, splices)

    def _extra(self, found: re.Match[str]) -> str:
        if found["callout"]:
            return f'<span class="callout">{escape(found["kind"].capitalize())}</span>&nbsp; '
        if found["link"] and (link := WIKILINK.match(found["link"].removeprefix("!"))):
            return self._wikilink(link, embed=found["link"][0] == "!")
        return f'<span class="stamp">{escape(found[0])}</span>'

    def _wikilink(self, link: re.Match[str], *, embed: bool) -> str:
        anchor = (link["anchor"] or "").removesuffix("\\")[1:]
        mention = wikilink_mention(link)
        name = " › ".join(filter(None, (mention.target if mention else link["name"], anchor)))
        words = escape(link["label"] or name)
        if not mention:
            return f"<span>{words}</span>"
        if embed and is_image(mention.target):
            return self._image(mention.target)
        opening, closing = self._link(mention.target)
        inside = self._embedded(mention.target, anchor) if embed else ""
        if not inside:
            return opening + words + closing
        return f"{_BOX.format('embed')}<p>{opening}{words}{closing}</p>{inside}{_END_OF_BOX}"

    def _embedded(self, target: str, anchor: str) -> str:
        found = self._access.resolve(target, self._path)
        if not (found and self._embeds_left and found.entry.is_live) or found.entry.credential:
            return ""
        self._embeds_left -= 1
        with suppress(CardkeepError):
            text = self._access.load(found.entry.path).prose
            if anchor:
                section = find_section(text, anchor)
                text = text[section.start : section.end] if section else ""
            text = text[:_LONGEST_EMBED] + "…" * (len(text) > _LONGEST_EMBED)
            return _Writer(self._access, found.entry.path, self._page, self._name_of, 0).write(text)
        return ""

    def _link(self, target: str) -> tuple[str, str]:
        """The HTML before and after a link's words."""
        found = self._access.resolve(target, self._path)
        if not found:
            return '<span class="dead">', "</span>"
        if found.entry.role is Role.FILE:
            return "<code>", "</code>"
        return f'<a href="{card_address(found.entry.path)}">', "</a>"

    def _image(self, target: str) -> str:
        images, found = self._page.images, self._access.resolve(target, self._path)
        if found and len(images) < _MOST_IMAGES:
            with suppress(CardkeepError):
                key = f"image-{len(images)}"
                images[key] = self._access.folder.read(found.entry.path, MAX_IMAGE_BYTES).data
                return f'<img src="{key}">'
        return f'<span class="dead">{escape(target)}</span>'

    def _html(self, kind: str, value: Any) -> str:
        match kind:
            case "Start":
                element, details = _kind_and_value(value)
                opening, closing = self._element(element, details)
                self._open.append((element, closing))
                self._page.cells += opening.count("<t")
                return opening
            case "End":
                return self._open.pop()[1]
            case "Text" if self._depth("CodeBlock"):
                return escape(self._source(value))
            case "Text" | "InlineHtml":
                return self._text(value)
            case "Html":
                return self._text(value.rstrip("\n")) + "<br>"
            case "Code":
                return f"<code>{escape(self._source(value))}</code>"
            case "FootnoteReference":
                return f"<sup>{escape(self._source(value))}</sup>"
            case "TaskListMarker":
                return "<checked>" if value else "<unchecked>"
        return "<hr>" if kind == "Rule" else "<br>"  # As in Obsidian, a line end breaks the line.

    def _element(self, kind: str, details: Any) -> tuple[str, str]:
        match kind:
            case "Heading":
                return f"<{details['level'].lower()}>", f"</{details['level'].lower()}>"
            case "List":
                return (
                    ("<ul>", "</ul>") if details is None else (f'<ol start="{details}">', "</ol>")
                )
            case "CodeBlock":
                return _BOX.format("code") + "<pre>", "</pre>" + _END_OF_BOX
            case "BlockQuote" if self._depth(kind) < _DEEPEST_BOX:
                return _BOX.format("quote"), _END_OF_BOX
            case "FootnoteDefinition" if not self._depth(kind):
                name = escape(self._source(details))
                return f'<table><tr><td class="footnote">{name}</td><td>', _END_OF_BOX
            case "Table":
                self._alignments, self._column = details, 0
                return '<table class="grid" cellspacing="0">', "</table>"
            case "TableCell":
                cell = "th" if self._depth("TableHead") else "td"
                side = self._alignments[self._column % len(self._alignments)].lower()
                self._column += 1
                return f'<{cell} class="grid" align="{side.replace("none", "left")}">', f"</{cell}>"
            case "Link" | "Image":
                mail = "mailto:" if details["link_type"] == "Email" else ""
                return self._markdown_link(mail + self._source(details["dest_url"]), kind)
        name = _ELEMENTS.get(kind, "")
        return (f"<{name}>", f"</{name}>") if name else ("", "")

    def _markdown_link(self, address: str, kind: str) -> tuple[str, str]:
        if address.lower().startswith(WEB_LINKS):
            words = escape(address) + " " if kind == "Image" else ""  # Nothing is fetched.
            return f'<a href="{escape(address)}">{words}', "</a>"
        if not (found := mentions(f"[a](<{address}>)")):
            return '<span class="dead">', "</span>"
        if kind == "Image" and is_image(found[0].target):
            return self._image(found[0].target) + ' <span class="stamp">', "</span>"
        return self._link(found[0].target)

    def _text(self, text: str) -> str:
        parts = []
        for number, piece in enumerate(_TOKEN.split(text)):
            meaning = self._token(piece)[0] if number % 2 else self._plain(piece)
            if number % 2 and meaning in ("mark", "comment"):
                self._styles ^= {meaning}
            elif meaning:
                for style in sorted(self._styles) if "<table" not in meaning else ():
                    meaning = f'<span class="{style}">{meaning}</span>'
                parts.append(meaning)
        return "".join(parts)

    def _plain(self, text: str) -> str:
        pieces = [text] if self._depth("Link") else _ADDRESS.split(text)
        return "".join(
            f'<a href="{escape(piece)}">{escape(piece)}</a>' if number % 2 else escape(piece)
            for number, piece in enumerate(pieces)
        )

    def _definitions(self, between: bytes) -> str:
        found = _DEFINITION.search(between.decode(errors="replace")) if b"]:" in between else None
        if not found or found[0].startswith("[^"):  # That is the name of a footnote.
            return ""
        return f"<p>{'<br>'.join(map(self._text, filter(None, found[0].splitlines())))}</p>"

    def _token(self, number: str) -> tuple[str, str]:
        """A note can spell a token with character references, so the number may be unknown."""
        known = len(number) < 9 and int(number) < len(self._tokens)
        return self._tokens[int(number)] if known else (number, number)

    def _source(self, text: str) -> str:
        return _TOKEN.sub(lambda token: self._token(token[1])[1], text)

    def _depth(self, kind: str) -> int:
        return sum(each == kind for each, _ in self._open)


def _kind_and_value(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _with_spaces_encoded(text: str) -> str:
    """An image's path with a space in it is no Markdown, though people and agents write it."""
    images = (m for m in mentions(text) if m.markdown and m.embed)
    return spliced(
        text, [(m.start, m.end, text[m.start : m.end].replace(" ", "%20")) for m in images]
    )
