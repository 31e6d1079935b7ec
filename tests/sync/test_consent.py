"""Sync runs in the background only for the vault and the remote that the person agreed to."""

import shutil

import pytest

from cardkeep.sync.git.failures import SyncFailure
from tests.support.vaults import eventually, write_settings
from tests.sync.machines import everything_in, git


@pytest.fixture
def other(tmp_path):
    git(tmp_path, "init", "--bare", "other.git")
    return tmp_path / "other.git"


def switch_by_hand(machine, vault):
    write_settings(machine.home, vault=str(vault), port=0, sync_enabled=True)


def as_in_an_earlier_release(machine):
    (machine.open_vault.data / "sync-consent.json").unlink()


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("upgraded", [False, True])
def test_the_switch_does_not_pass_to_another_vault(desk, laptop, remote, closed, upgraded):
    desk.set(sync_enabled=True)
    laptop.write("Draft.md", "ocelot\n")
    if upgraded:
        as_in_an_earlier_release(desk)
    if closed:
        desk.manager.close()
    switch_by_hand(desk, laptop.vault)

    for restart in (closed, True):
        if restart:
            desk.restart()
        status = desk.sync_in_background()
        assert status.state == "unconfirmed"
        assert "cardkeep sync" in str(status.error)
    assert "ocelot" not in everything_in(laptop.top) + everything_in(remote)

    desk.sync()
    laptop.write("Later.md", "lemur\n")
    assert desk.sync_in_background().state == "ok"
    assert "lemur" in everything_in(remote)


def test_a_switch_that_never_led_to_a_pass_does_not_pass_either(machine, laptop):
    new = machine("new")
    new.set(sync_enabled=True)
    assert new.syncer.status.state == "waiting"
    switch_by_hand(new, laptop.vault)
    assert new.sync_in_background().state == "unconfirmed"


@pytest.mark.parametrize(
    "commands",
    [
        ["remote set-url origin {}"],
        ["remote set-url --push origin {}"],
        ["remote set-url --add origin {}"],
        ["remote add team {}", "config branch.main.remote team"],
        ["config url.{}.pushInsteadOf {remote}"],
    ],
)
def test_another_remote_needs_consent_again(desk, remote, other, commands):
    desk.set(sync_enabled=True)
    desk.restart()
    for command in commands:
        desk.git(*(word.format(other, remote=remote) for word in command.split()))

    assert desk.sync_in_background().state == "unconfirmed"
    assert everything_in(other) == ""

    desk.write("New.md", "new\n")
    desk.sync()
    assert "New.md" in everything_in(other)
    assert desk.sync_in_background().state != "unconfirmed"


def test_a_remote_that_changes_during_a_pass_gets_nothing(desk, other):
    desk.write("New.md", "new\n")
    desk.hook("reference-transaction", f"git config remote.origin.pushurl {other}")
    with pytest.raises(SyncFailure, match="remote was changed"):
        desk.sync()
    assert everything_in(other) == ""


def test_a_remote_under_a_new_name_is_the_same(desk):
    desk.set(sync_enabled=True)
    desk.git("remote", "rename", "origin", "nas")
    assert desk.sync_in_background().state == "ok"


def test_the_first_vault_needs_only_the_switch_and_is_then_bound_to_its_remote(machine, other):
    new = machine("new")
    new.git("remote", "remove", "origin")
    new.set(sync_enabled=True)
    assert new.sync_in_background().state == "no_remote"
    new.git("remote", "add", "origin", other.with_name("away.git"))
    assert new.sync_in_background().state == "offline"
    new.git("remote", "set-url", "origin", other)
    assert new.sync_in_background().state == "unconfirmed"


@pytest.mark.parametrize(("changed", "state"), [(False, "ok"), (True, "unconfirmed")])
def test_after_an_upgrade_sync_goes_on_with_the_same_remote(desk, other, changed, state):
    desk.set(sync_enabled=True)
    as_in_an_earlier_release(desk)
    if changed:
        desk.git("remote", "set-url", "origin", other)
    desk.restart()
    assert desk.sync_in_background().state == state


@pytest.mark.parametrize(("how", "state"), [(shutil.move, "ok"), (shutil.copytree, "unconfirmed")])
def test_consent_follows_a_moved_vault_but_not_a_copy(desk, tmp_path, how, state):
    desk.agent().save(title="Tea", content="Green.")
    desk.manager.close()
    switch_by_hand(desk, how(desk.vault, tmp_path / "elsewhere"))
    desk.restart()
    assert desk.sync_in_background().state == state


def test_a_start_does_not_call_a_sync_well_whose_push_is_rejected(desk):
    desk.set(sync_enabled=True)
    desk.write("New.md", "new\n")
    desk.hook("pre-push", "exit 1")
    assert desk.sync_in_background().state == "rejected"
    desk.restart()
    states = []
    desk.syncer.changed.connect(lambda status: states.append(status.state))

    desk.open_vault.tick()

    assert eventually(lambda: states[1:]) == ["rejected"]
