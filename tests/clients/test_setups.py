"""What each agent needs beyond the server's entry: hooks, permissions, trust and upgrades."""

import base64
import json
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from cardkeep.clients import agents, jsonc
from cardkeep.clients.hooks import JsonHooks
from cardkeep.clients.launch import shell_line
from cardkeep.clients.trust import codex_waits
from cardkeep.system.home import Home, own_command

HOOKS = {
    "claude-code": (".claude/settings.json", "SessionStart UserPromptSubmit SubagentStart"),
    "codex": (".codex/hooks.json", "SessionStart UserPromptSubmit SubagentStart"),
    "qwen-code": (".qwen/settings.json", "SessionStart UserPromptSubmit SubagentStart"),
    "gemini-cli": (".gemini/settings.json", "SessionStart BeforeAgent PreCompress BeforeTool"),
    "cursor": (".cursor/hooks.json", "sessionStart beforeSubmitPrompt subagentStart preCompact"),
    "vscode": (
        ".copilot/hooks/cardkeep.json",
        "SessionStart UserPromptSubmit SubagentStart PreCompact",
    ),
}
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2), "utf-8")
    return path


def got(path):
    return jsonc.load(path.read_text("utf-8"))


@posix
@pytest.mark.parametrize("id_", HOOKS)
def test_each_hook_gets_its_words_whatever_the_paths_hold(account, tmp_path, monkeypatch, id_):
    odd = tmp_path / '小安\'s "own" $HOME `x`'
    program = put(odd / "python", '#!/bin/sh\nprintf "%s\\n" "$@"\n')
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))
    monkeypatch.setenv("CARDKEEP_HOME", str(odd))
    agents.connect(Home.from_environment(), id_, str(odd))

    file, events = HOOKS[id_]
    table = got(account / file)["hooks"]
    assert list(table) == events.split()
    for (item,) in table.values():
        (hook,) = item.get("hooks", [item])
        assert ("args" in hook) == (id_ == "claude-code")
        words = [hook["command"], *hook["args"]] if "args" in hook else hook["command"]
        printed = subprocess.check_output(words, shell="args" not in hook, encoding="utf-8")
        meant = ["hook", "--vault", str(odd), "--client", id_, "--home", str(odd)]
        assert printed.splitlines()[3:] == meant


