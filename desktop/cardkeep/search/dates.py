"""Dates as terms: a card's day, and the days, months and years that a query names."""

import re
from datetime import date, timedelta

import msgspec

from cardkeep.system.patterns import lazy_pattern

_LEAP_YEAR = 2000
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    r"(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_DAY = r"(?P<d>\d{1,2})(?:st|nd|rd|th)?(?![\da-z])"
_YEAR = r"(?P<y>(?:19|20)\d\d)(?!\d)"
_HAN_NUMBER = r"\d{1,2}|[一二三四五六七八九十]{1,3}"
_FORMS = [
    lazy_pattern(rf"(?<![\da-z]){form}")
    for form in (
        rf"{_YEAR}[-/.](?P<m>\d\d?)(?:[-/.](?P<d>\d\d?))?(?!\d)",
        rf"(?:{_YEAR} ?[年년] ?)?(?P<m>{_HAN_NUMBER}) ?[月월](?: ?(?P<d>{_HAN_NUMBER}) ?[日号일])?",
        rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
        rf"{_MONTH} (?:the )?{_DAY}(?:,? ?{_YEAR})?",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        # By itself "may" or "march" is as likely a verb.
        rf"(?:in|of|during|since|last|this|early|late|mid)[ -]{_MONTH}",
        rf"(?=january|february|april|june|july|august|september|october|november|december){_MONTH}",
        _YEAR,
    )
]
_HINT = lazy_pattern(rf"\d|月|{'|'.join(_MONTHS)}")
# How many days, weeks, months or years back each of these lies.
_RELATIVE = {
    "today": ("day", 0), "this morning": ("day", 0), "今天": ("day", 0), "yesterday": ("day", 1),
    "last night": ("day", 1), "昨天": ("day", 1), "昨晚": ("day", 1), "前天": ("day", 2),
    "the day before yesterday": ("day", 2), "this week": ("week", 0), "本周": ("week", 0),
    "这周": ("week", 0), "这个星期": ("week", 0), "这星期": ("week", 0), "last week": ("week", 1),
    "上周": ("week", 1), "上个星期": ("week", 1), "上星期": ("week", 1), "上上周": ("week", 2),
    "this month": ("month", 0), "本月": ("month", 0), "这个月": ("month", 0),
    "last month": ("month", 1), "上个月": ("month", 1), "上月": ("month", 1),
    "this year": ("year", 0), "今年": ("year", 0), "last year": ("year", 1), "去年": ("year", 1),
}  # fmt: skip
_UNITS = {"天": "day", "周": "week", "星期": "week", "月": "month", "年": "year"}
_UNIT_DAYS = {"day": 1, "week": 7, "month": 31, "year": 366}
_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_COUNTS = {"few": 4, "couple of": 2, "a": 1, "两": 2, "几": 4} | {
    word: number for number, word in enumerate(_NUMBERS, 1)
}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_SPAN = (
    rf"(?:(\d{{1,3}}|{'|'.join(_COUNTS)}|[一二三四五六七八九十]{{1,3}}) ?个?)"
    rf"(day|week|month|year|{'|'.join(_UNITS)})s?"
)
_RELATIVE_WORDS = lazy_pattern(
    rf"(?<![a-z\d])(?:(?P<lately>recently|lately|最近(?![\d一二两三四五六七八九十几]))"
    rf"|(?P<past>(?:the last|past) (?:week|month|year)|(?:last |past |最近|过去|近|这){_SPAN})"
    rf"|(?P<ago>{_SPAN}(?: ago|[之以]?前))"
    rf"|(?P<weekday>last (?:{'|'.join(_WEEKDAYS)})"
    r"|上(?:周|个?星期)[一二三四五六日天](?![共起直般些下]))"
    rf"|(?P<word>{'|'.join(_RELATIVE)}))(?:'s)?(?![a-z])"
)
_LATELY = 30
_SINCE = lazy_pattern(r"since (?:the )?\||\|\s*(?:以来|至今)")


