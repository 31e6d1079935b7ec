"""Real agents, set up by `cardkeep connect` alone, and what their model is sent."""

import re
from contextlib import closing
from dataclasses import replace

import pytest

from cardkeep.api.operations import SAVE
from tests.support.agents import Agents, Script, needs_agents
from tests.support.clients import CLAUDE_CODE, CLIENTS, CODEX, TASK
from tests.support.git import repository

pytestmark = needs_agents

# Codex treats its default model, the others on its list and unknown ones differently.
RUNS = {client.name: client for client in CLIENTS} | {
    f"codex-{model}": replace(CODEX, command=[*CODEX.command, "--model", model], delegate=())
    for model in ("gpt-5.5", "unlisted")
}

RULES = "Call memory_search before you answer about this user"
USER_FILE = "Call me Ann, 安安."
BRIEFED = "Ann is allergic to walnuts."
REMINDED = "Never wash it with soap."
FOUND = "The kettle is descaled with vinegar."
SAVED = "Releases go out on Tuesdays, 周二发布."

# Clients cut a result by its characters, its bytes or its lines.
LONG_NOTE = "\n".join(
    [
        *(f'm{n}m: "{"words, " * 20}" in C:\\notes' for n in range(200)),
        *(f"m{n}m：{'长的笔记，' * 20}" for n in range(200, 400)),
        *(f"m{n}m" for n in range(400, 3000)),
    ]
)


def counts(request):
    return [request.count(text) for text in (RULES, USER_FILE, BRIEFED, REMINDED)]


def marks(text):
    return set(re.findall(r"m\d+m", text))


def memory(text, properties=""):
    return f"---\nformatVersion: 1\n{properties}\n---\n{text}\n"


@pytest.fixture
def agents(installation, account):
    notes = {
        "user.md": USER_FILE,
        "home/Allergy.md": memory(BRIEFED, "pinned: true"),
        "home/Teapot.md": memory(REMINDED, "keywords: [teapot]"),
        "home/Kettle.md": memory(FOUND),
        "home/Long.md": memory(LONG_NOTE),
    }
    (installation.vault / "home").mkdir()
    for path, text in notes.items():
        (installation.vault / path).write_text(text, encoding="utf-8")
    with closing(Agents(installation, account)) as agents:
        yield agents


@pytest.mark.parametrize("client", RUNS.values(), ids=RUNS)
def test_an_agent_gets_its_memory(client, agents, installation, tmp_path):
    long_note = installation.vault / "home/Long.md"
    results, pages, left = {}, {}, []

    def play(script):
        results["save"] = yield from script.use("memory_save", title="Releases", content=SAVED)
        results["search"] = yield from script.use("memory_search", query="descaled")
        results["forget"] = yield from script.use("memory_forget", title="Kettle")
        results["blind"] = yield from script.use("memory_update", title="Long", content="Short.")
        start = 0
        while start is not None:
            page = yield from script.use("memory_read", title="Long", offset=start)
            end = int(more[1]) if (more := re.search(r"use offset (\d+)", page)) else None
            pages[start, end] = page
            if start == 0 or end is None:
                yield from script.use("memory_update", title="Long", content="Short.")
                left.append(marks(long_note.read_text(encoding="utf-8")))
            start = end
        for call in client.delegate:
            yield from script.use(call.name, **call.arguments)

    script, sub_agent = Script("Wash the teapot, please.", play), Script(TASK)
    agents.connect(client)
    if client.name == "codex":
        agents.trust_codex_hooks()
        assert not installation.json("connect", "codex")["waiting"]
    assert not installation.endpoint()
    agents.talk(client, repository(tmp_path / "shop"), script, sub_agent)

    assert counts(script.requests[0]) == counts(script.requests[-1]) == [1, 1, 1, 1]
    assert script.requests[0].count(SAVE.tool.description[:40]) == 1  # No search hides the tools.

    (card,) = installation.vault.rglob("Releases.md")
    assert SAVED in card.read_text(encoding="utf-8")
    assert "\nproject: shop\n" in card.read_text(encoding="utf-8")
    assert "do not repeat the call" in results["save"]
    assert FOUND in results["search"]

    # A refusal brings the start of the note, which then counts as seen.
    shown = int(re.search(r"from offset (\d+)", results["blind"])[1])
    assert marks(LONG_NOTE[:shown]) <= marks(results["blind"])

    # Connecting does not allow forgetting. OpenCode asks about no tool.
    assert ("Kettle.md" in results["forget"]) == (client.name == "opencode")

    # Replacing is refused after the first page. It works after the last, and none was cut.
    assert left == [marks(LONG_NOTE), set()]
    for (start, end), page in pages.items():
        assert marks(LONG_NOTE[start:end]) <= marks(page)

    if client.delegate:
        assert counts(sub_agent.requests[0]) == [1, 1, 1, 0]
    assert agents.proxy.refused == []


def test_codex_learns_what_claude_code_saved_even_before_its_hooks_are_trusted(agents, tmp_path):
    shop = repository(tmp_path / "shop")
    saving = Script("Note this.", lambda s: s.use("memory_save", title="Releases", content=SAVED))
    agents.connect(CLAUDE_CODE)
    agents.talk(CLAUDE_CODE, shop, saving)

    asking = Script("Hello there.", lambda s: s.use("memory_search", query="descaled"))
    assert "/hooks" in agents.connect(CODEX)["waiting"]
    agents.talk(CODEX, shop, asking)
    first, second = asking.requests
    assert counts(first) == [1, 0, 0, 0]
    assert all(text in second.result for text in (FOUND, USER_FILE, BRIEFED, SAVED))
