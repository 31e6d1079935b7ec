"""What any MCP client gets beside the tools: instructions, resources and prompts."""

import bisect
from collections.abc import Mapping
from functools import partial
from urllib.parse import quote, unquote

from cardkeep.context.conversation import ConversationState, ask_about_projects, remind
from cardkeep.context.gathering import ContextRequest, gathered
from cardkeep.context.listing import description_of
from cardkeep.context.opening import PARTS
from cardkeep.context.rules import UNAVAILABLE, rules_for
from cardkeep.core.access import Access
from cardkeep.core.actor import Actor
from cardkeep.core.call import with_access
from cardkeep.core.hosts import host_called
from cardkeep.core.recording import Recorder
from cardkeep.errors import CardkeepError, Invalid, NotFound
from cardkeep.operations.read import read_unpaged
from cardkeep.server.calls import Caller
from cardkeep.server.replies import Reply
from cardkeep.server.tidying import tidy_prompt
from cardkeep.server.tools import Json
from cardkeep.server.wording import text_of

PAGE = 200
_CONTEXT, _CARD = "cardkeep://context", "cardkeep://card/"
_MARKDOWN = "text/markdown"
_CURSOR = "after:"
_ABOUT_CONTEXT = "The user's standing instructions, the rules of memory, and its index."
_CONTEXT_RESOURCE = {
    "uri": _CONTEXT,
    "name": "context",
    "title": "Memory context",
    "description": _ABOUT_CONTEXT,
    "mimeType": _MARKDOWN,
}
TEMPLATES = [
    {
        "uriTemplate": _CARD + "{+path}",
        "name": "card",
        "description": "A card, by its path in the vault.",
        "mimeType": _MARKDOWN,
    }
]
_ARGUMENTS = {
    "cwd": "The project's folder, as an absolute path, to include its memory.",
    "message": "A text whose keywords bring up notes.",
}
PROMPTS = [
    {
        "name": "context",
        "title": "Memory context",
        "description": _ABOUT_CONTEXT,
        "arguments": [{"name": name, "description": about} for name, about in _ARGUMENTS.items()],
    },
    {
        "name": "tidy",
        "title": "Tidy the memory",
        "description": "Have the agent merge cards that contradict or repeat each other.",
        "arguments": [{"name": "cwd", "description": _ARGUMENTS["cwd"]}],
    },
]


class Resources:
    """The answers to one client's requests for instructions, resources and prompts."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._paths: list[str] = []
        """Kept while a listing is under way, so that it is sorted once."""

    def instructions(self, actor: Actor) -> str:
        """The server's MCP instructions: only the rules of memory.

        A client reads them once, so they leave out the user's files, which change.
        """
        try:
            open_vault = self._caller.open_vault()
        except CardkeepError:
            return UNAVAILABLE
        open_vault.service(Recorder).add_context(actor, "instructions")
        rules = rules_for(open_vault.settings(), indexed=open_vault.indexer.layout.indexed)
        return (
            f"{rules}\n- Unless you have been given the memory index, read the resource "
            f"{_CONTEXT} first: it holds the user's standing instructions."
        )

    def listing(self, actor: Actor, cursor: str) -> Json:
        if cursor and not cursor.startswith(_CURSOR):
            raise Invalid("That cursor is not one of Cardkeep's.")
        first = [] if cursor else [_CONTEXT_RESOURCE]
        try:
            open_vault = self._caller.open_vault()
        except CardkeepError:
            return {"resources": first}
        after = self._caller.real_name(unquote(cursor.removeprefix(_CURSOR)))
        cards, last = with_access(open_vault, actor, lambda access: self._page(access, after))
        more = {"nextCursor": _CURSOR + quote(self._caller.names().hide(last))} if last else {}
        open_vault.service(Recorder).add_context(actor, "list")
        return {"resources": first + cards, **more}

    def read(self, actor: Actor, uri: str) -> Json:
        if uri == _CONTEXT:
            with gathered(
                self._caller.context_request(actor), self._caller.call(actor).cwd
            ) as context:
                context.record("resource")
                actor.given |= PARTS
                text = f"{context.prompt}\n\n{context.index}".strip()
        elif uri.startswith(_CARD):
            path = self._caller.real_name(unquote(uri.removeprefix(_CARD)))
            whole = partial(read_unpaged, path=path)
            reader = actor.with_room(Reply(host_called(actor.name)).room())
            with self._caller.call(actor).recording_refusal("read", {"path": path}.get):
                card = with_access(self._caller.open_vault(), reader, whole)
            text = text_of(card, for_agent=True)
        else:
            raise NotFound("Cardkeep has no such resource.")
        return {"contents": [{"uri": uri, "mimeType": _MARKDOWN, "text": text}]}

    def prompt(self, actor: Actor, name: str, arguments: Mapping[str, str]) -> Json:
        known = {"context": _ARGUMENTS.keys(), "tidy": {"cwd"}}.get(name)
        if not known or arguments.keys() - known:
            raise Invalid("The prompts are context, which takes cwd and message, and tidy.")
        request = self._caller.context_request(actor)
        cwd = arguments.get("cwd") or self._caller.call(actor).cwd
        if name == "tidy":
            text, _ = tidy_prompt(request, cwd)
        else:
            text = _context_prompt(request, cwd, arguments.get("message", ""))
        return {"messages": [{"role": "user", "content": {"type": "text", "text": text}}]}

    def _page(self, access: Access, after: str) -> tuple[list[Json], str]:
        """The cards that follow a path, and the last of them if there may be more."""
        paths = self._paths
        if not (after and paths):
            paths = self._paths = sorted(entry.path for entry in access.catalog.entries())
        cards: list[Json] = []
        names = self._caller.names()
        for number in range(bisect.bisect_right(paths, after), len(paths)):
            entry = access.catalog.get(paths[number])
            if not (entry and entry.is_live and access.listable(entry)):
                continue
            uri = _CARD + quote(names.hide(entry.path))
            card = {"uri": uri, "name": entry.path, "title": entry.title}
            about = description_of(entry) or entry.title
            cards.append(card | {"description": about, "mimeType": _MARKDOWN})
            if len(cards) == PAGE:
                return cards, entry.path
        self._paths = []
        return cards, ""


def _context_prompt(request: ContextRequest, cwd: str, message: str) -> str:
    with gathered(request, cwd) as context:
        context.record("prompt")
        messages, _ = remind(context, ConversationState(), message)
    ask_about_projects(context, ConversationState())
    return "\n\n".join(filter(None, (context.prompt, context.index, *messages)))
