"""Answering one call, whichever way it came in."""

import secrets
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from cardkeep.context.budget import size_of
from cardkeep.context.gathering import PATIENCE_SECONDS, ContextRequest, gathered
from cardkeep.context.opening import PARTS, PROMPT, Opening, opening
from cardkeep.core.access_record import Part
from cardkeep.core.actor import Actor
from cardkeep.core.arguments import parse_request
from cardkeep.core.call import INDEXING_PATIENCE_SECONDS, Call
from cardkeep.core.hosts import CLAUDE_CODE, host_called
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.recording import Recorder
from cardkeep.core.secret_names import NAMING_PARAMETERS, SecretNames
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import CardkeepError, IoFailure, Message, NoVault, as_refusals
from cardkeep.notes.name_mask import NameMask
from cardkeep.notes.secrets import MASK
from cardkeep.operations.read import Reading
from cardkeep.server.actors import Actors
from cardkeep.server.context import HOOK, REMIND, ContextCall, answer_context_call, context_call
from cardkeep.server.early_answers import stored_tools
from cardkeep.server.greeting import META_CLIENT
from cardkeep.server.replies import Reply, as_data, failure
from cardkeep.server.sessions import HostSession
from cardkeep.server.stdio_output import INTERNAL_ERROR, INVALID_PARAMS
from cardkeep.server.tools import TOOLS, Json
from cardkeep.system.waiting import is_cancelled

T = TypeVar("T")

CONVERSATION = "cardkeep/conversation"
"""A key in a call's `_meta`, by which a host tells its conversations apart."""
_THREAD = "threadId"
"""The same, as Codex sends it."""


def failure_text(error: CardkeepError) -> str:
    return f"{error.code}: {error}"


def error_code(error: CardkeepError) -> int:
    """The JSON-RPC code for a refusal outside a tool call."""
    return INTERNAL_ERROR if isinstance(error, IoFailure | NoVault) else INVALID_PARAMS


def tool_failure(error: CardkeepError) -> Json:
    """The `CallToolResult` for a refusal."""
    return failure(failure_text(error))


