"""A call that waits reports progress, and can be cancelled without a trace."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from cardkeep.core.owner import owner_lock
from cardkeep.operations import read, save
from cardkeep.server.calls import Caller
from cardkeep.system import waiting
from tests.support.messages import STATELESS, cancellation, line
from tests.support.processes import Piped
from tests.support.vaults import eventually

SAVE = {"name": "memory_save", "arguments": {"title": "Never mind", "content": "A fact."}}


@pytest.fixture
def pipe(server, keeper):
    command = [sys.executable, "-m", "cardkeep", "mcp", "--home", keeper.home.data]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        (pipe := Piped(process, "tester")).stats()
        yield pipe
        process.kill()


@pytest.fixture
def ended(monkeypatch):
    """Set when a cancelled tool call has come to its end."""
    event, call_tool = threading.Event(), Caller.call_tool

    def watched(*arguments):
        try:
            return call_tool(*arguments)
        except waiting.CallCancelled:
            event.set()
            raise

    monkeypatch.setattr(Caller, "call_tool", watched)
    return event


def start(pipe, params, reason, method="tools/call"):
    """Send a request, and read its progress until that gives the reason."""
    pipe.send({"id": "slow", "method": method, "params": params | {"_meta": {"progressToken": 7}}})
    reports = []
    while not reports or reason not in reports[-1]["message"]:
        reports.append(pipe.receive()["params"])
        assert (reports[-1]["progressToken"], reports[-1]["progress"]) == (7, len(reports))


def cancel(pipe):
    pipe.send(cancellation("slow"))


def assert_no_reply(pipe):
    pipe.send({"id": "last", "method": "tools/call", "params": {"name": "memory_stats"}})
    pipe.process.stdin.close()
    assert {json.loads(said).get("id", "last") for said in pipe.process.stdout} == {"last"}


@contextmanager
def busy_index(keeper):
    release, indexer = threading.Event(), keeper.open_vault.indexer
    screen = indexer.screen
    indexer.screen = lambda paths: release.wait(60) and screen(paths)
    keeper.write("New.md", "Text.")
    try:
        yield
    finally:
        release.set()


@pytest.mark.parametrize(
    ("hold", "reason"),
    [(busy_index, "indexed"), (lambda keeper: keeper.open_vault.writer.lock, "another change")],
    ids=["index", "writer"],
)
def test_a_save_that_waits(pipe, keeper, ended, hold, reason):
    with hold(keeper):
        start(pipe, SAVE, reason)
        cancel(pipe)
        assert ended.wait(10)
    assert_no_reply(pipe)
    assert not list(keeper.vault.rglob("Never mind.md"))


def test_a_save_that_is_cancelled_just_before_its_change(pipe, keeper, ended, monkeypatch):
    """As after a wait for the model, which no cancellation cuts short."""
    write_card = save.write_card

    def slow(*arguments, **options):
        waiting.report_wait("The model.")
        eventually(lambda: waiting._waiter.get().has_cancelled)
        return write_card(*arguments, **options)

    monkeypatch.setattr(save, "write_card", slow)
    start(pipe, SAVE, "model")
    cancel(pipe)
    assert ended.wait(10)
    assert not list(keeper.vault.rglob("Never mind.md"))


def test_a_change_that_has_begun_is_finished(keeper, agent):
    waiter = waiting.Waiter()
    keeper.write("Other.md", "Text.")
    keeper.open_vault.active.connect(lambda _: setattr(waiter, "has_cancelled", True))
    assert waiter.run(lambda: agent.save(title="Kept", content="A fact."))["path"]
    assert waiter.has_cancelled


def test_the_context_comes_with_the_call_after_a_cancelled_one(keeper, agent):
    waiter = waiting.Waiter()
    keeper.write("user.md", "Call me Ann.")
    keeper.open_vault.active.connect(lambda _: setattr(waiter, "has_cancelled", True))
    waiter.run(lambda: agent.save(title="Kept", content="A fact."))
    assert "Call me Ann." in agent.stats()["context"]


def test_a_cancelled_read_has_shown_nothing(keeper, agent, monkeypatch):
    waiter, draft = waiting.Waiter(), read._draft
    keeper.write("Plan.md", "---\nformatVersion: 1\n---\nText.")

    def cancelled_meanwhile(*arguments):
        waiter.has_cancelled = True
        return draft(*arguments)

    monkeypatch.setattr(read, "_draft", cancelled_meanwhile)
    with pytest.raises(waiting.CallCancelled):
        waiter.run(lambda: agent.read(title="Plan"))
    assert agent.result("memory_update", {"title": "Plan", "content": "Blind."})["isError"]


@pytest.mark.parametrize("asked_before", [False, True])
def test_a_request_to_the_person_is_withdrawn_unless_another_call_made_it(
    pipe, keeper, ended, asked_before
):
    keeper.write("Old.md", "Text.")
    pipe.forget(title="Old")
    if asked_before:
        pipe.forget(title="Old", confirm=True)
    keeper.manager.start_asking()
    start(pipe, {"name": "memory_forget", "arguments": {"title": "Old", "confirm": True}}, "user")
    assert len(keeper.open_vault.approvals.pending()) == 1
    cancel(pipe)
    assert ended.wait(10)
    assert len(keeper.open_vault.approvals.pending()) == asked_before
    assert_no_reply(pipe)


def test_a_resource_that_waits_for_the_person(pipe, keeper):
    keeper.write("credentials/Door.md", "walrus")
    keeper.manager.start_asking()
    start(pipe, {"uri": "cardkeep://card/credentials/Door.md"}, "user", "resources/read")
    cancel(pipe)
    eventually(lambda: not keeper.open_vault.approvals.pending())
    assert_no_reply(pipe)


def test_a_save_that_waits_for_the_start(installation):
    installation.home.create()
    with owner_lock(installation.home):
        pipe = installation.pipe()
        start(pipe, SAVE, "starting")
        cancel(pipe)
    assert_no_reply(pipe)
    assert not list(installation.vault.rglob("Never mind.md"))


def test_late_and_odd_cancellations_are_harmless(pipe):
    request = {"id": "used", "method": "tools/call", "params": {"name": "memory_stats"}}
    for _ in range(2):
        pipe.send(request)
        assert pipe.receive()["id"] == "used"
        for id_ in ("used", "unknown", 1, None, [], {}):
            pipe.send(cancellation(id_))


def test_closing_the_http_connection_cancels(server, keeper, ended, monkeypatch):
    is_waiting = threading.Event()
    monkeypatch.setattr(waiting, "report_wait", lambda _: is_waiting.set())
    address = urlsplit(server.url)
    body = line({"method": "tools/call", "params": SAVE | {"_meta": STATELESS}})
    head = (
        f"POST /mcp HTTP/1.1\r\nHost: {address.netloc}\r\nAuthorization: Bearer {server.token}\r\n"
        "Content-Type: application/json\r\nAccept: application/json\r\n"
        "MCP-Protocol-Version: 2026-07-28\r\nMCP-Method: tools/call\r\nMCP-Name: memory_save\r\n"
        f"Content-Length: {len(body)}\r\n\r\n"
    )
    with keeper.open_vault.writer.lock:
        with socket.create_connection((address.hostname, address.port)) as client:
            client.sendall(head.encode() + body)
            assert is_waiting.wait(30)
        assert ended.wait(10)
    assert not list(keeper.vault.rglob("Never mind.md"))
