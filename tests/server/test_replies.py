"""What a host's model is left with of a tool's result."""

import json
import random
import re

import jsonschema
import pytest

from cardkeep.server.resources import Resources
from cardkeep.server.tools import listings
from tests.support.vaults import Refused

RULES = "Call memory_search before you answer"
USER_FILE, BRIEFED = "Call me Ann, 安安.", "Allergic to walnuts."


def dumped(value):
    return json.dumps(value, ensure_ascii=False)


def text_of(result):
    return result["content"][0]["text"]


# Where each client cuts, by the name in its handshake.
PASSES = {
    "claude-code": lambda r: (
        len(text_of(r).encode("utf-16-le")) <= 2 * 10_000
        if r["isError"]
        else len(dumped(r["structuredContent"])) <= 30_000
    ),
    "codex-mcp-client": lambda r: (
        len(dumped(r).encode()) <= 40_000
        and len(dumped(r.get("structuredContent", "")).encode()) <= 12_000
        and len(text_of(r).encode()) <= 12_000
    ),
    "qwen-cli-mcp-client-cardkeep": lambda r: len(dumped(r)) <= 25_000,
    "opencode": lambda r: len(text_of(r).encode()) <= 51_200 and text_of(r).count("\n") < 2000,
    "Cline": lambda r: len(dumped(r)) <= 8000,
    "unheard-of": lambda r: len(text_of(r)) <= 30_000,
}


def memory(text, properties=""):
    return f"---\nformatVersion: 1\n{properties}\n---\n{text}\n"


def awkward_text(seed, pieces):
    """Stretches that grow differently in bytes, in JSON and in lines."""
    choose = random.Random(seed).choice
    kinds = ("部署之前先备份。", '"C:\\a"\t', "a\n", "😀", "plain words ")
    return "".join(f"\n## Part {n}\n{choose(kinds) * 250}" for n in range(pieces)).strip() + "\n"


@pytest.fixture
def context(keeper):
    keeper.write("user.md", USER_FILE)
    keeper.write("home/Allergy.md", memory(BRIEFED, "pinned: true"))


@pytest.mark.parametrize("name", PASSES)
def test_a_long_note_arrives_uncut_and_is_seen_only_at_its_end(keeper, context, name):
    text = awkward_text(name, 30)
    properties = "".join(f"key{n}: {'值' * 300}\n" for n in range(50))
    keeper.write("Long.md", f"---\nformatVersion: 1\n{properties}---\n{text}")
    agent, bodies, offset = keeper.agent(name), [], 0
    while offset is not None:
        result = agent.result("memory_read", {"title": "Long", "offset": offset})
        assert PASSES[name](result)
        refusal = agent.result("memory_update", {"title": "Long", "content": "Short."})
        bodies.append(result["structuredContent"]["body"])
        offset = result["structuredContent"]["next_offset"]
        assert PASSES[name](refusal)
        assert refusal["isError"] is (offset is not None)
    assert "".join(bodies).strip() == text.strip()
    assert len(bodies) < 40


@pytest.mark.parametrize("name", PASSES)
@pytest.mark.parametrize(
    "line", ["Back up first.\n", "先备份😀😀😀😀😀😀😀😀😀😀\n"], ids=["en", "zh"]
)
def test_a_refusal_quotes_only_what_arrives_and_only_that_is_seen(keeper, name, line):
    keeper.write("Long.md", memory(line * 1000))
    agent = keeper.agent(name)
    refusal = agent.result("memory_update", {"title": "Long", "content": "Short."})
    assert PASSES[name](refusal)
    quote = text_of(refusal).partition(":\n")[2]
    offset = re.search(r"from offset (\d+)", text_of(refusal))
    assert quote.strip() == (line * 1000)[: offset and int(offset[1])].strip()
    again = agent.result("memory_update", {"title": "Long", "content": "Short."})
    assert again["isError"] is bool(offset)


@pytest.mark.parametrize("length", [10, 20_000, 26_000])
def test_a_refusal_leaves_room_for_the_call_that_qwen_code_repeats(keeper, length):
    keeper.set(hard_limit=30_000)
    keeper.write("Long.md", memory("Back up first.\n" * 200 if length > 10 else "Wait.\n" * 2500))
    agent, call = keeper.agent("qwen-cli-mcp-client"), {"title": "Long", "content": "x" * length}
    refusal = agent.result("memory_update", call)
    assert text_of(refusal).startswith("conflict: ")
    assert len(dumped([call, refusal, refusal])) <= 25_000 or "Read it first" in text_of(refusal)
    assert text_of(agent.result("memory_update", call)).startswith("conflict: ")


