"""Obsidian's settings, canvases, links and inline data are respected."""

import base64
import json
import random

import pytest

from cardkeep.context.preview import preview
from cardkeep.core.requests import Search, Stats
from tests.support.systems import needs_links
from tests.support.vaults import Refused, eventually

TEMPLATER = ".obsidian/plugins/templater-obsidian/data.json"
DATA = base64.b64encode(random.Random(1).randbytes(30_000)).decode()
PICTURE = f"![receipt](data:image/png;base64,{DATA})"
DRAWING = f"%%\n## Drawing\n```compressed-json\n{DATA[:256]}\n\n{DATA[256:512]}\n```\n%%"


def exclude(keeper, *filters):
    keeper.write(".obsidian/app.json", json.dumps({"userIgnoreFilters": filters}))


@pytest.mark.parametrize(
    ("file", "key"), [(".obsidian/templates.json", "folder"), (TEMPLATER, "templates_folder")]
)
def test_templates_are_no_cards_but_their_links_are_repaired(keeper, agent, file, key):
    template = "---\nupdated: 2020-01-01\n---\n# {{title}} agenda [[Plan]]\n"
    keeper.write("Meta/Forms/Meeting.md", template)
    keeper.write("Plan.md", "x")
    assert agent.found("agenda")

    keeper.write(file, json.dumps({key: "/Meta/Forms/"}))

    assert agent.found("agenda") == []
    assert agent.save(title="Meeting", content="Roof in May.")["action"] == "created"
    for call in ({"title": "Meta/Forms/Meeting.md"}, {"title": "New", "kind": "Meta/Forms"}):
        with pytest.raises(Refused, match=r"^protected"):
            agent.save(content="x", **call)
    agent.update(title="Plan", mode="rename", newTitle="Roadmap")
    assert keeper.text("Meta/Forms/Meeting.md") == template.replace("Plan", "Roadmap")


@pytest.mark.parametrize("folder", ["", "/", ".", "Memory", "Memory/03-Knowledge"])
def test_neither_rule_covers_the_root_or_a_folder_of_memories(keeper, agent, folder):
    keeper.set(memory_folder="Memory")
    keeper.write(".obsidian/templates.json", json.dumps({"folder": folder}))
    exclude(keeper, f"{folder}/", "/.*/")
    keeper.write("Own.md", "okapi")

    path = agent.save(title="Okapi", content="okapi")["path"]

    assert sorted(agent.found("okapi")) == [path, "Own.md"]


@pytest.mark.parametrize("kind", ["knowledge", "recipes"])
def test_an_excluded_kind_folder_keeps_its_memories_and_hides_own_notes(keeper, agent, kind):
    paths = [agent.save(title=title, kind=kind, content="okapi")["path"] for title in "AB"]
    folder = paths[0].partition("/")[0]
    keeper.write(f"{folder}/Own.md", "okapi")
    exclude(keeper, f"{folder}/")

    paths.append(agent.save(title="C", kind=kind, content="okapi")["path"])

    assert sorted(agent.found("okapi")) == paths


@pytest.mark.parametrize("filter_", ["Diary/", "diary", "Diary/Day.md", "/^Dia.y/", "/day\\.md$/"])
def test_excluded_files_do_not_exist_for_agents(keeper, agent, filter_):
    keeper.write("Diary/Day.md", "---\nkeywords: [okapi]\n---\nokapi [[Plan]] [[Nowhere]]")
    keeper.write("Plan.md", "x")
    assert agent.found("okapi")

    exclude(keeper, filter_)

    assert agent.search(query="okapi")["total"] == 0
    assert agent.read(title="Plan")["backlinks"] == agent.stats()["dead_links"] == []
    assert "Day" not in preview(keeper.manager, "", "okapi").text
    for title in ("Day", "Diary/Day.md"):
        with pytest.raises(Refused, match=r"^not_found"):
            agent.read(title=title)
    with pytest.raises(Refused, match=r"^protected"):
        agent.save(title="Diary/Day.md", content="x")
    assert keeper.person(Search("okapi")).total == 1
    assert agent.update(title="Plan", mode="rename", newTitle="Roadmap")["referrers"] == 0
    assert "[[Roadmap]]" in keeper.text("Diary/Day.md")


