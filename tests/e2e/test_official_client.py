"""The SDK's own client, against a real server, over both transports and both protocol eras."""

import json
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from cardkeep.system.home import own_command
from tests.support.systems import WINDOWS


@asynccontextmanager
async def connected(installation, transport, mode):
    if transport == "stdio":
        command, *arguments = [*own_command(), "mcp"]
        server = StdioServerParameters(command=command, args=arguments, env=installation.env)
        async with Client(stdio_client(server), mode=mode) as client:
            yield client
        return
    endpoint = installation.endpoint()
    headers = {"Authorization": f"Bearer {endpoint['token']}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60) as http,
        Client(streamable_http_client(endpoint["url"], http_client=http), mode=mode) as client,
    ):
        yield client


async def call(client, tool, **arguments):
    """The client checks each result against the tool's output schema."""
    result = await client.call_tool(f"memory_{tool}", arguments)
    assert not result.is_error, result.content[0].text
    return result.structured_content


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_an_agent_keeps_and_forgets_memories(installation, transport, mode):
    installation.serve()
    vault = installation.vault

    async def story():
        async with connected(installation, transport, mode) as client:

            def back(reply):
                return {"version": reply["version"]} if transport == "http" else {}

            tools = (await client.list_tools()).tools
            assert len(tools) == 7
            assert all(tool.annotations and tool.output_schema for tool in tools)
            offered = [[tool.name, tool.description, tool.input_schema] for tool in tools]
            assert len(json.dumps(offered, separators=(",", ":"))) <= 5200

            await call(client, "save", title="发布流程", content="周二发布。", kind="projects")
            await call(client, "save", title="Old script", content="Deploy by hand.")
            found = await call(client, "search", query="什么时候发布？")
            assert [hit["path"] for hit in found["results"]] == ["02-Projects/发布流程.md"]
            card = await call(client, "read", title="发布流程")
            await call(client, "update", title="发布流程", content="周三发布。", **back(card))
            await call(client, "link", source="发布流程", target="Old script", type="contradicts")
            preview = await call(client, "forget", title="Old script")
            assert preview["referrers"] == ["02-Projects/发布流程.md"]
            asked = await call(client, "forget", title="Old script", confirm=True, **back(preview))
            assert asked["state"] == "pending"
            assert (vault / "03-Knowledge/Old script.md").exists()

            (request,) = installation.json("approvals")
            installation.json("approvals", "allow", request["id"])
            assert (await call(client, "stats"))["trashed"] == 1
            refused = await client.call_tool("memory_read", {"titel": "x"})
            assert refused.is_error
            assert refused.content[0].text.startswith("invalid: ")

    anyio.run(story)

    text = (vault / "02-Projects/发布流程.md").read_text("utf-8")
    assert text.endswith("周三发布。\n\n> contradicts: [[Old script]]\n")
    assert "Deploy by hand." in (vault / "_trashed/03-Knowledge/Old script.md").read_text("utf-8")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_pipe_survives_restarts_of_the_server(installation, mode):
    server = installation.serve()

    async def story():
        async with connected(installation, "stdio", mode) as client:
            await call(client, "save", title="Kept", content="One.")
            server.terminate()
            assert server.wait() == 0 or WINDOWS  # There, `terminate` kills.
            second = installation.serve()
            assert (await call(client, "read", title="Kept"))["body"] == "One."
            second.kill()
            second.wait()
            # Nobody starts a third: the pipe does.
            assert len((await client.list_tools(cache_mode="bypass")).tools) == 7
            assert (await call(client, "search", query="one"))["total"] == 1

    anyio.run(story)
