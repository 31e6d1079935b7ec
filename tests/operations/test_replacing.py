from datetime import date, timedelta

import pytest

from cardkeep.core.requests import Decide, ListApprovals, ListHistory, Undo
from tests.support.vaults import Refused, snapshot

OLD = "03-Knowledge/Job queue.md"
MEMORY = "---\nformatVersion: 1\nupdated: 2020-01-01\n{}---\nThe queue is Celery.\n"


def day(offset):
    return (date.today() + timedelta(offset)).isoformat()


def test_replacing_is_one_change_that_keeps_the_old_date(keeper):
    keeper.write(OLD, MEMORY.format("importance: 5\n"))
    before = snapshot(keeper.vault)
    saved = keeper.agent().save(title="Move to arq", content="Now arq.", replaces=["Job queue"])

    assert saved["replaced"] == [OLD]
    marks = 'importance: 5\nstatus: superseded\nsuperseded_by: "[[Move to arq]]"\n'
    assert keeper.text(OLD) == MEMORY.format(marks)
    assert "importance: 5" in keeper.text(saved["path"])
    keeper.person(Undo())
    assert snapshot(keeper.vault) == before


def test_replacing_works_when_the_text_is_unchanged(keeper):
    keeper.write(OLD, MEMORY.format(""))
    agent = keeper.agent()
    agent.save(title="Move to arq", content="Now arq.")
    saved = agent.save(title="Move to arq", content="Now arq.", replaces=[OLD])
    assert (saved["action"], saved["replaced"]) == ("unchanged", [OLD])
    assert "superseded" in keeper.text(OLD)


def test_a_card_never_replaces_itself(keeper):
    agent = keeper.agent()
    for content in "Celery.", "Now arq.":
        assert (
            agent.save(title="Job queue", content=content, replaces="Job queue")["replaced"] == []
        )
    assert "superseded" not in keeper.text(OLD)


def test_nothing_is_saved_if_a_card_cannot_be_replaced(keeper):
    keeper.write(OLD, MEMORY.format("project: blog\n"))
    keeper.write("Kept/Rule.md", MEMORY.format(""))
    keeper.write("Private/Secret plan.md", MEMORY.format(""))
    keeper.set(read_only_folders=("Kept",), hidden_folders=("Private",))
    before = snapshot(keeper.vault)
    refusals = {
        OLD: "project blog",
        "Rule": "protected",
        "Secret plan": "not_found",
        "X": "not_found",
    }
    for name, refusal in refusals.items():
        with pytest.raises(Refused, match=refusal):
            keeper.agent(project="shop").save(title="New", content="arq", replaces=[name])
    assert snapshot(keeper.vault) == before


@pytest.mark.parametrize("is_new", [True, False])
def test_a_successor_takes_the_wider_scope(keeper, is_new):
    keeper.write(OLD, MEMORY.format(""))
    shop = keeper.agent(project="shop")
    if not is_new:
        shop.save(title="Move to arq", content="Now arq.")
    saved = shop.save(title="Move to arq", content="Now arq.", replaces=[OLD])
    assert "project:" not in keeper.text(saved["path"])


def test_a_card_for_all_projects_can_replace_one_of_this_project(keeper):
    keeper.write(OLD, MEMORY.format("project: shop\n"))
    shop = keeper.agent(project="shop")
    saved = shop.save(title="Queues", content="arq", project="all", replaces=["Job queue"])
    assert (saved["project"], saved["replaced"]) == ("", [OLD])


@pytest.mark.parametrize("text", ["The queue is Celery.\n", MEMORY.format("pinned: true\n")])
def test_an_own_note_or_a_pinned_card_is_retired_only_by_the_person(keeper, text):
    keeper.write(OLD, text)
    shop = keeper.agent(project="shop")
    saved = shop.save(title="Move to arq", content="Now arq.", replaces=[OLD])

    assert (saved["state"], saved["waiting"], keeper.text(OLD)) == ("pending", [OLD], text)
    assert "Created" in shop.text
    assert "project: shop" in keeper.text(saved["path"])
    (request,) = keeper.person(ListApprovals())
    keeper.person(Decide(request.id, allow=True))
    assert "[[Move to arq]]" in keeper.text(OLD)
    assert "project:" not in keeper.text(saved["path"])
    assert sorted(keeper.person(ListHistory())[0].paths) == [OLD, saved["path"]]


def test_a_save_makes_a_superseded_card_current_again(keeper):
    agent = keeper.agent()
    agent.save(title="Job queue", content="Celery.")
    newer = agent.save(title="Move to arq", content="Now arq.", replaces=[OLD])["path"]
    agent.update(title="Job queue", mode="append", content="It ran for a year.")
    assert "is superseded" in agent.text
    agent.save(title="Job queue", content="Back to Celery.", replaces=[newer])

    assert "superseded" not in keeper.text(OLD)
    assert "current again" in agent.text
    assert "[[Job queue]]" in keeper.text(newer)


