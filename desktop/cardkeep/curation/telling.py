"""What one agent is told in a new conversation, card by card."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from cardkeep.context.budget import size_of
from cardkeep.context.gathering import Context
from cardkeep.context.last_conversation import ENDED
from cardkeep.context.preview import ContextPreview, preview_of, previewed
from cardkeep.context.statements import Statements
from cardkeep.core.hosts import Host
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import NotFound
from cardkeep.notes.names import stem_of


class ToldCard(NamedTuple):
    """A note that an agent is told of, and why."""

    path: str
    """In the vault, absolute for a note outside it, or `conversation:` and an exchange."""
    title: str
    text: str
    reason: str
    """`reminder`, `user`, a reason of the briefing, `expanded` or `listed`."""


class Told(NamedTuple):
    """An agent's context as cards and as text, with the preview that both come from."""

    cards: list[ToldCard]
    text: str
    preview: ContextPreview

    @property
    def size(self) -> int:
        return size_of(self.text)


def is_reminded(host: Host) -> bool:
    """Whether a hook or plugin gives the host context. Any other gets less, with a result."""
    return bool(host.hook or host.has_plugin)


def told(manager: VaultManager, host: Host, cwd: str, message: str, vault: str = "") -> Told:
    if cwd and not (os.path.isabs(cwd) and os.path.isdir(cwd)):
        raise NotFound("There is no folder {path}. Give its whole path.", path=cwd)
    message = message if is_reminded(host) else ""
    with previewed(manager, cwd, message, vault, host.hook) as context:
        preview = preview_of(context, message)
        cards = [_card(context, r.path, "reminder", r.description) for r in preview.reminders]
        cards += _opening(context)
        if not is_reminded(host):
            return Told(cards, f"{context.prompt}\n\n{context.briefing.text}".strip(), preview)
        overview = context.overview
        for path in sorted(overview.cards, key=lambda path: path not in overview.expanded):
            cards.append(
                _card(context, path, "expanded" if path in overview.expanded else "listed")
            )
        return Told(cards, preview.text, preview)


def _opening(context: Context) -> Iterator[ToldCard]:
    if context.user_file:
        yield _card(context, context.user_file, "user")
    for briefed, line in context.briefing.lines:
        text = line.partition(f"{briefed.path}: ")[2]
        yield _card(context, briefed.path, briefed.reason, text.removeprefix(ENDED).strip())


def _card(context: Context, path: str, reason: str, text: str = "") -> ToldCard:
    access = context.access
    if not (access and (entry := access.catalog.get(path))):
        return ToldCard(path, stem_of(path), text, reason)
    if reason in ("user", "expanded"):
        text = access.vault.service(Statements).of(access, entry).text
    return ToldCard(path, entry.title, text, reason)
