"""The briefing's line on where the last conversation in this project ended."""

from cardkeep.context.lines import UNREVIEWED, marked_line
from cardkeep.conversations.records import (
    Conversation,
    ExchangeAddress,
    KeptMessage,
    conversation_id,
)
from cardkeep.conversations.service import Conversations
from cardkeep.conversations.view import ConversationView
from cardkeep.core.access import Access
from cardkeep.errors import CardkeepError
from cardkeep.notes.gist import prose, within_bytes
from cardkeep.search.evidence import is_chatter
from cardkeep.transcripts.form import Role

_PATIENCE_SECONDS = 1.5
ENDED = "The last conversation here ended:"
_QUESTION_BYTES, _ANSWER_BYTES = 110, 190
_MOST_FAREWELLS, _FAREWELL_BYTES = 3, 100


def last_conversation(access: Access) -> tuple[str, str] | None:
    """The path of that conversation's last exchange of substance, and its line."""
    settings = access.settings
    # Nobody has reviewed what was said.
    if not (settings.conversations and access.project) or settings.reviewed_only:
        return None
    service = access.vault.home_services.get(Conversations)
    try:
        is_current = service.is_current or service.catch_up(_PATIENCE_SECONDS)
        # An earlier conversation must not pass for the last.
        if not (keeper := service.keeper) or (keeper.has_unread and not is_current):
            return None
        view = ConversationView(access, keeper)
        if not (last := _latest(access, view)):
            return None
        address, said = _ending(view, last)
    except CardkeepError:  # A search says what is wrong.
        return None
    ends = (
        f"({role}) {within_bytes(prose(said[role].text[:2000]), size)}"
        for role, size in (("user", _QUESTION_BYTES), ("assistant", _ANSWER_BYTES))
        if role in said
    )
    day = max((message.day for message in said.values()), default="")
    start = f"It began: {within_bytes(last.title, _QUESTION_BYTES)}" if address.exchange > 1 else ""
    text = " ".join(filter(None, (ENDED, *ends, start)))
    return str(address), marked_line((UNREVIEWED, last.client, day), str(address), text)


def _ending(
    view: ConversationView, last: Conversation
) -> tuple[ExchangeAddress, dict[Role, KeptMessage]]:
    """The last exchange that is more than thanks and farewells, with each side's last message."""
    for number in range(last.exchanges, 0, -1)[: _MOST_FAREWELLS + 1]:
        address = ExchangeAddress(last.id, number)
        said = {message.role: message for message in view.store.exchange(address)}
        is_short = sum(len(message.text.encode()) for message in said.values()) <= _FAREWELL_BYTES
        if not (is_short and "user" in said and is_chatter(said["user"].text)):
            break
    return address, said


def _latest(access: Access, view: ConversationView) -> Conversation | None:
    """The latest in the project, other than the caller's own."""
    places = view.store.by_place()
    ids = {id_ for place in filter(view.is_in_project, places) for id_ in places[place]}
    known = filter(None, map(view.store.conversations.get, ids))
    for each in sorted(known, key=lambda each: -each.time):
        session = access.actor.session
        if session:
            is_own = each.id == conversation_id(each.client, session)
        else:
            is_own = view.is_callers(each, ExchangeAddress(each.id, each.exchanges))
        if view.shows(each) and view.is_in_project(each.places[0]) and not is_own:
            return each
    return None
