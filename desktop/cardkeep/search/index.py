"""The word index: cards go in, ranked hits come out."""

import json
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
import tantivy

from cardkeep.search.conditions import Keys
from cardkeep.search.document import TokenisedCard, key_of, prepare
from cardkeep.search.evidence import evidence
from cardkeep.search.filters import with_filters
from cardkeep.search.query import Query
from cardkeep.search.ranking import RankedSearch, SearchHits, list_cards
from cardkeep.search.schema import KEY, SCHEMA, to_row
from cardkeep.search.snapshot import Committed, Scope, Snapshot, Wanted
from cardkeep.search.snippets import Hit
from cardkeep.search.spelling import Speller, Vocabulary
from cardkeep.system.allocator import release_free_memory

__all__ = ["FORMAT", "Hit", "IndexDamaged", "SearchHits", "TextIndex"]

FORMAT = 7

T = TypeVar("T")

_WRITER_BYTES = 32_000_000
# Room for about 10,000 cards in one segment, which is quicker to search than several.
_STAGING_BYTES = 128_000_000
_SEARCHES_PER_MAPPING = 32


class IndexDamaged(Exception):
    """The error for a stored index that cannot be used. Empty its folder and build it again."""


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError, msgspec.DecodeError) as error:
        raise IndexDamaged(str(error)) from error
    except BaseException as error:
        # A Rust panic is no Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise IndexDamaged(str(error)) from error
        raise


