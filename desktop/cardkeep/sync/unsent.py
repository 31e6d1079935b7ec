"""What the commits that the remote lacks would send. The person's own are among them."""

import os
from collections.abc import Iterator
from functools import cache, cached_property

from cardkeep.core.open_vault import OpenVault
from cardkeep.core.travelling_guards import guards_marked_by
from cardkeep.sync.findings import masked_path
from cardkeep.sync.git.failures import CredentialsCommitted, FilterFailed, SecretCommitted
from cardkeep.sync.git.filters import GIT_CRYPT, filters_of, is_ciphertext, readable, smudged
from cardkeep.sync.git.objects import SUBMODULE, Difference, Objects, TreeEntry
from cardkeep.sync.holds import Held, SecretCheck
from cardkeep.sync.rules import is_credential, origins_of


class Unsent:
    """One scan of every version of a file in the commits that `theirs` lacks."""

    def __init__(
        self, vault: OpenVault, objects: Objects, check: SecretCheck, ours: str, theirs: str
    ) -> None:
        self.files: set[str] = set()
        """The paths in the vault."""
        self.credentials: list[str] = []
        self.unencrypted: list[str] = []
        """Files that git-crypt should have encrypted, as when committed in a locked clone."""
        self._vault, self._objects, self._check = vault, objects, check
        self._repository = objects.repository
        self._ours, self._theirs = ours, theirs
        self._texts: dict[TreeEntry, bytes] = {}
        self._changes = objects.introduced(ours, theirs)
        self._filters = filters_of(self._repository, {change.path for change in self._changes})
        held: dict[str, Held] = {}
        blobs = {d: d.new for d in self._changes if d.new and d.new.mode != SUBMODULE}
        self._unscanned = {(change.path, change.new) for change in blobs}
        for change, stored in zip(blobs, objects.each_blob(list(blobs.values())), strict=True):
            found = self._scan(change, stored)
            self._unscanned.discard((change.path, change.new))
            if found:
                last = held.get(found.path, found)
                detail = "; ".join(dict.fromkeys([last.detail, found.detail]))
                held[found.path] = Held(found.path, last.values | found.values, detail, True)
        self.held = list(held.values())
        for id_, message in objects.messages(ours, theirs):
            if found := check.held(f"commit {id_}", os.fsencode(message), [], committed=True):
                self.held.append(found)

    def require_clear(self) -> None:
        """Raise if the commits must not be pushed, and ask about the secrets in them."""
        self._check.ask(self.held, committed=True)
        if self.credentials and self._vault.settings().sync_credentials != "yes":
            raise CredentialsCommitted(
                "A commit that is not pushed yet holds a credential note ({path}). Take it "
                "out, push it yourself, or set sync_credentials to yes.",
                path=self.credentials[0],
            )
        if self.unencrypted:
            raise FilterFailed(
                "A commit that is not pushed yet holds {path} in the clear, though git-crypt "
                "should encrypt it. Take it out, or push it yourself.",
                path=self.unencrypted[0],
            )
        if self.held:
            raise SecretCommitted(
                "A commit that is not pushed yet seems to hold a secret ({path}). Take it out, "
                "push it yourself, or allow the request about it if you have not answered yet.",
                path=masked_path(self.held[0].path),
            )

    def _scan(self, change: Difference, stored: bytes) -> Held | None:
        name, filter_ = self._name(change.path), self._filters.get(change.path, "")
        encrypted = bool(filter_) and is_ciphertext(stored)
        if filter_.startswith(GIT_CRYPT) and stored and not encrypted:
            self.unencrypted.append(self._repository.shown(change.path))
        data = stored
        if change.new and change.new.is_file and filter_ and not encrypted:
            data = smudged(self._objects, change.path, change.new)
        if self._repository.in_vault(change.path):
            self.files.add(name)
            if is_credential(self._vault, name, data):
                self.credentials.append(self._repository.shown(change.path))
                return None
        if encrypted:
            return None
        # A file that was committed before its filter's rule is stored as it was written.
        versions = dict.fromkeys([data, stored])
        found = (self._check.held(name, v, self._earlier(change), committed=True) for v in versions)
        return next(filter(None, found), None)

    def _earlier(self, change: Difference) -> Iterator[tuple[str, bytes]]:
        """The versions that a file may have come from. Each is pushed, or has been scanned."""
        yield from self._readable(change.path, change.old)
        prefix = self._repository.prefix
        origins = [prefix + o for o in origins_of(self._vault, change.path.removeprefix(prefix))]
        for path in (change.path, *origins):
            yield from self._readable(path, self._objects.entry_at(self._theirs, path))
        versions = [(d.path, d.new) for d in self._changes if d.path in origins]
        for path, entry in versions + self._deleted:
            if (path, entry) not in self._unscanned:
                yield from self._readable(path, entry)

    @cached_property
    def _deleted(self) -> list[tuple[str, TreeEntry | None]]:
        """What may have been renamed."""
        changes = self._changes + self._objects.differences(self._theirs, self._ours)
        deleted = [(change.path, change.old) for change in changes if not change.new]
        filters = filters_of(self._repository, {path for path, _ in deleted})
        plain = [old for path, old in deleted if old and old.is_file and path not in filters]
        self._texts.update(zip(plain, self._objects.each_blob(plain), strict=True))
        return deleted

    def _readable(self, path: str, entry: TreeEntry | None) -> Iterator[tuple[str, bytes]]:
        if entry:
            if entry not in self._texts:
                self._texts[entry] = readable(self._objects, path, entry)
            yield self._name(path), self._texts[entry]

    def _name(self, path: str) -> str:
        """A path relative to the vault, also if it lies outside."""
        return self._repository.in_vault(path) or "../" * self._repository.prefix.count("/") + path


def tracked_credentials(vault: OpenVault, objects: Objects, commit: str) -> list[str]:
    """The credential notes in a commit, among those that the vault has or has just had."""
    present = {entry.path for entry in vault.catalog.entries() if entry.credential}
    names = filter(None, map(objects.repository.in_vault, objects.paths(commit)))
    is_for_credentials = cache(lambda folder: vault.folder.in_credentials(f"{folder}/"))
    found = (n for n in names if n in present or is_for_credentials(n.rpartition("/")[0]))
    return [name for name in found if not guards_marked_by([name])]
