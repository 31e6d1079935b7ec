"""What a card says now, as one short line of prose."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

import pyromark

from cardkeep.notes.additions import Addition, additions
from cardkeep.notes.inline_data import PLACEHOLDER
from cardkeep.notes.links import WIKILINK
from cardkeep.notes.markdown import comments
from cardkeep.notes.relation_lines import without_relation_lines
from cardkeep.notes.text import spliced
from cardkeep.system.patterns import lazy_pattern

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
)
_MARKUP_ALLOWANCE = 4000
_EMBED = lazy_pattern(rf"!{WIKILINK.pattern}")
# Only the usual elements, since angle brackets also stand in text such as `List<User>`.
_HTML = lazy_pattern(
    r"<!--.*?(?:-->|\Z)|</?(?:a|b|br|center|code|details|div|em|font|h\d|hr|i|iframe|img|kbd|li"
    r"|mark|ol|p|pre|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul)(?:[\s/][^<>]*+)?>",
    re.S,
)
_OBSIDIAN_MARK = lazy_pattern(
    rf"^\[![\w-]++\][+-]?|(?<!\S)\^[A-Za-z0-9-]++$|==(?=\w)|(?<=\w)==|{PLACEHOLDER.pattern}"
)
_UNSAID = frozenset({"Image", "Strikethrough"})
_INLINE = _UNSAID | {"Emphasis", "Strong", "Link"}


def gist(body: str, length: int) -> str:
    """A body's latest addition, else its opening, in at most `length` characters.

    For an agent, pass the masked body.
    """
    for text in newest_first(body):
        if line := prose(text[: length + _MARKUP_ALLOWANCE]):
            return shortened(line, length)
    return ""


def newest_first(body: str) -> Iterator[str]:
    """A body's additions, from the latest back, and then the text that is in none of them."""
    every = newest_additions(body)
    for addition in every:
        yield body[addition.start : addition.end]
    spans = {(a.start, a.end) for a in every} | {(a.heading.start, a.heading.end) for a in every}
    yield spliced(body, [(start, end, "") for start, end in spans]).strip()


def newest_additions(body: str) -> list[Addition]:
    """A body's additions, from the latest back. One dated in the future must not hide the rest."""
    tomorrow = (date.today() + timedelta(1)).isoformat()  # It may be that day on another machine.
    return sorted(additions(body), key=lambda a: (a.day <= tomorrow, a.day, a.start), reverse=True)


def prose(text: str) -> str:
    """Markdown as one line without markup, comments, stamps or relation lines.

    Headings are left out too, unless there is nothing else.
    """
    text = without_relation_lines(text) if "[[" in text else text
    if "%%" in text:
        text = spliced(text, [(start, end, "") for start, end in comments(text)])
    if "[[" in text:
        text = WIKILINK.sub(_link_text, _EMBED.sub("", text))
    has_marks = "!" in text or "^" in text or "==" in text or "⟦" in text
    said: list[str] = []
    headings: list[str] = []
    opened: list[str] = []
    block_start = 0
    pieces = said
    events: Any = _PARSER.events(text.encode(errors="replace").decode())
    for event in events:
        ((kind, value),) = event.items() if type(event) is dict else ((event, ""),)
        piece = " "
        if kind == "Text":
            is_marked = has_marks and "CodeBlock" not in opened
            piece = _OBSIDIAN_MARK.sub("", value) if is_marked else value
        elif kind in ("Start", "End"):
            if kind == "Start":
                opened.append(tag := value if type(value) is str else next(iter(value)))
                block_start = len(said)
            elif (tag := opened.pop()) == "HtmlBlock":
                # It comes line by line, and a comment may span lines.
                said[block_start:] = [_HTML.sub(" ", "".join(said[block_start:]))]
            piece = "" if tag in _INLINE else " "
            pieces = (
                [] if not _UNSAID.isdisjoint(opened) else headings if "Heading" in opened else said
            )
        elif kind in ("Code", "Html"):
            piece = value
        elif kind == "InlineHtml":
            piece = _HTML.sub(" ", value)
        pieces.append(piece)
    return " ".join("".join(said).split() or "".join(headings).split())


def shortened(line: str, length: int) -> str:
    """A line in at most `length` characters, which ends in an ellipsis if it was cut."""
    return line if len(line) <= length else line[: length - 1].rstrip() + "…"


def within_bytes(line: str, size: int) -> str:
    """Like `shortened`, for a size in bytes, which follow a model's tokens better."""
    fitting = len(line.encode(errors="replace")[:size].decode(errors="ignore"))
    return shortened(line, fitting) if fitting else ""


def _link_text(link: re.Match[str]) -> str:
    return link["label"] or link["name"].rpartition("/")[2] or (link["anchor"] or "").lstrip("#")
