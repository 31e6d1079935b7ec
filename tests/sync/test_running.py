"""When passes run: in the background, and from the command line."""

import os
import time
from types import SimpleNamespace

import pytest

from cardkeep.core.sync_status import SyncStatus
from cardkeep.sync import syncer
from cardkeep.sync.syncer import Syncer
from tests.support.systems import needs_shell
from tests.support.vaults import eventually
from tests.sync.machines import git, script


def on_remote(remote):
    return git(remote, "ls-tree", "-r", "--name-only", "main").splitlines()


def test_nothing_is_sent_until_sync_is_turned_on(desk, remote):
    desk.write("New.md", "new\n")
    desk.restart()
    states = []
    desk.syncer.changed.connect(lambda status: states.append(status.state))
    desk.open_vault.tick()
    assert (desk.syncer.status.state, states) == ("off", [])

    desk.set(sync_enabled=True)
    desk.open_vault.tick()

    eventually(lambda: states[-2:] == ["syncing", "ok"])
    assert "New.md" in on_remote(remote)


def test_a_start_pulls_and_each_interval_pushes(desk, laptop, remote):
    laptop.write("Theirs.md", "theirs\n")
    laptop.sync()
    desk.write("Mine.md", "mine\n")
    desk.set(sync_enabled=True)
    desk.restart()

    desk.manager.start()

    eventually(lambda: desk.syncer.result.received == ["Theirs.md"])
    assert "Mine.md" not in on_remote(remote)
    desk.set(sync_interval_seconds=1)
    eventually(lambda: "Mine.md" in on_remote(remote))


def test_a_start_also_pushes_if_the_interval_passed_meanwhile(desk, remote, monkeypatch):
    desk.write("Mine.md", "mine\n")
    desk.set(sync_enabled=True)
    desk.restart()
    monkeypatch.setattr(syncer, "time", SimpleNamespace(time=lambda: time.time() + 301))

    desk.open_vault.tick()

    eventually(lambda: "Mine.md" in on_remote(remote))


def test_another_vault_that_a_client_names_is_not_synced(desk, laptop):
    desk.set(sync_enabled=True)
    other = desk.manager.open(str(laptop.vault))

    other.tick()

    assert other.service(Syncer).status == SyncStatus("off")


def test_choosing_another_vault_turns_sync_off(desk, laptop, remote):
    desk.set(sync_enabled=True)
    desk.set(vault=f"{desk.vault}{os.sep}")
    assert desk.manager.settings_file.current.sync_enabled
    laptop.write("Unseen.md", "not previewed\n")

    desk.set(vault=str(laptop.vault))
    desk.open_vault.tick()
    assert desk.syncer.status.state == "off"
    assert "Unseen.md" not in on_remote(remote)


@needs_shell
def test_a_hanging_remote_holds_up_neither_agents_nor_quitting(desk, tmp_path):
    pid = tmp_path / "pid"
    server = script(tmp_path / "server", f"echo $$ > {pid}; exec sleep 600")
    desk.git("config", "remote.origin.uploadpack", f"exec {server}")
    desk.syncer.sync_now()
    hanging = int(eventually(lambda: pid.exists() and pid.read_text()))

    assert desk.agent().save(title="Tea", content="Green.")["action"] == "created"
    assert desk.syncer.status.state == "syncing"

    desk.restart()
    assert desk.syncer.status.error is None
    with pytest.raises(ProcessLookupError):
        eventually(lambda: os.kill(hanging, 0))


@pytest.mark.parametrize("app_runs", [False, True])
def test_the_command(desk, remote, installation, app_runs):
    installation.configure(vault=str(desk.vault), layout="indexed")
    if app_runs:
        installation.serve()
    desk.write("New.md", "new\n")

    assert "Would push: New.md" in installation.run("sync", "--preview").stdout
    assert installation.json("sync")["sent"] == 1
    assert "New.md" in on_remote(remote)

    desk.git("remote", "set-url", "origin", str(remote.with_name("gone")))
    failed = installation.run("sync")
    [line] = failed.stderr.splitlines()
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "cannot be reached" in line
    assert "cannot be reached" in installation.json("health")["sync"]["error"]


def test_a_pass_waits_for_a_running_import(desk, remote):
    desk.write("Half.md", "first half\n")
    with desk.open_vault.writer.large_lock:
        desk.syncer.sync_now()
        time.sleep(1)
        assert (desk.syncer.status.state, on_remote(remote)) == ("syncing", ["Plan.md"])
        desk.write("Rest.md", "second half\n")

    eventually(lambda: "Half.md" in on_remote(remote))
    assert git(remote, "show", "--name-only", "--format=", "main").split() == ["Half.md", "Rest.md"]
