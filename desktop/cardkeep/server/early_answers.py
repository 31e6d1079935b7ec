"""The handshake and the list of tools, as the stdio proxy and a session give them without the SDK.

Some hosts wait only a second for these, so this imports neither the SDK nor the core.
`tests/e2e/test_early_answers.py` holds each answer to be the SDK's.
"""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from cardkeep.server.greeting import (
    COMPLETE,
    META_CAPABILITIES,
    META_CLIENT,
    META_VERSION,
    SERVER_INFO,
    capabilities,
)
from cardkeep.system.resource_files import resource

Json = dict[str, Any]

HANDSHAKE_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
STATELESS_VERSION = "2026-07-28"
TOOLS_FILE = "mcp/tools.json"
"""Written by `packaging/tool_list.py`, because making the schemas takes every operation."""
_NOT_CACHED = {"cacheScope": "private", "ttlMs": 0}


class EarlyAnswers:
    """One client's answers. Whatever is not plainly valid is left to the server to judge."""

    def __init__(self) -> None:
        self._shook_hands = self._is_stateless = False

    def accepts(self, method: str, params: Json) -> bool:
        """Whether `result` can answer a request. It must be told of all, to know the protocol."""
        meta = params.get("_meta", {})
        if not isinstance(meta, dict):
            return False
        if method == "initialize":
            is_valid = (
                isinstance(params.get("protocolVersion"), str)
                and isinstance(params.get("capabilities"), dict)
                and _is_client(params.get("clientInfo"))
                and not self._is_stateless
            )
            self._shook_hands |= is_valid
            return is_valid
        is_list = method == "tools/list" and params.get("cursor") is None
        if self._shook_hands:
            return is_list and META_VERSION not in meta
        is_valid = (
            meta.get(META_VERSION) == STATELESS_VERSION
            and isinstance(meta.get(META_CAPABILITIES), dict)
            and (META_CLIENT not in meta or _is_client(meta[META_CLIENT]))
        )
        self._is_stateless |= is_valid
        return is_valid and (is_list or method == "server/discover")

    def result(
        self,
        method: str,
        params: Json,
        tools: Callable[[], list[Json]],
        instructions: Callable[[], str],
    ) -> Json:
        envelope = {} if self._shook_hands else COMPLETE | _NOT_CACHED
        if method == "tools/list":
            return {"tools": tools()} | envelope
        greeting = {
            "capabilities": capabilities(announces=True),
            "instructions": instructions(),
        }
        if method == "server/discover":
            return greeting | {"supportedVersions": [STATELESS_VERSION]} | envelope
        wanted = params["protocolVersion"]
        version = wanted if wanted in HANDSHAKE_VERSIONS else HANDSHAKE_VERSIONS[-1]
        return greeting | {"protocolVersion": version, "serverInfo": SERVER_INFO}


@cache
def stored_tools(*, indexed: bool) -> list[Json]:
    """The tools as `tools/list` gives them, for a vault with or without the indexed layout."""
    listed = json.loads(resource(TOOLS_FILE).read_bytes())
    left_out = () if indexed else listed["indexed_only"]
    return [tool for tool in listed["tools"] if tool["name"] not in left_out]


def _is_client(info: object) -> bool:
    return isinstance(info, dict) and all(isinstance(info.get(k), str) for k in ("name", "version"))
