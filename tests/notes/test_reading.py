"""Kinds of odd files, beyond the samples."""

import pytest

from cardkeep.limits import MAX_NOTE_BYTES
from cardkeep.notes.links import Link, Relation, mentions, retarget
from cardkeep.notes.note import parse_note

CLEAN = "---\ntitle: 茶 Tea\ntags: [a, b]\nupdated: 2026-03-04\n---\nSee [[Pot]].\n\nEnd.\n"


def read(text, path="Note.md"):
    return parse_note(text if isinstance(text, bytes) else text.encode(), path)


def with_yaml(source):
    return read(f"---\n{source}\n---\nBody\n")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n", 3),
        CLEAN.replace("---\n", "--- \t\n"),
        CLEAN.rstrip(),
        CLEAN.replace("[a, b]", "\n  - a\n  - b").replace(" ", "\xa0").replace("See\xa0", "See "),
        CLEAN.replace("---\nSee", "---\n\n \nSee"),
        CLEAN.replace("tags:", "Tags:"),
        CLEAN.replace("[a, b]", "#a #b"),
        CLEAN.replace("[a, b]", "\n  - #a\n  - #b"),
        CLEAN.replace("[a, b]", "\n- a\n-\n- null\n- b # why"),
        CLEAN.replace("[a, b]", "a，b"),
        CLEAN.replace("[a, b]", "[a，b]"),
        CLEAN.replace("2026-03-04", "2026年3月4日"),
        '---\n{"title": "茶 Tea", "tags": ["a", "b"], "updated": "2026-03-04"}\n---\n'
        "See [[Pot]].\n\nEnd.",
    ],
)
def test_a_file_saved_or_typed_another_way_reads_the_same(saved):
    note = read(saved)

    assert (note.problem, note.title, note.updated) == (None, "茶 Tea", "2026-03-04")
    assert (note.tags, note.links) == (("a", "b"), (Link("Pot", "related"),))
    assert note.body == "See [[Pot]].\n\nEnd."


def test_values_stay_as_written():
    note = with_yaml("room: 010\non: no\nat: 1:30\nmade: {{date}}\nin: [[A, b]]\nno: null")

    assert [*note.properties.values()] == ["010", "no", "1:30", "{{date}}", "[[A, b]]", ""]


@pytest.mark.parametrize(
    ("written", "read_as"), [("9", 5), ("0", 1), ("4.0", 4), ("nan", 3), ("high", 3)]
)
def test_importance_stays_between_one_and_five(written, read_as):
    assert with_yaml(f"importance: {written}").importance == read_as


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("a: 1\nby: @hunter2", 3),
        ("a: hunter2: b", 2),
        ("a: 1\nb: 'hunter2\nc: 2\nd: 3", 3),
        ("a: 1\nhunter2\nc: 2", 3),
        ("<<<<<<< hunter2\na: 1\n=======\na: 2", 3),
        ("中: 文文文文文文\nb: hunter2\x01\nc: 1\nd: 2", 3),
        ("- hunter2", 1),
    ],
)
def test_broken_properties_are_reported_by_line_and_stay_readable(source, line):
    note = with_yaml(source)

    assert (note.problem.kind, note.problem.line) == ("invalid-frontmatter", line)
    assert "hunter2" not in str(note.problem.message)
    assert (note.body, note.body_line) == (note.text.rstrip(), 1)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("title：茶\ntags: a", "line 2: a property's name must end in an ASCII colon"),
        ("title:Tea", "line 2: a property's name must end in an ASCII colon"),
        ("a: 1\nb: \x1b[32mgreen", "line 3: the properties hold an invisible control character"),
        ("a:\n\t- b", "line 3: the properties are indented with a tab"),
    ],
)
def test_a_slip_that_is_hard_to_see_is_named(source, cause):
    assert cause in str(with_yaml(source).problem.message)


def test_unclosed_properties_are_reported_but_a_leading_rule_is_not():
    assert "never closed" in str(read("---\ntitle: A\n\nText").problem.message)
    assert read("---\nJust text.").problem is None
    assert read("\n---\ntitle: A\n---\n").properties == {}


BOMB = "a0: &a0 [x, x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(25))


