import pytest

from cardkeep.sync.syncer import Syncer
from cardkeep.ui.dialogs.comparing import Comparison, MergeReview
from cardkeep.ui.dialogs.deleting import ask_to_delete
from cardkeep.ui.dialogs.sync_setup import SyncSetupDialog
from cardkeep.ui.dialogs.syncing import SyncDialog
from cardkeep.ui.pages.settings import SettingsPage
from cardkeep.ui.parts.rows import RowList
from cardkeep.ui.words import tr
from tests.support.git import git, publish
from tests.support.systems import needs_git
from tests.support.window import offscreen_remarks, words_in

pytestmark = [offscreen_remarks, pytest.mark.usefixtures("either_language")]


@pytest.fixture
def remote(app, keeper, account, tmp_path):
    (account / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    git(tmp_path, "init", "--bare", "--initial-branch=main", "remote.git")
    git(keeper.vault, "init", "--initial-branch=main")
    git(keeper.vault, "remote", "add", "origin", tmp_path / "remote.git")
    keeper.write("Tea.md", "green\n")
    keeper.write("credentials/Bank.md", "1234\n")
    publish(keeper.vault)
    return tmp_path / "remote.git"


def test_nothing_is_pushed_before_the_preview_is_accepted(app, keeper, remote, tmp_path):
    keeper.write("Router.md", "password: Tr0ub4dor-and-3\n")
    keeper.write("credentials/Bank.md", "5678\n")
    switch = app.start().go(SettingsPage, "sync").controls["sync_enabled"].field
    switch.click()
    rows = app.until(lambda: app.dialog(SyncDialog).files.rows)
    assert (rows[0].title, rows[0].detail) == ("Router.md", tr("Seems to hold a secret"))
    assert str(remote) in words_in(app.dialog())
    assert "credentials/Bank.md" in words_in(app.dialog())
    app.click(app.dialog(), tr("Cancel"))
    assert not switch.isChecked()
    assert not keeper.manager.settings_file.current.sync_enabled

    switch.click()
    app.until(lambda: app.dialog(SyncDialog).secrets.isVisible())
    app.dialog().secrets.click()
    app.click(app.dialog(), tr("Turn on and sync"))
    app.until(lambda: app.session.state.sync.state == "ok" and switch.isChecked())
    assert "Tr0ub4dor" in git(remote, "show", "main:Router.md")
    assert git(remote, "show", "main:credentials/Bank.md") == "1234\n"
    assert app.session.state.settings.sync_credentials == "no"

    (tmp_path / "other").mkdir()
    app.go(SettingsPage, "general").controls["vault"].edited.emit(str(tmp_path / "other"))
    app.until(lambda: not switch.isChecked())
    assert tr("Sync is off for this vault until you turn it on.") in words_in(app.window)


@needs_git
def test_sync_is_set_up_without_a_terminal_and_the_preview_names_what_is_hidden(
    app, keeper, tmp_path
):
    for path in ("Tea.md", "Diary/Monday.md", "_trashed/Old.md"):
        keeper.write(path, "text\n")
    keeper.set(hidden_folders=["Diary"])
    (drive := tmp_path / "drive").mkdir()
    page = app.start().go(SettingsPage, "sync")
    page.controls["sync_enabled"].field.click()
    setup = app.dialog(SyncSetupDialog)
    setup.address.setText(str(drive))
    app.click(setup, tr("Next"))
    app.until(setup.problem.isVisible)
    setup.name.setText("An Li")
    setup.email.setText("an@example.com")
    app.click(setup, tr("Next"))

    rows = app.until(lambda: app.dialog(SyncDialog).files.rows)
    remarks = {row.title: row.detail for row in rows}
    assert remarks["Diary/Monday.md"] == tr("Hidden from agents, and would be pushed")
    assert remarks["_trashed/Old.md"] == tr("In the trash, and would be pushed")
    assert "An Li <an@example.com>" in words_in(app.dialog())
    assert not git(drive, "branch")
    app.click(app.dialog(), tr("Turn on and sync"))
    app.until(lambda: app.session.state.sync.state == "ok" and str(drive) in words_in(page))
    assert git(drive, "log", "--format=%an", "main") == "An Li\n"


def test_a_missing_identity_is_asked_for_before_the_preview(app, keeper, remote, account):
    (account / ".gitconfig").unlink()
    app.start().go(SettingsPage, "sync").controls["sync_enabled"].field.click()
    setup = app.dialog(SyncSetupDialog)
    assert (setup.address.text(), setup.name.text()) == (str(remote), "")


def test_a_preview_is_for_one_vault_and_says_what_stops_it(app, keeper, remote, tmp_path):
    page = app.start().go(SettingsPage, "sync")
    page.controls["sync_enabled"].field.click()
    app.until(lambda: app.dialog(SyncDialog).files.rows)
    (tmp_path / "other").mkdir()
    keeper.set(vault=str(tmp_path / "other"))
    app.until(lambda: not app.dialogs())
    page.controls["sync_enabled"].field.click()
    app.dialog(SyncSetupDialog)
    keeper.manager.override = str(keeper.vault)
    app.until(lambda: not app.dialogs())
    page.controls["sync_enabled"].field.click()
    app.until(lambda: "--vault" in words_in(app.dialog()))


def test_a_conflict_the_credentials_question_and_a_failure(app, keeper, remote, tmp_path):
    git(tmp_path, "clone", remote, "phone")
    keeper.set(sync_enabled=True)
    page = app.start().go(SettingsPage, "sync")
    app.until(lambda: "credentials/Bank.md" in words_in(page.sync.question))
    app.click(page, tr("Sync them"))
    app.until(lambda: page.sync.question.isHidden())
    assert app.session.state.settings.sync_credentials == "yes"

    app.until(lambda: app.session.state.sync.state == "ok")
    (tmp_path / "phone/Tea.md").write_text("black\n")
    publish(tmp_path / "phone")
    keeper.write("Tea.md", "white\n")
    app.command(app.shell.tray.menu, tr("Sync now"))
    app.click(page, tr("Compare…"))
    both = app.dialog(Comparison)
    app.until(lambda: "white" in both.left.toPlainText() and "black" in both.right.toPlainText())
    app.click(both, tr("Merge…"))
    (review := app.dialog(MergeReview)).text.insertPlainText("Either:\n")
    review.reject()  # Esc asks before it drops what was typed.
    app.click(app.until(lambda: set(app.dialogs()) - {review}).pop(), tr("Cancel"))
    app.click(review, tr("Save"))
    app.until(lambda: not app.dialogs() and "Conflicted" not in str(page.sync.list.rows))
    assert keeper.text("Tea.md") == "Either:\nwhite\nblack\n"

    app.until(lambda: app.session.state.sync.state == "ok")
    remote.rename(tmp_path / "gone.git")
    keeper.write("Later.md", "The pass before may have taken the merged note along.\n")
    app.click(page, tr("Sync now"))
    app.until(lambda: "remote.git" in words_in(page.sync.problem))
    assert app.session.state.sync.ahead == 1
    assert tr("The last sync failed") in app.shell.tray.toolTip()


def test_erasing_says_that_git_keeps_the_card_and_that_unsaved_text_goes(app, remote):
    app.start().open("Tea.md")
    app.type("with milk")
    app.until(lambda: app.cards.list.rows and any(row.flagged for row in app.cards.list.rows))
    ask_to_delete(app.session, app.window, ["Tea.md"])
    assert "Tea" in app.dialog().preview.consequences.text()
    assert "git" not in words_in(app.dialog())
    app.dialog().preview.erase.click()
    assert "git" in words_in(app.dialog())


def test_a_changed_remote_shows_on_every_page_and_the_preview_agrees_to_it(app, keeper, remote):
    keeper.open_vault.service(Syncer).run_pass()
    other = remote.rename(remote.with_name("other.git"))
    git(keeper.vault, "remote", "set-url", "origin", other)
    keeper.write("New.md", "new\n")
    keeper.set(sync_enabled=True)
    app.start()

    app.click(app.window.notice, tr("Open Sync"))
    app.click(app.window.page(SettingsPage).sync.problem, tr("Review…"))
    app.until(lambda: str(other) in words_in(app.dialog()))
    assert "New.md" not in git(other, "ls-tree", "main")
    app.click(app.dialog(), tr("Turn on and sync"))

    app.until(lambda: app.session.state.sync.state == "ok" and not app.session.state.sync_notices)
    assert "New.md" in git(other, "ls-tree", "main")


def test_deletions_and_a_lifted_guard_are_answered_in_dialogs(app, keeper, remote, tmp_path):
    for number in range(21):
        keeper.write(f"Old/Note {number}.md", f"Fact {number}.\n")
    keeper.set(sync_enabled=True, hidden_folders=["Private"])
    keeper.open_vault.service(Syncer).run_pass()
    git(tmp_path, "clone", remote, "phone")
    git(tmp_path / "phone", "rm", "-r", "Old", ".cardkeep")
    publish(tmp_path / "phone")
    app.start()

    app.until(lambda: app.dialog().findChild(RowList))
    assert len(app.dialog().findChild(RowList).rows) == 21
    app.until(lambda: app.window.notice.isVisible())
    app.click(app.dialog(), tr("Keep the notes"))
    app.until(lambda: "Private" in words_in(app.dialog()))
    app.click(app.dialog(), tr("Allow"))

    app.until(lambda: not app.session.state.settings.hidden_folders)
    app.until(lambda: "Old" in git(remote, "ls-tree", "main") and app.window.notice.isHidden())
