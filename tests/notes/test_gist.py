from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkeep.notes.additions import add_addition
from cardkeep.notes.gist import gist


def added(body, text, day):
    return add_addition(body, text, "codex", datetime(2026, 3, day, 9), chinese=False)


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("# Hosting\n\nWe host in **Oslo**,\nsince `v2_1`.", "We host in Oslo, since v2_1."),
        ("See [[People/Ann|her]], [[Work/Plan]], [it](https://x.invalid).", "See her, Plan, it."),
        ("![logo](a.png) ![[b.png]] Text %%private%% <!-- a\nb --> here ^id-1", "Text here"),
        ("<!-- a\n\nb -->\n<div>Returns</div>\n\nList<User>", "Returns List<User>"),
        ("> [!note] Mind\n> the ==gap==", "Mind the gap"),
        ("- one\n- ~~two~~\n\n|a|b|\n|-|-|\n|1|2|", "one a b 1 2"),
        ("Redux.\n\n> contradicts: [[Old]]", "Redux."),
        ("```sh\nmake *all* a==b\n```", "make *all* a==b"),
        ("## Only a heading", "Only a heading"),
        ("", ""),
    ],
)
def test_the_gist_is_prose(body, line):
    assert gist(body, 100) == line


def test_the_gist_is_the_latest_addition_that_says_something():
    body = added(added(added("In Oslo.", "In Porto.", 4), "In Riga.", 4), "In Bern.", 2)
    assert gist(body, 100) == "In Riga."
    assert gist(added(body, "> related: [[Costs]]", 9), 100) == "In Riga."
    assert gist(added("In Oslo.", "![[map.png]]", 9), 100) == "In Oslo."


@given(st.text("ab \n#>*`%[]!|<-=^\ud800", max_size=60), st.integers(1, 30))
def test_any_text_gives_one_short_line(body, length):
    line = gist(body, length)
    assert len(line) <= length
    assert "\n" not in line
