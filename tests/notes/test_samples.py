"""The sample vaults, read and edited."""

import json
from pathlib import Path

import pytest

from cardkeep.errors import Unreadable
from cardkeep.notes.edit import (
    new_note,
    with_body,
    with_properties,
    with_relation,
    with_text,
    without_relation,
)
from cardkeep.notes.links import Link, Relation
from cardkeep.notes.note import parse_note
from cardkeep.notes.secrets import find_secrets

SAMPLES = Path(__file__).parents[1] / "samples"
REAL_VAULT = Path(__file__).parents[3] / "shared" / "samples" / "kepano-obsidian"
ODD_NOTES = json.loads((SAMPLES / "odd-notes.json").read_text(encoding="utf-8"))["notes"]
CARDS = [
    path for path in sorted((SAMPLES / "cards").rglob("*.md")) if b"formatV" in path.read_bytes()
]

each_odd_note = pytest.mark.parametrize("expected", ODD_NOTES, ids=lambda note: note["file"])


def read(path):
    return parse_note(path.read_bytes(), path.name)


def added(old, new):
    """The bytes that were inserted, provided that nothing else changed."""
    same = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(old))
    end = same + len(new) - len(old)
    assert new[:same] + new[end:] == old
    return new[same:end]


@each_odd_note
def test_an_odd_note_reads_as_its_author_meant(expected):
    note = read(SAMPLES / "odd-notes" / expected["file"])

    assert note.title == expected["title"]
    assert sorted(note.tags) == sorted(expected["tags"])
    assert list(note.aliases) == expected["aliases"]
    assert sorted(link.target for link in note.links) == sorted(expected["links"])
    assert list(note.embeds) == expected["embeds"]
    assert (expected["find"] or "") in (note.title + note.body).lower()
    if message := expected["message"]:
        assert note.problem.kind == message["kind"]
        assert note.problem.line == message.get("line", note.problem.line)
        for fact in (expected["file"], message.get("key", ""), message.get("original", "")):
            assert fact in str(note.problem.message)
    else:
        assert note.problem is None


@each_odd_note
def test_an_odd_note_gains_a_property_and_loses_nothing_or_is_refused(expected):
    note = read(SAMPLES / "odd-notes" / expected["file"])

    if expected["edit"] == "refuses":
        with pytest.raises(Unreadable) as refusal:
            with_properties(note, {"reviewed": "today"})
        assert refusal.value.message == note.problem.message
    else:
        edited = with_properties(note, {"reviewed": "today"})
        line = b"reviewed: today\r\n" if b"\r" in note.data else b"reviewed: today\n"
        block = line if note.text.startswith("---") else b"---\n" + line + b"---\n"
        assert edited.data.replace(block, b"", 1) == note.data
        assert edited.properties == {**note.properties, "reviewed": "today"}


@pytest.mark.parametrize("path", CARDS, ids=lambda path: path.name)
def test_a_new_card_has_the_bytes_that_the_older_plugin_wrote(path):
    card = read(path)
    typed = {"formatVersion": 1, "importance": card.importance, "links": list(card.relations)}

    assert new_note(card.path, {**card.properties, **typed}, card.body).data == card.data


def test_a_card_lists_declared_links_before_those_in_its_body():
    card = read(SAMPLES / "cards/02-Projects/灯塔项目发布流程.md")

    assert card.links == (
        Link("Cache key missed the locale", "explains"),
        Link("旧版部署脚本", "related"),
        Link("Backup with snapshots", "related"),
    )
    assert card.embeds == ("_assets/灯塔项目发布流程/flow.png",)
    assert (card.importance, card.updated, card.body_line) == (4, "2026-10-06", 18)


def test_a_hand_written_card_reads_like_a_generated_one():
    card = read(SAMPLES / "cards/03-Knowledge/咖啡/手冲水温.md")

    assert (card.title, card.status, card.created) == ("手冲咖啡水温", "approved", "2026-08-20")
    assert (card.tags, card.keywords) == (("咖啡",), ("水温", "pour-over"))
    assert not card.is_card_format


@pytest.mark.skipif(
    not REAL_VAULT.is_dir(), reason="needs the vault ../shared/samples/kepano-obsidian"
)
def test_every_note_of_a_real_vault_keeps_its_other_bytes():
    notes = [read(path) for path in REAL_VAULT.rglob("*.md")]
    assert len(notes) > 100

    for note in notes:
        assert note.problem is None
        assert find_secrets(note.text) == []
        assert with_properties(note, note.properties).data == note.data
        assert with_body(note, note.body).data == note.data
        assert with_text(note, note.lf_text).data == note.data
        assert b"today" in added(note.data, with_properties(note, {"seen": "today"}).data)
        linked = with_relation(note, Relation("Zz"), "Zz", "Zz".__eq__)
        unlinked = without_relation(linked, "Zz".__eq__)
        assert (unlinked.properties, unlinked.body) == (note.properties, note.body)
        for key in note.properties:
            edited = with_properties(note, {key: "changed"})
            assert edited.properties == {**note.properties, key: "changed"}
            assert (
                with_properties(edited, {key: None}).data == with_properties(note, {key: None}).data
            )
