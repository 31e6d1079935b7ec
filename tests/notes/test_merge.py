from hypothesis import given, settings
from hypothesis import strategies as st

from cardkeep.notes.merge import combine, join, merge, side_by_side

texts = st.lists(st.sampled_from(["", "a", "b", "c", "甲", "乙"]), max_size=8).map("\n".join)
quick = settings(derandomize=True, deadline=None, max_examples=300)


def test_edits_of_neighbouring_lines_merge_cleanly():
    merged = merge("a\nb\nc", "A\nb\nc", "a\nB\nc\nd")
    assert (merged.text, merged.clashes) == ("A\nB\nc\nd", [])


def test_two_additions_at_one_place_are_both_kept_and_pointed_out():
    merged = merge("a", "a\nmine", "a\ntheirs")
    assert (merged.text, merged.clashes) == ("a\nmine\ntheirs", [(1, 3)])


@quick
@given(texts, texts)
def test_one_sides_edit_comes_through_whole(base, edited):
    for mine, theirs in ((edited, base), (base, edited), (edited, edited)):
        merged = merge(base, mine, theirs)
        assert (merged.text, merged.clashes) == (edited, [])


@quick
@given(texts, texts, texts)
def test_no_new_line_is_lost_and_none_is_made_up(base, mine, theirs):
    old, own, other, merged = (
        set(text.split("\n")) for text in (base, mine, theirs, merge(base, mine, theirs).text)
    )
    assert (own | other) - old - {""} <= merged <= old | own | other | {""}


@quick
@given(texts, texts)
def test_side_by_side_shows_both_texts_level(left, right):
    sides = side_by_side(left, right)
    assert len(sides[0]) == len(sides[1])
    assert ["\n".join(t for mark, t in side if mark != "gap") for side in sides] == [left, right]


@quick
@given(texts, texts)
def test_combining_keeps_each_texts_lines_in_their_order(left, right):
    combined = combine(left, right)
    for text in (left, right):
        lines = iter(combined.text.split("\n"))
        assert all(line in lines for line in text.split("\n"))
    assert bool(combined.clashes) == (left != right)


def test_a_long_text_merges_as_a_short_one_does():
    base = "\n\n".join(f"Line {number}." for number in range(5000))
    mine, theirs = base.replace("Line 7.", "Seven.") + "\n\nA.", base.replace("Line 4000.\n\n", "")

    assert merge(base, mine, theirs).text == mine.replace("Line 4000.\n\n", "")
    assert join(f"{base}\n\nA.", f"{theirs}\n\nB.") == f"{base}\n\nA.\n\nB."
