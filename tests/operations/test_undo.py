"""Undoing around later edits, many changes at once, and bringing back an earlier text."""

import time

import pytest

from cardkeep.core.requests import Forget, ListHistory, Restore, Undo
from cardkeep.errors import Conflict, Invalid, NotFound
from cardkeep.vault.file_edits import KEPT_TEXTS, RESCUE, FileEdit
from tests.support.vaults import Refused, snapshot

BASIL = "---\nwater: 2 # litres\nsun: true\ntags: [herb]\n---\nOn Mondays.\nLight soil.\n"


def newest(keeper):
    return keeper.person(ListHistory(limit=1))[0].id


def by_hand(keeper, path, old, new):
    assert old in keeper.text(path)
    keeper.write(path, keeper.text(path).replace(old, new))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        ({"mode": "str", "find": "Mondays", "content": "Fridays"}, "Light", "Sandy"),
        ({"mode": "append", "content": "Pinch it."}, "Light", "Sandy"),
        ({"properties": {"water": None}}, "Light", "Sandy"),
        ({"properties": {"water": 3}}, "sun: true", "sun: false"),
        ({"tags": ["herb", "food"]}, "[herb", "[pot, herb"),
    ],
)
def test_a_later_edit_of_something_else_stays(keeper, agent, edit, old, new, line_end):
    keeper.write("Basil.md", BASIL.replace("\n", line_end))
    agent.update(title="Basil", **edit)
    by_hand(keeper, "Basil.md", old, new)

    keeper.person(Undo())

    assert keeper.text("Basil.md") == BASIL.replace(old, new).replace("\n", line_end)


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        ({"mode": "str", "find": "Mondays", "content": "Fridays"}, "Fridays", "Sundays"),
        ({"mode": "append", "content": "Pinch it."}, "Pinch", "Cut"),
        ({"properties": {"water": 3}}, "water: 3", "water: 4"),
    ],
)
def test_a_later_edit_of_the_same_thing_is_a_conflict(keeper, agent, edit, old, new):
    keeper.write("Basil.md", BASIL)
    agent.update(title="Basil", **edit)
    by_hand(keeper, "Basil.md", old, new)
    before = snapshot(keeper.vault)
    with pytest.raises(Conflict, match="Basil"):
        keeper.person(Undo())
    assert snapshot(keeper.vault) == before


def test_a_days_heading_stays_as_long_as_one_of_its_additions(keeper, agent):
    path = agent.save(title="Port", content="8080")["path"]
    original = keeper.text(path)
    for port in ("8081", "8082"):
        agent.save(title="Port", content=port)

    keeper.person(Undo(2))
    lines = agent.read(path=path)["body"].split("\n")
    assert (lines[0], lines[2][:9], lines[5:]) == ("8080", "## Update", ["8082"])

    keeper.person(Undo(3))
    assert keeper.text(path) == original


def test_a_new_card_that_was_added_to_keeps_the_later_text(keeper, agent):
    path = agent.save(title="Port", content="Wrong.")["path"]
    by_hand(keeper, path, "Wrong.", "Wrong.\n\nMine.")
    assert "stays" in str(keeper.person(Undo()).warnings[0])
    assert agent.read(path=path)["body"] == "Mine."


def test_links_made_after_a_rename_follow_the_card_back(keeper, agent):
    keeper.write("Old.md", "Text.")
    keeper.write("Earlier.md", "[[Old]]\n")
    agent.update(title="Old", mode="rename", newTitle="New")
    keeper.write("Earlier.md", "[[New]]\nAlso [[New#Top]].\n")
    keeper.write("Later.md", "[[New]]")

    keeper.person(Undo())

    assert keeper.text("Earlier.md") == "[[Old]]\nAlso [[Old#Top]].\n"
    assert keeper.text("Later.md") == "[[Old]]"


