"""Listing the history, and showing one change."""

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.hand_moves import follow_hand_moves
from cardkeep.core.requests import ListHistory, ShowChange
from cardkeep.notes.note import parse_note
from cardkeep.vault.history_queries import Change


class FileChange(msgspec.Struct, frozen=True):
    """One file's text before and after a recorded change.

    `before` and `after` are None where there was no file, and empty for what is not text.
    """

    path: str
    source: str | None
    before: str | None
    after: str | None


def list_history(access: Access, request: ListHistory) -> list[Change]:
    access.vault.tidy_history()
    follow_hand_moves(access.vault)
    path = access.folder.relative(request.path) if request.path else ""
    return access.vault.history.changes(request.limit or -1, path)


def show_change(access: Access, request: ShowChange) -> list[FileChange]:
    def text(data: bytes | None) -> str | None:
        return None if data is None else parse_note(data, "").text

    edits = access.vault.history.transaction(request.id).edits
    return [
        FileChange(s.path, s.source, text(s.before), text(s.after)) for s in edits if not s.derived
    ]
