"""An attachment that only hidden notes use is hidden, and no agent can change that."""

import pytest

from cardkeep.core.access import Access

SCAN = "files/old/scans/scan.png"


@pytest.fixture(autouse=True)
def journal(keeper):
    keeper.set(hidden_folders=["Journal"])
    keeper.write("Journal/Day.md", "![[scan.png]] and [[report.pdf]]\n")
    keeper.write(SCAN, b"scan")
    keeper.write("report.pdf", b"report")
    keeper.write("Open.md", "Mine.\n")


def sees(keeper, path=SCAN):
    vault = keeper.open_vault
    keeper.rescan()
    vault.indexer.wait_until_current(20)
    return Access(vault, keeper.agent().actor).visible(vault.catalog.get(path))


@pytest.mark.parametrize("embed", ["![[scan.png]]", f"![]({SCAN})", "![[report.pdf]]"])
def test_a_card_neither_shows_nor_copies_it(keeper, agent, embed):
    agent.save(title="Card", content=embed)
    assert agent.read(title="Card")["attachments"] == []
    assert not (keeper.vault / "_assets").exists()


def test_an_agents_link_in_the_persons_note_does_not_count(keeper, agent):
    agent.update(title="Open", mode="append", content="![[scan.png]] [[report.pdf]]")
    assert agent.read(title="Open")["attachments"] == []
    keeper.restart()
    (keeper.vault / "Open.md").rename(keeper.vault / "Renamed.md")
    assert not sees(keeper)
    assert not sees(keeper, "report.pdf")

    keeper.write("Shared.md", "![[scan.png]]\n")
    assert sees(keeper)


def test_a_link_written_before_the_file_came_does_not_count(keeper, agent):
    agent.update(title="Open", mode="append", content="![[later.png]]")
    keeper.write("later.png", b"later")
    keeper.write("Journal/Night.md", "![[later.png]]\n")
    assert not sees(keeper, "later.png")


def test_a_namesake_does_not_draw_the_hidden_notes_link_away(keeper):
    keeper.write("_assets/A/scan.png", b"other")
    keeper.write("scan.png.md", "Text.\n")
    assert not sees(keeper)


def test_it_is_visible_while_an_open_note_of_the_persons_uses_it(keeper, agent):
    keeper.write("Open.md", "![[scan.png]]\n")
    assert len(agent.read(title="Open")["attachments"]) == 1
    keeper.write("Open.md", "Mine.\n")
    assert not sees(keeper)
    keeper.write("Journal/Day.md", "Nothing.\n")
    assert sees(keeper)


@pytest.mark.parametrize(
    "edit",
    [
        {"mode": "append", "content": "![[scan.png]]"},
        {"mode": "str", "find": "photo", "content": "scan"},
        {"mode": "str", "find": "- Deep", "content": f"- Deep ![]({SCAN})"},
        {"properties": {"cover": "[[scan.png]]"}},
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_agents_link_from_before_anything_was_hidden_does_not_count(
    keeper, agent, edit, encoding
):
    keeper.set(hidden_folders=[])
    text = "Mine.\n\n- List\n    - Deep\n\n![[photo.png]]\n\nThe end.\n"
    keeper.write("Open.md", text.encode(encoding))
    assert agent.update(title="Open", **edit)["changed"]
    keeper.set(hidden_folders=["Journal"])
    assert not sees(keeper)


def test_the_persons_link_still_counts_once_an_agent_has_repeated_and_moved_it(keeper, agent):
    keeper.set(hidden_folders=[])
    keeper.write("Open.md", "![[scan.png]]\n\nMine.\n")
    agent.update(title="Open", mode="append", content=f"Again: ![]({SCAN})")
    agent.update(title="Open", mode="rename", newTitle="Moved")
    agent.save(title="Memory", content="![[scan.png]]")
    keeper.set(hidden_folders=["Journal"])
    assert sees(keeper)
