"""Gathering all that an agent is given before one step of its model, within one budget."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from cardkeep.context.budget import Budget
from cardkeep.context.folders import ContextCache, VaultContext
from cardkeep.context.overview import Overview, build_overview
from cardkeep.context.prompt import build_prompt
from cardkeep.context.reminders import Reminders, choose
from cardkeep.context.rules import UNAVAILABLE, WRITE_REMINDER
from cardkeep.context.sources import Sources, find_sources
from cardkeep.core.access import Access
from cardkeep.core.actor import Actor
from cardkeep.core.recording import Recorder
from cardkeep.core.sync_status import sync_notices
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import CardkeepError, Message, NoVault
from cardkeep.settings import Settings

PATIENCE_SECONDS = 2.0
_FILES_WORTH_WAITING_FOR = 2000
_MOST_FOR_REMINDERS = 1536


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

    def record(self, way: str, cards: Iterable[str] | None = None) -> None:
        """Record the notes that are given, by default those of the prompt and the overview."""
        if self.access:
            cards = (self.user_file, *self.overview.cards) if cards is None else cards
            self.access.vault.service(Recorder).add_context(self.access.actor, way, cards)

    @property
    def write_reminder(self) -> str:
        due = self.access and self.settings.proactive and not self.settings.writes_paused
        return WRITE_REMINDER if due else ""

    def reminders(
        self, said: str, pending: Sequence[str] = (), given: Callable[[str], bool] | None = None
    ) -> Reminders:
        def is_known(path: str) -> bool:
            return path in self.overview.expanded or bool(given and given(path))

        watched = self.sources.watched if self.settings.reminders else []
        return choose(watched, said, pending, is_known, self.budget.less(0))


@contextmanager
def gathered(
    request: ContextRequest,
    cwd: str,
    *,
    patience: float = PATIENCE_SECONDS,
    characters: int = sys.maxsize,
) -> Iterator[Context]:
    """Gather the context, which is valid inside the block. A vault's faults become notices."""
    settings, access, notices = request.manager.settings_file.current, None, []
    try:
        access = _access(request, patience)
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
        budget = Budget(settings.max_context_bytes, characters)
        prompt, of_prompt, user_file = build_prompt(access, settings, cache, budget)
        sources = find_sources(access, settings, cache, cwd)
        reserve = 0
        if settings.reminders:
            reserve = min(_MOST_FOR_REMINDERS, settings.max_context_bytes // 6)
        states = tuple((source, source.listing.generation) for source in sources.indexed)
        overview = cache.remembered(
            (states, budget.size, budget.characters, reserve),
            lambda: build_overview(sources.indexed, budget.less(0), reserve),
        )
        budget.take(overview.text and f"\n\n{overview.text}")
        notices += [*of_prompt, *sources.notices, *overview.notices]
        yield Context(
            access, settings, prompt, overview, sources, notices, budget.less(2), user_file
        )


def _access(request: ContextRequest, patience: float) -> Access:
    vault = request.manager.open(request.vault)
    done, due = vault.indexer.progress
    # An agent would wait in vain at every step of a long first indexing.
    hopeless = patience <= PATIENCE_SECONDS and due - done > _FILES_WORTH_WAITING_FOR
    complete = vault.indexer.wait_until_current(0 if hopeless else patience)
    return Access(vault, request.actor, complete=complete)
