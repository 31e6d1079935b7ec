"""The briefing's line on where the last conversation in this project ended."""

from cardkeep.context.lines import UNREVIEWED, marked_line
from cardkeep.conversations.records import Address, Conversation, conversation_id
from cardkeep.conversations.service import Conversations
from cardkeep.conversations.view import View
from cardkeep.core.access import Access
from cardkeep.errors import CardkeepError
from cardkeep.notes.gist import prose, within_bytes

_PATIENCE_SECONDS = 0.5
ENDED = "The last conversation here ended:"
_QUESTION_BYTES, _ANSWER_BYTES = 110, 190


def last_conversation(access: Access) -> tuple[str, str] | None:
    """The path of that conversation's last exchange, and its line."""
    settings = access.settings
    # Nobody has reviewed what was said.
    if not (settings.conversations and access.project) or settings.reviewed_only:
        return None
    service = access.vault.home_services.get(Conversations)
    try:
        if not service.is_current:
            service.catch_up(_PATIENCE_SECONDS)
        view = View.of(access)
        if not view or view.has_unread or not (last := _latest(access, view)):
            return None
        address = Address(last.id, last.exchanges)
        said = {message.role: message for message in view.store.exchange(address)}
    except CardkeepError:  # A search says what is wrong.
        return None
    ends = (
        f"({role}) {within_bytes(prose(said[role].text[:2000]), size)}"
        for role, size in (("user", _QUESTION_BYTES), ("assistant", _ANSWER_BYTES))
        if role in said
    )
    day = max((message.day for message in said.values()), default="")
    text = " ".join((ENDED, *ends))
    return str(address), marked_line((UNREVIEWED, last.client, day), str(address), text)


def _latest(access: Access, view: View) -> Conversation | None:
    """The latest in the project, other than the caller's own."""
    places = view.store.by_place()
    ids = {id_ for place in filter(view.is_in_project, places) for id_ in places[place]}
    known = filter(None, map(view.store.conversations.get, ids))
    for each in sorted(known, key=lambda each: -each.time):
        session = access.actor.session
        if session:
            is_own = each.id == conversation_id(each.client, session)
        else:
            is_own = view.is_callers(each, Address(each.id, each.exchanges))
        if view.shows(each) and view.is_in_project(each.places[0]) and not is_own:
            return each
    return None
