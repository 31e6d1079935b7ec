from typing import Literal, get_args, get_origin

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QToolButton

from cardkeep.settings import Settings
from cardkeep.ui.pages.setting_texts import conversations_consent
from cardkeep.ui.pages.settings import SettingsPage
from cardkeep.ui.theme import DARK, colours
from cardkeep.ui.words import tr
from tests.support.conversations import days_ago, kept
from tests.support.transcripts import transcript
from tests.support.vaults import Refused
from tests.support.window import offscreen_remarks, words_in

pytestmark = offscreen_remarks


def stored(keeper):
    return keeper.manager.settings_file.current


def talk(keeper, project, days=0):
    writer = transcript("codex", keeper.checkout(project))
    writer.user(f"How is {project} built?", days_ago(days))
    writer.assistant("With make.", days_ago(days) + 1)


@pytest.mark.usefixtures("either_language")
def test_every_setting_has_a_control_in_one_of_five_groups_that_fit(app):
    page = app.start().go(SettingsPage)
    app.window.resize(1024, 640)
    assert [view.part for view in page.views] == [
        "general",
        "privacy",
        "search",
        "sync",
        "advanced",
    ]
    for view in page.views:
        app.go(SettingsPage, view.part)
        assert not page._stack.currentWidget().horizontalScrollBar().maximum()
    assert set(page.controls) == set(Settings.__struct_fields__)
    for name, kind in Settings.__annotations__.items():
        assert page.controls[name].field.accessibleName()
        if get_origin(kind) is Literal:
            assert page.controls[name].field.count() == len(get_args(kind))


def test_a_change_applies_at_once_in_both_directions(app, keeper, agent, qtbot):
    page = app.start().go(SettingsPage)
    qtbot.keyClick(page.controls["theme"].field, Qt.Key.Key_End)
    app.go(SettingsPage, "advanced").controls["hard_limit"].field.setValue(100)
    app.until(lambda: colours() is DARK and stored(keeper).hard_limit == 100)
    with pytest.raises(Refused, match=r"^too_long"):
        agent.save(title="Long", content="x" * 101)
    app.go(SettingsPage, "search")
    keeper.set(search_limit=7)
    app.until(lambda: page.controls["search_limit"].field.value() == 7)


@pytest.mark.parametrize(
    ("part", "key", "said"),
    [("general", "vault", "missing"), ("advanced", "memory_directory", "absolute")],
)
def test_a_bad_value_is_explained_and_not_kept(app, keeper, qtbot, part, key, said):
    page, before = app.start().go(SettingsPage, part), keeper.home.settings_file.read_text()
    qtbot.keyClicks(page.controls[key].field, "nowhere")
    qtbot.keyClick(page.controls[key].field, Qt.Key.Key_Return)
    app.until(lambda: said in words_in(page.problems[key]))
    assert keeper.home.settings_file.read_text() == before


def test_the_token_is_reset(app):
    server = app.start().go(SettingsPage, "advanced").server
    app.until(lambda: server.address.text().startswith("http://127.0.0.1:"))
    old = server.token.text()
    app.click(server, "Reset…")
    app.click(app.dialog(), "Reset")
    app.until(lambda: old != server.token.text() == app.server.token)


def test_tab_follows_the_layout_and_a_folder_is_taken_off_its_list(app, keeper, qtbot):
    keeper.write("Diary/Monday.md", "x")
    keeper.set(hidden_folders=("Diary", "Gone"))
    page = app.start().go(SettingsPage, "privacy")
    assert "Gone" in words_in(page)
    hidden = page.controls["hidden_folders"]
    hidden.field.setFocus()
    qtbot.keyClick(hidden.field, Qt.Key.Key_Tab)
    assert page.focusWidget() is hidden.items.findChildren(QToolButton)[0]
    qtbot.keyClick(page.focusWidget(), Qt.Key.Key_Space)
    app.until(lambda: stored(keeper).hidden_folders == ("Gone",))


@pytest.mark.usefixtures("either_language")
def test_a_client_is_kept_by_consent_and_erased_only_if_wanted(app, keeper):
    talk(keeper, "app")
    page = app.start().go(SettingsPage, "privacy")
    box = page.controls["conversations"].boxes["codex"]
    box.click()
    assert conversations_consent() in words_in(app.dialog())
    app.click(app.dialog(), tr("Cancel"))
    assert (box.isChecked(), stored(keeper).conversations) == (False, ())

    box.click()
    app.click(app.dialog(), tr("Keep them"))
    app.until(lambda: tr("{count} kept", count=1) in words_in(page) and box.isChecked())
    box.click()
    app.click(app.dialog(), tr("Keep them"))
    assert (stored(keeper).conversations, len(kept(keeper))) == ((), 1)

    app.click(page, tr("Erase…"))
    app.click(app.dialog(), tr("Erase"))
    app.until(lambda: not kept(keeper) and tr("{count} kept", count=1) not in words_in(page))


def test_fewer_days_wait_for_enter_and_then_for_a_yes(app, keeper, qtbot):
    keeper.set(conversations=("codex",))
    for days in (1, 10, 100):
        talk(keeper, "app", days)
    assert len(kept(keeper)) == 3
    page = app.start().go(SettingsPage, "privacy")
    field = page.controls["conversation_days"].field
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, "3")
    qtbot.keyClick(field, Qt.Key.Key_Backtab)
    field.editingFinished.emit()
    app.settle()
    assert (app.dialogs(), stored(keeper).conversation_days) == ([], 365)

    qtbot.keyClick(field, Qt.Key.Key_End)
    qtbot.keyClicks(field, "0")
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert "1 kept conversation " in words_in(app.dialog())
    app.click(app.dialog(), "Cancel")
    assert (field.value(), len(kept(keeper))) == (365, 3)

    field.selectAll()
    qtbot.keyClicks(field, "3")
    for key in (Qt.Key.Key_Backspace, Qt.Key.Key_Return):
        qtbot.keyClick(field, key)
    app.settle()
    assert (app.dialogs(), field.value()) == ([], 365)

    field.setValue(30)
    app.click(page, "Apply")
    app.click(app.dialog(), "Erase")
    app.until(lambda: len(kept(keeper)) == 2 and field.value() == 30)
    field.setValue(60)
    app.click(page, "Apply")
    app.until(lambda: stored(keeper).conversation_days == 60)


def test_excluding_a_project_says_what_it_erases_first(app, keeper):
    keeper.set(conversations=("codex",))
    for project in ("app", "client-work", "client-work"):
        talk(keeper, project)
    assert len(kept(keeper)) == 3
    page = app.start().go(SettingsPage, "privacy")
    page.controls["excluded_projects"].field.click()
    app.dialog().findChild(QComboBox).setCurrentIndex(1)
    app.click(app.dialog(), "Next")
    assert "2 kept conversations" in words_in(app.dialog())
    assert not stored(keeper).excluded_projects
    app.click(app.dialog(), "Erase")
    app.until(lambda: len(kept(keeper)) == 1)
    assert stored(keeper).excluded_projects == ("client-work",)


def test_a_shorter_history_is_confirmed(app, keeper):
    page = app.start().go(SettingsPage)
    page.controls["history_days"].field.setValue(9)
    app.click(page, "Apply")
    assert stored(keeper).history_days == 90
    app.click(app.dialog(), "Apply")
    app.until(lambda: stored(keeper).history_days == 9)
