import json
import os
import sys

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from cardkeep.ui.dialogs.importing import ImportDialog
from cardkeep.ui.pages.welcome import WelcomePage
from cardkeep.ui.window import PAGES
from cardkeep.ui.words import megabytes, tr
from tests.semantic.conftest import model  # noqa: F401
from tests.semantic.test_download import NAME, hub, hub_out_of_reach  # noqa: F401
from tests.support.conversations import kept
from tests.support.transcripts import transcript
from tests.support.vaults import write_settings
from tests.support.window import offscreen_remarks, words_in

pytestmark = [offscreen_remarks, pytest.mark.usefixtures("either_language")]


@pytest.fixture
def start(app, keeper):
    """Starts the app without a vault, and gives the page."""

    def start(**settings):
        write_settings(keeper.home, port=0, language=stored(keeper).language, **settings)
        return app.start().window.page(WelcomePage)

    return start


def stored(keeper):
    return keeper.manager.settings_file.current


def advance(app, page, to):
    """Press Next until step number `to` shows, declining the model on the way."""
    for number, step in enumerate(page.steps[: to - 1]):
        if step.isVisible():
            if number == 2:
                step.meaning.setChecked(False)
            app.click(page, tr("Next"))
            app.until(page.steps[number + 1].isVisible)
            app.settle()
    return page.steps[to - 1]


def test_from_an_empty_home_to_a_first_memory(app, keeper, account, start, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    (account / ".cursor").mkdir()
    page = start()
    search = advance(app, page, 3)
    assert search.meaning.isChecked()
    assert megabytes(125_000_000) in search.meaning.text()
    assert search.conversations.ticked == ()
    agents = advance(app, page, 4).agents
    assert [id_ for id_, button in agents.buttons.items() if button.isVisible()] == ["cursor"]
    app.click(page, tr("Connect"))
    app.until(lambda: tr("Connected") in words_in(page))
    last = advance(app, page, 5)
    app.click(page, tr("Copy"))
    assert "Cardkeep" in QApplication.clipboard().text()
    assert last.waiting.isVisible()

    saved = keeper.agent("cursor-vscode").save(title="Set up", content="Set up Cardkeep today.")

    (row,) = app.until(lambda: last.arrived.rows)
    assert (row.title, row.snippet, row.detail) == ("Set up", "Set up Cardkeep today.", "Cursor")
    assert (account / "Cardkeep" / saved["path"]).exists()
    assert (stored(keeper).conversations, stored(keeper).semantic_search) == ((), False)
    app.click(page, tr("Open the Inbox"))
    assert app.window.focusWidget() is app.window.page(PAGES[0]).feed


def test_obsidians_vault_is_offered_and_saved_only_with_its_guards(app, keeper, account, start):
    (keeper.vault / "Diary").mkdir()
    (keeper.vault / "Diary/Monday.md").write_text("x")
    settings = {"win32": "AppData/Roaming", "darwin": "Library/Application Support"}
    (listing := account / settings.get(sys.platform, ".config") / "obsidian").mkdir(parents=True)
    vaults = {"a": {"path": str(keeper.vault), "ts": 1}, "b": {"path": str(account / "gone")}}
    (listing / "obsidian.json").write_text(json.dumps({"vaults": vaults}))
    page = start()
    assert list(page.steps[0].found) == [str(keeper.vault)]
    access = advance(app, page, 2)
    assert access.asks.isChecked()
    for box in (access.boxes["Diary"], access.asks):
        box.click()
    assert not keeper.manager.main_folder
    advance(app, page, 3).conversations.boxes["codex"].click()
    advance(app, page, 4)

    settings = stored(keeper)
    assert (settings.hidden_folders, settings.memory_folder) == (("Diary",), "Memory")
    assert (settings.approve_rewrites, settings.conversations) == (False, ("codex",))


def test_a_vault_with_kind_folders_keeps_its_memories_at_the_top(app, keeper, start):
    keeper.write("01-User/A.md", "x")
    page = start()
    page.steps[0].folder.setText(str(keeper.vault))
    advance(app, page, 3)
    assert (stored(keeper).vault, stored(keeper).memory_folder) == (str(keeper.vault), "")


def test_unticking_a_client_again_offers_to_erase_it(app, keeper, start):
    transcript("codex", keeper.checkout("app")).user("How is it built?")
    page = start()
    box = advance(app, page, 3).conversations.boxes["codex"]
    box.click()
    advance(app, page, 4)
    assert len(kept(keeper)) == 1
    app.click(page, tr("Back"))
    box.click()
    advance(app, page, 4)
    app.click(app.dialog(), tr("Erase"))
    app.until(lambda: not kept(keeper))


def test_a_message_does_not_move_the_buttons(app, start, qtbot):
    page = start()
    before = page.next.mapTo(app.window, QPoint())
    page.steps[0].folder.setText("nowhere")
    qtbot.keyClick(page.steps[0].folder, Qt.Key.Key_Return)
    app.settle()
    assert tr("Choose a folder, or type its whole path.") in words_in(page)
    assert page.next.mapTo(app.window, QPoint()) == before


@pytest.mark.usefixtures("hub_out_of_reach")
def test_the_model_stays_off_until_a_mirror_has_answered(app, keeper, start, hub):  # noqa: F811
    page = start(semantic_model=NAME)
    step = advance(app, page, 3)
    app.click(page, tr("Next"))
    app.until(step.mirror.isVisible)
    assert not stored(keeper).semantic_search

    step.mirror.setText(hub.address)
    app.click(page, tr("Next"))
    app.until(page.steps[3].isVisible)
    last = advance(app, page, 5)
    app.until(lambda: tr("Search by meaning is ready.") in words_in(last))
    assert tr("No agent is connected yet. Go back to connect one.") in words_in(last)


def test_another_tools_memory_is_found_and_imported(app, account, start):
    entity = {"type": "entity", "name": "Kettle", "entityType": "thing", "observations": ["Blue"]}
    (graph := account / "memory.jsonl").write_text(json.dumps(entity))
    servers = {"memory": {"command": "npx", "env": {"MEMORY_FILE_PATH": str(graph)}}, "odd": 1}
    (account / ".cursor").mkdir()
    (account / ".cursor/mcp.json").write_text(json.dumps({"mcpServers": servers}))
    (account / ".claude.json").write_text("{broken")
    app.click(advance(app, start(), 4), tr("Import…"))
    app.click(app.dialog(ImportDialog), tr("Import"))
    app.until(lambda: list((account / "Cardkeep").rglob("Kettle.md")))
