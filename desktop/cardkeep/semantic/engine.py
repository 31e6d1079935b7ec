"""A loaded model and a vault's vectors. Importing this needs the `semantic` extra."""

import copy
import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from cardkeep.core.access import Access
from cardkeep.notes.names import fold
from cardkeep.notes.note import Note
from cardkeep.search.catalog import Entry, Visible, everything
from cardkeep.search.document import Document
from cardkeep.search.index import Hit, SearchHits, TextIndex
from cardkeep.search.labels import OPEN_TASKS
from cardkeep.search.query import Query
from cardkeep.search.snippets import Focus, hit_of
from cardkeep.search.tiers import names_project
from cardkeep.semantic.cards import is_embeddable, masked
from cardkeep.semantic.mixing import Meanings, mixed_search
from cardkeep.semantic.model import Floats
from cardkeep.semantic.model_files import files_in
from cardkeep.semantic.nearest import Nearest
from cardkeep.semantic.passages import DIGEST_BYTES, ends_of, passages_of
from cardkeep.semantic.space import Space, Vectors, is_chinese, whole_card
from cardkeep.semantic.store import FORMAT, StoredVectors
from cardkeep.semantic.vectors import Scan, VectorIndex, cosines

# A save waits while these are embedded, so a longer note is compared by its opening.
_PASSAGES_ON_SAVE = 4
# A context step waits while a message is embedded, so only this many of its bytes are.
_MESSAGE_BYTES = 300

# Vaults that are open together share a model, which is most of the memory.
_spaces: WeakValueDictionary[str, Space] = WeakValueDictionary()
_loading = threading.Lock()


class Engine:
    """A loaded model with one vault's vectors, which embeds cards and searches them."""

    def __init__(self, folder: Path) -> None:
        files = [(name, (folder / name).stat()) for name in files_in(folder)]
        self.mark = repr((FORMAT, str(folder), [(n, s.st_size, s.st_mtime_ns) for n, s in files]))
        """A fingerprint of the model and the format, which changes whenever the vectors would."""
        with _loading:
            self.space = _spaces[self.mark] = _spaces.get(self.mark) or Space(folder)
        self.vectors = VectorIndex(self.space.width)
        self._last_query = hash(""), self.space.query("")

    def embed(
        self, card: Document, version: str, earlier: StoredVectors | None, check: Callable[[], None]
    ) -> StoredVectors:
        """Embed a card's passages, reusing the vectors that `earlier` has.

        `check` is called before each new passage, and may stop the work by raising.
        """
        known = {}
        if earlier and self.fits(earlier):
            for number, vector in enumerate(self._rows(earlier)):
                known[earlier.digests[number * DIGEST_BYTES :][:DIGEST_BYTES]] = vector
        passages = passages_of(card)
        for passage in passages:
            if passage.digest not in known:
                check()
                known[passage.digest] = self.space.passage(passage.text)
        return StoredVectors(
            card.path,
            version,
            is_chinese("".join(passage.text for passage in passages)),
            b"".join(passage.digest for passage in passages),
            b"".join(known[passage.digest].tobytes() for passage in passages),
        )

    def fits(self, card: StoredVectors) -> bool:
        """Whether a stored card has one vector of this model's width for each passage."""
        return 0 < len(card.vectors) == len(card.digests) // DIGEST_BYTES * self.space.width

    def put(self, card: StoredVectors) -> None:
        self.vectors.put(card.path, self._rows(card), card.chinese)

    def without_vectors(self) -> "Engine":
        """An engine with the same model, for another collection of texts."""
        other = copy.copy(self)
        other.vectors = VectorIndex(self.space.width)
        return other

    def searcher(
        self,
        words: TextIndex,
        text: str,
        read: Callable[[str], Document | None],
        entry_at: Callable[[str], Entry | None] = lambda path: None,
    ) -> Callable[[Query], SearchHits]:
        """A replacement for the word index's `search` that adds meaning, for this query text."""
        # One search may ask several times, for more hits or in another order.
        asked, vector = self._last_query
        if asked != hash(text):
            self._last_query = hash(text), (vector := self.space.query(text))

        def nearness(path: str) -> Floats | None:
            passages = self.vectors.passages(path)
            return None if passages is None else cosines(vector, passages)

        def best_nearness(path: str) -> float | None:
            return None if (near := nearness(path)) is None else float(near.max())

        def is_outdated(path: str) -> bool:
            return bool((entry := entry_at(path)) and entry.is_outdated)

        def is_foreign(project: str | None, path: str) -> bool:
            own = fold(entry.project) if (entry := entry_at(path)) else ""
            if project is None or own in ("", fold(project)):
                return False
            return not names_project(fold(text), own)

        read = cache(read)

        def show(hit: Hit, query: Query) -> Hit:
            if not (card := hit.card or read(hit.path)):
                return hit
            number = 0 if (near := nearness(hit.path)) is None else int(near.argmax())
            span = passages_of(card)[: number + 1][-1].span
            focus = Focus(query.excerpt, tasks=(OPEN_TASKS,) in query.labels)
            facts = {key: getattr(hit, key) for key in ("coverage", "is_strong", "corrections")}
            return hit_of(hit.path, card, hit.score, [span] if span else [], focus, **facts)

        scan = self.vectors.by_passage(vector)

        def search(query: Query) -> SearchHits:
            foreign = partial(is_foreign, query.project)
            meanings = Meanings(scan, is_chinese(text), best_nearness, is_outdated, foreign, show)
            return mixed_search(words, query, meanings)

        return search

    def nearest(
        self, access: Access, message: str, limit: int, where: Visible = everything
    ) -> Nearest:
        """The cards with a passage nearest to a message, among those that `where` accepts.

        Of a long message, the start and the end are read.
        """
        vector = self.space.query(ends_of(message, _MESSAGE_BYTES))
        return _nearest(access, self.vectors.by_passage(vector), limit, where)

    def nearest_to_note(
        self, access: Access, note: Note, limit: int, where: Visible = everything
    ) -> Nearest:
        """The other cards that are nearest as a whole to a note, saved or not.

        The first passages of a note without vectors are embedded, so hold no lock meanwhile.
        """
        entry = access.catalog.get(note.path)
        vector = self.vectors.whole(note.path) if entry and entry.version == note.version else None
        if vector is None:
            passages = passages_of(masked(note))[:_PASSAGES_ON_SAVE]
            vector = whole_card(np.array([self.space.passage(each.text) for each in passages]))
        scan = self.vectors.by_whole(vector, without=note.path)
        return _nearest(access, scan, limit, where)

    def nearest_to_card(
        self, access: Access, path: str, limit: int, where: Visible = everything
    ) -> Nearest | None:
        """Like `nearest_to_note`, but from stored vectors alone. None if the card has none yet."""
        if (vector := self.vectors.whole(path)) is None:
            return None
        return _nearest(access, self.vectors.by_whole(vector, without=path), limit, where)

    def _rows(self, card: StoredVectors) -> Vectors:
        return np.frombuffer(card.vectors, np.int8).reshape(-1, self.space.width)


def _nearest(access: Access, scan: Scan, limit: int, where: Visible) -> Nearest:
    def admits(path: str) -> bool:
        entry = access.catalog.get(path)
        return is_embeddable(entry) and access.listable(entry) and where(entry)

    return scan.nearest(admits, limit)
