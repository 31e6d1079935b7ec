"""Clones of one bare remote, each with a Cardkeep of its own."""

import itertools
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from cardkeep.api import open_home
from cardkeep.core.requests import Decide, ListApprovals
from cardkeep.sync.syncer import Syncer
from tests.support.systems import HAS_GIT
from tests.support.vaults import Keeper, eventually

_FORKS = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
if sys.platform != "win32":
    _FORKS.set_forkserver_preload([__name__])
_MOMENTS = ("subprocess.Popen", "os.rename", "os.remove", "os.chmod", "os.utime")


def git(folder, *arguments, check=True):
    if not HAS_GIT:
        pytest.skip("needs git")
    command = ["git", "-C", folder, "-c", "core.quotePath=false", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert not (check and done.returncode), done.stderr
    return done.stdout.rstrip("\n")


def everything_in(repository):
    """The text of every object, reachable or not: files, names and commit messages."""
    return git(repository, "cat-file", "--batch-all-objects", "--batch")


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


class Machine(Keeper):
    """`inside` puts the vault in a folder of the repository."""

    def __init__(self, folder, remote, inside=False):
        folder.mkdir()
        super().__init__(folder)
        self.remote = remote
        self.top = folder / "project" if inside else self.vault
        git(folder, "clone", remote, self.top)
        if inside:
            self.vault = self.top / "my notes"
            self.vault.mkdir(exist_ok=True)
            self.set(vault=str(self.vault))

    @property
    def syncer(self):
        return self.open_vault.service(Syncer)

    def sync(self):
        return self.syncer.run_pass()

    def sync_in_background(self):
        """The status after a pass that nobody asked for."""
        states, syncer = [], self.syncer
        syncer.changed.connect(lambda status: states.append(status.state))
        syncer.sync_now()
        eventually(lambda: "syncing" in states[:-1])
        return syncer.status

    def waiting(self):
        return self.person(ListApprovals())

    def answer(self, allow):
        [request] = self.waiting()
        self.person(Decide(request.id, allow))

    def git(self, *arguments, **options):
        return git(self.top, *arguments, **options)

    def push_by_hand(self):
        self.git("add", "--all")
        self.git("commit", "--message", "by hand")
        self.git("push", "origin", "HEAD")

    def hook(self, name, text):
        return script(self.top / ".git" / "hooks" / name, text)

    def files(self):
        paths = (p for p in self.vault.rglob("*") if p.is_file() and ".git" not in p.parts)
        return {p.relative_to(self.vault).as_posix(): p.read_text(errors="replace") for p in paths}

    def copies(self):
        return {path: text for path, text in self.files().items() if "(Conflicted copy" in path}

    def sync_until_killed(self, moment):
        """A pass in another process, which dies at its nth step. False if it had fewer."""
        self.manager.close()
        process = _FORKS.Process(target=_doomed, args=(self.home, dict(os.environ), moment))
        process.start()
        process.join()
        self.restart()
        assert process.exitcode in (0, -signal.SIGKILL)
        return process.exitcode != 0


def _doomed(home, environment, moment):
    os.environ.clear()
    os.environ.update(environment, CARDKEEP_PID=str(os.getpid()))
    manager = open_home(home, watch=False)
    syncer = manager.open().service(Syncer)
    manager.open().indexer.wait_until_current(60)
    steps = itertools.count()

    def count(event, arguments):
        # Removals relative to a folder only empty the scratch space.
        scratch = event == "os.remove" and arguments[1] != -1
        sibling = event == "open" and ".cardkeep-" in str(arguments[0])
        if ((event in _MOMENTS and not scratch) or sibling) and next(steps) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    syncer.run_pass()
    os._exit(0)