class Period(msgspec.Struct, frozen=True):
    """A day, a month or a year. A part that was not named is 0."""

    year: int = 0
    month: int = 0
    day: int = 0

    @property
    def term(self) -> str:
        return f"@{self.year}-{self.month}-{self.day}"

    def days(self, today: date) -> tuple[date, date]:
        """Its first and last day. Without a year, it is the latest one that has begun."""
        from calendar import monthrange

        year = self.year or today.year - ((self.month, self.day) > (today.month, today.day))
        month = self.month or 12
        last = date(year, month, min(self.day or 31, monthrange(year, month)[1]))
        return last if self.day else date(year, self.month or 1, 1), last

    def following_days(self, count: int) -> list["Period"]:
        first = date(self.year or _LEAP_YEAR, self.month, self.day)
        days = (first + timedelta(n + 1) for n in range(count))
        return [Period(day.year if self.year else 0, day.month, day.day) for day in days]


def day_terms(day: date) -> list[str]:
    """Every way in which a query can name this day."""
    y, m, d = day.year, day.month, day.day
    return [f"@{y}-{m}-{d}", f"@0-{m}-{d}", f"@{y}-{m}-0", f"@0-{m}-0", f"@{y}-0-0"]


class When(msgspec.Struct, frozen=True):
    """What a query says about time."""

    periods: list[Period]
    """The dates that are written out."""
    days: tuple[date, date] | None
    """The first and last day that is meant, by those or by words such as "last week"."""
    rest: str
    """The query without the words for them."""
    is_vague: bool = False
    """Whether it only says "recently"."""


def when_in(text: str, today: date) -> When:
    """The time that lower-case text speaks of."""
    periods, ranges, is_vague = [], [], False
    for form in _FORMS if _HINT.search(text) else ():
        for found in form.finditer(text):
            parts = found.groupdict()
            period = Period(*(_number(parts.get(key)) for key in "ymd"))
            if _exists(period):
                periods.append(period)
                ranges.append(period.days(today))
                since = "since " if found[0].startswith("since") else ""
                text = text.replace(found[0], since + "|", 1)
    if not periods and (said := list(_RELATIVE_WORDS.finditer(text))):
        exact = [found for found in said if not found["lately"]]
        ranges, is_vague = [_relative(found, today) for found in exact or said], not exact
        text = _RELATIVE_WORDS.sub("|", text)
    if not ranges:
        return When([], None, text)
    last = today if _SINCE.search(text) else max(last for _, last in ranges)
    days = min(first for first, _ in ranges), last
    return When(periods, days, _SINCE.sub(" ", text).replace("|", " "), is_vague)


def _relative(found: re.Match[str], today: date) -> tuple[date, date]:
    if found["lately"]:
        return today - timedelta(_LATELY), today
    if name := found["weekday"]:
        if name.isascii():
            back = (today.weekday() - _WEEKDAYS.index(name.split()[1])) % 7 or 7
        else:
            back = 7 + today.weekday() - min("一二三四五六日天".index(name[-1]), 6)
        return today - timedelta(back), today - timedelta(back)
    if found["word"]:
        unit, count = _RELATIVE[found["word"]]
    elif span := re.search(_SPAN, found[0]):
        unit, count = _UNITS.get(span[2], span[2]), _COUNTS.get(span[1]) or _number(span[1])
        if span[1] in ("few", "几"):  # "A few days ago" is no one day.
            return today - timedelta((count + 2) * _UNIT_DAYS[unit]), today
    else:
        unit, count = found["past"].split()[-1], 1
    if found["past"]:
        return today - timedelta(count * _UNIT_DAYS[unit]), today
    if unit == "year":
        return Period(today.year - count).days(today)
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 - count, 12)
        return Period(year, month + 1).days(today)
    first = today - timedelta(count if unit == "day" else 7 * count + today.weekday())
    return first, first + timedelta(_UNIT_DAYS[unit] - 1)


def _exists(period: Period) -> bool:
    """Whether the calendar has this period. A day needs its month."""
    if period.day and not period.month:
        return False
    try:
        date(period.year or _LEAP_YEAR, period.month or 1, period.day or 1)
    except ValueError:
        return False
    return True


def _number(text: str | None) -> int:
    if not text:
        return 0
    if text.isdecimal():
        return int(text)
    if text[:3] in _MONTHS:
        return _MONTHS.index(text[:3]) + 1
    tens, ten, units = text.rpartition("十")
    return _han_digit(units) + (10 * (_han_digit(tens) or 1) if ten else 0)


def _han_digit(text: str) -> int:
    return "一二三四五六七八九".find(text) + 1 if text else 0
