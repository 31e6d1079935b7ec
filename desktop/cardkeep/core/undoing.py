"""Working out the file edits that take recorded changes back, around whatever came after them."""

import posixpath
from collections import Counter
from contextlib import suppress

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.archives import parts_of
from cardkeep.core.hand_moves import path_now
from cardkeep.core.moving import following
from cardkeep.errors import CardkeepError, Conflict, Message, NotFound
from cardkeep.limits import MAX_IMAGE_BYTES, MAX_NOTE_BYTES
from cardkeep.notes.additions import additions, with_day_headings, without_stamps
from cardkeep.notes.canvas import is_canvas
from cardkeep.notes.edit import with_body, with_text
from cardkeep.notes.likeness import own_lines
from cardkeep.notes.merge_notes import with_edit
from cardkeep.notes.merge_typing import join_versions
from cardkeep.notes.names import fold, has_md
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.roles import Role
from cardkeep.search.catalog import everything
from cardkeep.vault.file_edits import KEPT_TEXTS, FileEdit
from cardkeep.vault.history import Transaction


class _File(msgspec.Struct):
    """One file as it is on disk, and as the plan leaves it. Without data, there is no file."""

    disk_path: str
    disk_data: bytes | None
    path: str
    data: bytes | None
    is_merged: bool = False
    """Whether it holds later edits, which the plan has gone around."""