def test_on_windows_a_hook_is_quoted_for_powershell_and_still_recognised(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    line = shell_line(["C:\\Ann's $x\u2019\\cardkeep.exe", "hook"])
    assert line == "& 'C:\\Ann''s $x\u2019\u2019\\cardkeep.exe' 'hook'"
    text = json.dumps({"hooks": {"Start": [{"hooks": [{"command": line}]}]}})
    assert JsonHooks(Path(), ("Start",), {"command": "new"}).remove(text) == '{"hooks": {}}'


def test_a_connection_of_the_first_release_is_upgraded_without_doubles(home, account):
    program, *arguments = own_command()
    server = {"type": "stdio", "command": program, "args": [*arguments, "mcp", "--vault", "/v"]}
    old = {"type": "command", "command": shlex.join([*own_command(), "hook"]), "timeout": 10}
    theirs = {"type": "command", "command": "say hello"}
    hooks = {"SessionStart": [{"hooks": [theirs, old]}], "UserPromptSubmit": [{"hooks": [old]}] * 2}
    usual = put(account / ".claude.json", {"mcpServers": {"cardkeep": server}})
    older = put(account / ".claude/.config.json", {})
    settings = put(account / ".claude/settings.json", {"hooks": hooks})
    before = agents.find_agent(home, "claude-code")
    assert (before.outdated, before.vault) == (True, "/v")

    agents.connect(home, "claude-code", before.vault)

    assert not agents.find_agent(home, "claude-code").outdated
    assert got(older)["mcpServers"]["cardkeep"]["alwaysLoad"] is True
    assert got(usual) == {"mcpServers": {}}
    commands = {
        event: [hook["command"] for group in groups for hook in group["hooks"]]
        for event, groups in got(settings)["hooks"].items()
    }
    assert commands == {
        "SessionStart": ["say hello", program],
        "UserPromptSubmit": [program],
        "SubagentStart": [program],
    }


@pytest.mark.parametrize(
    "theirs",
    [
        {},
        {"hooks": {}, "permissions": {"allow": []}, "autoMemoryEnabled": True},
        {"permissions": {"allow": ["Bash(ls)", "mcp__cardkeep__memory_read"], "deny": ["Web"]}},
        {"autoMemoryEnabled": False, "permissions": None},
    ],
)
def test_disconnecting_takes_out_only_what_connecting_put_in(home, account, theirs):
    settings = put(account / ".claude/settings.json", theirs)
    agents.connect(home, "claude-code")
    assert got(settings).get("autoMemoryEnabled") == theirs.get("autoMemoryEnabled")
    agents.connect(home, "claude-code", memory_off=True)
    now = got(settings)
    assert now["autoMemoryEnabled"] is False
    assert now["permissions"]["allow"].count("mcp__cardkeep__memory_read") == 1
    assert "mcp__cardkeep__memory_forget" not in now["permissions"]["allow"]
    put(settings, now | {"theme": "dark"})

    agents.disconnect(home, "claude-code")

    assert got(settings) == theirs | {"theme": "dark"}


def test_hooks_that_the_person_split_by_matcher_all_stay(home, account):
    groups = [{"matcher": m, "hooks": [{"command": "cardkeep hook"}]} for m in ("startup", "clear")]
    settings = put(account / ".claude/settings.json", {"hooks": {"SessionStart": groups}})
    agents.connect(home, "claude-code")
    now = got(settings)["hooks"]["SessionStart"]
    assert [group["matcher"] for group in now if "args" in group["hooks"][0]] == [
        "startup",
        "clear",
    ]


def test_a_host_that_drops_a_hooks_arguments_opens_no_window(installation):
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "Hello"}).encode()
    done = subprocess.run(
        own_command(), env=installation.env, input=event, capture_output=True, timeout=30
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_permission_that_the_person_took_back_is_no_fault(home, account):
    agents.connect(home, "claude-code")
    settings = account / ".claude/settings.json"
    put(settings, got(settings) | {"permissions": {}})
    assert not agents.find_agent(home, "claude-code").outdated


def test_qwen_code_may_only_read_and_save(home, account):
    theirs = {"permissions": {"allow": ["theirs"]}}
    settings = put(account / ".qwen/settings.json", theirs)
    agents.connect(home, "qwen-code")
    now = got(settings)
    allowed = {name.rpartition("_")[2] for name in now["permissions"]["allow"]}
    assert {"theirs", "read", "save"} < allowed
    assert "forget" not in allowed
    assert "trust" not in now["mcpServers"]["cardkeep"]
    put(settings, now | {"theme": "dark"})
    agents.disconnect(home, "qwen-code")
    assert got(settings) == theirs | {"theme": "dark"}


def test_gemini_clis_policy_keeps_the_persons_edit_until_it_is_disconnected(home, account):
    policy = account / ".gemini/policies/cardkeep.toml"
    for _ in ("the first time", "over a backup"):
        agents.connect(home, "gemini-cli")
        put(policy, policy.read_text("utf-8").replace('"allow"', '"ask_user"'))
        assert not agents.connect(home, "gemini-cli").changed
        agents.disconnect(home, "gemini-cli")
        assert not policy.exists()
        assert not agents.find_agent(home, "gemini-cli").connected


def test_codex_keeps_what_the_person_set(home, account):
    config = put(
        account / ".codex/config.toml",
        '[mcp_servers.cardkeep]\ncommand = "old"\nenv_vars = ["MINE"]\n'
        'default_tools_approval_mode = "prompt"\n[mcp_servers.cardkeep.env]\nA = "b"\n'
        '[mcp_servers.cardkeep.tools.memory_save]\napproval_mode = "approve"\n',
    )
    agents.connect(home, "codex")
    entry = tomllib.loads(config.read_text("utf-8"))["mcp_servers"]["cardkeep"]
    assert (entry["default_tools_approval_mode"], entry["env"]["A"]) == ("prompt", "b")
    modes = {tool: table["approval_mode"] for tool, table in entry["tools"].items()}
    assert modes == {"memory_save": "approve", "memory_forget": "prompt"}
    assert {"MINE", "DISPLAY", "SSH_AUTH_SOCK"} < set(entry["env_vars"])
    assert entry["omit_tools_from"] == ["deferred"]
    assert "trusted_hash" not in config.read_text("utf-8")
    assert "/hooks" in str(agents.find_agent(home, "codex").waiting)


def test_codexs_trust_holds_for_the_hook_that_was_trusted(tmp_path):
    hook = {"type": "command", "command": "echo 中", "timeout": 10, "additionalContextLimit": 8000}
    hooks = JsonHooks(tmp_path / "hooks.json", ("SessionStart",), hook)
    put(hooks.path, hooks.add(""))
    # What `hooks/list` of Codex 0.177.4 gives as this hook's hash.
    digest = "sha256:d9a5c91c598a8fbb6bb0d268c9ffe54038e043959e670171f7abea6946b4ad24"
    state = f"[hooks.state.'{hooks.path}:session_start:0:0']\ntrusted_hash = '{digest}'\n"
    config = tmp_path / "config.toml"

    assert codex_waits(hooks, put(config, state)) is None
    assert codex_waits(hooks, put(config, state + "enabled = false"))
    put(hooks.path, hooks.path.read_text("utf-8").replace("8000", "9000"))
    assert codex_waits(hooks, put(config, state))


def test_gemini_clis_untrusted_folders_are_named(home, account):
    def waiting(cwd=""):
        return str(agents.find_agent(home, "gemini-cli", str(cwd)).waiting or "")

    agents.connect(home, "gemini-cli")
    assert "you have trusted none" in waiting()
    rules = {"code/app": "TRUST_PARENT", "code/theirs": "DO_NOT_TRUST"}
    put(account / ".gemini/trustedFolders.json", {str(account / f): r for f, r in rules.items()})
    assert waiting() == waiting(account / "code/other") == ""
    assert "theirs" in waiting(account / "code/theirs/src")
    assert str(account) in waiting(account)
    settings = account / ".gemini/settings.json"
    put(settings, got(settings) | {"security": {"folderTrust": {"enabled": False}}})
    assert waiting(account) == ""


@pytest.mark.parametrize(
    ("id_", "off"),
    [
        ("claude-code", {"disableAllHooks": True}),
        ("qwen-code", {"disableAllHooks": True}),
        ("gemini-cli", {"hooksConfig": {"enabled": False}}),
    ],
)
def test_hooks_that_are_switched_off_are_reported_and_left_off(home, account, id_, off):
    put(account / ".gemini/trustedFolders.json", {str(account): "TRUST_FOLDER"})
    agents.connect(home, id_)
    assert not agents.find_agent(home, id_).waiting
    settings = account / HOOKS[id_][0]
    put(settings, got(settings) | off)
    assert not agents.connect(home, id_).changed
    assert "switched off" in str(agents.find_agent(home, id_).waiting)


def test_opencode_gets_one_entry_of_its_own_form_and_keeps_other_plugins(home, account):
    folder = account / ".config/opencode"
    commented = put(folder / "opencode.jsonc", "// mine\n{}\n")
    theirs = put(folder / "plugins/theirs.js", "")
    agents.connect(home, "opencode", "/v")
    assert got(commented)["mcp"]["cardkeep"] == {
        "type": "local",
        "command": [*own_command(), "mcp", "--vault", "/v"],
        "environment": {"CARDKEEP_HOME": str(home.data)},
    }
    assert agents.find_agent(home, "opencode").vault == "/v"

    plain = put(folder / "opencode.json", {})
    agents.connect(home, "opencode")
    assert (list(got(plain)["mcp"]), got(commented)["mcp"]) == (["cardkeep"], {})
    agents.disconnect(home, "opencode")
    assert commented.read_text("utf-8").startswith("// mine\n")
    assert (got(commented), list(theirs.parent.iterdir())) == ({}, [theirs])


def test_cline_is_connected_wherever_it_is_installed(home, account):
    editor = Path(agents.find_agent(home, "vscode").files[0]).parent
    (extension := editor / "globalStorage/saoudrizwan.claude-dev").mkdir(parents=True)
    file = "settings/cline_mcp_settings.json"
    assert agents.connect(home, "cline").changed == [str(extension / file)]
    (account / ".cline").mkdir()
    assert agents.connect(home, "cline").changed == [str(account / ".cline/data" / file)]


@posix
def test_trae_gets_a_command_without_a_space(home, tmp_path, monkeypatch):
    program = put(tmp_path / "My Apps/python", '#!/bin/sh\necho "$@"\n')
    program.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(program))
    server = got(Path(agents.connect(home, "trae").changed[0]))["mcpServers"]["cardkeep"]
    printed = subprocess.check_output([*server["command"].split(), *server["args"]])
    assert printed.endswith(b"cardkeep mcp\n")


def test_cherry_studio_gets_a_link(installation):
    link = urlsplit(installation.run("connect", "cherry-studio").stdout.split()[-1])
    assert link[:3] == ("cherrystudio", "mcp", "/install")
    servers = base64.b64decode(parse_qs(link.query)["servers"][0], validate=True)
    assert json.loads(servers) == json.loads(installation.run("connect", "other").stdout)
