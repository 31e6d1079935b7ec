from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkeep.search.dates import when_in

WEDNESDAY = date(2026, 3, 11)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("yesterday's", "03-10", "03-10"),
        ("last week", "03-02", "03-08"),
        ("in the last week", "03-04", "03-11"),
        ("two weeks ago", "02-23", "03-01"),
        ("past 10 days", "03-01", "03-11"),
        ("last friday", "03-06", "03-06"),
        ("last month", "02-01", "02-28"),
        ("since february", "02-01", "03-11"),
        ("since last week", "03-02", "03-11"),
        ("上周二", "03-03", "03-03"),
        ("上周一共", "03-02", "03-08"),
        ("三天前", "03-08", "03-08"),
        ("最近两周", "02-25", "03-11"),
        ("3月2号", "03-02", "03-02"),
    ],
)
def test_the_days_that_words_mean(text, first, last):
    days = when_in(text, WEDNESDAY).days
    assert [str(day) for day in days] == [f"2026-{first}", f"2026-{last}"]


PIECES = [
    *("last ", "past ", "since ", " ago", "few ", "a ", "year", "day", "feb ", " "),
    *("前", "最近", "十", "几", "个", "月", "周", "0", "29", "999"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_any_words_give_days_or_none(text):
    when = when_in(text, WEDNESDAY)
    assert when.days[0] <= when.days[1] if when.days else when.rest == text
