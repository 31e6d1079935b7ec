"""What each file of a vault is, in the `cards` and the `indexed` layout."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cardkeep.errors import CardkeepError
from cardkeep.notes.names import fold, original_of
from cardkeep.notes.roles import Role
from cardkeep.vault.folder import Folder

TRASH = "_trashed"
ASSETS = "_assets"
TEMPLATES = "templates"
INDEX, KB, MEMORY, CHANGELOG = GENERATED = ("INDEX.md", "KB.md", "MEMORY.md", "CHANGELOG.md")
COVERAGE_START, COVERAGE_END = "<!-- coverage:start -->", "<!-- coverage:end -->"
GENERATED_MARK = "生成，勿手改。"
_GENERATED_KEYS = frozenset(map(fold, GENERATED))


@dataclass(frozen=True)
class Layout:
    indexed: bool
    user_file: Path
    user_key: str
    """The user file's folded vault path, or "" if it lies outside the vault."""

    @classmethod
    def of(cls, folder: Folder, setting: str, user_file: str) -> "Layout":
        indexed = setting == "indexed" or (setting == "auto" and _looks_indexed(folder))
        user = folder.root / (user_file or "user.md")
        # A user file that is a link protects the note that it leads to.
        real = Path(os.path.realpath(user))
        inside = real.is_relative_to(folder.root)
        return cls(indexed, user, fold(real.relative_to(folder.root).as_posix()) if inside else "")

    def is_user_file(self, path: str) -> bool:
        return fold(path) == self.user_key

    def is_generated(self, path: str) -> bool:
        return self.indexed and fold(path) in _GENERATED_KEYS

    def reserves(self, path: str) -> bool:
        """Whether this is the user file, a generated file or a template."""
        key = fold(path)
        return key == self.user_key or (
            self.indexed and (key in _GENERATED_KEYS or key.startswith(f"{TEMPLATES}/"))
        )

    def role(self, path: str) -> Role:
        if path[-3:].lower() != ".md":
            return Role.FILE
        if path.startswith(f"{TRASH}/"):
            return Role.TRASHED
        if "/_" in "/" + path.rpartition("/")[0] or self.reserves(path):
            return Role.NOTE
        return Role.CONFLICT_COPY if original_of(path) else Role.CARD


def is_generated_index(data: bytes) -> bool:
    """False for an INDEX.md or KB.md that a person wrote."""
    return GENERATED_MARK.encode() in data[:200]


def _looks_indexed(folder: Folder) -> bool:
    with suppress(CardkeepError):
        if COVERAGE_START.encode() in folder.read(MEMORY).data:
            return True
    with suppress(CardkeepError):
        return is_generated_index(folder.read(INDEX).data)
    return False
