import random

import pytest

from cardkeep.core.requests import Stats, Undo
from cardkeep.operations import pairs as finding
from cardkeep.search.shortlist import shortlist
from tests.support.saves import replay
from tests.support.vaults import snapshot

QUEUE = {"title": "Job queue", "content": "Background jobs run on Celery."}
MOVED = {"title": "Move to arq", "content": "Background jobs now run on arq."}
KETTLE = "Descale the kettle monthly with citric acid, then rinse it twice with fresh water."


def pairs(agent):
    found = agent.stats()["tidy"]["pairs"]
    return [(pair["reason"], pair["older"]["title"], pair["newer"]["title"]) for pair in found]


def test_a_pair_is_listed_until_it_is_merged_and_again_after_an_undo(keeper, agent):
    old = agent.save(**QUEUE)["path"]
    agent.save(**MOVED)
    before = snapshot(keeper.vault)
    assert pairs(agent) == [("same subject", "Job queue", "Move to arq")]
    assert f'"{QUEUE["content"]}"' in agent.text
    assert "replaces" in agent.text
    agent.save(title=MOVED["title"], content="They ran on Celery before.", replaces=[old])
    assert pairs(agent) == []
    keeper.person(Undo())
    assert snapshot(keeper.vault) == before
    assert len(pairs(agent)) == 1


@pytest.mark.parametrize(("link", "reasons"), [("related", []), ("contradicts", ["contradicts"])])
def test_a_link_settles_a_pair_unless_it_marks_a_contradiction(agent, link, reasons):
    agent.save(**QUEUE)
    agent.save(**MOVED)
    agent.link(source=MOVED["title"], target=QUEUE["title"], type=link)
    assert [reason for reason, *_ in pairs(agent)] == reasons


def test_own_notes_pair_only_if_one_repeats_the_other(keeper, agent):
    keeper.write("Queue.md", QUEUE["content"])
    keeper.write("Arq.md", MOVED["content"])
    for title in ("2026-03-04", "2026-03-04 Call", "Board games", "Games"):
        keeper.write(f"{title}.md", "## Notes\n![[Games of the year.base]]")
    keeper.write("Descaling.md", KETTLE)
    keeper.write("Kettle.md", KETTLE + " Dry it.")
    assert pairs(agent) == [("repeats", "Descaling", "Kettle")]
    assert "the user's own note" in agent.text


def test_an_agent_is_shown_only_what_it_can_see_and_replace(keeper, agent):
    shop, blog = keeper.agent(project="shop"), keeper.agent(project="blog")
    shop.save(**QUEUE)
    blog.save(**QUEUE)
    assert agent.stats()["duplicates"] == pairs(shop) == []
    shop.save(**MOVED)
    for path in ("Kettle.md", "Private/Descaling.md", "credentials/Acid.md"):
        keeper.write(path, KETTLE)
    keeper.set(hidden_folders=["Private"])
    assert len(pairs(shop)) == 1
    assert blog.stats()["tidy"]["counts"]["pairs"] == 0
    assert keeper.person(Stats()).tidy.counts["pairs"] == 2


def test_long_chains_and_expired_cards_are_listed_until_they_are_seen_to(keeper, agent):
    for number in range(9):
        log = agent.save(title="Log", content=f"Step {number}.")["path"]
    keeper.write("Offer.md", "---\nformatVersion: 1\nexpires: 2020-01-31\n---\nHalf price.")
    agent.save(title="Visa", content="Valid.", expires="2999-01-01")
    tidy = agent.stats()["tidy"]
    assert tidy["chains"] == [{"path": log, "additions": 8}]
    assert tidy["expired"] == [{"path": "Offer.md", "expires": "2020-01-31"}]
    agent.read(path=log)
    agent.update(path=log, content="All nine steps are done.")
    agent.update(path="Offer.md", status="archived")
    assert agent.stats()["tidy"]["counts"] == {"pairs": 0, "chains": 0, "expired": 0}


def test_the_likeliest_pairs_are_changes_and_the_list_is_short(keeper, agent):
    changes, *_ = replay(keeper, replacing=False)
    tidy = keeper.person(Stats()).tidy
    listed = {(pair.newer.path, pair.older.path) for pair in tidy.pairs}
    assert len(listed) == 10 < tidy.counts["pairs"]
    assert len(listed.intersection(changes)) >= 9


def test_screening_finds_near_copies_among_cards_with_one_vocabulary(keeper, agent, monkeypatch):
    monkeypatch.setattr(finding, "_AT_ONCE", 10)
    monkeypatch.setattr(finding, "_ALL_COMPARED", 10)
    rng = random.Random(1)
    words = ["".join(rng.choices("bcdfgkmnp", k=6)) for _ in range(600)]
    bodies = [rng.sample(words, 40) for _ in range(120)]
    for number, body in enumerate(bodies):
        keeper.write(f"N{number}.md", " ".join(body))
    for number in (7, 70):
        keeper.write(f"Z{number}.md", " ".join(bodies[number][:35] + rng.sample(words, 5)))
    assert sorted(pairs(agent)) == [("repeats", "N7", "Z7"), ("repeats", "N70", "Z70")]


def test_the_screening_puts_one_card_of_every_pair_before_any_second_one(keeper):
    texts = [
        "Herons nest by the old weir.",
        "Kilns cool slowly overnight.",
        "Quince jam sets well.",
    ]
    paths = [f"{shelf}{number}.md" for number in range(3) for shelf in "ab"]
    for path in paths:
        keeper.write(path, texts[int(path[1])])
    keeper.open_vault.indexer.wait_until_current(20)
    found = keeper.open_vault.indexes.words.read(lambda cards: shortlist(cards, paths, 0.08))
    assert sorted(found) == sorted(paths)
    assert {path[1] for path in found[:3]} == set("012")
