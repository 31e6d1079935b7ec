"""What each file of a vault is, in the `cards` and the `indexed` layout."""

import os
from codecs import BOM_UTF8
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from cardkeep.errors import CardkeepError, IoFailure
from cardkeep.notes.names import fold, has_md, original_of, top_folder
from cardkeep.notes.note import DEFAULT_STATUS
from cardkeep.notes.roles import Role
from cardkeep.system.paths import inside
from cardkeep.vault.folder import Folder, in_packages, is_under
from cardkeep.vault.generated_files import (
    CHANGELOG,
    CHANGELOG_HEAD,
    GENERATED_KEYS,
    HEAD_BYTES,
    LARGEST_GENERATED,
    MEMORY,
    is_indexed,
)
from cardkeep.vault.obsidian import ObsidianSettings

TRASH = "_trashed"
ASSETS = "_assets"
TEMPLATES = "templates"
DEFAULT_KIND = "03-Knowledge"
STANDARD_KINDS = (
    *("01-User", "02-Projects", DEFAULT_KIND, "04-Content"),
    *("05-Prompts", "06-Business", "07-Tools", "08-Mistakes"),
)
MEMORY_DOMAIN = "memory"
_KIND_KEYS = frozenset(map(fold, STANDARD_KINDS))
_INDEXED_KIND_KEYS = frozenset((MEMORY_DOMAIN, "inbox"))
_CHANGELOG_KEY = fold(CHANGELOG)


@dataclass(frozen=True)
class Layout:
    """A vault's layout, `cards` or `indexed`, which gives each path its role."""

    indexed: bool
    has_changelog: bool
    """A changelog quotes what was written, secrets too, so agents never see it in any layout."""
    user_file: Path
    user_key: str
    """The user file's folded vault path, or "" if it lies outside the vault."""
    memory_folder: str = ""
    """The folder that holds the kind folders; "" for the vault's root."""
    obsidian: ObsidianSettings = field(default_factory=ObsidianSettings)
    is_provisional: bool = False
    """Whether a file that decides it could not be read, so that it must be worked out again."""

    @classmethod
    def of(
        cls,
        folder: Folder,
        setting: str,
        user_file: str,
        memory_folder: str = "",
        earlier: "Layout | None" = None,
    ) -> "Layout":
        unread: list[str] = []
        read = partial(_read, folder, unread)
        indexed = is_indexed(setting, read)
        if unread and earlier:
            indexed = earlier.indexed
        has_changelog = indexed or _is_changelog(read(CHANGELOG)) or CHANGELOG in unread
        user = folder.root / (user_file or "user.md")
        # A user file that is a link protects the note that it leads to.
        key = fold(inside(os.path.realpath(user), folder.root) or "")
        obsidian = ObsidianSettings.of(folder, earlier.obsidian if earlier else None)
        base = "" if indexed else memory_folder
        return cls(
            indexed, has_changelog, user, key, base, obsidian, bool(unread or obsidian.problems)
        )

    def kind_of(self, path: str) -> str:
        """The name of a card's kind folder, which is in the memory folder or else at the top."""
        if self.memory_folder and is_under(path, (self.memory_folder,)):
            below = path.split("/", self.memory_folder.count("/") + 1)[-1]
            return top_folder(below) or top_folder(path)
        return top_folder(path)

    def is_memory(self, path: str, *, is_marked: bool) -> bool:
        return is_marked or (self.indexed and is_under(path, (MEMORY_DOMAIN,)))

    def is_about_user(self, path: str) -> bool:
        """Whether a card's kind is for facts about the person, which hold in every project."""
        kind = fold(self.kind_of(path)).lstrip("0123456789-")
        return kind in (("me", "life") if self.indexed else ("user",))

    @property
    def live_status(self) -> str:
        """The status of a card that is current."""
        return "active" if self.indexed else DEFAULT_STATUS

    def is_for_memories(self, folder: str) -> bool:
        """Whether a folder is the memory folder, one on the way to it, or a standard kind's."""
        if self.memory_folder and is_under(self.memory_folder, (folder,)):
            return True
        parent, _, name = fold(folder).rpartition("/")
        kinds = _INDEXED_KIND_KEYS if self.indexed else _KIND_KEYS
        return name in kinds and parent in ("", fold(self.memory_folder))

    def is_template(self, path: str) -> bool:
        return is_under(path, self._template_folders)

    @cached_property
    def _template_folders(self) -> tuple[str, ...]:
        chosen = (name for name in self.obsidian.template_folders if not self.is_for_memories(name))
        return (*chosen, TEMPLATES) if self.indexed else tuple(chosen)

    def is_user_file(self, path: str) -> bool:
        return fold(path) == self.user_key

    def is_generated(self, path: str) -> bool:
        return self.indexed and fold(path) in GENERATED_KEYS

    def is_closed_to_agents(self, path: str) -> bool:
        """Whether agents are kept from this file, as it may name cards that are hidden from them.

        That holds for the changelog, and for a conflict copy of any generated file.
        """
        original = original_of(path)
        changelog = self.has_changelog and fold(original or path) == _CHANGELOG_KEY
        return changelog or bool(original and self.is_generated(original))

    def reserves(self, path: str) -> bool:
        """Whether this is the user file, a generated file or a template."""
        key = fold(path)
        if key == self.user_key or (self.has_changelog and key == _CHANGELOG_KEY):
            return True
        return (self.indexed and key in GENERATED_KEYS) or self.is_template(path)

    def role(self, path: str) -> Role:
        if not has_md(path):
            return Role.FILE
        if path.startswith(f"{TRASH}/"):
            return Role.TRASHED
        if fold(top_folder(path)) in (ASSETS, TRASH) or in_packages(path) or self.reserves(path):
            return Role.RESERVED
        return Role.CONFLICT_COPY if original_of(path) else Role.CARD


def _read(folder: Folder, unread: list[str], path: str) -> bytes:
    most = -1 if path == MEMORY else HEAD_BYTES
    try:
        return folder.read(path, LARGEST_GENERATED, download=True, most=most).data
    except CardkeepError as error:
        if isinstance(error, IoFailure):
            unread.append(path)
        return b""


def _is_changelog(data: bytes) -> bool:
    return data.removeprefix(BOM_UTF8).startswith(CHANGELOG_HEAD.encode())
