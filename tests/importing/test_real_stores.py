"""What the other tools really wrote."""

import pytest

from cardkeep.core.requests import Undo
from tests.support.vaults import snapshot

STORES = {
    "mcp-memory/memory.jsonl": ("mcp-memory", 8, {"Harbour API"}),
    # basic-memory does not resolve these two either.
    "basic-memory": ("basic-memory", 7, {"Cold Brew", "pour-over"}),
    "claude-code": ("markdown", 2, set()),
}


@pytest.mark.parametrize("layout", ["cards", "indexed"])
@pytest.mark.parametrize("store", STORES)
def test_a_store_comes_in_once_and_one_undo_takes_it_back(keeper, mover, store, layout):
    kind, count, never_written = STORES[store]
    keeper.use(layout)
    sources, before = snapshot(mover.samples), snapshot(keeper.vault)
    dead = mover.dead_in_obsidian()

    preview = mover.preview(mover.samples / store)
    assert (preview.state, preview.format, preview.created) == ("preview", kind, count)
    assert snapshot(keeper.vault) == before

    result = mover.bring(mover.samples / store, version=preview.version)
    after = snapshot(keeper.vault)
    assert (result.state, result.cards, result.skipped) == ("imported", preview.cards, [])
    assert {card.path for card in result.cards} <= after.keys() - before.keys()
    assert mover.dead_in_obsidian() - dead == never_written

    again = mover.bring(mover.samples / store)
    assert (again.state, again.known) == ("unchanged", count)
    assert snapshot(keeper.vault) == after

    assert keeper.person(Undo()).id == result.change
    assert snapshot(keeper.vault) == before
    assert snapshot(mover.samples) == sources
    assert mover.bring(mover.samples / store).created == count


def test_entities_become_cards_that_an_agent_finds(mover, agent):
    mover.bring(mover.graph_sample)

    assert agent.found("oolong") == ["03-Knowledge/default_user.md"]
    assert agent.read(title="灯塔网关")["body"].startswith("- 超时设为 30 秒\n- 日志保留 14 天 🗂️")
    project = agent.read(title="Lighthouse_Project")
    assert "- The checklist:\n  1. Tag the commit\n  2. Build the installer" in project["body"]
    assert project["backlinks"] == ["03-Knowledge/default_user.md", "03-Knowledge/灯塔网关.md"]
    (link,) = agent.read(title="C#: build/cache?")["links"]
    assert (link["type"], link["path"]) == ("causes", "03-Knowledge/Slow builds.md")
    assert mover.card("007").prop("type") == "room"
    assert mover.relations("default_user") == [
        ("related", "Lighthouse_Project", "works_on; pays for"),
        ("related", "灯塔网关", "负责"),
    ]
    assert mover.card("Mercury").body == "- Closest to the sun"
    assert mover.relations("mercury (2)") == [("related", "Mercury", "named after")]


def test_basic_memory_keeps_its_typed_relations_tags_and_images(mover, agent):
    mover.bring(mover.samples / "basic-memory")

    assert mover.relations("Pour Over") == [
        ("related", "Grind Size", "requires"),
        ("part_of", "Morning Routine", "weekdays only"),
        ("related", "手冲咖啡", "pairs well with"),
        ("related", "Cold Brew", ""),
    ]
    assert mover.relations("Evening Routine") == [
        ("related", "Morning Routine", "precedes"),
        ("related", "Grind Size", "see_also"),
    ]
    bitter = mover.card("Bitter Cup")
    assert bitter.path == "03-Knowledge/coffee/problems/Bitter Cup.md"
    assert [(r.type, r.incoming) for r in bitter.relations] == [("causes", True)]
    assert (bitter.created, bitter.updated, bitter.status) == ("2026-03-04", "2026-05-06", "open")
    card = agent.read(title="Pour Over")
    assert "[[Grind Size|the grind]]" in card["body"]
    assert "- [method] Bloom for 30 seconds #brewing (with twice" in card["body"]
    assert card["tags"] == ["coffee", "brewing"]
    (image,) = card["attachments"]
    with open(image, "rb") as copy:
        assert copy.read() == (mover.samples / "basic-memory/coffee/images/cone.png").read_bytes()


def test_claude_codes_names_become_titles_and_its_links_still_lead_to_them(mover, agent):
    mover.bring(mover.samples / "claude-code", kind="projects")

    links = agent.read(title="Use a real database")["links"]
    assert [link["path"] for link in links] == ["02-Projects/release-freeze.md"]
    freeze = mover.card("release-freeze")
    assert freeze.summary == "Nothing merges in the last week of a quarter"
    assert freeze.value("metadata") == {"type": "project"}


def test_the_indexed_layout_gets_its_own_dialect(keeper, mover):
    keeper.use("indexed")

    mover.bring(mover.samples / "basic-memory")

    card = mover.card("Bitter Cup")
    filing = [card.prop(key) for key in ("domain", "type", "status", "original_status")]
    assert filing == ["inbox", "problem", "draft", "open"]
    assert "`inbox/coffee/problems/Bitter Cup.md`" in keeper.text("INDEX.md")
