"""Renaming and moving a card, with every link that leads to it or from it."""

import posixpath
from collections.abc import Callable
from functools import partial

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.card_paths import folder_for, is_taken, names_subfolder, stem_in_project
from cardkeep.core.indexed_layout.dialect import DOMAINS
from cardkeep.core.lookup import titled
from cardkeep.errors import CardkeepError, Invalid, Protected
from cardkeep.notes.canvas import is_canvas, repaired_canvas
from cardkeep.notes.edit import with_links_retargeted, with_properties, with_text
from cardkeep.notes.links import Mention
from cardkeep.notes.names import (
    aliases_for,
    fold,
    is_instruction_file,
    stem_of,
    without_md,
)
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.roles import Role
from cardkeep.search.catalog import Catalog, Entry, everything, name_key
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.folder import is_under

_REREADING_SECONDS = 10.0


class Move(msgspec.Struct, frozen=True):
    """A planned rename or move of a card, with the repairs to the links that lead to it."""

    source: str
    note: Note
    """The note at its new path."""
    changed: list[str] = msgspec.field(default_factory=list)
    repairs: list[FileEdit] = msgspec.field(default_factory=list)
    left: list[str] = msgspec.field(default_factory=list)
    """Referrers that the actor may not write, or that cannot be edited."""
    unread: list[Entry] = msgspec.field(default_factory=list)
    """Files that cannot be read just now, so that their links are unknown."""

    @property
    def action(self) -> str:
        return "rename" if "title" in self.changed else "move" if self.changed else "update"

    def edits(self, final: Note) -> list[FileEdit]:
        moved = (
            [FileEdit.move(self.source, final.path, final.data)]
            if final.path != self.source
            else []
        )
        return moved + self.repairs


def link_name(catalog: Catalog, path: str, ignoring: str = "") -> str:
    """What a link to `path` must say for Obsidian to follow it: the folder only if needed."""
    key = name_key(path)
    # A namesake in the trash counts, as Obsidian takes that for a folder like any other.
    shared = any(
        name_key(e.path) == key and e.path not in (path, ignoring) for e in catalog.named(key)
    )
    return without_md(path) if shared else stem_of(path)


def plan_move(access: Access, note: Note, title: str, kind: str) -> Move:
    """Give the note a new title, a new kind, both or neither."""
    folder, name = posixpath.split(note.path)
    if title == note.title:
        raise Invalid("The card already has that title.")
    if title:
        name = stem_in_project(access, title, note.project) + ".md"
        for other in titled(access, title):
            same_scope = fold(other.project) == fold(note.project)
            if other.is_live and other.path != note.path and same_scope:
                raise Invalid("{path} already has that title.", path=other.path)
    if kind:
        wanted = folder_for(access, kind, own_note=not access.is_memory(note))
        # A card in a subfolder is already of its top folder's kind.
        stays = (
            access.is_agent
            and not names_subfolder(access, kind)
            and note.path.startswith(f"{wanted}/")
        )
        folder = folder if stays else wanted
    path = posixpath.join(folder, name)
    if path == note.path and not title:
        return Move(note.path, note)
    access.check_place(path)
    others = [entry for entry in access.catalog.twins(path) if entry.path != note.path]
    if others or (fold(path) != fold(note.path) and is_taken(access, path)):
        raise Invalid("The file name {path} is taken.", path=path)

    unread = _still_unread(access)
    repair = _Repair(access, note, path, title or note.title)
    moved = _refiled(access, note, parse_note(repair.own_links(note).data, path), title)
    changed = ["title"] if title else []
    if folder != posixpath.dirname(note.path):
        changed.append("kind")
    return Move(note.path, moved, changed, *repair.referrers(), unread)


def _still_unread(access: Access) -> list[Entry]:
    """Try the files that could not be read once more, as any of them may hold a link."""
    indexer = access.vault.indexer
    if indexer.unread:
        indexer.mark_dirty(indexer.unread)
        indexer.wait_until_current(_REREADING_SECONDS, cancellable=True)
    entries = filter(None, map(access.catalog.get, sorted(indexer.unread)))
    return [entry for entry in entries if access.visible(entry)]


def following(access: Access, card: Note, moved: Note) -> Callable[[Note], Note]:
    """A function that makes a note's links to a card follow it, and changes no other link."""
    return _Repair(access, card, moved.path, moved.title, only_to_card=True).repaired_file


def _refiled(access: Access, old: Note, new: Note, title: str) -> Note:
    """Update the properties that name the card and its place. A plain note gains few of them."""
    changes: dict[str, object] = {}
    if title and (old.prop("title") or stem_of(new.path) != title):
        changes["title"] = title
    has_kind = old.is_card_format and not access.layout.indexed
    if title and (has_kind or old.value("aliases") is not None):
        aliases = dict.fromkeys([*old.aliases, *aliases_for([title, old.title], new.path)])
        changes["aliases"] = list(aliases) or old.value("aliases")
    top = access.layout.kind_of(new.path)
    if top != access.layout.kind_of(old.path) and not old.problem:
        if has_kind and top:
            changes["kind"] = top
        if old.prop("domain") in DOMAINS and top in DOMAINS:
            changes["domain"] = top
    return with_properties(new, changes) if changes else new


