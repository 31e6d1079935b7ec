import json
import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from cardkeep.context.preview import preview
from cardkeep.ui.dialogs.importing import ImportDialog
from cardkeep.ui.pages.agents import AgentsPage
from cardkeep.ui.words import tr
from tests.support.systems import read_patiently
from tests.support.transcripts import transcript
from tests.support.vaults import SAMPLES, copy_vault
from tests.support.window import offscreen_remarks, words_in

pytestmark = [offscreen_remarks, pytest.mark.usefixtures("either_language")]


def test_an_agent_of_another_copy_is_reconnected_to_its_own_vault(app, account):
    (file := account / ".cursor/mcp.json").parent.mkdir(parents=True)
    server = {"command": "/old/cardkeep", "args": ["mcp", "--vault", "/other notes"]}
    file.write_text(json.dumps({"mcpServers": {"cardkeep": server}}))
    app.click(app.start().go(AgentsPage, "cursor"), tr("Reconnect"))
    app.until(lambda: b"/old/" not in read_patiently(file))
    arguments = json.loads(file.read_text())["mcpServers"]["cardkeep"]["args"]
    assert arguments[-2:] == ["--vault", "/other notes"]


@pytest.mark.parametrize("ticked", [False, True])
def test_claude_codes_memory_is_touched_only_if_ticked(app, keeper, account, ticked):
    copy_vault(SAMPLES / "imports/claude-code", account / ".claude/projects/-gone-app/memory")
    page = app.start().go(AgentsPage, "claude-code")
    app.click(page, tr("Connect"))
    dialog = app.dialog()
    for box in (dialog.importing, dialog.switching_off) if ticked else ():
        box.click()
    app.click(dialog, tr("Connect"))
    app.until(lambda: tr("Restart {name} to begin.", name="Claude Code") in words_in(page))

    assert ("autoMemoryEnabled" in (account / ".claude/settings.json").read_text("utf-8")) == ticked
    assert bool(page.findChildren(ImportDialog)) == ticked
    if ticked:
        app.until(lambda: app.dialog().summary.text())
        app.click(app.dialog(), tr("Import"))
        app.until(lambda: list(keeper.vault.rglob("release-freeze.md")))


def test_the_snippet_is_copied_with_a_token_that_the_page_does_not_show(app):
    page = app.start().go(AgentsPage, "other")
    app.until(lambda: app.session.state.token)
    page.others.way.setCurrentIndex(1)
    app.click(page, tr("Copy"))
    server = json.loads(QApplication.clipboard().text())["mcpServers"]["cardkeep"]
    assert server["headers"] == {"Authorization": f"Bearer {app.server.token}"}
    assert app.server.url in page.others.snippet.toPlainText()
    assert app.server.token not in page.others.snippet.toPlainText()


def test_an_old_plugins_settings_are_taken_over_but_sync_is_not_started(app, keeper, account):
    (profile := account / ".dsh/profiles/web").mkdir(parents=True)
    (profile / "package.json").write_text('{"dsh": {"profile": {"bundles": ["dsh-memory-vault"]}}}')
    config = {"vault": str(keeper.vault), "searchLimit": 7, "syncEnabled": True}
    (account / ".dsh/settings.yaml").write_text(json.dumps({"memory-vault": config}))
    page = app.start().go(AgentsPage)
    app.click(page, tr("Take over its settings…"))
    assert keeper.manager.settings_file.current.search_limit == 10
    app.click(app.dialog(), tr("Take over"))
    app.until(lambda: app.session.state.settings.search_limit == 7)
    assert not app.session.state.settings.sync_enabled
    app.until(lambda: "(web)" not in words_in(page) and "memory_write" in words_in(page))


def test_an_agent_is_connected_tested_seen_and_disconnected(app, keeper, account, monkeypatch):
    monkeypatch.setenv("CARDKEEP_HOME", str(keeper.home.data))
    (file := account / ".cursor/mcp.json").parent.mkdir(parents=True)
    file.write_text('{"mcpServers": {}}')
    page = app.start().go(AgentsPage, "cursor")
    assert tr("Not connected") in words_in(page)
    app.click(page, tr("Connect"))
    app.click(page, tr("Test"))
    app.until(lambda: " 7 " in words_in(page.detail.outcome))
    assert tr("Restart {name} to begin.", name="Cursor") in words_in(page)

    agent = keeper.agent("cursor-vscode")
    agent.save(title="Tea", content="Green.")
    agent.search(query="tea")
    figures = page.detail.week.figures
    app.until(lambda: [figure.text()[0] for figure in figures.values()] == ["1", "0", "1", "≈"])
    app.until(lambda: f"{tr('Connected')} · " in words_in(page))

    config = json.loads(file.read_text())
    config["mcpServers"]["cardkeep"]["command"] = str(account / "gone")
    file.write_text(json.dumps(config))
    app.click(page, tr("Test"))
    app.until(lambda: str(account / "gone") in words_in(page.detail.outcome))
    page.refresh()
    app.click(page, tr("Reconnect"))
    app.click(page, tr("Disconnect"))
    app.until(lambda: "cardkeep" not in json.loads(read_patiently(file))["mcpServers"])


