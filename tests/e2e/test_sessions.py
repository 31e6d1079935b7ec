"""Conversations end when their hosts say so. Each host here is a process with a pipe and a hook."""

import json
import socket
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, closing

import pytest

from cardkeep.system.home import own_command
from tests.support.processes import Piped
from tests.support.vaults import Refused

# Runs the hook for each event that comes on a socket, and leaves its streams to the pipe.
_HOST = """
import socket, subprocess, sys
port, command = int(sys.argv[1]), sys.argv[2:]
events = socket.create_connection(("127.0.0.1", port)).makefile("rwb", 0)
subprocess.Popen([*command, "mcp"])
for event in events:
    done = subprocess.run([*command, "hook"], input=event, capture_output=True)
    events.write(done.stdout.strip() + b"\\n")
"""


class Host(Piped):
    def __init__(self, installation, name):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = str(listener.getsockname()[1])
            process = subprocess.Popen(
                [sys.executable, "-c", _HOST, port, *own_command()],
                env=installation.env,
                cwd=installation.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            with listener.accept()[0] as connection:
                self._events = connection.makefile("rwb", 0)
        super().__init__(process, name)
        self._cwd = str(installation.folder)
        self.request("resources/list", {})  # Once this is answered, the server knows the pipe.

    def hook(self, session, name="SessionStart", **fields):
        event = {"hook_event_name": name, "session_id": session, "cwd": self._cwd, **fields}
        self._events.write(json.dumps(event).encode() + b"\n")
        return self._events.readline().decode()

    def close(self):
        self._events.close()
        self.process.communicate(timeout=30)


@pytest.fixture
def host(installation):
    (installation.vault / "user.md").write_text("Call me Ann.")
    for title in ("One", "Two", "Three"):
        (installation.vault / f"{title}.md").write_text(f"---\nformatVersion: 1\n---\n{title}.")
    installation.server = installation.serve()
    with ExitStack() as hosts:
        yield lambda name="claude-code": hosts.enter_context(closing(Host(installation, name)))


def knows(agent, title="One", **meta):
    """Whether it may replace the card. Either way, it has seen the card afterwards."""
    call = {"name": "memory_update", "arguments": {"title": title, "content": uuid.uuid4().hex}}
    return not agent.request("tools/call", call | {"_meta": meta})["result"]["isError"]


def test_only_the_window_that_was_cleared_forgets(host):
    one, two, other = host(), host(), host("Zed")
    cards = {"One": one, "Two": two, "Three": other}
    start = one.hook("1", source="startup")
    assert "Call me Ann." in start
    assert "Call memory_search" not in start  # The server's instructions have said that.
    assert ["context" in a.read(title=t) for t, a in cards.items()] == [False, True, True]
    two.hook("2", "UserPromptSubmit", prompt="Its hook is heard late.")
    one.hook("1", "UserPromptSubmit", prompt="Go on.")
    one.hook("1", "SubagentStart", agent_id="sub")
    assert [knows(agent, title) for title, agent in cards.items()] == [True, True, True]

    one.hook("3", source="clear")
    assert [knows(agent, title) for title, agent in cards.items()] == [False, True, True]
    two.hook("2", source="compact")
    assert [knows(agent, title) for title, agent in cards.items()] == [True, False, True]
    two.hook("older", source="resume")
    assert not knows(two, "Two")


def test_a_tools_result_stands_in_for_a_hook_that_was_answered_too_late(installation, host):
    agent, hook = host(), installation.pipe()
    facts = {"session": "1", "mark": "m", "waits_until": time.time() - 1}
    hook.request("cardkeep/hook", {"arguments": {"cwd": str(installation.folder), "hook": facts}})
    assert "Call me Ann." in agent.stats()["context"]


def test_consent_outlives_the_server_but_not_the_conversation(installation, host):
    (installation.vault / "credentials").mkdir()
    (installation.vault / "credentials/Door.md").write_text("walrus")
    agent = host()

    def restart():
        installation.server.terminate()
        installation.server.wait()
        installation.server = installation.serve()

    def allow():
        with pytest.raises(Refused, match=r"^protected"):
            agent.read(title="Door")
        installation.json("approvals", "allow", installation.json("approvals")[0]["id"])

    allow()
    agent.hook("2", source="clear")
    restart()
    allow()
    restart()
    read = agent.read(title="Door")
    assert "walrus" in read["body"]
    assert "context" not in read


def test_a_hook_that_names_no_host_ends_the_conversation_of_the_one_that_runs_it(host):
    agent, neighbour = host("qwen-cli-mcp-client-cardkeep"), host("codex-mcp-client")
    assert [knows(agent), knows(neighbour, "Two")] == [False, False]
    assert "Call me Ann." in agent.hook("2", source="clear")
    assert [knows(agent), knows(neighbour, "Two")] == [False, True]
    assert "context" not in agent.stats()


def test_pipes_of_one_parent_do_not_share_a_session(installation, host):
    first, stranger = installation.pipe(name="claude-code"), installation.pipe(name="stranger")
    assert [knows(first), knows(stranger, "Two")] == [False, False]
    event = {"hook_event_name": "SessionStart", "session_id": "1", "source": "clear"}
    assert "Call me Ann." in installation.run("hook", stdin=json.dumps(event)).stdout
    assert "context" not in first.stats()
    assert [knows(first), knows(stranger, "Two")] == [False, True]
    assert "Call me Ann." in installation.pipe(name="claude-code").stats()["context"]


def test_each_of_codexs_threads_is_a_conversation(host):
    agent = host("codex-mcp-client")
    rollout = {"transcript_path": "/sessions/rollout-1.jsonl"}
    agent.hook("parent", source="startup", **rollout)
    agent.hook("parent", "SubagentStart", agent_id="child", **rollout)

    def threads():
        return [knows(agent, "One", threadId="parent"), knows(agent, "Two", threadId="child")]

    assert [threads(), threads()] == [[False, False], [True, True]]
    agent.hook("parent", source="compact", **rollout)
    assert threads() == [False, True]


def test_threads_of_two_clients_are_two_conversations_though_their_ids_agree(host):
    first, second = host("codex-mcp-client"), host("another")
    assert [knows(agent, threadId="1") for agent in (first, second, second)] == [False, False, True]


def test_a_compaction_in_gemini_cli_is_read_from_its_transcript(host, tmp_path):
    agent, transcript = host("gemini-cli-mcp-client"), tmp_path / "chat.jsonl"
    transcript.write_text(json.dumps({"content": 'It says "removeIds":["a"]'}) + "\n")
    facts = {"transcript_path": str(transcript), "trigger": "auto"}
    assert "Call me Ann." in agent.hook("1", "BeforeAgent", prompt="Hello", **facts)
    agent.read(title="One")
    agent.hook("1", "PreCompress", **facts)  # It comes before every request.
    assert knows(agent)

    with transcript.open("a") as file:
        file.write('{"$patch":{"removeIds":["a"]}}\n')
    assert agent.hook("1", "PreCompress", **facts) == "\n"
    assert not knows(agent)
    assert "Call me Ann." in agent.hook("1", "BeforeAgent", prompt="Hello", **facts)
    assert knows(agent)


def test_a_compaction_in_dsh_ends_its_conversation(host):
    agent, meta = host("dsh"), {"cardkeep/conversation": "one"}

    def step(memo):
        params = {"arguments": {"memo": memo}, "_meta": meta}
        return agent.request("cardkeep/remind", params)["result"]["memo"]

    memo = step(None)
    assert not knows(agent, **meta)
    step(memo)
    assert knows(agent, **meta)
    step(None)
    assert not knows(agent, **meta)


def test_the_briefing_takes_five_unreviewed_saves_of_each_conversation(installation, host):
    agent = host()
    for session in ("one", "two"):
        agent.hook(session, source="clear")
        for number in range(7):
            agent.save(title=f"{session} {number}", content=f"{session}{number}", kind="user")
    briefed = [card["path"].split("/")[1][:3] for card in installation.json("context")["briefing"]]
    assert sorted(briefed) == ["one"] * 5 + ["two"] * 5
