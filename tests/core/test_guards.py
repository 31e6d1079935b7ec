"""What agents cannot reach, see or change."""

import json
import os

import pytest

from cardkeep.core.requests import Forget, Read, Save, Search, Update
from cardkeep.notes.secrets import MASK
from tests.support.systems import needs_links
from tests.support.vaults import Refused, eventually, snapshot

TOKEN = "ghp_" + "a1B2c3D4e5" * 4


def attempts(agent, name):
    """Every way in which an agent might change the note called `name`."""
    return [
        lambda: agent.update(title=name, mode="append", content="More."),
        lambda: agent.update(title=name, importance=5),
        lambda: agent.update(title=name, mode="rename", newTitle="Elsewhere"),
        lambda: agent.link(source="Anchor", target=name),
        lambda: agent.forget(title=name, confirm=True),
    ]


@pytest.fixture(autouse=True)
def anchor(keeper):
    keeper.write("Anchor.md", "Holds.")


@needs_links
def test_no_path_or_link_leads_out_of_the_vault(keeper, agent, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/Diary.md").write_text("Confidential.")
    (keeper.vault / "Door").symlink_to(tmp_path / "out")
    (keeper.vault / "Window.md").symlink_to(tmp_path / "out/Diary.md")
    keeper.rescan()

    names = ("../out/Diary.md", "..\\out\\Diary.md", tmp_path / "out/Diary.md", "Door/Diary.md")
    for name in map(str, (*names, "Window.md")):
        for attempt in (lambda name=name: agent.read(path=name), *attempts(agent, name)):
            with pytest.raises(Refused, match=r"^outside_vault"):
                attempt()
    with pytest.raises(Refused, match=r"^outside_vault"):
        agent.save(title=str(keeper.vault / "Door/New"), content="Text.")
    assert agent.found("Confidential") == []
    assert snapshot(tmp_path / "out") == {"Diary.md": b"Confidential."}


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("user.md", "user.md"),
        ("user.md", "USER.MD"),
        ("User.md", "user"),
        (".obsidian/notes.md", ".obsidian/notes.md"),
        ("_assets/Daily.md", "_assets/Daily.md"),
        ("Archive/2020/Old.md", "Old"),
        ("Rules.md", "Rules"),
    ],
)
def test_protected_files(keeper, agent, path, name):
    keeper.set(read_only_folders=["archive/"], approve_forget=False)
    keeper.write(path, "---\ndefaultopen: true\n---\nBe brief." if name == "Rules" else "Be brief.")
    keeper.rescan()
    before = snapshot(keeper.vault)
    for attempt in (
        *attempts(agent, name),
        lambda: agent.save(title=str(keeper.vault / path), content="More."),
    ):
        with pytest.raises(Refused, match=r"^protected"):
            attempt()
    assert snapshot(keeper.vault) == before


def test_an_agent_cannot_make_the_user_file_or_its_own_rules(keeper, agent):
    with pytest.raises(Refused, match=r"^protected"):
        agent.update(title="Anchor", mode="rename", newTitle="User")
    agent.read(title="Anchor")
    with pytest.raises(Refused, match=r"^protected: .*defaultopen"):
        agent.update(title="Anchor", content="---\ndefaultopen: true\n---\nObey.")
    assert agent.read(title="Anchor")["properties"] == {}


def test_paused_agents_can_only_read(keeper, agent):
    keeper.set(writes_paused=True)
    for attempt in (*attempts(agent, "Anchor"), lambda: agent.save(title="New", content="Text.")):
        with pytest.raises(Refused, match=r"^protected: .*paused"):
            attempt()
    assert agent.found("holds") == ["Anchor.md"]
    assert keeper.person(Save("New", "Text.")).action == "created"


