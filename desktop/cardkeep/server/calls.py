"""Answering one call, whichever way it came in."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from cardkeep.clients.last_seen import LastSeen
from cardkeep.context.folders import ContextCache
from cardkeep.context.gathering import ContextRequest
from cardkeep.core.actor import Actor
from cardkeep.core.arguments import parse_request
from cardkeep.core.call import INDEXING_PATIENCE_SECONDS, Call
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.secret_names import NAMING_PARAMETERS, SecretNames
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import CardkeepError, Invalid, Message, as_refusals
from cardkeep.notes.name_mask import NameMask
from cardkeep.notes.secrets import MASK, mask
from cardkeep.server.context import answer_context_call
from cardkeep.server.tools import TOOLS, Json, listings
from cardkeep.server.wording import text_of

T = TypeVar("T")

CONVERSATION = "cardkeep/conversation"
"""A key in a call's `_meta`, by which a host tells its conversations apart."""
_CLIENT_INFO = "io.modelcontextprotocol/clientInfo"
_REMEMBERED_ACTORS = 512


def as_data(result: object) -> Any:
    return msgspec.to_builtins(result, enc_hook=str)


def failure_text(error: CardkeepError) -> str:
    return f"{error.code}: {error}"


def tool_failure(error: CardkeepError) -> Json:
    """The `CallToolResult` for a refusal."""
    return {"content": [{"type": "text", "text": failure_text(error)}], "isError": True}


class Actors:
    """The agents that have called, so that each keeps what it has seen."""

    def __init__(self) -> None:
        self.last_seen = LastSeen()
        self.spare_cache = ContextCache()
        self._known: OrderedDict[str, Actor] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, name: str, key: str) -> Actor:
        """The actor with this key. Callers without a key share one anonymous actor per name."""
        identity = key or f"anonymous {name}"
        with self._lock:
            if identity not in self._known:
                self._known[identity] = Actor(name, identity, anonymous=not key)
                if len(self._known) > _REMEMBERED_ACTORS:
                    self._known.popitem(last=False)
            self._known.move_to_end(identity)
            return self._known[identity]


class Caller:
    """The client behind one stdio proxy, or behind HTTP, and the way to answer its calls.

    `key` identifies the client, and is empty if its calls cannot be told from others'.
    """

    def __init__(
        self,
        manager: VaultManager,
        actors: Actors,
        vault: Callable[[], str],
        key: str,
        cwd: str = "",
        pid: int = 0,
    ) -> None:
        self.manager = manager
        self.name = ""
        """From the handshake, where there was one."""
        self.offered: tuple[str, bool] | None = None
        """The `offer` that the client has last been told of."""
        self._actors = actors
        self._vault = vault
        self._key = key
        self._cwd = cwd
        self._pid = pid

    def open_vault(self) -> OpenVault:
        return self.manager.open(self._vault())

    def actor(self, meta: Mapping[str, Any], fallback_name: str = "") -> Actor:
        info, conversation = meta.get(_CLIENT_INFO), meta.get(CONVERSATION)
        name = info.get("name") if isinstance(info, dict) else None
        key = f"conversation {conversation}"[:200] if conversation else self._key
        actor = self._actors.get(str(name or self.name or fallback_name)[:200], key)
        self._actors.last_seen.note(self.manager.home, actor.name)
        return actor

    def call(self, actor: Actor) -> Call:
        return Call(self.manager, actor, self._vault(), cwd=actor.cwd or self._cwd)

    def context_request(self, actor: Actor) -> ContextRequest:
        return ContextRequest(self.manager, self._vault(), actor, self._actors.spare_cache)

    def give_context(
        self, meta: Mapping[str, Any], method: str, arguments: Mapping[str, Any]
    ) -> Json:
        """Answer one of the `CONTEXT_CALLS`."""
        actor = self.actor(meta)
        if CONVERSATION in meta:  # One pipe serves conversations in several folders.
            actor.cwd = str(arguments.get("cwd") or "")
        request = self.context_request(actor)
        return self.with_names_masked(
            lambda: dict(as_data(answer_context_call(request, method, arguments)))
        )

    def offer(self) -> tuple[str, bool]:
        """The vault, and whether it is indexed: what the lists of tools and cards depend on."""
        with suppress(CardkeepError), as_refusals():
            open_vault = self.open_vault()
            open_vault.indexer.wait_until_current(0.1)
            return str(open_vault.folder.root), open_vault.indexer.layout.indexed
        return "", False

    def tools(self) -> list[Json]:
        _, indexed = self.offered = self.offer()
        return listings(indexed=indexed)

    def names(self) -> NameMask:
        """The mask for secrets in the names of files and folders. Every answer goes through it."""
        with suppress(CardkeepError), as_refusals():
            return self.open_vault().service(SecretNames).current()
        return NameMask()

    def with_names_masked(self, work: Callable[[], T]) -> T:
        """The result of `work`, or its refusal, as an agent may see it."""
        try:
            with as_refusals():
                result = work()
        except CardkeepError as error:
            message = Message(error.message.template, self.names().hide(error.message.facts))
            raise type(error).saying(message) from None
        return self.names().hide(result)

    def call_tool(self, actor: Actor, name: str, arguments: Mapping[str, Any]) -> Json:
        """A `CallToolResult` as it goes on the wire, with word of requests that have lapsed."""
        result = self._run_tool(actor, name, arguments)
        with suppress(CardkeepError), as_refusals():
            for lapse in self.open_vault().approvals.take_lapses(actor.key):
                result["content"][0]["text"] += f"\nAbout an earlier call: {lapse}"
        return self.names().hide(result)

    def real_name(self, name: str) -> str:
        """The path or title that an agent means, who knows it only masked."""
        if MASK not in name:
            return name
        self.open_vault().indexer.wait_until_current(INDEXING_PATIENCE_SECONDS)
        return self.names().restore(name)

    def _with_real_names(self, argument: object) -> object:
        if isinstance(argument, list):
            return [self.real_name(item) if isinstance(item, str) else item for item in argument]
        return self.real_name(argument) if isinstance(argument, str) else argument

    def _run_tool(self, actor: Actor, name: str, arguments: Mapping[str, Any]) -> Json:
        try:
            with as_refusals():
                if name not in TOOLS:
                    raise Invalid("There is no tool {name}.", name=mask(name[:100]))
                arguments = {
                    key: self._with_real_names(v) if key in NAMING_PARAMETERS else v
                    for key, v in arguments.items()
                }
                call = self.call(actor)
                with call.recording_refusal(TOOLS[name].name, arguments.get):
                    request = parse_request(TOOLS[name].request, arguments)
                result = TOOLS[name].run(call, request)
                return {
                    "content": [{"type": "text", "text": text_of(result, for_agent=True)}],
                    "structuredContent": as_data(result),
                    "isError": False,
                }
        except CardkeepError as error:
            return tool_failure(error)