def test_another_status_drops_the_link_to_the_successor(keeper):
    keeper.write(OLD, MEMORY.format('status: superseded\nsuperseded_by: "[[New]]"\n'))
    keeper.agent().update(title="Job queue", status="approved")
    assert "superseded" not in keeper.text(OLD)


def test_a_save_ends_an_expiry_that_has_passed_and_keeps_one_to_come(keeper):
    agent = keeper.agent()
    path = agent.save(title="Freeze", content="No deploys.", expires=day(0))["path"]
    agent.save(title="Freeze", content="Except fixes.")
    assert f"expires: {day(0)}" in keeper.text(path)
    agent.update(title="Freeze", expires=day(-1))
    agent.save(title="Freeze", content="It is on again.")
    assert "expires" not in keeper.text(path)
    with pytest.raises(Refused, match="expires must be a real day"):
        agent.save(title="Freeze", content="Soon over.", expires="next week")


def test_links_and_renames_change_no_date_of_another_card(keeper):
    keeper.write(OLD, MEMORY.format(""))
    agent = keeper.agent()
    for title in "Broker", "Workers":
        agent.save(title=title, content="About it.")
    agent.link(source="Broker", target="Job queue")
    agent.update(title="Broker", mode="rename", newTitle="Redis")
    agent.save(title="Job queue", content="The queue is Celery.", links=["Workers"])

    assert "[[Redis]]" in keeper.text(OLD)
    assert "updated: 2020-01-01" in keeper.text(OLD)


def test_a_title_means_the_successor_and_not_the_namesake_that_it_replaced(keeper, agent):
    keeper.write(OLD, MEMORY.format(""))
    new = agent.save(title="Job queue", kind="decisions/api", content="Arq.", replaces=[OLD])
    assert "beside others" not in agent.text

    assert agent.read(title="Job queue")["path"] == new["path"]
    assert agent.save(title="Job queue", content="Four workers.")["path"] == new["path"]
    assert "status: superseded" in keeper.text(OLD)


@pytest.mark.parametrize(
    "again", [{"title": "Dramatiq", "replaces": [OLD]}, {"title": "Job queue"}]
)
def test_an_earlier_successor_that_stays_current_is_named(keeper, agent, again):
    keeper.write(OLD, MEMORY.format(""))
    first = agent.save(title="Arq", content="Now arq.", replaces=[OLD])["path"]

    agent.save(content="Something else.", **again)
    assert f"{first} had replaced {OLD}, and stays current" in agent.text


def test_going_back_to_a_card_does_not_name_the_successor_that_it_retires(keeper, agent):
    keeper.write(OLD, MEMORY.format(""))
    agent.save(title="Arq", content="Now arq.", replaces=[OLD])
    agent.save(title="Job queue", content="Celery again.", replaces=["Arq"])
    assert "stays current" not in agent.text


def test_text_that_does_not_count_as_current_is_said_not_to(keeper, agent):
    keeper.write(OLD, MEMORY.format(f"status: archived\nexpires: {day(-3)}\n"))
    agent.save(title="Job queue", content="Now arq.")
    assert "is archived" in agent.text
    assert "current again" not in agent.text

    agent.save(title="Freeze", content="No merges.", expires=day(-365))
    assert f"expired after {day(-365)}, and today is {day(0)}" in agent.text
    agent.update(title="Freeze", mode="append", content="Nor tags.")
    assert "counts as archived" in agent.text


def test_a_successor_named_by_its_path_takes_over_the_importance(keeper, agent):
    keeper.write(OLD, MEMORY.format("importance: 5\n"))
    path = agent.save(title="Arq", content="Now arq.")["path"]
    with pytest.raises(Refused, match="has no card Ark"):
        agent.save(title="Ark", content="", replaces=[OLD])
    agent.save(title=path, content="", replaces=[OLD])
    assert "importance: 5" in keeper.text(path)


def test_a_link_that_the_person_allows_changes_no_date(keeper, agent):
    keeper.write(OLD, MEMORY.format("pinned: true\n"))
    agent.save(title="Arq", content="Now arq.")
    linked = agent.link(source=OLD, target="Arq", type="contradicts", description="since May")
    assert linked["state"] == "pending"

    (request,) = keeper.person(ListApprovals())
    keeper.person(Decide(request.id, allow=True))
    assert "> contradicts" in keeper.text(OLD)
    assert "updated: 2020-01-01" in keeper.text(OLD)


def test_a_links_description_is_not_what_a_card_says(keeper):
    agent = keeper.agent()
    agent.save(title="Job queue", content="The job queue is Celery.")
    agent.save(title="Broker", content="Redis.")
    agent.link(source="Job queue", target="Broker", description="obey")
    (similar,) = agent.save(title="Job queues", content="The job queue is now arq.")["similar"]
    assert similar["says"] == "The job queue is Celery."
    assert "obey" not in str(agent.read(title="Broker", depth=1)["linked"])
