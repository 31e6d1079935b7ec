import argparse
import importlib
import re
import stat
import sys
from datetime import datetime, timedelta, timezone

import pytest

from cardkeep.cli.commands import COMMANDS
from tests.support.vaults import snapshot


@pytest.mark.parametrize("served", [False, True])
def test_the_operations_work_whether_or_not_a_server_runs(installation, served):
    if served:
        installation.serve()
    run = installation.json

    saved = run(
        "save", "发布", "--kind", "projects", "--tags", "a,b", stdin="\ufeff周二\r\n发布\r\n"
    )
    run("save", "Old", "--content", "Manual steps.", "--occurred-at", "2026-03-04")
    run("update", "发布", "--mode", "str", "--find", "周二", stdin="周三\n")
    run("update", "Old", "--mode", "rename", "--new-title", "Older")
    run("update", "Older", "--importance", "5")
    assert run("link", "发布", "Older", "--type", "explains")["status"] == "created"
    card = run("read", saved["path"])
    assert (card["body"].split("\n\n")[0], card["tags"]) == ("周三\n发布", ["a", "b"])
    assert run("search", "manual", "steps", "--match", "all")["total"] == 1
    assert "add --confirm" in installation.run("forget", "Older").stdout
    assert run("forget", "Older", "--confirm")["state"] == "trashed"
    assert run("restore", "03-Knowledge/Older.md")["title"] == "Older"
    run("undo")

    assert run("stats")["trashed"] == 1
    history = run("history")
    assert [change["action"] for change in history[:3]] == ["undo", "restore", "trash"]
    assert {change["client"] for change in history} == {"person"}
    assert "-周二\n+周三" in installation.run("history", "--show", 3).stdout
    assert run("approvals") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nonsense"], "invalid choice"),
        (["save"], "title"),
        (["save", "A"], "content is empty"),
        (["search", "x", "--limit", "many"], "limit"),
        (["search", "x", "--colour"], "--colour"),
        (["read", "Nothing"], "not_found"),
        (["undo"], "not_found"),
        (["approvals", "allow", "7"], "not_found"),
        (["stats", "--vault", "/no/such/vault"], "no_vault"),
        (["stats", "--vault", ""], "--vault"),
        ([], "no display"),
    ],
)
def test_a_failure_is_one_clear_line(installation, arguments, cause):
    done = installation.run(*arguments)
    assert (done.returncode > 0, done.stdout, done.stderr.count("\n")) == (True, "", 1)
    assert cause in done.stderr
    assert snapshot(installation.vault) == {}


@pytest.mark.parametrize("command", ["stats", "serve"])
def test_broken_settings_are_named(installation, command):
    installation.home.settings_file.write_text("hard_limit = 'lots'")
    done = installation.run(command)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "hard_limit" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs file modes")
def test_a_new_home_is_made_private_and_the_vault_gets_only_the_card(installation, tmp_path):
    home = tmp_path / "not/yet"
    installation.env["CARDKEEP_HOME"] = str(home)

    installation.json("save", "Tea", "--vault", installation.vault, stdin="Green.")

    assert {stat.S_IMODE(f.stat().st_mode) for f in (home, home / "cache", home / "logs")} == {
        0o700
    }
    assert sorted(snapshot(installation.vault)) == ["03-Knowledge", "03-Knowledge/Tea.md"]


def test_context_shows_what_an_agent_would_be_given(installation, tmp_path):
    (installation.vault / "user.md").write_text("Call me Ann.")
    (installation.vault / "Tea.md").write_text("---\nkeywords: teapot\n---\nNo soap.")
    (tmp_path / "app/.memory").mkdir(parents=True)

    shown = installation.json("context", "--cwd", tmp_path / "app", "--message", "My teapot")

    assert shown["prompt"].endswith("Call me Ann.")
    assert "- Tea.md" in shown["index"]
    assert [reminder["path"] for reminder in shown["reminders"]] == ["Tea.md"]
    assert "trusted_projects" in shown["notices"][0]


def test_the_commands_feel_like_a_tool_for_people(installation):
    installation.env["TZ"] = "CST-8"
    installation.run("save", "Tea", "Green,", "no", "sugar.", "--kind", "user", "--tags", "drink")
    installation.run("save", "People/Ann.md", "Met in May.", "--properties", "age=7")
    installation.run("update", "Ann", "--properties", "age=", "--properties", "version=1.10")
    installation.run("update", "Tea", "--tags", "")

    assert installation.run("read", "Ann").stdout == "---\nversion: '1.10'\n---\nMet in May.\n"
    assert installation.json("read", "Tea")["body"] == "Green, no sugar."
    assert installation.json("read", "Tea")["tags"] == []
    assert [card["path"] for card in installation.json("list")] == [
        "01-User/Tea.md",
        "People/Ann.md",
    ]
    assert [card["memory"] for card in installation.json("list", "user")] == [True]
    local = f"{datetime.now(timezone(timedelta(hours=8))):%Y-%m-%d} "
    assert re.fullmatch(
        rf"{local}\d\d:\d\d  01-User/Tea.md\n", installation.run("recent", "--limit", "1").stdout
    )
    assert re.match(rf"4  {local}\d\d:\d\d  person", installation.run("history").stdout)


def test_approvals_shows_a_rewrites_diff(installation):
    (installation.vault / "Essay.md").write_text("My own work.\n" * 20)
    agent = installation.pipe()
    agent.read(title="Essay")
    agent.update(title="Essay", content="One fact.")

    listed = installation.run("approvals").stdout
    assert "-My own work.\n+One fact." in listed
    installation.run("approvals", "allow", listed.split()[0])

    assert (installation.vault / "Essay.md").read_text() == "One fact.\n"


@pytest.mark.parametrize("name", [name for name, command in COMMANDS.items() if command.summary])
def test_every_option_has_help(name):
    parser = argparse.ArgumentParser()
    importlib.import_module(f"cardkeep.cli.{COMMANDS[name].module}").configure(name, parser)
    assert [action.dest for action in parser._actions if not action.help] == []
