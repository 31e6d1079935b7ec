import os
from datetime import date

import pytest

from cardkeep.core.requests import Undo, Update
from cardkeep.server.calls import CONVERSATION
from tests.support.systems import not_on_wine
from tests.support.vaults import Refused, snapshot

TODAY = date.today().isoformat()
PLAN = "---\nupdated: 2020-01-01 # by hand\n---\nIntro.\n\n## Steps\nOne.\n\n## Notes\nNone.\n"

MEMORY = "---\nformatVersion: 1\n---\n"


@pytest.fixture(autouse=True)
def plan(keeper):
    return keeper.write("Plan.md", PLAN)


@pytest.mark.parametrize(
    ("arguments", "old", "new"),
    [
        ({"mode": "append", "section": "Steps", "content": "Two."}, "One.", "One.\n\nTwo."),
        ({"mode": "append", "content": "Two."}, "None.", "None.\n\nTwo."),
        ({"mode": "SECTION", "section": "Steps", "content": "Two."}, "One.", "Two."),
        ({"mode": "str", "find": "One", "content": r"$& \1"}, "One", r"$& \1"),
        ({"mode": "str", "find": "Intro", "content": ""}, "Intro", ""),
        ({"tags": ["a"]}, "hand\n", "hand\ntags:\n  - a\n"),
    ],
)
def test_an_edit_changes_only_what_was_asked(keeper, agent, arguments, old, new):
    agent.read(title="Plan")
    agent.update(title="Plan", **arguments)
    assert keeper.text("Plan.md") == PLAN.replace(old, new).replace("2020-01-01", TODAY)


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        ({}, "invalid: Nothing to change"),
        ({"mode": "patch"}, "invalid: mode must be"),
        ({"content": ""}, "invalid: Nothing to change"),
        ({"mode": "section", "content": "x"}, "invalid: .*needs section"),
        ({"section": "Steps", "content": "x"}, "invalid: .*mode section"),
        ({"newTitle": "Other"}, "invalid: .*mode rename"),
        ({"mode": "str", "find": "Absent", "content": "x"}, "invalid: find does not occur"),
        ({"mode": "str", "find": "## ", "content": "x"}, "invalid: find occurs 2 times"),
        ({"mode": "rename", "newTitle": "Plan"}, "invalid: "),
        ({"status": "deleted"}, "protected: .*memory_forget"),
        ({"title": "Elsewhere/Plan", "importance": 1}, "not_found: .*Near titles: Plan"),
        ({"title": "Plna", "importance": 1}, "not_found: .*Near titles: Plan"),
    ],
)
def test_refusals_change_nothing(keeper, agent, arguments, refusal):
    with pytest.raises(Refused, match=f"^{refusal}"):
        agent.update(**{"title": "Plan"} | arguments)
    assert snapshot(keeper.vault) == {"Plan.md": PLAN.encode()}


def test_setting_what_is_there_writes_nothing(keeper, agent):
    assert agent.update(title="Plan", mode="str", find="One", content="One")["changed"] == []
    assert keeper.text("Plan.md") == PLAN


def test_unseen_text_is_never_replaced_and_the_refusal_counts_as_a_read(keeper, agent):
    with pytest.raises(Refused, match=r"(?s)^conflict: .*Intro\."):
        agent.update(title="Plan", content="Mine.")
    assert keeper.text("Plan.md") == PLAN

    agent.update(title="Plan", content="Mine.")
    agent.update(title="Plan", content="Mine again.")
    assert agent.read(title="Plan")["body"] == "Mine again."


def test_a_hand_edit_that_keeps_size_and_time_is_a_conflict(plan, agent):
    agent.read(title="Plan")
    before = plan.stat()
    plan.write_text(PLAN.replace("One", "Uno"))
    os.utime(plan, ns=(before.st_atime_ns, before.st_mtime_ns))

    with pytest.raises(Refused, match=r"(?s)^conflict: .*Uno"):
        agent.update(title="Plan", content="Mine.")


