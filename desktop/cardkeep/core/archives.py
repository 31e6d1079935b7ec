"""The archived parts of a memory, into which its oldest additions move when it is full."""

import posixpath
from itertools import count

from cardkeep.core.access import Access
from cardkeep.core.card_paths import free_path
from cardkeep.core.moving import link_name
from cardkeep.notes.additions import join_additions, split_off_oldest
from cardkeep.notes.edit import new_note, with_body, with_properties
from cardkeep.notes.inline_data import with_data
from cardkeep.notes.language import is_chinese_text
from cardkeep.notes.links import mentions
from cardkeep.notes.names import file_stem, fold
from cardkeep.notes.note import ARCHIVE_KEY, CARD_FORMAT, EARLIER_KEY, SCOPE_KEYS, Note, parse_note
from cardkeep.notes.roles import Role
from cardkeep.notes.values import today
from cardkeep.search.catalog import Entry, everything, keys_of
from cardkeep.vault.file_edits import FileEdit

ARCHIVED, SUPERSEDED = "archived", "superseded"
_INHERITED = ("kind", "type", "domain", "scope", "project", "source", "created", "tags")
_LONGEST_TITLE_BYTES = 120


def roll_over(access: Access, note: Note) -> tuple[Note, list[FileEdit]]:
    """A memory that is over the hard limit cut to half of it, and the edit that keeps the rest."""
    limit = access.settings.hard_limit
    if len(note.prose) <= limit or note.problem or note.archive_of or not access.is_memory(note):
        return note, []
    rest, oldest = split_off_oldest(note.prose, limit // 2)
    if not oldest:
        return note, []
    shortened, moved = with_body(note, with_data(rest, note.body)), with_data(oldest, note.body)
    last = _last_part(access, note)
    if last and len(last.prose) + len(oldest) <= limit:
        part = with_body(last, join_additions(last.body, moved))
        return shortened, [FileEdit(part.path, last.data, part.data)]
    part = _new_part(access, note, moved)
    link = f"[[{link_name(access.catalog, part.path)}]]"
    return with_properties(shortened, {EARLIER_KEY: link}), [FileEdit(part.path, None, part.data)]


def parts_of(access: Access, path: str) -> list[Note]:
    """The archived parts of the memory at a path, in the trash if it is, whoever may see them."""
    catalog = access.catalog
    if not (memory := catalog.get(path)):
        return []
    linking = filter(None, map(catalog.get, sorted(catalog.mentioning(keys_of(memory)) - {path})))
    parts = (entry for entry in linking if entry.archive_of and _is_part(access, entry, memory))
    return [parse_note(access.folder.read(part.path).data, part.path) for part in parts]


def status_edits(access: Access, old: Note, new: Note, planned: list[FileEdit]) -> list[FileEdit]:
    """The edits by which a memory's parts follow it: in its project, and in being superseded."""
    changes: dict[str, object] = {}
    if (old.status == SUPERSEDED) != (new.status == SUPERSEDED):
        changes["status"] = SUPERSEDED if new.status == SUPERSEDED else ARCHIVED
    if old.project != new.project and not new.problem:
        changes |= {key: new.value(key) for key in SCOPE_KEYS}
    if not changes:
        return []
    after = {edit.path: edit.after for edit in planned}
    parts = [parse_note(after.get(p.path) or p.data, p.path) for p in parts_of(access, old.path)]
    return [
        FileEdit(part.path, part.data, with_properties(part, changes).data)
        for part in parts
        if not part.problem
    ]


def is_pinned(access: Access, note: Note) -> bool:
    """Whether a card is pinned, or is part of one that is."""
    found = note.archive_of and access.catalog.resolve(note.archive_of, note.path, everything)
    return note.is_pinned or bool(found and found.entry.pinned)


def _is_part(access: Access, part: Entry, memory: Entry) -> bool:
    if part.role is not memory.role:
        return False
    if memory.role is not Role.TRASHED:
        return access.catalog.leads_to(part.archive_of, part.path, memory.path, everything)
    # No link leads into the trash, which may hold several memories of one name.
    moves = [access.vault.history.last_move_to(entry.path) for entry in (part, memory)]
    if moves[0] and moves[1]:
        return moves[0][0] == moves[1][0]
    return part.created == memory.created and fold(part.archive_of.rpartition("/")[2]) in keys_of(
        memory
    )


def _last_part(access: Access, memory: Note) -> Note | None:
    """The newest part, if it is still beside the memory and as well guarded."""
    links = mentions(memory.prop(EARLIER_KEY))
    found = links and access.resolve(links[0].target, memory.path)
    if not found or posixpath.dirname(found.entry.path) != posixpath.dirname(memory.path):
        return None
    part = access.load(found.entry.path)
    usable = part.archive_of and not (part.problem or part.default_open)
    return part if usable and part.is_credential == memory.is_credential else None


def _new_part(access: Access, memory: Note, body: str) -> Note:
    form = "{}（归档 {}）" if is_chinese_text(memory.title, memory.body) else "{} (archive {})"
    name = access.masker(memory).field(memory.title).encode()[:_LONGEST_TITLE_BYTES]
    titles = (form.format(name.decode(errors="ignore"), number) for number in count(1))
    title = next(title for title in titles if not access.catalog.named(fold(title)))
    properties: dict[str, object] = {"formatVersion": CARD_FORMAT, "title": title}
    properties |= {key: memory.value(key) or None for key in _INHERITED}
    properties |= {
        "updated": today(),
        "status": SUPERSEDED if memory.status == SUPERSEDED else ARCHIVED,
    }
    properties[ARCHIVE_KEY] = f"[[{link_name(access.catalog, memory.path)}]]"
    path = free_path(access, posixpath.dirname(memory.path), file_stem(title))
    return new_note(path, properties, body)
