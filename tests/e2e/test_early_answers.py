"""`cardkeep mcp` answers the handshake and lists the tools by itself, as the SDK would."""

import json
import subprocess
import sys
from contextlib import closing

import pytest
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from cardkeep.core.owner import owner_lock
from cardkeep.server.early_answers import TOOLS_FILE, EarlyAnswers
from cardkeep.server.ipc.connection import connect
from cardkeep.server.server import Server
from cardkeep.server.tools import listings
from cardkeep.system.resource_files import resource
from tests.support.messages import STATELESS, hello, line
from tests.support.vaults import SAMPLES, copy_vault

LIST = {"method": "tools/list"}
DISCOVERY = [
    {"method": method, "params": {"_meta": STATELESS}}
    for method in ("server/discover", "tools/list")
]
# No server can start, so whatever is answered comes from the proxy.
WITHOUT_SERVER = (
    "from cardkeep.server import launching; launching.start_server = lambda *_, **__: None\n"
    "from cardkeep.cli.main import main; main()"
)


def run_proxy(home, requests, *arguments):
    command = [sys.executable, "-X", "importtime", "-c", WITHOUT_SERVER, "mcp", "--home", home.data]
    lines = b"".join(line(request, n) for n, request in enumerate(requests))
    return subprocess.run([*command, *arguments], input=lines, capture_output=True, timeout=60)


def from_proxy(home, requests, vault):
    done = run_proxy(home, requests, *(["--vault", vault] if vault else []))
    return [json.loads(reply) for reply in done.stdout.splitlines()]


def from_server(keeper, conversations, vault=""):
    server = Server(keeper.manager, "serve")
    server.start()
    try:
        for requests in conversations:
            with closing(connect(keeper.home, "pipe", vault=vault, id="test")) as connection:
                connection.write(b"".join(line(each, n) for n, each in enumerate(requests)))
                yield sorted((connection.receive() for _ in requests), key=lambda r: r["id"])
    finally:
        server.stop()


def assert_same(keeper, conversations, vault=""):
    early = [from_proxy(keeper.home, requests, vault) for requests in conversations]
    assert all("result" in reply for replies in early for reply in replies)
    assert early == list(from_server(keeper, conversations, vault))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(EarlyAnswers, "accepts", lambda *_: False)  # Leaves them to the SDK.
        assert early == list(from_server(keeper, conversations, vault))


def test_the_stored_list_of_tools_is_current():
    stored = json.loads(resource(TOOLS_FILE).read_bytes())
    assert stored["tools"] == listings(indexed=True), "Run python packaging/tool_list.py."


def test_every_version_of_the_protocol(keeper):
    assert len(MODERN_PROTOCOL_VERSIONS) == 1
    versions = (*HANDSHAKE_PROTOCOL_VERSIONS, "2099-01-01")
    assert_same(keeper, [DISCOVERY, *([hello(version=version), LIST] for version in versions)])


@pytest.mark.parametrize("greeting", [[hello(), LIST], DISCOVERY], ids=["handshake", "stateless"])
def test_the_sdk_takes_over_from_a_greeting_that_it_has_not_seen(keeper, monkeypatch, greeting):
    meta = {"params": {"_meta": STATELESS}} if greeting is DISCOVERY else {}
    later = [{"method": "prompts/list"} | meta, {"method": "no/such"} | meta, hello(), LIST]
    taken_over = list(from_server(keeper, [greeting + later]))
    monkeypatch.setattr(EarlyAnswers, "accepts", lambda *_: False)

    assert taken_over == list(from_server(keeper, [greeting + later]))
    assert taken_over[0][2]["result"]["prompts"]


def test_every_client(keeper):
    names = ("claude-code", "codex-mcp-client", "gemini-cli-mcp-client", "Cline", "dsh")
    assert_same(keeper, [[hello(name), LIST] for name in names])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("vault = '{vault}'\nproactive = false\nlayout = 'indexed'", "utf-8-sig"),
        ("vault = ' \"{vault}\" '\nproactive = 'False'\nlayout = ' Indexed'", "utf-16"),
        ("vault = '{indexed}'", "utf-8"),
        ("vault = '{indexed}'\nlayout = 'cards'", "utf-8"),
        ("vault = '{vault}/missing'", "utf-8"),
        ("", "utf-8"),
    ],
    ids=["set", "typed", "told by its files", "overruled", "missing", "unset"],
)
def test_settings_and_layouts(keeper, tmp_path, text, encoding):
    copy_vault(SAMPLES / "indexed", tmp_path / "indexed")
    (tmp_path / "plain").mkdir()
    text = text.format(vault=tmp_path / "plain", indexed=tmp_path / "indexed")
    keeper.home.settings_file.write_text(f"port = 0\n{text}", encoding)
    assert_same(keeper, [[hello(), LIST]])


def test_a_second_vault_has_its_own_layout(keeper, tmp_path):
    (second := tmp_path / "second").mkdir()
    keeper.set(layout="indexed")
    assert_same(keeper, [[hello(), LIST]], str(second))
    keeper.set(layout="cards")
    keeper.manager.open(str(second)).settings_file.update(layout="indexed")
    keeper.manager.open(str(second)).indexer.reconsider_layout()
    assert_same(keeper, [[hello(), LIST]], str(second))


@pytest.mark.parametrize("is_stateless", [False, True])
def test_a_list_that_turns_out_wrong_is_announced(installation, is_stateless):
    installation.home.create()
    meta = {"_meta": STATELESS} if is_stateless else {}
    with owner_lock(installation.home):  # The server has to wait for this.
        agent = installation.pipe(greet=not is_stateless)
        early = agent.request("tools/list", meta)["result"]["tools"]
        installation.configure(layout="indexed")
    if is_stateless:
        wanted = meta | {"notifications": {"toolsListChanged": True}}
        agent.send({"id": "news", "method": "subscriptions/listen", "params": wanted})
        assert agent.receive()["method"] == "notifications/subscriptions/acknowledged"

    assert agent.receive()["method"] == "notifications/tools/list_changed"
    assert len(agent.request("tools/list", meta)["result"]["tools"]) == len(early) + 3


def test_the_answers_load_nothing_heavy(installation):
    report = run_proxy(installation.home, [hello(), LIST]).stderr.decode()
    imported = {row.rpartition("|")[2].strip() for row in report.splitlines()}
    assert "cardkeep.server.glance" in imported
    assert imported.isdisjoint({"msgspec", "pydantic", "asyncio", "dataclasses", "logging"})
