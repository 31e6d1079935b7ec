"""What any MCP client gets beside the tools: instructions, resources and prompts."""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from urllib.parse import quote, unquote

from cardkeep.context.conversation import ConversationState, ask_about_projects, remind
from cardkeep.context.gathering import ContextRequest, gathered
from cardkeep.context.listing import description_of
from cardkeep.context.opening import settled_by
from cardkeep.context.rules import CONTEXT_URI, UNAVAILABLE, instructions_for
from cardkeep.core.access import Access
from cardkeep.core.actor import Actor
from cardkeep.core.call import with_access
from cardkeep.core.hosts import host_called
from cardkeep.core.recording import Recorder
from cardkeep.errors import CardkeepError, Invalid, NotFound
from cardkeep.notes.names import fold
from cardkeep.operations.read import read_unpaged
from cardkeep.search.catalog import OUTDATED, Entry
from cardkeep.server.calls import Caller
from cardkeep.server.early_answers import stored_tools
from cardkeep.server.replies import Reply
from cardkeep.server.tidying import tidy_prompt
from cardkeep.server.tools import Json
from cardkeep.server.wording import text_of

LISTED_CARDS = 100
_CARD = "cardkeep://card/"
_MARKDOWN = "text/markdown"
_ABOUT_CONTEXT = "The user's standing instructions, the rules of memory, and its index."
_CONTEXT_RESOURCE = {
    "uri": CONTEXT_URI,
    "name": "context",
    "title": "Memory context",
    "description": _ABOUT_CONTEXT,
    "mimeType": _MARKDOWN,
}
TEMPLATES = [
    {
        "uriTemplate": _CARD + "{+path}",
        "name": "card",
        "description": "Any card, listed or not, by its path in the vault.",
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

    def instructions(self, actor: Actor) -> str:
        try:
            open_vault = self._caller.open_vault()
        except CardkeepError:
            return UNAVAILABLE
        open_vault.service(Recorder).add_context(actor, "instructions")
        indexed = open_vault.indexer.layout.indexed
        text = instructions_for(open_vault.settings(), indexed=indexed)
        tools = (
            [t["name"], t["description"], t["inputSchema"]] for t in stored_tools(indexed=indexed)
        )
        self._caller.record_size(actor, "tools", text, *tools)
        return text

    def listing(self, actor: Actor) -> Json:
        """The context and the most useful cards. Some hosts read the whole list at every start."""
        try:
            open_vault = self._caller.open_vault()
        except CardkeepError:
            return {"resources": [_CONTEXT_RESOURCE]}
        cards = with_access(open_vault, actor, _most_useful, cwd=self._caller.call(actor).cwd)
        open_vault.service(Recorder).add_context(actor, "list")
        names = self._caller.names()
        listed = (
            {
                "uri": _CARD + quote(names.hide(entry.path)),
                "name": entry.path,
                "title": entry.title,
                "description": description_of(entry) or entry.title,
                "mimeType": _MARKDOWN,
            }
            for entry in cards
        )
        return {"resources": [_CONTEXT_RESOURCE, *listed]}

    def read(self, actor: Actor, uri: str) -> Json:
        if uri == CONTEXT_URI:
            with gathered(
                self._caller.context_request(actor), self._caller.call(actor).cwd
            ) as context:
                context.record("resource")
                actor.given |= settled_by(context)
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
        self._caller.record_size(actor, "context" if uri == CONTEXT_URI else "calls", text)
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
        self._caller.record_size(actor, "context", text)
        return {"messages": [{"role": "user", "content": {"type": "text", "text": text}}]}


def _most_useful(access: Access) -> list[Entry]:
    def usefulness(entry: Entry) -> tuple[int, ...]:
        is_current = entry.status not in OUTDATED and not entry.is_expired
        applies = fold(entry.project) in ("", fold(access.project))
        return is_current, applies, entry.pinned, entry.importance, entry.moment

    live = (entry for entry in access.catalog.entries() if entry.is_live)
    ranked = sorted(live, key=usefulness, reverse=True)
    return list(islice(filter(access.listable, ranked), LISTED_CARDS))


def _context_prompt(request: ContextRequest, cwd: str, message: str) -> str:
    with gathered(request, cwd) as context:
        context.record("prompt")
        messages, _ = remind(context, ConversationState(), message)
    ask_about_projects(context, ConversationState())
    request.actor.given.update(settled_by(context))
    return "\n\n".join(filter(None, (context.prompt, context.index, *messages)))
