from concurrent.futures import ThreadPoolExecutor

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from cardkeep.core.requests import Decide, ListApprovals
from cardkeep.ui.pages.inbox import InboxPage
from tests.support.systems import needs_links
from tests.support.window import offscreen_remarks, words_in

pytestmark = offscreen_remarks


@pytest.fixture
def later():
    """An agent's call waits for the person, so it runs beside the window."""
    with ThreadPoolExecutor() as pool:
        yield pool.submit


@pytest.fixture
def forgetting(later, app, keeper, agent):
    keeper.write("Old.md", "old")
    app.start(hidden=True)
    agent.forget(title="Old")
    return later(agent.forget, title="Old", confirm=True)


@pytest.mark.parametrize(("text", "state"), [("Move to trash", "trashed"), ("Decline", "declined")])
def test_only_a_button_answers_though_the_window_is_hidden(forgetting, app, qtbot, text, state):
    dialog = app.dialog()
    assert "tester asks to delete “Old”" in words_in(dialog)
    assert "refused until the card changes" in words_in(dialog)
    app.until(dialog.allow.isEnabled)
    for key in (Qt.Key.Key_Return, Qt.Key.Key_Space, Qt.Key.Key_Y, Qt.Key.Key_Enter):
        qtbot.keyClick(dialog.focusWidget(), key)
    app.settle()
    assert not forgetting.done()
    app.click(dialog, text)
    assert forgetting.result()["state"] == state
    assert (app.keeper.vault / "Old.md").exists() == (state == "declined")


def test_a_closed_dialog_leaves_the_request_waiting(forgetting, app, keeper):
    app.dialog().close()
    app.shell.show()
    feed = app.go(InboxPage).feed
    assert (app.dialogs(), len(feed.rows)) == ([], 1)
    assert "1 thing needs you" in app.shell.tray.toolTip()
    app.qtbot.keyClick(feed, Qt.Key.Key_Return)
    keeper.person(Decide(app.dialog().request.id, allow=False))
    app.until(lambda: "settled elsewhere" in words_in(app.dialog()) and not feed.rows)


def test_a_request_that_lapses_says_why_and_takes_no_answer(forgetting, app, keeper):
    dialog = app.dialog()
    keeper.write("Old.md", "still needed")
    app.until(lambda: "has been changed, moved or deleted" in words_in(dialog))
    assert not dialog.allow.isVisible()
    app.click(dialog, "Close")
    assert (app.dialogs(), keeper.text("Old.md")) == ([], "still needed")


def test_a_new_request_takes_the_place_of_a_lapsed_one(forgetting, app, keeper, tmp_path):
    dialog = app.dialog()
    keeper.write("Old.md", "still needed")
    app.until(lambda: dialog.has_ended)
    keeper.open_vault.approvals.ask("project", str(tmp_path), "claude-code", "key", wait=False)
    app.until(lambda: "Claude Code asks to use" in words_in(app.dialog()))
    assert len(app.dialogs()) == 1


@pytest.mark.parametrize("erase", [False, True])
def test_an_erasure_must_be_chosen(later, app, keeper, agent, erase):
    keeper.write("Old.md", "old")
    app.start()
    agent.forget(title="Old", permanent=True)
    call = later(agent.forget, title="Old", permanent=True, confirm=True)
    app.until(lambda: app.dialog().preview).erase.setChecked(erase)
    app.click(app.dialog(), "Erase for good" if erase else "Move to trash")
    assert call.result()["state"] == ("erased" if erase else "trashed")


def test_a_request_to_erase_names_the_conflict_copies(later, app, keeper, agent):
    keeper.write("Old.md", "old")
    copy = keeper.write("Old (Conflicted copy Laptop 202603021145).md", "older")
    app.start()
    agent.forget(title="Old.md", permanent=True)
    call = later(agent.forget, title="Old.md", permanent=True, confirm=True)
    preview = app.until(lambda: app.dialog().preview)
    assert copy.name in preview.consequences.text()
    preview.erase.setChecked(True)
    app.click(app.dialog(), "Erase for good")
    assert (call.result()["copies"], copy.exists()) == ([copy.name], False)


