"""Real DSH, through its own MCP client, against the app with its window."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardkeep.system.home import own_command
from tests.support.dsh import Dsh
from tests.support.protocols import Call, Reply
from tests.support.window import App, offscreen_remarks, words_in

pytest.importorskip("deepseek_harness_runtime", reason="needs DSH, from the dev extra")
pytestmark = offscreen_remarks


def calls(*steps):
    return [Reply(calls=[Call(f"mcp__cardkeep__memory_{name}", given)]) for name, given in steps]


@pytest.fixture
def app(qtbot, keeper):
    keeper.set(language="en")
    app = App(qtbot, keeper).start()
    yield app
    app.stop()


def test_dsh_keeps_memories_and_forgets_only_at_the_persons_click(app, keeper, qtbot, tmp_path):
    command, *arguments = own_command()
    config = {"serverName": "cardkeep", "transport": "stdio", "command": command}
    config |= {"args": [*arguments, "mcp"], "env": {"CARDKEEP_HOME": str(keeper.home.data)}}
    row = {"id": "cardkeep-mcp", "name": "@deepseek-ai/dsh-mcp-client", "config": config}
    (patch := tmp_path / "cardkeep.patch.yml").write_text(json.dumps([{"insert": [row]}]))
    script = calls(
        ("save", {"title": "发布流程", "content": "每周二发布。", "kind": "projects"}),
        ("save", {"title": "Old script", "content": "Run deploy.sh by hand."}),
        ("search", {"query": "什么时候发布"}),
        ("read", {"title": "发布流程"}),
        ("update", {"title": "发布流程", "content": "每周三发布。"}),
        ("link", {"source": "发布流程", "target": "Old script", "type": "contradicts"}),
        ("forget", {"title": "Old script"}),
        ("forget", {"title": "Old script", "confirm": True}),
    )

    def converse():
        with Dsh(patches=[patch]) as dsh:
            return dsh.turn("Tidy up what you know about releases.", script)

    old = keeper.vault / "03-Knowledge/Old script.md"
    with ThreadPoolExecutor() as pool:
        conversation = pool.submit(converse)
        qtbot.waitUntil(lambda: bool(app.dialogs() or conversation.done()), timeout=120_000)
        assert not conversation.done(), conversation.result().tool_results
        dialog = app.dialog()
        app.until(dialog.allow.isEnabled)
        assert "asks to delete “Old script”" in words_in(dialog)
        assert [row.title for row in dialog.preview.references.rows] == ["发布流程"]
        before = old.read_bytes()
        assert not conversation.done()
        app.click(dialog, "Move to trash")
        qtbot.waitUntil(conversation.done, timeout=60_000)

    results = conversation.result().tool_results
    assert [result["is_error"] for result in results] == [False] * len(script)
    assert all("每周二发布" in result["text"] for result in results[2:4])
    assert "_trashed/03-Knowledge/Old script.md" in results[-1]["text"]
    assert not old.exists()
    assert (keeper.vault / "_trashed/03-Knowledge/Old script.md").read_bytes() == before
    kept = keeper.text("02-Projects/发布流程.md")
    assert kept.endswith("每周三发布。\n\n> contradicts: [[Old script]]\n")
    app.visit("memory")
    app.until(lambda: app.titles == ["发布流程"])
