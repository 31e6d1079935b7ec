"""Gathering all that an agent is given before one step of its model, within one budget."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from cardkeep.context.briefing import Briefing
from cardkeep.context.budget import Budget
from cardkeep.context.folders import ContextCache, VaultContext
from cardkeep.context.index import build_index
from cardkeep.context.overview import Overview
from cardkeep.context.prompt import budget_for, build_prompt
from cardkeep.context.recall import Recall
from cardkeep.context.reminders import Reminders, choose
from cardkeep.context.rules import UNAVAILABLE, WRITE_REMINDER
from cardkeep.context.sources import Sources, find_sources
from cardkeep.core.access import Access
from cardkeep.core.actor import Actor
from cardkeep.core.hand_moves import HandMoves
from cardkeep.core.hosts import Limit
from cardkeep.core.projects import Projects
from cardkeep.core.recording import Recorder
from cardkeep.core.sync_status import sync_notices
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import CardkeepError, Message, NoVault
from cardkeep.settings import Settings

PATIENCE_SECONDS = 2.0
_MOVES_PATIENCE_SECONDS = 0.25
_FILES_WORTH_WAITING_FOR = 2000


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
        is_briefed = briefed or self.briefed.__contains__
        recall = Recall(self.access, message, is_briefed) if self.access else None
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
        briefing, overview = build_index(access, settings, sources, cache, budget, steady=steady)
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
    if complete:  # A card that was just moved by hand must not pass for reviewed.
        vault.service(HandMoves).catch_up(min(patience, _MOVES_PATIENCE_SECONDS))
    place = vault.service(Projects).workplace(cwd)
    return Access(vault, request.actor, complete=complete, workplace=place)
