"""Search by meaning as a service of a vault, which follows the `semantic_search` setting."""

import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.errors import CardkeepError
from cardkeep.search.catalog import Entry
from cardkeep.semantic.cards import is_embeddable
from cardkeep.semantic.status import SemanticStatus
from cardkeep.semantic.store import DAMAGE, VectorStore
from cardkeep.system.allocator import release_free_memory
from cardkeep.system.signals import Signal

if TYPE_CHECKING:
    from cardkeep.semantic.embedder import Embedder
    from cardkeep.semantic.engine import Engine

_RETRY_SECONDS = 600


class SemanticSearch(VaultService):
    """A vault's search by meaning, as searches, the window and an erasure use it.

    It starts with a server, or when first asked, so `cardkeep read` alone loads no model.
    """

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self.changed: Signal[SemanticStatus] = Signal()
        """Emitted on any thread, at most a few times a second."""
        self._store = VectorStore(vault.cache / "meaning" / "vectors.db")
        self._storing = threading.Lock()
        self._switching = threading.Lock()
        self._embedder: Embedder | None = None
        self._ending: list[Embedder] = []
        self._closed = self._saw_credential = False
        vault.catalog.replaced.connect(self._on_entry_replaced)

    @property
    def status(self) -> SemanticStatus:
        embedder = self._apply_settings()
        return embedder.status if embedder else SemanticStatus("off")

    def settled(self) -> SemanticStatus:
        """The status, after a few seconds' wait for work that is nearly done."""
        if embedder := self._apply_settings():
            embedder.settle()
        return embedder.status if embedder else SemanticStatus("off")

    def engine(self) -> "Engine | None":
        """The engine, or None unless a model is loaded."""
        embedder = self._apply_settings()
        return embedder.engine if embedder else None

    @property
    def loaded(self) -> "Engine | None":
        """Like `engine`, but asking starts nothing."""
        return embedder.engine if (embedder := self._embedder) else None

    def covers(self, path: str) -> bool:
        """Whether a card has its vectors, so that `similar_cards` weighs its meaning too."""
        return (engine := self.loaded) is not None and path in engine.vectors

    def cancel(self) -> None:
        """Turn the setting off. What has been downloaded and embedded is kept for next time."""
        self.vault.settings_file.update(semantic_search=False)
        self._apply_settings()

    def retry(self) -> None:
        """Try again after a failure, without waiting for the next automatic try."""
        self._apply_settings(retry_after=0)

    def tick(self) -> None:
        self._apply_settings()
        self._drop_credentials()
        if any(not embedder.is_running for embedder in self._ending):
            with self._switching:
                self._ending = [embedder for embedder in self._ending if embedder.is_running]
            release_free_memory()

    def erase(self, path: str) -> None:
        # Not by `path` alone: since the embedding, the card may have moved or replaced another.
        self._sweep()

    def close(self) -> None:
        self._closed = True
        self._apply_settings()
        for embedder in self._ending:
            embedder.join()
        self._drop_credentials()

    def _apply_settings(self, retry_after: float = _RETRY_SECONDS) -> "Embedder | None":
        """Start, stop or replace the embedder as the settings ask, and return the current one."""
        settings = self.vault.settings()
        with self._switching:
            model = settings.semantic_model if settings.semantic_search else None
            model = None if self._closed else model
            old = self._embedder
            retry = old and old.failed_at and time.monotonic() - old.failed_at >= retry_after
            retry = retry or (old and not old.engine and old.mirror != settings.model_mirror)
            if model == (old.model if old else None) and not retry:
                return old
            from cardkeep.semantic.embedder import Embedder

            if old:
                old.stop()
                self._ending.append(old)
            self._embedder = new = (
                None
                if model is None
                else Embedder(self.vault, model, self._store, self._storing, self._report)
            )
            if new:
                new.start()
        self._report()
        return new

    def _report(self) -> None:
        embedder = self._embedder
        self.changed.emit(embedder.status if embedder else SemanticStatus("off"))

    def _on_entry_replaced(self, change: tuple[Entry | None, Entry | None]) -> None:
        if change[1] and change[1].credential:
            self._saw_credential = True

    def _drop_credentials(self) -> None:
        """Remove the vectors of notes that have become credentials, even with the setting off."""
        with suppress(CardkeepError):
            if self._saw_credential and self.vault.indexer.wait_until_current(0):
                self._saw_credential = False
                self._sweep()

    def _sweep(self) -> None:
        """Keep only the vectors of cards as they are now."""
        get = self.vault.catalog.get
        with self._storing:
            try:
                self._store.remove(
                    path
                    for path, version in self._store.versions().items()
                    if not is_embeddable(entry := get(path)) or entry.version != version
                )
            except DAMAGE:
                self._store.delete()
