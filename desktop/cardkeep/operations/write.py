"""memory_write: a note at a given path, in the indexed layout."""

import os
from contextlib import suppress
from typing import Literal

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.card_paths import usable_path
from cardkeep.core.changes import version_to_show, writing
from cardkeep.core.edits import load_for_edit, write_card
from cardkeep.core.given_text import mended_links, with_addition, with_new_body
from cardkeep.core.indexed_layout.dialect import DOMAINS, completed, new_indexed_note
from cardkeep.core.indexed_layout.generated import keeps_coverage, keeps_index
from cardkeep.core.indexed_layout.renewal import Renewal
from cardkeep.core.landing import new_scope
from cardkeep.core.properties import is_blank, property_changes
from cardkeep.core.requests import Write
from cardkeep.core.rewrites import WriteState
from cardkeep.errors import CardkeepError, Invalid, Message, OutsideVault, Unreadable
from cardkeep.notes.appending import writable_end
from cardkeep.notes.edit import with_body, with_properties, with_text
from cardkeep.notes.names import fold
from cardkeep.notes.note import CARD_FORMAT, Note, parse_note
from cardkeep.notes.typed_values import values_of
from cardkeep.operations.read import unread_conflict
from cardkeep.vault.generated_files import MEMORY


class Refreshed(msgspec.Struct, frozen=True):
    """Which generated files a write keeps up to date: INDEX.md, and MEMORY.md's coverage."""

    index: bool
    coverage: bool


class Written(msgspec.Struct, frozen=True):
    """The result of write: where the text went, and whether it reads back the same."""

    committed: bool
    """Whether the note is on disk. It says nothing of git."""
    path: str
    line: int
    verify: Literal["ok", "changed since"]
    index: str
    refreshed: Refreshed
    version: str
    warnings: list[Message]
    state: WriteState


def require_indexed(access: Access) -> None:
    if not access.layout.indexed:
        raise Invalid("This vault does not have the indexed layout.")


@writing
def write(access: Access, request: Write) -> Written:
    require_indexed(access)
    path = _checked_path(access, request.path.strip())
    given = parse_note((request.text.lstrip("\n").rstrip() + "\n").encode(), path)
    if given.problem:
        raise Invalid.saying(given.problem.message)
    old = load_for_edit(access, path, request, given.body, only_adds=request.append)
    if not given.body:
        raise Invalid("text is empty.")
    if (domain := given.prop("domain")) and domain != fold(path.partition("/")[0]):
        raise Invalid(
            "The text declares the domain {domain}, but the path is in another.", domain=domain
        )

    appended = bool(old and request.append)
    text, warnings = mended_links(
        access, old or parse_note(b"", path), given.body, replaces=not appended
    )
    new = _edited(access, request, old, given, text) if old else _created(access, given, text)
    written = write_card(access, old, new, action="write", text=text, appended=appended)
    new = written.note
    access.vault.indexer.wait_until_current(1)
    covers = MEMORY in {edit.path for edit in written.edits}
    if written.edits and access.vault.service(Renewal).is_due:
        covers = keeps_coverage(access)
    known = not old or not appended or access.actor.knows(old.version, request.version)
    return Written(
        committed=written.state == "done",
        path=path,
        line=_line_of(new, text) if appended else new.body_line,
        verify=_read_back(access, new),
        index=f"{sum(access.stats().kinds.values())} files",
        refreshed=Refreshed(index=keeps_index(access), coverage=covers),
        version=version_to_show(access, new, known=known),
        warnings=written.warnings + warnings,
        state=written.state,
    )


def _read_back(access: Access, note: Note) -> Literal["ok", "changed since"]:
    """Check that the file holds what was written. Another program may have saved it since."""
    with suppress(CardkeepError):
        if access.folder.read(note.path).data == note.data:
            return "ok"
    return "changed since"


def _line_of(note: Note, added: str) -> int:
    """The line of the file on which an addition starts."""
    above = note.body.count("\n", 0, writable_end(note.body)) - added.count("\n")
    return note.body_line + max(above, 0)


def _created(access: Access, given: Note, text: str) -> Note:
    note = with_body(given, text)
    note = completed(note) if given.properties else new_indexed_note(given.path, text, {})
    if not access.is_agent:
        return note
    note = with_properties(note, {"formatVersion": CARD_FORMAT})
    access.check_guarded(note, {"formatVersion": str(CARD_FORMAT)}, note.properties)
    return with_properties(note, new_scope(access, note.path))


def _edited(access: Access, request: Write, old: Note, given: Note, text: str) -> Note:
    if old.fatal_problem:
        raise Unreadable.saying(old.fatal_problem.message)
    if request.append:
        properties = {key: value for key, value in values_of(given).items() if not is_blank(value)}
        if properties:
            access.check_grant(old)
        changes = property_changes(access, old, properties, merge=True)
        return with_properties(with_addition(access, old, text), changes)
    if not given.properties:
        new = with_new_body(old, text)
    else:
        # The text replaces the properties too, except those that are not the writer's to drop.
        body = with_new_body(old, text).body if old.head.readable else text
        new = with_text(old, with_body(given, body).text)
        kept = {
            k: v
            for k, v in values_of(old).items()
            if access.is_guarded(old, k) and given.value(k) is None
        }
        new = with_properties(new, kept if access.is_agent else {})
    masked = access.masker(old).found
    if (masked or new.data != old.data) and not access.actor.knows(old.version, request.version):
        raise unread_conflict(access, old)
    return new


def _checked_path(access: Access, path: str) -> str:
    parts = path.split("/")
    if os.path.isabs(path) or ".." in parts or path[1:2] == ":":
        raise OutsideVault("Give a path inside the vault, such as work/Name.md.")
    access.check_place(path)
    if "\\" in path or "" in parts or not path.endswith(".md"):
        raise Invalid("Give a path inside the vault, such as work/Name.md.")
    if parts[0] not in DOMAINS or len(parts) < 2:
        raise Invalid("The path must start with one of: {domains}.", domains=", ".join(DOMAINS))
    return usable_path(access, path)
