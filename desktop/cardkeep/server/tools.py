"""The tools that agents are offered, with schemas made from their requests and results."""

from functools import cache
from typing import Any

import msgspec

from cardkeep.api.operations import OPERATIONS

Json = dict[str, Any]

_UNLISTED_PARAMETERS = ("severity", "weight", "threshold")
"""Accepted, but of too little use to cost every conversation their tokens."""

TOOLS = {f"memory_{name}": operation for name, operation in OPERATIONS.items() if operation.tool}


@cache
def listings(*, indexed: bool) -> list[Json]:
    """The tools as `tools/list` gives them, for a vault with or without the indexed layout."""
    return [
        {
            "name": name,
            "title": tool.title,
            "description": tool.description,
            "inputSchema": _schema(operation.request, for_input=True),
            "outputSchema": _output_schema(operation.result),
            "annotations": {
                "readOnlyHint": tool.read_only,
                "destructiveHint": tool.destructive,
                "idempotentHint": tool.read_only,
                "openWorldHint": False,
            },
        }
        for name, operation in TOOLS.items()
        if (tool := operation.tool) and (indexed or not tool.indexed_only)
    ]


def _output_schema(result: type) -> Json:
    """The schema of a result, with the fields that every reply may add to it."""
    schema = _schema(result, for_input=False)
    schema["properties"] |= {"next": {"type": "string"}, "context": {"type": "string"}}
    return schema


def _schema(kind: type, *, for_input: bool) -> Json:
    """The JSON schema of a type, without references, titles, docstrings and empty defaults.

    Some hosts cannot read references, and the rest costs the model tokens.
    """
    (root,), definitions = msgspec.json.schema_components(
        [kind], schema_hook=lambda _: {"type": "string"}, ref_template="{name}"
    )

    unlisted = _UNLISTED_PARAMETERS if for_input else ("frontmatter",)

    def plain(node: Json) -> Json:
        node = dict(node)
        if "$ref" in node:
            node = dict(definitions[node["$ref"]])
            node.pop("description", None)
        if choices := node.pop("anyOf", None):
            choices = [plain(c) for c in choices if not (for_input and c == {"type": "null"})]
            node = choices[0] | node if len(choices) == 1 else node | {"anyOf": choices}
        if "properties" in node:
            listed = (item for item in node["properties"].items() if item[0] not in unlisted)
            node["properties"] = {name: plain(schema) for name, schema in listed}
        if node.get("additionalProperties") is False:
            del node["additionalProperties"]  # The server names an unknown parameter itself.
        if "items" in node:
            node["items"] = plain(node["items"])
        if "enum" in node:
            node["type"] = "string"
        if node.get("maximum", 0) > 1e9:
            del node["maximum"], node["minimum"]
        empty = {key for key in ("default", "required") if not node.get(key)}
        return {key: value for key, value in node.items() if key not in {"title", *empty}}

    return plain(root)