def test_credentials_open_once_allowed(later, app, keeper, agent):
    keeper.write("credentials/Bank.md", "pin 4711")
    app.start()
    call = later(agent.read, title="Bank")
    assert "all credential notes to this agent for 10 minutes" in words_in(app.dialog())
    app.click(app.dialog(), "Allow")
    assert call.result()["body"] == "pin 4711"


@needs_links
def test_an_image_is_named_by_the_file_it_really_is(app, keeper, agent, tmp_path):
    QImage(4, 4, QImage.Format.Format_RGB32).save(str(tmp_path / "private.png"))
    (tmp_path / "logo.png").symlink_to(tmp_path / "private.png")
    app.start()
    agent.save(title="Logo", content=f"![]({tmp_path / 'logo.png'})")
    app.until(lambda: "private.png" in words_in(app.dialog()))
    app.click(app.dialog(), "Allow")
    app.until((keeper.vault / "_assets/Logo/private.png").exists)


def test_an_allowed_project_is_trusted(app, keeper, tmp_path):
    app.start()
    keeper.open_vault.approvals.ask("project", str(tmp_path), "tester", "key", wait=False)
    assert str(tmp_path) in words_in(app.dialog())
    app.click(app.dialog(), "Allow")
    app.until(lambda: app.session.state.settings.trusted_projects == (str(tmp_path),))


def test_a_copy_of_a_hidden_folder_can_be_kept_hidden(app, keeper):
    keeper.set(hidden_folders=["Journal"])
    keeper.write("Journal/Day.md", "private")
    app.start()
    keeper.open_vault.indexer.wait_until_current(20)
    keeper.write("Diary/Day.md", "private")
    app.until(lambda: keeper.person(ListApprovals()))
    app.until(lambda: "“Journal” under another name" in words_in(app.dialog()))
    app.click(app.dialog(), "Keep it guarded")
    app.until(lambda: app.session.state.settings.hidden_folders == ("Journal", "Diary"))


def test_a_request_about_a_second_vault_shows_that_vaults_card(later, app, keeper, tmp_path):
    (second := tmp_path / "second").mkdir()
    (second / "Old.md").write_text("from the second vault")
    keeper.write("Old.md", "from the main vault")
    app.start(hidden=True)
    tied = keeper.agent(vault=second)
    tied.forget(title="Old")
    forgetting = later(tied.forget, title="Old", confirm=True)

    dialog = app.dialog()
    app.until(lambda: dialog.preview and "second vault" in dialog.preview.card.toPlainText())
    assert f"In the vault {second}" in words_in(dialog)
    app.click(dialog, "Move to trash")

    assert forgetting.result()["state"] == "trashed"
    assert (keeper.vault / "Old.md").exists()
    assert not (second / "Old.md").exists()


def test_a_folder_hidden_in_the_window_is_hidden_in_the_vault_on_show(app, keeper, tmp_path):
    (second := tmp_path / "second/Journal").mkdir(parents=True)
    (second / "Day.md").write_text("marzipan")
    keeper.manager.override = str(second.parent)
    app.start()

    app.session.configure(app.window, {"hidden_folders": ("Journal",)})

    app.until(lambda: app.session.state.settings.hidden_folders == ("Journal",))
    assert keeper.agent(vault=second.parent).found("marzipan") == []


def test_a_rewrite_is_shown_as_a_diff_of_the_note_as_it_is_now(app, keeper, agent):
    keeper.write("Essay.md", "My own work.\n" * 20)
    agent.read(title="Essay")
    agent.update(title="Essay", content="One fact.")
    keeper.write("Essay.md", "My own work.\n" * 20 + "Mine, later.\n")

    dialog = app.start(hidden=True).dialog()

    shown = app.until(dialog.diff.toPlainText)
    assert "tester asks to change “Essay”" in words_in(dialog)
    assert all(line in shown for line in ("My own work.", "One fact.", "Mine, later."))
    app.click(dialog, "Allow")
    app.until(lambda: keeper.text("Essay.md") == "One fact.\nMine, later.\n")
