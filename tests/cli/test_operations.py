import stat
import sys

import pytest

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
