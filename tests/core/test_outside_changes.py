"""The index follows whatever other programs do to the vault."""

import os
import shutil
import subprocess
import threading

import pytest
from watchdog.events import EventsLostEvent

from cardkeep.core.call import with_access
from cardkeep.core.requests import Save, Search
from cardkeep.errors import IoFailure, NoVault
from cardkeep.operations.save import save
from cardkeep.operations.search import search
from cardkeep.search.indexer import workers
from tests.support.sizes import size
from tests.support.systems import deletes_watched_folder, needs_git, not_on_windows, not_on_wine
from tests.support.vaults import Refused, eventually, snapshot


@pytest.fixture
def vault(keeper, agent):
    (keeper.vault / "Work").mkdir()
    (keeper.vault / "Work/Plan.md").write_text("alpaca")
    assert agent.found("alpaca") == ["Work/Plan.md"]
    return keeper.vault


def finds(agent, query, paths):
    eventually(lambda: agent.found(query) == paths)


def test_editors_that_save_in_place_by_rename_or_like_vim(vault, agent):
    note = vault / "Work/Plan.md"
    note.write_text("badger")
    finds(agent, "badger", ["Work/Plan.md"])

    (vault / "Work/.draft").write_text("coyote")
    (vault / "Work/.draft").replace(note)
    finds(agent, "coyote", ["Work/Plan.md"])

    note.rename(vault / "Work/Plan.md~")
    note.write_text("dingo")
    (vault / "Work/Plan.md~").unlink()
    finds(agent, "dingo", ["Work/Plan.md"])
    assert agent.found("alpaca badger coyote") == []


@not_on_wine("Wine does not watch inside a folder that was moved in")
def test_folders_renamed_moved_out_and_moved_in(vault, agent, tmp_path):
    (vault / "Work").rename(vault / "Job")
    finds(agent, "alpaca", ["Job/Plan.md"])
    (vault / "Job").rename(tmp_path / "away")
    finds(agent, "alpaca", [])
    (tmp_path / "away").rename(vault / "Back")
    finds(agent, "alpaca", ["Back/Plan.md"])
    (vault / "Back/Plan.md").write_text("badger")
    finds(agent, "badger", ["Back/Plan.md"])
    (vault / "Back").rename(vault / ".trash")
    finds(agent, "badger", [])


@needs_git
def test_a_git_checkout(vault, agent):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=vault, check=True, capture_output=True)

    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "One")
    git("checkout", "-b", "other")
    shutil.rmtree(vault / "Work")
    for number in range(50):
        (vault / f"{number}.md").write_text("badger")
    git("add", ".")
    git("commit", "-m", "Two")
    eventually(lambda: agent.search(query="badger alpaca", limit=60)["total"] == 50)

    git("checkout", "main")

    finds(agent, "badger alpaca", ["Work/Plan.md"])


def test_a_burst_of_files(vault, agent):
    count = size(2000, full=5000)
    for number in range(count):
        (vault / f"Work/{number}.md").write_text(f"badger [[{number + 1}]]")
    eventually(lambda: agent.search(query="badger")["total"] == count, 60)
    assert agent.stats()["dead_links"] == [{"source": f"Work/{count - 1}.md", "target": str(count)}]


def test_changes_that_gave_no_event_are_found_by_scanning(keeper, vault, agent):
    keeper.open_vault.indexer._watcher.stop()
    keeper.manager.start()
    (vault / "Work/Plan.md").write_text("badger")
    finds(agent, "badger", ["Work/Plan.md"])


def test_lost_events_cause_a_scan(keeper, vault, agent):
    watcher = keeper.open_vault.indexer._watcher
    watcher.stop()
    (vault / "Work/Plan.md").write_text("badger")
    watcher.dispatch(EventsLostEvent(str(vault), is_directory=True))
    assert agent.found("badger") == ["Work/Plan.md"]


@pytest.mark.parametrize("how", ["renamed", pytest.param("deleted", marks=deletes_watched_folder)])
def test_a_vault_that_vanishes_is_not_empty_and_is_followed_on_return(vault, agent, tmp_path, how):
    away = tmp_path / "away"
    if how == "renamed":
        vault.rename(away)
    else:
        shutil.copytree(vault, away)
        shutil.rmtree(vault)
    for attempt in (agent.stats, lambda: agent.save(title="A", content="B")):
        with pytest.raises(Refused, match=r"^no_vault"):
            attempt()
    assert not vault.exists()

    (away / "New.md").write_text("badger")
    away.rename(vault)

    assert agent.found("badger") == ["New.md"]
    (vault / "Work/Plan.md").write_text("coyote")
    finds(agent, "coyote", ["Work/Plan.md"])


