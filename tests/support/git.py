"""Git, as a person would run it by hand."""

import subprocess
from pathlib import Path

import pytest

from tests.support.systems import HAS_GIT


def git(folder, *arguments):
    if not HAS_GIT:
        pytest.skip("needs git")
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def repository(folder, remote=""):
    """Make `folder` a repository. Without git, it gets as much of one as makes it a project."""
    if HAS_GIT:
        subprocess.run(["git", "init", "--quiet", folder], check=True)
        if remote:
            git(folder, "remote", "add", "origin", remote)
    else:
        Path(folder, ".git").mkdir(parents=True, exist_ok=True)
        origin = f'[remote "origin"]\n\turl = {remote}\n' if remote else ""
        Path(folder, ".git", "config").write_text(origin, "utf-8")
    return folder


def publish(folder, branch="main"):
    git(folder, "add", ".")
    git(folder, "commit", "--message=By hand")
    git(folder, "push", "origin", branch)
