"""What every write goes through: the writer's lock, a complete index, and the history."""

import time
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from cardkeep.core.access import Access
from cardkeep.core.hand_moves import HandMoves
from cardkeep.core.indexed_layout.generated import generated_edits
from cardkeep.core.indexed_layout.renewal import Renewal
from cardkeep.errors import IoFailure, Protected
from cardkeep.notes.edit import with_properties
from cardkeep.notes.note import SCOPE_KEYS, SUCCESSOR_KEY, Note
from cardkeep.notes.relation_lines import relation_lines
from cardkeep.notes.text import spliced, version_of
from cardkeep.notes.values import in_form_of
from cardkeep.notes.yaml_text import Bare
from cardkeep.system.waiting import begin_change, holding
from cardkeep.vault.file_edits import FileEdit, paths_of
from cardkeep.vault.folder import stamp_of
from cardkeep.vault.layout import TRASH
from cardkeep.vault.writer import FileChanged, Staged

P = ParamSpec("P")
T = TypeVar("T")

# Added to the wait that every call begins with, this stays under hosts' timeout of a minute.
_INDEXING_PATIENCE_SECONDS = 35.0
_RETRY_SECONDS = 20.0


def writing(operation: Callable[Concatenate[Access, P], T]) -> Callable[Concatenate[Access, P], T]:
    """Run under the writer's lock, and again if a hand edit lands in between."""

    @wraps(operation)
    def run(access: Access, /, *args: P.args, **kwargs: P.kwargs) -> T:
        check_not_paused(access)
        vault = access.vault
        wait_for_complete_index(access)
        with holding(vault.writer.lock, "Waiting for another change."), vault.indexer.paused():
            vault.indexer.mark_dirty(vault.writer.recover())
            deadline, failures = time.monotonic() + _RETRY_SECONDS, set()
            while True:
                wait_for_complete_index(access)
                vault.service(HandMoves).follow()
                try:
                    return operation(access.renewed(), *args, **kwargs)
                except FileChanged as changed:
                    path = str(changed.message.facts["path"])
                    status = vault.folder.status(path)
                    failure = path, status and stamp_of(status)
                    # Another try can help only while the file keeps changing.
                    if failure in failures or time.monotonic() > deadline:
                        raise
                    failures.add(failure)
                    vault.indexer.mark_dirty([path])

    return run


def wait_for_complete_index(access: Access) -> None:
    if not access.vault.indexer.wait_until_current(_INDEXING_PATIENCE_SECONDS, cancellable=True):
        raise IoFailure("The vault is still being indexed. Try again in a minute.")


def check_not_paused(access: Access) -> None:
    if access.is_agent and access.settings.writes_paused:
        raise Protected("The user has paused changes by agents. Reading still works.")


def commit(
    access: Access,
    action: str,
    edits: list[FileEdit],
    undoes: Sequence[int] = (),
    staged: Staged | None = None,
) -> list[FileEdit]:
    """Apply the edits that change something, with the generated files that follow from them."""
    edits = [edit for edit in edits if edit.source or edit.before != edit.after]
    if not edits:
        return []
    if access.is_agent:
        begin_change()
    # A change to generated files alone regenerates nothing, or two synced machines would keep
    # correcting each other's counts.
    vault = access.vault
    renews = access.layout.indexed and not all(edit.derived for edit in edits)
    if renews and not vault.service(Renewal).put_off(access, edits):
        edits += generated_edits(access, edits)
    access.record_links(edits)
    # These three may bring a guarded folder's notes to another name.
    is_own = access.is_agent or action not in ("sync", "undo", "restore")
    try:
        with vault.guards.making(edit.path for edit in edits if is_own):
            actor = access.actor
            vault.writer.apply(actor.name, action, edits, undoes, staged, actor.key)
    finally:
        vault.indexer.mark_dirty(paths_of(edits))
    vault.service(HandMoves).expect(paths_of([edit for edit in edits if not edit.derived]))
    for edit in edits:
        if edit.source and not edit.path.startswith(f"{TRASH}/"):
            vault.approvals.follow_move(edit.source, edit.path)
    for edit in edits if access.is_agent else ():
        # An agent that had seen the old version also knows the result of its own edit.
        if edit.before and edit.after and access.actor.knows(version_of(edit.before)):
            access.actor.saw(version_of(edit.after))
    vault.active.emit(None)
    return edits


def with_updated_date(old: Note, new: Note) -> Note:
    """`new` with the present in its `updated`, if it has one, and says something new.

    Links and being superseded are no news: they would make an old fact look recent.
    """
    written = new.value("updated")
    if new.data == old.data or new.problem or not isinstance(written, str):
        return new
    changed = {
        key.lower()
        for key in old.properties.keys() | new.properties.keys()
        if old.properties.get(key) != new.properties.get(key)
    }
    undated = {"links", SUCCESSOR_KEY, *SCOPE_KEYS} | (
        {"status"} if new.status == "superseded" else set()
    )
    if changed and changed <= undated and new.path == old.path and _says(new) == _says(old):
        return new
    now = in_form_of(written.strip(), datetime.now()) if written == old.value("updated") else None
    if not now or now == written:
        return new
    return with_properties(new, {"updated": Bare(now) if now.isdigit() else now})


def _says(note: Note) -> list[str]:
    """The words of a note's body, without its relation lines."""
    lines = relation_lines(note.body, note.relations)
    return spliced(note.body, [(line.start, line.end, "") for line in lines]).split()


def version_to_show(access: Access, note: Note, *, known: bool) -> str:
    """The note's version if the actor has seen its text, and otherwise empty.

    A version lets its holder replace the text.
    """
    if known:
        access.actor.saw(note.version)
    return note.version if known else ""
