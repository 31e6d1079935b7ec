"""An edit changes what was asked for and no other byte."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkeep.errors import Invalid, Protected, TooLong, Unreadable
from cardkeep.limits import MAX_NOTE_BYTES
from cardkeep.notes.edit import new_note, with_body, with_properties, with_text
from cardkeep.notes.note import parse_note

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)

BROKEN = "---\nby: @me\n---\n"
VALUES = [
    *(" plain", " 'single'", ' "双"', "", " ", " [a,   b]", " {a: b}", " {{date}}", " [[A]]"),
    *("\n- a\n- b", "\n    - a # one\n    - b", " |\n  x\n  ---\n  y", " >-\n  x", " a\n  b"),
    *("\n  a:\n    - b", " [\n  a,\n  b\n  ]", " !!str 1", " 😀"),
]
ENCODINGS = [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]


def read(text, path="Note.md"):
    return parse_note(text.encode(), path)


def changed(source, **changes):
    return with_properties(read(f"---\n{source}\n---\n"), changes).text[4:-5]


@st.composite
def files(draw):
    """A file in pieces with mixed line ends, and the way to save such pieces."""
    pieces = ["---\n"]
    for number, value in enumerate(draw(st.lists(st.sampled_from(VALUES), min_size=1, max_size=5))):
        pieces += [f"k{number}:{value}\n", draw(st.sampled_from(["", "\n", "# note\n"]))]
    pieces += ["---\n", draw(st.sampled_from(["", "\n"])), "  one\n", "\n", "two\n", "end"]
    pieces.append(draw(st.sampled_from(["", "\n", "  \n\n"])))
    pieces = [piece.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))) for piece in pieces]
    mark, encoding = draw(st.sampled_from(ENCODINGS))
    return pieces, lambda parts, first=False: (mark * first + "".join(parts)).encode(encoding)


@seeded
@given(files(), st.data(), st.none() | st.text() | st.lists(st.text(min_size=1), max_size=3))
def test_setting_a_property_keeps_every_byte_before_and_after_it(file, data, value):
    pieces, save = file
    note = parse_note(save(pieces, first=True), "Note.md")
    number = data.draw(st.integers(0, len(note.properties) - 1))

    edited = with_properties(note, {f"k{number}": value})

    assert edited.data.startswith(save(pieces[: 1 + 2 * number], first=True))
    assert edited.data.endswith(save(pieces[2 + 2 * number :]))
    assert with_properties(edited, {f"k{number}": value}).data == edited.data
    if not isinstance(value, list):
        assert edited.properties.get(f"k{number}") == value


@seeded
@given(files())
def test_changing_two_words_of_the_body_changes_only_those(file):
    pieces, save = file
    note = parse_note(save(pieces, first=True), "Note.md")

    def reword(text):
        return text.replace("  one", "  1").replace("two", "二")

    expected = save(map(reword, pieces), first=True)
    assert with_body(note, reword(note.body)).data == expected
    assert with_text(note, reword(note.lf_text)).data == expected


@seeded
@given(st.text() | st.text("0123456789-:._eExob+ TtZ~") | st.sampled_from(["No", "y", "=", "<<"]))
def test_any_text_is_read_back_as_text_by_a_typed_loader(text):
    properties = {"title": text, "tags": [text], "aliases": [text]}

    note = new_note("Note.md", properties, "Body")

    assert yaml.safe_load(note.head.source) == note.properties == properties


@pytest.mark.parametrize("text", ["1e3", "09", "0o17", "1_000", "2026-03-04", "2026-02-30", "n"])
def test_what_only_some_loaders_retype_is_quoted_too(text):
    assert changed("a: 1", title=text) == f"a: 1\ntitle: '{text}'"


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("a: 'x'   # why", {"a": "y"}, "a: 'y'   # why"),
        ("a: # why", {"a": "z"}, "a: z # why"),
        ("updated: ''", {"updated": "2026-03-04"}, "updated: 2026-03-04"),
        ("Tags: a", {"tags": ["a", "b"]}, "Tags: [a, b]"),
        ("tags: '#a #b'", {"tags": ["a", "b"]}, "tags: '#a #b'"),
        ("tags: #a", {"tags": ["a", "b"]}, "tags: [a, b]"),
        ("tags:\n- #a", {"tags": ["a", "b"]}, "tags:\n- #a\n- b"),
        ('tags: ["a",   b]', {"tags": ["a", "b", "c"]}, 'tags: ["a",   b, c]'),
        ("tags: [a，b]", {"tags": ["a", "b", "c"]}, "tags: [a, b, c]"),
        ("t: [a, # 1\n  b # 2\n  ]", {"t": ["a", "b", "c"]}, "t: [a, # 1\n  b, # 2\n  c]"),
        ("t:\n- 'a' # 1\n# 2\n- b\n- c", {"t": ["a", "c", "d"]}, "t:\n- 'a' # 1\n# 2\n- c\n- d"),
        ("t: # why\n  - a\nb: 1", {"t": []}, "t: [] # why\nb: 1"),
        ("aliases: [] # why", {"aliases": ["a"]}, "aliases: # why\n  - a"),
        ("a: 1\nb:\n  - x\n# why\nc: 2", {"b": None}, "a: 1\n# why\nc: 2"),
        ("  a: 1", {"b": 2}, "  a: 1\n  b: 2"),
        ("a: |+\n  x\n", {"b": 2}, "a: |+\n  x\n\nb: 2"),
        ("a: |\n  x  ", {"a": "z"}, "a: z  "),
        ("{}", {"a": 0.5}, "a: 0.5"),
        ("a: &d x\nb: *d", {"b": "z"}, "a: &d x\nb: z"),
        (
            "formatVersion: 1\nsource: a\nlinks: []\naliases: []",
            {"occurred_at": "2026-03-04", "own": "x"},
            "formatVersion: 1\nsource: a\noccurred_at: 2026-03-04\nlinks: []\nown: x\naliases: []",
        ),
    ],
)
def test_a_property_is_changed_in_the_style_of_its_note(before, changes, after):
    assert changed(before, **changes) == after


@pytest.mark.parametrize("source", ["a: &d x\nb: *d", '{"a": "x"}', "? a", "a: 1\na: 2", "a: @"])
def test_properties_that_cannot_be_changed_safely_are_refused(source):
    with pytest.raises(Unreadable, match=r"Note\.md"):
        changed(source, a="y")


@pytest.mark.parametrize("body", ["---\ndefaultopen: true\n---\nx", "---\ntype: note", "\ufeff---"])
def test_a_body_never_turns_into_properties(body):
    for note in (with_body(read("old\n"), body), new_note("Note.md", {}, body)):
        assert (note.properties, note.problem, note.body) == ({}, None, body)


@pytest.mark.parametrize("body", ["---\ntype: credential", "---\ntype: credential\n---\nx"])
def test_a_body_never_makes_a_credential(body):
    # Even below a blank line, where it is no property, that line would guard the note.
    for edit in (lambda: with_body(read("old\n"), body), lambda: new_note("Note.md", {}, body)):
        with pytest.raises(Protected, match="credential"):
            edit()


def test_broken_properties_outlast_any_edit_of_the_body():
    note = read(f"{BROKEN}\nold\n")

    assert with_body(note, f"{note.body}\nmore").text == f"{BROKEN}\nold\nmore\n"
    assert with_body(note, "new").text == f"{BROKEN}\nnew\n"
    with pytest.raises(Unreadable, match="line 2"):
        with_body(note, note.body.replace("@me", "me"))
    assert with_text(note, note.text.replace("@me", "me")).properties == {"by": "me"}


def test_an_appended_rule_cannot_close_unclosed_properties():
    note = read("---\ntitle: A\n")

    with pytest.raises(Unreadable, match="never closed"):
        with_body(note, f"{note.body}\ndefaultopen: true\n---")


def test_appending_keeps_the_end_of_the_file():
    assert with_body(read("a  \r\n"), "a\n\nb").data == b"a  \r\n\r\nb\r\n"
    assert with_body(read("a"), "a\nb").data == b"a\nb"
    assert with_body(read("---\n---"), "a").data == b"---\n---\na\n"


def test_a_long_file_keeps_its_mixed_line_ends_around_distant_edits():
    lines = [f"line {number}" + ("\n" if number % 3 else "\r\n") for number in range(12_000)]
    note = read("".join(lines))
    edited = "".join(["first\n", *lines[:5000], *lines[5100:], "last\n"])

    assert with_text(note, edited.replace("\r", "")).text == edited


@pytest.mark.parametrize(
    "note",
    [parse_note("中文".encode("gbk"), "A.md"), read("x", "A (conflicted copy 2026-03-04).md")],
)
@pytest.mark.parametrize("change", [with_body, with_text])
def test_an_undecodable_file_or_a_conflict_copy_is_never_written(note, change):
    with pytest.raises(Unreadable):
        change(note, "new")


def test_an_edit_past_a_limit_is_refused():
    with pytest.raises(TooLong, match="10 MiB"):
        with_body(read(""), "a" * MAX_NOTE_BYTES)
    with pytest.raises(TooLong, match="64 KiB"):
        new_note("Note.md", {"title": "a" * 70_000}, "Body")


def test_half_a_character_is_refused():
    with pytest.raises(Invalid):
        new_note("Note.md", {"title": "\ud83d"}, "Body")