@deletes_watched_folder
def test_a_vault_replaced_in_an_instant_is_still_followed(vault, agent):
    shutil.rmtree(vault)
    vault.mkdir()
    (vault / "New.md").write_text("badger")
    finds(agent, "alpaca badger", ["New.md"])
    (vault / "New.md").write_text("coyote")
    finds(agent, "coyote", ["New.md"])


def test_a_mistyped_vault_is_never_created(keeper, tmp_path):
    keeper.set(vault=str(tmp_path / "typo"))
    with pytest.raises(NoVault):
        keeper.manager.open()
    assert not (tmp_path / "typo").exists()


def test_a_restart_reads_only_what_changed_meanwhile(keeper, vault, monkeypatch):
    (vault / "Same.md").write_text("badger")
    (vault / "Gone.md").write_text("coyote")
    finds(keeper.agent(), "coyote", ["Gone.md"])
    keeper.rescan()
    keeper.agent().stats()
    keeper.manager.close()
    (vault / "Gone.md").unlink()
    (vault / "Work/Plan.md").write_text("dingo!")
    read, digest = [], workers.digest
    monkeypatch.setattr(workers, "digest", lambda *a: read.append(a[1]) or digest(*a))

    keeper.restart()

    assert set(keeper.agent().found("alpaca badger coyote dingo")) == {"Same.md", "Work/Plan.md"}
    assert read == ["Gone.md", "Work/Plan.md"]


@pytest.mark.parametrize("damage", ["deleted", "emptied", "garbled", "one file each"])
def test_a_damaged_index_rebuilds_itself(keeper, vault, damage):
    keeper.manager.close()
    before = snapshot(vault)
    names = [path for path, data in snapshot(keeper.home.cache).items() if data]
    for round_ in range(len(names) if damage == "one file each" else 1):
        files = sorted(p for p in keeper.home.cache.rglob("*") if p.is_file() and p.stat().st_size)
        for file in [files[round_ % len(files)]] if damage == "one file each" else files:
            if damage == "deleted":
                file.unlink()
            else:
                file.write_bytes(b"" if damage == "emptied" else b"\xa5" * file.stat().st_size)
        keeper.restart()
        assert keeper.agent().found("alpaca") == ["Work/Plan.md"]
        keeper.manager.close()
    assert snapshot(vault) == before


@not_on_windows("Windows does not delete an index that is open")
def test_an_index_deleted_while_running_comes_back(keeper, vault, agent):
    keeper.open_vault.indexer.save()
    shutil.rmtree(keeper.home.cache)
    path = agent.save(title="New", content="badger")["path"]
    assert set(agent.found("alpaca badger")) == {"Work/Plan.md", path}
    keeper.restart()
    assert len(keeper.agent().found("alpaca badger")) == 2
    assert os.listdir(keeper.home.cache)


def test_during_the_first_indexing_a_search_is_partial_and_a_write_waits(keeper, monkeypatch):
    (keeper.vault / "Plan.md").write_text("alpaca")
    go_on, digest = threading.Event(), workers.digest
    monkeypatch.setattr(workers, "digest", lambda *arguments: go_on.wait() and digest(*arguments))
    monkeypatch.setattr("cardkeep.core.changes._INDEXING_PATIENCE_SECONDS", 0.01)
    client = keeper.agent().actor
    try:
        found = with_access(
            keeper.open_vault, client, lambda access: search(access, Search("alpaca")), 0.01
        )
        with pytest.raises(IoFailure, match="still being indexed"):
            with_access(
                keeper.open_vault, client, lambda access: save(access, Save("Plan", "More.")), 0.01
            )
    finally:
        go_on.set()
    assert (found.partial, found.total) == (True, 0)
    assert keeper.person(Save("Plan", "More.")).action == "appended"


def test_an_index_that_fails_to_load_is_reported_and_tried_again(keeper, agent, monkeypatch):
    (keeper.vault / "Tea.md").write_text("Green.")
    with monkeypatch.context() as broken:
        broken.setattr("cardkeep.search.indexer.indexes.Indexes.load", lambda _: 1 / 0)
        with pytest.raises(Refused, match=r"^io: Cardkeep hit an unexpected error"):
            agent.search(query="green")

    keeper.rescan()

    assert agent.found("green") == ["Tea.md"]


def test_an_edit_is_followed_on_a_disk_whose_clock_is_too_coarse_to_show_it(
    keeper, agent, monkeypatch
):
    for module in ("vault.folder", "search.indexer.digest"):
        monkeypatch.setattr(f"cardkeep.{module}.stamp_of", lambda status: status.st_size)
    for word in ("alpaca", "badger"):
        keeper.write("Plan.md", word)
        assert agent.found(word) == ["Plan.md"]
