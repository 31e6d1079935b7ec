"""What one look at a card should tell: who wrote it, who sees it, and whether it is true."""

import os
from dataclasses import dataclass
from typing import Literal

from cardkeep.context.reviews import Reviews
from cardkeep.conversations.records import Conversation, ExchangeAddress
from cardkeep.core.access import Access
from cardkeep.core.archives import SUPERSEDED, is_pinned
from cardkeep.core.changes import commit, writing
from cardkeep.curation.editing import user_file
from cardkeep.curation.guarding import as_agent
from cardkeep.curation.versions import FIRST, Version, texts_of, versions_of
from cardkeep.errors import Protected
from cardkeep.notes.edit import with_properties
from cardkeep.notes.note import IMPORT_KEY, Note
from cardkeep.operations.conversations import savers_of
from cardkeep.search.catalog import Entry
from cardkeep.vault.file_edits import FileEdit

Reach = Literal["hidden", "credential", "always", "read", "ask", "write"]
"""What agents can do: nothing; read once allowed; be given it in every conversation; read it;
change it once allowed; or change it."""

_NOT_WRITING = (
    *("rename", "move", "link", "unlink", "pin", "unpin", "replace", "revive"),
    *("trash", "fix", "undo"),
)


@dataclass(frozen=True)
class CardStanding:
    """The facts at the head of a card's page."""

    path: str
    is_memory: bool
    reach: Reach
    creator: str = ""
    """The client that made the card. Empty for an import, or a note that Cardkeep did not make."""
    is_imported: bool = False
    editor: str = ""
    """The client that last changed its text after that."""
    time: float | None = None
    """When its text last changed, if that is known."""
    is_unreviewed: bool = False
    successor: Entry | None = None
    """The card that is true in its place now."""
    replaced: tuple[Entry, ...] = ()
    """The cards that it replaced."""
    conversations: tuple[tuple[Conversation, ExchangeAddress], ...] = ()
    """The kept conversations that wrote to it, the first first, and where in each."""


def standing_of(access: Access, note: Note) -> CardStanding:
    if os.path.isabs(note.path):
        return CardStanding(note.path, False, "always")
    entry, is_memory = access.catalog.get(note.path), access.is_memory(note)
    *later, first = (v for v in versions_of(access, note) if not v.is_kept_text)
    last = next((v for v in later if _changes_text(access, note, v)), None)
    is_imported = IMPORT_KEY in note.properties
    return CardStanding(
        note.path,
        is_memory,
        _reach(access, note),
        "" if is_imported else _creator(note, first),
        is_imported,
        last.client if last else "",
        (last or first).time,
        bool(entry and access.vault.service(Reviews).unreviewed(access, entry)),
        access.successor(entry) if entry else None,
        tuple(other for other in access.referrers(note.path) if _gave_way(access, other, note)),
        tuple(savers_of(access, note.path)),
    )


def count_reads(access: Access, path: str) -> int:
    """How often agents have read a card, under any of its names, as far as the record goes back."""
    record, days = access.vault.store.record, access.settings.history_days
    names = access.vault.history.earlier_paths(path) - {path}
    names = {name for name in names if not access.catalog.get(name)} | {path}
    return sum(len(record.latest(days, card=name)) for name in names)


@writing
def set_pinned(access: Access, path: str, pinned: bool) -> None:
    old = access.load_to_change(path)
    new = with_properties(old, {"pinned": pinned or None})
    commit(access, "pin" if pinned else "unpin", [FileEdit(path, old.data, new.data)])


def _creator(note: Note, first: Version) -> str:
    """A memory names its source, which outlasts the history and comes along in a sync."""
    if first.action not in (FIRST, "sync"):
        return first.client
    return note.prop("source")[:60] if note.is_card_format else ""


def _changes_text(access: Access, note: Note, version: Version) -> bool:
    if version.undone or version.key == version.previous or version.action in _NOT_WRITING:
        return False
    before, after = texts_of(access, note, version)
    return before.body != after.body or after.status != SUPERSEDED  # Another card's save marks it.


def _gave_way(access: Access, old: Entry, new: Note) -> bool:
    if not (old.status == SUPERSEDED and old.superseded_by and not old.archive_of):
        return False
    return access.catalog.leads_to(old.superseded_by, old.path, new.path, access.visible)


def _reach(access: Access, note: Note) -> Reach:
    """Ask the rules that bind agents, so that the page cannot say anything else."""
    agent = as_agent(access)
    if note.path == user_file(access):
        return "always"
    if agent.hides(note.path) or agent.layout.is_closed_to_agents(note.path):
        return "hidden"
    if note.is_credential or access.folder.in_credentials(note.path):
        return "credential"
    if note.default_open:
        return "always"
    try:
        agent.check_place(note.path)
        agent.check_is_card(note.path)
    except Protected:
        return "read"
    return "ask" if agent.settings.approve_rewrites and is_pinned(access, note) else "write"
