"""Keeping the indexes current. A hint is a path that may have changed; the disk decides."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

from cardkeep.errors import CardkeepError, Message, NoVault, TooLong, as_refusals
from cardkeep.limits import MAX_NOTES
from cardkeep.notes.names import fold
from cardkeep.notes.roles import Role
from cardkeep.notes.text import version_of
from cardkeep.search.catalog import UNREAD
from cardkeep.search.indexer.digest import Digest
from cardkeep.search.indexer.indexes import DAMAGE, Indexes
from cardkeep.search.indexer.scan import scan
from cardkeep.search.indexer.workers import digest_all
from cardkeep.settings import Settings
from cardkeep.system.signals import Signal
from cardkeep.system.waiting import wait_cancellably
from cardkeep.vault.folder import (
    Folder,
    LeftOut,
    has_text_name,
    in_packages,
    is_offloaded,
    stamp_of,
)
from cardkeep.vault.generated_files import GENERATED
from cardkeep.vault.layout import Layout
from cardkeep.vault.obsidian import settings_stamps
from cardkeep.vault.watcher import Watcher

log = logging.getLogger(__name__)

_QUIET_SECONDS = 0.02
_RETRY_SECONDS, _RETRIES_PER_SECOND = 3, 20
_SAVE_EVERY = 10_000
# So many files are stored before any call goes on, as searching them in memory would be slower.
_MANY_FILES = 1500
_WHOLE_VAULT = ""


class Indexer:
    """The one thread that changes a vault's indexes. Others mark paths dirty and wait for it."""

    def __init__(self, folder: Folder, indexes: Indexes, settings: Callable[[], Settings]) -> None:
        self.changed: Signal[list[str]] = Signal()
        self.progressed: Signal[tuple[int, int]] = Signal()
        """Files done and due while many are indexed; the two are equal at the end."""
        self.grew: Signal[None] = Signal()
        """The catalog has just gained many entries."""
        self.revised: Callable[[Digest], Digest] = lambda digest: digest
        """Has the last word on each digest, before the indexes take it."""
        self.screen: Callable[[list[str]], list[str]] = lambda paths: []
        """Is shown files before they are indexed, and names any that must be read again."""
        self.progress = (0, 0)
        self.skipped: dict[str, Message] = {}
        self.unread: frozenset[str] = frozenset()
        """The files that could not be read when they were last tried."""
        self._folder = folder
        self._indexes = indexes
        self._settings = settings
        self._obsidian_stamps = settings_stamps(folder)
        self.layout = self._read_layout(None)
        self._watcher = Watcher(folder.root, self.mark_dirty)
        self._watch = False
        self._root: tuple[int, int] | None = None
        self._state = threading.Condition()
        self._hints: set[str] = set()
        self._stale: set[str] = set()
        self._asked = self._answered = self._pauses = 0
        self._hurry = self._rebuild = self._closed = False
        self._failure: CardkeepError | None = None
        self._scan_seconds = 0.0
        self._scanned_at = self._retried_at = time.monotonic()
        self._thread = threading.Thread(target=self._run, name="index", daemon=True)

    def start(self, watch: bool) -> None:
        self._watch = watch
        self.mark_dirty([_WHOLE_VAULT])
        self._thread.start()

    def close(self) -> None:
        with self._state:
            self._closed = True
            self._state.notify_all()
        self._thread.join()
        self._watcher.stop()
        self.save()
        self._indexes.close()

    def mark_dirty(self, paths: Iterable[str]) -> None:
        if paths := set(paths):
            with self._state:
                self._hints |= paths
                self._asked += 1
                self._state.notify_all()

    def reread(self, path: str) -> None:
        """Index a file again, although it has not changed."""
        self._stale.add(path)
        self.mark_dirty([path])

    def wait_until_current(self, patience: float, *, cancellable: bool = False) -> bool:
        """Wait until every hint so far has been followed. False if that takes too long."""
        self._check_root()
        if (stamps := settings_stamps(self._folder)) != self._obsidian_stamps:
            self._obsidian_stamps = stamps
            self.reconsider_layout()
        if self._answered < (ticket := self._asked):
            wait = partial(self._wait_for, ticket)
            if cancellable:
                wait_cancellably(wait, patience, "Waiting for the vault to be indexed.")
            else:
                wait(patience)
        if self._failure:
            raise type(self._failure).saying(self._failure.message)
        return self._answered >= ticket

    def _wait_for(self, ticket: int, seconds: float) -> bool:
        with self._state:
            self._hurry = True
            self._state.notify_all()
            return self._state.wait_for(lambda: self._answered >= ticket or self._closed, seconds)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Hold back background indexing during a write.

        Indexing would slow the write while an editor may be saving. A caller that waits for the
        index still gets it.
        """
        with self._state:
            self._pauses += 1
        try:
            yield
        finally:
            with self._state:
                self._pauses -= 1
                self._state.notify_all()

    def reconsider_layout(self) -> None:
        if self._read_layout(self.layout) != self.layout:
            self.mark_dirty([_WHOLE_VAULT])

    def rebuild(self) -> None:
        self._rebuild = True
        self.mark_dirty([_WHOLE_VAULT])

    def save(self, purge: bool = False) -> None:
        try:
            self._indexes.save(purge)
        except DAMAGE:
            log.warning("The index could not be stored and is being rebuilt.")
            self.rebuild()

    def tick(self) -> None:
        """Called every second or so: store the index, and look for changes that gave no hint."""
        with suppress(CardkeepError):
            if not self._failure and not self.wait_until_current(0):
                return
            self.save()
            self._retry_now_and_then()
            # Scanning takes a fixed small share of the time, whatever the vault's size.
            share, least = (500, 30.0) if self._watcher.running else (20, 1.0)
            if time.monotonic() - self._scanned_at > max(least, share * self._scan_seconds):
                self.mark_dirty(
                    [_WHOLE_VAULT] if self._failure else self._differences(_WHOLE_VAULT)
                )

    def _retry_now_and_then(self) -> None:
        """Try what could not be read again. The end of a lock or a download may give no hint."""
        pause = _RETRY_SECONDS + len(self.unread) / _RETRIES_PER_SECOND
        if time.monotonic() - self._retried_at > pause:
            self._retried_at = time.monotonic()
            self.mark_dirty(self.unread)
            if self.layout.is_provisional:
                self.reconsider_layout()

    def _check_root(self) -> None:
        try:
            replaced = self._folder.identity() != self._root
        except NoVault:
            self._root = None
            raise
        if replaced and self._answered == self._asked:
            self.mark_dirty([_WHOLE_VAULT])

    def _run(self) -> None:
        with suppress(CardkeepError), as_refusals():  # The first hint tries again.
            self._indexes.load()
        self.grew.emit(None)
        while True:
            with self._state:
                self._state.wait_for(lambda: self._hints or self._closed)
                # One save gives several events; a caller that waits cuts the pause short.
                self._state.wait_for(lambda: self._hurry or self._closed, _QUIET_SECONDS)
                self._state.wait_for(lambda: self._hurry or self._closed or not self._pauses)
                if self._closed:
                    return
                hints, self._hints, self._hurry, ticket = self._hints, set(), False, self._asked
            changed = self._update_safely(hints)
            with self._state:
                self._answered = ticket
                self._state.notify_all()
            if changed:
                self.changed.emit(changed)

    def _update_safely(self, hints: set[str]) -> list[str]:
        if self._failure:
            hints = {_WHOLE_VAULT}
        try:
            with as_refusals():
                if not self._indexes.is_open:
                    self._indexes.load()
                try:
                    changed = self._update(hints)
                except DAMAGE:
                    self._rebuild = True
                    changed = self._update({_WHOLE_VAULT})
        except NoVault:
            self._root = None
            return []
        except CardkeepError as error:
            self._failure = error
            return []
        self._failure = None
        return changed

    def _update(self, hints: set[str]) -> list[str]:
        catalog = self._indexes.catalog
        if (root := self._folder.identity()) != self._root or self._watcher.needs_restart:
            self._root = root
            hints.add(_WHOLE_VAULT)
            if self._watch:
                self._watcher.restart()
        paths: set[str] = set()
        if hints & {_WHOLE_VAULT, *GENERATED}:
            previous, self.layout = self.layout, self._read_layout(self.layout)
            if _WHOLE_VAULT in hints or self.layout != previous:
                paths = self._with_changed_role()
        if rebuild := self._rebuild:
            self._rebuild = False
            self._indexes.wipe()
            paths.update(entry.path for entry in catalog.entries())
        walked: set[str] = set()
        for hint in sorted(hints):
            if not has_text_name(hint, self.skipped):
                continue
            if in_packages(hint.rpartition("/")[0]):
                continue
            if hint and (reason := self._folder.left_out(hint)):
                self.skipped = self.skipped | {hint: reason}
            elif isinstance(self.skipped.get(hint), LeftOut):
                self.skipped = {path: why for path, why in self.skipped.items() if path != hint}
            if in_packages(hint):
                continue
            if hint and not self._folder.is_folder(hint):
                paths.add(hint)
            if self._may_be_folder(hint) and not _inside(hint, walked):
                walked.add(hint)
                paths.update(self._differences(hint))
        return self._reindex(sorted(paths), rebuild)

    def _may_be_folder(self, hint: str) -> bool:
        if not hint or self._folder.is_folder(hint):
            return True
        return not self._folder.status(hint) and self._indexes.catalog.has_folder(hint)

    def _with_changed_role(self) -> set[str]:
        """The files whose role another layout or user file has changed."""
        layout = self.layout
        entries = self._indexes.catalog.entries()
        doubtful = (e for e in entries if e.role is Role.RESERVED or layout.reserves(e.path))
        return {entry.path for entry in doubtful if entry.role is not layout.role(entry.path)}

    def _differences(self, top: str) -> list[str]:
        began = time.thread_time()
        try:
            found = scan(self._folder, self._indexes.catalog, top, most_notes=MAX_NOTES)
        finally:
            if not top:
                self._scanned_at, self._scan_seconds = time.monotonic(), time.thread_time() - began
        if found.cut_short:
            raise TooLong("The vault has more than {limit} notes.", limit=MAX_NOTES)
        prefix = f"{top}/" if top else ""
        elsewhere = {path: why for path, why in self.skipped.items() if not path.startswith(prefix)}
        self.skipped = elsewhere | found.skipped
        return found.differing

    def _reindex(self, paths: list[str], rebuild: bool) -> list[str]:
        changed: list[str] = []
        done = 0
        if again := set(self.screen(paths)):
            self._stale |= again
            paths = sorted(again.union(paths))
        paths, former = self._by_spelling(paths)
        if former:
            self._indexes.apply([self.revised(Digest(path, None)) for path in former])
            changed += former
        files = [(path, self.layout.role(path)) for path in paths]
        stale = set(paths) if rebuild else self._stale & set(paths)
        self._stale -= stale
        files = [file for file in files if file[0] in stale or not self._is_indexed(*file)]
        with closing(digest_all(self._folder, files)) as batches:
            for digests in batches:
                self._folder.identity()
                news = [self.revised(d) for d in digests if d.path in stale or self._is_news(d)]
                self._indexes.apply(news)
                changed += [digest.path for digest in news]
                self._note_unread(digests)
                done += len(digests)
                if len(files) > len(digests):
                    self.progress = (done, len(files))
                    self.progressed.emit(self.progress)
                    self.grew.emit(None)
                if self._indexes.unsaved >= _SAVE_EVERY:
                    self._indexes.save()
                elif len(files) >= _MANY_FILES:
                    self._indexes.words.stage()
                if self._closed:
                    break
        if len(files) >= _MANY_FILES:
            self.save()
        return changed

    def _by_spelling(self, paths: list[str]) -> tuple[list[str], list[str]]:
        """The paths to read, and the entries to drop because their names have been respelt.

        A disk that ignores letter case still opens a file by its former spelling.
        """
        catalog = self._indexes.catalog
        names = {*paths, *(twin.path for path in paths for twin in catalog.twins(path))}
        spellings = Counter(map(fold, names))
        wrong = self._folder.misspelt(name for name in names if spellings[fold(name)] > 1)
        self.unread -= wrong
        return [path for path in paths if path not in wrong], sorted(filter(catalog.get, wrong))

    def _note_unread(self, digests: list[Digest]) -> None:
        failed = {d.path for d in digests if d.entry and d.entry.stamp == UNREAD}
        if settled_or_new := failed ^ self.unread.intersection(d.path for d in digests):
            self.unread ^= settled_or_new

    def _is_indexed(self, path: str, role: Role) -> bool:
        """Whether a note is as the catalog has it, as when the watcher reports our own write."""
        entry = self._indexes.catalog.get(path)
        if not (entry and entry.version and entry.role is role):
            return False
        status = self._folder.status(path)
        if status and is_offloaded(status):  # What was read before it left still holds.
            return int(status.st_mtime) == entry.modified
        with suppress(CardkeepError):
            if status and stamp_of(status) == entry.stamp:
                return version_of(self._folder.read(path).data) == entry.version
        return False

    def _is_news(self, digest: Digest) -> bool:
        old, new = self._indexes.catalog.get(digest.path), digest.entry
        if old and new:
            return (old.stamp, old.version, old.role) != (new.stamp, new.version, new.role)
        return bool(old or new)

    def _read_layout(self, earlier: Layout | None) -> Layout:
        settings = self._settings()
        return Layout.of(
            self._folder, settings.layout, settings.user_file, settings.memory_folder, earlier
        )


def _inside(path: str, folders: set[str]) -> bool:
    while path:
        path = path.rpartition("/")[0]
        if path in folders:
            return True
    return False