def test_a_change_that_was_reverted_by_hand_is_marked_and_not_undone_twice(keeper, agent):
    keeper.write("Basil.md", BASIL)
    agent.update(title="Basil", mode="append", content="Pinch it.")
    keeper.write("Basil.md", BASIL)

    assert keeper.person(Undo()).paths == []
    with pytest.raises(Conflict, match="already"):
        keeper.person(Undo(1))
    with pytest.raises(NotFound):
        keeper.person(Undo())


def test_one_agents_changes_go_as_one_change_and_come_back_as_one(keeper, agent):
    keeper.write("Basil.md", BASIL)
    other = keeper.agent("other")
    other.save(title="Kept", content="Text.")
    before = snapshot(keeper.vault)
    agent.save(title="Plan", content="One.", kind="garden")
    agent.save(title="Plan", content="Two.")
    agent.link(source="Plan", target="Basil")
    agent.update(title="Plan", mode="rename", newTitle="Goal")
    agent.update(title="Basil", mode="rename", newTitle="Plan")
    agent.update(title="Plan", mode="str", find="Light", content="Dark")
    after = snapshot(keeper.vault)

    assert keeper.person(Undo(client="tester")).ids == [7, 6, 5, 4, 3, 2]
    assert snapshot(keeper.vault) == before

    keeper.person(Undo(newest(keeper)))
    assert snapshot(keeper.vault) == after
    assert not any(change.undone for change in keeper.person(ListHistory())[2:])


def test_one_conflict_stops_all_of_several(keeper, agent):
    paths = [agent.save(title=title, content="Text.")["path"] for title in "AB"]
    by_hand(keeper, paths[0], "Text.", "Mine.")
    before = snapshot(keeper.vault)
    with pytest.raises(Conflict, match="change 1 "):
        keeper.person(Undo(ids=(1, 2)))
    assert snapshot(keeper.vault) == before


@pytest.mark.parametrize(("since", "ids"), [("2h", [2]), ("2000-01-01", [2, 1]), ("3d", [2, 1])])
def test_since(keeper, agent, monkeypatch, since, ids):
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda real=time.time: real() - 86400)
        agent.save(title="Yesterday", content="Text.")
    agent.save(title="Now", content="Text.")
    assert keeper.person(Undo(since=since)).ids == ids


def test_since_brings_no_rescued_text_back(keeper, agent):
    agent.save(title="Plan", content="Text.")
    edit = FileEdit("Lost.md", b"Rescued.", None)
    keeper.open_vault.history.begin("editor", RESCUE, [edit], [], phase="done")
    assert keeper.person(Undo(since="1h")).ids == [1]


@pytest.mark.parametrize("action", KEPT_TEXTS)
@pytest.mark.parametrize("later", ["", "Written later.\n"])
def test_a_kept_text_comes_back_beside_what_the_note_says(keeper, action, later):
    theirs, mine = BASIL + "By the agent.\n", BASIL.replace("water: 2", "water: 3") + "Typed.\n"
    keeper.write("Basil.md", theirs + later)
    edit = FileEdit("Basil.md", mine.encode(), theirs.encode())
    keeper.open_vault.history.begin("editor", action, [edit], [], phase="done")

    lines, properties = map(str, keeper.person(Undo()).warnings)

    assert keeper.text("Basil.md") == BASIL + "Typed.\nBy the agent.\n" + later
    assert "both texts" in lines
    assert properties.endswith("water")


def test_a_kept_text_can_take_the_place_of_the_note(keeper):
    keeper.write("Plan.md", "Theirs.")
    edit = FileEdit("Plan.md", b"Mine.", b"Theirs.")
    keeper.open_vault.history.begin("editor", RESCUE, [edit], [], phase="done")
    keeper.person(Restore("Plan.md", before=newest(keeper)))
    assert keeper.text("Plan.md") == "Mine."


def test_a_kept_text_brings_its_deleted_note_back(keeper):
    edit = FileEdit("Lost.md", b"Rescued.", None)
    keeper.open_vault.history.begin("editor", RESCUE, [edit], [], phase="done")
    keeper.person(Undo())
    assert keeper.text("Lost.md") == "Rescued."


