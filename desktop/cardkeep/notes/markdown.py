"""Where a text's code, headings and Markdown links are, as pyromark reads it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

import msgspec
import pyromark

from cardkeep.system.patterns import lazy_pattern

# Wikilinks are found by a pattern: pyromark lets them span lines and breaks them at a table's `\|`.
_OPTIONS = pyromark.Options.ENABLE_FOOTNOTES
_PARSER = pyromark.Markdown(options=_OPTIONS)
_MAY_NEED_PARSING = ("`", "~~~", "    ", "\t", "](", "]:")
_DESTINATION = lazy_pattern(rb"[ \t]*+(?:\r?\n[ \t>]*+)?(?:<((?>\\.|[^>\n])*+)>|(\S*))")
_LONE_CR = lazy_pattern(r"\r(?!\n)")
_BLOCK_OPENING = lazy_pattern(
    r" {0,3}(?:(`{3,}|~{3,})|<(pre|script|style|textarea)|(<!--|<\?|<!\[CDATA\[|<!))", re.I
)
_MARK = "\ue000"
# Where the name of a heading would start: after its #s, or on a line that is underlined.
_HEADING_START = lazy_pattern(
    r"\n {0,3}+(?:#{1,6}+[ \t]++|"
    r"(?=(?![-*+] |\d+[.)] |\*\*\*|___)[\w*\[].*+\n {0,3}+(?:=++|-++)[ \t]*+$))",
    re.M,
)
_MARKED_HEADING = lazy_pattern(rf"<h([1-6])>{_MARK}(\d+) ")
_MARKED_SIGN = lazy_pattern(rf"{_MARK}(\d+)%")
_HTML_CLOSINGS = {"<!--": "-->", "<?": "?>", "<![CDATA[": "]]>"}


class MarkdownDestination(msgspec.Struct, frozen=True, gc=False):
    """The span in the round brackets of a link or image, or in its reference definition."""

    start: int
    end: int
    link_start: int
    image: bool


class Outline(msgspec.Struct, frozen=True):
    """Where a text's code and Markdown link destinations are. Offsets count characters."""

    code: list[int] = []
    """The offsets at which code starts and ends, alternating and in order."""
    destinations: list[MarkdownDestination] = []

    def in_code(self, position: int) -> bool:
        return bisect_right(self.code, position) % 2 == 1


class Block(msgspec.Struct, frozen=True, gc=False):
    """The span of a top-level paragraph, heading, list or other block."""

    start: int
    end: int
    level: int
    """1 to 6 for a heading, else 0."""


def outline(text: str) -> Outline:
    if not any(sign in text for sign in _MAY_NEED_PARSING):
        return Outline()
    data = _utf8(text)
    code: list[int] = []
    found: list[tuple[int, int, int, bool]] = []
    references: dict[str, bool] = {}
    opened: list[Any] = []
    previous_end = 0
    for event, start, end in _events(data):
        if "Start" in event:
            tag = event["Start"]
            previous_end = start
            if "CodeBlock" in tag:
                code += (start, end)
            elif "Link" in tag or "Image" in tag:
                opened.append(tag.get("Link") or tag["Image"])
            continue
        if "Code" in event:
            code += (start, end)
        elif event.get("End") in ("Link", "Image"):
            link, image = opened.pop(), event["End"] == "Image"
            if link["id"]:
                references[link["id"].casefold()] = image
            elif link["link_type"] == "Inline":
                bracket = data.find(b"](", previous_end, end)
                if bracket >= 0:
                    found.append((*_destination(data, bracket + 2, end - 1), start, image))
        previous_end = end
    if references:
        found += _definitions(data, references)
    at = _characters(data, [*code, *(offset for link in found for offset in link[:3])])
    return Outline(
        [at[offset] for offset in code],
        [
            MarkdownDestination(at[start], at[end], at[link], image)
            for start, end, link, image in found
        ],
    )


