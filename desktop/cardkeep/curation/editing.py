"""Opening a note in the editor, and saving what was typed against the version it began from.

A path is vault-relative, except that of a user file outside the vault, which is absolute.
"""

import os
import posixpath
import stat
import time
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import count
from pathlib import Path

from cardkeep.core.access import Access
from cardkeep.core.archives import status_edits
from cardkeep.core.card_paths import free_path
from cardkeep.core.changes import commit, writing
from cardkeep.core.hand_moves import path_now
from cardkeep.core.images import ImageImport
from cardkeep.curation.drafts import Draft, Drafts
from cardkeep.curation.following import later_path, moved_to
from cardkeep.curation.versions import authors_since
from cardkeep.errors import Conflict, IoFailure, NotFound, Secret, TooLong
from cardkeep.limits import MAX_IMAGE_BYTES, MIB
from cardkeep.notes.edit import with_text
from cardkeep.notes.merge import MergedText
from cardkeep.notes.merge_typing import join_versions, merge_typed
from cardkeep.notes.names import file_stem, stem_of
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.roles import Role
from cardkeep.notes.secrets import find_secrets
from cardkeep.system.home import write_whole
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.folder import Folder
from cardkeep.vault.layout import TRASH


@dataclass(frozen=True)
class OnDisk:
    """A note's file as it was last read or written, which may be missing or in the trash."""

    note: Note
    """Empty if there is no file."""
    modified: float | None
    """None if there is no file."""
    trashed: bool = False
    authors: tuple[str, ...] = ()
    """The clients that have changed it since the version that is being edited, latest first."""
    merged: str | None = None
    """Their edits and the typed ones in one text, if the two do not overlap."""
    read_at: float = field(default_factory=time.time, compare=False)

    @property
    def exists(self) -> bool:
        return self.modified is not None


def user_file(access: Access) -> str:
    """The user file's path: relative if it is in the vault, otherwise absolute."""
    real = Path(os.path.realpath(access.layout.user_file))
    root = access.folder.root
    return real.relative_to(root).as_posix() if real.is_relative_to(root) else str(real)


def read_disk(access: Access, path: str) -> OnDisk:
    """Read the file at `path`. A missing file gives an empty note, not an error."""
    folder, name = access.folder, path
    if os.path.isabs(path):
        folder, name = Folder(Path(path).parent), Path(path).name
    try:
        file = folder.read(name)
    except NotFound:
        access.folder.identity()  # Raises if the whole vault is missing, not just this note.
        return OnDisk(parse_note(b"", path), None)
    note = parse_note(file.data, path)
    trashed = access.layout.role(path) is Role.TRASHED or note.status == "deleted"
    return OnDisk(note, file.status.st_mtime, trashed)


def open_note(access: Access, path: str) -> tuple[OnDisk, Draft | None]:
    """Read a note and its unsaved draft, even a draft stored under the note's earlier path."""
    if draft := access.vault.service(Drafts).get(path) or moved_drafts(access).get(path):
        base = parse_note(draft.base, path)
        return follow(access, base, draft.text, as_drafted(draft)), draft
    if (found := read_disk(access, path)).exists or path == user_file(access):
        return found, None
    if later := later_path(access, path):  # History entries name cards by their old paths.
        return open_note(access, later)
    raise NotFound("There is no file {path}.", path=path)


def moved_drafts(access: Access) -> dict[str, Draft]:
    """The drafts of notes that have moved, keyed by each note's current path."""
    drafts = access.vault.service(Drafts)
    orphans = filter(None, (drafts.get(p) for p in drafts.paths() if not access.folder.holds(p)))
    last_seen = ((draft, as_drafted(draft)) for draft in orphans)
    return {now: d for d, seen in last_seen if (now := moved_to(access, seen.note, seen.read_at))}


def as_drafted(draft: Draft) -> OnDisk:
    """The file as a draft last knew it."""
    return OnDisk(parse_note(draft.base, draft.path), draft.time, read_at=draft.time)


def follow(access: Access, base: Note, text: str, last: OnDisk) -> OnDisk:
    """Read a note again: the file at its path or, if that has gone, the file that it moved to.

    `text` is what has been typed since `base`, and `last` is the file when it was last there.
    """
    found = read_disk(access, base.path)
    if not found.exists and (moved := moved_to(access, last.note, last.read_at)):
        found = read_disk(access, moved)
    if not found.exists or found.note.data == base.data or text == base.lf_text:
        return found
    authors = authors_since(access, base, found.note)
    return replace(found, authors=authors, merged=merge_typed(base, text, found.note))


