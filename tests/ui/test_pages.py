import json
import sys
from typing import Literal, get_args, get_origin

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QSplitter, QWidget

from cardkeep.server.resources import Resources
from cardkeep.settings import Settings
from cardkeep.ui.pages.activity import ActivityPage
from cardkeep.ui.pages.settings import SettingsPage
from cardkeep.ui.pages.welcome import WelcomePage
from cardkeep.ui.theme import DARK, colours
from cardkeep.ui.window import PAGES
from cardkeep.ui.words import tr
from tests.support.vaults import Refused, write_settings
from tests.support.window import offscreen_remarks, words_in

pytestmark = offscreen_remarks


def test_every_setting_has_a_control_and_applies_at_once(app, keeper, agent, qtbot):
    page = app.start().go(SettingsPage)
    assert set(page.controls) == set(Settings.__struct_fields__)
    for name, kind in Settings.__annotations__.items():
        if get_origin(kind) is Literal:
            assert page.controls[name].field.count() == len(get_args(kind))
    page.controls["hard_limit"].field.setValue(100)
    qtbot.keyClick(page.controls["theme"].field, Qt.Key.Key_End)
    app.until(lambda: colours() is DARK)
    with pytest.raises(Refused, match=r"^too_long"):
        agent.save(title="Long", content="x" * 101)
    keeper.set(search_limit=7)
    app.until(lambda: page.controls["search_limit"].field.value() == 7)


@pytest.mark.parametrize(("key", "said"), [("vault", "missing"), ("memory_directory", "absolute")])
def test_a_bad_value_is_explained_and_not_kept(app, keeper, qtbot, key, said):
    page, before = app.start().go(SettingsPage), keeper.home.settings_file.read_text()
    qtbot.keyClicks(page.controls[key].field, "nowhere")
    qtbot.keyClick(page.controls[key].field, Qt.Key.Key_Return)
    app.until(lambda: said in words_in(page.problems[key]))
    assert keeper.home.settings_file.read_text() == before


def test_the_token_is_reset(app):
    page = app.start().go(SettingsPage)
    app.until(lambda: page.address.text().startswith("http://127.0.0.1:"))
    old = page.token.text()
    app.click(page, "Reset…")
    app.click(app.dialog(), "Reset")
    app.until(lambda: old != page.token.text() == app.server.token)


def test_the_window_recovers_when_settings_or_vault_do(app, keeper):
    (keeper.vault / "A.md").write_text("a")
    keeper.home.settings_file.write_text("vault = ")
    keeper.restart()
    assert "settings.toml" in words_in(app.start().window.vault_error)
    write_settings(keeper.home, vault=str(keeper.vault), port=0)
    app.window.go("vault")
    app.until(lambda: app.titles == ["A"])
    app.open("A.md")
    app.type("b")
    away = keeper.vault.rename(keeper.vault.with_name("away"))
    app.until(lambda: "is missing" in words_in(app.window.vault_error))
    away.rename(keeper.vault)
    app.save()
    assert keeper.text("A.md") == "ab"


def test_a_change_of_language_keeps_the_unsaved_text_and_the_layout(app, keeper):
    keeper.write("A.md", "a")
    app.start().open("A.md")
    app.cards.splitter.setSizes([333, app.cards.splitter.width() - 334])
    app.type("b")
    keeper.set(language="zh_CN")
    app.until(lambda: app.editor.save_button.text() == "保存" and app.note.text == "ab")
    assert app.cards.splitter.sizes()[0] == 333


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_every_page_fits_and_every_control_has_a_name(app, keeper, language):
    keeper.use("cards")
    keeper.set(language=language)
    app.start().open("08-Mistakes/Cache-key-missed-the-locale.md")
    for kind in (*PAGES, WelcomePage):
        app.go(kind)
        assert app.window.minimumSizeHint().width() <= 1024
        assert app.window.minimumSizeHint().height() <= 640
    assert [
        widget
        for widget in app.window.centralWidget().findChildren(QWidget)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not (widget.focusProxy() or widget.accessibleName() or widget.parent().accessibleName())
        and not (isinstance(widget, QAbstractButton) and (widget.text() or widget.isHidden()))
        and not isinstance(widget, QScrollArea | QSplitter)
        and widget.window() is app.window
    ] == []


def test_activity_shows_looks_and_differences_and_undoes(app, agent):
    agent.save(title="Tea", content="green")
    agent.search(query="which tea")
    agent.update(title="Tea", content="black")
    page = app.start().go(ActivityPage)
    timeline = page.timeline
    assert "Searched: which tea" in [row.title for row in timeline.list.rows]
    page.kinds.setCurrentIndex(1)
    app.settle()
    timeline.list.choose(0)
    app.until(lambda: "− green\n+ black" in timeline.diff.toPlainText())
    app.click(page, "Undo this change")
    app.until(lambda: agent.read(title="Tea")["body"] == "green")
    agent.update(title="Tea", mode="rename", newTitle="Matcha")
    app.click(page, "Open card")
    app.until(lambda: app.editor.isVisible() and app.editor.title.text() == "Matcha")


def test_activity_shows_refusals_and_context_and_clears_the_record(app, keeper, agent):
    agent.save(title="Tea", content="green")
    keeper.write("Rules.md", "Be brief.")
    with pytest.raises(Refused):
        agent.read(title="Milk")
    Resources(agent.caller).read(agent.actor, "cardkeep://context")
    page = app.start().go(ActivityPage)

    def titles():
        return [row.title for row in page.timeline.list.rows]

    assert sorted(titles()) == ["Given as context: 1 card", "Refused: Milk", "Saved: Tea"]
    assert page.timeline.diff.toPlainText().strip() == "Rules.md"
    assert not page.timeline.other_button.isEnabled()
    app.click(page, "Clear the record…")
    app.click(app.dialog(), "Clear the record")
    app.until(lambda: titles() == ["Saved: Tea"])


