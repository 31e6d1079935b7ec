import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from cardkeep.clients import agents, jsonc
from cardkeep.clients.dsh import load_yaml
from cardkeep.core.hosts import HOSTS
from cardkeep.errors import Invalid, Unreadable
from tests.support.processes import Piped
from tests.support.vaults import eventually, snapshot

IDS = [id_ for id_ in HOSTS if id_ != "cherry-studio"]
JSONC = """\
// keep 1
{
\t"servers": {
\t\t/* keep 2 */
\t\t"other": { "url": "http://localhost/a//b", "args": ["keep 3,]"], }, // keep 4
\t},
\t"inputs": [] // keep 5
}
"""
HOOKS = '{"hooks": {"SessionStart": [{"hooks": [{"command": "keep 1 hook"}]}]}, "x": "keep 2"}'
FILES = [
    ("vscode", JSONC),
    ("cursor", '{"mcpServers":{"other":{"command":"keep 1"}},"big":1e400}'),
    ("cursor", '{\n  "mcpServers": {\n    // keep 1\n  }\n}\n'),
    ("cursor", '{"mcpServers": null}'),
    ("claude-desktop", ""),
    ("claude-desktop", "// keep 1"),
    ("claude-code", HOOKS),
    (
        "codex",
        '# keep 1\nmodel = "x"\n\n[mcp_servers.other] # keep 2\ncommand = "y"\n\n[tui]\na = 1',
    ),
    ("codex", 'mcp_servers = { other = { command = "keep 1" } }\n'),
    ("codex", 'mcp_servers.other.command = "keep 1"\n[tui]\n'),
    ("dsh", "# keep 1\n[]\n"),
    ("dsh", "# keep 1"),
    ("dsh", '[{"id": "keep 1"},\n] # keep 2\n'),
    ("dsh", "---\n  - id: 甲😀 # keep 1\n    config: {a: !!js f('keep 2')}\n  # keep 3\n...\n"),
]


def state(home, id_):
    return next(agent for agent in agents.list_agents(home) if agent.id == id_)


def save(home, id_, data):
    path = Path(state(home, id_).files[-1 if id_ == "claude-code" else 0])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def parsed(path, encoding="utf-8"):
    load = {".toml": tomllib.loads, ".yml": load_yaml, ".json": jsonc.load}[path.suffix]
    return load(path.read_text(encoding))


@pytest.mark.parametrize("id_", IDS)
def test_connect_twice_and_disconnect(home, account, id_):
    assert not state(home, id_).installed
    assert agents.connect(home, id_).changed
    connected = snapshot(account)
    assert not agents.connect(home, id_).changed
    assert snapshot(account) == connected
    assert [a.id for a in agents.list_agents(home) if a.connected and not a.outdated] == [id_]

    agents.disconnect(home, id_)
    assert not state(home, id_).connected
    assert not agents.disconnect(home, id_).changed
    assert not [p for p, data in snapshot(account).items() if data and "backup" not in p]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
@pytest.mark.parametrize(("id_", "text"), FILES)
def test_everything_else_in_the_file_stays(home, id_, text, encoding, line_end):
    original = text.replace("\n", line_end).encode(encoding)
    path = save(home, id_, original)
    path.chmod(0o640)
    mode = path.stat().st_mode
    (backup,) = map(Path, agents.connect(home, id_).backups)

    assert backup.read_bytes() == original
    assert "cardkeep" in str(parsed(path, encoding))
    remaining = iter(path.read_bytes())
    assert all(byte in remaining for byte in original.replace(b"null", b""))
    assert path.stat().st_mode == mode
    connected = path.read_bytes()
    agents.disconnect(home, id_)
    assert path.read_bytes() == original

    # Without the backup's help, as when the agent has saved the file since.
    path.write_bytes(connected)
    backup.write_bytes(b"")
    agents.disconnect(home, id_)
    assert "cardkeep" not in str(parsed(path, encoding))
    assert re.findall(r"keep \d", path.read_text(encoding)) == re.findall(r"keep \d", text)


@pytest.mark.parametrize(
    ("id_", "later"),
    [("codex", "\n# keep 1\n[tui]\na = 1\n"), ("dsh", "# keep 1\n- id: a\n  disabled: true\n")],
)
def test_what_was_added_after_our_entry_survives_it(home, id_, later):
    path = Path(agents.connect(home, id_).changed[0])
    path.write_text(path.read_text("utf-8") + later, "utf-8")
    agents.disconnect(home, id_)
    assert path.read_text("utf-8").strip() == later.strip()


