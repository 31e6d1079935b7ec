"""What an erasure takes out of the vault, and what it cannot reach."""

import os
import posixpath

from cardkeep.conversations.service import Conversations
from cardkeep.core.access import Access
from cardkeep.core.changes import commit, writing
from cardkeep.core.erasure import ERASE, erase_traces, names_and_keys, past_of, was_archived_from
from cardkeep.core.indexed_layout.generated import changelog_without, generated_edits
from cardkeep.errors import Ambiguous, Conflict
from cardkeep.notes.names import fold, has_md, original_of, without_md
from cardkeep.notes.note import Note, parse_note
from cardkeep.search.catalog import everything, name_key
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.layout import TRASH


def erase(access: Access, notes: list[Note]) -> None:
    """Remove a card, its parts and their conflict copies, and then all their traces."""
    notes = [*notes, *map(access.load, conflict_copies_of(access, [n.path for n in notes]))]
    removals = [FileEdit(each.path, each.data, None) for each in notes]
    commit(access, ERASE, [*removals, *_changelog_without(access, notes[0])])
    erase_traces(access.vault, notes)


def conflict_copies_of(access: Access, paths: list[str]) -> list[str]:
    """The conflict copies of some notes, in the trash too. An erasure takes them along."""
    homes = {path.removeprefix(f"{TRASH}/") for path in paths}
    homes |= {name for path in paths for name in access.vault.history.earlier_paths(path)}
    # Another note may have one of those names now, and then the copies are that note's.
    homes = {home for home in homes if home in paths or not access.folder.holds(home)}
    homes |= {f"{TRASH}/{home}" for home in homes}
    folders = {posixpath.dirname(home) for home in homes}
    nearby = (entry.path for folder in folders for entry in access.catalog.entries_in(folder))
    return sorted(p for p in nearby if original_of(p) in homes and has_md(p) and p not in paths)


def deleted_note(access: Access, name: str) -> Note | None:
    """The last recorded version of a note that is gone from the vault, by path, name or title."""
    history, wanted = access.vault.history, fold(without_md(name.strip()))
    if os.path.isabs(name) or "\\" in name:
        wanted = fold(without_md(access.folder.relative(name.strip())))
    paths = {
        f.path for f in history.lineages() if has_md(f.path) and not access.folder.holds(f.path)
    }
    found = []
    for file in history.lineages(sorted(paths)):
        note = parse_note(history.content(file.key), file.path)
        if wanted == fold(without_md(note.path)):
            return note
        if wanted in (name_key(note.path), fold(note.title)):
            found.append(note)
    if len(found) > 1:
        raise Ambiguous(
            "{name} fits several cards: {paths}. Give the path of one.",
            name=name,
            paths="; ".join(note.path for note in found),
        )
    return found[0] if found else None


def parts_left_by(access: Access, memory: Note) -> list[str]:
    """The archived parts of a memory whose file has gone, unless they lead to another memory."""
    catalog = access.catalog
    paths = {memory.path, *access.vault.history.earlier_paths(memory.path)}
    orphans = (
        entry.path
        for entry in catalog.entries()
        if entry.archive_of and not catalog.resolve(entry.archive_of, entry.path, everything)
    )
    return sorted(path for path in orphans if was_archived_from(access.load(path), memory, paths))


@writing
def erase_deleted(access: Access, note: Note, version: str) -> None:
    """Erase what is kept of a note whose file has already gone."""
    if version != note.version or access.folder.holds(note.path):
        raise Conflict("{path} has changed since that version.", path=note.path)
    if access.layout.indexed:
        commit(access, "index", generated_edits(access, []))
    parts = parts_left_by(access, note)
    copies = list(map(access.load, [*parts, *conflict_copies_of(access, [note.path, *parts])]))
    removals = [FileEdit(copy.path, copy.data, None) for copy in copies]
    commit(access, ERASE, [*removals, *_changelog_without(access, note)])
    record = [FileEdit(note.path, note.data, None)]
    access.vault.history.begin(access.actor.name, ERASE, record, [], phase="done")
    erase_traces(access.vault, [note, *copies])


def _changelog_without(access: Access, note: Note) -> list[FileEdit]:
    """Where another note has one of its old names, only its old text tells whose a line is."""
    if not access.layout.has_changelog:
        return []
    history = access.vault.history
    names, keys = names_and_keys(history, note, past_of(access.vault, note))
    lines: set[bytes] = set()
    if any(name != note.path and access.folder.holds(name) for name in names):
        for key in keys:  # One at a time, as there may be thousands.
            lines.update(history.content(key).splitlines())
    text = b"\n".join(lines)
    return changelog_without(access, [note, *(parse_note(text, name) for name in names)])


def out_of_reach(access: Access, path: str) -> list[str]:
    """The places that may hold a copy which no erasure removes."""
    folder, is_kept = access.folder, access.vault.home_services.get(Conversations).exists
    places = {
        "git's history, on its remotes too": any(
            os.path.exists(each / ".git") for each in (folder.root, *folder.root.parents)
        ),
        "Obsidian's File recovery": folder.is_folder(".obsidian"),
        "the vault's .trash folder": folder.holds(f".trash/{posixpath.basename(path)}"),
        "past conversations, which are erased one by one": is_kept,
        "other machines": True,
        "backups": True,
    }
    return [place for place, applies in places.items() if applies]
