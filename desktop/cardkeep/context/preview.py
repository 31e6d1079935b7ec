"""Exactly what an agent would be given, for the person to see."""

from contextlib import AbstractContextManager, suppress
from typing import Literal

import msgspec

from cardkeep.context.briefing import Briefed
from cardkeep.context.budget import size_of
from cardkeep.context.folders import ContextCache
from cardkeep.context.gathering import Context, ContextRequest, gathered
from cardkeep.context.prompt import hook_notices
from cardkeep.context.reminders import Reminder
from cardkeep.core.actor import Actor
from cardkeep.core.call import INDEXING_PATIENCE_SECONDS, Call
from cardkeep.core.hosts import Limit
from cardkeep.core.requests import ShowContext
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import CardkeepError, Message
from cardkeep.search.evidence import is_chatter
from cardkeep.semantic.service import SemanticSearch


class SourceState(msgspec.Struct, frozen=True):
    """One memory folder that was found, and whether the context uses it."""

    path: str
    kind: Literal["global", "project"]
    used: bool
    """False for a project that waits for consent."""
    root: str = ""
    """For such a project, what belongs in `trusted_projects`."""


class ContextPreview(msgspec.Struct, frozen=True):
    """The context of a new conversation, with its size, sources and notices."""

    prompt: str
    index: str
    """The text of the briefing and the overview."""
    briefing: list[Briefed]
    reminders: list[Reminder]
    reminder_text: str
    write_reminder: str
    notices: list[Message]
    size: int
    """The bytes of prompt, index and reminders. The write reminder is outside the budget."""
    budget: int
    sources: list[SourceState]
    notes_with_keywords: int

    @property
    def text(self) -> str:
        parts = (self.prompt, self.index, self.reminder_text, self.write_reminder)
        return "\n\n".join(filter(None, parts))


def show_context(call: Call, request: ShowContext) -> ContextPreview:
    """`cardkeep context`. It works without a vault, as memory folders need none."""
    call.manager.settings_file.require()
    with call.manager.pinned(call.vault):
        return preview(call.manager, request.cwd, request.message, call.vault)


def preview(
    manager: VaultManager, cwd: str = "", message: str = "", vault: str = ""
) -> ContextPreview:
    with previewed(manager, cwd, message, vault) as context:
        return preview_of(context, message)


def previewed(
    manager: VaultManager, cwd: str, message: str, vault: str, hook: Limit | None = None
) -> AbstractContextManager[Context]:
    """Gather a new conversation's context. It changes nothing.

    Like a search, and unlike an agent's step, it may wait for the index and the model.
    """
    if not is_chatter(message):
        with suppress(CardkeepError):  # The context says what is wrong.
            open_vault = manager.open(vault)
            if open_vault.settings().reminders:
                open_vault.indexer.wait_until_current(INDEXING_PATIENCE_SECONDS)
                open_vault.service(SemanticSearch).settled()
    request = ContextRequest(manager, vault, Actor("preview"), ContextCache())
    return gathered(request, cwd, patience=INDEXING_PATIENCE_SECONDS, hook=hook)


def preview_of(context: Context, message: str = "") -> ContextPreview:
    found, sources = context.reminders(message), context.sources
    states = [
        SourceState(
            str(source.folder or source.listing.root / source.listing.top),
            "project" if source.is_project else "global",
            True,
        )
        for source in sources.indexed
    ]
    states += [SourceState(str(f), "project", False, str(r)) for f, r in sources.unallowed.items()]
    texts = (context.prompt, context.index, found.text)
    return ContextPreview(
        prompt=context.prompt,
        index=context.index,
        briefing=context.briefing.cards,
        reminders=found.given,
        reminder_text=found.text,
        write_reminder=context.write_reminder,
        notices=context.notices + hook_notices(context.prompt, context.settings) + found.notices,
        size=size_of("\n\n".join(filter(None, texts))),
        budget=context.settings.max_context_bytes,
        sources=states,
        notes_with_keywords=sum(source.listing.with_keywords for source in sources.watched),
    )
