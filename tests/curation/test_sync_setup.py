from functools import partial

import pytest

from cardkeep.core.actor import PERSON
from cardkeep.core.call import with_access
from cardkeep.curation.sync_setup import SyncSetup, set_up_sync, sync_setup
from cardkeep.curation.syncing import first_sync
from cardkeep.errors import CardkeepError, Invalid
from cardkeep.sync.git.failures import NoIdentity
from cardkeep.sync.syncer import Syncer
from tests.support.git import git, publish
from tests.support.systems import needs_git

pytestmark = needs_git


def ask(keeper, work):
    return with_access(keeper.open_vault, PERSON, work)


def set_up(keeper, address, name="An Li", email="an@example.com"):
    ask(keeper, partial(set_up_sync, address=str(address), name=name, email=email))


@pytest.fixture
def drive(tmp_path):
    (tmp_path / "drive").mkdir()
    return tmp_path / "drive"


def test_an_empty_folder_becomes_the_remote_and_nothing_is_pushed_yet(keeper, drive, account):
    keeper.write("Tea.md", "green\n")
    assert ask(keeper, sync_setup) == SyncSetup()
    set_up(keeper, drive)

    assert ask(keeper, sync_setup)[1:] == (False, str(drive), "An Li", "an@example.com")
    assert ask(keeper, first_sync).author == "An Li <an@example.com>"
    assert not git(drive, "branch")
    assert not (account / ".gitconfig").exists()
    keeper.open_vault.service(Syncer).run_pass()
    assert git(drive, "show", "main:Tea.md") == "green\n"


def test_a_second_computer_joins_the_branch_that_the_remote_has(keeper, drive, account, tmp_path):
    (account / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    git(drive, "init", "--bare", "--initial-branch=master")
    git(tmp_path, "clone", drive, "first")
    (tmp_path / "first/Milk.md").write_text("oat\n")
    publish(tmp_path / "first", "HEAD:master")
    keeper.write("Tea.md", "green\n")

    set_up(keeper, drive)
    keeper.open_vault.service(Syncer).run_pass()

    assert keeper.text("Milk.md") == "oat\n"
    assert git(drive, "show", "master:Tea.md") == "green\n"


def test_the_preview_for_a_new_remote_lists_what_only_the_old_one_has(keeper, drive, tmp_path):
    keeper.write("Tea.md", "green\n")
    set_up(keeper, drive)
    keeper.open_vault.service(Syncer).run_pass()
    (other := tmp_path / "other").mkdir()
    set_up(keeper, other)
    assert "Tea.md" in ask(keeper, first_sync).preview.files


@pytest.mark.parametrize(
    ("address", "email"),
    [
        ("", "an@example.com"),
        ("notes", "an@example.com"),
        ("--mirror", "an@example.com"),
        ("file://{folder}/missing.git", "an@example.com"),
        ("{folder}/home", "an@example.com"),
        ("{folder}/vault", "an@example.com"),
        ("{folder}/drive", "an"),
    ],
)
def test_a_mistake_changes_nothing(keeper, drive, tmp_path, address, email):
    with pytest.raises(CardkeepError):
        set_up(keeper, address.format(folder=tmp_path), email=email)
    assert [*keeper.vault.iterdir(), *drive.iterdir()] == []


def test_the_remote_of_a_project_around_the_vault_is_left_alone(keeper, drive, tmp_path):
    git(tmp_path, "init")
    git(tmp_path, "remote", "add", "origin", tmp_path / "project.git")
    with pytest.raises(Invalid, match="part of the repository"):
        set_up(keeper, drive)
    set_up(keeper, tmp_path / "project.git")
    assert ask(keeper, sync_setup).name == "An Li"


def test_the_preview_fails_without_an_identity(keeper, drive):
    git(keeper.vault, "init")
    git(keeper.vault, "remote", "add", "origin", drive)
    git(keeper.vault, "config", "user.useConfigOnly", "true")
    with pytest.raises(NoIdentity):
        ask(keeper, first_sync)
