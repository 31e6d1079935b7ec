"""The four protocols in which agents talk to a model, translated to and from one form."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
Part = tuple[str, str]
"""A text and its role: `system`, `user`, `assistant` or `tool`."""


@dataclass(frozen=True)
class Call:
    """One tool call made by the scripted model."""

    name: str
    arguments: Json | str = field(default_factory=dict)
    """A text is for a tool that takes free-form input, which only Responses has."""
    namespace: str | None = None


@dataclass(frozen=True)
class Reply:
    """The scripted model's answer to one request."""

    text: str = ""
    calls: Sequence[Call] = ()
    reasoning: str = ""


@dataclass(frozen=True)
class Protocol:
    parts: Callable[[Json], Iterator[Part]]
    """The texts of a request, in order."""
    tools: Callable[[Json], list[Json]]
    """The tools that a request offers, each with its `name`."""
    events: Callable[[Reply, int], Iterator[Json]]
    """The stream that carries a reply. The number makes its ids unique."""


def _text(content: str | list[Json] | None) -> str:
    if isinstance(content, list):
        return "\n".join(block.get("text", "") for block in content)
    return content or ""


def _role(name: str) -> str:
    return {"developer": "system", "model": "assistant"}.get(name, name)


def _messages_parts(body: Json) -> Iterator[Part]:
    yield "system", _text(body.get("system"))
    for message in body["messages"]:
        content = message["content"]
        for block in [{"text": content}] if isinstance(content, str) else content:
            if block.get("type") == "tool_result":
                yield "tool", _text(block.get("content"))
            else:
                yield message["role"], block.get("text", "")


def _messages_events(reply: Reply, number: int) -> Iterator[Json]:
    blocks: list[tuple[Json, Json]] = []
    if reply.reasoning:
        delta = {"type": "thinking_delta", "thinking": reply.reasoning}
        blocks.append(({"type": "thinking", "thinking": ""}, delta))
    if reply.text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}))
    for index, call in enumerate(reply.calls):
        start = {"type": "tool_use", "id": f"call_{number}_{index}", "name": call.name, "input": {}}
        arguments = json.dumps(call.arguments)
        blocks.append((start, {"type": "input_json_delta", "partial_json": arguments}))
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "role": "assistant", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    for index, (start, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = "tool_use" if reply.calls else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}


def _responses_parts(body: Json) -> Iterator[Part]:
    yield "system", body.get("instructions", "")
    for item in body["input"]:
        if "output" in item:
            yield "tool", _text(item["output"])
        elif item.get("type") == "agent_message":  # Such as a sub-agent's task.
            for block in item["content"]:
                yield "user", block.get("text") or block["encrypted_content"]
        else:
            yield _role(item.get("role", "assistant")), _text(item.get("content"))


def _responses_tools(body: Json) -> list[Json]:
    offered = [tool for holder in (body, *body["input"]) for tool in holder.get("tools", ())]
    return [
        {"name": tool["type"], **member, "namespace": tool["name"] if "tools" in tool else None}
        for tool in offered
        for member in tool.get("tools", [tool])
    ]


def _responses_events(reply: Reply, number: int) -> Iterator[Json]:
    items: list[Json] = []
    if reply.text:
        content = [{"type": "output_text", "text": reply.text}]
        items.append({"type": "message", "role": "assistant", "content": content})
    for index, call in enumerate(reply.calls):
        item = {"call_id": f"call_{number}_{index}", "name": call.name, "namespace": call.namespace}
        if isinstance(call.arguments, str):
            items.append({**item, "type": "custom_tool_call", "input": call.arguments})
        else:
            items.append({**item, "type": "function_call", "arguments": json.dumps(call.arguments)})
    response = {"id": f"resp_{number}"}
    yield {"type": "response.created", "response": response}
    for item in items:
        yield {"type": "response.output_item.done", "item": item}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield {"type": "response.completed", "response": {**response, "usage": usage}}


def _chat_parts(body: Json) -> Iterator[Part]:
    for message in body["messages"]:
        yield _role(message["role"]), _text(message.get("content"))


def _chat_events(reply: Reply, number: int) -> Iterator[Json]:
    calls = [
        {
            "index": index,
            "id": f"call_{number}_{index}",
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
        }
        for index, call in enumerate(reply.calls)
    ]
    chunk = {"id": f"chat_{number}", "object": "chat.completion.chunk", "model": "scripted"}
    delta = {"role": "assistant", "content": reply.text, "tool_calls": calls or None}
    yield {**chunk, "choices": [{"index": 0, "delta": delta}]}
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    yield {**chunk, "choices": [end], "usage": usage}


def _gemini_parts(body: Json) -> Iterator[Part]:
    yield "system", _text(body.get("systemInstruction", {}).get("parts"))
    for content in body["contents"]:
        for part in content["parts"]:
            if result := part.get("functionResponse"):
                yield "tool", "\n".join(map(str, result["response"].values()))
            else:
                yield _role(content["role"]), part.get("text", "")


def _gemini_events(reply: Reply, number: int) -> Iterator[Json]:
    parts: list[Json] = [{"text": reply.text}] if reply.text else []
    parts += ({"functionCall": {"name": c.name, "args": c.arguments}} for c in reply.calls)
    yield {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    }


PROTOCOLS = {
    "/messages": Protocol(_messages_parts, lambda body: body.get("tools", []), _messages_events),
    "/responses": Protocol(_responses_parts, _responses_tools, _responses_events),
    "/chat/completions": Protocol(
        _chat_parts, lambda body: [tool["function"] for tool in body.get("tools", ())], _chat_events
    ),
    ":streamGenerateContent": Protocol(
        _gemini_parts,
        lambda body: [f for t in body.get("tools", ()) for f in t.get("functionDeclarations", ())],
        _gemini_events,
    ),
}
"""Each protocol, by the end of its path."""