def blocks(text: str) -> list[Block]:
    """The paragraphs, headings, lists and so on that are inside no other."""
    data = _utf8(text)
    found = []
    depth = 0
    for event, start, end in _events(data):
        if "Start" in event:
            if depth == 0:
                tag = event["Start"]
                found.append(
                    (start, end, int(tag["Heading"]["level"][1]) if "Heading" in tag else 0)
                )
            depth += 1
        elif "End" in event:
            depth -= 1
    at = _characters(data, [offset for block in found for offset in block[:2]])
    return [Block(at[start], at[end], level) for start, end, level in found]


def heading_starts(text: str) -> list[tuple[int, int]]:
    """The level of each heading in LF text, and where its name starts.

    Each line that may be one is marked with its offset, and is one if the HTML shows it so. That is
    as exact as the parser's events, and ten times as quick on a long note.
    """
    marked = _HEADING_START.sub(
        lambda start: f"{start[0]}{_MARK}{start.end() - 1} ", "\n" + text.replace(_MARK, "?")
    )
    html = _PARSER.html(_utf8(marked).decode())
    return [(int(level), int(offset)) for level, offset in _MARKED_HEADING.findall(html)]


def comments(text: str) -> list[tuple[int, int]]:
    """The spans of Obsidian's `%%comments%%`. One that is left open reaches to the end."""
    if "%%" not in text:
        return []
    # As for headings, the HTML shows which of the signs are in code.
    unmarked = text.replace(_MARK, "?").replace("<code", "<span").replace("</code", "</span")
    marked = re.sub("%%", lambda sign: f"%%{_MARK}{sign.start()}%", unmarked)
    html = _PARSER.html(_utf8(marked).decode())
    in_code, reached, is_open = set(), 0, False
    for found in _MARKED_SIGN.finditer(html):
        opening, closing = (html.rfind(tag, reached, found.start()) for tag in ("<code", "</code>"))
        is_open, reached = is_open if opening == closing else opening > closing, found.end()
        if is_open:
            in_code.add(int(found[1]))
    marks = [sign.start() for sign in re.finditer("%%", text) if sign.start() not in in_code]
    ends = [*(mark + 2 for mark in marks[1::2]), len(text)]
    return list(zip(marks[::2], ends, strict=False))


def closed(text: str) -> str:
    """LF text with its last code fence or HTML comment closed, so that what follows shows."""
    if not any(sign in text for sign in ("```", "~~~", "<")):
        return text
    probe = f"{text}\n\n# end"
    if _PARSER.html(_utf8(probe).decode()).endswith("<h1>end</h1>\n"):
        return text
    last = blocks(probe)[-1]
    if last.level or not (opening := _BLOCK_OPENING.match(probe, last.start)):
        return text
    fence, element, bracket = opening.groups()
    closing = f"</{element.lower()}>" if element else fence or _HTML_CLOSINGS.get(bracket, ">")
    return f"{text}\n{closing}"


def _utf8(text: str) -> bytes:
    """The text as pyromark needs it, with every character in its place."""
    return (_LONE_CR.sub("\n", text) if "\r" in text else text).encode(errors="replace")


def _events(data: bytes) -> Iterator[tuple[dict[str, Any], int, int]]:
    events: Any = _PARSER.events_with_range(data.decode())
    for event, span in events:
        if type(event) is dict:
            yield event, span["start"], span["end"]


def _destination(data: bytes, start: int, end: int) -> tuple[int, int]:
    found = _DESTINATION.match(data, start, end)
    return found.span(found.lastindex or 0) if found else (start, start)


def _definitions(data: bytes, used: dict[str, bool]) -> Iterator[tuple[int, int, int, bool]]:
    for label, definition in pyromark.reference_definitions(
        data.decode(), options=_OPTIONS
    ).items():
        if (image := used.get(label.casefold())) is not None:
            start, end = definition["span"]["start"], definition["span"]["end"]
            yield *_destination(data, data.index(b"]:", start) + 2, end), start, image


def _characters(data: bytes, offsets: list[int]) -> dict[int, int]:
    """The character offset of each byte offset."""
    characters = {}
    position = count = 0
    for offset in sorted(offsets):
        count += len(data[position:offset].decode(errors="ignore"))
        characters[offset] = count
        position = offset
    return characters
