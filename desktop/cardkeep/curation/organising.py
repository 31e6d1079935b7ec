"""Creating and deleting cards from the window, and the folders and templates to choose from."""

import os
import posixpath
from dataclasses import dataclass

from cardkeep.core.access import Access
from cardkeep.core.archives import parts_of
from cardkeep.core.card_paths import folder_for, free_path, is_taken
from cardkeep.core.changes import commit, writing
from cardkeep.core.images import is_image
from cardkeep.core.lookup import titled
from cardkeep.core.screening import one_line
from cardkeep.curation.drafts import Drafts
from cardkeep.curation.editing import moved_drafts
from cardkeep.curation.showing import Reference, references
from cardkeep.errors import Invalid
from cardkeep.notes.edit import new_note
from cardkeep.notes.names import file_stem, fold, stem_of
from cardkeep.notes.note import CARD_FORMAT, Note
from cardkeep.notes.roles import Role
from cardkeep.operations.card import attachments_of
from cardkeep.operations.erasing import conflict_copies_of
from cardkeep.operations.forget import discard
from cardkeep.operations.save import new_card
from cardkeep.search.catalog import Entry
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.layout import MEMORY_DOMAIN, TEMPLATES


@dataclass(frozen=True)
class DeletePlan:
    """A preview of what deleting one version of one card would do."""

    note: Note
    in_trash: bool
    references: list[Reference]
    dying: list[Reference]
    """The references that become dead links. The rest find a same-named card or are deleted too."""
    unused_images: list[str]
    has_draft: bool
    in_git: bool
    """Whether the vault is in a git repository, whose history keeps even an erased card."""
    parts: list[str]
    """The archived parts of a memory, which go with it."""
    copies: list[str]
    """The conflict copies that an erasure takes too."""


@dataclass(frozen=True)
class Blank:
    """What a new card starts as, before it has a title."""

    folder: str = ""
    """A folder or a kind. Empty means the usual place."""
    is_own: bool = False
    """Whether it is one of the person's own notes, unless it goes into a folder for memories."""
    project: str = ""
    body: str = ""


@writing
def create_card(access: Access, title: str, blank: Blank) -> str:
    title, folder, layout = one_line("title", title), blank.folder, access.layout
    for other in titled(access, title):
        if other.is_live and fold(other.project) == fold(blank.project):
            raise Invalid("{path} already has that title.", path=other.path)
    if layout.indexed and not (folder or blank.is_own):
        folder = MEMORY_DOMAIN
    in_root = blank.is_own and not (folder or layout.indexed)
    if not (in_root or (folder and access.catalog.has_folder(folder))):
        folder = folder_for(access, folder, own_note=blank.is_own)
    path = posixpath.join(folder, f"{file_stem(title)}.md")
    path = free_path(access, folder, file_stem(title)) if is_taken(access, path) else path
    access.check_place(path)
    if not blank.is_own:
        given = {
            "formatVersion": CARD_FORMAT,
            **({"project": blank.project} if blank.project else {}),
        }
        note = new_card(access, path, title, blank.body, given)
    elif layout.indexed or layout.is_for_memories(folder):
        note = new_card(access, path, title, blank.body, {})
    else:
        note = new_note(path, {} if stem_of(path) == title else {"title": title}, blank.body)
    commit(access, "new", [FileEdit(path, None, note.data)])
    return path


def templates(access: Access) -> list[str]:
    entries = access.catalog.entries_in(TEMPLATES) if access.layout.indexed else []
    return sorted(stem_of(entry.path) for entry in entries if entry.role is Role.RESERVED)


def plan_delete(access: Access, paths: list[str]) -> list[DeletePlan]:
    going = set(paths)

    def stays(entry: Entry) -> bool:
        return entry.path not in going

    drafts = {*access.vault.service(Drafts).paths(), *moved_drafts(access)}
    root = access.folder.root
    in_git = any(os.path.exists(folder / ".git") for folder in (root, *root.parents))
    plans = []
    for path in paths:
        parts = [part.path for part in parts_of(access, path)]
        note = access.load(path)
        lines = [line for line in references(access, path) if line.path not in parts]
        dying = [
            line
            for line in lines
            if line.path not in going and not access.catalog.resolve(line.target, line.path, stays)
        ]
        images = filter(is_image, attachments_of(access, note))
        unused = [image for image in images if not any(map(stays, access.referrers(image)))]
        in_trash = access.layout.role(path) is Role.TRASHED
        copies = conflict_copies_of(access, [path, *parts])
        plans.append(
            DeletePlan(note, in_trash, lines, dying, unused, path in drafts, in_git, parts, copies)
        )
    return plans


def delete(access: Access, plans: list[DeletePlan], *, permanent: bool) -> None:
    """Delete the versions that were shown. One that has changed since is refused."""
    parts = {part for plan in plans for part in (*plan.parts, *(plan.copies if permanent else ()))}
    for plan in plans:
        if (permanent or not plan.in_trash) and plan.note.path not in parts:
            discard(access, plan.note.path, plan.note.version, permanent)


def folders(access: Access) -> list[str]:
    """The folders that a card can go into: those with cards, and empty top-level ones."""
    found = {*access.catalog.folders(), *access.folder.subfolders()} - {""}
    usable = (f for f in found if f[0] != "." and access.layout.role(f"{f}/card.md") is Role.CARD)
    return sorted(usable, key=fold)
