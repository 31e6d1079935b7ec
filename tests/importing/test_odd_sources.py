"""Bad records, secrets, and sources as people keep them."""

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cardkeep.core.requests import Undo
from cardkeep.errors import Invalid, NotFound, TooLong
from cardkeep.importing.graph import MAX_GRAPH_BYTES
from cardkeep.server.replies import as_data
from tests.support.systems import needs_links
from tests.support.vaults import SAMPLES, outside_sample, snapshot

TOKEN = "ghp_" + "a1B2" * 9


def places(remarks):
    return [(remark.file, remark.line) for remark in remarks]


def test_bad_lines_are_named_and_the_rest_go_in(mover):
    source = mover.graph(
        ("First", "One"),
        b'{"type":"entity","name":"Cut sho',
        b"",
        b'{"type":"entity","name":" ","observations":[]}',
        b'{"type":"entity","name":"Odd","observations":"not a list"}',
        b"[1, 2]",
        '{"type":"entity","name":"旧"}'.encode("gbk"),
        {"from": "Nobody", "to": "First", "relationType": "knows"},
        b"[" * 100_000,
        ("N" * 2000,),
        ("Last", "Line\u2028separator"),
    )

    result = mover.bring(source)

    assert [card.title for card in result.cards] == ["First", "Last"]
    assert places(result.skipped) == [("memory.jsonl", n) for n in (2, 4, 5, 6, 7, 8, 9, 10)]
    assert all(f"memory.jsonl, line {r.line}" in str(r.reason) for r in result.skipped)


def test_an_entity_or_relation_with_a_secret_is_skipped_and_its_value_never_shown(keeper, mover):
    source = mover.graph(
        ("Safe", "Nothing here"),
        ("Deploy", "Fine", f"令牌是{TOKEN}"),
        (TOKEN,),
        {"from": "Safe", "to": TOKEN, "relationType": "uses"},
        {"type": TOKEN},
        {"type": "entity", "name": "Router", "password": "hunter2x9"},
    )

    result = mover.bring(source)

    assert [card.title for card in result.cards] == ["Safe"]
    assert [remark.line for remark in result.skipped] == [2, 3, 4, 5, 6]
    assert "GitHub token" in str(result.skipped[0].reason)
    everything = json.dumps(as_data(result)) + str(snapshot(keeper.vault))
    assert TOKEN not in everything
    assert "hunter2x9" not in everything


def test_bad_notes_and_notes_with_secrets_are_named_by_file_and_line(keeper, mover):
    source = mover.notes(
        {
            "good.md": "Fine",
            "a/broken.md": "---\ntitle: x\n\ttags: y\n---\nText",
            "b-empty.md": "\n",
            "c-old.md": "旧电脑".encode("gbk"),
            "d-key.md": f"---\ntitle: Key\n---\r\n\r\nUse {TOKEN}",
            "e-router.md": "# Router\n- [password] hunter2x9",
            f"{TOKEN}.md": "Named after it",
            ".obsidian/hidden.md": "Not a note",
        }
    )

    result = mover.bring(source)

    assert [card.title for card in result.cards] == ["good"]
    assert places(result.skipped)[:5] == [
        ("a/broken.md", 3),
        ("b-empty.md", 1),
        ("c-old.md", 1),
        ("d-key.md", 5),
        ("e-router.md", 2),
    ]
    assert len(result.skipped) == 6
    assert TOKEN not in json.dumps(as_data(result)) + str(snapshot(keeper.vault))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("store", ["mcp-memory/memory.jsonl", "basic-memory"])
def test_files_saved_by_windows_give_the_same_cards(keeper, mover, store, encoding):
    source = mover.samples / store
    mover.bring(source)
    clean = snapshot(keeper.vault)
    keeper.person(Undo())
    for file in [source] if source.is_file() else source.rglob("*.md"):
        file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode(encoding))

    mover.bring(source)

    assert snapshot(keeper.vault) == clean


