"""The exchanges of past conversations that match a query."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from cardkeep.conversations.exchange import Exchange
from cardkeep.conversations.finding import find_exchanges
from cardkeep.conversations.view import ConversationView
from cardkeep.core.access import Access
from cardkeep.errors import CardkeepError, Message
from cardkeep.operations.conversations import catch_up, service_of
from cardkeep.operations.search_page import ResultPage, page_of
from cardkeep.search.index import IndexDamaged
from cardkeep.search.query import Query

_HINT_PATIENCE_SECONDS = 1.0


def page_of_exchanges(
    access: Access, query: Query, *, with_weak: bool
) -> tuple[ResultPage[Exchange], bool, list[Message]]:
    """The page, whether it may be incomplete, and warnings."""
    page: ResultPage[Exchange] = ResultPage([], 0)
    if not (view := ConversationView.of(access)):
        off = Message.of("Past conversations are not kept. The user can turn that on in Cardkeep.")
        return page, False, [off]
    is_complete = False
    for _ in range(2):  # Catching up mends a damaged index.
        with suppress(IndexDamaged):
            is_current = catch_up(access)
            page = page_of(partial(find_exchanges, view), query, with_weak=with_weak)
            is_complete = is_current
            break
    warnings = list(service_of(access).status.problems)
    if not is_complete:
        warnings.append(Message.of("Past conversations are still being read, so some are missing."))
    elif view.indexes.meaning.left > 1:
        warnings.append(Message.of("Some past conversations are found only by their words as yet."))
    if not (query.lists_everything or any(hit.is_strong for hit, _ in page.matches)):
        warnings.append(Message.of("The query * lists where the latest conversations ended."))
    if access.project and not any(hit.is_strong for hit, _ in page.matches):
        warnings.append(
            Message.of('Only this project was searched. For the rest give project "all".')
        )
    return page, not is_complete, warnings


def strong_exchanges(access: Access, query: Query) -> int:
    """How many of the best exchanges are strong hits. A search of cards never fails for this."""
    if not access.settings.conversations or query.labels or query.tags or query.lists_everything:
        return 0
    with suppress(CardkeepError, IndexDamaged):
        if not (service := service_of(access)).is_current:
            service.catch_up(_HINT_PATIENCE_SECONDS)
        if view := ConversationView.of(access):
            _, matches = find_exchanges(view, replace(query, newest_first=False))
            return sum(hit.is_strong for hit, _ in matches)
    return 0
