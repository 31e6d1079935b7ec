"""Every call on stdio is answered once, unless it is cancelled."""

import threading

import pytest

from cardkeep.server import calls, replies
from cardkeep.server.ipc.connection import connect
from cardkeep.server.server import Server
from tests.support.vaults import eventually


@pytest.fixture
def connection(keeper):
    server = Server(keeper.manager, "serve")
    server.start()
    connection = connect(keeper.home, "pipe", vault="", id="test")
    connection.socket.settimeout(30)
    yield connection
    connection.close()
    server.stop()


def send(connection, id_, method="tools/call", **params):
    connection.send({"jsonrpc": "2.0", "id": id_, "method": method, "params": params})


@pytest.mark.parametrize("broken", ["encoding", "naming the caller"])
def test_a_call_that_fails_unexpectedly_is_answered_and_logged(
    connection, monkeypatch, caplog, broken
):
    if broken == "encoding":
        monkeypatch.setattr(replies, "advice_and_text", lambda result: ([], "\ud800"))
    else:
        monkeypatch.setattr(calls.Caller, "actor", lambda *_: 1 / 0)

    send(connection, 1, name="memory_stats")

    result = connection.receive()["result"]
    assert result["isError"]
    assert result["content"][0]["text"].startswith("io: Cardkeep hit an unexpected error")
    assert caplog.records[-1].exc_info


def test_a_cancelled_call_gets_no_reply(connection, keeper, monkeypatch):
    release, call_tool = threading.Event(), calls.Caller.call_tool
    ended = []

    def slow(caller, actor, name, arguments):
        if name == "memory_search":
            release.wait()
        ended.append(name)
        return call_tool(caller, actor, name, arguments)

    monkeypatch.setattr(calls.Caller, "call_tool", slow)
    send(connection, 1, name="memory_search", arguments={"query": "x"})
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
    connection.send(cancel)
    send(connection, 2, name="memory_stats")
    assert connection.receive()["id"] == 2
    release.set()
    eventually(lambda: "memory_search" in ended)

    connection.socket.shutdown(1)

    assert list(connection.lines) == [b'{"goodbye":true}\n']
