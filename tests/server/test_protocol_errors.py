"""The errors that MCP names are the same on stdio and HTTP. A tool's refusal is none of them."""

import io
import json
from contextlib import closing

import httpx2
import pytest

from cardkeep.limits import MAX_REQUEST_BYTES
from cardkeep.server.greeting import META_CAPABILITIES, META_VERSION
from cardkeep.server.ipc.connection import connect
from cardkeep.server.stdio_proxy import StdioProxy
from tests.support.messages import STATELESS, hello, line

STATS = {"name": "memory_stats"}
GONE = "cardkeep://card/Gone.md"


@pytest.fixture
def stdio(server, keeper):
    def ask(method, params):
        connection.write(line({"method": method, "params": params}))
        return connection.receive()

    with closing(connect(keeper.home, "pipe", vault="", id="test")) as connection:
        yield ask


@pytest.fixture
def http(server):
    def ask(method, params):
        headers = {"Authorization": f"Bearer {server.token}", "Content-Type": "application/json"}
        if "_meta" in params:
            headers |= {
                "MCP-Protocol-Version": params["_meta"].get(META_VERSION, "2026-07-28"),
                "MCP-Method": method,
                "MCP-Name": str(params.get("name") or params.get("uri")),
            }
        return client.post(
            server.url, content=line({"method": method, "params": params}), headers=headers
        ).json()

    with httpx2.Client(trust_env=False) as client:
        yield ask


@pytest.mark.parametrize("is_stateless", [False, True])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_faulty_requests(request, transport, is_stateless):
    ask, meta = request.getfixturevalue(transport), {"_meta": STATELESS} if is_stateless else {}
    if not is_stateless:
        ask(**hello(version="2025-11-25"))
    missing = -32602 if is_stateless else -32002

    for method, params, code in (
        ("tools/call", {"name": "no_such_tool"}, -32602),
        ("tools/call", {}, -32602),
        ("tools/call", STATS | {"arguments": "{}"}, -32602),
        ("tools/list", {"cursor": "7"}, -32602),
        ("prompts/get", {"name": "no_such_prompt"}, -32602),
        ("resources/read", {}, -32602),
        ("resources/read", {"uri": GONE}, missing),
        ("resources/read", {"uri": "cardkeep://elsewhere"}, missing),
        ("resources/subscribe", {"uri": GONE}, -32601),
        ("no/such", {}, -32601),
    ):
        assert ask(method, params | meta)["error"]["code"] == code, (method, params)
    assert ask("resources/read", {"uri": GONE} | meta)["error"]["data"] == {"uri": GONE}
    for arguments in ({"titel": "Gone"}, {"title": "Gone"}):
        call = {"name": "memory_read", "arguments": arguments}
        assert ask("tools/call", call | meta)["result"]["isError"]


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_faulty_metadata(request, transport):
    ask = request.getfixturevalue(transport)
    for method in ("tools/call", "tools/list", "server/discover"):
        for key in STATELESS:
            assert ask(method, STATS | {"_meta": {key: STATELESS[key]}})["error"]["code"] == -32602
        odd = STATELESS | {META_CAPABILITIES: "all"}
        assert ask(method, STATS | {"_meta": odd})["error"]["code"] == -32602
        error = ask(method, STATS | {"_meta": STATELESS | {META_VERSION: "2099-01-01"}})["error"]
        assert (error["code"], error["data"]["supported"]) == (-32022, ["2026-07-28"])
    assert ask("tools/list", {"_meta": STATELESS})["result"]["tools"]


def test_a_client_may_fall_back_on_the_handshake(stdio):
    assert stdio("tools/call", STATS)["error"]["code"] == -32602
    assert "error" in stdio("server/discover", {"_meta": STATELESS | {META_VERSION: "2099-01-01"}})
    assert "result" in stdio(**hello())
    assert not stdio("tools/call", STATS)["result"]["isError"]


@pytest.mark.parametrize(
    ("written", "id_"),
    [(b"7", 7), (b'"seven"', "seven"), (b"007", None), (b'"a\tb"', None), (b'"\xff"', None)],
)
def test_the_proxy_outlives_an_oversized_line(keeper, monkeypatch, capfd, written, id_):
    oversized = b'{"id": %s, "padding": "%s"}\n' % (written, b"x" * MAX_REQUEST_BYTES)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(oversized + b"next\n")))

    assert StdioProxy(keeper.home, "").run() == 0

    refusal, following = map(json.loads, capfd.readouterr().out.splitlines())
    assert refusal.get("id") == id_
    assert refusal["error"]["message"].startswith("too_long")
    assert "not JSON" in following["error"]["message"]
