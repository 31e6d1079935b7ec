"""A card's days, and the moment by which it counts as recent."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime

from cardkeep.notes.names import stem_of
from cardkeep.notes.note import Note
from cardkeep.notes.values import MONTHS, as_day, today
from cardkeep.system.patterns import lazy_pattern

_DAY_MS = 86_400_000
_MONTH = rf"(?:{'|'.join(month[:3] for month in MONTHS)})[a-z]*"
_IN_NAME = lazy_pattern(
    r"(?<!\d)(?:(?:19|20)\d\d(?:[-._ 年]\d\d?[-._ 月]\d\d?(?!\d)|\d{4}(?=(?:\d{4}|\d{6})?(?!\d)))"
    rf"|(?:\d\d?[-.]\d\d?[-.]|\d\d?(?:st|nd|rd|th)?[- ]{_MONTH},?[- ]"
    rf"|{_MONTH}[- ]\d\d?(?:st|nd|rd|th)?,?[- ])(?:19|20)\d\d(?!\d))",
    re.I,
)
_YEAR = lazy_pattern(r"(?:19|20)\d\d")
_IN_FOLDERS = lazy_pattern(r"(?:^|/)((?:19|20)\d\d/\d\d[-/]\d\d)\.md$")


def written_days(note: Note, added: Iterable[str]) -> tuple[str, ...]:
    """The days that a note's properties, name and additions give, the earliest first."""
    others = (as_day(text) for text in (note.prop("date"), _day_in(note.path), *added) if text)
    days = {note.occurred_at, note.created, note.updated, *(str(day) for day in others if day)}
    return tuple(sorted(days - {""}))


def moment_of(days: tuple[str, ...], modified: float) -> int:
    """The latest of the days that has come, else the file's time, in milliseconds since year 1.

    The file's time also orders the cards of one day.
    """
    changed = datetime.min
    with suppress(ValueError, OverflowError, OSError):
        changed = datetime.fromtimestamp(modified)
    if days:
        now = today()
        day = date.fromisoformat(max((day for day in days if day <= now), default=days[0]))
        if day != changed.date():
            return day.toordinal() * _DAY_MS
    seconds = (changed.hour * 60 + changed.minute) * 60 + changed.second
    return changed.toordinal() * _DAY_MS + seconds * 1000 + changed.microsecond // 1000


def day_of(moment: int) -> date:
    return date.fromordinal(max(moment // _DAY_MS, 1))


def _day_in(path: str) -> str:
    if not _YEAR.search(path):
        return ""
    if found := _IN_NAME.search(stem_of(path)):
        return re.sub(r"(?<=\d)[_ ](?=\d\d?(?!\d))", "-", found[0])
    return found[1] if (found := _IN_FOLDERS.search(path)) else ""
