"""The files that git's rules keep private, and those that have lost that cover unasked."""

import os
import posixpath
import secrets
from collections.abc import Iterable

from cardkeep.core.open_vault import OpenVault
from cardkeep.core.travelling_guards import MARKERS
from cardkeep.sync.git.filters import LFS, filters_of
from cardkeep.sync.git.objects import Difference
from cardkeep.sync.git.repository import Repository
from cardkeep.sync.git.worktree import ignored, ignored_places
from cardkeep.sync.holds import UNCOVERED, Held, SecretCheck
from cardkeep.sync.rules import origins_of
from cardkeep.system.state_file import StateFile

_MOVING_ACTIONS = ("rename", "move", "trash", "restore")


class GitRules:
    """The ignore rules and filters on this machine, for paths relative to the vault."""

    def __init__(self, repository: Repository) -> None:
        self._repository, self._prefix = repository, repository.prefix

    def filters(self, paths: Iterable[str]) -> dict[str, str]:
        found = filters_of(self._repository, self._in_repository(paths))
        return {path.removeprefix(self._prefix): name for path, name in found.items()}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        found = ignored(self._repository, self._in_repository(paths))
        return {path.removeprefix(self._prefix) for path in found}

    def encrypted(self, paths: Iterable[str]) -> set[str]:
        """Those behind a filter that may be there to hide them."""
        return {path for path, name in self.filters(paths).items() if name != LFS}

    def private(self, paths: set[str]) -> set[str]:
        return self.ignored(paths) | self.encrypted(paths)

    def _in_repository(self, paths: Iterable[str]) -> list[str]:
        """Those that stay within the vault. Git refuses a whole list for one that does not."""
        plain = (p for p in paths if not {"", ".."} & set(p.split("/")) and "\0" not in p)
        return [self._prefix + path for path in plain]


class Uncovered:
    """The files and folders that were private until a rule arrived or a note was moved.

    What lies there waits until the person allows it, or until a rule covers it again.
    """

    def __init__(self, vault: OpenVault, repository: Repository, check: SecretCheck) -> None:
        self._vault, self._repository, self._check = vault, repository, check
        self._rules = GitRules(repository)
        # Bytes, as a name may not be valid Unicode.
        self._file = StateFile(vault.data / "sync-uncovered.json", list[tuple[bytes, str]])
        self._stored = {os.fsdecode(place): token for place, token in self._file.load() or []}
        self._places = dict(self._stored)
        """Each with a token, so that an answer covers no later loss of cover."""

    def held(self, path: str, origins: list[str]) -> Held | None:
        """What holds back a file that lies in such a place, or has its text from one."""
        if place := next(filter(None, map(self._place_of, (path, *origins))), None):
            return Held(path, frozenset([self._places[place]]), UNCOVERED, place=place)
        return None

    def catch_up(self, after: int) -> None:
        """Take in the moves that the history has after that change, and drop what is settled."""
        history = self._vault.history
        changes = (c for c in reversed(history.changes(after=after)) if c.action in _MOVING_ACTIONS)
        edits = (edit for change in changes for edit in history.transaction(change.id).edits)
        moves = [(edit.source, edit.path) for edit in edits if edit.source]
        sources = {source: [source, *origins_of(self._vault, source)] for source, _ in moves}
        private = self._rules.private({path for paths in sources.values() for path in paths})
        for source, path in moves:
            if any(old in private or self._place_of(old) for old in sources[source]):
                self._places.setdefault(path, f"moved after {after}")
        root, covered = self._vault.folder.root, self._rules.private(set(self._places))
        self._places = {
            place: token
            for place, token in self._places.items()
            if os.path.lexists(root / place)
            and not (place in covered or self._check.is_allowed(place, token))
        }

    def expect(self, arriving: list[Difference]) -> None:
        """Record what is private now, if a merge is about to change the rules."""
        names = {posixpath.basename(difference.path) for difference in arriving}
        places = set(ignored_places(self._repository)) if ".gitignore" in names else set()
        if ".gitattributes" in names:
            places |= self._rules.encrypted(entry.path for entry in self._vault.catalog.entries())
        for place in places:
            if place.partition("/")[0] != MARKERS:
                self._places.setdefault(place, secrets.token_hex(8))
        self.save()

    def save(self) -> None:
        if self._places != self._stored:
            self._file.save([(os.fsencode(place), token) for place, token in self._places.items()])
            self._stored = dict(self._places)

    def _place_of(self, path: str) -> str:
        while path and path not in self._places:
            path = posixpath.dirname(path)
        return path