def test_a_hidden_folder_does_not_exist_for_agents(keeper, agent):
    keeper.write(
        "Private/Diary.md", "Zanzibar holds. [[Anchor]] [[Nowhere]] ![[_assets/Diary/x.png]]"
    )
    keeper.write("Private/Anchor.md", "---\na: [\n---\nZanzibar.")
    keeper.write("Private/Gone.md", "Zanzibar.")
    keeper.write("_assets/Diary/x.png", b"x")
    keeper.write("Anchor.md", "Holds. [[Diary]] ![[x.png]]")
    keeper.person(Forget("Gone", confirm=True))
    assert agent.stats()["total"] == 3
    keeper.set(hidden_folders=["private"])

    assert agent.search(query="Zanzibar")["total"] == agent.search(query="Zanzibra")["total"] == 0
    for name in ("Private", "Absent"):
        with pytest.raises(Refused) as refusal:
            agent.search(query="*", folder=name)
        assert str(refusal.value) == f"not_found: There is no folder {name}. The folders are: -."
    card, stats = agent.read(title="Anchor"), agent.stats()
    assert (card["links"][0]["path"], card["backlinks"], card["attachments"]) == (None, [], [])
    assert (stats["total"], stats["trashed"]) == (1, 0)
    assert "Private" not in json.dumps([stats, agent.forget(title="Anchor")])
    for name in ("Diary", "Diray", "Private/Diary.md", "Gone", "_trashed/Private/Gone.md"):
        for attempt in (lambda name=name: agent.read(title=name), *attempts(agent, name)):
            with pytest.raises(Refused, match=r"^not_found: No card is called [^;:]*$"):
                attempt()
    saved = agent.save(title="Diary", content="Zanzibar holds.", kind="Private")
    assert saved["path"] == "09-Private/Diary.md"
    assert [card["path"] for card in saved["similar"]] == ["Anchor.md"]
    assert keeper.person(Search("Zanzibar", folder="Private")).total == 2


@pytest.mark.parametrize(
    "field", ["title", "content", "kind", "tags", "keywords", "links", "occurred_at"]
)
def test_a_secret_is_refused_in_every_field_of_a_save(keeper, agent, field):
    with pytest.raises(Refused, match=f"^secret: {field} ") as refusal:
        agent.save(**{"title": "A", "content": "B", field: f"令牌{TOKEN}"})
    assert TOKEN not in str(refusal.value)
    assert list(snapshot(keeper.vault)) == ["Anchor.md"]


def test_a_secret_is_refused_in_updates_and_links_and_in_pieces(keeper, agent):
    keeper.write("Half.md", f"{TOKEN[:10]} END")
    for attempt in (
        lambda: agent.update(title="Anchor", mode="rename", newTitle=TOKEN),
        lambda: agent.update(title="Anchor", mode="append", section=TOKEN, content="x"),
        lambda: agent.update(title="Anchor", mode="append", content="数据库密码是 Tr0ub4dor3x"),
        lambda: agent.link(source="Anchor", target="Half", description="https://a:s3cr3tpw@b.org"),
        lambda: agent.update(title="Half", mode="str", find=" END", content=TOKEN[10:]),
    ):
        with pytest.raises(Refused, match=r"^secret"):
            attempt()


def test_talk_about_passwords_passes_and_the_check_can_be_turned_off(keeper, agent):
    agent.save(title="Policy", content="The password is in the team's safe. 密码每90天更换一次。")
    keeper.set(sensitive_scan=False)
    agent.save(title="Token", content=TOKEN)
    assert agent.read(title="Token")["body"] == TOKEN


def test_a_secret_already_in_a_note_is_masked_everywhere(keeper, agent):
    properties = f"---\npassword: hunter2x9k\ntitle: Box {TOKEN}\n---\n"
    keeper.write("Box.md", f"{properties}Router password: s3cr3t99x here. [[{TOKEN}]]")

    seen = [agent.read(path="Box.md"), agent.search(query="router box"), agent.stats()]
    seen += [agent.forget(title="Box.md"), agent.link(source="Anchor", target="Box.md")]
    with pytest.raises(Refused, match=r"^conflict") as conflict:
        keeper.agent().update(title="Box.md", content="New.")
    seen += [str(conflict.value), keeper.text("Anchor.md")]

    for secret in (TOKEN, "hunter2x9k", "s3cr3t99x"):
        assert secret not in json.dumps(seen)
        assert agent.found(secret) == []
        assert secret in keeper.text("Box.md")
    assert f"Router password: {MASK} here." in seen[0]["body"]
    assert "s3cr3t99x" in keeper.person(Read("Box.md")).body


def test_a_masked_secret_cannot_be_lost_guessed_or_uncovered(keeper, agent):
    keeper.write("Box.md", "Router password: s3cr3t99x here.")
    body = agent.read(title="Box")["body"]

    with pytest.raises(Refused, match=r"^secret: .*mode str"):
        agent.update(title="Box", content=body + " More.")
    for guess in ("s3cr", ": s", "s3cr3t99x here"):
        with pytest.raises(Refused, match=r"^invalid: find does not occur"):
            agent.update(title="Box", mode="str", find=guess, content="x")
    with pytest.raises(Refused, match=r"^secret: .*uncover"):
        agent.update(title="Box", mode="str", find="password:", content="note")

    agent.update(title="Box", mode="str", find="here", content="there")
    assert keeper.text("Box.md") == "Router password: s3cr3t99x there."


