"""The index: the briefing and the overview, fitted into the budget and kept until they change."""

from collections.abc import Hashable

from cardkeep.context.briefing import Briefing, build_briefing
from cardkeep.context.budget import Budget
from cardkeep.context.folders import ContextCache, VaultContext, remembered
from cardkeep.context.last_conversation import last_conversation
from cardkeep.context.overview import Overview, build_overview
from cardkeep.context.reviews import Reviews
from cardkeep.context.shelves import Shelves
from cardkeep.context.sources import Sources
from cardkeep.core.access import Access
from cardkeep.notes.values import today
from cardkeep.settings import Settings

_MOST_FOR_REMINDERS = 1536
_MOST_CONVERSATIONS = 256


def build_index(
    access: Access | None,
    settings: Settings,
    sources: Sources,
    cache: ContextCache,
    budget: Budget,
    *,
    steady: bool,
) -> tuple[Briefing, Overview]:
    """Take the index from `budget`, and leave some room for reminders.

    With `steady` the actor is one conversation, which keeps the briefing that it began with.
    """
    reserve = min(_MOST_FOR_REMINDERS, settings.max_context_bytes // 6) if settings.reminders else 0
    shelves = sources.watched[0].listing.shelves if access else None
    # The briefing's room is fixed, so that a new memory does not change the overview.
    kept_free = reserve
    if shelves and (not shelves.is_empty or settings.conversations):
        kept_free += max(min(settings.briefing_bytes, (budget.size - reserve) // 2), 0)
    states = tuple((source, source.listing.generation) for source in sources.indexed)
    overview: Overview = cache.remembered(
        (states, budget.size, budget.characters, kept_free, access and _outlook(access)),
        lambda: build_overview(sources.indexed, budget.less(0), kept_free, access),
    )
    budget.take(overview.text and f"\n\n{overview.text}")
    if not (access and shelves):
        return Briefing(), overview
    room = min(settings.briefing_bytes, budget.size - reserve, budget.characters - reserve)
    briefing = _briefing(access, shelves, room, steady=steady)
    briefing = briefing.cut_to(lambda text: budget.fits(f"\n\n{text}"))
    budget.take(briefing.text and f"\n\n{briefing.text}")
    return briefing, overview


def _briefing(access: Access, shelves: Shelves, room: int, *, steady: bool) -> Briefing:
    service = access.vault.service(VaultContext)

    def current() -> Briefing:
        last = last_conversation(access)
        key = shelves, shelves.generation, room, last, _outlook(access)
        briefing: Briefing = service.cache.remembered(
            key, lambda: build_briefing(access, shelves, last, Budget(room, room))
        )
        return briefing

    if not (steady and access.complete):
        return current()
    settings = access.settings
    conversation = access.actor.key, access.project, settings.briefing_bytes, settings.reviewed_only
    first: Briefing = remembered(service.briefings, conversation, current, _MOST_CONVERSATIONS)
    return first.still_visible(access)


def _outlook(access: Access) -> Hashable:
    """All but the cards that decides which memories are given."""
    reviews = access.vault.service(Reviews).generation
    return access.project, access.settings.reviewed_only, reviews, today()
