"""Asking about the notes that come back, because one machine deleted what another edited."""

from cardkeep.core.open_vault import OpenVault
from cardkeep.notes.names import has_md
from cardkeep.notes.roles import Role
from cardkeep.notes.text import version_of
from cardkeep.sync.git.objects import Objects
from cardkeep.vault.file_edits import FileEdit

RETURNED = "deleted on one machine, and back because another edited it"
"""The detail of the request to delete such a note again."""
_MOST_ASKED = 20


def ask_about_returns(
    vault: OpenVault, objects: Objects, ours: str, theirs: str, edits: list[FileEdit]
) -> list[str]:
    """The notes that these edits bring back. For each, a request to delete it again waits."""
    role = vault.indexer.layout.role
    new = {
        edit.path: edit.after
        for edit in edits
        if edit.after and edit.before is None and has_md(edit.path) and role(edit.path) is Role.CARD
    }
    back: set[str] = set()
    for fork in objects.repository.forks(ours, theirs) if new else []:
        deleted = {d.path for d in objects.differences(fork, ours) if not d.new}
        edited = {d.path for d in objects.differences(fork, theirs) if d.new} if deleted else ()
        back.update(map(objects.repository.shown, deleted.intersection(edited)))
    # A memory's archived parts go with it.
    notes = sorted(p for p in back & new.keys() if not vault.folder.note(new[p], p).archive_of)
    for path in notes[:_MOST_ASKED]:
        version = version_of(new[path])
        vault.approvals.ask(
            "forget", path, "sync", "", version=version, detail=RETURNED, wait=False
        )
    return notes
