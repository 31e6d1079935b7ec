"""The catalog and the word index of one vault, and their cache on disk."""

import logging
import re
import shutil
import threading
from pathlib import Path

import msgspec

from cardkeep.search import index, store
from cardkeep.search.catalog import Catalog, Entry
from cardkeep.search.index import IndexDamaged, TextIndex
from cardkeep.search.indexer.digest import Digest, with_earlier_moment
from cardkeep.system.home import private_folder

log = logging.getLogger(__name__)

DAMAGE = (IndexDamaged, OSError, *store.DAMAGE)
# How tantivy and SQLite say that another program, such as a scanner, holds one of their files.
_IN_USE = re.compile(
    r"PermissionDenied|(?:os error|code:) (?:5|32|33)\b|database is locked|unable to open database"
)
_MOST_REFUSALS = 120


class Indexes:
    """The catalog and the word index of one vault.

    Credential notes are held in memory only, in a word index of their own.
    """

    words: TextIndex

    def __init__(self, cache: Path) -> None:
        self.catalog = Catalog()
        self.credential_words: TextIndex | None = None
        self._cache = cache
        self._folder = cache / f"format-{store.FORMAT}-{index.FORMAT}"
        self._store: store.CatalogStore | None = store.CatalogStore(self._folder / "catalog.db")
        self._unsaved: dict[str, Entry | None] = {}
        self._must_purge = False
        self._failed_saves = self._refusals = 0
        self._lock = threading.Lock()
        self._saving = threading.RLock()

    @property
    def unsaved(self) -> int:
        return len(self._unsaved)

    @property
    def is_open(self) -> bool:
        return hasattr(self, "words")

    def load(self) -> None:
        if self._store and self._folder.is_dir():
            try:
                entries = self._store.load()
                self.words = TextIndex(private_folder(self._folder / "words"))
                if self.words.count == sum(entry.is_live for entry in entries):
                    for entry in entries:
                        self.catalog.put(entry.path, entry)
                    return
            except DAMAGE:
                pass
            log.warning("The index is damaged and is being rebuilt.")
        self.wipe()

    def wipe(self) -> None:
        """Start the cache afresh. The catalog in memory stays, for the calls under way."""
        with self._saving, self._lock:
            if self.is_open:
                self.words.close()
            shutil.rmtree(self._cache, ignore_errors=True)
            self._unsaved.clear()
            try:
                if self._failed_saves < 2:
                    private_folder(self._cache)
                    self.words = TextIndex(private_folder(self._folder / "words"))
                    return
            except DAMAGE:
                pass
            log.warning("The index cannot be stored, so it is kept in memory.")
            self.words, self._store = TextIndex(None), None

    def apply(self, digests: list[Digest]) -> None:
        with self._lock:
            olds = [self.catalog.get(digest.path) for digest in digests]
            stored = {old.version for old in olds if old and old.version and not old.credential}
            for read, old in zip(digests, olds, strict=True):
                digest = with_earlier_moment(read, old)
                new = digest.entry
                if old and new:
                    # A change of links, a successor's among them, needs no new date.
                    is_dated = old.updated != new.updated or old.links != new.links
                    dated = old.dated if old.version == new.version else is_dated
                    # Only its text can say that a note is a credential no more.
                    credential = new.credential or (old.credential and not new.version)
                    new = msgspec.structs.replace(new, dated=dated, credential=credential)
                if old and old.is_live:
                    self._words_for(old).remove(old.path)
                if new and digest.words:
                    self._words_for(new).put(digest.words)
                # A note that has just become a credential must leave nothing in the cache.
                if (
                    new
                    and new.credential
                    and ((old and not old.credential) or new.version in stored)
                ):
                    self._must_purge = True
                self.catalog.put(digest.path, new)
                if old or (new and not new.credential):
                    self._unsaved[digest.path] = None if new and new.credential else new

    def save(self, purge: bool = False) -> None:
        """Write both to disk, and with `purge` drop all traces of removed notes.

        The words go first: after a crash in between, the catalog's old stamps get the files read
        again. While another program holds a file, the changes wait for the next call.
        """
        with self._saving:
            with self._lock:
                entries, self._unsaved = self._unsaved, {}
                purge, self._must_purge = purge or self._must_purge, False
            try:
                if purge:
                    self.words.purge()
                if entries:
                    self.words.commit()
                    if self._store:
                        self._store.save(entries)
            except DAMAGE as error:
                self._refusals += 1
                if purge or self._refusals > _MOST_REFUSALS or not _IN_USE.search(str(error)):
                    self._failed_saves += 1
                    raise
                with self._lock:
                    self._unsaved = entries | self._unsaved
            else:
                self._failed_saves = self._refusals = 0

    def close(self) -> None:
        with self._saving:
            if self.is_open:
                self.words.close()
            if self.credential_words:
                self.credential_words.close()

    def _words_for(self, entry: Entry) -> TextIndex:
        if not entry.credential:
            return self.words
        self.credential_words = self.credential_words or TextIndex(None)
        return self.credential_words
