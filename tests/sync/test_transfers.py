"""A transfer is stopped only when no byte moves, and holds up nothing else."""

import random
import sys

import pytest

from cardkeep.sync.git import remote as remote_module
from cardkeep.sync.git import stalls
from cardkeep.sync.git.failures import Offline
from tests.support.vaults import eventually
from tests.sync.machines import git, script

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the slow line is a shell script")

RELAY = """
import os, sys, time
step, left = map(int, sys.argv[1:])
while data := os.read(0, step):
    os.write(1, data)
    time.sleep(0.05 if (left := left - len(data)) > 0 else 600)
"""


@pytest.fixture(autouse=True)
def impatience(monkeypatch):
    monkeypatch.setattr(remote_module, "SILENCE_SECONDS", 1.5)


@pytest.fixture
def slow_line(tmp_path):
    """Let `step` bytes through twenty times a second, and none beyond `limit`."""
    (tmp_path / "relay.py").write_text(RELAY)

    def slow(machine, direction, step, limit=10**9):
        relay = f"'{sys.executable}' -S '{tmp_path}/relay.py' {step} {limit}"
        key, line = {
            "fetch": ("uploadpack", f'git upload-pack "$@" | {relay}'),
            "push": ("receivepack", f'{relay} | git receive-pack "$@"'),
        }[direction]
        machine.git("config", f"remote.origin.{key}", script(tmp_path / direction, line))

    return slow


def add_paper(machine, size):
    machine.write("Paper.pdf", random.Random(1).randbytes(size))


@pytest.mark.skipif(not stalls.COUNTS_BYTES, reason="the system does not count written bytes")
def test_a_fetch_that_trickles_completes(desk, laptop, slow_line):
    add_paper(desk, 50_000)
    desk.sync()
    slow_line(laptop, "fetch", 800)
    assert laptop.sync().received == ["Paper.pdf"]


def test_a_slow_fetch_completes_where_bytes_are_not_counted(desk, laptop, slow_line, monkeypatch):
    monkeypatch.setattr(stalls, "COUNTS_BYTES", False)
    monkeypatch.setattr(remote_module, "SILENCE_SECONDS", 2.5)
    add_paper(desk, 2_000_000)
    desk.sync()
    slow_line(laptop, "fetch", 25_000)
    assert laptop.sync().received == ["Paper.pdf"]


@pytest.mark.parametrize("counted", {stalls.COUNTS_BYTES, False})
def test_a_push_that_trickles_out_of_a_buffer_completes(desk, slow_line, monkeypatch, counted):
    monkeypatch.setattr(stalls, "COUNTS_BYTES", counted)
    add_paper(desk, 50_000)
    slow_line(desk, "push", 800)
    desk.sync()
    assert "Paper.pdf" in git(desk.remote, "ls-tree", "main")


@pytest.mark.parametrize("direction", ["fetch", "push"])
def test_a_transfer_that_stops_half_way_is_ended(desk, laptop, slow_line, direction):
    add_paper(desk, 1_000_000)
    if direction == "fetch":
        desk.sync()
    slow_line(slow := laptop if direction == "fetch" else desk, direction, 50_000, limit=200_000)
    with pytest.raises(Offline, match="did not answer"):
        slow.sync()


@pytest.mark.parametrize("app_runs", [False, True])
def test_a_slow_command_holds_up_no_agent(desk, installation, tmp_path, app_runs):
    started, go = tmp_path / "started", tmp_path / "go"
    wait = f"touch {started}; until [ -e {go} ]; do echo . >&2; sleep 0.2; done"
    desk.hook("pre-push", wait)
    desk.write("New.md", "new\n")
    desk.manager.close()
    installation.configure(vault=str(desk.vault))
    server = installation.serve() if app_runs else None
    with installation.start("sync") as command:
        try:
            eventually(started.exists)
            assert installation.pipe().save(title="Tea", content="Green.")["action"] == "created"
            if server:
                server.terminate()
                server.wait(8)
        finally:
            go.touch()
        assert command.wait(30) == int(app_runs)
