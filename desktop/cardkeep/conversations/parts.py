"""A part of a conversation as a card, so that it is ranked as cards are."""

from typing import TYPE_CHECKING

from cardkeep.conversations.records import ConversationPart, Place
from cardkeep.search.days import moment_of
from cardkeep.search.document import Document
from cardkeep.search.labels import property_label

if TYPE_CHECKING:
    from cardkeep.conversations.store import ConversationStore

BETWEEN_MESSAGES = "\n\n"


def document_of(store: "ConversationStore", part: ConversationPart) -> Document | None:
    conversation, messages = store.conversations.get(part.conversation), store.messages_in(part)
    if not (conversation and messages):
        return None
    days = (messages[-1].day,)
    return Document(
        part.path,
        title="",
        body=BETWEEN_MESSAGES.join(message.text for message in messages),
        days=days,
        project=project_key(conversation.places[0]),
        moment=moment_of(days, messages[-1].time),
        properties=(client_label(conversation.client),),
    )


def client_label(client: str) -> str:
    return property_label("client", client)


def project_key(place: Place) -> str:
    """What tells a place's project in the index, also from another owner's of the same name."""
    return next(iter(place.repositories), place.project)
