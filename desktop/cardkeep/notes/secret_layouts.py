"""Secrets that stand below their label: under a heading, in a list, or in a table's column."""

from collections.abc import Iterator

from cardkeep.notes.secret_labels import Sort, kind_of, labels, sort_in_place, value_at
from cardkeep.notes.secret_shapes import Finding
from cardkeep.system.patterns import lazy_pattern

_END_OF_TITLE = lazy_pattern(
    r"(?: ?[(（][^()（）\n]{1,24}[)）]| (?:for|of) [\w -]{1,30})?"
    r"[*_\"']{0,2}(?P<colon> ?[:：])?[*_]{0,2}(?: [|>]-?)?[ \t]{0,9}\r?\n"
)
_START_OF_TITLE = lazy_pattern(r"(?:\A|\n)(?:#{1,6} |\*\*)[^\n]{0,60}\Z")
_GAP = r"(?>[ \t]{0,40}(?:```\w{0,12})?\r?\n){0,3}+[ \t]{0,40}+"
_LONE_VALUE = lazy_pattern(_GAP + r"(?=(?:\S{4,}+|[a-z ]{11,300}+)[ \t]{0,9}(?:[\r\n]|\Z))")
_ITEM = lazy_pattern(
    _GAP + r"(?>(?P<bullet>(?:[-*+]|\d{1,3}\.) ))?+"
    r"(?>(?P<name>[^\n:：]{1,60}+[:：]\*{0,2} {0,9}+))?+(?P<value>\S[^\n]*+)(?:\n|\Z)"
)
_LAST_WORD = lazy_pattern(r"(?:\S{1,64} ?/ )?(?=\S++\s*+\Z)")
_RULE = lazy_pattern(r"\n[ |:]{0,9}+--*+[ :]{0,9}+\|[ |:-]*+\r?(?=\n)")
_CELL = lazy_pattern(r"[^|\n]++|(?<=\|)(?=\|)")
_ONE_WORD = lazy_pattern(r"\s*+(?:\*\*)?(?=(?:\S++|`[^`]++`)\s*+\Z)")
_LONGEST_HEADER = 40


def secrets_below(text: str, sort: Sort, start: int, end: int) -> Iterator[Finding]:
    """The value, or the list of values, under a label that ends a heading or stands by a colon."""
    if sort == "account" or not (title := _END_OF_TITLE.match(text, end)):
        return
    if not (title["colon"] or _START_OF_TITLE.search(text[max(start - 70, 0) : start])):
        return
    if lone := _LONE_VALUE.match(text, title.end()):
        span = value_at(text, lone.end(), sort, stated=sort == "phrase")
        if span and text[span[1] : span[1] + 1] != ":":  # That is the next property's name.
            yield kind_of(sort), *span
            return
    position = title.end()
    while (item := _ITEM.match(text, position)) and (item["bullet"] or item["name"]):
        # Without a bullet, the line may be the next property and no part of a list.
        if _END_OF_TITLE.fullmatch(text, item.end("value") - 1, item.end()) or not item["bullet"]:
            return
        position = item.end()
        word = _LAST_WORD.match(text, *item.span("value"))
        if word and (span := value_at(text, word.end(), _in_list(sort), stated=False)):
            yield kind_of(sort), *span


def _in_list(sort: Sort) -> Sort:
    """A list under "Tokens" or "Secrets" often holds their names."""
    return "key" if sort == "token" else sort


def secrets_in_tables(text: str, lowered: str) -> Iterator[Finding]:
    """The cells in each column whose header ends with a label."""
    rules = list(_RULE.finditer(text)) if "|" in text else []
    for number, rule in enumerate(rules, 1):
        header = _cells(text, text.rfind("\n", 0, rule.start()) + 1, rule.start())
        sorts = {n: s for n, cell in enumerate(header) if (s := _sort_of(text, lowered, *cell))}
        start, limit = rule.end() + 1, rules[number].start() if number < len(rules) else len(text)
        for row in text[start:limit].split("\n") if sorts else ():
            if "|" not in row:
                break
            for column, cell in enumerate(_cells(text, start, start + len(row))):
                word = _ONE_WORD.match(text, *cell) if column in sorts else None
                # The text is cut at the cell's end, as a bar need not have a space before it.
                value = text[word.end() : cell[1]] if word else ""
                if word and (span := value_at(value, 0, sorts[column], in_prose=True)):
                    yield kind_of(sorts[column]), word.end() + span[0], word.end() + span[1]
            start += len(row) + 1


def _cells(text: str, start: int, end: int) -> list[tuple[int, int]]:
    return [cell.span() for cell in _CELL.finditer(text, start, end)]


def _sort_of(text: str, lowered: str, start: int, end: int) -> Sort | None:
    header = lowered[start:end].rstrip(" *`\r")
    for sort, first, last in (
        labels(header, header) if len(header.strip()) <= _LONGEST_HEADER else ()
    ):
        if last == len(header) and sort != "account":
            return sort_in_place(text, sort, start + first, start + last)
    return None
