import pytest

from cardkeep.notes.merge_typing import merge_typed
from cardkeep.notes.note import parse_note

HEAD = "---\na: 1\n---\n"


@pytest.mark.parametrize(
    ("base", "typed", "now", "merged"),
    [
        ("x\ny", "x\ny and ", "X\ny", "X\ny and "),
        ("x\n", "x\nmine\n", "x\ntheirs\n", "x\nmine\ntheirs\n"),
        ("x", "top\nx", f"{HEAD}x", f"{HEAD}top\nx"),
        (HEAD, "---\na: 1\nb: 2\n---\n", "---\na: 1\nc: 3\n---\n", "---\na: 1\nb: 2\nc: 3\n---\n"),
        (HEAD, "---\na: 1\nb: 2\n---\n", "---\na: 1\nb: 3\n---\n", None),
        ("x", f"{HEAD}x", "---\nb: 2\n---\nx", None),
        ("x", "x mine", "x theirs", None),
        ("x\ny", "x\ny mine", "x", None),
        ("x\n", "x\nmine\n", "", None),
    ],
)
def test_only_edits_that_do_not_overlap_are_merged(base, typed, now, merged):
    base, now = (parse_note(text.encode(), "A.md") for text in (base, now))
    assert merge_typed(base, typed, now) == merged
