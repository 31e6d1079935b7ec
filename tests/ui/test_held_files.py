import pytest

from cardkeep.sync.syncer import Syncer
from cardkeep.ui.dialogs.approving import ApprovalDialog
from cardkeep.ui.dialogs.syncing import SyncDialog
from cardkeep.ui.pages.settings import SettingsPage
from cardkeep.ui.words import tr
from tests.support.window import offscreen_remarks, words_in
from tests.sync.machines import everything_in, git

pytestmark = [offscreen_remarks, pytest.mark.usefixtures("either_language")]

PASSWORD = "Tr0ub4dor-and-3"


@pytest.fixture
def remote(app, keeper, account, tmp_path):
    (account / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    git(tmp_path, "init", "--bare", "remote.git")
    git(keeper.vault, "init")
    git(keeper.vault, "remote", "add", "origin", tmp_path / "remote.git")
    keeper.write("Tea.md", "green\n")
    keeper.write("app/.env", f"DB_PASSWORD={PASSWORD}\n")
    return tmp_path / "remote.git"


def test_a_file_that_was_held_before_the_start_is_pushed_once_allowed(app, keeper, remote):
    keeper.set(sync_enabled=True)
    keeper.open_vault.service(Syncer).run_pass()
    keeper.restart()
    app.start()
    dialog = app.dialog(ApprovalDialog)
    assert "app/.env" in words_in(dialog)
    assert PASSWORD not in words_in(dialog) + everything_in(remote)

    app.click(dialog, tr("Push it"))

    app.until(lambda: PASSWORD in everything_in(remote))


def test_the_preview_answers_so_that_no_pass_asks_again(app, keeper, remote):
    page = app.start().go(SettingsPage, "sync")
    page.controls["sync_enabled"].field.click()
    app.until(lambda: app.dialog(SyncDialog).files.rows)

    app.click(app.dialog(), tr("Turn on and sync"))

    app.until(lambda: "app/.env" in [row.title for row in page.sync.list.rows])
    assert not keeper.manager.pending_approvals()
    assert "green" in everything_in(remote)
    assert PASSWORD not in everything_in(remote)


def test_a_refusal_is_taken_back_in_the_settings(app, keeper, remote):
    keeper.set(sync_enabled=True)
    keeper.open_vault.service(Syncer).run_pass()
    page = app.start().go(SettingsPage, "sync")
    app.click(app.dialog(ApprovalDialog), tr("Keep it here"))
    app.until(lambda: not keeper.manager.pending_approvals())

    app.click(page, tr("Ask again about held files"))

    app.until(keeper.manager.pending_approvals)
    app.click(app.dialog(ApprovalDialog), tr("Push it"))
    app.until(lambda: PASSWORD in everything_in(remote))