def test_a_note_that_comes_to_match_a_filter_is_hidden(keeper, agent):
    exclude(keeper, "/private/")
    agent.stats()
    keeper.write("My private list.md", "okapi")
    assert agent.found("okapi") == []


@pytest.mark.parametrize(
    "broken", [b"", b"{", b"[1]", b"\xff\xfe{", b'{"userIgnoreFilters": [3, "/(/"]}']
)
def test_broken_settings_stop_nothing_and_are_named(keeper, agent, broken):
    for name in ("app", "templates", "types", "daily-notes"):
        keeper.write(f".obsidian/{name}.json", broken)

    assert agent.found("tea") == []
    assert agent.save(title="Tea", content="tea", properties={"a": 1})["action"] == "created"
    assert "Obsidian" in str(keeper.person(Stats()).warnings[0])
    assert agent.save(title="today", content="Rain.")["action"] == "created"


def test_a_daily_note_made_without_its_settings_says_so(keeper, agent):
    keeper.write(".obsidian/daily-notes.json", '{"folder": "Daily",}')
    assert "daily-notes.json" in agent.save(title="today", content="Rain.")["warnings"][0]


def test_a_half_written_settings_file_uncovers_nothing(keeper, agent):
    keeper.write("Diary/Day.md", "okapi")
    exclude(keeper, "Diary/")
    agent.stats()
    keeper.write(".obsidian/app.json", '{"userIgn')
    assert agent.found("okapi") == []


@pytest.mark.parametrize(
    ("link", "repaired"),
    [
        ("[[Plan#Goals|it]]", "[[Roadmap#Goals|it]]"),
        ("[[Work/Q1/Plan]]", "[[Work/Q1/Roadmap]]"),
        ("[[/Work/Q1/Plan.md]]", "[[/Work/Q1/Roadmap.md]]"),
        ("[[Q1/Plan]]", "[[Q1/Roadmap]]"),
        ("[[./Q1/Plan]]", "[[./Q1/Roadmap]]"),
        ("[it](Q1/Plan.md)", "[it](Q1/Roadmap.md)"),
        ("[it](Work/Q1/Plan.md)", "[it](Work/Q1/Roadmap.md)"),
    ],
)
def test_a_link_keeps_its_form_through_a_rename(keeper, agent, link, repaired):
    keeper.write("Work/Q1/Plan.md", "x")
    keeper.write("Work/Ref.md", link)
    agent.update(title="Plan", mode="rename", newTitle="Roadmap")
    assert keeper.text("Work/Ref.md") == repaired


def test_a_canvas_is_a_referrer_and_is_repaired_byte_for_byte(keeper, agent):
    nodes = [
        {"id": "a", "type": "file", "file": "Work/Plan.md", "subpath": "#Goals"},
        {"id": "b", "type": "text", "text": 'See [[Plan]].\n"file":"Work/Plan.md"'},
        {"id": "c", "type": "group", "label": "Plan"},
    ]
    keeper.write("Work/Plan.md", "x")
    keeper.write("Board.canvas", canvas := json.dumps({"nodes": nodes}, indent="\t"))
    keeper.write("Broken.canvas", b"\xff{")
    assert agent.forget(title="Plan")["referrers"] == ["Board.canvas"]

    agent.update(title="Plan", mode="rename", newTitle="路线", kind="Archive")

    expected = canvas.replace('"Work/Plan.md"', '"Archive/路线.md"').replace("[[Plan]]", "[[路线]]")
    assert keeper.text("Board.canvas") == expected


def test_links_that_obsidian_cannot_follow_are_counted(keeper, agent):
    keeper.write("Plugins.md", "---\naliases: [Core plugins]\n---\nx")
    keeper.write("Start.md", "See [[Core plugins]].")
    agent.save(title="Rust: ownership", content="x")
    agent.save(title="Declared", content="x", links=["Rust: ownership"])

    assert agent.stats()["broken_in_obsidian"] == [{"source": "Start.md", "target": "Core plugins"}]
    assert "Obsidian cannot follow: Start.md" in agent.text


