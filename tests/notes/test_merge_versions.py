"""Two machines' versions of one note."""

import random
import re
from datetime import datetime, timedelta

import pytest

from cardkeep.notes.additions import STAMP, add_addition, additions, split_off_oldest
from cardkeep.notes.appending import add_text
from cardkeep.notes.edit import (
    new_note,
    with_body,
    with_properties,
    with_relation,
    without_relation,
)
from cardkeep.notes.links import Relation
from cardkeep.notes.merge_versions import merge_versions
from cardkeep.notes.note import parse_note
from tests.support.sizes import size

NOTHING = parse_note(b"", "Plan.md")
START = datetime(2026, 3, 1, 9)


def note(text):
    return parse_note(text if isinstance(text, bytes) else text.encode(), "Plan.md")


def memory(body="The plan.", **properties):
    days = {"created": "2026-03-01", "updated": "2026-03-01"}
    return new_note("Plan.md", {"formatVersion": 1, "title": "Plan", **days, **properties}, body)


def added(card, text, hours, chinese=False):
    when = START + timedelta(hours=hours)
    card = with_body(card, add_addition(card.body, text, "tester", when, chinese=chinese))
    return with_properties(card, {"updated": max(card.updated, when.date().isoformat())})


def linked(card, target, why=""):
    return with_relation(card, Relation(target, description=why), target, target.__eq__)


def merged(base, first, second):
    """The result, which is the same on both machines."""
    here = merge_versions(base, first, second, ours_first=True)
    there = merge_versions(base, second, first, ours_first=False)
    assert here[1:] == there[1:] == (False, ())
    assert here.note.data == there.note.data
    return here.note


def test_additions_come_out_as_if_one_machine_had_made_them():
    saves = [("one", 1), ("two", 2), ("## Three\n\n```\ncode\n```", 3), ("four", 30), ("five", 55)]
    base = alone = added(memory(), "zero", 0)
    sides = [base, base]
    for number, save in enumerate(saves):
        alone, sides[number % 2] = added(alone, *save), added(sides[number % 2], *save)

    assert merged(base, *sides).data == merged(base, *reversed(sides)).data == alone.data


def test_time_zones_are_allowed_for_and_a_day_has_one_heading_in_any_language():
    day = "The plan.\n\n## {} 2026-03-02\n\n<!-- a · 2026-03-02T{} -->\n{}".format
    east, west = day("更新", "15:00:00+08:00", "first"), day("Update", "09:00:00+00:00", "second")

    body = merged(memory(), memory(west), memory(east)).body

    assert body.index("first") < body.index("second")
    assert body.count("## ") == 1


def test_a_new_addition_is_no_edit_of_an_archived_one_from_the_same_second():
    base = added(memory(), "archived", 1)
    emptied = memory(earlier_additions="[[Plan (archive 1)]]")

    body = merged(base, added(emptied, "here", 1), added(emptied, "there", 1)).body

    assert sorted(re.findall("archived|t?here", body)) == ["here", "there"]


def test_an_edited_addition_keeps_its_place_and_an_undone_one_stays_away():
    kept = added(memory(), "Port 80.\n\nHost a.", 1)
    base = added(kept, "A mistake.", 2)
    one = with_body(kept, kept.body.replace("80", "81"))
    other = added(with_body(base, base.body.replace("Host a", "Host b")), "More.", 3)

    expected = added(added(memory(), "Port 81.\n\nHost b.", 1), "More.", 3)
    assert merged(base, one, other).data == expected.data


def test_a_disputed_line_costs_no_other_change():
    base = memory("Port 80.", tags=["a"])
    ours = added(memory("Port 81.", tags=["a", "b"]), "Mine.", 1)
    theirs = added(memory("Port 82.", tags=["a", "c"]), "Theirs.", 2)

    result = merge_versions(base, ours, theirs, ours_first=True)

    expected = added(added(memory("Port 81.", tags=["a", "b", "c"]), "Mine.", 1), "Theirs.", 2)
    assert (result.note.data, result.same_lines) == (expected.data, True)


