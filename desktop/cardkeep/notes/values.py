"""Lists, tags and days, in the spellings that people and agents use."""

import datetime
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from cardkeep.limits import MAX_FRONTMATTER_BYTES
from cardkeep.notes.links import TAG_TEXT
from cardkeep.notes.text import spliced
from cardkeep.notes.yaml_tree import BadYaml
from cardkeep.system.patterns import lazy_pattern

_ITEM = lazy_pattern(r"(?>\[\[[^\[\]\n]*+\]\]|[^,，、;；\r\n])++")
_BEFORE_HASH = lazy_pattern(r"(?<=\s)(?=[#＃])")
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?|(?:星期|周|週)[一二三四五六日天])"
_TIME = r"(?:(?:t|,? (?:at )?|(?<=[日号號]))(?:[上下]午 ?)?\d\d?[:时点h.]?\d\d.*)?"
_ORDINAL = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DAY_FORMS = [
    lazy_pattern(rf"(?:{_WEEKDAY},? )?{form}(?:,? ?\(?{_WEEKDAY}\)?)?{_TIME}")
    for form in (
        r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?|[a-z]{3,9}) ?[-/.月] ?"
        r"(?P<day>\d\d?)(?: ?[日号號.])?",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?:[0-2]\d(?:[0-5]\d){1,2})?",
        rf"{_ORDINAL}\.?(?: of)?[-/ ]?(?P<month>[a-z]{{3,9}})\.?,?[-/ ]?(?P<year>\d{{4}})",
        rf"(?P<month>[a-z]{{3,9}})\.?[-/ ]{_ORDINAL}(?:, ?|[-/ ])(?P<year>\d{{4}})",
        r"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{4})",
        r"(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.](?P<year>\d{4})",
    )
]
_MOMENT = lazy_pattern(
    r"(?:\[\[)?(?P<year>\d{4})[-/.年]?(?P<month>\d\d?)[-/.月]?(?P<day>\d\d?)日?"
    r"(?:(?:T|,? )?(?P<hour>\d\d?):?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:\.\d+)?)?"
    r" ?(?P<zone>Z|[+-][01]\d:?[0-5]\d)?)?(?:\]\])?"
)
_LANGUAGE_SIGN = lazy_pattern(r"(?<=[A-Za-z])(?:\+\+|#)")
_DASHES = str.maketrans("‐‑‒–—−", "------")
_LONGEST_DAY = 80


def as_list(value: object) -> tuple[str, ...]:
    """The distinct, trimmed items of a list, or of a string that spells one."""
    if isinstance(value, str):
        value = _split(value.strip())
    return tuple(dict.fromkeys(filter(None, _flat(value))))


def as_tags(value: object) -> tuple[str, ...]:
    """Like `as_list`, but "#a #b" is two items, and none keeps its #."""
    parts = (part for item in as_list(value) for part in _BEFORE_HASH.split(item))
    return as_list([part.lstrip("#＃") for part in parts])


def valid_tag(tag: str) -> str:
    """A tag as Obsidian accepts it: with no spaces or punctuation, and not of digits alone."""
    tag = _LANGUAGE_SIGN.sub(lambda sign: "pp" if sign[0] == "++" else "sharp", tag)
    tag = "-".join(TAG_TEXT.findall(tag)).strip("/")
    return f"_{tag}" if tag.isdigit() else tag


def in_form_of(old: str, now: datetime.datetime) -> str | None:
    """The moment `now`, written as the day or time `old` is. None if that form is unknown."""
    found = _MOMENT.fullmatch(old)
    if not (found and as_day(old)):
        return None if old else now.date().isoformat()
    if found["zone"]:
        now = now.astimezone(
            datetime.datetime.fromisoformat(f"2000-01-01T00:00{found['zone']}").tzinfo
        )
    unpadded = len(found["month"]) == 1 or len(found["day"]) == 1
    fields = ("year", "month", "day", "hour", "minute", "second")
    splices = [
        (*found.span(name), f"{getattr(now, name):0{1 if unpadded and name in fields[:3] else 2}}")
        for name in fields
        if found[name]
    ]
    return spliced(old, splices)


def today() -> str:
    return datetime.date.today().isoformat()


def as_day(text: str) -> datetime.date | None:
    """The day that the text names, or None if it could be none or either of two."""
    if len(text) > _LONGEST_DAY:
        return None
    if len(text) == len("2026-03-04") and text[4] == text[7] == "-":
        with suppress(ValueError):
            return datetime.date.fromisoformat(text)
    text = " ".join(unicodedata.normalize("NFKC", text).translate(_DASHES).lower().split())
    if text.startswith("[[") and text.endswith("]]"):
        text = text[2:-2].partition("|")[0].strip()
    days = set()
    for form in _DAY_FORMS:
        if found := form.fullmatch(text):
            with suppress(ValueError):
                days.add(
                    datetime.date(int(found["year"]), _month(found["month"]), int(found["day"]))
                )
    return days.pop() if len(days) == 1 else None


def _month(name: str) -> int:
    for number, month in enumerate(MONTHS, 1):
        if month.startswith(name):
            return number
    return int(name)


def _split(text: str) -> object:
    from cardkeep.notes.yaml_parser import Tree

    if text.startswith("[") and text.endswith("]"):
        # JSON first: YAML refuses its escaped emoji.
        with suppress(msgspec.DecodeError, UnicodeError):
            return msgspec.json.decode(text, type=list[str])
        if len(text) <= MAX_FRONTMATTER_BYTES:
            with suppress(BadYaml):
                root = Tree(text).root
                if root and root.style == "[" and not any(item.items for item in root.items):
                    # YAML knows only the ASCII comma.
                    return [i.value if i.style else _ITEM.findall(i.value) for i in root.items]
        if "[" not in text[1:] and "]" not in text[:-1]:
            text = text[1:-1]
    return _ITEM.findall(text)


def _flat(value: object) -> Iterator[str]:
    if isinstance(value, list | tuple):
        for item in value:
            if isinstance(item, str):
                yield item.strip()
            else:
                yield from _flat(item)
    elif isinstance(value, int | float):
        yield str(value)
