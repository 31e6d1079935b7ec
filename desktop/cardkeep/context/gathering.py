"""Gathering all that an agent is given before one step of its model, within one budget."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from cardkeep.context.briefing import Briefing, build_briefing
from cardkeep.context.budget import Budget
from cardkeep.context.folders import ContextCache, VaultContext, remembered
from cardkeep.context.memories import Memories
from cardkeep.context.overview import Overview, build_overview
from cardkeep.context.prompt import budget_for, build_prompt
from cardkeep.context.recall import Recall
from cardkeep.context.reminders import Reminders, choose
from cardkeep.context.rules import UNAVAILABLE, WRITE_REMINDER
from cardkeep.context.shelves import Shelves
from cardkeep.context.sources import Sources, find_sources
from cardkeep.core.access import Access
from cardkeep.core.actor import Actor
from cardkeep.core.hosts import Limit
from cardkeep.core.inbox import Inbox
from cardkeep.core.projects import Projects
from cardkeep.core.recording import Recorder
from cardkeep.core.sync_status import sync_notices
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import CardkeepError, Message, NoVault
from cardkeep.notes.values import today
from cardkeep.search.catalog import Entry
from cardkeep.settings import Settings

PATIENCE_SECONDS = 2.0
_FILES_WORTH_WAITING_FOR = 2000
_MOST_FOR_REMINDERS = 1536
_MOST_CONVERSATIONS = 256


@dataclass(frozen=True)
class ContextRequest:
    """Who asks for context, and from which vault."""

    manager: VaultManager
    vault: str
    """The vault's folder. Empty for the manager's main one."""
    actor: Actor
    spare: ContextCache
    """The cache to use while no vault is open."""


@dataclass(frozen=True)
class Context:
    """The prompt and overview for one request, and what is needed to choose its reminders."""

    access: Access | None
    """None without a vault."""
    settings: Settings
    prompt: str
    overview: Overview
    sources: Sources
    notices: list[Message]
    budget: Budget
    """What is left for reminders."""
    user_file: str = ""
    """The vault path of the note in the prompt."""
    briefing: Briefing = field(default_factory=Briefing)

    @property
    def index(self) -> str:
        return "\n\n".join(filter(None, (self.briefing.text, self.overview.text)))

    @property
    def briefed(self) -> list[str]:
        return [card.path for card in self.briefing.cards]

    def record(self, way: str, cards: Iterable[str] | None = None) -> None:
        """Record the notes that are given, by default those of the prompt and the index."""
        if self.access:
            if cards is None:
                cards = (self.user_file, *self.briefed, *self.overview.cards)
            self.access.vault.service(Recorder).add_context(self.access.actor, way, cards)

    @property
    def write_reminder(self) -> str:
        due = self.access and self.settings.proactive and not self.settings.writes_paused
        return WRITE_REMINDER if due else ""

    def reminders(
        self,
        said: str,
        pending: Sequence[str] = (),
        given: Callable[[str], bool] | None = None,
        briefed: Callable[[str], bool] | None = None,
        message: str | None = None,
    ) -> Reminders:
        """Keywords count in all that was `said`. Only the user's `message` is searched for."""
        message = said if message is None else message

        def is_known(path: str) -> bool:
            return path in self.overview.expanded or bool(given and given(path))

        watched = self.sources.watched if self.settings.reminders else []
        recall = (
            Recall(self.access, message, briefed or self.briefed.__contains__)
            if self.access
            else None
        )
        return choose(watched, recall, said, pending, is_known, self.budget.less(0))


@contextmanager
def gathered(
    request: ContextRequest,
    cwd: str,
    *,
    patience: float = PATIENCE_SECONDS,
    hook: Limit | None = None,
    with_rules: bool = True,
    steady: bool = False,
) -> Iterator[Context]:
    """Gather the context, which is valid inside the block. A vault's faults become notices.

    With `steady` the actor is one conversation, which keeps the briefing that it began with.
    """
    settings, access, notices = request.manager.settings_file.current, None, []
    try:
        access = _access(request, cwd, patience)
        settings = access.settings
        notices += sync_notices(access.vault)
        if not access.complete:
            notices.append(Message.of("The vault is still being indexed, so notes may be missing."))
    except NoVault as error:
        notices.append(error.message)
    except CardkeepError as error:
        # Nothing says which folders are hidden, so none is read.
        overview = Overview("", frozenset(), ())
        yield Context(
            None, settings, UNAVAILABLE, overview, Sources(), [error.message], Budget(0, 0)
        )
        return
    if problem := request.manager.settings_file.problem:
        notices.insert(0, problem.message)
    cache = access.vault.service(VaultContext).cache if access else request.spare
    with cache.lock:
        budget = budget_for(settings, hook)
        prompt, of_prompt, user_file = build_prompt(
            access, settings, cache, budget, with_rules=with_rules
        )
        sources = find_sources(access, settings, cache, cwd)
        reserve = 0
        if settings.reminders:
            reserve = min(_MOST_FOR_REMINDERS, settings.max_context_bytes // 6)
        shelves = sources.watched[0].listing.shelves if access else None
        # The briefing's room is fixed, so that a new memory does not change the overview.
        room = max(min(settings.briefing_bytes, (budget.size - reserve) // 2), 0)
        room = room if shelves and not shelves.is_empty else 0
        overview = _overview(access, sources, cache, budget, reserve + room)
        budget.take(overview.text and f"\n\n{overview.text}")
        briefing = Briefing()
        if access and shelves:
            room = min(settings.briefing_bytes, budget.size - reserve, budget.characters - reserve)
            briefing = _briefing(access, shelves, room, steady=steady)
            if not budget.take(briefing.text and f"\n\n{briefing.text}"):
                briefing = Briefing()
        notices += [*of_prompt, *sources.notices, *overview.notices]
        yield Context(
            access,
            settings,
            prompt,
            overview,
            sources,
            notices,
            budget.less(2),
            user_file,
            briefing,
        )


def _access(request: ContextRequest, cwd: str, patience: float) -> Access:
    vault = request.manager.open(request.vault)
    done, due = vault.indexer.progress
    # An agent would wait in vain at every step of a long first indexing.
    hopeless = patience <= PATIENCE_SECONDS and due - done > _FILES_WORTH_WAITING_FOR
    complete = vault.indexer.wait_until_current(0 if hopeless else patience)
    place = vault.service(Projects).workplace(cwd)
    return Access(vault, request.actor, complete=complete, workplace=place)


def _overview(
    access: Access | None, sources: Sources, cache: ContextCache, budget: Budget, reserve: int
) -> Overview:
    def shows(entry: Entry) -> bool:
        if not (access and access.is_memory(entry)):
            return True
        waits = access.settings.reviewed_only and access.vault.service(Memories).unreviewed(entry)
        return not (waits or access.is_foreign(entry))

    states = tuple((source, source.listing.generation) for source in sources.indexed)
    key = states, budget.size, budget.characters, reserve, access and _outlook(access)
    overview: Overview = cache.remembered(
        key, lambda: build_overview(sources.indexed, budget.less(0), reserve, shows)
    )
    return overview


def _briefing(access: Access, shelves: Shelves, room: int, *, steady: bool) -> Briefing:
    service = access.vault.service(VaultContext)

    def current() -> Briefing:
        key = shelves, shelves.generation, room, _outlook(access)
        briefing: Briefing = service.cache.remembered(
            key, lambda: build_briefing(access, shelves, Budget(room, room))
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
    reviews = access.vault.service(Inbox).generation
    return access.project, access.settings.reviewed_only, reviews, today()
