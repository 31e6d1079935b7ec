"""The word index and the vectors of the kept conversations, which can always be made again."""

import shutil
from collections.abc import Callable
from pathlib import Path

from cardkeep.conversations.meaning import Meaning
from cardkeep.conversations.parts import document_of
from cardkeep.conversations.records import ConversationPart
from cardkeep.conversations.store import ConversationStore
from cardkeep.search import index
from cardkeep.search.document import Document, TokenisedCard, prepare
from cardkeep.search.index import IndexDamaged, TextIndex
from cardkeep.system.home import patiently, private_folder

_CHARACTERS_PER_STEP = 500_000
_MOST_UNCOMMITTED = 1000


class ConversationIndexes:
    """The indexes over a store's parts. Only one thread at a time may change them."""

    def __init__(self, cache: Path, store: ConversationStore) -> None:
        self.meaning = Meaning(cache / "vectors.db", store)
        self.is_damaged = False
        """Set by whoever meets the damage."""
        self._store = store
        self._folder = cache / "words"
        self._uncommitted: list[ConversationPart] = []
        self.due = list(store.versions(indexed=False))
        """The parts that wait to be indexed, the newest first."""
        self.meaning.drop_outdated()
        self.words = TextIndex(None)
        try:
            self._open()
            # A part that is due may be there in an earlier version.
            self.is_damaged = not 0 <= len(store.versions()) - self.words.count <= len(self.due)
        except IndexDamaged:
            self.is_damaged = True

    def close(self) -> None:
        self.meaning.stop()
        self.words.close()

    def notice_changes(self) -> None:
        self.commit()
        self.due = list(self._store.versions(indexed=False))

    def index_some(self, tokenise: Callable[[list[Document]], list[TokenisedCard]]) -> None:
        """Index the next parts that are due. If that fails, they stay due."""
        documents: list[Document] = []
        characters = count = 0
        while count < len(self.due) and characters < _CHARACTERS_PER_STEP:
            if document := document_of(self._store, self.due[count]):
                documents.append(document)
                characters += len(document.body)
            count += 1
        for part in tokenise(documents):
            self.words.put(part)
        self._uncommitted += self.due[:count]
        del self.due[:count]
        if not self.due or len(self._uncommitted) >= _MOST_UNCOMMITTED:
            self.commit()

    def commit(self) -> None:
        if self._uncommitted:
            self.words.commit()
            self._store.mark_indexed(self._uncommitted)
            self._uncommitted.clear()
            self.meaning.notice_changes()

    def wipe(self) -> None:
        """Leave no text in the word index, and make every part due.

        tantivy only marks a row as deleted, and making it drop one takes as long as starting anew.
        """
        self.is_damaged = True  # Until this has succeeded.
        self.words.close()
        self._uncommitted.clear()
        if self._folder.exists():
            patiently(lambda: shutil.rmtree(self._folder))
        self._store.mark_none_indexed()
        self._open()
        self.due, self.is_damaged = list(self._store.versions()), False

    def _open(self) -> None:
        private_folder(self._folder.parent)
        self.words = TextIndex(private_folder(self._folder / f"format-{index.FORMAT}"))


def prepare_all(documents: list[Document]) -> list[TokenisedCard]:
    return list(map(prepare, documents))
