"""A vault in the card layout, as the plugin that Cardkeep replaces wrote it."""

import pytest

from cardkeep.core.requests import Restore, Undo
from tests.support.vaults import Refused, snapshot

LIGHTHOUSE = "02-Projects/灯塔项目发布流程.md"
CACHE = "08-Mistakes/Cache-key-missed-the-locale.md"
GLOB = "03-Knowledge/Glob-rules：-＊-vs-？.md"
COFFEE = "03-Knowledge/咖啡/手冲水温.md"
BACKUP = "07-Tools/Backup-with-snapshots.md"
EGGS = "09-Recipes/番茄炒蛋.md"


@pytest.fixture(autouse=True)
def sample(keeper):
    keeper.use("cards")


def test_statistics(keeper, agent):
    stats = agent.stats()

    assert (stats["total"], stats["trashed"], stats["external_links"]) == (9, 1, 1)
    assert {kind["dir"]: kind["count"] for kind in stats["kinds"] if kind["count"] != 1} == {
        "03-Knowledge": 2,
        "07-Tools": 2,
    }
    assert stats["duplicates"] == [
        {"title": "手冲咖啡水温", "paths": [COFFEE, "04-Content/手冲咖啡水温.md"]}
    ]
    assert stats["dead_links"] == [
        {"source": LIGHTHOUSE, "target": "旧版部署脚本"},
        {"source": GLOB, "target": "Regex cheatsheet"},
    ]
    assert stats["oversized"] == stats["unreadable"] == []

    keeper.set(hard_limit=200)
    oversized = agent.stats()["oversized"]
    assert [(card["path"], card["length"]) for card in oversized] == [
        (LIGHTHOUSE, 202),
        (GLOB, 265),
    ]


def test_reading(keeper, agent):
    before = snapshot(keeper.vault)

    glob = agent.read(title="Glob rules: * vs ?")
    assert (glob["tags"], len(glob["links"]), glob["attachments"]) == (
        ["shell", "a,b", "2026"],
        2,
        [],
    )
    coffee = agent.read(title="coffee temperature")
    assert (coffee["title"], coffee["tags"], coffee["status"]) == (
        "手冲咖啡水温",
        ["咖啡"],
        "approved",
    )
    assert coffee["keywords"] == ["水温", "pour-over"]
    assert agent.read(title="Nightly archive")["path"] == BACKUP
    lighthouse = agent.read(title="灯塔项目发布流程")
    assert lighthouse["attachments"] == [str(keeper.vault / "_assets/灯塔项目发布流程/flow.png")]
    assert [(link["target"], link["type"], link["path"]) for link in lighthouse["links"]] == [
        ("Cache key missed the locale", "explains", CACHE),
        ("旧版部署脚本", "related", None),
        ("Backup with snapshots", "related", BACKUP),
    ]
    assert lighthouse["backlinks"] == [CACHE]
    assert snapshot(keeper.vault) == before


def test_a_shared_title_is_ambiguous(agent):
    with pytest.raises(Refused, match=f"^ambiguous: .*{COFFEE}; 04-Content/手冲咖啡水温.md"):
        agent.read(title="手冲咖啡水温")


def test_a_trashed_card_can_be_read_but_not_changed(agent):
    assert agent.read(title="旧版部署脚本")["status"] == "deleted"
    with pytest.raises(Refused, match=r"^not_found: .*trash"):
        agent.update(title="旧版部署脚本", importance=5)
    with pytest.raises(Refused, match=r"^not_found: "):
        agent.link(source="番茄炒蛋", target="旧版部署脚本")


def test_delete_previews(agent):
    backup = agent.forget(title="Backup with snapshots")
    assert (backup["state"], backup["links"], len(backup["referrers"])) == ("preview", 0, 2)
    assert agent.forget(title="番茄炒蛋")["referrers"] == [COFFEE]


def test_writes(keeper, agent):
    before = snapshot(keeper.vault)
    linked = agent.link(
        source="灯塔项目发布流程", target="Cache key missed the locale", type="explains"
    )
    assert linked["status"] == "already-linked"
    with pytest.raises(Refused, match=r"^invalid: .*deleted"):
        agent.save(title="Weekly summary prompt", content="New.", kind="prompt")
    assert snapshot(keeper.vault) == before

    assert agent.save(title="Soup", content="Boil.", kind="recipe")["path"] == "09-Recipes/Soup.md"
    assert agent.save(title="Rome", content="Walk.", kind="travel")["path"] == "10-Travel/Rome.md"


def test_a_hand_written_card_keeps_its_bytes_in_an_update(keeper, agent):
    before = keeper.text(COFFEE)

    agent.update(title=COFFEE, mode="str", find="93", content="92")

    assert keeper.text(COFFEE) == before.replace("93", "92")


@pytest.mark.parametrize(
    ("query", "paths"),
    [
        ("cache", [CACHE, LIGHTHOUSE]),
        ("wild*rd", [GLOB]),
        ("nightly", [BACKUP]),
        ("deploy", [LIGHTHOUSE]),
        ("weekly", []),
    ],
)
def test_search(agent, query, paths):
    assert agent.found(query) == paths


def test_search_for_any_word_and_for_everything(agent):
    assert set(agent.found("glob 番茄")) == {GLOB, EGGS, COFFEE}
    everything = agent.found("*")
    assert (len(everything), everything[0]) == (8, CACHE)
    assert set(agent.found("*", tags=["release"])) == {CACHE, LIGHTHOUSE}
    assert set(agent.found("*", end_time="2026-09-30")) == {CACHE, BACKUP, COFFEE}


@pytest.mark.parametrize("name", ["_trashed/旧版部署脚本.md", "02-Projects/旧版部署脚本.md"])
def test_a_card_from_the_flat_trash_returns_to_its_kind(keeper, agent, name):
    assert keeper.person(Restore(name)).path == "02-Projects/旧版部署脚本.md"
    assert agent.read(title="旧版部署脚本")["status"] == "approved"


def test_a_card_marked_deleted_is_restored_in_place(keeper, agent):
    keeper.person(Restore("05-Prompts/Weekly-summary-prompt.md"))
    assert agent.found("weekly") == ["05-Prompts/Weekly-summary-prompt.md"]


def test_a_rename_mends_links_by_title_and_is_undone_whole(keeper, agent):
    before = snapshot(keeper.vault)

    renamed = agent.update(title="Backup with snapshots", mode="rename", newTitle="Snapshots")

    assert (renamed["path"], renamed["referrers"]) == ("07-Tools/Snapshots.md", 2)
    assert "[[Snapshots|备份]]" in keeper.text(LIGHTHOUSE)
    assert "{target: Snapshots, type" in keeper.text("07-Tools/Backup-with-snapshots-2.md")
    assert agent.read(title="Snapshots")["aliases"] == [
        "Nightly archive",
        "Backup with snapshots",
    ]
    keeper.person(Undo())
    assert snapshot(keeper.vault) == before