def test_one_agents_read_does_not_count_for_another(keeper, agent):
    keeper.agent().read(title="Plan")
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Plan", content="Mine.")


def test_a_partial_edit_carries_only_what_was_seen(keeper, agent):
    assert agent.update(title="Plan", mode="append", content="Blind.")["version"] == ""
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Plan", content="Mine.")
    agent.update(title="Plan", mode="append", content="Seen.")
    assert agent.update(title="Plan", content="Mine.")["changed"] == ["body"]


def test_a_section_needs_only_itself_seen(keeper, agent):
    assert agent.read(title="Plan", section="Steps")["body"] == "One."
    keeper.write("Plan.md", PLAN.replace("None.", "Some."))

    agent.update(title="Plan", mode="section", section="Steps", content="Two.")
    with pytest.raises(Refused, match=r"(?s)^conflict: .*Some"):
        agent.update(title="Plan", mode="section", section="Notes", content="Mine.")
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Plan", content="Mine.")


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_long_note_must_be_read_to_its_last_page(keeper, anonymous):
    keeper.set(approve_rewrites=False)
    agent = keeper.agent(anonymous=anonymous)
    body = "".join(f"Line {number}.\n" for number in range(4000)).strip()
    keeper.write("Long.md", body)
    page = agent.read(title="Long")
    with pytest.raises(Refused, match=r"^conflict: .*offset"):
        agent.update(title="Long", content="Short.", version=page["version"])

    text = page["body"]
    while page["next_offset"]:
        page = agent.read(title="Long", offset=page["next_offset"])
        text += page["body"]

    assert text == body
    agent.update(title="Long", content="Short.", version=page["version"])
    assert keeper.text("Long.md") == "Short."


def test_without_an_identity_the_version_must_come_back(keeper):
    agent = keeper.agent(anonymous=True)
    version = agent.read(title="Plan")["version"]
    assert version in agent.text
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Plan", content="Mine.")
    newer = agent.update(title="Plan", content="Mine.", version=version)["version"]
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Plan", content="Stale.", version=version)
    assert agent.update(title="Plan", content="Next.", version=newer)["changed"] == ["body"]


def test_the_version_of_a_preview_does_not_open_the_text(keeper):
    agent = keeper.agent(anonymous=True)
    version = agent.forget(title="Plan")["version"]
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Plan", content="Mine.", version=version)


def test_a_rename_repairs_every_form_of_link_and_leaves_code(keeper, agent):
    links = "[[{0}]] [[{0}#Steps|how]] ![[{0}]] [x](../{1}.md) `[[Plan]]` [[Planet]]\n"
    keeper.write("Work/Index.md", '---\nup: "[[Plan]]"\n---\n' + links.format("Plan", "Plan"))

    renamed = agent.update(title="Plan", mode="rename", newTitle="Road map", importance=5)

    assert (renamed["changed"], renamed["referrers"]) == (["importance", "title"], 1)
    assert keeper.text("Work/Index.md") == (
        '---\nup: "[[Road map]]"\n---\n' + links.format("Road map", "Road%20map")
    )
    assert "title" not in keeper.text("Road map.md")
    assert not (keeper.vault / "Plan.md").exists()


def test_a_rename_onto_a_taken_name_is_refused(keeper, agent):
    keeper.write("other.md", "---\ntitle: Something else\n---\nText.")
    for title in ("OTHER", "something ELSE"):
        with pytest.raises(Refused, match=r"^invalid"):
            agent.update(title="Plan", mode="rename", newTitle=title)


@not_on_wine("Wine ignores a rename that changes only letter case")
def test_a_rename_may_change_only_the_case(keeper, agent):
    keeper.write("Index.md", "[[Plan]]")
    agent.update(title="Plan", mode="rename", newTitle="PLAN")
    assert sorted(snapshot(keeper.vault)) == ["Index.md", "PLAN.md"]
    assert keeper.text("Index.md") == "[[PLAN]]"


