"""Listing, reading and erasing past conversations. `search` finds them, by its `source`.

The window hears of changes from `service_of(...).changed`, and finds progress and problems in its
`status`.
"""

from collections import Counter
from datetime import datetime

import msgspec

from cardkeep.conversations.records import (
    PREFIX,
    Conversation,
    ExchangeAddress,
    KeptMessage,
    conversation_id,
)
from cardkeep.conversations.service import Conversations
from cardkeep.conversations.view import ConversationView
from cardkeep.core.access import Access, unwatched
from cardkeep.core.requests import CountConversations, ForgetConversations, ListConversations
from cardkeep.errors import Invalid, NotFound
from cardkeep.notes.secrets import mask

_PATIENCE_SECONDS = 5.0


class Listed(msgspec.Struct, frozen=True):
    """A kept conversation, as it is listed."""

    id: str
    client: str
    project: str
    title: str
    """The start of its first message."""
    time: str
    """Of its last message, in ISO form."""
    exchanges: int


class Erased(msgspec.Struct, frozen=True):
    """The result of erasing conversations."""

    erased: list[str]


class KeptCounts(msgspec.Struct, frozen=True):
    """How many conversations are kept of each client, and what stops more from being read."""

    counts: dict[str, int]
    problems: list[str]
    is_complete: bool


def service_of(access: Access) -> Conversations:
    return access.vault.home_services.get(Conversations)


def catch_up(access: Access) -> bool:
    """Wait for what is new in the transcripts, and say whether it has all been read.

    Only a command, which shows progress, waits for a long first reading.
    """
    service = service_of(access)
    if access.is_agent or access.progress is unwatched:
        return service.catch_up(_PATIENCE_SECONDS)
    service.catch_up_fully(
        lambda now: access.progress("reading conversations", now.done, now.total)
    )
    return True


def list_conversations(access: Access, request: ListConversations) -> list[Listed]:
    """The kept conversations of every project or of one, the latest first."""
    catch_up(access)
    view = ConversationView.of(access)
    kept = sorted(service_of(access).kept.values(), key=lambda each: -each.time)
    if view and access.workplace.named:
        kept = [each for each in kept if view.is_in_project(each.places[0])]
    return [listed(each) for each in kept[: request.limit]]


def count_conversations(access: Access, request: CountConversations) -> KeptCounts:
    service = service_of(access)
    is_complete = service.catch_up(_PATIENCE_SECONDS)
    counts = Counter[str](dict.fromkeys(access.settings.conversations, 0))
    counts.update(each.client for each in service.kept.values())
    return KeptCounts(dict(counts), list(map(str, service.status.problems)), is_complete)


def listed(conversation: Conversation) -> Listed:
    time = datetime.fromtimestamp(conversation.time).astimezone().isoformat(timespec="seconds")
    facts = conversation.id, conversation.client, conversation.project, conversation.title
    return Listed(*facts, time, conversation.exchanges)


def open_conversation(
    access: Access, address: ExchangeAddress
) -> tuple[Conversation, list[KeptMessage]]:
    """A conversation with all its messages. `ExchangeAddress.parse` reads a hit's path."""
    view = ConversationView.of(access)
    if not (view and (conversation := view.get(address.conversation))):
        raise NotFound("There is no conversation {id}.", id=address.conversation)
    return conversation, view.store.messages(conversation.id)


def savers_of(access: Access, path: str) -> list[tuple[Conversation, ExchangeAddress]]:
    """The conversations that saved or changed a card, under any of its names, the first first."""
    if not (view := ConversationView.of(access)):
        return []
    names = {path, *access.vault.history.earlier_paths(path)}
    addresses = {at.conversation: at for name in names for at in view.store.savers(name)}
    created = entry.created if (entry := access.catalog.get(path)) else ""
    found = ((view.get(id_), address) for id_, address in addresses.items())
    # One that ended before the card began saved another of the same name.
    known = [(c, at) for c, at in found if c and listed(c).time[:10] >= created]
    return sorted(known, key=lambda saver: saver[0].time)


def forget_conversations(access: Access, request: ForgetConversations) -> Erased:
    """Erase conversations by their ids, or all of one client.

    They are never read in again, unless they go with a client that is turned off.
    """
    from cardkeep.transcripts.readers import READERS

    if bool(request.ids) == bool(request.client):
        raise Invalid("Give the ids of conversations, or one client.")
    if request.client and request.client not in READERS:
        raise Invalid("The clients are: {clients}.", clients=", ".join(READERS))
    catch_up(access)
    with service_of(access).changing() as keeper:
        kept = keeper.store.conversations if keeper else {}
        ids = {_meant(name, kept) for name in request.ids}
        ids |= {id_ for id_, each in kept.items() if each.client == request.client}
        is_off = request.client and request.client not in access.settings.conversations
        if keeper:
            keeper.erase(ids, for_good=not is_off)
    return Erased(sorted(ids))


def _meant(name: str, kept: dict[str, Conversation]) -> str:
    """The conversation with this id, this hit in it, or this id in its own client."""
    from cardkeep.transcripts.readers import READERS

    address = ExchangeAddress.parse(PREFIX + name.strip().removeprefix(PREFIX))
    own = (conversation_id(client, name.strip()) for client in READERS)
    for id_ in (address.conversation if address else "", *own):
        if id_ in kept:
            return id_
    raise NotFound("There is no conversation {id}.", id=mask(name)[:100])