class UndoPlan:
    """The undoing of one change or of several. Give it the newest first."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._on_disk: dict[str, _File] = {}
        self._by_path: dict[str, _File] = {}
        """The files that exist in the plan, by their paths there."""
        self._new: list[_File] = []
        self._kept: list[_File] = []
        self._missing: list[str] = []
        self._joined: list[Message] = []

    def take_back(self, change: Transaction) -> None:
        """Add a change to the plan. Raises `Conflict`."""
        if change.action in KEPT_TEXTS and self._join(change.id, change.edits[0]):
            return
        for edit in reversed(change.edits):
            if not edit.derived and not self._take_back(change.id, edit):
                raise Conflict(
                    "{path} has changed in the same place since, so change {id} cannot be undone. "
                    "Undo the later change too, or restore the note as it was before this one.",
                    path=edit.path,
                    id=change.id,
                )

    def edits(self) -> list[FileEdit]:
        """Each file's edits, ordered so that a path is free before another file takes it."""
        self._repair_later_links()
        files = list(self._on_disk.values())
        edits = [
            FileEdit(file.disk_path, file.disk_data, file.data)
            for file in files
            if file.data != file.disk_data
        ]
        moving = {f.disk_path: f for f in files if f.data is not None and f.path != f.disk_path}
        while moving:
            # In a circle of renames none is free, and the writer refuses the first.
            free = [f for f in moving.values() if f.path not in moving] or [*moving.values()]
            for file in free:
                edits.append(FileEdit.move(file.disk_path, file.path, file.data or b""))
                del moving[file.disk_path]
        return edits + [FileEdit(f.path, None, f.data) for f in self._new if f.data is not None]

    def warnings(self) -> list[Message]:
        kept = [
            Message.of("{path} stays, with what was written there later.", path=file.path)
            for file in self._kept
            if file.data is not None
        ]
        missing = [
            Message.of("{path} is gone, or cannot be told under another name.", path=path)
            for path in self._missing
        ]
        return kept + missing + self._joined

    def _join(self, change: int, edit: FileEdit) -> bool:
        """Add a kept text to what its note says now. False if they are not two readable notes."""
        file = self._find(change, edit) if has_md(edit.path) else None
        if not (file and file.data):
            return False
        now, kept = (parse_note(data or b"", file.path) for data in (file.data, edit.before))
        if now.fatal_problem or kept.fatal_problem:
            return False
        joined, keys = join_versions(now, kept)
        file.data, file.is_merged = with_text(now, joined.text).data, True
        if joined.clashes:
            self._joined.append(
                Message.of(
                    "{path} holds the lines of both texts. Remove those that you do not want.",
                    path=file.path,
                )
            )
        if keys:
            self._joined.append(
                Message.of("These properties stay as they are now: {names}", names=", ".join(keys))
            )
        return True

    def _take_back(self, change: int, edit: FileEdit) -> bool:
        if edit.after is None:
            return self._bring_back(edit)
        if not (file := self._find(change, edit)):
            self._missing.append(edit.path)
            return edit.before is None
        if edit.source:
            return self._move_back(file, edit.path, edit.source)
        if file.data == edit.after:
            file.data = edit.before
        elif file.data != edit.before and not self._merge(file, edit):
            return False
        if file.data is None:
            del self._by_path[file.path]
        return True

    def _bring_back(self, edit: FileEdit) -> bool:
        if there := self._at(edit.path):
            return there.data == edit.before
        self._new.append(file := _File(edit.path, None, edit.path, edit.before))
        self._by_path[edit.path] = file
        return True

    def _move_back(self, file: _File, path: str, source: str) -> bool:
        (folder, name), here = posixpath.split(path), posixpath.dirname(file.path)
        if folder == posixpath.dirname(source):  # A rename goes back in whichever folder it is now.
            path, source = (posixpath.join(here, n) for n in (name, posixpath.basename(source)))
        if file.path == source:
            return True
        # Where only the letter case differs, some disks find the file itself.
        if file.path != path or (fold(source) != fold(path) and self._at(source)):
            return False
        file.path = source
        self._by_path[source] = self._by_path.pop(path)
        return True

    def _merge(self, file: _File, edit: FileEdit) -> bool:
        now, after = (parse_note(data or b"", file.path) for data in (file.data, edit.after))
        if not (has_md(file.path) or is_canvas(file.path)) or now.fatal_problem:
            return False
        if edit.before is None:
            return self._merge_creation(file, now, after)
        before = parse_note(edit.before, file.path)
        if before.fatal_problem or after.fatal_problem:
            return False
        if now.is_marked_memory and self._take_from_archive(file, now, before, after):
            return True
        merged = with_edit(now, after, before)
        file.data, file.is_merged = merged.note.data, True
        # Lines that have only been moved elsewhere in the note would look as if they were gone.
        added = own_lines(after) - own_lines(before)
        held, left = (Counter(without_stamps(n.body).split("\n")) for n in (now, merged.note))
        moved = any(line and left[line] >= held[line] > 0 for line in added)
        return not (merged.same_lines or merged.kept_keys or moved)

    def _take_from_archive(self, file: _File, now: Note, before: Note, after: Note) -> bool:
        """Take an addition out of the archived part that it has moved to, if it has."""
        if not (after.body.startswith(before.body) and (every := additions(after.body))):
            return False
        text = after.body[every[-1].start : every[-1].end]
        if every[-1].start < len(before.body) or f"{text}\n" in f"{now.body}\n":
            return False
        for each in parts_of(self._access, file.disk_path):
            if (part := self._at(each.path)) and part.data:
                note = parse_note(part.data, part.path)
                if (at := f"{note.body}\n".find(f"\n\n{text}\n")) >= 0:
                    rest = note.body[:at] + note.body[at + 2 + len(text) :]
                    part.data = with_body(note, with_day_headings(rest, note.body)).data
                    return True
        return False

    def _merge_creation(self, file: _File, now: Note, made: Note) -> bool:
        """Take a note's first text out. The note goes too, unless it holds something newer."""
        if made.problem or is_canvas(file.path):
            return False
        merged = with_edit(now, made, with_body(made, ""))
        newer = (k for k, v in now.properties.items() if v and v != made.properties.get(k))
        if merged.note.body or set(newer) - {"updated"}:
            file.data, file.is_merged = merged.note.data, True
            self._kept.append(file)
        else:
            file.data = None
        return not merged.same_lines

    def _find(self, change: int, edit: FileEdit) -> _File | None:
        """The file that an edit wrote, wherever it is now."""
        there = self._at(edit.path)
        if there and there.data == edit.after:
            return there
        path = path_now(self._access.vault, change, edit.path)
        if path and (file := self._on_disk.get(path) or self._load(path)):
            return file if file.data is not None else None
        return there if there and there.disk_data is None else None

    def _at(self, path: str) -> _File | None:
        """The file that the plan has at a path so far."""
        if path in self._by_path or path in self._on_disk:
            return self._by_path.get(path)
        return self._load(path)

    def _load(self, path: str) -> _File | None:
        try:
            data = self._access.folder.read(path, max(MAX_NOTE_BYTES, MAX_IMAGE_BYTES)).data
        except NotFound:
            return None
        self._on_disk[path] = self._by_path[path] = file = _File(path, data, path, data)
        return file

    def _repair_later_links(self) -> None:
        """Links to a card that were made after its rename follow it back."""
        access = self._access
        for card in list(self._on_disk.values()):
            entry = access.catalog.get(card.disk_path)
            if not (entry and entry.is_live and card.data) or card.path == card.disk_path:
                continue
            if access.layout.role(card.path) is not Role.CARD:
                continue
            now = parse_note(card.disk_data or b"", card.disk_path)
            repaired = following(access, now, parse_note(card.data, card.path))
            for referrer in access.catalog.referrers(entry, everything):
                file = self._on_disk.get(referrer.path) or self._load(referrer.path)
                if not (file and file.data) or access.folder.is_read_only(file.disk_path):
                    continue
                if file.is_merged or file.data == file.disk_data:
                    with suppress(CardkeepError):
                        file.data = repaired(parse_note(file.data, file.disk_path)).data
