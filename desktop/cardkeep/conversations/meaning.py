"""The vectors of the kept conversations, made with the model that a vault has loaded."""

import logging
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cardkeep.conversations.parts import document_of
from cardkeep.conversations.records import ConversationPart
from cardkeep.conversations.store import ConversationStore
from cardkeep.errors import CardkeepError
from cardkeep.semantic.store import DAMAGE, VectorStore
from cardkeep.system.priority import lower_thread_priority

if TYPE_CHECKING:
    from cardkeep.semantic.engine import Engine

log = logging.getLogger(__name__)

_GIVE_WAY_SECONDS = 1.0


class _Interrupted(Exception):
    pass


class Meaning:
    """The thread that embeds the parts, the newest first, while a model is loaded."""

    def __init__(self, file: Path, store: ConversationStore) -> None:
        self.engine: Engine | None = None
        self.left = 0
        """How many parts wait for their vectors."""
        self.gives_way = False
        """Whether to pause, because cards are being embedded."""
        self._store = store
        self._vectors = VectorStore(file)
        self._storing = threading.Lock()
        self._model: Engine | None = None
        self._embedded: dict[str, str] = {}
        """The version of each part that has vectors."""
        self._changed = threading.Event()
        self._thread: threading.Thread | None = None

    def follow(self, model: "Engine | None") -> None:
        """Embed with the model of this vault's engine, or with none stop."""
        if (model and model.mark) != (self._model and self._model.mark):
            self.stop()
            if model:
                self._model, self.left = model, 1
                self._thread = threading.Thread(
                    target=self._run, args=(model,), name="meaning", daemon=True
                )
                self._thread.start()

    def stop(self) -> None:
        self._model = None
        self._changed.set()
        if self._thread:
            self._thread.join()
        self._thread, self.engine, self.left = None, None, 0

    def notice_changes(self) -> None:
        if self._model:
            self.left = max(self.left, 1)
        self._changed.set()

    def drop_outdated(self) -> None:
        """Remove the vectors of text that is no longer kept, as they can give it away."""
        with self._storing:
            current = self._current()
            try:
                gone = [p for p, v in self._vectors.versions().items() if current.get(p) != v]
                self._vectors.remove(gone)
            except DAMAGE:
                self._vectors.delete()
                gone = list(self._embedded)
            for path in gone:
                self._embedded.pop(path, None)
                if engine := self.engine:
                    engine.vectors.remove(path)

    def _current(self) -> dict[str, str]:
        return {part.path: str(version) for part, version in self._store.versions().items()}

    def _run(self, model: "Engine") -> None:
        lower_thread_priority()
        try:
            engine = self._resume(model)
            while self._model:
                with suppress(_Interrupted):
                    self._embed_due(engine)
                self._changed.wait(_GIVE_WAY_SECONDS if self.left else None)
                self._changed.clear()
        except (CardkeepError, *DAMAGE) as error:
            log.warning("Past conversations are searched by words alone for now: %s", error)
            self.engine, self.left = None, 0

    def _resume(self, model: "Engine") -> "Engine":
        engine = model.without_vectors()
        self.drop_outdated()
        with self._storing:
            self._vectors.adopt(engine.mark)
            self._embedded = {}
            for part in filter(engine.fits, self._vectors.cards()):
                engine.put(part)
                self._embedded[part.path] = part.version
            self.engine = engine
        return engine

    def _embed_due(self, engine: "Engine") -> None:
        due = [item for item in self._current().items() if self._embedded.get(item[0]) != item[1]]
        self.left = len(due)
        for path, version in due:
            self._check()
            if document := document_of(self._store, ConversationPart.at(path)):
                with self._storing:
                    earlier = self._vectors.get(path)
                vectors = engine.embed(document, version, earlier, self._check)
                with self._storing:
                    if document_of(self._store, ConversationPart.at(path)) == document:
                        self._vectors.put([vectors])
                        engine.put(vectors)
                        self._embedded[path] = version
            self.left -= 1
            if self._changed.is_set():  # What has just been said comes first.
                return

    def _check(self) -> None:
        if not self._model or self.gives_way:
            raise _Interrupted
