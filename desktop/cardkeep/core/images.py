"""Copying the images that a card embeds into `_assets/`."""

import os
import posixpath
from pathlib import Path

from cardkeep.core.access import Access
from cardkeep.core.changes import commit, with_updated_date, writing
from cardkeep.errors import CardkeepError, Message, NotFound, OutsideVault, TooLong
from cardkeep.limits import MAX_IMAGE_BYTES
from cardkeep.notes.edit import with_body
from cardkeep.notes.links import IMAGE_EXTENSIONS, Mention, mentions, retarget
from cardkeep.notes.names import file_stem, fold, stem_of
from cardkeep.notes.note import Note
from cardkeep.system.paths import inside, is_on_another_host
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.folder import Folder, has_dot_part
from cardkeep.vault.layout import ASSETS

_MOST_IMAGES = 50


class ImageImport:
    """The copying of images for one edit of one card.

    `edits` make the copies, and `warnings` name the images that were not copied.
    """

    def __init__(self, access: Access, card: str, old: Note | None = None) -> None:
        self.edits: list[FileEdit] = []
        self.warnings: list[Message] = []
        self._access = access
        self._card = card
        self._old = old
        self._done: dict[str, str | None] = {}
        self._copies_left = _MOST_IMAGES
        self._outside: list[str] = []

    def imported(self, text: str) -> str:
        """The text with each image's reference pointing at its copy."""
        return retarget(text, self._new_target) if "![" in text else text

    def into(self, note: Note, text: str) -> Note:
        """The note with the images that `text` has brought into it pointing at their copies."""
        if "![" not in text:
            return note
        given = {mention.target for mention in mentions(text) if mention.embed}
        body = retarget(note.body, lambda m: self._new_target(m) if m.target in given else None)
        return with_body(note, body)

    def ask_for_the_rest(self, note: Note) -> None:
        """Ask the person about each image outside the vault. Call it once the card is saved."""
        actor = self._access.actor
        for target in self._outside:
            self._access.vault.approvals.ask(
                "image",
                note.path,
                actor.name,
                actor.key,
                version=note.version,
                detail=target,
                wait=False,
            )

    def store(self, name: str, data: bytes) -> str:
        """Plan a copy, unless equal bytes are there under that name. Returns its vault path."""
        stem, extension = posixpath.splitext(name)
        folder = f"{ASSETS}/{file_stem(stem_of(self._card))}"
        planned = {fold(edit.path): edit.after for edit in self.edits}
        number = 1
        while True:
            path = f"{folder}/{file_stem(stem)}{f'-{number}' if number > 1 else ''}{extension}"
            twins = self._access.catalog.twins(path)
            if fold(path) in planned:
                if planned[fold(path)] == data:
                    return path
            elif not twins and not self._access.folder.holds(path):
                self.edits.append(FileEdit(path, None, data))
                return path
            elif self._holds(path := twins[0].path if twins else path, data):
                return path
            number += 1

    def _holds(self, path: str, data: bytes) -> bool:
        try:
            return self._access.folder.read(path, MAX_IMAGE_BYTES).data == data
        except CardkeepError:
            return False

    def _new_target(self, mention: Mention) -> str | None:
        target = mention.target
        if not mention.embed or not is_image(target):
            return None
        if target not in self._done:
            self._done[target] = None
            try:
                self._done[target] = self._import(target)
            except NotFound:
                self.warnings.append(Message.of("The image {path} was not found.", path=target))
            except CardkeepError as error:
                self.warnings.append(error.message)
        return self._done[target]

    def _import(self, target: str) -> str | None:
        if not target.startswith(("/", "~")) and f"/{ASSETS}/" in f"/{target}":
            return None
        # Vault images that the note embeds already stay where the person has put them.
        is_embedded = bool(self._old and target in self._old.embeds)
        if not is_embedded:
            self._copies_left -= 1
            if self._copies_left == -1:  # Warn once, at the first image over the limit.
                raise TooLong("At most {limit} images are copied at once.", limit=_MOST_IMAGES)
        if self._copies_left < 0:
            return None
        try:
            path = self._inside(target)
            if is_embedded:
                return None
            data = self._access.folder.read(path, MAX_IMAGE_BYTES).data
        except OutsideVault:
            return self._import_outside(target)
        return path if path.startswith(f"{ASSETS}/") else self.store(posixpath.basename(path), data)

    def _inside(self, target: str) -> str:
        """Find an image's vault path: from the root, or else wherever Obsidian would find it."""
        access = self._access
        found = access.resolve(target, self._card)
        if found and target.startswith("."):
            return found.entry.path
        path = access.folder.relative(os.path.expanduser(target))
        access.folder.absolute(path)
        entry = access.catalog.get(path)
        closed = access.is_agent and (has_dot_part(path) or access.folder.in_credentials(path))
        visible = access.visible(entry) if entry else not access.hides(path)
        if visible and not closed and access.folder.status(path):
            return path
        if found and not closed and not found.entry.credential:
            return found.entry.path
        raise NotFound("There is no file {path}.", path=target)

    def _import_outside(self, target: str) -> str | None:
        access = self._access
        policy = access.settings.import_images
        if policy == "never" or (
            access.is_agent and is_on_another_host(target, access.folder.root)
        ):
            self.warnings.append(
                Message.of("The image {path} is outside the vault and was not copied.", path=target)
            )
        elif policy == "always" or not access.is_agent:
            return self.store(*read_outside(access, target))
        else:
            # The same words whether or not it exists: an agent learns nothing about other files.
            self.warnings.append(
                Message.of(
                    "The image {path} is outside the vault. It is copied if the user allows it.",
                    path=target,
                )
            )
            if os.path.isfile(outside_file(access, target)):
                self._outside.append(target)
        return None


def is_image(name: str) -> bool:
    return name.lower().endswith(IMAGE_EXTENSIONS)


def outside_file(access: Access, target: str) -> Path:
    """The file that a reference really leads to."""
    return Path(os.path.realpath(access.folder.root / os.path.expanduser(target)))


def read_outside(access: Access, target: str) -> tuple[str, bytes]:
    file = outside_file(access, target)
    # A link named like an image must not bring in another kind of file, or a hidden one.
    if not is_image(file.name) or inside(file, access.folder.root):
        raise NotFound("There is no file {path}.", path=target)
    return file.name, Folder(file.parent).read(file.name, MAX_IMAGE_BYTES).data


@writing
def import_allowed(access: Access, card: str, target: str) -> Note:
    """Copy one outside image that the person has allowed."""
    old = access.load_to_change(card)
    images = ImageImport(access, card)
    copy = images.store(*read_outside(access, target))
    body = retarget(old.body, lambda m: copy if m.embed and m.target == target else None)
    new = with_updated_date(old, with_body(old, body))
    commit(access, "image", [*images.edits, FileEdit(card, old.data, new.data)])
    access.vault.approvals.carry_over("image", card, old.version, new.version)
    return new
