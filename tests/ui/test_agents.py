import json
import os

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from cardkeep.context.preview import preview
from cardkeep.ui.dialogs.importing import ImportDialog
from cardkeep.ui.pages.agents import AgentsPage
from cardkeep.ui.pages.context import ContextPage
from cardkeep.ui.words import tr
from tests.support.vaults import SAMPLES, copy_vault
from tests.support.window import offscreen_remarks, words_in

pytestmark = [offscreen_remarks, pytest.mark.usefixtures("either_language")]


def test_an_agent_is_connected_seen_and_disconnected(app, keeper, account):
    (file := account / ".cursor/mcp.json").parent.mkdir(parents=True)
    file.write_text('{"mcpServers": {}}')
    page = app.start().go(AgentsPage)
    assert tr("Installed") in words_in(page)
    page.agents.buttons["cursor"].click()
    app.until(lambda: tr("Connected. Restart it to begin.") in words_in(page))
    assert "cardkeep" in json.loads(file.read_text())["mcpServers"]
    keeper.agent("cursor-vscode").search(query="tea")
    app.until(lambda: f"{tr('Connected')} · " in words_in(page))
    app.click(page, tr("Disconnect"))
    app.until(lambda: "cardkeep" not in file.read_text())


def test_an_agent_of_another_copy_is_reconnected_to_its_own_vault(app, account):
    (file := account / ".cursor/mcp.json").parent.mkdir(parents=True)
    server = {"command": "/old/cardkeep", "args": ["mcp", "--vault", "/other notes"]}
    file.write_text(json.dumps({"mcpServers": {"cardkeep": server}}))
    app.click(app.start().go(AgentsPage), tr("Reconnect"))
    app.until(lambda: "/old/" not in file.read_text())
    arguments = json.loads(file.read_text())["mcpServers"]["cardkeep"]["args"]
    assert arguments[-2:] == ["--vault", "/other notes"]


def test_only_installed_agents_are_shown_at_first_and_a_wait_for_trust_is_told(
    app, account, monkeypatch
):
    monkeypatch.setenv("PATH", os.devnull)
    (account / ".codex").mkdir()
    page = app.start().go(AgentsPage)
    buttons = page.agents.buttons
    assert [id_ for id_ in buttons if buttons[id_].isVisibleTo(page)] == ["codex"]
    buttons["codex"].click()
    app.until(lambda: "/hooks" in words_in(page))

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    page.agents.more.click()
    assert all(button.isVisibleTo(page) for button in buttons.values())
    buttons["cherry-studio"].click()
    assert [url.scheme() for url in opened] == ["cherrystudio"]


@pytest.mark.parametrize("ticked", [False, True])
def test_claude_codes_memory_is_touched_only_if_ticked(app, keeper, account, ticked):
    copy_vault(SAMPLES / "imports/claude-code", account / ".claude/projects/-gone-app/memory")
    page = app.start().go(AgentsPage)
    page.agents.buttons["claude-code"].click()
    dialog = app.dialog()
    for box in (dialog.importing, dialog.switching_off) if ticked else ():
        box.click()
    app.click(dialog, tr("Connect"))
    app.until(lambda: tr("Connected. Restart it to begin.") in words_in(page))

    assert ("autoMemoryEnabled" in (account / ".claude/settings.json").read_text("utf-8")) == ticked
    assert bool(page.findChildren(ImportDialog)) == ticked
    if ticked:
        app.until(lambda: app.dialog().summary.text())
        app.click(app.dialog(), tr("Import"))
        app.until(lambda: list(keeper.vault.rglob("release-freeze.md")))


def test_the_snippet_is_copied_with_a_token_that_the_page_does_not_show(app):
    page = app.start().go(AgentsPage)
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


def test_context_shows_what_an_agent_gets_and_a_project_once_allowed(app, keeper, tmp_path):
    keeper.write("user.md", "I prefer <b>tea</b>.")
    keeper.write("Kettle.md", "---\ndescription: Descaling\nkeywords: [limescale]\n---\nVinegar.")
    project = copy_vault(SAMPLES / "context/project", tmp_path / "project")
    (project / ".git").mkdir()
    page = app.start().go(ContextPage)
    assert "I prefer <b>tea</b>." in page.text.text()
    page.folder.setText(f'"{project}"')
    page.message.setText("limescale again")
    app.click(page, tr("Allow…"))
    assert "conventions" not in page.text.text()
    app.click(app.dialog(), tr("Allow"))
    app.until(lambda: "conventions" in page.text.text())
    given = preview(keeper.manager, str(project), "limescale again")
    assert given.reminders
    assert (page.text.text(), page.meter.value()) == (given.text, given.size)
    page.folder.setText("nowhere")
    app.until(lambda: "nowhere" in words_in(page.notices) and not page.text.text())
