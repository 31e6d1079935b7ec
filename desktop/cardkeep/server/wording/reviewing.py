"""The history, the inbox and approvals."""

import difflib

from cardkeep.operations.allow_secret import Allowed
from cardkeep.operations.decide import Decided, Waiting
from cardkeep.operations.history import FileChange
from cardkeep.operations.restore import Restored
from cardkeep.operations.review import Accessed, Cleared, Kept
from cardkeep.operations.undo import Undone
from cardkeep.server.wording.lines import Lines, counted, lines_of, listed, local_time
from cardkeep.vault.history_queries import Change


@lines_of.register
def _change(change: Change, for_agent: bool) -> Lines:
    action = f"undo of {change.undoes}" if change.undoes else change.action
    label = f"{change.id}  {local_time(change.time)}  {change.client}  {action}"
    if change.undone:
        label += " (undone)"
    yield listed(label, change.paths) or label


@lines_of.register
def _file_change(file: FileChange, for_agent: bool) -> Lines:
    yield f"{file.source} moved to {file.path}" if file.source else ""
    before, after = ((text or "").splitlines() for text in (file.before, file.after))
    yield from difflib.unified_diff(before, after, file.path, file.path, lineterm="")


@lines_of.register
def _undone(undone: Undone, for_agent: bool) -> Lines:
    changes = f"change{'s' * (len(undone.ids) > 1)} {', '.join(map(str, undone.ids))}"
    yield listed(f"Undid {changes}", undone.paths) or f"Undid {changes}. No file had to change."
    yield from (f"Note: {warning}" for warning in undone.warnings)


@lines_of.register
def _kept(kept: Kept, for_agent: bool) -> Lines:
    yield f"Kept {counted(len(kept.ids), 'change')}."


@lines_of.register
def _accessed(use: Accessed, for_agent: bool) -> Lines:
    what = " ".join(filter(None, (use.action, use.way, use.code and f"({use.code})")))
    label = f"{local_time(use.time)}  {use.client}  {what}"
    yield listed(label, [use.subject] if use.subject else use.cards) or label


@lines_of.register
def _cleared(cleared: Cleared, for_agent: bool) -> Lines:
    yield "Cleared the record of reads, searches, refusals and context."


@lines_of.register
def _restored(card: Restored, for_agent: bool) -> Lines:
    yield f"Restored {card.path}."


@lines_of.register
def _allowed(note: Allowed, for_agent: bool) -> Lines:
    if note.count:
        yield f"Marked {counted(note.count, 'finding')} in {note.path} as no secret."
    else:
        yield f"Nothing is masked in {note.path}."


@lines_of.register
def _waiting(request: Waiting, for_agent: bool) -> Lines:
    vault = f"(in the vault {request.vault})" if request.vault else ""
    facts = (request.id, request.kind, request.client, request.path, request.detail, vault)
    yield "  ".join(filter(None, facts))
    yield request.diff and f"{request.diff}\n"


@lines_of.register
def _decided(decided: Decided, for_agent: bool) -> Lines:
    yield f"{decided.outcome}: {decided.kind} {decided.path}".strip()
