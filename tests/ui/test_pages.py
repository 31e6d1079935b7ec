import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QSplitter, QWidget

from cardkeep.ui.pages.welcome import WelcomePage
from cardkeep.ui.window import PAGES
from cardkeep.ui.words import tr
from tests.support.systems import read_patiently
from tests.support.vaults import Refused, write_settings
from tests.support.window import offscreen_remarks, words_in

pytestmark = offscreen_remarks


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
    for _ in range(2):
        app.click(page, tr("Next"))
        app.settle()
    app.until(lambda: app.session.state.open_vault and not app.session.state.indexing)
    health = app.visit("vault/health").findings
    assert not health.list.rows
    (note := account / "Cardkeep/work/plan.md").write_text("# Plan\n\nNo properties.\n")
    app.click(health, tr("Fill in what is missing"))
    app.until(lambda: b"domain: work" in read_patiently(note))