class _Repair:
    """The rewriting of links for one move, in the card itself and in those that link to it."""

    def __init__(
        self, access: Access, note: Note, path: str, title: str, *, only_to_card: bool = False
    ) -> None:
        self._access = access
        self._only_to_card = only_to_card
        self._catalog = access.catalog
        self._old, self._old_title = note.path, note.title
        self._new, self._title = path, title
        self._key = name_key(path)
        self._name = link_name(access.catalog, path, ignoring=note.path)

    def own_links(self, note: Note) -> Note:
        return self._repaired(note, self._new)

    def referrers(self) -> tuple[list[FileEdit], list[str]]:
        access, edits, left = self._access, [], []
        # Links to a namesake of the new name must not start leading to this card.
        namesakes = (e for e in self._catalog.named(self._key) if name_key(e.path) == self._key)
        affected = filter(None, (self._catalog.get(self._old), *namesakes))
        found = {r.path: r for e in affected for r in self._catalog.referrers(e, everything)}
        for referrer in (found[path] for path in sorted(found.keys() - {self._old})):
            try:
                old = self._load(referrer)
                new = self.repaired_file(old)
            except CardkeepError:
                if access.listable(referrer):
                    left.append(referrer.path)
            else:
                if new.data != old.data:
                    edits.append(FileEdit(old.path, old.data, new.data))
        return edits, left

    def _load(self, referrer: Entry) -> Note:
        """A referrer, unless the actor may not repair it.

        An agent's rename also repairs templates and Obsidian's excluded files, which it could not
        otherwise change: Obsidian itself would, and only the link changes.
        """
        access, path = self._access, referrer.path
        access.folder.check_writable(path)
        if not access.is_agent:
            return access.load_to_change(path)
        settings = access.settings
        is_reserved = referrer.role is Role.RESERVED and not access.layout.is_template(path)
        is_guarded = is_under(path, (*settings.hidden_folders, *settings.read_only_folders))
        is_pinned = referrer.pinned and settings.approve_rewrites
        if is_reserved or is_guarded or is_pinned or is_instruction_file(path):
            raise Protected("Only the user changes {path}.", path=path)
        note = access.folder.note(access.folder.read(path).data, path)
        access.check_note(note)
        access.check_grant(note)
        return note

    def repaired_file(self, old: Note) -> Note:
        if is_canvas(old.path):
            new_target = partial(self._new_target, old.path, old.path)
            return with_text(old, repaired_canvas(old.lf_text, self._old, self._new, new_target))
        return self._repaired(old, old.path)

    def _new_target(self, source: str, place: str, mention: Mention) -> str | None:
        """The new target of a link in the note at `source`, which will be at `place`."""
        target = mention.target
        found = self._catalog.resolve(target, source, everything)
        if not found or found.by == "alias":
            return None
        if found.entry.path == self._old:
            return _written(mention, source, place, self._old, self._new, self._name)
        if self._only_to_card:
            return None
        path = found.entry.path
        relative = mention.markdown and _is_relative(target, source, path)
        captured = fold(target) == self._key == name_key(path) and not relative
        stays = place == source or (
            not relative and self._catalog.leads_to(target, place, path, everything)
        )
        if stays and not captured:
            return None
        return _written(mention, source, place, path, path, without_md(path))

    def _repaired(self, note: Note, place: str) -> Note:
        """The note, which will be at `place`, with its links leading where they led before."""
        new_target = partial(self._new_target, note.path, place)

        def new_relation_target(target: str) -> str | None:
            found = self._catalog.resolve(target, note.path, everything)
            if not found or found.by == "alias" or found.entry.path != self._old:
                return None
            rivals = [e for e in self._catalog.named(fold(self._title)) if e.path != self._old]
            return self._name if any(e.role is not Role.TRASHED for e in rivals) else self._title

        labels = {self._old_title: self._title}
        return with_links_retargeted(note, new_target, new_relation_target, labels)


def _written(
    mention: Mention, source: str, place: str, old: str, new: str, name: str
) -> str | None:
    """The new target to write in a link, in the link's own form, or None to leave it.

    `name` is the shortest that leads to `new`.
    """
    target, full = mention.target, without_md(new)
    is_full = fold(target.lstrip("/")) == fold(without_md(old))
    # A bare name in a wikilink says nothing about folders, though it may equal a relative path.
    has_folders = "/" in target
    if _is_relative(target, source, old) and (mention.markdown or (has_folders and not is_full)):
        relative = posixpath.relpath(full, posixpath.dirname(place) or ".")
        dotted = target.startswith("./") or (target.startswith("../") and not mention.markdown)
        return f"./{relative}" if dotted and not relative.startswith("../") else relative
    if has_folders and fold(target.rpartition("/")[2]) == name_key(old):
        return f"/{full}" if target[0] == "/" else full
    if not has_folders and "/" not in name and fold(name) == fold(target):
        return name if stem_of(old) != stem_of(new) else None
    return name


def _is_relative(target: str, source: str, path: str) -> bool:
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(source), target))
    return fold(joined) == fold(without_md(path))
