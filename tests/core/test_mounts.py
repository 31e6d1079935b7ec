"""A vault whose drive is unmounted, which leaves an empty folder at its path."""

import shutil
from contextlib import contextmanager

import pytest

from cardkeep.core.requests import Forget, ListApprovals, ListHistory
from cardkeep.errors import NoVault
from tests.support.systems import deletes_watched_folder
from tests.support.vaults import Refused, eventually, snapshot


@contextmanager
def unmounted(vault):
    drive = vault.rename(vault.parent.parent / f"{vault.parent.name} drive")
    vault.mkdir()
    yield
    shutil.rmtree(vault)
    drive.rename(vault)


@pytest.fixture(autouse=True)
def tea(agent):
    path = agent.save(title="Tea", content="Green.")["path"]
    assert agent.found("green") == [path]
    return path


@pytest.mark.parametrize("litter", ["", ".DS_Store", "desktop.ini"])
@pytest.mark.parametrize("restart", [False, True])
def test_a_bare_mount_point_is_no_vault_and_nothing_is_lost(keeper, agent, tea, restart, litter):
    agent.forget(title="Tea")
    agent.forget(title="Tea", confirm=True)
    with unmounted(keeper.vault):
        if litter:
            (keeper.vault / litter).touch()
        if restart:
            keeper.restart()
        agent, before = keeper.agent(), snapshot(keeper.vault)
        for attempt in (agent.stats, lambda: agent.save(title="A", content="B")):
            with pytest.raises(Refused, match=r"^no_vault: .*Connect its drive"):
                attempt()
        with pytest.raises(NoVault):
            keeper.person(ListHistory())
        assert keeper.person(ListApprovals()) == []
        assert snapshot(keeper.vault) == before

    assert agent.found("green") == [tea]
    assert len(keeper.person(ListHistory())) == len(keeper.person(ListApprovals())) == 1
    (keeper.vault / "New.md").write_text("badger")
    eventually(lambda: agent.found("badger") == ["New.md"])


def test_the_index_is_kept_while_the_drive_is_away(keeper, tea):
    vault = keeper.open_vault
    with unmounted(keeper.vault):
        keeper.rescan()
        eventually(lambda: vault.indexer._answered == vault.indexer._asked)
        assert vault.catalog.get(tea)


def test_a_vault_whose_notes_were_all_deleted_goes_on(keeper, tea):
    keeper.person(Forget("Tea", confirm=True, permanent=True))
    for folder in keeper.vault.iterdir():
        shutil.rmtree(folder)
    keeper.restart()
    assert keeper.agent().stats()["total"] == 0
    assert keeper.agent().save(title="Tea", content="Black.")["path"] == tea


@deletes_watched_folder
def test_the_person_starts_afresh_by_putting_something_in(keeper, agent):
    with unmounted(keeper.vault):
        (keeper.vault / "Notes").mkdir()
        assert agent.stats()["total"] == 0
        path = agent.save(title="Coffee", content="Black.")["path"]
        assert agent.found("black") == [path]


def test_an_empty_folder_at_a_new_path_is_a_new_vault(keeper, tmp_path):
    (tmp_path / "new").mkdir()
    keeper.set(vault=str(tmp_path / "new"))
    assert (tmp_path / "new" / keeper.agent().save(title="A", content="B")["path"]).exists()
