"""Git, as a person would run it by hand."""

import subprocess


def git(folder, *arguments):
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def publish(folder, branch="main"):
    git(folder, "add", ".")
    git(folder, "commit", "--message=By hand")
    git(folder, "push", "origin", branch)
