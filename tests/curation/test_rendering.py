import re
from html import unescape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cardkeep.core.actor import PERSON
from cardkeep.core.call import with_access
from cardkeep.curation.rendering import render
from cardkeep.notes.note import parse_note


@pytest.fixture
def html(keeper):
    def rendered(text):
        note = parse_note(text.encode(), "A.md")
        return with_access(keeper.open_vault, PERSON, lambda access: render(access, note)).html

    return rendered


def words(html):
    return unescape(re.sub("<[^>]*>", " ", html)).split()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a[^1]\n\n[^1]: word", "a 1 1 word"),
        ("[^1]: unused", "1 unused"),
        ("[locker]: B12", "[locker]: B12"),
        ("a\n\n[x]: 1\n[x]: 2\n\nb", "a [x]: 1 [x]: 2 b"),
        ("- [locker]: B12\n- b", "[locker]: B12 b"),
        ("> [locker]: B12", "[locker]: B12"),
        ("`[a]: b` [c]: d", "[a]: b [c]: d"),
        ("List<T> <!-- note -->", "List<T> <!-- note -->"),
        ("> [!warning]- Hot\n> Very", "Warning Hot Very"),
        ("`[[a]] ==b== %%c%%`", "[[a]] ==b== %%c%%"),
        ("| a | b |\n|-|-|\n| [[x\\|y]] | 2 |", "a b y 2"),
        ("<!-- codex · 2027-01-04T10:20:30+00:00 -->\n**Now**", "codex · 10:20 Now"),
        ("\ue0000\ue001 [[a]]", "\ue000 0\ue001 a"),
    ],
)
def test_what_is_shown(html, text, shown):
    assert words(html(text)) == shown.split()


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("_a_", "<i>a</i>"),
        ("- [ ] a\n- [x] b", '<li class="unchecked">a</li><li class="checked">b</li>'),
        ("==a **b**==", '<span class="mark">a </span><b><span class="mark">b</span></b>'),
        ("a %%b%% c", 'a <span class="comment">b</span> c'),
        ("[[Gone]] [x](Gone.md)", '<span class="dead">Gone</span> <span class="dead">x</span>'),
        ("See https://example.org/a.", '<a href="https://example.org/a">'),
        ("[x](file:///etc/hosts)", '<span class="dead">x</span>'),
    ],
)
def test_how_it_is_shown(html, text, markup):
    assert markup in html(text)


def test_two_blocks_of_code_stay_two(html):
    assert html("```\na\n```\n```\nb\n```").count("<pre>") == 2


def test_an_embedded_note_is_shown_but_not_a_credential_nor_one_within_it(keeper, html):
    keeper.write("B.md", "# One\nfirst ![[B]]\n# Two\nsecond")
    keeper.write("credentials/Bank.md", "pin")
    assert words(html("![[B#Two]] ![[Bank]]")) == ["B", "›", "Two", "second", "Bank"]
    assert words(html("![[B]]")) == ["B", "One", "first", "B", "Two", "second"]


PIECES = [
    *"[]()!>*`=%^|\n \t\\\"'-#:",
    *("[[", "]]", "==", "%%", "```", "[^", "[!", "]:", "\ue000", "&#xe000;9&#xe001;", "http://a"),
    "<script x>",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_text_becomes_markup(html, text):
    assert "<script" not in html(text)


def test_a_huge_table_is_cut_short_and_closed(html):
    shown = html("|a|b|\n|-|-|\n" + "|1|2|\n" * 2000)
    assert shown.count("<tr>") < 1000
    assert shown.endswith("</table>")