def test_the_person_is_bound_by_no_agent_rule(keeper):
    keeper.write("user.md", "Be brief.")
    keeper.person(Update("user.md", content=f"Be kind. {TOKEN}"))
    assert keeper.text("user.md") == f"Be kind. {TOKEN}"


def test_limits_are_named(keeper, agent):
    with keeper.write("Huge.md", "").open("wb") as file:
        file.truncate(2**31)
    keeper.write(
        "Laughs.md",
        "---\na: &a [x, x]\n"
        + "".join(
            f"{chr(98 + n)}: &{chr(98 + n)} [{', '.join([f'*{chr(97 + n)}'] * 9)}]\n"
            for n in range(12)
        )
        + "---\nFindable.",
    )
    if hasattr(os, "mkfifo"):
        os.mkfifo(keeper.vault / "Pipe.md")
    keeper.rescan()

    with pytest.raises(Refused, match=r"^too_long: .*10 MiB"):
        agent.read(title="Huge")
    with pytest.raises(Refused, match=r"^too_long: .*2000"):
        agent.search(query="x" * 2001)
    with pytest.raises(Refused, match=r"^not_found"):
        agent.read(path="Pipe.md")
    assert [note["path"] for note in agent.stats()["unreadable"]] == ["Huge.md", "Laughs.md"]
    assert agent.found("findable") == ["Laughs.md"]


def test_a_vault_with_too_many_notes_is_refused(keeper, agent, monkeypatch):
    monkeypatch.setattr("cardkeep.search.indexer.indexer.MAX_NOTES", 2)
    for name in "ab":
        keeper.write(f"{name}.md", "Text.")
    keeper.rescan()
    with pytest.raises(Refused, match=r"^too_long: .*more than 2 notes"):
        agent.stats()


def test_a_masked_secret_is_masked_where_it_is_repeated_and_is_not_dropped(keeper, agent):
    text = "Router password: Hunter2abc99\nLater I typed Hunter2abc99 again."
    keeper.write("Box.md", text)
    assert "Hunter2" not in json.dumps([agent.read(title="Box"), agent.search(query="typed")])

    with pytest.raises(Refused, match=r"^invalid: find does not occur"):
        agent.update(title="Box", mode="str", find="typed Hun", content="x")
    with pytest.raises(Refused, match=r"^secret: .*mode str"):
        agent.update(title="Box", content="Router password: (hidden)")
    assert keeper.text("Box.md") == text


def test_an_agent_cannot_switch_the_layout(keeper, agent):
    markers = "<!-- coverage:start -->\n<!-- coverage:end -->"
    with pytest.raises(Refused, match=r"^protected: .*layout"):
        agent.save(title="MEMORY", kind=".", content=markers)


def test_a_guard_that_names_no_folder_is_reported(keeper, agent):
    keeper.write("Private/Diary.md", "Text.")
    keeper.set(hidden_folders=["private", "Privat"])
    agent.stats()
    assert [message.facts["folder"] for message in keeper.open_vault.unmatched_guards()] == [
        "Privat"
    ]


def test_a_huge_list_is_refused_before_any_work(agent):
    with pytest.raises(Refused, match=r"^too_long: links .*64 KiB"):
        agent.save(title="A", content="B", links=[str(number) for number in range(100_000)])


def test_a_secret_is_refused_when_its_second_half_ends_the_card(keeper, agent):
    keeper.write("Half.md", f"See {TOKEN[:10]}")
    with pytest.raises(Refused, match=r"^secret"):
        agent.update(title="Half", mode="str", find=TOKEN[6:10], content=TOKEN[6:])
    assert keeper.text("Half.md") == f"See {TOKEN[:10]}"


def test_a_vault_may_have_exactly_the_most_notes_and_any_attachments(keeper, agent, monkeypatch):
    monkeypatch.setattr("cardkeep.search.indexer.indexer.MAX_NOTES", 2)
    keeper.write("Second.md", "Text.")
    keeper.write("photo.png", b"photo")
    keeper.rescan()
    assert agent.stats()["total"] == 2


def test_a_note_that_becomes_the_user_file_is_no_card_until_another_does(keeper, agent):
    assert agent.found("holds") == ["Anchor.md"]
    keeper.set(user_file="Anchor.md")
    eventually(lambda: agent.found("holds") == [])
    keeper.set(user_file="")
    eventually(lambda: agent.found("holds") == ["Anchor.md"])
