"""The server and the pipe as processes: who gets in, and what bad input meets."""

import json
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import psutil
import pytest

from cardkeep.server.server import Server
from cardkeep.system.home import own_command
from tests.support.messages import hello
from tests.support.systems import needs_modes, needs_signals
from tests.support.vaults import Refused, eventually

CALL = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "memory_stats"}}
NOT_FOR_A_FIRST_ANSWER = (
    *("mcp", "pydantic", "uvicorn", "asyncio", "PySide6", "yaml", "rapidfuzz"),
    *("cardkeep.sync.run", "cardkeep.importing.planning", "cardkeep.transcripts.readers"),
)


def post(endpoint, body=CALL, **headers):
    headers = {
        "Authorization": f"Bearer {endpoint['token']}",
        "Accept": "application/json, text/event-stream",
        **headers,
    }
    return httpx2.post(endpoint["url"], json=body, headers=headers, trust_env=False, timeout=60)


@needs_modes
def test_http_needs_the_token_and_a_local_host_and_origin(installation):
    installation.serve()
    endpoint = installation.endpoint()

    assert endpoint["url"].startswith("http://127.0.0.1:")
    assert stat.S_IMODE(installation.home.endpoint_file.stat().st_mode) == 0o600
    assert post(endpoint).json()["result"]["structuredContent"]["total"] == 0
    assert post(endpoint, Authorization="Bearer wrong").status_code == 401
    assert post(endpoint, Host="evil.example").status_code == 421
    assert post(endpoint, Origin="https://evil.example").status_code == 403


@needs_signals
def test_the_token_outlives_restarts_and_does_not_open_the_private_line(installation):
    server = installation.serve()
    token = installation.endpoint()["token"]
    server.terminate()
    assert (server.wait(), installation.endpoint()) == (0, {})
    installation.serve()
    assert installation.endpoint()["token"] == token

    port = json.loads(installation.home.ipc_file.read_text())["port"]
    with socket.create_connection(("127.0.0.1", port)) as line:
        line.sendall(json.dumps({"key": token, "role": "command"}).encode() + b"\n")
        assert line.recv(100) == b""
    undo = CALL | {"params": {"name": "Undo"}}
    assert post(installation.endpoint(), undo).json()["error"]["code"] == -32602


