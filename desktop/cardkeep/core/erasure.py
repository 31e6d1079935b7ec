"""Removing an erased note from everything that Cardkeep keeps, and what has merely expired."""

import shutil
import threading
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from cardkeep.core.store import VaultStore
from cardkeep.notes.likeness import is_same_card, own_lines
from cardkeep.notes.names import has_md, original_of
from cardkeep.notes.note import Note, parse_note
from cardkeep.search.catalog import name_key
from cardkeep.vault.history import History
from cardkeep.vault.history_file import set_aside_files
from cardkeep.vault.lineage import Lineage
from cardkeep.vault.versions import key_of

if TYPE_CHECKING:
    from cardkeep.core.open_vault import OpenVault

ERASE = "erase"


def tidy_history(vault: "OpenVault") -> None:
    """Drop what has expired, and what a crash left of an erased card."""
    history, days = vault.history, vault.settings().history_days
    with vault.writer.lock:
        finish_erasures(vault)
        history.prune(days)
    for store in vault.other_stores():
        if store.has_history:
            with store.visit() as other:
                other.prune(days)
    for store in (vault.store, *vault.other_stores()):
        store.record.prune(days)
        for file in set_aside_files(store.data):
            if file.stat().st_mtime < time.time() - max(days, 1) * 86400:
                file.unlink(missing_ok=True)


def finish_erasures(vault: "OpenVault") -> None:
    """Erase the traces of every note that the history records as erased."""
    for change in vault.history.with_action(ERASE):
        edits = vault.history.transaction(change).edits
        erase_traces(vault, [parse_note(e.before or b"", e.path) for e in edits if not e.derived])


def erase_traces(vault: "OpenVault", notes: list[Note]) -> None:
    """Remove erased notes from the indexes, the services and every history.

    This vault's history goes last: until then, its record of the erasure marks the work as
    unfinished.
    """
    vault.indexer.wait_until_current(threading.TIMEOUT_MAX)
    vault.indexer.save(purge=True)
    vault.indexer.wait_until_current(threading.TIMEOUT_MAX)
    files = []
    for note in notes:
        files += (past := past_of(vault, note))
        names, keys = names_and_keys(vault.history, note, past)
        for service in vault.services():
            service.erase(note.path)
        for name in names:
            if not vault.folder.holds(name):
                vault.approvals.drop_about(name)
        for store in vault.other_stores():
            _erase_in(vault, store, note, names, keys)
    vault.approvals.drop_lapsed()  # An edit that waited under a name which the history lacks.
    _delete_damaged_histories(vault)
    vault.history.erase(files)
    _delete_damaged_histories(vault)  # That step may itself have come upon damage.
    vault.active.emit(None)


def past_of(vault: "OpenVault", note: Note) -> list[Lineage]:
    """A note's lineage, and those of vanished notes that were this card or a copy of it."""
    history = vault.history
    # By its recorded erasure first, as a new note may have taken the path since a crash.
    erased = (history.lineage_in(change, note.path) for change in history.with_action(ERASE))
    own = list(filter(None, erased)) or history.lineages([note.path])
    vanished = _vanished(history, vault.folder.holds)
    names, _ = names_and_keys(history, note, own)
    return own + [
        file
        for file in vanished
        if file not in own
        and (
            original_of(file.path) == note.path
            or _became(history, file, note)
            or _was_part(history, file, note, names)
        )
    ]


def names_and_keys(
    history: History, note: Note, past: list[Lineage]
) -> tuple[set[str], set[bytes]]:
    """Every path that a note has had, and the key of each of its versions."""
    names, keys = {note.path}, {key_of(note.data)}
    for its_names, its_keys in map(history.names_and_keys, past):
        names |= its_names
        keys |= its_keys
    return names, keys - {key_of(b"")}


def _erase_in(
    vault: "OpenVault", store: VaultStore, note: Note, names: set[str], keys: set[bytes]
) -> None:
    """Erase a card in another store, which may be this vault's from before a move.

    A note that the other vault still holds is another card, and keeps its past.
    """
    paths: set[str] = set()
    if store.has_history:
        with store.visit() as history:
            copies = []
            for file in _vanished(history, store.vault_holds):
                its_names, its_keys = history.names_and_keys(file)
                if (
                    file.key in keys
                    or _was_part(history, file, note, names)
                    or (its_names & names and (its_keys & keys or _became(history, file, note)))
                ):
                    copies.append(file)
                    paths |= its_names
            if copies:
                history.erase(copies)
    for service in vault.services():
        service.erase_in_store(store, note, paths)
    if store.is_stranded:  # Nothing else would ever take the card out of that index.
        shutil.rmtree(store.cache, ignore_errors=True)
        if paths:  # A request that waited there may quote the card.
            store.approvals_path.unlink(missing_ok=True)


def _vanished(history: History, exists: Callable[[str], bool]) -> list[Lineage]:
    return [file for file in history.lineages() if not (file.placed and exists(file.path))]


def was_archived_from(part: Note, memory: Note, paths: Iterable[str]) -> bool:
    """Whether a note is an archived part of a memory that has had these paths."""
    is_named = bool(part.archive_of) and name_key(part.archive_of) in map(name_key, paths)
    return is_named and part.created == memory.created


def _was_part(history: History, file: Lineage, memory: Note, paths: set[str]) -> bool:
    if not has_md(file.path):
        return False
    return was_archived_from(parse_note(history.content(file.key), file.path), memory, paths)


def _became(history: History, file: Lineage, note: Note) -> bool:
    """Whether a vanished note was this card, or never said anything that this card does not."""
    if not has_md(file.path):
        return False
    last = parse_note(history.content(file.key), file.path)
    lines = own_lines(note)
    if is_same_card(last, note) or (lines and last.data == note.data):
        return True
    if not own_lines(last) or not own_lines(last) <= lines:
        return False
    # It may only have been emptied down to a template, and then its past is its own.
    versions = map(history.content, history.names_and_keys(file)[1])
    return all(own_lines(parse_note(data, file.path)) <= lines for data in versions)


def _delete_damaged_histories(vault: "OpenVault") -> None:
    """One card cannot be taken out of a damaged file, so the whole file goes."""
    for store in (vault.store, *vault.other_stores()):
        for file in set_aside_files(store.data):
            file.unlink(missing_ok=True)
