import pytest

from cardkeep.notes.sections import (
    add_update,
    append_to_section,
    find_section,
    headings,
    repeats,
    replace_section,
)

BODY = (
    "# 茶\n\n### Steps\ndeep\n\n## Steps ##\n\none\n```\n# code\n```\n### Sub\ntwo\n\n## End\nlast"
)


def content(body, name):
    return body[slice(*find_section(body, name))]


def test_a_section_runs_to_the_next_heading_of_its_level():
    assert headings(BODY) == ["茶", "Steps", "Steps", "Sub", "End"]
    assert content(BODY, "Steps") == "one\n```\n# code\n```\n### Sub\ntwo"
    assert content(BODY, "### Steps") == "deep"
    assert content(BODY, "Sub") == content(BODY, "## Sub") == "two"
    assert find_section(BODY, "code") is None


def test_an_underlined_heading_counts_but_a_quoted_one_does_not():
    assert content("## A\n> ## Quoted\n\nB\n---\nkept", "A") == "> ## Quoted"
    assert headings("---\nby: @me\n---\n## A") == ["A"]


def test_replacing_and_appending_leave_other_sections_alone():
    assert replace_section(BODY, "Sub", "new") == BODY.replace("two", "new")
    assert append_to_section(BODY, "Steps", "new") == BODY.replace("two", "two\nnew")
    assert replace_section("## A\n## B", "A", "new") == "## A\nnew\n## B"
    assert append_to_section("## A\n\n## B", "A", "new") == "## A\nnew\n\n## B"


@pytest.mark.parametrize("change", [replace_section, append_to_section])
def test_a_missing_section_is_added_at_the_end(change):
    assert change("Text", "## New", "more") == "Text\n\n## New\nmore"


@pytest.mark.parametrize(
    ("opening", "closing"), [("````py", "````"), ("~~~", "~~~"), ("<!--", "-->")]
)
def test_an_addition_is_not_buried_in_a_block_left_open(opening, closing):
    body = f"## A\n{opening}\nx"

    assert add_update(body, "y", "2026-03-04") == f"{body}\n{closing}\n\n## 更新 2026-03-04\n\ny"
    assert append_to_section(body, "A", "y") == f"{body}\n{closing}\ny"
    assert headings(replace_section("## A\n## B", "A", f"{opening}\nx")) == ["A", "B"]


def test_an_addition_does_not_join_a_quotation():
    assert append_to_section("## A\n> related: [[B]]", "A", "y") == "## A\n> related: [[B]]\n\ny"


def test_only_the_whole_body_or_the_latest_addition_is_a_repeat():
    body = add_update("Wait 15 s.", "用 93 度水。", "2026-03-04") + "\n\n> causes: [[A]]（why）"

    assert repeats("Wait 15 s.", " Wait\n15  s. ")
    assert repeats(body, "用93度水。")
    assert not repeats("Wait 15 s.", "Wait 1 5 s.")
    assert not repeats("Wait 15 s.", "5 s.")
    assert not repeats(body, "Wait 15 s.")
    assert not repeats(body, "用 94 度水。")