@pytest.mark.parametrize("request_", [Undo(since="soon"), Undo(ids=(1,), client="tester")])
def test_an_unclear_choice_undoes_nothing(keeper, agent, request_):
    agent.save(title="Plan", content="Text.")
    with pytest.raises(Invalid):
        keeper.person(request_)


@pytest.mark.parametrize("fate", ["kept", "trashed", "deleted", "renamed"])
def test_any_earlier_text_can_be_restored(keeper, agent, fate):
    keeper.write("Basil.md", BASIL)
    for old, new in (("Mondays", "Fridays"), ("Fridays", "Sundays")):
        agent.update(title="Basil", mode="str", find=old, content=new)
    path = "Herb.md" if fate == "renamed" else "Basil.md"
    if fate == "trashed":
        keeper.person(Forget("Basil", confirm=True))
    elif fate == "deleted":
        (keeper.vault / path).unlink()
    elif fate == "renamed":
        agent.update(title="Basil", mode="rename", newTitle="Herb")
    keeper.rescan()

    keeper.person(Restore(path, before=2))
    assert keeper.text(path) == BASIL.replace("Mondays", "Fridays")
    keeper.person(Restore(path, before=1))
    assert keeper.text(path) == BASIL


def test_a_card_cannot_be_restored_from_before_it_was_made(keeper, agent):
    agent.save(title="Plan", content="Text.")
    with pytest.raises(NotFound, match="before change 1"):
        keeper.person(Restore("Plan", before=1))


def test_an_added_line_that_was_moved_is_a_conflict(keeper, agent):
    keeper.write("Plan.md", "## Todo\n- a\n\n## Done\n- b\n- c\n")
    agent.update(title="Plan", mode="append", section="Todo", content="- wrong")
    keeper.write("Plan.md", "## Todo\n- a\n\n## Done\n- b\n- c\n- wrong\n")
    with pytest.raises(Conflict):
        keeper.person(Undo())


def test_a_rename_goes_back_in_a_folder_that_was_renamed_by_hand(keeper, agent):
    keeper.write("Work/Old.md", "Some text.")
    agent.update(title="Old", mode="rename", newTitle="New")
    (keeper.vault / "Work").rename(keeper.vault / "Job")
    keeper.rescan()
    keeper.person(Undo())
    assert keeper.text("Job/Old.md") == "Some text."


@pytest.fixture
def log(keeper, agent):
    keeper.set(soft_limit=300, hard_limit=600)
    for number in range(9):
        path = agent.save(title="Log", content=f"entry{number}x " + "lorem ipsum " * 10)["path"]
    return path


def test_an_addition_is_taken_out_of_the_archived_part(keeper, agent, log):
    assert "entry1x" not in keeper.text(log)
    keeper.person(Undo(2))
    texts = b"".join(filter(None, snapshot(keeper.vault).values())).decode()
    assert [n for n in range(9) if f"entry{n}x" not in texts] == [1]


@pytest.mark.parametrize("gone", ["memory", "part", "undone"])
def test_an_erasure_finds_the_parts_whatever_has_gone_already(keeper, log, gone):
    if gone == "undone":
        keeper.person(Undo(ids=tuple(range(2, 10))))
    else:
        (keeper.vault / (log if gone == "memory" else "03-Knowledge/Log (archive 1).md")).unlink()
    keeper.rescan()

    keeper.person(Forget("Log", confirm=True, permanent=True))

    assert not any(snapshot(keeper.vault).values())
    assert keeper.open_vault.history.lineages() == []


def test_a_trashed_note_stays_hidden_when_its_folder_has_a_new_name(keeper, agent):
    keeper.write("Diary/Day.md", "Other.")
    keeper.write("_trashed/Private/Night.md", "marzipan")
    keeper.set(hidden_folders=("Diary",))
    with pytest.raises(Refused, match=r"^not_found"):
        agent.read(path="_trashed/Private/Night.md")
