"""What to add to one conversation, given what it has had.

The host keeps the `ConversationState` and sends it back. So nothing is repeated when Cardkeep
restarts, a reply that came too late uses nothing up, and dropping the state after compaction brings
everything back.
"""

import dataclasses
import hashlib
from contextlib import suppress

import msgspec

from cardkeep.context.briefing import Briefing
from cardkeep.context.gathering import Context
from cardkeep.context.overview import Overview
from cardkeep.errors import CardkeepError

_MOST_MARKS = 2000
_BRIEFED = "briefed "


class ConversationState(msgspec.Struct, frozen=True):
    """The record of what one conversation has been given."""

    marks: tuple[str, ...] = ()
    """Digests of what has been given or asked, so that a stored state names no note."""
    pending: tuple[str, ...] = ()
    """The paths of the reminders that have not fitted yet."""
    prompt: str = ""
    index: str = ""
    """Digests of the prompt and the overview last given, for a host that cannot replace them."""
    with_rules: bool = True
    """False if the host has the rules already, as the server's instructions."""


def remind(
    context: Context, state: ConversationState, said: str, message: str | None = None
) -> tuple[list[str], ConversationState]:
    """The reminders to add at this step of the conversation, and its new state."""
    had, new = set(state.marks), []
    # A host that keeps the briefing in place has no marks of it.
    briefed = (lambda path: _mark(_BRIEFED + path) in had) if state.prompt else None
    found = context.reminders(
        said, state.pending, lambda path: _mark(path) in had, briefed, message
    )
    new += [_mark(reminder.path) for reminder in found.given]
    if found.given:
        context.record("reminder", [reminder.path for reminder in found.given])
    messages = [found.text] if found.text else []
    if (nudge := context.write_reminder) and _mark(nudge) not in had:
        messages.append(nudge)
        new.append(_mark(nudge))
    return messages, msgspec.structs.replace(_marked(state, new), pending=tuple(found.pending))


def ask_about_projects(context: Context, state: ConversationState) -> ConversationState:
    """Put new projects to the person, once the block that gathered `context` has ended.

    Asking may wait for the writer, and a writer that erases a card waits for that block.
    """
    asked = []
    if access := context.access:
        for root in sorted(map(str, context.sources.to_ask)):
            if _mark(root) not in state.marks:
                with suppress(CardkeepError):  # The next step asks again.
                    actor = access.actor
                    access.vault.approvals.ask("project", root, actor.name, actor.key, wait=False)
                    asked.append(_mark(root))
    return _marked(state, asked)


def catch_up(
    context: Context, state: ConversationState, said: str
) -> tuple[str, ConversationState]:
    """The text that is new or has changed, for a host that can only add text to a prompt."""
    prompt_hash, overview_hash = _mark(context.prompt), _mark(context.overview.text)
    texts, cards = [], []
    if prompt_hash != state.prompt:
        texts.append(context.prompt)
        cards.append(context.user_file)
    # Hold the index back during indexing, or it would be given anew with every prompt.
    if context.access and not context.access.complete:
        overview_hash = state.index
    elif (
        context.access
        and _mark(start := f"{_BRIEFED}in {context.access.project}") not in state.marks
    ):
        texts += filter(None, [context.briefing.text])
        cards += context.briefed
        state = _marked(state, [_mark(start), *(_mark(_BRIEFED + p) for p in context.briefed)])
    if overview_hash != state.index:
        texts.append(context.overview.text)
        cards += context.overview.cards
    if texts:
        context.record("hook", cards)
    messages, state = remind(context, msgspec.structs.replace(state, prompt=prompt_hash), said)
    text = "\n\n".join(filter(None, texts + messages))
    return text, msgspec.structs.replace(state, pending=(), index=overview_hash)


def for_subagent(context: Context) -> Context:
    """Only the person's rules: the user file and the pinned cards. Saving is the parent's job."""
    return dataclasses.replace(
        context,
        overview=Overview("", frozenset(), ()),
        briefing=Briefing(tuple(x for x in context.briefing.lines if x[0].reason == "pinned")),
        settings=msgspec.structs.replace(context.settings, proactive=False),
    )


def _marked(state: ConversationState, marks: list[str]) -> ConversationState:
    return msgspec.structs.replace(state, marks=(*state.marks, *marks)[-_MOST_MARKS:])


def _mark(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