def test_a_taken_port_gives_a_notice_and_a_new_port_applies_at_once(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        installation.configure(port=port)
        server = installation.serve(stderr=subprocess.PIPE, text=True)
        assert f"Port {port} is taken" in server.stderr.readline()
    first = installation.endpoint()["url"]

    installation.configure(port=0)

    eventually(lambda: installation.endpoint()["url"] != first)
    assert post(installation.endpoint()).status_code == 200


def test_serve_imports_no_qt_and_the_pipe_next_to_nothing(installation):
    installation.env["PYTHONPROFILEIMPORTTIME"] = "1"
    with (installation.home.logs / "imports").open("w+") as imports:
        installation.serve(stderr=imports)
        imports.seek(0)
        assert "PySide6" not in imports.read()
    imported = installation.run("mcp").stderr
    assert "cardkeep.server.stdio_proxy" in imported
    assert not any(name in imported for name in ("msgspec", "pydantic", "asyncio", "tantivy"))


def test_a_second_server_is_refused(installation):
    installation.serve()
    second = installation.run("serve")
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert "already running" in second.stderr


def test_pipes_share_one_server_that_leaves_after_the_last(installation):
    with ThreadPoolExecutor() as pool:
        pipes = list(pool.map(lambda _: installation.pipe(), range(3)))
    pipes[0].save(title="Shared", content="One.")
    assert pipes[2].found("one") == ["03-Knowledge/Shared.md"]
    eventually(installation.endpoint)

    for pipe in pipes:
        pipe.process.stdin.close()
        assert pipe.process.wait() == 0

    eventually(lambda: not installation.endpoint())


def test_serve_takes_over_from_a_pipes_server(installation):
    pipe = installation.pipe()
    pipe.save(title="Kept", content="One.")
    installation.serve()
    assert pipe.found("one") == ["03-Knowledge/Kept.md"]


def test_a_named_vault_never_gets_answers_from_another(installation, tmp_path):
    (installation.vault / "Ours.md").write_text("word")
    (tmp_path / "other").mkdir()
    (tmp_path / "other/Theirs.md").write_text("word")

    named = installation.pipe("--vault", tmp_path / "other")

    assert named.found("word") == ["Theirs.md"]
    assert installation.pipe().found("word") == ["Ours.md"]
    assert installation.json("search", "word")["results"][0]["path"] == "Ours.md"
    with pytest.raises(Refused, match=r"^no_vault"):
        installation.pipe("--vault", tmp_path / "typo").stats()


def test_without_a_vault_or_with_broken_settings_the_agent_is_told(installation):
    installation.home.settings_file.write_text("port = 0\nsoft_limit = 'many'")
    pipe = installation.pipe()
    with pytest.raises(Refused, match=r"^invalid: .*soft_limit"):
        pipe.stats()
    installation.configure(vault="")
    with pytest.raises(Refused, match=r"^no_vault"):
        pipe.stats()
    installation.configure()
    assert pipe.stats()["total"] == 0


def test_bad_requests_are_answered_and_the_pipe_goes_on(installation):
    installation.serve()
    pipe = installation.pipe()

    for line, code in (
        (b"{oops", -32700),
        (b"[]", -32600),
        (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600),
        (b'{"id":4,"method":"tools/call","params":{"name":"memory_stats"}}', -32600),
        (b'{"jsonrpc":"2.0","id":5,"method":"tools/call","params":[]}', -32602),
        (b'\xef\xbb\xbf{"jsonrpc":"2.0","id":6,"method":"no/such"}', -32601),
        (b'{"jsonrpc":"2.0","id":7,"method":5}', -32600),
        (b'{"jsonrpc":"2.0","id":8,"method":"no/such"}', -32601),
    ):
        pipe.send_line(line)
        assert pipe.receive()["error"]["code"] == code
    with pytest.raises(Refused, match=r"^too_long: .*4 MiB"):
        pipe.save(title="Big", content="x" * 5_000_000)
    with pytest.raises(Refused, match=r"^invalid: .*surrogate"):
        pipe.save(title="Half an emoji", content="\ud83d")
    assert pipe.stats()["total"] == 0


def test_requests_piped_in_from_a_file_are_answered_in_order(installation):
    save = {"name": "memory_save", "arguments": {"title": "A", "content": "B"}}
    lines = map(json.dumps, [CALL | hello(), CALL | {"id": 0, "params": save}, CALL])
    done = subprocess.run(
        [*own_command(), "mcp"],
        input="\n".join(lines),
        env=installation.env,
        capture_output=True,
        text=True,
    )
    assert json.loads(done.stdout.splitlines()[2])["result"]["structuredContent"]["total"] == 1


def test_a_new_token_shuts_the_old_one_out_at_once(keeper):
    server = Server(keeper.manager, "serve")
    server.start()
    try:
        eventually(keeper.home.endpoint_file.exists, 60)
        old = json.loads(keeper.home.endpoint_file.read_bytes())
        server.reset_token()
        new = json.loads(keeper.home.endpoint_file.read_bytes())
        assert (post(old).status_code, post(new).status_code) == (401, 200)
    finally:
        server.stop()


def test_a_pipe_is_served_without_the_sdk_until_http_is_used(installation, tmp_path):
    (installation.vault / "Tea.md").write_text("green")
    installation.json("stats")  # The index is warm.
    installation.env["PYTHONPROFILEIMPORTTIME"] = "1"
    with (report := tmp_path / "imports.txt").open("w") as file:
        installation.serve(stderr=file)
    del installation.env["PYTHONPROFILEIMPORTTIME"]

    def imported():
        return {row.rpartition("|")[2].strip() for row in report.read_text().splitlines()}

    agent = installation.pipe()
    assert agent.request("tools/list", {})["result"]["tools"]
    assert agent.search(query="green")["total"] == 1
    assert imported().isdisjoint(NOT_FOR_A_FIRST_ANSWER)
    assert post(installation.endpoint()).json()["result"]["structuredContent"]["total"] == 1
    assert {"mcp", "uvicorn"} <= imported()


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display.")
def test_an_app_that_dies_at_its_start_gives_way_to_a_headless_server(installation):
    installation.env |= {"DISPLAY": "unused", "QT_QPA_PLATFORM": "no-such-platform"}
    agent = installation.pipe()
    app = psutil.Process(eventually(installation.endpoint, 60)["pid"])
    eventually(lambda: not app.is_running() or app.status() == psutil.STATUS_ZOMBIE, 60)

    eventually(lambda: not agent.result("memory_stats", {})["isError"], 60)

    assert "--until-idle" in psutil.Process(installation.endpoint()["pid"]).cmdline()