def test_a_rename_does_not_capture_or_lose_links_to_a_namesake(keeper, agent):
    keeper.write("Deep/Er/Goal.md", "---\ntitle: The other goal\n---\nText.")
    keeper.write("Index.md", "[[Plan]] [[Goal]]")

    agent.update(title="Plan", mode="rename", newTitle="Goal")

    links = agent.read(title="Index")["links"]
    assert [link["path"] for link in links] == ["Goal.md", "Deep/Er/Goal.md"]


def test_a_new_kind_moves_the_card_with_its_links(keeper, agent):
    agent.save(title="Soup", content="See [the plan](../Plan.md).", kind="recipes")
    keeper.write("Index.md", "[[09-Recipes/Soup]] [[Soup]]")

    moved = agent.update(title="Soup", kind="knowledge/Food")

    assert (moved["path"], moved["changed"]) == ("03-Knowledge/Food/Soup.md", ["kind"])
    assert "kind: 03-Knowledge\n" in keeper.text(moved["path"])
    assert "(../../Plan.md)" in keeper.text(moved["path"])
    assert keeper.text("Index.md") == "[[03-Knowledge/Food/Soup]] [[Soup]]"


def test_an_agents_rename_leaves_links_where_it_may_not_write(keeper, agent):
    keeper.set(read_only_folders=["Archive"], hidden_folders=["Private"])
    # The notes differ, or one folder would be held as a copy of the other.
    paths = ("Archive/Index.md", "Private/Diary.md")
    for path in paths:
        keeper.write(path, f"{path}: [[Plan]]")

    renamed = agent.update(title="Plan", mode="rename", newTitle="Goal")

    assert renamed["referrerFailures"] == ["Archive/Index.md"]
    assert all(keeper.text(path) == f"{path}: [[Plan]]" for path in paths)
    keeper.person(Update("Goal", "rename", new_title="Plan"))
    keeper.person(Update("Plan", "rename", new_title="Aim"))
    assert all(keeper.text(path) == f"{path}: [[Aim]]" for path in paths)


def test_the_version_of_one_page_opens_nothing_for_another_client(keeper, agent):
    keeper.write("Long.md", "word " * 8000)
    version = agent.read(title="Long")["version"]
    with pytest.raises(Refused, match=r"^conflict"):
        keeper.agent(anonymous=True).update(title="Long", content="Short.", version=version)


def test_links_in_the_user_file_are_repaired_for_the_person_and_reported_otherwise(keeper, agent):
    for path in ("user.md", "_maps/Map.md", "Locked.md"):
        keeper.write(path, "[[Plan]]")
    (keeper.vault / "Locked.md").chmod(0o444)

    renamed = agent.update(title="Plan", mode="rename", newTitle="Goal")
    assert renamed["referrerFailures"] == ["Locked.md", "user.md"]
    assert {"source": "user.md", "target": "Plan"} in agent.stats()["dead_links"]

    keeper.person(Undo())
    keeper.person(Update("Plan", "rename", new_title="Aim"))
    assert keeper.text("user.md") == keeper.text("_maps/Map.md") == "[[Aim]]"


def test_lists_are_replaced_and_the_other_properties_set(keeper, agent):
    agent.save(title="Port", content="80.", tags=["a"], keywords="x", occurred_at="2020-01-01")

    agent.update(title="Port", tags=["b"], keywords="y，z", severity="warn", occurred_at=" ")

    card = agent.read(title="Port")
    assert (card["tags"], card["keywords"], card["body"]) == (["b"], ["y", "z"], "80.")
    properties = card["properties"]
    assert (properties["severity"], properties["occurred_at"]) == ("warn", "2020-01-01")


