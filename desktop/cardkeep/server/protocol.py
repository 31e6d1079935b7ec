"""MCP, spoken by the official SDK. Importing this takes most of a second."""

from typing import Any

import anyio.to_thread
import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from cardkeep import __version__
from cardkeep.server.calls import Caller

Context = ServerRequestContext[Any, Any]


def build_server(caller: Caller) -> Server[Any]:
    async def list_tools(context: Context, params: object) -> types.ListToolsResult:
        tools = await anyio.to_thread.run_sync(caller.tools)
        return types.ListToolsResult.model_validate({"tools": tools})

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        client = caller.client(_meta(context), _user_agent(context))
        result = await anyio.to_thread.run_sync(
            caller.call_tool, client, params.name, params.arguments or {}, abandon_on_cancel=True
        )
        return types.CallToolResult.model_validate(result)

    server: Server[Any] = Server(
        "cardkeep",
        version=__version__,
        title="Cardkeep",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No parameter travels in a header, so the SDK need not list the tools for each call.
        get_tool_input_schema=lambda name: None,
    )
    server.middleware.clear()  # Tracing, which nobody collects here.
    return server


def _meta(context: Context) -> dict[str, Any]:
    meta = (context.params or {}).get("_meta")
    return meta if isinstance(meta, dict) else {}


def _user_agent(context: Context) -> str:
    """Stateless HTTP forgets the handshake, so this is all that names an older client."""
    headers = getattr(context.request, "headers", {})
    return str(headers.get("user-agent", "")).partition("/")[0]