def test_a_typed_link_is_mended_or_named(keeper, agent):
    agent.save(title="Rust: ownership", content="x")
    text = "[[Rust: ownership#Rules]], [[Rust: ownership|it]], `[[Rust: ownership]]`, [[Gone]]"

    saved = agent.save(title="List", content=f"{text}\n\n| [[Rust: ownership]] |")

    assert agent.read(title="List")["body"] == (
        "[[Rust： ownership#Rules|Rust: ownership]], [[Rust： ownership|it]], "
        "`[[Rust: ownership]]`, [[Gone]]\n\n| [[Rust： ownership\\|Rust: ownership]] |"
    )
    assert saved["warnings"] == ["These links lead to no note: [[Gone]]."]


def test_no_new_link_leads_obsidian_into_the_trash(keeper, agent):
    keeper.write("_trashed/Stack.md", "old")
    keeper.write("Uses.md", "x")
    agent.save(title="Stack", content="new")

    agent.link(source="Uses", target="Stack", description="why")
    agent.save(title="./Typed.md", content="[[Stack]]")

    assert keeper.text("Uses.md").endswith("> related: [[03-Knowledge/Stack|Stack]] (why)")
    assert keeper.text("Typed.md") == "[[03-Knowledge/Stack|Stack]]\n"


@needs_links
def test_underscore_folders_hold_cards_and_what_is_skipped_is_named(keeper, agent, tmp_path):
    keeper.write("_Inbox/Boiler.md", "kestrel")
    for path in ("_assets/A.md", "app/node_modules/tool/README.md", "Cloud/.Far.md.icloud"):
        keeper.write(path, "kestrel")
    keeper.rescan()
    assert agent.found("kestrel") == ["_Inbox/Boiler.md"]

    (keeper.vault / "Shared").symlink_to(tmp_path / "home", target_is_directory=True)

    eventually(lambda: len(agent.stats()["skipped"]) == 3)
    assert all(name in agent.text for name in ("Shared", "app/node_modules", "Cloud/Far.md"))


@pytest.mark.parametrize("data", [PICTURE, DRAWING], ids=["picture", "drawing"])
def test_inline_data_is_not_read_or_searched_and_survives_every_edit(keeper, agent, data):
    keeper.write("Receipt.md", f"## Shop\nThe warranty ends.\n\n{data}\n")
    body = agent.read(title="Receipt")["body"]
    assert len(agent.text) < 400
    assert agent.found(DATA[:60].replace("+", " ").replace("/", " ").split()[0]) == []

    for edit in (
        {"content": body.replace("ends", "ends soon")},
        {"mode": "str", "find": "soon", "content": "in June"},
        {"mode": "append", "content": "Paid."},
        {"mode": "section", "section": "Shop", "content": "Closed."},
        {"content": "Nothing else."},
    ):
        assert agent.update(title="Receipt", **edit)["state"] == "done"
        assert keeper.text("Receipt.md").count(data) == 1

    assert keeper.text("Receipt.md") == f"Nothing else.\n\n{data}\n"


def test_a_board_keeps_its_settings_last(keeper, agent):
    settings = '%% kanban:settings\n```\n{"kanban-plugin":"board"}\n```\n%%'
    keeper.write("Fence.md", "Oak.")
    keeper.write("Board.md", f"## Todo\n\n- [ ] Paint\n\n## Done\n\n- [x] Buy\n\n{settings}")
    agent.read(title="Board")

    for call in (
        lambda: agent.update(title="Board", mode="append", section="Done", content="- [x] Sand"),
        lambda: agent.update(title="Board", mode="section", section="Done", content="- [x] Oil"),
        lambda: agent.update(title="Board", mode="append", section="Later", content="- [ ] Gate"),
        lambda: agent.link(source="Board", target="Fence"),
        lambda: agent.update(
            title="Board", content="## Todo\n\n- [ ] Paint\n- [x] Oil\n\n## Later"
        ),
    ):
        call()
        assert keeper.text("Board.md").endswith(f"\n\n{settings}")
        assert keeper.text("Board.md").count("%%") == 2