def test_a_rename_drops_no_other_field_and_leaves_the_images_in_place(keeper, agent):
    keeper.write("cat.png", b"cat")
    agent.save(title="Pets", content="![[cat.png]]")
    keeper.write("Home.md", "---\nupdated: 2020-01-01\n---\n[[Pets]]")

    renamed = agent.update(title="Pets", mode="rename", newTitle="Cats", tags=["fur"])

    assert (renamed["renamedFrom"], renamed["changed"]) == ("Pets", ["tags", "title"])
    card = agent.read(title="Cats")
    assert card["tags"] == ["fur"]
    assert card["attachments"] == [str(keeper.vault / "_assets/Pets/cat.png")]
    assert keeper.text("Home.md") == "---\nupdated: 2020-01-01\n---\n[[Cats]]"


def test_the_hard_limit_binds_the_result_but_lets_a_long_card_shrink(keeper, agent):
    keeper.write("Short.md", MEMORY + "One, and some more words.")
    with pytest.raises(Refused, match=r"^too_long"):
        agent.update(title="Short", mode="str", find="One", content="x" * 3990)
    keeper.write("Long.md", MEMORY + "x" * 5000 + " Spare words.")
    assert agent.update(title="Long", mode="str", find=" Spare words", content="")["words"] == 5001


def test_the_person_can_mark_a_card_deleted_in_place(keeper, agent):
    keeper.person(Update("Plan", status="deleted"))
    assert agent.found("intro") == []
    assert (agent.read(path="Plan.md")["status"], agent.stats()["total"]) == ("deleted", 1)


def test_two_conversations_on_one_pipe_are_two_clients(agent):
    def call(conversation, tool, **arguments):
        client = agent.caller.actor({CONVERSATION: conversation})
        return agent.caller.call_tool(client, tool, {"title": "Plan", **arguments})

    call("one", "memory_read")

    refused = call("two", "memory_update", content="Theirs.")
    assert refused["content"][0]["text"].startswith("conflict")
    assert not call("one", "memory_update", content="Mine.")["isError"]


def test_a_skipped_page_does_not_count_as_read(keeper, agent):
    keeper.set(approve_rewrites=False)
    body = "".join(f"Line {number}.\n" for number in range(4000)).strip()
    keeper.write("Long.md", body)
    second = agent.read(title="Long")["next_offset"]
    assert agent.read(title="Long", offset=2 * second)["next_offset"] is None

    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Long", content="Short.")
    assert keeper.text("Long.md") == body

    agent.read(title="Long", offset=second)
    agent.update(title="Long", content="Short.")
    assert keeper.text("Long.md") == "Short."


def test_a_long_section_must_be_read_to_its_last_page(keeper, agent):
    keeper.set(approve_rewrites=False)
    keeper.write("Long.md", "Intro.\n\n## Log\n" + "A line.\n" * 3000)
    page = agent.read(title="Long", section="Log")
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Long", mode="section", section="Log", content="Short.")

    agent.read(title="Long", section="Log", offset=page["next_offset"])
    agent.update(title="Long", mode="section", section="Log", content="Short.")
    assert keeper.text("Long.md").split() == ["Intro.", "##", "Log", "Short."]


def test_without_an_identity_a_sections_version_must_come_back(keeper):
    agent = keeper.agent(anonymous=True)
    version = agent.read(title="Plan", section="Steps")["version"]
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Plan", mode="section", section="Steps", content="Two.")

    agent.update(title="Plan", mode="section", section="Steps", content="Two.", version=version)
    assert "## Steps\nTwo." in keeper.text("Plan.md")


@pytest.mark.parametrize(("length", "room"), [(60, 40), (100, 0), (101, 100), (500, 100)])
def test_a_card_grows_up_to_the_hard_limit_and_one_already_over_it_by_that_much(
    keeper, agent, length, room
):
    def grow(by):
        agent.update(title="Card", mode="str", find="!", content="?" + "x" * by)

    keeper.set(hard_limit=100)
    keeper.write("Card.md", MEMORY + "!".rjust(length, "x"))

    with pytest.raises(Refused, match=f"^too_long: .*have {length + room + 1} characters"):
        grow(room + 1)
    grow(room)

    assert len(agent.read(title="Card")["body"]) == length + room
