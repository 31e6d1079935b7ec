import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkeep.notes.word_diff import word_diff


def marked(before, after):
    forms = {"same": "{}", "removed": "[-{}-]", "added": "[+{}+]"}
    return "".join(forms[mark].format(text) for mark, text in word_diff(before, after))


@pytest.mark.parametrize(
    ("before", "after", "shown"),
    [
        ("One.", "One.\n\nTwo.", "[+Two.+]"),
        ("One.\nTwo.", "Two.", "[-One.-]"),
        (
            "Ship on Monday mornings.",
            "Ship on Friday mornings.",
            "Ship on [-Monday-][+Friday+] mornings.",
        ),
        ("离地铁站步行五分钟。", "离地铁站步行十分钟。", "离地铁站步行[-五-][+十+]分钟。"),
        ("We use Celery.", "It is arq now!", "[-We use Celery.-]\n[+It is arq now!+]"),
        ("a\nsame\nb", "a\nnew\nsame\nb\nlast", "[+new+]\n[+last+]"),
        ("One.\n\nTwo.", "One.\nTwo.", ""),
    ],
)
def test_only_what_changed_is_marked(before, after, shown):
    assert marked(before, after) == shown


def test_a_long_line_is_cut_to_the_words_around_the_change():
    filler = "lorem ipsum " * 200
    shown = marked(f"{filler}red {filler}", f"{filler}blue {filler}")
    assert len(shown) < 160
    assert shown[0] == shown[-1] == "…"
    assert "ipsum [-red-][+blue+] lorem" in shown


@given(*[st.text("ab 中.", min_size=1, max_size=40).filter(str.strip)] * 2)
def test_both_sides_of_a_short_line_can_be_read_back(before, after):
    spans = [span for span in word_diff(before, after) if span[1] != "\n"]
    sides = ["".join(text for mark, text in spans if mark != m) for m in ("added", "removed")]
    assert sides == ([before, after] if before != after else ["", ""])
