"""`cardkeep connect`, with old plugins about, and `cardkeep doctor`."""

import json
import shlex

import pytest

from cardkeep.clients.old_plugins import find_old_plugins
from cardkeep.server.ipc.listener import Listener
from cardkeep.settings import SettingsFile


def profile(account, name, bundles, patch):
    folder = account / ".dsh" / "profiles" / name
    folder.mkdir(parents=True)
    (folder / "package.json").write_text(json.dumps({"dsh": {"profile": {"bundles": bundles}}}))
    (folder / "cordis.patch.yml").write_text(patch, encoding="utf-8")


def test_old_settings_are_offered_and_taken_only_when_asked(account, installation):
    patch = (
        "- id: viya-memory\n  config:\n    library: ~/记忆\n    softLimit: 600\n"
        "    hardLimit: 3\n    userFile: !!js dshHomePath('user.md')\n"
    )
    profile(account, "web", ["@deepseek-ai/dsh-base", "viya-memory"], patch)
    profile(account, "sdk", ["@deepseek-ai/dsh-base"], "[]")
    before = installation.home.settings_file.read_bytes()

    offer = installation.run("connect", "dsh").stdout
    assert "soft_limit = 600" in offer
    assert "both offer memory_save" in offer
    assert "userFile, hardLimit" in offer
    assert installation.home.settings_file.read_bytes() == before

    accepted = installation.run(*offer.split("To accept: cardkeep ")[1].splitlines()[0].split())
    settings = SettingsFile(installation.home.settings_file).current
    assert (settings.vault, settings.soft_limit) == (f"{account}/记忆", 600)
    assert settings.hard_limit == 4000
    assert "To accept" not in accepted.stdout
    assert "old memory plugin is still on" in installation.run("doctor").stdout


def test_doctors_advice_keeps_an_agent_on_its_own_vault(account, installation, tmp_path):
    vault = tmp_path / "Work notes"
    installation.json("connect", "cursor", "--vault", vault)
    (account / ".cursor/hooks.json").unlink()
    advice = installation.run("doctor").stdout.split("cursor: ")[1].splitlines()[1]
    assert shlex.split(advice) == ["Run:", "cardkeep", "connect", "cursor", "--vault", str(vault)]
    assert str(vault) in installation.run("connect", "cursor").stdout.split("as before")[1]


def test_each_place_that_dsh_reads_is_searched(account):
    row = "- insert:\n  - {id: mine, name: dsh-memory-vault, config: {searchLimit: 7}}\n"
    profile(account, "web", [], row + "- {id: mine, disabled: true}")
    (account / ".dsh/settings.yaml").write_text("simple-memory:\n  reminders: false\n")
    assert [(p.name, p.settings, p.clash) for p in find_old_plugins()] == [
        ("dsh-memory-vault", {"search_limit": 7}, None),
        ("dsh-simple-memory", {"reminders": False}, None),
    ]


def test_profiles_that_disagree_are_not_guessed_between(account, installation):
    for name, limit in (("web", 600), ("sdk", 700)):
        profile(account, name, [], f"- {{id: viya-memory, config: {{softLimit: {limit}}}}}")
    refused = installation.run("connect", "dsh", "--take-over", "viya-memory")
    assert "viya-memory:sdk, viya-memory:web" in refused.stderr
    installation.json("connect", "dsh", "--take-over", "viya-memory:web")
    assert SettingsFile(installation.home.settings_file).current.soft_limit == 600


def test_a_plugins_sync_is_not_taken_over_for_another_vault(account, installation):
    profile(account, "web", [], "- {id: dsh-memory-vault, config: {syncEnabled: true}}")
    installation.json("connect", "dsh", "--take-over", "dsh-memory-vault")
    assert not SettingsFile(installation.home.settings_file).current.sync_enabled


def checks(installation):
    done = installation.run("doctor", "--json")
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["ok"] else 1)
    return {check["name"]: check for check in report["checks"]}


@pytest.mark.parametrize("running", [False, True])
def test_doctor_passes_a_sound_installation(installation, running):
    (installation.vault / "Tea.md").write_text("Green.")
    installation.json("connect", "cursor")
    if running:
        installation.serve()
    found = checks(installation)
    assert {name for name, check in found.items() if check["state"] != "ok"} == {"cursor"}
    assert "never seen" in found["cursor"]["detail"]
    assert found["index"]["detail"].startswith("1 cards")
    assert ("answers at" in found["server"]["detail"]) == running


def test_doctor_fails_on_a_damaged_history(installation):
    installation.json("save", "Tea", "Green.")
    assert "history" not in checks(installation)
    next(installation.home.data.rglob("history.db")).write_bytes(b"not a database" * 100)
    assert checks(installation)["history"]["state"] == "failed"

    installation.json("save", "Coffee", "Black.")
    assert "a new one was begun" in checks(installation)["history"]["detail"]


def test_doctor_says_how_to_mend_each_fault(account, installation):
    installation.json("connect", "dsh")
    (account / ".dsh/cardkeep-bridge/index.mjs").unlink()
    (account / ".cursor").mkdir()
    (account / ".cursor/mcp.json").write_text("{")
    installation.vault.rmdir()
    found = checks(installation)
    assert [found[name]["state"] for name in ("vault", "dsh", "cursor")] == ["failed"] * 3
    assert "Choose a vault" in found["vault"]["mend"]

    installation.json(*found["dsh"]["mend"].split("cardkeep ")[1].split())
    installation.configure(soft_limit="many")
    found = checks(installation)
    assert found["dsh"]["state"] != "failed"
    assert "soft_limit" in found["settings"]["detail"]


@pytest.mark.parametrize("version", ["0.0.9", None])
def test_doctor_fails_on_a_server_of_another_version(installation, monkeypatch, version):
    monkeypatch.setattr("cardkeep.server.ipc.listener.__version__", version)
    listener = Listener(installation.home, "serve", lambda connection: None)
    listener.start()
    check = checks(installation)["server"]
    command = installation.run("stats")
    listener.stop()
    assert "Another version of Cardkeep is running" in command.stderr
    assert (check["state"], check["mend"]) == ("failed", "Quit Cardkeep and start it again.")
    assert (version or "an older version") in check["detail"]
