"""Which of a vault's files and folders have a secret in their name."""

import threading
from collections import deque

from cardkeep.core.allowed_secrets import AllowedSecrets
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.notes.name_mask import NameMask, Spans, names_in, secret_names
from cardkeep.search.catalog import Entry

NAMING_PARAMETERS = ("title", "titles", "path", "source", "target", "folder", "kind", "replaces")
"""The parameters in which an agent may give a masked name."""


class SecretNames(VaultService):
    """The names that agents see masked, in memory only.

    A name stays known after its file has gone, because the answer to that change still holds it.
    """

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._lock = threading.Lock()
        self._names: dict[str, Spans] = {}
        self._paths: set[str] = set()
        """The paths that have one of those names."""
        self._unread: deque[str] = deque()
        self._allowed = vault.service(AllowedSecrets)
        self._skipped: object = None
        self._built_for: object = None
        self._mask = NameMask()
        with vault.catalog.lock:
            self._unread.extend(entry.path for entry in vault.catalog.entries())
            vault.catalog.replaced.connect(self._notice)

    def current(self) -> NameMask:
        if not self.vault.settings().sensitive_scan:
            return NameMask()
        with self._lock:
            self._catch_up()
            if self._built_for != (state := (len(self._paths), self._allowed.generation)):
                self._built_for = state
                self._mask = NameMask(self._not_allowed(), self.vault.store.id)
            return self._mask

    def without_known(self, path: str, *, creates: str = "") -> str:
        """A path without the names that are in the vault already, and so bring no new secret.

        The name of a file that the request `creates` always stays.
        """
        self.current()
        names = names_in(path)
        is_new = creates and names[-1] not in names_in(creates)[:-1]
        old = self._names.keys() - names[-1:] if is_new else self._names
        return "/".join(name for name in names if name not in old)

    def _notice(self, change: tuple[Entry | None, Entry | None]) -> None:
        old, new = change
        if new and not old:
            self._unread.append(new.path)

    def _catch_up(self) -> None:
        if (skipped := self.vault.indexer.skipped) is not self._skipped:
            self._skipped = skipped
            self._unread.extend(skipped)
        paths = [self._unread.popleft() for _ in range(len(self._unread))]
        if paths and (found := secret_names({name for path in paths for name in names_in(path)})):
            self._names |= found
            self._paths.update(path for path in paths if found.keys() & names_in(path))

    def _not_allowed(self) -> dict[str, Spans]:
        """The names, less those that the person has allowed for any note that bears them."""
        names = dict(self._names)
        for path in self._paths:
            marks = self._allowed.of(path)
            for name in names.keys() & names_in(path):
                if all(name[start:end] in marks for start, end in names[name]):
                    del names[name]
        return names
