"""The thread that gets one model ready and keeps a vault's vectors in step with its cards."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from cardkeep.core.open_vault import OpenVault
from cardkeep.errors import CardkeepError, Message, Unreadable, as_refusals
from cardkeep.search.catalog import Entry
from cardkeep.semantic.cards import CardQueue, is_embeddable, read_card
from cardkeep.semantic.download import ModelSource, first_line, require_extra
from cardkeep.semantic.status import SemanticStatus
from cardkeep.semantic.store import DAMAGE, VectorStore
from cardkeep.system.allocator import release_free_memory
from cardkeep.system.priority import lower_thread_priority
from cardkeep.system.waiting import report_wait

if TYPE_CHECKING:
    from cardkeep.semantic.engine import Engine

log = logging.getLogger(__name__)

# A search waits for work that is nearly done, until this long after that work came up.
_START_SECONDS, _CHANGE_SECONDS, _DOWNLOAD_SECONDS = 15.0, 3.0, 3.0
_NEARLY_DONE = 100
_REPORT_SECONDS = 0.2
# Two vaults may ask for the same model at once.
_downloading = threading.Lock()


class _Stopped(Exception):
    pass


class Embedder:
    """The background thread that loads a model and embeds a vault's cards.

    `storing` is held for each change of the store, so that none can undo an erasure.
    """

    def __init__(
        self,
        vault: OpenVault,
        model: str,
        store: VectorStore,
        storing: threading.Lock,
        report: Callable[[], None],
    ) -> None:
        self.model = model
        self.mirror = vault.settings().model_mirror
        self.engine: Engine | None = None
        self.failed_at: float | None = None
        self._vault = vault
        self._store = store
        self._storing = storing
        self._report = report
        self._reported_at = 0.0
        self._state = threading.Condition()
        self._before_ready: SemanticStatus | None = SemanticStatus("loading")
        self._due = CardQueue()
        self._gone: dict[str, str] = {}
        self._in_hand = 0
        self._worth_waiting_until = time.monotonic() + _START_SECONDS
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="meaning", daemon=True)

    @property
    def status(self) -> SemanticStatus:
        with self._state:
            if self._before_ready or not (engine := self.engine):
                return self._before_ready or SemanticStatus("loading")
            done, left = len(engine.vectors), len(self._due) + self._in_hand
            return SemanticStatus("embedding" if left else "ready", done, done + left)

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._storing, self._state:
            self._stopped.set()
            self._state.notify_all()

    def join(self) -> None:
        """Wait for the thread, as exiting during inference can crash. A download is abandoned."""
        self._thread.join(1 if self.status.stage == "downloading" else None)

    def settle(self) -> None:
        """Wait briefly for the embedding to finish, if it is nearly done."""
        with self._state:
            while self.status.is_busy and len(self._due) <= _NEARLY_DONE:
                left = self._worth_waiting_until - time.monotonic()
                if left <= 0 or self._stopped.is_set():
                    return
                report_wait("Waiting for search by meaning.")
                self._state.wait(min(left, _REPORT_SECONDS))

    def _run(self) -> None:
        try:
            with as_refusals(), suppress(_Stopped):
                engine = self._load()
                self._vault.catalog.replaced.connect(self._on_entry_replaced)
                try:
                    self._keep_up(engine)
                except DAMAGE:
                    log.warning("The stored vectors are damaged and are being made again.")
                    with self._storing:
                        self._raise_if_stopped()
                        self._store.delete()
                    self._keep_up(engine)
        except CardkeepError as error:
            self._fail(error.message)
        finally:
            self._vault.catalog.replaced.disconnect(self._on_entry_replaced)
            self.engine = None

    def _load(self) -> "Engine":
        require_extra()
        source = ModelSource(self.model, self._vault.cache.parent, self.mirror)
        if not source.is_here:
            self._worth_waiting_until = time.monotonic() + _DOWNLOAD_SECONDS
            self._show(SemanticStatus("downloading"))
            with _downloading:
                self._raise_if_stopped()
                if not source.is_here:
                    source.download(
                        lambda *sizes: self._show(SemanticStatus("downloading", *sizes))
                    )
            self._worth_waiting_until = time.monotonic() + _START_SECONDS
        self._show(SemanticStatus("loading"))
        try:
            from cardkeep.semantic.engine import Engine

            return Engine(source.folder)
        except Exception as error:  # ONNX Runtime's and the tokeniser's share no other base.
            source.distrust()
            if isinstance(error, CardkeepError):
                raise
            raise Unreadable(
                "The model {model} cannot be loaded: {reason}",
                model=self.model,
                reason=first_line(error),
            ) from error
        finally:
            release_free_memory()

    def _keep_up(self, engine: "Engine") -> None:
        self._resume(engine)
        release_free_memory()
        lower_thread_priority()
        while True:
            with self._state:
                self._state.wait_for(lambda: self._due or self._gone or self._stopped.is_set())
            self._await_catalog()
            self._drop_gone()
            with self._state:
                if not self._due:
                    continue
                path, self._in_hand = self._due.take(), 1
            self._embed(engine, path)
            with self._state:
                self._in_hand = 0
                self._state.notify_all()
            self._tell(at_once=not self._due)

    def _resume(self, engine: "Engine") -> None:
        """Take up the stored vectors that still hold, and note what is left to do."""
        self._await_catalog()
        catalog = self._vault.catalog
        held, gone = set(), {}
        with self._storing:
            self._raise_if_stopped()
            self._store.adopt(engine.mark)
            for card in self._store.cards():
                if not is_embeddable(entry := catalog.get(card.path)):
                    gone[card.path] = card.version
                elif entry.version == card.version and engine.fits(card):
                    engine.put(card)
                    held.add(card.path)
        missing = (e for e in catalog.entries() if is_embeddable(e) and e.path not in held)
        due = CardQueue()
        for entry in sorted(missing, key=lambda e: e.modified):
            due.add(entry)
        with self._state:
            for path in (*self._due, *self._gone):
                engine.vectors.remove(path)
            due.extend(self._due)
            self._due, self._gone = due, gone | self._gone
            self.engine, self._before_ready = engine, None
            self._state.notify_all()
        self._tell(at_once=True)

    def _await_catalog(self) -> None:
        """Wait for the indexer. Half a catalog makes cards look deleted, or renamed ones new."""
        while True:
            self._raise_if_stopped()
            with suppress(CardkeepError):
                if self._vault.indexer.wait_until_current(_REPORT_SECONDS):
                    return
            self._stopped.wait(_REPORT_SECONDS)

    def _on_entry_replaced(self, change: tuple[Entry | None, Entry | None]) -> None:
        old, new = (entry if is_embeddable(entry) else None for entry in change)
        if (old and old.version) == (new and new.version):
            return
        with self._state:
            if not self.status.is_busy:
                soon = time.monotonic() + _CHANGE_SECONDS
                self._worth_waiting_until = max(self._worth_waiting_until, soon)
            if old:
                self._due.discard(old.path)
                self._gone[old.path] = old.version
                if engine := self.engine:
                    engine.vectors.remove(old.path)
            if new:
                self._gone.pop(new.path, None)
                self._due.add(new)
            self._state.notify_all()

    def _drop_gone(self) -> None:
        with self._state:
            gone, self._gone = self._gone, {}
            due = list(self._due) if gone else []
        if gone:
            left = {version: path for path, version in gone.items()}
            entries = filter(None, map(self._vault.catalog.get, due))
            moves = [(left.pop(e.version), e.path) for e in entries if e.version in left]
            with self._storing:
                self._raise_if_stopped()
                self._store.move(moves)
                self._store.remove(gone)

    def _embed(self, engine: "Engine", path: str) -> None:
        if not (found := read_card(self._vault, path)):
            self._vault.indexer.mark_dirty([path])
            return
        version, document = found
        with self._storing:
            self._raise_if_stopped()
            earlier = self._store.get(path)
        card = engine.embed(document, version, earlier, self._raise_if_stopped)
        with self._storing:
            with self._state:
                self._raise_if_stopped()
                entry = self._vault.catalog.get(path)
                if not is_embeddable(entry) or entry.version != version:
                    return
                engine.put(card)
            self._store.put([card])

    def _raise_if_stopped(self) -> None:
        if self._stopped.is_set():
            raise _Stopped

    def _show(self, status: SemanticStatus) -> None:
        self._raise_if_stopped()
        before, self._before_ready = self.status, status
        self._tell(at_once=status.stage != before.stage or not before.total)

    def _fail(self, problem: Message) -> None:
        log.warning("Search by meaning has stopped. %s", problem)
        with self._state:
            self._before_ready = SemanticStatus("failed", problem=problem)
            self.failed_at = time.monotonic()
            self._state.notify_all()
        self._tell(at_once=True)

    def _tell(self, *, at_once: bool) -> None:
        if at_once or time.monotonic() - self._reported_at > _REPORT_SECONDS:
            self._reported_at = time.monotonic()
            self._report()
