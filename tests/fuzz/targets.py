"""What must hold for any input to the parsers of notes. Each target takes raw bytes."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import yaml

from cardkeep.errors import TooLong, Unreadable
from cardkeep.notes import additions, edit, names, sections
from cardkeep.notes.links import Relation, mentions, retarget
from cardkeep.notes.note import parse_note
from cardkeep.notes.secrets import find_secrets, mask
from cardkeep.notes.text import as_body
from cardkeep.notes.values import as_day, as_list, as_tags
from tests.fuzz.other_input import SEEDS, configuration, files, queries
from tests.fuzz.transcripts import JSON_WORDS, TRANSCRIPT_SEEDS

FIELDS = (
    *("version", "title", "aliases", "tags", "keywords", "summary", "status", "importance"),
    *("created", "updated", "occurred_at", "is_card_format", "is_credential", "default_open"),
    *("relations", "links", "embeds"),
)
# Pieces of syntax that a fuzzer would take long to stumble on.
WORDS = (
    *("---\n", "\n", "\n\n", "\r\n", "\r", "  ", "\t", ": ", "- ", " # c", "'", '"', "\\", ", "),
    *("|\n  ", ">-\n  ", "|+\n  ", "&a ", "*a", "!!str ", "? ", "...\n", "{", "}", "[", "]"),
    *("tags: ", "links:\n  - ", "aliases: ", "{target: A, type: causes}", "type: credential\n"),
    *("formatVersion: 1\n", "[[", "]]", "[[A]]", "![[", "|", "#", "](", ")", "![", ".md", "%20"),
    *(
        "[r]: A.md\n",
        "[t][r]",
        "`",
        "```\n",
        "~~~\n",
        "<!--",
        "<pre>",
        "## A\n",
        "### B\n",
        "===\n",
    ),
    *(
        "> related: [[A]]",
        "（",
        "）",
        "## 更新 2026-03-04\n",
        "中",
        "é",
        "😀",
        "\xa0",
        "，",
        "\ufeff",
        "\u2028",
    ),
    *(
        "password",
        "密码",
        "是",
        "：",
        " is ",
        "token=",
        "sk-",
        "ghp_",
        "a1b2c3d4",
        "://",
        "@",
        "**",
    ),
    *("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "2026", "年", "March", "CON"),
    *(" (conflicted copy 2026-03-04)", ".sync-conflict-20260314-081502-ABCDEFG"),
)


def notes(data):
    """Frontmatter: reading never fails, and an edit does what it says or is refused."""
    note = parse_note(data, "Note.md")
    for field in FIELDS:
        getattr(note, field)
    assert "\n".join(note.lf_text.split("\n")[note.body_line - 1 :]).startswith(note.body)
    if note.fatal_problem:
        assert note.body == ""
        return
    assert edit.with_body(note, note.body).data == data
    assert edit.with_text(note, note.lf_text).data == data
    typed = f"x\n{note.lf_text[::2]}"
    assert edit.with_text(note, typed).lf_text == typed
    for body in (f"{note.body}\n\nMore.", note.lf_text[len(note.lf_text) // 2 :]):
        with suppress(Unreadable):
            edited = edit.with_body(note, body)
            assert (edited.properties, edited.problem) == (note.properties, note.problem)
            assert edited.body.split()[-1:] == body.split()[-1:] or not body.strip()
    for key in [*list(note.properties)[:4], "new"]:
        for value in ("text", ["a", "b"], None):
            with suppress(Unreadable, TooLong):
                edited = edit.with_properties(note, {key: value})
                assert edited.body == note.body
                assert _others(edited, key) == _others(note, key)
    with suppress(Unreadable, TooLong):
        linked = edit.with_relation(note, Relation("A", "causes"), "A", "A".__eq__)
        assert [r.type for r in linked.relations if r.target == "A"] == ["causes"]
        assert all(r.target != "A" for r in edit.without_relation(linked, "A".__eq__).relations)
    with suppress(Unreadable, TooLong):
        renamed = edit.with_links_retargeted(note, lambda _: "New", lambda _: "New", {"a": "b"})
        assert renamed.properties.keys() == note.properties.keys()


def markdown(data):
    """Links and sections: spans are exact, and what is added can be found again."""
    text = data.decode(errors="ignore")
    end = 0
    for mention in mentions(text):
        assert end <= mention.start < mention.end <= len(text)
        end = mention.end
        if not mention.markdown:
            assert unicodedata.normalize("NFC", text[mention.start : end]) == mention.target
    assert retarget(text, lambda mention: mention.target) == text
    body = as_body(text)
    every = sections.headings(body)
    for heading in every[:3]:
        section = sections.section_under(body, every, heading)
        assert sections.replace_section(body, section, body[section.start : section.end]) == body
        assert "Added." in sections.append_to_section(body, section, "Added.")
    updated = additions.add_addition(body, "Added.", "a", datetime(2026, 3, 4), chinese=True)
    remaining = iter(updated)
    assert all(character in remaining for character in body)
    assert additions.repeats(updated, "Added.")
    assert additions.repeats(body, body)


def words(data):
    """Secrets, lists, days, file names and YAML quoting."""
    text = data.decode(errors="ignore")
    end = 0
    for secret in find_secrets(text):
        assert end <= secret.start < secret.end <= len(text)
        end = secret.end
    assert mask(text).count("\n") == text.count("\n")
    for items in (as_list(text), as_tags(text)):
        assert all(item and item == item.strip() for item in items)
    if day := as_day(text):
        assert as_day(day.isoformat()) == day
    stem = names.file_stem(text)
    assert 0 < len(stem.encode()) <= 150
    assert not re.search(r'[\\/:*?"<>|#^\[\]\x00-\x1f]|%%|^[. ]|[. ]$', stem)
    assert names.original_of(f"{stem}.md") is None
    assert [mention.target for mention in mentions(f"[[{stem}]]")] == [stem]
    assert 0 < len(names.slug(text).encode()) <= 150
    properties = {"title": text[:500], "tags": [text[:50]]}
    card = edit.new_note("Note.md", properties, text)
    assert card.body == as_body(text)
    assert yaml.load(card.head.source, yaml.CSafeLoader) == properties


def _others(note, key):
    return {name: value for name, value in note.properties.items() if name.lower() != key.lower()}


TARGETS = {
    target.__name__: target
    for target in (notes, markdown, words, queries, configuration, files, *TRANSCRIPT_SEEDS)
}
SAMPLES = [
    *(path.read_bytes() for path in sorted((Path(__file__).parents[1] / "samples").rglob("*.md"))),
    *SEEDS * 5,
]


def material(target):
    """The samples from which a target's input starts, and the words that are put into them."""
    seeds = TRANSCRIPT_SEEDS.get(TARGETS[target])
    return (seeds, JSON_WORDS) if seeds else (SAMPLES, WORDS)
