"""Whatever stops a pass is named, and the person's own work in git is left alone."""

import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cardkeep.errors import IoFailure
from cardkeep.sync.git import remote as remote_module
from cardkeep.sync.git.command import Git
from cardkeep.sync.git.failures import NoRepository, SyncFailure
from cardkeep.sync.rules import MAX_SYNCED_BYTES
from cardkeep.sync.syncer import Syncer
from tests.support.systems import needs_git, needs_shell
from tests.sync.machines import everything_in, git, script


def stops(machine, state, words):
    files = machine.files()
    with pytest.raises(SyncFailure, match=words):
        machine.sync()
    assert machine.syncer.status.state == state
    assert {p: t for p, t in machine.files().items() if not p.endswith(".guard")} == files
    return machine.syncer.status


@pytest.fixture
def edited(desk):
    desk.set(sync_enabled=True)
    desk.write("New.md", "new\n")
    return desk


def test_no_git(edited, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    stops(edited, "no_git", "not installed")


@needs_git
def test_no_repository(keeper):
    with pytest.raises(NoRepository):
        keeper.open_vault.service(Syncer).run_pass()
    assert not list(keeper.vault.iterdir())


def test_no_remote(edited):
    edited.git("remote", "remove", "origin")
    stops(edited, "no_remote", "git remote add")


def test_no_identity(edited, git_config):
    git_config.write_text("[user]\nuseConfigOnly = true\n")
    stops(edited, "no_identity", "user.name")
    assert edited.git("status", "--porcelain") == "?? New.md"


def test_a_detached_head(edited):
    edited.git("switch", "--detach")
    stops(edited, "detached", "Switch to a branch")


def test_offline_the_commit_waits_and_goes_later(edited, remote):
    away = remote.rename(remote.with_name("away"))
    assert stops(edited, "offline", "cannot be reached").ahead == 1
    away.rename(remote)

    assert edited.sync().sent == 1
    assert (edited.syncer.status.state, edited.syncer.status.ahead) == ("ok", 0)


def test_a_rejected_push_is_quoted_to_the_person_only(edited, remote):
    edited.set(layout="indexed", hidden_folders=("diary",))
    script(remote / "hooks/pre-receive", "echo diary/Monday.md is too big; exit 1")

    assert stops(edited, "rejected", "Monday.md is too big").ahead == 1

    agent = edited.agent()
    assert agent.health()["sync"]["state"] == "rejected"
    assert "was rejected" in agent.text
    assert "diary" not in agent.text


def test_a_hidden_folder_syncs_but_agents_never_hear_of_it(edited):
    edited.set(layout="indexed", hidden_folders=("diary",))
    edited.write("diary/Monday.md", "rain\n")
    edited.git("add", "diary")
    stops(edited, "staged", "diary/Monday.md")
    assert "diary" not in str(edited.agent().health())
    assert edited.git("diff", "--cached", "--name-only") == "diary/Monday.md"

    edited.git("restore", "--staged", ".")
    edited.sync()

    assert edited.git("show", "origin/main:diary/Monday.md") == "rain"


@needs_shell
def test_a_refused_web_login_asks_nothing_and_shows_no_password(edited, tmp_path, monkeypatch):
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()

    monkeypatch.setenv("GIT_ASKPASS", str(script(tmp_path / "ask", f"touch {tmp_path}/asked")))
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for login in ("", "me:s3cret@"):
            url = f"http://{login}127.0.0.1:{server.server_port}/notes.git"
            edited.git("remote", "set-url", "origin", url)
            assert "s3cret" not in str(stops(edited, "login_refused", "was refused").error)
        server.shutdown()
    assert not (tmp_path / "asked").exists()


@pytest.mark.parametrize(
    ("ssh", "state", "words"),
    [
        ("echo 'Permission denied (publickey).' >&2; exit 255", "login_refused", "publickey"),
        ("exec sleep 600", "offline", "did not answer"),
    ],
)
@needs_shell
def test_ssh_that_refuses_or_hangs(edited, tmp_path, monkeypatch, ssh, state, words):
    monkeypatch.setattr(remote_module, "SILENCE_SECONDS", 1)
    edited.git("config", "core.sshCommand", str(script(tmp_path / "ssh", ssh)))
    edited.git("remote", "set-url", "origin", "git@127.0.0.1:notes.git")
    stops(edited, state, words)


@pytest.mark.parametrize("name", ["index.lock", "refs/heads/main.lock"])
def test_somebody_elses_lock_is_named_and_left(edited, name):
    lock = edited.top / ".git" / name
    lock.touch()
    stops(edited, "locked", name)

    lock.unlink()
    edited.sync()

    assert edited.git("show", "origin/main:New.md") == "new"


@pytest.mark.parametrize("work", ["merge", "rebase", "stash"])
def test_an_unfinished_conflict_is_left_as_it_is(desk, laptop, remote, work):
    laptop.write("Plan.md", "theirs\n")
    laptop.sync()
    desk.write("Plan.md", "mine\n")
    desk.git("fetch")
    if work == "stash":
        desk.git("stash")
        desk.git("merge", "origin/main")
        desk.git("stash", "pop", check=False)
    else:
        desk.git("commit", "-am", "mine")
        desk.git(work, "origin/main", check=False)
    desk.set(sync_enabled=True)
    before = desk.git("status"), desk.git("stash", "list")

    stops(desk, "unfinished", "unfinished|unresolved")

    assert (desk.git("status"), desk.git("stash", "list")) == before
    assert "<<<<<<<" in desk.text("Plan.md")
    assert "<<<<<<<" not in everything_in(remote)


def test_a_rewritten_remote_does_not_get_its_old_history_back(edited, laptop, remote):
    edited.sync()
    laptop.git("push", "--force", "origin", "main")

    stops(edited, "blocked", "rewritten")
    stops(edited, "blocked", "rewritten")

    assert git(remote, "ls-tree", "--name-only", "main") == "Plan.md"
    edited.git("reset", "--hard", "origin/main")
    assert edited.sync().sent == 0


def test_a_file_that_hosts_would_refuse_stays_and_is_named(edited):
    with (edited.vault / "film.mp4").open("wb") as film:
        film.truncate(MAX_SYNCED_BYTES + 1)

    assert edited.sync().too_large == ["film.mp4"]
    assert edited.git("ls-files").splitlines() == ["New.md", "Plan.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells that a file is being written")
def test_a_file_that_is_being_written_holds_up_no_other(edited):
    with (edited.vault / "recording.ogg").open("wb"):
        assert edited.sync().unreadable == ["recording.ogg"]

    assert edited.git("ls-files").splitlines() == ["New.md", "Plan.md"]


def test_a_failed_command_is_named_and_not_its_option(desk):
    program = Git(desk.top, threading.Event())
    with pytest.raises(SyncFailure, match="git cat-file failed"):
        program.run("-c", "filter.x.required=true", "cat-file", "blob", "0")


def test_a_file_marked_to_be_added_counts_as_staged(edited):
    edited.git("add", "--intent-to-add", "New.md")
    stops(edited, "staged", "New.md")


def test_the_persons_own_remote_and_branch_are_used(edited, remote):
    edited.git("remote", "rename", "origin", "nas")
    edited.git("branch", "--move", "notes")

    edited.sync()

    assert git(remote, "branch") == "* main"
    assert git(remote, "show", "main:New.md") == "new"


class TestInsideAProject:
    @pytest.fixture
    def pair(self, machine):
        one = machine("one", inside=True)
        for name in ("app.py", "lib.py", "old.py"):
            (one.top / name).write_text("v1\n")
        one.push_by_hand()
        return one, machine("two", inside=True)

    def test_only_the_vault_is_committed_and_the_rest_follows_the_remote(self, pair):
        one, two = pair
        (one.top / "lib.py").write_text("v2\n")
        (one.top / "old.py").unlink()
        one.write("One.md", "1\n")
        one.push_by_hand()
        (two.top / "app.py").write_text("staged\n")
        two.git("add", "app.py")
        (two.top / "scratch.txt").write_text("untracked\n")
        two.write("Two.md", "2\n")

        assert two.sync().received == ["One.md"]

        assert two.git("status", "--porcelain").splitlines() == ["M  app.py", "?? scratch.txt"]
        assert (two.top / "lib.py").read_text() == "v2\n"
        assert two.git("show", "origin/main:app.py") == "v1"
        assert two.git("show", "origin/main:my notes/Two.md") == "2"

    def test_the_persons_edit_outside_is_never_overwritten(self, pair):
        one, two = pair
        (one.top / "app.py").write_text("theirs\n")
        one.push_by_hand()
        (two.top / "app.py").write_text("mine\n")
        two.set(sync_enabled=True)

        assert stops(two, "blocked", "app.py").behind == 1
        assert (two.top / "app.py").read_text() == "mine\n"

    def test_a_topic_branch_is_not_pushed_to_the_branch_that_it_tracks(self, pair, remote):
        one, _ = pair
        one.git("switch", "--create", "topic", "--track", "origin/main")
        one.write("One.md", "1\n")

        one.sync()

        assert git(remote, "diff", "--name-only", "main", "topic") == "my notes/One.md"

    def test_an_ignored_vault_is_not_called_synced(self, pair):
        one, _ = pair
        (one.top / ".gitignore").write_text("my notes/\n")
        with pytest.raises(NoRepository, match="ignores"):
            one.sync()


@pytest.mark.parametrize(
    ("name", "is_named"),
    [
        ("sync-ledger.json", True),
        ("sync-status.json", False),
        ("shared.json", True),
        ("advance.json", True),
        ("claim.json", False),
    ],
)
def test_a_damaged_state_file_is_reset_or_named(desk, name, is_named):
    folder = desk.open_vault.data if name.startswith("sync-") else desk.top / ".git/cardkeep"
    desk.restart()
    (folder / name).write_bytes(b"")
    desk.write("New.md", "text")
    if is_named:
        with pytest.raises(IoFailure, match=f"{name} is damaged"):
            desk.sync()
        (folder / name).unlink()

    desk.sync()

    assert git(desk.remote, "show", "main:New.md") == "text"
