from functools import partial

from cardkeep.core.actor import PERSON
from cardkeep.core.call import with_access
from cardkeep.curation.editing import open_note, save_copy, save_text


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