@pytest.mark.parametrize(
    ("base", "first", "second", "expected"),
    [
        ("A.\n", "A.\n\nB.\n", "A.\n\nC.\n", "A.\n\nB.\n\nC.\n"),
        ("- a\n", "- a\n- z\n", "- a\n- c\n", "- a\n- z\n- c\n"),
        ("- a\n", "- a\n\nText.\n", "- a\n- c\n", "- a\n- c\n\nText.\n"),
        (
            "|a|\n|-|\n",
            "|a|\n|-|\n|1|\n\nSum.\n",
            "|a|\n|-|\n|2|\n",
            "|a|\n|-|\n|1|\n|2|\n\nSum.\n",
        ),
        (
            "L\n",
            "L\n- 09:00 a\n- 11:00 c\n",
            "L\n- 10:00 b\n",
            "L\n- 09:00 a\n- 10:00 b\n- 11:00 c\n",
        ),
        ("- [ ] milk\n", "- [x] milk\n- a\n", "- [x] milk\n- b\n", "- [x] milk\n- a\n- b\n"),
        (
            "A\n\n%%\nx\n%%\n",
            "A\n\nB\n\n%%\nx\n%%\n",
            "A\n\nC\n\n%%\ny\n%%\n",
            "A\n\nB\n\nC\n\n%%\ny\n%%\n",
        ),
        ("", "Mine.\n", "Theirs.\n", "Mine.\n\nTheirs.\n"),
        ("", "```\na\nb\n```\n", "```\na\nc\n```\n", "```\na\nb\n```\n\n```\na\nc\n```\n"),
        (
            "",
            "# Monday\n\n## Log\n\n- a\n\n## Ideas\n\nOne.\n",
            "# Monday\n\n## Log\n\n- b\n\n## Ideas\n",
            "# Monday\n\n## Log\n\n- a\n- b\n\n## Ideas\n\nOne.\n",
        ),
        (
            "",
            "## Log\n\nA.\n\n## End\n",
            "## Log\n\nB.\n\n## End\n",
            "## Log\n\nA.\n\nB.\n\n## End\n",
        ),
        (
            "---\na: 1\nb: 2\n---\n",
            "---\na: 3\nb: 2\ntags: x\n---\n",
            "---\na: 1\nb: 4 # checked\ntags: [z]\n---\n",
            "---\na: 3\nb: 4 # checked\ntags: [x, z]\n---\n",
        ),
    ],
)
def test_own_notes_take_both_sides_lines(base, first, second, expected):
    assert merged(note(base), note(first), note(second)).text == expected


def test_a_plugins_data_is_never_made_of_both_sides():
    ours, theirs = (note(f'Board\n\n%%\n{{\n"{key}": 1\n}}\n%%\n') for key in "ab")

    result = merge_versions(NOTHING, ours, theirs, ours_first=False)

    assert (result.note.data, result.same_lines) == (ours.data, True)


@pytest.mark.parametrize(
    ("key", "base", "one", "other", "expected"),
    [
        ("tags", ["a", "b"], ["b", "c"], ["a", "b", "d"], ["b", "c", "d"]),
        ("updated", "2026-03-01", "2026-03-09", "2026-03-02", "2026-03-09"),
        (
            "modified",
            "2026-03-01 10:00",
            "2026-03-01 12:00",
            "2026-03-01 11:00",
            "2026-03-01 12:00",
        ),
        ("status", "approved", "superseded", "done", "superseded"),
        ("importance", 3, 5, 4, "5"),
        ("expires", None, "2026-05-01", "2026-04-01", "2026-05-01"),
    ],
)
def test_a_property_that_both_changed(key, base, one, other, expected):
    notes = [memory(**{key: value}) for value in (base, one, other)]

    assert merged(*notes).value(key) == expected


def test_two_values_for_any_other_property_are_a_dispute():
    result = merge_versions(*(memory(owner=name) for name in "abc"), ours_first=False)

    assert (result.note.prop("owner"), result.kept_keys) == ("b", ("owner",))


def test_a_card_marked_deleted_stays_live_for_the_other_sides_addition():
    base = memory(status="approved")

    assert merged(base, memory(status="deleted"), added(base, "New.", 1)).status == "approved"


def test_a_title_saved_on_both_keeps_both_texts_and_summaries():
    first = memory("Ours.", source="a", summary="About ours", tags=["x"])
    second = memory("Theirs.", source="b", summary="About theirs", tags=["y"], created="2026-03-02")

    card = merged(NOTHING, second, first)

    assert card.body == "Ours.\n\nAbout theirs\n\nTheirs."
    assert (card.created, card.prop("source"), card.tags) == ("2026-03-01", "a", ("x", "y"))


