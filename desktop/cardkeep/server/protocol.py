"""MCP, spoken by the official SDK. Importing this takes most of a second."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

import anyio.to_thread
import mcp_types as types
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from cardkeep.core.actor import Actor
from cardkeep.errors import CardkeepError, Invalid, NotFound, as_refusals
from cardkeep.notes.secrets import mask
from cardkeep.server.calls import Caller, error_code, failure_text
from cardkeep.server.greeting import REPLAYED, SERVER_INFO, capabilities
from cardkeep.server.resources import PROMPTS, TEMPLATES, Resources
from cardkeep.server.tools import TOOLS, Json
from cardkeep.system.waiting import Waiter

Context = ServerRequestContext[Any, Any]
Page = types.PaginatedRequestParams | None
Subscribe = Callable[
    [Context, types.SubscriptionsListenRequestParams], Awaitable[types.SubscriptionsListenResult]
]
T = TypeVar("T")

_RESOURCE_NOT_FOUND = -32002
"""The code in the protocol's versions with a handshake. Later ones use that of invalid params."""


def build_server(
    caller: Caller,
    subscribe: Subscribe | None = None,
    waiter_for: Callable[[object, Json], Waiter] = lambda id_, meta: Waiter(),
) -> Server[Any]:
    """Build the SDK's server for a caller.

    `subscribe` serves change notifications, where a connection lasts long enough for any.
    `waiter_for` is given a request's id and `_meta`.
    """
    resources = Resources(caller)

    def actor_of(context: Context) -> Actor:
        return caller.actor(_meta(context), _user_agent(context))

    async def off_loop(context: Context, work: Callable[..., T], *arguments: object) -> T:
        waiter = waiter_for(context.request_id, _meta(context))
        try:
            with as_refusals():
                return await anyio.to_thread.run_sync(
                    waiter.run, partial(work, *arguments), abandon_on_cancel=True
                )
        except CardkeepError as error:
            raise _error_in(context, error) from None
        finally:
            waiter.has_cancelled = True  # Stops the thread if it was abandoned.

    async def masked(context: Context, work: Callable[..., T], *arguments: object) -> T:
        work = partial(work, actor_of(context), *arguments)
        return await off_loop(context, caller.with_names_masked, work)

    async def list_tools(context: Context, page: Page) -> types.ListToolsResult:
        _refuse_cursor(page)
        tools = await off_loop(context, caller.tools)
        return types.ListToolsResult.model_validate({"tools": tools})

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in TOOLS:
            raise error_of(Invalid("There is no tool {name}.", name=mask(params.name[:100])))
        actor, arguments = actor_of(context), params.arguments or {}
        result = await off_loop(context, caller.call_tool, actor, params.name, arguments)
        return types.CallToolResult.model_validate(result)

    async def list_resources(context: Context, page: Page) -> types.ListResourcesResult:
        _refuse_cursor(page)
        return types.ListResourcesResult.model_validate(await masked(context, resources.listing))

    async def list_templates(context: Context, page: Page) -> types.ListResourceTemplatesResult:
        _refuse_cursor(page)
        return types.ListResourceTemplatesResult.model_validate({"resourceTemplates": TEMPLATES})

    async def read_resource(
        context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        contents = await masked(context, resources.read, str(params.uri))
        return types.ReadResourceResult.model_validate(contents)

    async def list_prompts(context: Context, page: Page) -> types.ListPromptsResult:
        _refuse_cursor(page)
        return types.ListPromptsResult.model_validate({"prompts": PROMPTS})

    async def get_prompt(
        context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        prompt = await masked(context, resources.prompt, params.name, params.arguments or {})
        return types.GetPromptResult.model_validate(prompt)

    async def with_greeting(ctx: Context, call_next: CallNext) -> HandlerResult:
        """Complete a handshake. The SDK has only fixed instructions, and would offer too much."""
        result = await call_next(ctx)
        is_greeting = ctx.method in ("initialize", "server/discover")
        if is_greeting and ctx.request_id != REPLAYED and isinstance(result, dict):
            actor = actor_of(ctx)  # Greeting counts as being seen.
            return result | {
                "capabilities": capabilities(announces=bool(subscribe)),
                "instructions": await off_loop(ctx, resources.instructions, actor),
            }
        return result

    server: Server[Any] = Server(
        SERVER_INFO["name"],
        version=SERVER_INFO["version"],
        title=SERVER_INFO["title"],
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_list_resource_templates=list_templates,
        on_read_resource=read_resource,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
        on_subscriptions_listen=subscribe,
        # No parameter travels in a header, so the SDK need not list the tools for each call.
        get_tool_input_schema=lambda name: None,
    )
    server.middleware[:] = [with_greeting]  # In place of tracing, which nobody collects here.
    return server


def error_of(error: CardkeepError) -> MCPError:
    return MCPError(error_code(error), failure_text(error))


def _error_in(context: Context, error: CardkeepError) -> MCPError:
    if context.method != "resources/read" or not isinstance(error, NotFound):
        return error_of(error)
    is_stateless = context.protocol_version in MODERN_PROTOCOL_VERSIONS
    code = types.INVALID_PARAMS if is_stateless else _RESOURCE_NOT_FOUND
    return MCPError(code, failure_text(error), {"uri": (context.params or {}).get("uri")})


def _refuse_cursor(page: Page) -> None:
    """Every list has one page."""
    if page and page.cursor:
        raise error_of(Invalid("That cursor is not one of Cardkeep's."))


def _meta(context: Context) -> dict[str, Any]:
    meta = (context.params or {}).get("_meta")
    return meta if isinstance(meta, dict) else {}


def _user_agent(context: Context) -> str:
    """The product in the User-Agent header.

    Stateless HTTP forgets the handshake, so this is all that names an older client.
    """
    headers = getattr(context.request, "headers", {})
    return str(headers.get("user-agent", "")).partition("/")[0]
