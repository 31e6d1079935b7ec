"""Adding text below other text, so that everything above it still works. Texts have LF ends."""

import re
from itertools import takewhile

from cardkeep.notes.links import WIKILINK
from cardkeep.notes.markdown import closed, comments
from cardkeep.notes.text import line_start
from cardkeep.system.patterns import lazy_pattern

_ITEM = lazy_pattern(
    r"(?P<indent>[ \t]*)(?:(?P<bullet>[-*+])|(?P<number>\d{1,9})(?P<dot>[.)]))(?=\s|$)"
)
RULE = lazy_pattern(r" {0,3}(?:(?:-[ \t]*){3,}|(?:\*[ \t]*){3,}|(?:_[ \t]*){3,})")
_TABLE_RULE = lazy_pattern(r"[ |:-]*+")
# What stands below a list or table and belongs to it: its id, a table's formulas, and footnotes.
_TRAILER = lazy_pattern(
    r"(?>\n++(?:\^[A-Za-z0-9-]++[ \t]*+|<!-- TBLFM:.*+|\[\^[^\]\s]++\]:.*+))++\Z"
)
_QUOTE = lazy_pattern(r"> ?")
_KANBAN_ARCHIVE = "\n***\n\n## "
_DRAWING_TEXTS = lazy_pattern(r"^#{1,2} (?:Excalidraw Data|Text Elements)$", re.M)
_LOOK_BACK = 20_000
_LONG_TABLE = 50
"""Rows. The head of so long a table may lie further back than is looked."""


def writable_end(body: str) -> int:
    """Where a body's text ends, above any closing `%%` blocks, in which plugins keep their data."""
    end = len(body.rstrip())
    for start, stop in reversed(comments(body)):
        if stop < end or (start != line_start(body, start) and body.endswith("%%", 0, end)):
            break
        end = len(body[:start].rstrip())
    # Excalidraw takes whatever follows its own headings for text in the drawing.
    if "# Drawing\n```" in body[end:] and (texts := _DRAWING_TEXTS.search(body, 0, end)):
        end = len(body[: texts.start()].rstrip())
    if "%% kanban:settings" in body[end:] and (archive := body.rfind(_KANBAN_ARCHIVE, 0, end)) > 0:
        end = len(body[:archive].rstrip())
    return end


def add_block(body: str, block: str) -> str:
    """The body with a block of its own at the end. A code fence left open is closed first."""
    return _inserted(body, writable_end(body), block.rstrip(), continues=False)


def add_text(body: str, content: str, end: int | None = None) -> str:
    """The body with text added at `end`, by default its own, continuing a list or table there."""
    return _inserted(body, writable_end(body) if end is None else end, content, continues=True)


def _inserted(body: str, end: int, content: str, *, continues: bool) -> str:
    if not content:
        return body
    if not end:
        return f"{closed(content)}\n\n{body}" if body else content
    end += len(body[end : end + 200]) - len(body[end : end + 200].lstrip(" \t"))
    before = closed(body[:end])
    after = body[end:]
    if after.strip():
        # Left open, a fence or comment would swallow what follows.
        content = closed(content)
        after = after if after.startswith("\n") else f"\n\n{after}"
    tail = before[-_LOOK_BACK:]
    trailer = _TRAILER.search(tail)
    label = trailer[0] if trailer else ""
    lines = tail[: len(tail) - len(label)].split("\n")
    if continues and (more := _continuation(lines, content)):
        own, gap, rest = _split_off_block(more) if label else (more, "", "")
        return before[: len(before) - len(label)] + own + label + gap + rest + after
    return f"{before}\n\n{content}{after}"


def _continuation(lines: list[str], content: str) -> str:
    """The content as more of the list or table that the lines end in, even inside a quotation."""
    added = content.split("\n")
    if not all(line.startswith(">") for line in (lines[-1], *added)):
        return _more_items(lines, content) or _more_rows(lines, content)
    quoted = [*takewhile(_QUOTE.match, reversed(lines))][::-1]
    inner, more = ([_QUOTE.sub("", line, 1) for line in each] for each in (quoted, added))
    continued = _more_items(inner, text := "\n".join(more)) or _more_rows(inner, text)
    return "".join(f"\n> {line}".rstrip(" ") for line in continued.split("\n")[1:])


def _split_off_block(more: str) -> tuple[str, str, str]:
    """Text that continues a list or table, split where something else begins."""
    for gap in re.finditer(r"\n\n+(?=\S)", more):
        if gap.start() and not _ITEM.match(more, gap.end()):
            return more[: gap.start()], gap[0], more[gap.end() :]
    return more, "", ""


def _more_items(lines: list[str], content: str) -> str:
    """The content as further items of the list that the lines end in; "" if it is not that."""
    first = _item(content.partition("\n")[0])
    last, spaced = _last_item(lines)
    if (
        not first
        or not last
        or (bool(first["bullet"]) != bool(last["bullet"]) and not first["indent"])
    ):
        return ""
    number, written = int(last["number"] or 0), content.split("\n")
    for position, line in enumerate(written):
        item = _item(line)
        if item and not item["indent"] and bool(item["bullet"]) == bool(last["bullet"]):
            number += 1  # Another bullet would start another list.
            written[position] = (last["bullet"] or f"{number}{last['dot']}") + line[item.end() :]
        elif line[:1].strip():
            break
    return ("\n\n" if spaced else "\n") + "\n".join(written)


def _last_item(lines: list[str]) -> tuple[re.Match[str] | None, bool]:
    """The last outermost item of the list that the lines end in, and whether items are spaced."""
    for position in reversed(range(len(lines))):
        line = lines[position]
        if line[:1].strip():
            above = lines[max(position - 2, 0) : position]
            spaced = len(above) == 2 and not above[1].strip() and bool(_item(above[0]))
            return _item(line), spaced
    return None, False


def _item(line: str) -> re.Match[str] | None:
    return None if RULE.fullmatch(line) else _ITEM.match(line)


def _more_rows(lines: list[str], content: str) -> str:
    """The content as further rows of the table that the lines end in; "" if it is not that."""
    start = len(lines)
    while start and "|" in lines[start - 1]:
        start -= 1
    table, rows = lines[start:], content.split("\n")
    is_table = len(table) > _LONG_TABLE or any(map(_is_table_rule, table[1:2]))
    if not (table and is_table) or "|" not in WIKILINK.sub("", rows[0]) or _item(rows[0]):
        return ""
    if table[-1].lstrip()[:1] == "|" and rows[0][0] != "|":
        return ""
    if any(map(_is_table_rule, rows[1:2])):  # It has a head: this table's again, or another's.
        if _cells(rows[0]) != _cells(table[0]) or len(rows) == 2:
            return ""
        rows = rows[2:]
    return "\n" + "\n".join(rows)


def _is_table_rule(line: str) -> bool:
    return "-" in line and "|" in line and bool(_TABLE_RULE.fullmatch(line))


def _cells(row: str) -> list[str]:
    return [cell.strip().casefold() for cell in row.strip().strip("|").split("|")]
