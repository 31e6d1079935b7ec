"""memory_forget: a preview, then the person's consent, then the trash or an erasure."""

import posixpath
from typing import Literal, cast

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.archives import is_pinned, parts_of
from cardkeep.core.card_paths import free_path
from cardkeep.core.changes import check_not_paused, commit, wait_for_complete_index, writing
from cardkeep.core.hand_moves import follow_hand_moves
from cardkeep.core.lookup import find_card
from cardkeep.core.requests import Forget
from cardkeep.errors import Conflict, NotFound
from cardkeep.notes.names import stem_of
from cardkeep.notes.note import Note
from cardkeep.operations.card import links_of
from cardkeep.operations.erasing import (
    conflict_copies_of,
    deleted_note,
    erase,
    erase_deleted,
    out_of_reach,
    parts_left_by,
)
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.folder import is_under
from cardkeep.vault.layout import TRASH

State = Literal["preview", "pending", "declined", "trashed", "erased"]
PERMANENT = "permanent"


class Forgotten(msgspec.Struct, frozen=True):
    """The result of forget: how far the deletion has got, and what links to the card."""

    state: State
    title: str
    path: str
    """Where the card is now, or was if it is erased."""
    version: str
    links: int
    referrers: list[str]
    permanent: bool
    parts: list[str]
    """The archived parts of a memory, which go with it."""
    copies: list[str]
    """The conflict copies that an erasure takes too."""
    out_of_reach: list[str]
    """Where the text may live on after an erasure."""


def forget(access: Access, request: Forget) -> Forgotten:
    if request.confirm:
        check_not_paused(access)
    wait_for_complete_index(access)
    follow_hand_moves(access.vault)
    try:
        path = find_card(
            access, request.title, or_trashed=request.permanent, whole=request.permanent
        )
    except NotFound:
        may_erase = request.permanent and not access.is_agent
        if not (deleted := deleted_note(access, request.title) if may_erase else None):
            raise
        return _forget_deleted(access, request, deleted)
    note = access.load_to_change(path)
    actor, masker = access.actor, access.masker(note)
    parts = [part.path for part in parts_of(access, note.path)]
    referrers = [entry.path for entry in access.referrers(note.path) if entry.path not in parts]
    links = len(links_of(access, note, masker))
    copies = conflict_copies_of(access, [note.path, *parts]) if request.permanent else []
    path, state = note.path, "preview"
    if request.confirm and not access.is_agent:
        state, path = discard(access, path, request.version or note.version, request.permanent)
    elif not (request.confirm and actor.previewed(note.version, request.version)):
        actor.saw_preview(note.version)
    elif request.permanent or access.settings.approve_forget or _is_kept(access, note, parts):
        destination = _trash_path(access, note)
        state = access.vault.approvals.ask(
            "forget",
            path,
            actor.name,
            actor.key,
            version=note.version,
            detail=PERMANENT if request.permanent else "",
        )
        path = destination if state == "trashed" else path
    else:
        state, path = discard(access, path, note.version, permanent=False)
    title, version = masker.field(note.title), actor.version_of_part(note.version)
    return Forgotten(
        cast(State, state),
        title,
        path,
        version,
        links,
        referrers,
        request.permanent,
        [part for part in parts if not access.hides(part)],
        [copy for copy in copies if not access.hides(copy)],
        out_of_reach(access, note.path) if request.permanent else [],
    )


def _forget_deleted(access: Access, request: Forget, note: Note) -> Forgotten:
    parts = parts_left_by(access, note)
    copies = conflict_copies_of(access, [note.path, *parts])
    if request.confirm:
        erase_deleted(access, note, request.version or note.version)
    return Forgotten(
        "erased" if request.confirm else "preview",
        note.title,
        note.path,
        note.version,
        links=0,
        referrers=[],
        permanent=True,
        parts=parts,
        copies=copies,
        out_of_reach=out_of_reach(access, note.path),
    )


@writing
def discard(access: Access, path: str, version: str, permanent: bool) -> tuple[State, str]:
    """Trash or erase the version that was previewed, and no other."""
    note = access.load_to_change(path)
    if note.version != version:
        raise Conflict("{path} has changed since that version.", path=path)
    follow_hand_moves(access.vault)
    notes = [note, *parts_of(access, path)]
    if not permanent:
        moves = [FileEdit.move(each.path, _trash_path(access, each), each.data) for each in notes]
        commit(access, "trash", moves)
        return "trashed", moves[0].path
    erase(access, notes)
    return "erased", path


def _is_kept(access: Access, note: Note, parts: list[str]) -> bool:
    """Whether the person decides even so: for a pinned card, or one with a guarded part."""
    read_only = access.settings.read_only_folders
    if any(access.hides(part) or is_under(part, read_only) for part in parts):
        return True
    return access.settings.approve_rewrites and is_pinned(access, note)


def _trash_path(access: Access, note: Note) -> str:
    path = f"{TRASH}/{note.path}"
    if not access.folder.holds(path) and not access.catalog.twins(path):
        return path
    return free_path(access, posixpath.dirname(path), stem_of(path))