class TextIndex:
    """The word index of one vault, in a folder or in memory. Thread-safe.

    Changes wait in memory, searchable, until `commit`.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        # `_lock` is held for moments only; `_write_lock` for the whole of a commit.
        self._lock = threading.Lock()
        self._write_lock = threading.Lock()
        self._changes: dict[int, TokenisedCard | None] = {}
        self._was_cut_short = False
        self._writer: tantivy.IndexWriter | None = None
        self._staged: dict[int, TokenisedCard | None] = {}
        """The changes that the open writer has been given."""
        self._vocabulary = Vocabulary()
        self._snapshot: Snapshot | None = None
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        with _reporting_damage():
            if folder and any(folder.iterdir()) and not tantivy.Index.exists(str(folder)):
                raise IndexDamaged("The index has lost its list of segments.")
            self._open()

    @property
    def count(self) -> int:
        with _reporting_damage():
            return self._current().count

    def put(self, prepared: TokenisedCard) -> None:
        """Add a card, in place of any with the same path."""
        self._change(prepared.key, prepared)

    def remove(self, path: str) -> None:
        self._change(key_of(path), None)

    def search(self, query: Query) -> SearchHits:
        with _reporting_damage():
            self._remap_now_and_then()
            snapshot = self._current()
            if query.only_outdated and not snapshot.outdated_labels():
                return SearchHits(0, ())
            if query.lists_everything:
                return list_cards(query, snapshot)
            return RankedSearch(
                query, snapshot, Speller(self._vocabulary, snapshot, query.hidden)
            ).run()

    def with_filters(self, query: Query) -> Query:
        """The query with the filters in its text, such as `[status:done]`, made into labels."""
        with _reporting_damage():
            return with_filters(query, self._current()) if "[" in query.text else query

    def sift(self, query: Query, paths: Iterable[str]) -> set[str]:
        """Those of the paths that the query's filters let through, whatever its text."""
        keys = {key_of(path): path for path in paths}
        with _reporting_damage():
            wanted = Wanted({}, {}, Keys(frozenset(keys)))
            _, matches = self._current().best(wanted, Scope.of(query), max(len(keys), 1))
        return {keys[match.key] for match in matches}

    def read(self, reader: Callable[[Snapshot], T]) -> T:
        """Run a function on the cards as they are now."""
        with _reporting_damage():
            return reader(self._current())

    def evidence(self, query: Query) -> dict[str, float]:
        """How surely the query's text, taken as a message, is about each of the best cards."""
        with _reporting_damage():
            self._remap_now_and_then()
            return evidence(query.text, self._current(), Scope.of(query), query.limit)

    def stage(self) -> None:
        """Start on the next commit, which tantivy's thread prepares while more changes come.

        A failure is left for that commit to meet and report.
        """
        with self._write_lock, suppress(IndexDamaged), _reporting_damage():
            self._stage(_STAGING_BYTES)

    def commit(self) -> None:
        """Make every change so far durable."""
        with self._write_lock, _reporting_damage():
            many = len(self._changes) > 100
            self._commit()
        if many:
            release_free_memory()

    def purge(self) -> None:
        """Commit, and leave nothing in the folder of any card that was removed or replaced."""
        with self._write_lock, _reporting_damage():
            self._commit()
            self._vocabulary.forget()
            if self._folder:
                # tantivy only marks a row as deleted. A segment goes once all its rows have.
                self._write(self._neighbours_of_deleted(self._folder), _WRITER_BYTES)
                self._end_writing(commit=True)
                self._publish({})
                self._sweep(self._folder)
        release_free_memory()

    def close(self) -> None:
        """Let go of the folder, once a running commit ends. Uncommitted changes are dropped."""
        with self._write_lock:
            self._folder = None
            with suppress(IndexDamaged), _reporting_damage():
                self._end_writing(commit=False)
            with self._lock:
                self._changes.clear()
            self._open()

    def _open(self) -> None:
        self._index = tantivy.Index(SCHEMA, str(self._folder) if self._folder else None)
        self._index.config_reader("manual")
        self._searches = 0
        self._publish({})

    def _remap_now_and_then(self) -> None:
        """Reopen the index every few searches, to release its memory-mapped pages.

        Every page that a search reads stays mapped, until in the end the whole index is.
        """
        self._searches += 1
        if self._searches > _SEARCHES_PER_MAPPING and self._write_lock.acquire(blocking=False):
            try:
                if self._folder and not self._writer:
                    # Opening an emptied folder would make a new index, and hide the loss.
                    if not tantivy.Index.exists(str(self._folder)):
                        raise IndexDamaged("The index has lost its list of segments.")
                    self._open()
            finally:
                self._write_lock.release()

    def _change(self, key: int, card: TokenisedCard | None) -> None:
        with self._lock:
            self._changes[key] = card
            self._snapshot = None

    def _current(self) -> Snapshot:
        with self._lock:
            if self._snapshot is None:
                self._snapshot = Snapshot(self._committed, self._changes)
            return self._snapshot

    def _stage(self, memory: int) -> None:
        with self._lock:
            changes, staged = dict(self._changes), self._staged
        if news := {k: c for k, c in changes.items() if k not in staged or staged[k] is not c}:
            self._write(news.items(), memory)
            staged |= news

    def _commit(self) -> None:
        self._stage(_WRITER_BYTES)
        if written := self._staged:
            self._end_writing(commit=True)
            self._publish(written)

    def _write(self, changes: Iterable[tuple[int, TokenisedCard | None]], memory: int) -> None:
        try:
            if not self._writer:
                self._writer = self._index.writer(memory, 1)
                if self._was_cut_short:  # Its files would stand in the way of the same commit.
                    self._writer.garbage_collect_files()
                self._was_cut_short = True
            for key, card in changes:
                self._writer.delete_documents_by_term(KEY, key)
                if card:
                    self._writer.add_document(to_row(card))
        except BaseException:
            self._end_writing(commit=False)
            raise

    def _end_writing(self, *, commit: bool) -> None:
        # A writer for each commit: between commits it would hold threads and memory.
        writer, self._writer, self._staged = self._writer, None, {}
        if writer:
            try:
                if commit:
                    writer.commit()
                    self._was_cut_short = False
            finally:
                writer.wait_merging_threads()

    def _publish(self, written: dict[int, TokenisedCard | None]) -> None:
        """Search the newest commit from now on."""
        self._index.reload()
        committed = Committed(self._index.searcher())
        spellings = (card.spellings for card in written.values() if card)
        self._vocabulary.advance(Snapshot(committed, {}), spellings)
        with self._lock:
            self._committed = committed
            self._snapshot = None
            self._changes = {
                key: card
                for key, card in self._changes.items()
                if key not in written or written[key] is not card
            }

    def _neighbours_of_deleted(self, folder: Path) -> Iterator[tuple[int, TokenisedCard]]:
        """The live cards of each segment that has deleted rows, ready to be written again."""
        marked = {number for number, segment in enumerate(_segments(folder)) if segment["deletes"]}
        snapshot = Snapshot(self._committed, {})
        _, rows = self._committed.find(tantivy.Query.all_query(), self._committed.rows)
        for _, place in rows:
            if place.segment_ord in marked:
                record = snapshot.record(place)
                card = prepare(msgspec.structs.replace(record.document(), path=record.path))
                yield card.key, card

    def _sweep(self, folder: Path) -> None:
        """Delete the files of dropped segments."""
        segments = _segments(folder)
        if any(segment["deletes"] for segment in segments):
            raise IndexDamaged("A segment still holds erased cards.")
        live = {str(segment["segment_id"]).replace("-", "") for segment in segments}
        # Windows keeps a file while a search that began earlier still has it mapped.
        for _ in range(50):
            writer = self._index.writer(_WRITER_BYTES, 1)
            writer.garbage_collect_files()
            writer.wait_merging_threads()
            names = {file.name.partition(".")[0] for file in folder.iterdir()}
            if names <= live | {"", "meta"}:
                return
            time.sleep(0.1)
        raise IndexDamaged("Files of erased cards could not be deleted.")


def _segments(folder: Path) -> list[dict[str, object]]:
    """The index's segments, in the order in which a searcher numbers them."""
    return list(json.loads((folder / "meta.json").read_bytes())["segments"])