@pytest.mark.parametrize(
    ("id_", "data"),
    [
        ("cursor", b'{"mcpServers": {"a": "hunter2" "b"}}'),
        ("cursor", b'{"mcpServers": []}'),
        ("cursor", b"[]"),
        ("cursor", b"{} /* open"),
        ("cursor", b"[" * 100_000),
        ("vscode", '{"a": "中文"}'.encode("gbk")),
        ("claude-code", b'{"hooks": {"SessionStart": {}}}'),
        ("codex", b"token = hunter2"),
        ("codex", b"mcp_servers = 1"),
        ("dsh", b"[]\n- id: hunter2"),
        ("dsh", b"id: a"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_does_not_parse_is_refused_and_nothing_changes(home, account, id_, data):
    path = save(home, id_, data)
    before = snapshot(account)
    with pytest.raises(Unreadable, match=re.escape(path.name)) as refusal:
        agents.connect(home, id_)
    assert "hunter2" not in str(refusal.value)
    assert snapshot(account) == before


@pytest.mark.parametrize("id_", IDS)
def test_a_moved_installation_is_noticed_and_mended(home, monkeypatch, id_):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", str(Path("/old place/python")))
        agents.connect(home, id_)
    assert state(home, id_).outdated
    changed = agents.connect(home, id_, vault=str(home.data)).changed
    assert not state(home, id_).outdated
    assert not any(b"old place" in Path(p).read_bytes() for p in changed if Path(p).is_file())


def test_the_users_own_additions_to_our_entry_stay(home):
    entry = {"command": "old", "env": {"LANG": "C"}, "autoApprove": ["memory_read"]}
    path = save(home, "cursor", json.dumps({"mcpServers": {"cardkeep": entry}}).encode())
    agents.connect(home, "cursor")
    now = parsed(path)["mcpServers"]["cardkeep"]
    assert (now["command"], now["autoApprove"]) == (sys.executable, ["memory_read"])
    assert now["env"] == {"LANG": "C", "CARDKEEP_HOME": str(home.data)}


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_a_file_linked_from_dotfiles_stays_a_link(home, account):
    path = save(home, "cursor", b"{}")
    path.symlink_to(path.rename(account / "dotfile.json"))
    agents.connect(home, "cursor")
    assert "mcpServers" in parsed(account / "dotfile.json")
    assert path.is_symlink()


def test_the_written_command_works_and_the_agent_is_seen(home, installation):
    path = Path(agents.connect(home, "codex").changed[0])
    server = parsed(path)["mcp_servers"]["cardkeep"]
    assert server.items() > json.loads(agents.snippet(home))["mcpServers"]["cardkeep"].items()
    assert state(home, "codex").last_seen is None
    env = installation.env | {"CARDKEEP_HOME": ""} | server["env"]
    command, pipes = [server["command"], *server["args"]], subprocess.PIPE
    with subprocess.Popen(command, env=env, stdin=pipes, stdout=pipes) as process:
        agent = Piped(process, "codex-mcp-client")
        eventually(lambda: state(home, "codex").last_seen)
        stored = (home.data / "seen.json").stat().st_mtime_ns
        assert [agent.stats()["total"] for _ in range(20)] == [0] * 20
        assert (home.data / "seen.json").stat().st_mtime_ns == stored
    installation.pipe(name="Kettle")
    assert list(eventually(lambda: agents.other_agents(home))) == ["Kettle"]


def test_an_unknown_agent_is_refused_with_the_choices(home):
    with pytest.raises(Invalid, match="claude-code, claude-desktop"):
        agents.connect(home, "claude")


def test_an_http_entry_with_a_table_further_down_gives_way(home):
    text = (
        '[mcp_servers.cardkeep]\nurl = "http://127.0.0.1:1/mcp"\n# keep 1\n[tui]\na = 1\n'
        '[mcp_servers.cardkeep.http_headers]\nAuthorization = "Bearer old"\n'
    )
    path = save(home, "codex", text.encode())

    agents.connect(home, "codex")

    written = tomllib.loads(path.read_text(encoding="utf-8"))
    assert not {"url", "http_headers"} & written["mcp_servers"]["cardkeep"].keys()
    assert state(home, "codex").connected
    assert written["tui"] == {"a": 1}
    assert "# keep 1" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("value", ["!!bool maybe", "!!timestamp soon", "2026-13-45"])
def test_another_plugins_odd_value_is_left_to_dsh(home, value):
    row = f"- id: other\n  config: {{since: {value}}}\n"
    path = save(home, "dsh", row.encode())

    agents.connect(home, "dsh")

    assert path.read_text(encoding="utf-8").startswith(row)
    assert state(home, "dsh").connected
