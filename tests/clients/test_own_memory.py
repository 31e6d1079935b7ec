"""The offers to import Claude Code's own memory, and to switch it off."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from cardkeep.system.home import own_command
from tests.support.vaults import SAMPLES, copy_vault


@pytest.fixture
def state(account, installation):
    """A function that gives the number of imported cards, and the switch of the own memory."""
    copy_vault(SAMPLES / "imports/claude-code", account / ".claude/projects/-gone-app/memory")

    def look():
        settings = json.loads((account / ".claude/settings.json").read_text("utf-8"))
        return len(list(installation.vault.rglob("*.md"))), settings.get("autoMemoryEnabled")

    return look


def test_nothing_is_done_unasked_and_the_printed_commands_do_it(installation, state):
    said = installation.run("connect", "claude-code").stdout
    assert "may read and save" in said
    assert state() == (0, None)

    for offer in (line for line in said.splitlines() if line.startswith("To ")):
        installation.json(*offer.split(": cardkeep ")[1].split())
    assert state() == (2, False)
    assert "on again" in installation.run("disconnect", "claude-code").stdout


def test_the_printed_commands_keep_a_named_vault(installation, state, tmp_path):
    (vault := tmp_path / "other notes").mkdir()
    said = installation.run("connect", "claude-code", "--vault", str(vault)).stdout
    installation.json(*shlex.split(said.split("memory: cardkeep ")[1].splitlines()[0]))
    assert (len(list(vault.rglob("*.md"))), state()) == (2, (0, None))


def test_the_memory_stays_on_if_its_import_fails(account, installation, state):
    installation.vault.rmdir()
    done = installation.run("connect", "claude-code", "--import-memory", "--switch-off-memory")
    assert "no_vault" in done.stderr
    assert not (account / ".claude/settings.json").exists()


def test_the_options_are_refused_for_an_agent_without_such_a_memory(installation):
    assert "go with claude-code" in installation.run("connect", "zed", "--import-memory").stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answers", "result"), [("y\n\n", (2, None)), ("n\ny\n", (0, False))])
def test_a_terminal_is_asked(installation, state, answers, result):
    keyboard, terminal = os.openpty()
    os.write(keyboard, answers.encode())
    command = [*own_command(), "connect", "claude-code"]
    subprocess.run(command, env=installation.env, stdin=terminal, stderr=terminal, timeout=60)
    shown = os.read(keyboard, 10_000).decode()
    os.close(keyboard)
    os.close(terminal)
    assert shown.count("[y/N]") == 2
    assert state() == result