@pytest.mark.parametrize("name", PASSES)
def test_every_kind_of_result_fits_and_keeps_to_its_schema(keeper, name):
    titles = [f"{'很长的标题' * 10} {n}" for n in range(120)]
    keeper.write("user.md", "请说中文。" * 300)
    keeper.write("Hub.md", "".join(f"[[{t}]] [[Gone {t}]]\n" for t in titles))
    for n, title in enumerate(titles):
        text = f"kettle [[Hub]] {awkward_text(n, 1)}"
        (keeper.vault / f"{title}.md").write_text(memory(text, "importance: 5"), encoding="utf-8")
    keeper.rescan()
    schemas = {tool["name"]: tool["outputSchema"] for tool in listings(indexed=False)}
    for tool, arguments in (
        ("read", {"titles": titles[:50]}),
        ("read", {"titles": ["Hub", *(f"Gone {t}" for t in titles[:49])], "depth": 2}),
        ("read", {"title": "Hub", "depth": 2}),
        ("search", {"query": "kettle", "limit": 200}),
        ("stats", {}),
        ("forget", {"title": "Hub"}),
    ):
        agent = keeper.agent(name)
        for _ in ("with the context", "without"):
            result = agent.result(f"memory_{tool}", arguments)
            assert PASSES[name](result), (tool, list(arguments))
            jsonschema.validate(
                json.loads(dumped(result["structuredContent"])), schemas[f"memory_{tool}"]
            )
    refusal = agent.result("memory_read", {"titles": [f"Gone {t}" for t in titles[:50]]})
    assert text_of(refusal).startswith("not_found: ")
    assert PASSES[name](refusal)


def test_a_search_that_was_cut_says_where_to_go_on(keeper):
    for n in range(60):
        (keeper.vault / f"Kettle {n}.md").write_text(f"kettle {'water ' * 30}")
    keeper.rescan()
    agent, paths, offset = keeper.agent("Cline"), [], ["0"]
    while offset:
        found = agent.search(query="kettle", limit=200, offset=int(offset[0]))
        assert 0 < len(found["results"]) < 60
        paths += [hit["path"] for hit in found["results"]]
        offset = re.findall(r"use offset (\d+)", found["next"])
    assert sorted(paths) == sorted(f"Kettle {n}.md" for n in range(60))


def test_a_card_that_had_no_room_is_not_seen(keeper):
    titles = [f"Card {n}" for n in range(20)]
    for title in titles:
        keeper.write(f"{title}.md", memory(f"{title} " * 50))
    agent = keeper.agent("Cline")
    read = agent.read(titles=titles)
    shown = [read, *read.get("more", [])]
    assert 1 < len(shown) < 20
    agent.update(title=next(c for c in shown if not c["next_offset"])["title"], content="New.")
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title=titles[-1], content="New.")


@pytest.mark.parametrize(("lines", "is_seen"), [(100, True), (3000, False)])
def test_a_resource_is_whole_but_seen_only_if_it_fits(keeper, lines, is_seen):
    keeper.write("Long.md", memory("Back up before a deployment.\n" * lines))
    agent = keeper.agent("claude-code")
    (card,) = Resources(agent.caller).read(agent.actor, "cardkeep://card/Long.md")["contents"]
    assert card["text"].count("Back up") == lines
    version = re.search(r'version="(\w+)"', card["text"])[1]
    result = agent.result("memory_update", {"title": "Long", "content": "x", "version": version})
    assert result["isError"] is not is_seen


def test_the_data_holds_the_advice_of_the_text(keeper, agent):
    keeper.write("Old.md", "x")
    assert "confirm: true" in agent.forget(title="Old")["next"]
    assert agent.forget(title="Old", confirm=True)["next"] == agent.text
    keeper.write("Old.md", "Changed, so that the request lapses.")
    advice = agent.search(query="zebra")["next"]
    assert advice == agent.text
    assert "Try other words" in advice
    assert "About an earlier call" in advice
    assert agent.read(title="Old")["next"] == ""
    keeper.write("Long.md", awkward_text(1, 30))
    assert "by section" in agent.read(title="Long")["next"]


@pytest.mark.parametrize(("name", "rules"), [("opencode", 0), ("Zed", 1), ("claude-ai", 1)])
def test_the_first_success_brings_the_context_once(keeper, context, name, rules):
    agent = keeper.agent(name)
    assert USER_FILE not in dumped(agent.result("memory_read", {"title": "Missing"}))
    data = agent.search(query="zebra")
    given = data.pop("context")
    assert agent.text.endswith(f"\n\n{given}")
    assert [given.count(text) for text in (USER_FILE, BRIEFED, RULES)] == [1, 1, rules]
    assert data == agent.search(query="zebra")
    assert USER_FILE not in agent.text


def test_a_user_file_that_has_no_room_is_named_and_not_cut(keeper, context):
    keeper.write("user.md", "Be brief. " * 500)
    given = keeper.agent("Cline").stats()["context"]
    assert "Be brief" not in given
    assert all(text in given for text in ("memory_read: user.md", BRIEFED, RULES))


def test_context_that_came_another_way_is_not_repeated(keeper, context):
    reader, plugin = keeper.agent(), keeper.agent("dsh")
    Resources(reader.caller).read(reader.actor, "cardkeep://context")
    plugin.actor = plugin.caller.actor({"cardkeep/conversation": "one"})
    prompted = keeper.agent()
    Resources(prompted.caller).prompt(prompted.actor, "context", {})
    assert "context" not in reader.stats() | plugin.stats() | prompted.stats()


def test_anonymous_callers_get_the_context_again_only_after_a_pause(keeper, context):
    agent = keeper.agent(anonymous=True)

    def is_given():
        agent.actor = agent.caller.actor({})
        return "context" in agent.stats()

    assert [is_given(), is_given()] == [True, False]
    agent.actor.last_call -= 3600
    assert [is_given(), is_given()] == [True, False]
