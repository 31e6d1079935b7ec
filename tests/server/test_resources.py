"""What any MCP client gets beside the tools, through the official client."""

import asyncio
from urllib.parse import quote

import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

from cardkeep.errors import NoVault
from cardkeep.server.resources import LISTED_CARDS, Resources
from cardkeep.system.home import own_command
from tests.support.vaults import SAMPLES, copy_vault

TOKEN = "ghp_" + "aB3dE5gH7j" * 3 + "K9mN1p"


def talk(installation, story, mode="auto"):
    async def run():
        command, *arguments = own_command()
        pipe = StdioServerParameters(
            command=command, args=[*arguments, "mcp"], env=installation.env
        )
        async with Client(pipe, mode=mode) as client:
            await story(client)

    asyncio.run(run())


def write(installation, path, text):
    (installation.vault / path).parent.mkdir(exist_ok=True)
    (installation.vault / path).write_text(text, encoding="utf-8")


async def text_at(client, uri):
    return (await client.read_resource(uri)).contents[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_rules_context_and_prompt(installation, mode):
    copy_vault(SAMPLES / "indexed", installation.vault)
    write(installation, "user.md", f"Call me Ann. {TOKEN}")
    write(installation, "me/Tea.md", "---\nkeywords: teapot\n---\n")

    async def story(client):
        assert "memory_write" in client.instructions
        assert "Ann" not in client.instructions
        context = await text_at(client, "cardkeep://context")
        assert "Call me Ann. ⟦secret hidden⟧" in context
        assert "- work" in context
        prompts = (await client.list_prompts()).prompts
        assert [prompt.name for prompt in prompts] == ["context", "tidy"]
        assert "needs tidying" in (await client.get_prompt("tidy")).messages[0].content.text
        (message,) = (await client.get_prompt("context", {"message": "my teapot"})).messages
        assert message.content.text.startswith(context)
        assert "- me/Tea.md" in message.content.text
        with pytest.raises(MCPError, match="invalid"):
            await client.get_prompt("context", {"folder": "x"})

    talk(installation, story, mode)


def test_the_most_useful_cards_are_listed_and_all_obey_the_guards(installation):
    cards = [f"Cards/卡 #{number:03}?.md".replace("?", "%") for number in range(LISTED_CARDS + 5)]
    for path in cards:
        write(installation, path, "Short.")
    write(installation, "Old.md", "---\nimportance: 5\nstatus: archived\n---\nOnce.")
    write(installation, "Vital.md", "---\nimportance: 5\n---\n")
    write(installation, cards[0], "---\npinned: true\n---\n" + "long " * 8000 + TOKEN + " the end")
    write(installation, "Diary/day.md", "---\npinned: true\n---\ntusk")
    write(installation, "credentials/bank.md", "---\npinned: true\n---\ntusk")
    write(installation, "gone.md", "---\nstatus: deleted\n---\n")
    (installation.vault.parent / "outside.md").write_text("tusk")
    installation.configure(hidden_folders=["Diary"])

    async def story(client):
        first = await client.list_resources()
        names = [resource.name for resource in first.resources]
        assert (first.next_cursor, len(names)) == (None, 1 + LISTED_CARDS)
        assert names[:3] == ["context", cards[0], "Vital.md"]
        assert set(names[3:]) < set(cards)
        assert "Once." in await text_at(client, "cardkeep://card/Old.md")
        assert "long ⟦secret hidden⟧ the end" in await text_at(client, first.resources[1].uri)
        refusals = {
            "Diary/day.md": "not_found",
            "credentials/bank.md": "protected",
            "../outside.md": "outside_vault",
        }
        for path, code in refusals.items():
            with pytest.raises(MCPError, match=code):
                await text_at(client, "cardkeep://card/" + quote(path, safe=""))
        with pytest.raises(MCPError, match="cursor"):
            await client.list_resources(cursor="7")

    talk(installation, story)


def test_without_a_vault_the_instructions_say_so(installation):
    installation.configure(vault="")
    agent = installation.pipe()
    assert "Memory is unavailable" in agent.greeting["instructions"]
    assert len(agent.request("resources/list", {})["result"]["resources"]) == 1


def test_a_pipe_hears_of_another_layout(installation):
    agent = installation.pipe()
    assert agent.greeting["capabilities"]["tools"]["listChanged"]
    agent.stats()
    before = agent.request("tools/list", {})["result"]["tools"]
    installation.configure(layout="indexed")
    assert agent.receive()["method"] == "notifications/tools/list_changed"
    assert len(agent.request("tools/list", {})["result"]["tools"]) == len(before) + 3


def test_a_subscriber_hears_of_another_vault(installation, tmp_path):
    (tmp_path / "other").mkdir()

    async def story(client):
        await client.list_resources()
        await client.list_tools()
        wanted = {"tools_list_changed": True, "resource_subscriptions": ["cardkeep://context"]}
        async with client.listen(**wanted) as events:
            assert not client.server_capabilities.resources.subscribe
            assert not events.honored.resource_subscriptions
            installation.configure(vault=str(tmp_path / "other"))
            event = await asyncio.wait_for(anext(aiter(events)), 30)
        assert type(event).__name__ == "ToolsListChanged"

    talk(installation, story)


def read_context(agent):
    Resources(agent.caller).read(agent.actor, "cardkeep://context")


def get_context_prompt(agent):
    Resources(agent.caller).prompt(agent.actor, "context", {})


def next_result(agent):
    return str(agent.caller.call_tool(agent.actor, "memory_stats", {}))


@pytest.mark.parametrize("ask", [read_context, get_context_prompt])
@pytest.mark.parametrize("state", ["ready", "indexing", "unavailable"])
def test_what_the_context_lacked_comes_with_a_tool_result(keeper, agent, monkeypatch, ask, state):
    keeper.write("user.md", "Call me Ann.")
    keeper.write("Allergy.md", "---\npinned: true\n---\nNo peanuts.")
    agent.actor.given.clear()

    def away(*arguments):
        raise NoVault("The vault is away.")

    with monkeypatch.context() as patch:
        if state == "indexing":
            patch.setattr(keeper.open_vault.indexer, "wait_until_current", lambda *_, **__: False)
        elif state == "unavailable":
            patch.setattr(keeper.manager, "open", away)
        ask(agent)

    assert keeper.open_vault.indexer.wait_until_current(20)
    result = next_result(agent)
    assert ("No peanuts" in result) == (state != "ready")
    assert ("Call me Ann" in result) == (state == "unavailable")