def test_first_start_offers_obsidians_vault_hides_a_folder_and_connects(
    app, keeper, account, tmp_path
):
    (keeper.vault / "Diary").mkdir()
    (listing := account / ".config/obsidian").mkdir(parents=True)
    vaults = {"a": {"path": str(keeper.vault), "ts": 1}, "b": {"path": str(tmp_path / "gone")}}
    (listing / "obsidian.json").write_text(json.dumps({"vaults": vaults}))
    write_settings(keeper.home, port=0, language="en")
    page = app.start().window.page(WelcomePage)
    assert list(page.steps[0].found) == [str(keeper.vault)]
    app.click(page, "Next")
    app.until(lambda: page.steps[1].boxes)["Diary"].click()
    assert not keeper.manager.main_folder
    app.click(page, "Next")
    app.until(lambda: page.steps[2].agents.buttons)["cursor"].click()
    app.until(lambda: "Connected" in words_in(page))
    assert "cardkeep" in (account / ".cursor/mcp.json").read_text()
    app.click(page, "Next")
    app.click(page, "Finish")
    assert keeper.manager.settings_file.current.hidden_folders == ("Diary",)
    app.until(app.cards.isVisible)


def test_first_start_makes_a_vault(app, keeper, agent, account):
    write_settings(keeper.home, port=0, language="en")
    page = app.start().window.page(WelcomePage)
    app.click(page, "Next")
    app.until(lambda: page.steps[1].boxes)
    app.click(page, "Next")
    app.until(page.steps[2].isVisible)
    app.click(page, "Next")
    app.click(page, "Finish")
    assert (account / "Cardkeep" / agent.save(title="A", content="a")["path"]).exists()


@pytest.mark.skipif(sys.platform != "linux", reason="looks at Linux's autostart folder")
def test_the_tray_pauses_starts_at_login_and_searches(app, agent, account, qtbot):
    def choose(text):
        app.shell.tray.fill_menu()
        next(a for a in app.shell.tray.menu.actions() if a.text() == text).trigger()
        app.settle()

    path = agent.save(title="Tea", content="green")["path"]
    app.start(hidden=True)
    choose("Pause agents' writes")
    with pytest.raises(Refused, match="paused"):
        agent.save(title="Coffee", content="black")
    entry = account / ".config/autostart/cardkeep.desktop"
    choose("Start at login")
    assert '"--hidden"' in entry.read_text()
    choose("Start at login")
    assert not entry.exists()
    choose("Quick search…")
    qtbot.keyClick(app.dialog().finder.field, Qt.Key.Key_Return)
    app.until(lambda: app.window.isVisible() and app.note.path == path)


def test_an_unexpected_error_in_the_window_reaches_the_log_and_a_dialog(app, monkeypatch, caplog):
    monkeypatch.setattr(sys, "excepthook", app.start().shell.report_crash)
    app.session.run(app.window, lambda: 0, lambda zero: 1 / zero)
    assert "ZeroDivisionError" in words_in(app.dialog())
    assert caplog.records[-1].exc_info[0] is ZeroDivisionError


def test_save_works_again_after_an_unexpected_error(app, keeper, monkeypatch, caplog):
    keeper.write("Plan.md", "one")
    app.start().open("Plan.md")
    app.type(" two")
    with monkeypatch.context() as broken:
        broken.setattr(keeper.open_vault.writer, "apply", lambda *_: 1 / 0)
        app.click(app.editor, "Save")
        app.until(lambda: "unexpected error" in words_in(app.window))

    app.save()

    assert keeper.text("Plan.md").strip() == "one two"
    assert caplog.records[-1].exc_info[0] is ZeroDivisionError


@pytest.mark.usefixtures("either_language")
def test_a_new_indexed_vault_is_clean_and_health_shows_its_lint(app, keeper, account):
    write_settings(keeper.home, port=0, language=keeper.manager.settings_file.current.language)
    page = app.start().window.page(WelcomePage)
    page.steps[0].kind.setCurrentIndex(1)
    app.click(page, tr("Next"))
    app.until(lambda: page.steps[1].boxes)
    app.click(page, tr("Next"))
    app.until(page.steps[2].isVisible)
    app.click(page, tr("Next"))
    app.click(page, tr("Finish"))
    app.until(lambda: app.session.state.open_vault and not app.session.state.indexing)
    health = app.visit("vault/health").findings
    assert not health.list.rows
    (note := account / "Cardkeep/work/plan.md").write_text("# Plan\n\nNo properties.\n")
    app.click(health, tr("Fill in what is missing"))
    app.until(lambda: "domain: work" in note.read_text())


@pytest.mark.parametrize(("has", "proposed"), [("Notes/A.md", "Memory"), ("01-User/A.md", "")])
def test_the_first_start_keeps_memories_apart_from_own_notes(app, keeper, has, proposed):
    keeper.write(has, "x")
    write_settings(keeper.home, port=0)
    page = app.start().window.page(WelcomePage)
    page.steps[0].chosen["vault"] = str(keeper.vault)

    page.steps[1].enter()
    app.settle()
    page.steps[1].leave(lambda: None)

    app.until(lambda: app.session.state.settings.vault)
    assert app.session.state.settings.memory_folder == proposed
