"""Past conversations of real agents: what their transcripts give, and who can find it."""

import os
from contextlib import closing
from dataclasses import replace

import pytest

from cardkeep.transcripts.readers import READERS
from tests.support.agents import Agents, Script, needs_agents
from tests.support.clients import CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE, TASK
from tests.support.dsh import Dsh
from tests.support.git import repository
from tests.support.protocols import Call, Reply
from tests.support.transcripts import found, talk, uses
from tests.support.vaults import eventually

pytestmark = needs_agents

ASKED = "Wash the teapot, 洗茶壶."
ANSWERED = "It is rinsed, 好了."
CARD = "Never wash it with soap."
FOLLOWED = "Now dry the lid."

# The options that make each client go on from a copy of its latest conversation.
FORKING = {"claude-code": ["--continue", "--fork-session"], "opencode": ["--continue", "--fork"]}


@pytest.fixture
def agents(installation, account):
    (installation.vault / "user.md").write_text("Call me Ann.")
    card = f"---\nformatVersion: 1\nkeywords: [teapot]\n---\n{CARD}\n"
    (installation.vault / "Teapot.md").write_text(card)
    with closing(Agents(installation, account)) as agents:
        yield agents


@pytest.fixture
def shop(tmp_path):
    return repository(tmp_path / "shop")


def read(client):
    """The events of each of a client's transcripts, those of sub-agents last."""
    every = (list(READERS[client].events(each, b"")) for each in found(client))
    return sorted(every, key=lambda events: events[0].parent)


def as_sent(client, message):
    """`opencode run` puts quotes around an argument that has spaces."""
    return f'"{message}"' if client is OPENCODE else message


def check_card_was_read(events):
    ((_, arguments, failed, result),) = (u for u in uses(events) if u[0].endswith("memory_read"))
    assert ("Teapot" in arguments, failed, CARD in result) == (True, False, True)


@pytest.mark.parametrize("client", [CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE], ids=lambda c: c.name)
def test_an_agents_transcript_gives_exactly_what_was_said(client, agents, shop):
    def play(script):
        yield from script.use("memory_read", title="Teapot")
        for call in client.delegate:
            yield from script.use(call.name, **call.arguments)
        yield Reply(ANSWERED, reasoning="Let me think.")

    script = Script(ASKED, play)
    agents.connect(client)
    if client is CODEX:
        agents.trust_codex_hooks()
    agents.talk(client, shop, script, Script(TASK))
    main, helper = read(client.name)

    assert script.requests[0].count("Call me Ann.")  # There was injected text to leave out.
    assert main[0].folder == str(shop)
    assert talk(main) == [("user", as_sent(client, ASKED)), ("assistant", ANSWERED)]
    check_card_was_read(main)
    assert (helper[0].parent, talk(helper)) == (main[0].session, [])

    if options := FORKING.get(client.name):
        agents.talk(replace(client, command=[*client.command, *options]), shop, Script(FOLLOWED))
        (fork,) = (e for e in read(client.name) if not e[0].parent and e[0] != main[0])
        more = [("user", as_sent(client, FOLLOWED)), ("assistant", "Done.")]
        assert talk(main + fork) == talk(fork) == talk(main) + more


def test_dshs_transcript_gives_exactly_what_was_said(agents, installation, account, shop):
    installation.json("connect", "dsh")
    with Dsh(home=account / ".dsh", workspace=shop) as dsh:
        reading = Reply(calls=[Call("memory_read", {"title": "Teapot"})])
        dsh.turn(ASKED, [reading, Reply(ANSWERED, reasoning="Let me think.")])
        dsh.compact("They washed a teapot.")
        dsh.turn(FOLLOWED, [Reply("Dry.")])
    (events,) = read("dsh")

    assert events[0].folder == str(shop)
    assert [text for _, text in talk(events)] == [ASKED, ANSWERED, FOLLOWED, "Dry."]
    check_card_was_read(events)


def test_what_was_said_in_codex_outlives_its_transcript(agents, installation, account, shop):
    installation.configure(conversations=["codex"])
    server = installation.serve()
    for client in (CODEX, CLAUDE_CODE):
        agents.connect(client)
    installation.json("connect", "dsh")
    decided = "We chose marmalade for the glaze."
    agents.talk(CODEX, shop, Script("Which glaze for the buns?", lambda _: [Reply(decided)]))
    search = {"query": "marmalade", "source": "conversations"}
    kept = ("search", "marmalade", "--source", "conversations", "--project", "shop")
    eventually(lambda: decided in installation.run(*kept).stdout, 60)
    for each in found("codex"):
        os.remove(each.file)
    server.terminate()
    server.wait(30)

    def play(script):
        results.append((yield from script.use("memory_search", **search)))

    results = []
    agents.talk(CLAUDE_CODE, shop, Script("What did we choose?", play))
    with Dsh(home=account / ".dsh", workspace=shop) as dsh:
        turn = dsh.turn("What did we choose?", [Reply(calls=[Call("memory_search", search)])])
    results.append(turn.tool_results[0]["text"])

    assert [decided in result and "conversation:" in result for result in results] == [True, True]
    assert agents.proxy.refused == []