def test_an_entity_given_twice_and_a_forks_fields_lose_nothing(mover):
    fork = {"type": "entity", "name": "Tea", "observations": ["Hot", "Green"], "version": 2}

    mover.bring(mover.graph(("Tea", "Hot"), fork))

    assert mover.card("Tea").body == "- Hot\n- Green"
    assert mover.card("Tea").prop("version") == "2"


def test_a_hub_keeps_more_relations_than_its_properties_can_hold(mover):
    edges = [{"from": "Hub", "to": f"Spoke {n}", "relationType": "has"} for n in range(1500)]

    mover.bring(mover.graph(("Hub",), *edges))

    assert mover.card("Hub").problem is None
    assert len(mover.card("Hub").links) == 1500


@pytest.mark.parametrize("layout", ["cards", "indexed"])
def test_properties_keep_their_lines_but_not_their_power(keeper, mover, layout):
    keeper.set(layout=layout)
    own = "zip: 01234 # home\ndraft: true\nsteps:\n  - one\n"
    files = {
        "Plain.md": f"---\n# mine\n{own}defaultopen: true\nkind: recipe\ntags:\n---\nText",
        "Json.md": '---\n{"title": "From JSON", "up": "[[Plain]]"}\n---\nText',
        "Anchors.md": "---\ntitle: &t Anchored\nalso: *t\n---\nText",
        "Locked.md": "---\ntype: Credentials\n---\nText",
    }

    assert mover.bring(mover.notes(files)).skipped == []

    card = mover.card("Plain")
    assert own in card.text
    assert "# mine\n" in card.text
    assert not card.default_open
    assert "recipe" in (card.prop("kind"), card.prop("original_kind"))
    assert mover.card("From JSON").prop("up") == "[[Plain]]"
    assert mover.card("Anchored").prop("also") == "Anchored"
    assert mover.card("Locked").is_credential


def test_links_follow_their_notes_to_new_names(mover):
    files = {
        "a/index.md": "A",
        "b/index.md": "B",
        "_drafts/n.md": "---\ntitle: C# notes\naliases: [Sharp]\n---\n## Types",
        "b/start.md": '---\nup: "[[a/index]]"\nlinks: [Sharp]\n---\n'
        "[[index]] [up](../a/index.md#Top) [[n#Types|t]] [[C# notes]] `[[index]]` [[Nowhere]]",
    }

    mover.bring(mover.notes(files))

    card = mover.card("start")
    assert card.body == (
        "[[index (2)]] [up](index.md#Top) [[C＃ notes#Types|t]] [[C＃ notes]] `[[index]]` "
        "[[Nowhere]]"
    )
    assert (card.prop("up"), card.value("links")) == ("[[index]]", ["C＃ notes"])
    assert mover.card("C＃ notes").path == "03-Knowledge/drafts/C＃ notes.md"


def test_images_in_the_source_come_along_and_others_are_named(keeper, mover, tmp_path):
    (tmp_path / "private.png").write_bytes(b"private")
    body = "![[a.png|200]] ![](x/a.png) ![](../private.png) ![](gone.png) [plan](plan.pdf)"
    files = {"One.md": body, "Two.md": "![[a.png]]", "plan.pdf": "%PDF"}
    source = mover.notes(files | {"a.png": b"first", "x/a.png": b"second"})

    result = mover.bring(source)

    assert mover.card("One").body.startswith("![[_assets/One/a.png|200]] ![](_assets/One/a-2.png)")
    assert mover.card("Two").embeds == ("_assets/One/a.png",)
    assets = snapshot(keeper.vault / "_assets/One")
    assert assets == {"a.png": b"first", "a-2.png": b"second"}
    outside, missing, other = (str(warning.reason) for warning in result.warnings)
    assert "../private.png is outside the source" in outside
    assert "gone.png was not found" in missing
    assert "plan.pdf" in other

    keeper.person(Undo())
    keeper.set(import_images="always")
    mover.bring(source)
    assert keeper.text("_assets/One/private.png") == "private"


