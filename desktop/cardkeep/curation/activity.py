"""Who did what: recorded changes and the record of agents' access, in one list."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from cardkeep.core.access import Access
from cardkeep.core.access_record import Use
from cardkeep.core.approvals import Proposal
from cardkeep.core.hand_moves import HandMoves
from cardkeep.core.requests import ShowChange
from cardkeep.core.rewrites import proposed_notes
from cardkeep.curation.card_changes import CardChange, Known, card_changes
from cardkeep.notes.inline_data import without_data
from cardkeep.notes.merge import Line, diff
from cardkeep.operations.history import show_change
from cardkeep.vault.history_queries import ChangeHead

MOST_FILES = 50


def change_lines(access: Access, ids: Sequence[int]) -> list[Line]:
    """The diffs of recorded changes, oldest first, with a heading line for each file."""
    files = (file for id_ in sorted(ids) for file in show_change(access, ShowChange(id_)))
    lines: list[Line] = []
    for file in islice(files, MOST_FILES):
        lines.append(("file", f"{file.source} → {file.path}" if file.source else file.path))
        lines += diff(file.before or "", file.after or "")
    return lines


def proposal_lines(access: Access, proposal: Proposal) -> list[Line]:
    """What allowing a waiting edit would change in its notes as they are now."""
    lines: list[Line] = []
    for old, new in proposed_notes(access, proposal):
        lines += [("file", old.path), *diff(without_data(old.lf_text), without_data(new.lf_text))]
    return lines


@dataclass(frozen=True)
class ActivityFilter:
    """A choice of what the History tab lists."""

    text: str = ""
    """Part of a card's path, or of what an agent asked for."""
    clients: tuple[str, ...] = ()
    changes: bool = True
    uses: bool = True


def activity(
    access: Access, wanted: ActivityFilter, limit: int, known: Known
) -> list[CardChange | Use]:
    """The latest changes and uses that pass a filter, newest first."""
    vault, text = access.vault, wanted.text.strip()
    found: list[ChangeHead | Use] = []
    if wanted.changes:
        found += vault.history.find(limit, wanted.clients, text)
    if wanted.uses:
        found += vault.store.record.find(access.settings.history_days, limit, wanted.clients, text)
    vault.service(HandMoves).catch_up(0)
    return [
        each if isinstance(each, Use) else card_changes(access, [each], known)[0]
        for each in sorted(found, key=lambda each: -each.time)[:limit]
    ]


def clients(access: Access) -> set[str]:
    """Everyone who is named in the history or in the record of access."""
    vault = access.vault
    return {*vault.history.counts(0), *vault.store.record.totals(access.settings.history_days)}
