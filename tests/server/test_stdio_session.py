"""A call on stdio is answered whatever goes wrong."""

import pytest

from cardkeep.server import calls, replies
from cardkeep.server.ipc.connection import connect
from tests.support.messages import STATELESS


@pytest.fixture
def connection(server, keeper):
    connection = connect(keeper.home, "pipe", vault="", id="test")
    connection.socket.settimeout(30)
    yield connection
    connection.close()


def send(connection, id_, method="tools/call", **params):
    connection.send(
        {"jsonrpc": "2.0", "id": id_, "method": method, "params": params | {"_meta": STATELESS}}
    )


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
