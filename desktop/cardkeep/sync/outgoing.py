"""Which of the vault's edits may leave the machine, judged by the bytes that would be committed."""

import errno
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

from cardkeep.core.open_vault import OpenVault
from cardkeep.notes.names import has_md, original_of
from cardkeep.notes.note import parse_note
from cardkeep.notes.text import version_of
from cardkeep.sync.attachments import Attachments, referrers
from cardkeep.sync.git.filters import LFS, encrypts, readable, smudged
from cardkeep.sync.git.objects import Objects, TreeEntry
from cardkeep.sync.git.worktree import TRANSIENT, Edited, edited_files
from cardkeep.sync.holds import Held, SecretCheck
from cardkeep.sync.privacy import GitRules, Uncovered
from cardkeep.sync.quotes import Quotes, may_quote
from cardkeep.sync.rules import OBSIDIAN_TRASH, is_credential, origins_of, read_file
from cardkeep.sync.unsent import tracked_credentials


class Outgoing:
    """One scan of the vault for the edits that may be committed.

    `credentials` and `quotes` are the hashes of what the last scan kept back.
    """

    def __init__(
        self,
        vault: OpenVault,
        objects: Objects,
        check: SecretCheck,
        uncovered: Uncovered,
        credentials: Iterable[str],
        quotes: Iterable[str],
    ) -> None:
        self.kept_back: list[str] = []
        self.ignored: list[str] = []
        """Files that git would take, though their text is that of an ignored one."""
        self.held: list[Held] = []
        self.too_large: list[str] = []
        self.unreadable: list[str] = []
        self.repositories: list[str] = []
        self.stale_indexes: list[str] = []
        """Generated indexes that list a credential note, and must be rebuilt before they go."""
        self.abridged: set[str] = set()
        """Generated files that go without some of their lines."""
        self.vault = vault
        self._objects = objects
        self._repository = objects.repository
        self._check = check
        self._uncovered = uncovered
        self._rules = GitRules(objects.repository)
        self._earlier = set(credentials)
        self._kept: set[str] = set()
        self._quotes = Quotes(vault, self._earlier, quotes)
        self._consent = vault.settings().sync_credentials == "yes"
        self._kept_texts: dict[str, bytes] = {}
        self._new_attachments: list[str] = []
        self._sent: set[str] = set()
        self._gone: dict[str, bytes] = {}
        self._gone_entries: dict[str, TreeEntry | None] = {}
        self._texts: dict[TreeEntry, bytes] = {}
        self._renamed: set[str] = set()

    @property
    def credentials(self) -> frozenset[str]:
        return frozenset(self._kept | self._quotes.for_good)

    @property
    def quotes(self) -> frozenset[str]:
        return frozenset(self._quotes.for_now)

    def files(self) -> Iterator[tuple[Edited, bytes | None]]:
        """Each file to commit with its bytes, or with None if it is gone."""
        edits = edited_files(self._repository)
        self.repositories = [edited.path for edited in edits if edited.path.endswith("/")]
        files = [edited for edited in edits if not edited.path.endswith("/")]
        return self.screened(files, lambda path: read_file(self.vault, path))

    def is_undecided(self, path: str) -> bool:
        """Whether the scan has found no reason to leave out a file, or a part of it."""
        left_out = (self.kept_back, self.too_large, self.unreadable, self.stale_indexes)
        if any(path in paths for paths in (*left_out, self.ignored, self.abridged, self._renamed)):
            return False
        return not TRANSIENT.search(path) and all(held.path != path for held in self.held)

    def screened(
        self, edits: list[Edited], read: Callable[[str], bytes | None]
    ) -> Iterator[tuple[Edited, bytes | None]]:
        """Those of the edits that may go, as `read` gives them."""
        origins = {edited.path: origins_of(self.vault, edited.path) for edited in edits}
        paths = set(origins).union(*origins.values())
        filters, ignored = self._rules.filters(paths), self._rules.ignored(paths)
        self._new_attachments = [edited.path for edited in edits if _is_new_attachment(edited)]
        committed = self._objects.read(edited.committed for edited in edits)
        deletions = []
        for edited in sorted(edits, key=_turn):
            path, old = edited.path, committed.get(edited.committed)
            # Obsidian's trash drops a note's folders, and with them the sign of a credential.
            if path.startswith(OBSIDIAN_TRASH) and not edited.committed:
                continue
            if ignored.intersection([path, *origins[path]]):
                self.ignored.append(path)
                continue
            try:
                new = read(path)
            except OSError as error:
                (self.too_large if error.errno == errno.EFBIG else self.unreadable).append(path)
                continue
            if new is None and not edited.committed:
                continue
            # An old attachment in Git LFS could be a long download, and tells nothing here.
            if old and edited.committed and path in filters and has_md(path):
                old = smudged(self._objects, self._in_repository(path), edited.committed)
            if self._stays(edited, old, new):
                self._keep_back(edited, new or old)
            elif new is not None and _leaves_its_filter(path, origins[path], filters):
                self.kept_back.append(path)
            elif held := self._uncovered.held(path, origins[path]):
                self._hold(held, edited, new or b"")
            elif new is None:
                self._gone[path] = old or b""
                self._gone_entries[path] = edited.committed
                if edited.committed and path not in filters:
                    self._texts[edited.committed] = old or b""
                deletions.append(edited)
            elif (data := self._cleared(edited, old, new, path in filters)) is not None:
                yield edited, data
        # The old name of a held note goes with the new one, or other machines would have neither.
        yield from ((edited, None) for edited in deletions if edited.path not in self._renamed)

    def _cleared(
        self, edited: Edited, old: bytes | None, new: bytes, filtered: bool
    ) -> bytes | None:
        """What may go of a file that is no credential note, if anything."""
        path, data = edited.path, new
        if may_quote(path):
            if self._quotes.is_stale_index(path, old or b"", new):
                self.stale_indexes.append(path)
                return None
            private = partial(self._private_among, in_the_clear=not filtered)
            data = self._quotes.screened(path, old or b"", new, self.held, self._sent, private)
            if data != new:
                self.abridged.add(path)
                if data == old:
                    return None
        held = self._check.held(path, data, self._earlier_versions(edited))
        if held and not (filtered and encrypts(self._objects, self._in_repository(path), data)):
            self._hold(held, edited, data)
            return None
        self._sent.add(path)
        return data

    def _private_among(self, paths: set[str], *, in_the_clear: bool) -> set[str]:
        """The notes that a generated file must not quote."""
        covered = self._rules.private(paths) if in_the_clear else self._rules.ignored(paths)
        return covered.union(self.ignored, self.kept_back)

    def _hold(self, held: Held, edited: Edited, data: bytes) -> None:
        self.held.append(held)
        if not edited.committed:
            self._renamed.update(p for p, was in self._gone.items() if _is_much_of(was, data))

    def _earlier_versions(self, edited: Edited) -> Iterator[tuple[str, bytes]]:
        """The committed texts that a file may have come from, the likeliest first."""
        head = self._repository.commit_at("HEAD")
        for path in (edited.path, *origins_of(self.vault, edited.path)):
            yield from self._committed(
                path, self._objects.entry_at(head, self._in_repository(path))
            )
        for path, entry in self._gone_entries.items():  # It may have been renamed.
            yield from self._committed(path, entry)

    def _committed(self, path: str, entry: TreeEntry | None) -> Iterator[tuple[str, bytes]]:
        if entry and entry not in self._texts:
            self._texts[entry] = readable(self._objects, self._in_repository(path), entry)
        if entry:
            yield path, self._texts[entry]

    def _in_repository(self, path: str) -> str:
        return self._repository.prefix + path

    @cached_property
    def _attachments(self) -> Attachments:
        """It is first needed once the scan has judged every note."""
        head = self._repository.commit_at("HEAD") if self._consent else ""
        synced = tracked_credentials(self.vault, self._objects, head) if head else []
        catalog = self.vault.catalog
        notes = {note.path for path in self._new_attachments for note in referrers(catalog, path)}
        staying = {*self._rules.ignored(notes), *self.ignored, *(held.path for held in self.held)}
        return Attachments(self.vault, synced, staying, self._kept_texts)

    def _keep_back(self, edited: Edited, data: bytes | None) -> None:
        self.kept_back.append(edited.path)
        if data and data.strip():
            self._kept.add(version_of(data))
            if not _is_new_attachment(edited):
                self._kept_texts[edited.path] = data

    def _stays(self, edited: Edited, old: bytes | None, new: bytes | None) -> bool:
        path = edited.path
        if old is not None and is_credential(self.vault, path, old):
            return new is None or not self._consent
        if new is None:
            return False
        if is_credential(self.vault, path, new):
            return True
        if _is_new_attachment(edited):
            attachments = self._attachments
            private = attachments.of_staying_note(path) or self._came_from_credential(path, new)
            return private and not attachments.of_synced_note(path)
        return old is None and self._came_from_credential(path, new)

    def _came_from_credential(self, path: str, data: bytes) -> bool:
        """Whether this is a credential note moved out of its folder, or a conflict copy of one."""
        original = self.vault.catalog.get(original_of(path) or "")
        version = version_of(data)
        known = version in self._earlier or version in self._kept
        return known or bool(original and original.credential)


def _turn(edited: Edited) -> tuple[bool, bool, bool, bool]:
    """The order of a scan, in which each file comes after those that decide about it."""
    return may_quote(edited.path), _is_new_attachment(edited), not edited.committed, not edited.gone


def _is_new_attachment(edited: Edited) -> bool:
    return not edited.committed and not has_md(edited.path)


def _leaves_its_filter(path: str, origins: list[str], filters: dict[str, str]) -> bool:
    """Whether a file has its text from an encrypted one, and has no such filter itself."""
    return filters.get(path, LFS) == LFS and any(filters.get(o, LFS) != LFS for o in origins)


def _is_much_of(old: bytes, new: bytes) -> bool:
    lines = {line for line in parse_note(old, "").body.encode().splitlines() if line.strip()}
    return 2 * len(lines.intersection(new.splitlines())) > len(lines)
