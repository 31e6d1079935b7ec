import datetime

import pytest

from cardkeep.notes.names import file_stem, fold, original_of, slug, stem_of
from cardkeep.notes.values import as_day, as_list, as_tags


@pytest.mark.parametrize(
    ("title", "stem"),
    [
        ("Cache key  missed\nthe locale", "Cache key missed the locale"),
        ("Glob rules: * vs ?", "Glob rules： ＊ vs ？"),
        ("../etc/passwd", "／etc／passwd"),
        ("C# [draft] ^1 %%", "C＃ ［draft］ ＾1 ％％"),
        ("Cafe\u0301 👩‍💻", "Café 👩‍💻"),
        ("con", "con_"),
        ("NUL.txt", "NUL_.txt"),
        ("Console", "Console"),
        (".env files. ", "env files"),
        ("README.md", "README-md"),
        ("长" * 80, "长" * 50),
        ("Plan (conflicted copy 2026-03-04)", "Plan conflicted copy 2026 03 04"),
        (" .. ", "card"),
    ],
)
def test_a_title_becomes_a_name_that_is_safe_everywhere(title, stem):
    assert file_stem(title) == stem


def test_older_cards_are_named_by_slug():
    assert slug(" Glob rules: * vs ? ") == "Glob-rules：-＊-vs-？"
    assert slug("Backup with #snap_shots") == "Backup-with-snap-shots"
    assert slug("#") == "card"


def test_names_that_look_alike_are_equal():
    assert fold("CAFE\u0301\xa0menu") == fold("café Menu") != fold("cafe menu")


def test_only_a_final_md_leaves_the_stem():
    assert stem_of("a/Node.js.MD") == "Node.js"
    assert stem_of("Cafe\u0301.png") == "Café.png"


@pytest.mark.parametrize(
    "mark",
    [
        ".sync-conflict-20260314-081502-ABCDEFG",
        " (Conflicted copy Laptop 202603140815)",
        " (Conflicted copy iPhone (2) 202603140815)",
        " (Laptop's conflicted copy 2026-03-14)",
        " (Laptop's conflicted copy 2026-03-14 (1))",
        " (conflicted copy 2026-03-14 081502)",
        " (Laptop 的冲突副本 2026-03-14)",
        "（冲突的副本 2026-03-14 081502）",
        " (Laptop 的衝突複本 2026-03-14)",
        " (Laptop's conflicted copy)",
        "_conflict-20260314-081502",
    ],
)
def test_a_conflict_copy_names_its_original(mark):
    assert original_of(f"work/Plan (v2){mark}.md") == "work/Plan (v2).md"


@pytest.mark.parametrize(
    "name", ["Merge conflict", "Dropbox (what a conflicted copy is)", "冲突副本"]
)
def test_a_note_about_conflicts_is_no_copy(name):
    assert original_of(f"{name}.md") is None


@pytest.mark.parametrize(
    "value",
    [
        [" a ", "", "b c", "a"],
        "a, b c",
        "a，b c；",
        "a、b c",
        "a\r\nb c\r\n",
        '["a", "b c"]',
        "['a', 'b c']",
        "[a, b c]",
        "[a，b c]",
    ],
)
def test_a_list_is_the_same_however_it_is_spelled(value):
    assert as_list(value) == ("a", "b c")


def test_a_separator_inside_an_item_stays():
    assert as_list(["a,b"]) == as_list('["a,b"]') == as_list("['a,b']") == ("a,b",)
    assert as_list("[[Rome, Italy]], [[Oslo]]") == ("[[Rome, Italy]]", "[[Oslo]]")
    assert as_list("[[Rome, Italy]]") == ("[[Rome, Italy]]",)
    assert as_list('["\\ud83d\\ude00"]') == ("😀",)


@pytest.mark.parametrize("value", ["#a #C#", ["#a", "C#"], "#a, #C#, a", "[#a, #C#]"])
def test_tags_lose_their_leading_hash(value):
    assert as_tags(value) == ("a", "C#")


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-04", "2026-3-4", "2026/3/4", "2026.3.4", "20260304", "２０２６－０３－０４"),
        *("2026-03-04T23:15:00+08:00", "2026-03-04 9:15", "202603040915", "[[2026-03-04]]"),
        *("2026年3月4日", "2026 年 3 月 4 号", "2026年3月4日 星期三", "2026年3月4日 下午3:15"),
        *("4 March 2026", "Mar 4, 2026", "Wednesday, March 4th 2026, 9:15 am", "04-Mar-2026"),
    ],
)
def test_a_day_is_read_in_its_usual_spellings(text):
    assert as_day(text) == datetime.date(2026, 3, 4)


def test_day_and_month_may_swap_only_where_one_reading_is_possible():
    assert as_day("14.03.2026") == as_day("3/14/2026") == datetime.date(2026, 3, 14)
    assert as_day("01/02/2026") is None


@pytest.mark.parametrize(
    "text", ["2026-02-30", "2026-03", "{{date}}", "", "4 Marsh 2026", "2026-W10-3"]
)
def test_what_is_no_day_is_not_guessed(text):
    assert as_day(text) is None