def kept_text(access: Access, change: int) -> tuple[OnDisk, MergedText, tuple[str, ...]]:
    """The card whose text a record has kept, and that text joined with what the card says now.

    Nothing of either is left out, except the kept values of the properties that are named.
    """
    edit = access.vault.history.transaction(change).edits[0]
    now = read_disk(access, path_now(access.vault, change, edit.path) or edit.path)
    return now, *join_versions(now.note, parse_note(edit.before or b"", now.note.path))


def check_secrets(access: Access, base: Note, text: str) -> None:
    """Raises `Secret` if the text has gained one, so that the person can think again."""
    if not access.settings.sensitive_scan or with_text(base, text).is_credential:
        return
    known = {base.lf_text[found.start : found.end] for found in find_secrets(base.lf_text)}
    for found in find_secrets(text):
        if text[found.start : found.end] not in known:
            raise Secret("The text seems to hold a secret ({kind}).", kind=found.kind)


@writing
def save_text(access: Access, base: Note, text: str) -> OnDisk:
    """Save `text`, merged with any edit since `base`. Raises `Conflict` if the two overlap.

    If `base` is empty, the file need not exist yet.
    """
    now = read_disk(access, base.path)
    merged = text if now.note.data == base.data else merge_typed(base, text, now.note)
    if merged is None:
        raise Conflict("{path} has changed since that version.", path=base.path)
    return _write(access, now, with_text(now.note, merged).data)


@writing
def save_over(access: Access, theirs: OnDisk, base: Note, text: str) -> OnDisk:
    """Replace a version that the person has been shown, or write a deleted note again."""
    if read_disk(access, theirs.note.path).note.data != theirs.note.data:
        raise Conflict("{path} has changed since that version.", path=base.path)
    if theirs.exists and os.path.isabs(base.path):
        _write_copy(access, base.path, theirs.note.data)  # Files outside the vault have no history.
    format_source = theirs.note if theirs.exists and not theirs.note.fatal_problem else base
    return _write(access, theirs, with_text(format_source, text).data)


@writing
def save_copy(access: Access, base: Note, text: str) -> OnDisk:
    return read_disk(access, _write_copy(access, base.path, with_text(base, text).data))


def set_aside(access: Access, base: Note, text: str) -> OnDisk:
    """Give up typed text for the file as it is. The text is kept in the history, or in a copy."""
    now = read_disk(access, base.path)
    if os.path.isabs(base.path):
        _write_copy(access, base.path, with_text(base, text).data)
    else:
        access.vault.service(Drafts).set_aside(base, text, now.note.data if now.exists else None)
    return now


@writing
def paste_image(access: Access, card: str, name: str, data: bytes) -> str:
    """Store an image beside the card's others, and give the text that embeds it."""
    if len(data) > MAX_IMAGE_BYTES:
        raise TooLong(
            "{path} is larger than the limit of {limit} MiB.",
            path=name,
            limit=MAX_IMAGE_BYTES // MIB,
        )
    images = ImageImport(access, Path(card).name)
    path = images.store(name or f"image-{datetime.now():%Y%m%d-%H%M%S}.png", data)
    commit(access, "image", images.edits)
    return f"![[{path}]]"


def _write(access: Access, old: OnDisk, data: bytes) -> OnDisk:
    path = old.note.path
    new = parse_note(data, path)
    if os.path.isabs(path):
        _write_outside(Path(path), data)
    else:
        edit = FileEdit(path, old.note.data if old.exists else None, data)
        parts = [] if old.trashed else status_edits(access, old.note, new, [edit])
        commit(access, "edit", [edit, *parts])
    return OnDisk(new, datetime.now().timestamp(), old.trashed)


def _write_copy(access: Access, path: str, data: bytes) -> str:
    if os.path.isabs(path):
        names = (Path(path).with_stem(f"{Path(path).stem} copy {n}") for n in count(1))
        copy = next(name for name in names if not os.path.lexists(name))
        _write_outside(copy, data)
        return str(copy)
    folder = posixpath.dirname(path.removeprefix(f"{TRASH}/"))  # Never put a copy in the trash.
    free = free_path(access, folder, f"{file_stem(stem_of(path))} copy")
    commit(access, "copy", [FileEdit(free, None, data)])
    return free


def _write_outside(file: Path, data: bytes) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, data, stat.S_IMODE(file.stat().st_mode) if file.exists() else 0o600)
    except OSError as error:
        raise IoFailure.because(error, str(file)) from error