@pytest.mark.parametrize(
    ("source", "limit"),
    [("a: " + "字" * 22_000, "64 KiB"), ("a: " + "[" * 60_000, "32 levels"), (BOMB, "64 KiB")],
    ids=["long", "deep", "aliases"],
)
def test_properties_past_a_limit_are_refused_by_name(source, limit):
    note = with_yaml(source)

    assert limit in str(note.problem.message)
    assert note.body.endswith("Body")


def test_a_note_past_the_limit_is_not_read():
    assert "10 MiB" in str(read(b"a" * (MAX_NOTE_BYTES + 1)).problem.message)


@pytest.mark.parametrize(
    "data",
    [
        "---\nType: Credential\nDefaultOpen: True\n---\n",
        "---\ntype: [credential]\ndefaultopen: yes\n---\n",
        "---\ntype: credential\ntype: note\ndefaultopen: true\ndefaultopen: false\n---\n",
        "---\n\ttype: 'credential'\nby: @me\ndefaultopen: true\n---\n",
        "---\ntype: credential\ndefaultopen: true\nText",
        "---\ntitle: a\nstray words\ntype: credential\ndefaultopen: true\nText",
        "---\ntype:credential\ndefaultopen：true\n---\n",
        "---\r\ntype: credential\r\ndefaultopen: true\r\n---\r\n中文".encode("gbk"),
    ],
)
def test_a_slip_in_the_properties_lifts_no_guard(data):
    assert read(data).is_credential
    assert read(data).default_open


def test_only_a_folder_or_a_property_makes_a_credential():
    assert read("", "me/Credentials/a/Bank.md").is_credential
    assert not read("type: credential", "credentials.md").is_credential
    assert not read("---\nby: @me\n---\ntype: credential").is_credential
    assert not with_yaml("defaultopen: false").default_open


def test_relations_are_read_in_every_form():
    note = with_yaml(
        "links:\n- C# | notes\n- '[[B#h|b]]'\n- https://example.com\n- '[d](D.md)'\n"
        "- target: E\n  type: Causes\n  weight: heavy\n  direction: incoming"
    )

    assert note.relations == (
        Relation("C# | notes"),
        Relation("B"),
        Relation("E", "causes", incoming=True),
    )
    assert [link.target for link in note.links] == ["C# | notes", "B", "E", "D"]


def test_tags_end_at_punctuation_and_need_a_letter():
    note = read("#Tea, #tea #待办，好 #y2026 #2026 a#b [[N #h]] `x #c`\n# Title\n\n    #code")

    assert note.tags == ("Tea", "待办", "y2026")


@pytest.mark.parametrize(
    ("text", "target", "renamed"),
    [
        ("中文 [[ Old.MD#h|x [1]]]", "Old", "中文 [[ 新 (1).MD#h|x [1]]]"),
        ("| ![[a.png\\|80]] |", "a.png", "| ![[新 (1)\\|80]] |"),
        ("[[Old]](aside) `[[Old]]` \\[[Old]]", "Old", "[[新 (1)]](aside) `[[Old]]` \\[[Old]]"),
        ("- a\n    - %%[[Old]]%%", "Old", "- a\n    - %%[[新 (1)]]%%"),
        ("[^1]: [[Old]]", "Old", "[^1]: [[新 (1)]]"),
        ('é [`](`](Cafe%CC%81.md#h "t")', "Café", 'é [`](`](新%20%281%29.md#h "t")'),
        ("[](<a b.md>)", "a b", "[](<新%20%281%29.md>)"),
        ("[a][r] [r]\n\n[R]: Old.md", "Old", "[a][r] [r]\n\n[R]: 新%20%281%29.md"),
        (
            "[![a](~/a.png)](https://example.com)",
            "~/a.png",
            "[![a](新%20%281%29)](https://example.com)",
        ),
        (r"![a](C:\me\_x.png)", r"C:\me\_x.png", "![a](新%20%281%29)"),
        ("![a](/tmp/My shot (2).png)", "/tmp/My shot (2).png", "![a](新%20%281%29)"),
    ],
)
def test_retargeting_changes_only_the_target(text, target, renamed):
    assert [mention.target for mention in mentions(text)] == [target]
    assert retarget(text, lambda _: "新 (1)") == renamed


def test_web_links_code_and_anchors_are_no_mentions():
    text = "[a](mailto:a@b.c) ![a](data:x) ![a](file:///a.png) [a](#h) [[#h]] [[a\nb]]\n~~~\n[[A]]"

    assert mentions(text) == []
