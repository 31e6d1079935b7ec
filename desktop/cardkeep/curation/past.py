"""Past conversations as the window lists and shows them. Nothing here waits for a reading."""

from contextlib import suppress
from dataclasses import dataclass, replace

from cardkeep.conversations.exchange import Exchange
from cardkeep.conversations.finding import find_exchanges
from cardkeep.conversations.records import Conversation, ExchangeAddress, KeptMessage
from cardkeep.conversations.service import ReadingStatus
from cardkeep.conversations.view import ConversationView
from cardkeep.core.access import Access
from cardkeep.core.projects import Workplace
from cardkeep.limits import MAX_QUERY_CHARACTERS
from cardkeep.notes.names import fold
from cardkeep.operations.conversations import open_conversation, service_of
from cardkeep.search.index import Hit, IndexDamaged
from cardkeep.search.query import Query

_SNIPPET_LENGTH = 240
_PAGE_CHARACTERS, _PAGE_MESSAGES = 20_000, 100


@dataclass(frozen=True)
class Talk:
    """A conversation in the list. A hit of a search is one exchange of it, with a snippet."""

    conversation: Conversation
    address: ExchangeAddress
    time: float
    snippet: str = ""
    marks: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Talks:
    """The first conversations or hits, with the state of all that is kept."""

    talks: list[Talk]
    total: int
    projects: list[str]
    kept: int
    status: ReadingStatus


@dataclass(frozen=True)
class Stretch:
    """One page of a conversation: as much as can be laid out without a pause."""

    conversation: Conversation
    messages: list[KeptMessage]
    number: int
    pages: int


def list_talks(access: Access, project: str, text: str, limit: int) -> Talks:
    """The conversations of a project or of all, the latest first, or else the hits for `text`."""
    service = service_of(access)
    kept = list(service.kept.values())
    if text.strip():
        total, talks = _search(access.renewed(Workplace(named=project)), text, limit)
    else:
        wanted = sorted((c for c in kept if project in ("", c.project)), key=lambda c: -c.time)
        total, talks = len(wanted), [Talk(c, ExchangeAddress(c.id), c.time) for c in wanted[:limit]]
    projects = sorted({each.project for each in kept if each.project}, key=fold)
    return Talks(talks, total, projects, len(kept), service.status)


def read_stretch(access: Access, address: ExchangeAddress, number: int | None = None) -> Stretch:
    """The page with that number, counted from 0, or else the one where the exchange starts."""
    conversation, messages = open_conversation(access, address)
    pages: list[list[KeptMessage]] = [[]]
    room = _PAGE_CHARACTERS
    for message in messages:
        for start in range(0, len(message.text), _PAGE_CHARACTERS):
            piece = message._replace(text=message.text[start : start + _PAGE_CHARACTERS])
            if len(piece.text) > room or len(pages[-1]) == _PAGE_MESSAGES:
                pages.append([])
                room = _PAGE_CHARACTERS
            pages[-1].append(piece)
            room -= len(piece.text)
    if number is None:
        number = sum(bool(page) and page[-1].exchange < address.exchange for page in pages)
    number = min(number, len(pages) - 1)
    return Stretch(conversation, pages[number], number, len(pages))


def _search(access: Access, text: str, limit: int) -> tuple[int, list[Talk]]:
    with suppress(IndexDamaged):  # The service mends that, and then tells of a change.
        if view := ConversationView.of(access):
            query = Query(text[:MAX_QUERY_CHARACTERS], limit=limit, prefix=True)
            total, matches = find_exchanges(view, query)
            return total, [_hit(hit, exchange) for hit, exchange in matches]
    return 0, []


def _hit(hit: Hit, exchange: Exchange) -> Talk:
    snippet = " → ".join(text for _, text in exchange.sides(_SNIPPET_LENGTH))
    marks = replace(hit, snippet=snippet).marks
    return Talk(exchange.conversation, exchange.address, exchange.messages[0].time, snippet, marks)
