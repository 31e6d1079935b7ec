"""Every state that one note is known to have had, and going back to one."""

import os
from dataclasses import dataclass, replace
from itertools import groupby

from cardkeep.core.access import Access
from cardkeep.core.changes import writing
from cardkeep.errors import Conflict, NotFound
from cardkeep.notes.edit import with_properties
from cardkeep.notes.note import Note, parse_note
from cardkeep.operations.restore import Restored, put_back
from cardkeep.vault.file_edits import KEPT_TEXTS
from cardkeep.vault.history_queries import Step

OTHER_PROGRAM = "editor"
"""The history's name for whoever writes to the vault's files directly."""
FIRST, OUTSIDE = "first", "outside"
"""The actions of states that no change made: the oldest one, and one after an edit elsewhere."""


@dataclass(frozen=True)
class Version:
    """One state of a note."""

    client: str
    action: str
    time: float | None
    """None if the state was only found, by the change that followed it."""
    key: bytes | None
    """The history's key for its bytes. None for the present file, if that is not recorded."""
    previous: bytes | None = None
    """The key of the state that it was made from. None for the first."""
    change: int | None = None
    undone: bool = False
    is_current: bool = False

    @property
    def is_kept_text(self) -> bool:
        """Whether this is text that was put aside, and so is no step on the way to the present."""
        return self.action in KEPT_TEXTS


def versions_of(access: Access, note: Note) -> list[Version]:
    """The states of a note, newest first. `note` is the file as it is now."""
    if os.path.isabs(note.path):  # A file outside the vault has no history.
        return []
    found: list[Version] = []
    last = None
    for step in _changes(access, note.path):
        is_kept = step.action in KEPT_TEXTS
        if step.before and step.before != last and not is_kept:
            action = OUTSIDE if last else FIRST
            found.append(Version(OTHER_PROGRAM, action, None, step.before, last))
        key, previous = (step.before, step.after) if is_kept else (step.after, step.before)
        if key:
            made = step.change, bool(step.undone)
            found.append(Version(step.client, step.action, step.time, key, previous, *made))
        last = last if is_kept else step.after or step.before
    if not is_key_of(last, note):
        status = access.folder.status(note.path)
        time = status.st_mtime if status else None
        found.append(Version(OTHER_PROGRAM, OUTSIDE if last else FIRST, time, None, last))
    newest = max(number for number, version in enumerate(found) if not version.is_kept_text)
    found[newest] = replace(found[newest], is_current=True)
    return found[::-1]


def _changes(access: Access, path: str) -> list[Step]:
    """One step for each change: a rename both writes a note and moves it."""
    grouped = groupby(access.vault.history.steps_of(path), key=lambda step: step.change)
    every = (list(steps) for _, steps in grouped)
    return [steps[0]._replace(after=steps[-1].after) for steps in every]


def is_key_of(key: bytes | None, note: Note) -> bool:
    return bool(key and key.hex().startswith(note.version))


def authors_since(access: Access, base: Note, now: Note) -> tuple[str, ...]:
    """Who has changed a note since `base`, latest first. If that is unrecorded, only the latest."""
    states = [version for version in versions_of(access, now) if not version.is_kept_text]
    count = next((n for n, version in enumerate(states) if is_key_of(version.key, base)), 1)
    edits = (v for v in states[:count] if not v.key or v.key != v.previous)  # A move edits nothing.
    return tuple(dict.fromkeys(version.client for version in edits)) or (OTHER_PROGRAM,)


def texts_of(access: Access, now: Note, version: Version) -> tuple[Note, Note]:
    """The note as it was before a state, which is empty for the first, and in that state."""
    before = access.vault.history.content(version.previous) if version.previous else b""
    return parse_note(before, now.path), _note_in(access, now, version)


@writing
def restore_version(access: Access, now: Note, version: Version) -> Restored:
    """Put an earlier state in place of `now`, which the person has seen. The name stays."""
    if access.load(now.path).data != now.data:
        raise Conflict("{path} has changed since that version.", path=now.path)
    return put_back(access, now.path, _note_in(access, now, version, same_title=True).data)


def _note_in(access: Access, now: Note, version: Version, *, same_title: bool = False) -> Note:
    if not version.key:
        return now
    note = parse_note(access.vault.history.content(version.key), now.path)
    if not is_key_of(version.key, note):
        raise NotFound("The history no longer has that version.")
    if same_title and note.prop("title") not in ("", now.title) and not note.problem:
        return with_properties(note, {"title": now.title})
    return note
