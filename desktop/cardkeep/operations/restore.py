"""Bringing a card back from the trash, or as it was before a change."""

import posixpath

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.archives import parts_of
from cardkeep.core.card_paths import folder_for, is_taken
from cardkeep.core.changes import commit, with_updated_date, writing
from cardkeep.core.hand_moves import follow_hand_moves
from cardkeep.core.lookup import find_note
from cardkeep.core.requests import Restore
from cardkeep.errors import Conflict, NotFound
from cardkeep.notes.edit import with_properties
from cardkeep.notes.names import fold, with_md, without_md
from cardkeep.notes.note import parse_note
from cardkeep.notes.roles import Role
from cardkeep.search.catalog import Entry, name_key
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.layout import TRASH


class Restored(msgspec.Struct, frozen=True):
    """The result of restore: the card, and where it is now."""

    title: str
    path: str


@writing
def restore(access: Access, request: Restore) -> Restored:
    if request.before is not None:
        return _as_before(access, request.path, request.before)
    path = _find(access, request.path)
    old = new = access.load(path)
    trashed = access.layout.role(path) is Role.TRASHED
    if not trashed and old.status != "deleted":
        raise NotFound("{path} is not in the trash.", path=path)
    if old.status == "deleted":
        new = with_updated_date(old, with_properties(old, {"status": access.layout.live_status}))
    edits = [FileEdit(path, old.data, new.data)]
    home = _original_path(access, path) if trashed else path
    if trashed:
        if is_taken(access, home):
            raise Conflict("Another note is at {path} now. Rename that one first.", path=home)
        edits.append(FileEdit.move(path, home, new.data))
        homes = ((part, _original_path(access, part.path)) for part in parts_of(access, path))
        edits += [FileEdit.move(p.path, to, p.data) for p, to in homes if not is_taken(access, to)]
    commit(access, "restore", edits)
    return Restored(new.title, home)


def _as_before(access: Access, name: str, change: int) -> Restored:
    """Give a note its earlier text. It keeps its name, and comes back if it is gone."""
    access.vault.history.transaction(change)  # An unknown id is an error.
    path = access.folder.relative(name.strip())
    if not access.folder.holds(path):
        try:
            path = _find(access, name)
        except NotFound:
            path = with_md(path)
    return put_back(access, path, _earlier_text(access, path, change))


def put_back(access: Access, path: str, data: bytes) -> Restored:
    """Give a note these bytes, and take it out of the trash. Call it under the writer's lock."""
    now = access.load(path).data if access.folder.holds(path) else None
    edits, home = [FileEdit(path, now, data)], path
    if now is not None and access.layout.role(path) is Role.TRASHED:
        if is_taken(access, home := _original_path(access, path)):
            raise Conflict("Another note is at {path} now. Rename that one first.", path=home)
        edits.append(FileEdit.move(path, home, data))
    commit(access, "restore", edits)
    return Restored(parse_note(data, home).title, home)


def _earlier_text(access: Access, path: str, before: int) -> bytes:
    """The note as its first change from `before` on found it, or else as its last one left it."""
    follow_hand_moves(access.vault)
    history, data = access.vault.history, None
    if ids := [change.id for change in history.changes(path=path)]:
        id_ = min((each for each in ids if each >= before), default=ids[0])
        (note,) = history.lineages([path])
        edits = [
            e for e in history.transaction(id_).edits if history.lineage_in(id_, e.path) == note
        ]
        data = edits[0].before if id_ >= before else edits[-1].after
    if data is None:
        raise NotFound("The history has no {path} from before change {id}.", path=path, id=before)
    return data


def _find(access: Access, name: str) -> str:
    """Find the card last trashed from this path, or else any note by this name."""
    wanted = fold(without_md(access.folder.relative(name.strip())))
    stem = name_key(wanted)
    candidates = [
        entry
        for entry in access.catalog.entries_under(f"{TRASH}/")
        if entry.role is Role.TRASHED
        and name_key(entry.path).startswith(stem)
        and fold(without_md(_original_path(access, entry.path))) == wanted
    ]

    def order(entry: Entry) -> int:
        move = access.vault.history.last_move_to(entry.path)
        return move[0] if move else 0

    return max(candidates, key=order).path if candidates else find_note(access, name)


def _original_path(access: Access, path: str) -> str:
    if move := access.vault.history.last_move_to(path):
        return move[1]
    home = path.removeprefix(f"{TRASH}/")
    note = access.load(path)
    # Some vaults have a flat trash, whose cards name their folder only in `kind`.
    if "/" not in home and note.is_card_format and note.status == "deleted" and note.prop("kind"):
        return posixpath.join(folder_for(access, note.prop("kind")), home)
    return home
