"""Peers that freeze or stop reading, and slow ones that must not be taken for those."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from urllib.parse import urlsplit

import pytest

from cardkeep import app
from cardkeep.cli.asking import ask
from cardkeep.core.no_answer import NoAnswer
from cardkeep.server import commands, http
from cardkeep.server.ipc import connection as ipc
from cardkeep.server.ipc import owner
from cardkeep.server.ipc.connection import connect
from cardkeep.server.server import Server
from tests.support.messages import hello, line
from tests.support.systems import needs_signals
from tests.support.vaults import Refused, eventually

READ = {"method": "tools/call", "params": {"name": "memory_read", "arguments": {"title": "A"}}}
LIST = {"method": "tools/list", "params": {}}
HELLO = hello("deaf")
LONG = "apple pie " * 1500


def freeze(process):
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)


def post(url, token):
    address, body = urlsplit(url), line(READ)
    head = (
        f"POST /mcp HTTP/1.1\r\nHost: {address.netloc}\r\nAuthorization: Bearer {token}\r\n"
        "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
        f"Content-Length: {len(body)}\r\n\r\n"
    )
    return socket.create_connection((address.hostname, address.port)), head.encode() + body


def send_until_blocked(sock, data, most=64 << 20):
    """Send requests and read nothing. The server must stop taking them."""
    sock.settimeout(1)
    with pytest.raises(TimeoutError):  # noqa: PT012
        for _ in range(most // len(data)):
            sock.sendall(data)


def was_dropped(sock):
    with suppress(TimeoutError):
        try:
            sock.send(b" " * 65536)
        except ConnectionError:
            return True
    return False


@pytest.fixture
def server(keeper):
    keeper.write("A.md", LONG)
    server = Server(keeper.manager, "serve")
    server.start()
    eventually(lambda: server.url)
    yield server
    server.stop()


@needs_signals
def test_a_frozen_server_gives_everyone_an_error_and_serves_again_when_resumed(installation):
    server, agent = installation.serve(), installation.pipe()
    installation.env["QT_QPA_PLATFORM"] = "offscreen"
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": "one"})
    freeze(server)

    with ThreadPoolExecutor(7) as pool:
        call = pool.submit(agent.stats)
        hook = pool.submit(installation.run, "hook", stdin=event)
        new_agent = pool.submit(
            installation.run, "mcp", stdin=(line(HELLO) + line(READ, 2)).decode()
        )
        doctor = pool.submit(installation.run, "doctor")
        launches = list(
            pool.map(lambda words: installation.run(*words), [["stats"], ["serve"], []])
        )

    for done in launches:
        assert done.returncode == 1
        assert "io: Cardkeep is running, but has not answered for 10 seconds" in done.stderr
    with pytest.raises(Refused, match=r"^io: .* check whether the request took effect"):
        call.result()
    assert "has not answered" in new_agent.result().stdout.splitlines()[1]
    assert (hook.result().returncode, hook.result().stdout) == (0, "")
    assert doctor.result().returncode == 1
    assert "Resume or end its process" in doctor.result().stdout

    server.send_signal(signal.SIGCONT)
    assert agent.stats()["total"] == 0
    assert installation.endpoint()["pid"] == server.pid


@needs_signals
def test_a_server_that_freezes_during_a_command_gives_an_error(installation, monkeypatch):
    server = installation.serve()

    def connect_and_freeze(*arguments):
        connection = connect(*arguments)
        freeze(server)
        return connection

    monkeypatch.setattr("cardkeep.cli.asking.connect", connect_and_freeze)
    monkeypatch.setattr(ipc, "ANSWER_SECONDS", 0.5)
    with pytest.raises(NoAnswer, match="whether the request took effect"):
        ask(installation.home, "", "stats", {})


def slow_text(result, for_agent):
    time.sleep(2.5)
    return "At last."


def test_a_silent_command_is_waited_for_while_the_server_lives(server, keeper, monkeypatch):
    monkeypatch.setattr(ipc, "_STALL_SECONDS", 0.05)
    monkeypatch.setattr(ipc, "ANSWER_SECONDS", 1)
    monkeypatch.setattr(ipc, "DEAF_SECONDS", 1)
    monkeypatch.setattr(commands, "text_of", slow_text)
    assert ask(keeper.home, "", "stats", {})["text"] == "At last."


def test_an_owner_without_a_server_is_waited_for_only_while_it_shows_life(keeper, monkeypatch):
    monkeypatch.setattr(owner, "PATIENCE_SECONDS", 1)
    monkeypatch.setattr(owner, "_PULSE_SECONDS", 0.05)
    with ThreadPoolExecutor() as pool:
        with owner.showing_life(keeper.home):
            asking = pool.submit(ask, keeper.home, "", "stats", {})
            time.sleep(2.5)
            assert not asking.done()
        with pytest.raises(NoAnswer, match="Another process"):
            asking.result(30)
    with pytest.raises(NoAnswer, match="Another process"):
        app.serve(keeper.home, "", "", print, until_idle=False)


def test_a_silent_program_on_a_dead_servers_port_is_not_taken_for_cardkeep(installation):
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = {"port": other.getsockname()[1], "key": "k", "proof": "p"}
        installation.home.ipc_file.write_text(json.dumps(address))
        assert connect(installation.home, "look", 0.1) is None


@pytest.mark.parametrize("message", [READ, LIST], ids=["calls", "lists"])
def test_a_deaf_local_client_is_held_back_and_then_dropped(server, keeper, monkeypatch, message):
    monkeypatch.setattr(ipc, "DEAF_SECONDS", 5)
    with closing(connect(keeper.home, "pipe", vault="", id="deaf")) as deaf:
        deaf.write(line(HELLO))
        send_until_blocked(deaf.socket, b"".join(line(message, n) for n in range(100)))
        assert ask(keeper.home, "", "stats", {})["data"]["total"] == 1
        eventually(lambda: was_dropped(deaf.socket), 60)


def test_a_deaf_http_client_is_held_back_and_then_dropped(server, keeper, monkeypatch):
    monkeypatch.setattr(http, "DEAF_SECONDS", 5)
    deaf, request = post(server.url, server.token)
    other, _ = post(server.url, server.token)
    with deaf, other:
        send_until_blocked(deaf, request * 100, most=24 << 20)
        other.sendall(request)
        assert other.recv(12) == b"HTTP/1.1 200"
        eventually(lambda: was_dropped(deaf), 60)


def test_a_client_that_reads_late_gets_every_reply(server, keeper):
    with closing(connect(keeper.home, "pipe", vault="", id="late")) as late:
        late.write(line(HELLO, 0) + b"".join(line(READ, n) for n in range(1, 400)))
        time.sleep(3)
        assert {late.receive()["id"] for _ in range(400)} == set(range(400))


@needs_signals
def test_deaf_clients_neither_block_others_nor_keep_the_server_from_stopping(installation):
    (installation.vault / "A.md").write_text(LONG)
    server, endpoint = installation.serve(), installation.endpoint()
    proxy = installation.start("mcp", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    proxy.stdin.write(line(HELLO) + b"".join(line(READ, n) for n in range(2, 500)))
    proxy.stdin.flush()
    web, request = post(endpoint["url"], endpoint["token"])
    web.sendall(request * 300)
    deaf = [connect(installation.home, "pipe", vault="", id=str(n)) for n in range(8)]
    for each in deaf:
        each.write(line(HELLO) + b"".join(line(LIST, n) for n in range(2, 600)))
    time.sleep(6)

    assert installation.pipe().request("tools/list", {})["result"]["tools"]
    server.terminate()
    assert server.wait(60) == 0
    for each in (web, *deaf):
        each.close()


def test_a_proxy_whose_agent_sends_on_without_reading_exits(server, keeper, monkeypatch):
    monkeypatch.setattr(ipc, "DEAF_SECONDS", 1)
    script = (
        "from cardkeep.server import stdio_relay; stdio_relay.DEAF_SECONDS = 1\n"
        "from cardkeep.cli.main import main; main()"
    )
    command = [sys.executable, "-c", script, "mcp", "--home", keeper.home.data]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as proxy:
        with suppress(OSError):
            proxy.stdin.write(line(HELLO))
            for n in range(500_000):
                proxy.stdin.write(line(READ, n))
        assert proxy.wait(30) == 1
        assert b"the client has read no reply" in proxy.stderr.read()
