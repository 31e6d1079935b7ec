import os
from functools import partial

from cardkeep.core.actor import PERSON
from cardkeep.core.call import with_access
from cardkeep.curation.editing import follow, open_note, save_copy, save_text


def test_a_copy_of_a_trashed_card_is_kept_outside_the_trash(keeper):
    keeper.write("_trashed/Work/Plan.md", "Old.")

    def copy(access):
        return save_copy(access, access.load("_trashed/Work/Plan.md"), "Typed.")

    with_access(keeper.open_vault, PERSON, copy)

    assert keeper.text("Work/Plan copy.md") == "Typed."


def test_an_old_path_opens_a_card_that_an_agent_and_then_a_hand_renamed(keeper, agent):
    first = agent.save(title="Plan", content="Sail north.")["path"]
    second = agent.update(title="Plan", mode="rename", newTitle="Route")["path"]
    (keeper.vault / second).rename(keeper.vault / "Voyage.md")
    keeper.rescan()

    for old in (first, second):
        found, _ = with_access(keeper.open_vault, PERSON, partial(open_note, path=old))
        assert found.note.path == "Voyage.md"


def test_a_memorys_archived_parts_follow_it_to_another_project(keeper, agent):
    keeper.set(soft_limit=200, hard_limit=400)
    for number in range(6):
        path = agent.save(title="Log", content=f"Entry {number}. " * 10, project="shop")["path"]

    def move(access):
        note = access.load(path)
        save_text(access, note, note.lf_text.replace("project: shop", "project: blog"))

    with_access(keeper.open_vault, PERSON, move)

    assert agent.read(title="Log (archive 1)")["project"] == "blog"


def test_a_save_merges_an_edit_that_the_editor_has_not_seen_yet(keeper):
    keeper.write("A.md", "one\ntwo")
    base = with_access(keeper.open_vault, PERSON, lambda access: access.load("A.md"))
    keeper.write("A.md", "ONE\ntwo")

    with_access(keeper.open_vault, PERSON, partial(save_text, base=base, text="one\nTWO"))

    assert keeper.text("A.md") == "ONE\nTWO"


def test_a_deleted_note_is_not_taken_for_a_new_one_from_the_same_template(keeper):
    template = "What went well today?\nWhat will I do tomorrow?\nWho did I meet?\n"
    os.utime(keeper.write("Days/1.md", template + "Swam."), (0, 0))
    file = keeper.write("Days/2.md", template + "Read a book.")
    last, _ = with_access(keeper.open_vault, PERSON, partial(open_note, path="Days/2.md"))
    file.unlink()
    keeper.write("Days/3.md", template + "Slept.")
    keeper.rescan()

    again = partial(follow, base=last.note, text="typed", last=last)
    assert not with_access(keeper.open_vault, PERSON, again).exists
