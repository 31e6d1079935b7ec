"""What `cardkeep doctor` says about sync."""

import pytest

from cardkeep.context.preview import preview
from tests.clients.test_commands import checks
from tests.support.systems import needs_git
from tests.sync.machines import git, script


@pytest.mark.parametrize("running", [False, True])
def test_doctor_fails_until_a_failing_sync_is_mended(installation, remote, tmp_path, running):
    git(tmp_path, "clone", remote, installation.vault)
    (installation.vault / "Tea.md").write_text("Green.")
    installation.configure(sync_enabled=True)
    away = remote.rename(tmp_path / "away")
    if running:
        installation.serve()
    assert installation.run("sync").returncode == 1

    check = checks(installation)["sync"]
    assert check["state"] == "failed"
    assert "run cardkeep sync" in check["mend"]

    away.rename(remote)
    installation.json("sync")
    assert checks(installation)["sync"]["state"] == "ok"


@needs_git
def test_doctor_fails_on_a_sync_that_cannot_start_unless_sync_is_off(installation):
    installation.configure(sync_enabled=True)
    check = checks(installation)["sync"]
    assert check["state"] == "failed"
    assert "git" in check["detail"]
    installation.configure()
    assert "sync" not in checks(installation)


def test_doctor_fails_on_a_remote_that_changed_while_nothing_ran(installation, remote, tmp_path):
    git(tmp_path, "clone", remote, installation.vault)
    installation.configure(sync_enabled=True)
    installation.json("sync")
    git(installation.vault, "remote", "set-url", "origin", tmp_path / "other.git")
    check = checks(installation)["sync"]
    assert (check["state"], "cardkeep sync --preview" in check["detail"]) == ("failed", True)


@pytest.mark.parametrize("layout", ["cards", "indexed"])
def test_the_context_tells_of_a_failure_and_a_held_file_without_names(desk, remote, layout):
    desk.set(layout=layout, sync_enabled=True, hidden_folders=["diary"])
    desk.write("diary/Keys.md", "ghp_" + "a1B2c3D4e5" * 4)
    script(remote / "hooks/pre-receive", "echo diary is too big; exit 1")
    assert desk.sync_in_background().state == "rejected"
    desk.restart()

    failing, held = map(str, preview(desk.manager).notices[:2])

    assert failing.startswith("Sync is not working")
    assert "holds back" in held
    assert "diary" not in failing + held