def test_links_from_both_sides_keep_their_form():
    base = linked(memory(), "Old")
    one = linked(without_relation(base, "Old".__eq__), "Left", "a reason")
    other = linked(linked(base, "Left", "a reason"), "Right")

    expected = linked(linked(memory(), "Left", "a reason"), "Right")
    assert merged(base, one, other).data == expected.data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_line_ends_and_encoding_stay(encoding):
    def styled(card):
        return note(card.text.replace("\n", "\r\n").encode(encoding))

    one, other, both = (
        added(memory(), "甲", 1),
        added(memory(), "乙", 2),
        added(added(memory(), "甲", 1), "乙", 2),
    )

    assert merged(*map(styled, (memory(), one, other))).data == styled(both).data
    assert merged(memory(), one, styled(other)).data == styled(both).data


class Writer:
    """Random changes to a memory, of the kinds that agents make."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.facts, self.archived, self.links, self.tags = set(), set(), set(), set()
        self.hours = 0

    def changed(self, card):
        for _ in range(self.random.randrange(4)):
            card = self.random.choice([self.add, self.add, self.link, self.tag, self.roll])(card)
        return card

    def add(self, card):
        self.facts.add(fact := f"fact{len(self.facts)}x")
        self.hours += self.random.choice([0.01, 1, 20])
        form = self.random.choice(["{}.", "- {}\n- same", "```\n{}\n```", "# Head\n\n{}\n\nsame"])
        return added(card, form.format(fact), self.hours, chinese=self.random.random() < 0.5)

    def link(self, card):
        self.links.add(target := self.random.choice("ABCDE"))
        return linked(card, target)

    def tag(self, card):
        self.tags.add(tag := self.random.choice("pqrs"))
        return with_properties(card, {"tags": list(dict.fromkeys([*card.tags, tag]))})

    def roll(self, card):
        rest, oldest = split_off_oldest(card.body, self.random.randrange(400))
        self.archived.update(re.findall(r"fact\d+x", oldest))
        return with_body(card, rest)


@pytest.mark.parametrize("seed", range(size(25, full=2000)))
def test_three_machines_lose_nothing_and_double_nothing(seed):
    writer = Writer(seed)
    shared = memory()
    bases, cards = [shared] * 3, [shared] * 3
    turns = [writer.random.randrange(3) for _ in range(8)]
    for turn, machine in enumerate([*turns, 0, 1, 2]):
        if turn < len(turns):
            cards = list(map(writer.changed, cards))
        shared = bases[machine] = cards[machine] = merged(bases[machine], shared, cards[machine])

    body = shared.body
    facts = re.findall(r"fact(\d+)x", body)
    assert {f"fact{number}x" for number in facts} == writer.facts - writer.archived
    assert facts == sorted(set(facts), key=int)
    assert len(STAMP.findall(body)) == len(facts)
    assert re.findall(r"^## \S+ (.*)", body, re.M) == sorted({a.day for a in additions(body)})
    assert sorted(re.findall(r"\[\[(.)\]\]", body)) == sorted(writer.links)
    assert sorted(relation.target for relation in shared.relations) == sorted(writer.links)
    assert set(shared.tags) == writer.tags
    assert "\n\n\n" not in body


@pytest.mark.parametrize("seed", range(size(25, full=2000)))
def test_additions_to_an_own_note_are_never_a_dispute(seed):
    chance = random.Random(seed)
    forms = ["{}.", "- {}", "1. {}", "| {} |", "```\n{}\n```", "## {}\n\ntext", "> {}"]
    words = (f"word{number}x" for number in range(99))

    def extended(card):
        for _ in range(chance.randint(1, 3)):
            card = with_body(card, add_text(card.body, chance.choice(forms).format(next(words))))
        return card

    base = extended(NOTHING) if seed % 4 else NOTHING
    sides = extended(base), extended(base)

    body = merged(base, *sides).body

    written = {word for side in sides for word in re.findall(r"word\d+x", side.body)}
    assert sorted(re.findall(r"word\d+x", body)) == sorted(written)
    assert all(code in body for side in sides for code in re.findall("```\n.*x\n```", side.body))