def test_installed_agents_come_first_and_a_wait_for_trust_is_told(
    app, keeper, account, monkeypatch
):
    monkeypatch.setenv("PATH", os.devnull)
    (account / ".codex").mkdir()
    keeper.agent("my <b>script</b>").search(query="tea")
    page = app.start().go(AgentsPage)
    assert [row.title for row in page.list.rows[:2]] == ["Codex", "my <b>script</b>"]
    app.click(page, tr("Connect"))
    app.until(lambda: "/hooks" in words_in(page))

    page.list.choose(1)
    app.until(lambda: page.detail.week.figures["searches"].text() == "1")
    assert not page.detail.switch.isVisible()

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    app.click(app.go(AgentsPage, "cherry-studio"), tr("Connect"))
    assert [url.scheme() for url in opened] == ["cherrystudio"]


def reasons(told):
    return {row.title: row.pills[0][0] for row in told.cards.rows}


def test_what_an_agent_is_told_is_listed_with_reasons(app, keeper, qtbot):
    keeper.write("user.md", "I prefer tea.")
    keeper.write("Home/Kettle.md", "---\ndescription: Descaling\nkeywords: [limescale]\n---\nAcid.")
    keeper.agent().save(title="Allergy", content="Peanuts.", kind="user", importance=5)
    told = app.start().go(AgentsPage, "claude-code").detail.told
    opening = {tr("Your profile"): tr("About you"), "Allergy": tr("Your preference")}
    assert reasons(told) == opening
    assert [row.detail for row in told.cards.rows] == ["I prefer tea.", "Peanuts."]
    assert not told.raw.box.isVisible()

    told.message.setText("limescale again")
    app.until(lambda: reasons(told) == opening | {"Kettle": tr("Matches the message")})
    told.json.button.click()
    assert json.loads(told.json.box.toPlainText())["reminders"][0]["path"] == "Home/Kettle.md"

    app.go(AgentsPage, "claude-desktop")  # It has no hook.
    assert reasons(told) == opening
    assert not told.message.isVisible()
    told.cards.view.choose(1)
    with qtbot.waitSignal(app.session.card_requested) as asked:
        qtbot.keyClick(told.cards.view, Qt.Key.Key_Return)
    assert asked.args == ["01-User/Allergy.md"]


def test_the_last_conversation_is_listed_and_leads_to_its_exchange(app, keeper, qtbot):
    keeper.set(conversations=("codex",))
    writer = transcript("codex", project := keeper.checkout("app"))
    writer.user("Why is the build slow?")
    writer.assistant("The cache was cold.")
    told = app.start().go(AgentsPage, "claude-code").detail.told
    told.folder.setText(str(project))
    app.until(lambda: reasons(told) == {tr("The last conversation"): tr("Where you left off")})
    assert "cache was cold" in told.cards.rows[0].detail
    told.cards.view.choose(0)
    with qtbot.waitSignal(app.session.page_requested) as asked:
        qtbot.keyClick(told.cards.view, Qt.Key.Key_Return)
    assert asked.args[0].startswith("memory/conversations/conversation:")


def test_the_raw_prompt_is_exact_and_has_a_project_once_allowed(app, keeper, tmp_path):
    project = copy_vault(SAMPLES / "context/project", tmp_path / "project")
    (project / ".git").mkdir()
    told = app.start().go(AgentsPage, "dsh").detail.told
    told.raw.button.click()
    told.folder.setText(f'"{project}"')
    app.click(told, tr("Allow…"))
    assert "conventions" not in told.raw.text
    app.click(app.dialog(), tr("Allow"))
    app.until(lambda: "conventions" in told.raw.text)
    assert told.raw.box.toPlainText() == preview(keeper.manager, str(project)).text
    told.folder.setText("nowhere")
    app.until(lambda: "nowhere" in words_in(told.notices) and not told.raw.text)
