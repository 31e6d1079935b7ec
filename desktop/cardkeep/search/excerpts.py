"""Pieces of a card's body as prose, and which addition each stands in."""

import re
from typing import NamedTuple

from cardkeep.notes.gist import prose
from cardkeep.search.document import Document
from cardkeep.system.patterns import lazy_pattern

# One class of characters is searched for quickly, so the rest is checked only after one of them.
_MARKUP = lazy_pattern(
    r"[\[<>*`#|~=%^\\&/_+-](?:(?<![/_+-])|(?<=:/)/|(?<=_)(?<!\w_)|(?<=[+-])(?<!\S.)[- ])"
)
# A pattern that starts with plain text is found quickly, so the indent is checked after it.
_AT_LINE_START = r"(?:(?<=^...)|(?<=^ ...)|(?<=^  ...)|(?<=^   ...))"
_FENCES = {sign: lazy_pattern(3 * sign + _AT_LINE_START, re.M) for sign in "`~"}
# What `prose` would drop or run together: lines of code, headings, list items and lone addresses.
_STRUCTURE = lazy_pattern(
    r"^(?P<fence> {0,3}(?:```|~~~).*\n)(?P<code>(?s:.*?))(?=\n {0,3}(?:```|~~~).*|\Z)(?P<end>\n.*)?"
    r"|^#{1,6} +(?P<heading>.*[^\s:：])[:：]? *+\n?"
    r"|(?<![:：]\n)(?<![:：]\n\n)^[-*> ]*+<?https?://\S++ *$"
    r"|(?P<item>(?<=[^\s.:;!?。：；！？]))$(?=\n[ \t]*(?:[-*+]|\d+[.)]) )",
    re.M,
)
_LONG_ADDRESS = lazy_pattern(r"(https?://[^\s/]++/)\S{60,}")
_LEADING_HEADINGS = lazy_pattern(r"\A(?:\s*+#{1,6} .*)+")
_HERE = "\ue000"
_LONGEST_LINE = 2000


class Part(NamedTuple):
    """A span of a body: one addition, or text outside them all."""

    start: int
    end: int
    day: str
    client: str = ""

    def labelled(self, text: str) -> str:
        label = f"{self.day} {self.client[:30]}".strip() or "earlier"
        return f"({label}) {text}"


def parts_of(card: Document) -> list[Part]:
    """A card's additions from the latest back, and then the rest of its text. None is blank."""
    starts = [0, *(line.end() for line in re.finditer("\n", card.body)), len(card.body)]
    added, rest, at = [], [], 0
    for first, last, day, client in card.additions:
        start, end = (starts[min(line, len(starts) - 1)] for line in (first, last + 1))
        rest.append(Part(at, start, card.created))
        added.append(Part(start, at := end, day, client))
    rest.append(Part(at, len(card.body), card.created))
    added.sort(key=lambda part: (part.day, part.start), reverse=True)
    return [part for part in added + rest if card.body[part.start : part.end].strip()]


def opening(body: str, start: int, end: int, size: int) -> str:
    """A span's first words after any headings, or else whatever it has."""
    headings = _LEADING_HEADINGS.match(body[start : min(end, start + _LONGEST_LINE)])
    after = start + (headings.end() if headings else 0)
    return (
        passage(body, after, min(after + 2 * size, end), end)
        or passage(body, after, min(after + 2 * _LONGEST_LINE, end), end)
        or passage(body, start, after, end).removesuffix(":")
    )


def is_plain(body: str, start: int, end: int) -> bool:
    return not _MARKUP.search(body, start, end)


def passage(body: str, start: int, end: int, limit: int) -> str:
    """A span as one line of prose. Its last line is read to the end, or as far as `limit`."""
    if is_plain(body, start, end):
        return " ".join(body[start:end].split())
    line_end = body.find("\n", max(end - 1, start), min(limit, end + _LONGEST_LINE))
    text = body[start : line_end if line_end >= 0 else min(limit, end + _LONGEST_LINE)]
    # Markup may have opened earlier in the line, or as a fence on an earlier one.
    before = body[max(start - _LONGEST_LINE, 0) : start].rpartition("\n")[2]
    text = f"{before}{_HERE}{text}" if before.strip() else text.lstrip()
    if _is_in_fence(body, start - len(before)):
        text = f"```\n{text}"
    return _plain(text).partition(_HERE)[2].lstrip() if before.strip() else _plain(text)


def _is_in_fence(body: str, at: int) -> bool:
    fences = (pattern for sign, pattern in _FENCES.items() if sign in body)
    return sum([len(pattern.findall(body, 0, at)) for pattern in fences]) % 2 == 1


def without_addresses(text: str) -> str:
    return re.sub(r"https?://\S+", "", text) if "://" in text else text


def short_addresses(text: str) -> str:
    return _LONG_ADDRESS.sub(r"\1…", text) if "://" in text else text


def _plain(text: str) -> str:
    has_structure = "\n" in text or text.startswith("#") or "://" in text
    return prose(_STRUCTURE.sub(_flattened, text) if has_structure else text)


def _flattened(found: re.Match[str]) -> str:
    if found["fence"]:
        return found["fence"] + found["code"].replace("\n", " ⏎ ") + (found["end"] or "")
    if found["heading"]:
        return f"\n{found['heading']}:\n"
    return "" if found["item"] is None else ";"