def _size(sent: object) -> int:
    if isinstance(sent, str):
        return size_of(sent)
    with suppress(UnicodeError, RecursionError, TypeError):  # Such arguments are refused.
        return len(msgspec.json.encode(sent))
    return 0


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
        self.offered: tuple[str, bool] | None = None
        """The `offer` that the client has last been told of."""
        self._actors = actors
        self._vault = vault
        self._name = ""
        self._key = key
        self._cwd = cwd
        self._pipe = actors.sessions.open_pipe(cwd, pid)

    @property
    def name(self) -> str:
        """From the handshake, where there was one."""
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = self._pipe.name = name[:200]

    def open_vault(self) -> OpenVault:
        return self.manager.open(self._vault())

    def actor(self, meta: Mapping[str, Any], fallback_name: str = "") -> Actor:
        """The conversation that a request with this `_meta` belongs to."""
        info, home = meta.get(META_CLIENT), self.manager.home
        name = info.get("name") if isinstance(info, dict) else None
        name = str(name or self.name or fallback_name)[:200]
        named = str(meta.get(CONVERSATION) or meta.get(_THREAD) or "")[:180]
        standing = self._actors.sessions.standing(home, self._pipe, name, named)
        key = f"conversation {named}" if named else self._key
        if named and CONVERSATION not in meta:  # Another client's thread may have the same id.
            key += f" of {self._key or name}"
        actor = self._actors.get(name, key, standing.mark)
        actor.session = named
        if standing.has_context or (CONVERSATION in meta and host_called(name).has_plugin):
            actor.given |= PARTS
        self._actors.last_seen.note(home, actor.name)
        return actor

    def call(self, actor: Actor) -> Call:
        return Call(self.manager, actor, self._vault(), cwd=actor.cwd or self._cwd)

    def context_request(self, actor: Actor) -> ContextRequest:
        return ContextRequest(self.manager, self._vault(), actor, self._actors.spare_cache)

    def give_context(
        self, meta: Mapping[str, Any], method: str, arguments: Mapping[str, Any]
    ) -> Json:
        """Answer one of the `CONTEXT_CALLS`."""
        call, named = context_call(arguments), str(meta.get(CONVERSATION) or "")[:180]
        if method == REMIND and named and not call.memo:
            self._hear_fresh_start(named)
        actor = self.actor(meta)
        if named:  # One pipe serves conversations in several folders.
            actor.cwd = call.cwd
        actor.session = named or call.hook.session
        request = self.context_request(actor)

        def answer(**more: object) -> Json:
            return dict(as_data(answer_context_call(request, method, {**arguments, **more})))

        return self.with_names_masked(
            (lambda: self._answer_hook(call, answer)) if method == HOOK else answer
        )

    def _answer_hook(self, call: ContextCall, answer: Callable[..., Json]) -> Json:
        """Record the hook's session. If the answer is too late, a tool's result stands in."""
        sessions, home, hook = self._actors.sessions, self.manager.home, call.hook
        is_guess = hook.host == CLAUDE_CODE.id and not hook.is_connected
        session = HostSession(
            hook.session, hook.host, hook.mark, call.cwd, hook.is_subagent, is_guess
        )
        served = msgspec.structs.replace(session, has_context=True)
        is_due = hook.takes_text and not call.memo
        sessions.hear(home, session if is_due else served, hook.pid, starting=call.starting)
        reply = answer(has_server=is_due and sessions.has_pipe(home, session))
        if is_due and time.time() < hook.waits_until:
            sessions.hear(home, served)
        return reply

    def _hear_fresh_start(self, conversation: str) -> None:
        """A plugin has no memo at a conversation's first step, and after each compaction."""
        sessions, home = self._actors.sessions, self.manager.home
        mark = secrets.token_hex(6) if sessions.get(home, conversation) else ""
        sessions.hear(
            home, HostSession(conversation, host_called(self.name).id, mark, named_only=True)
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
        return stored_tools(indexed=indexed)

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
        """A `CallToolResult` as it goes on the wire.

        It has word of requests that have lapsed, and the context if the conversation has had none.
        """
        reply = Reply(host_called(actor.name))
        reply.add_lapses(self._lapses(actor))
        due = self._opening(actor, reply)
        reply.context = due.text if due else ""
        try:
            result = self._run_tool(actor.with_room(reply.room(arguments)), name, arguments)
        except CardkeepError as error:
            reply.add_lapses(self._lapses(actor))
            refusal = reply.of_refusal(failure_text(error))
            self._record_call(actor, arguments, refusal)
            return self.names().hide(refusal)
        reply.add_lapses(self._lapses(actor))
        # A read has fitted itself to the room, and all of it now counts as seen.
        may_cut = not isinstance(result, Reading)
        sent = reply.of_result(result, may_cut=may_cut)
        if due and due.parts.isdisjoint(actor.given) and reply.fits(sent) and not is_cancelled():
            actor.given |= due.parts
            if due.text:
                self.open_vault().service(Recorder).add_context(actor, "result", due.cards)
        elif reply.context:  # A call beside this one has brought it, or else the next one will.
            reply.context = ""
            sent = reply.of_result(result, may_cut=may_cut)
        self._record_call(actor, arguments, sent, reply.context)
        return self.names().hide(sent)

    def record_size(self, actor: Actor, part: Part, *sent: object) -> None:
        """Record the size of texts, or of data as JSON, that an agent's model reads or writes."""
        with suppress(CardkeepError), as_refusals():
            self.open_vault().service(Recorder).add_size(actor, part, sum(map(_size, sent)))

    def _record_call(
        self, actor: Actor, arguments: Mapping[str, Any], sent: Json, context: str = ""
    ) -> None:
        shows, text = host_called(actor.name).shows, sent["content"][0]["text"]
        forms = {"text": text, "structured": sent.get("structuredContent", text), "both": sent}
        of_context = _size(context) * (2 if shows == "both" else 1)
        with suppress(CardkeepError), as_refusals():
            recorder = self.open_vault().service(Recorder)
            recorder.add_size(actor, "calls", _size(arguments) + _size(forms[shows]) - of_context)
            recorder.add_size(actor, "context", of_context)

    def _lapses(self, actor: Actor) -> list[Message]:
        with suppress(CardkeepError), as_refusals():
            return self.open_vault().approvals.take_lapses(actor.key)
        return []

    def _opening(self, actor: Actor, reply: Reply) -> Opening | None:
        if not (due := PARTS - actor.given):
            return None
        request, cwd = self.context_request(actor), self.call(actor).cwd
        patience = PATIENCE_SECONDS if PROMPT in due else 0.0
        with_rules = not host_called(actor.name).shows_instructions
        with (
            suppress(CardkeepError),
            as_refusals(),
            gathered(request, cwd, patience=patience) as context,
        ):
            return opening(context, due, reply.can_carry, with_rules=with_rules)
        return None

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

    def _run_tool(self, actor: Actor, name: str, arguments: Mapping[str, Any]) -> object:
        with as_refusals():
            arguments = {
                key: self._with_real_names(v) if key in NAMING_PARAMETERS else v
                for key, v in arguments.items()
            }
            call = self.call(actor)
            with call.recording_refusal(TOOLS[name].name, arguments.get):
                request = parse_request(TOOLS[name].request, arguments)
            return TOOLS[name].run(call, request)