@needs_links
def test_symbolic_links_are_named_and_not_followed(keeper, mover, tmp_path):
    (tmp_path / "diary.md").write_text("Private")
    source = mover.notes({"Note.md": "![](photo.png)"})
    for name in ("diary.md", "photo.png"):
        (source / name).symlink_to(tmp_path / "diary.md")

    result = mover.bring(source)

    assert places(result.skipped) == [("diary.md", 1), ("photo.png", 1)]
    assert "Private" not in str(snapshot(keeper.vault))


@pytest.mark.parametrize("chosen", ["", "Credentials", "Credentials/Door.md"])
def test_a_note_from_a_credentials_folder_stays_closed_to_agents(mover, agent, chosen):
    mover.bring(mover.notes({"Credentials/Door.md": "Knock twice"}) / chosen)

    assert mover.card("Door").is_credential
    assert agent.found("knock") == []


def test_one_note_can_be_the_source(mover):
    source = mover.notes({"Rules.md": "![](img/a.png)", "img/a.png": b"x", "Other.md": "No"})

    result = mover.bring(source / "Rules.md")

    assert ([card.title for card in result.cards], result.images) == (["Rules"], 1)


def test_every_odd_note_is_imported_whole_or_named(mover):
    source = SAMPLES / "odd-notes"

    result = mover.bring(source)

    assert result.created > len(result.skipped) > 0
    assert result.created + len(result.skipped) == len(list(source.rglob("*.[mM][dD]")))
    assert not any("cannot be imported" in str(remark.reason) for remark in result.skipped)


def test_a_public_vault_keeps_every_link_that_worked_in_it(mover):
    source = outside_sample("kepano-obsidian")
    stems = {file.stem.lower() for file in source.rglob("*.md")}

    result = mover.bring(source)

    assert result.created > 90
    assert not any("cannot be imported" in str(remark.reason) for remark in result.skipped)
    stems -= {Path(remark.file).stem.lower() for remark in result.skipped}
    assert not {target for target in mover.dead_in_obsidian() if target.lower() in stems}


def test_the_vault_is_never_its_own_source(keeper, mover, tmp_path):
    keeper.write("Ideas/Mine.md", "Mine")

    for source in (keeper.vault, keeper.vault / "Ideas"):
        with pytest.raises(Invalid, match="part of the vault"):
            mover.bring(source)
    assert not [card for card in mover.preview(tmp_path).cards if "Mine" in card.title]


def test_what_is_no_source_is_refused_with_the_cause(mover):
    with pytest.raises(NotFound, match="no file or folder"):
        mover.bring(mover.folder / "typo")
    with pytest.raises(Invalid, match="no Markdown files"):
        mover.bring(mover.graph_sample.parent)
    with pytest.raises(Invalid, match="not a file of the MCP memory server"):
        mover.bring(mover.graph(b"name,age", b"a,1"))
    with pytest.raises(Invalid, match="is empty"):
        mover.bring(mover.graph())
    with open(mover.graph(), "wb") as file:
        file.truncate(MAX_GRAPH_BYTES + 1)
    with pytest.raises(TooLong, match="256 MiB"):
        mover.bring(file.name)


TEXT = st.text(" \n\t-#[]|:'\"`/\\.>（）aA水é\x00\ufeff", min_size=1, max_size=12).filter(str.strip)


@settings(
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(TEXT, min_size=2, max_size=2, unique=True), TEXT, TEXT)
def test_any_names_give_two_cards_and_a_link_between_them(keeper, mover, agent, names, fact, verb):
    edge = {"from": names[0], "to": names[1], "relationType": verb}

    result = mover.bring(mover.graph((names[0], fact), (names[1],), edge))

    try:
        first, second = result.cards
        assert agent.read(path=first.path)["links"][0]["path"] == second.path
        assert mover.bring(mover.folder / "memory.jsonl").known == 2
    finally:
        keeper.person(Undo())


def test_a_credential_with_a_blank_line_above_its_properties_stays_one(mover, agent):
    mover.bring(mover.notes({"Safe.md": "\n---\ntype: credential\n---\nrose horse"}))
    assert mover.card("Safe").is_credential
    assert agent.found("horse") == []
