"""Past conversations as a service of a home: a thread that keeps the copy, and ways to wait."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from cardkeep.conversations.credentials import Credentials
from cardkeep.conversations.records import Conversation, store_file
from cardkeep.conversations.rules import KeepingRules
from cardkeep.core.home_services import HomeService, HomeServices
from cardkeep.core.hosts import HOSTS
from cardkeep.core.open_vault import VaultService
from cardkeep.errors import CardkeepError, IoFailure, Message, as_refusals
from cardkeep.search.index import IndexDamaged
from cardkeep.semantic.service import SemanticSearch
from cardkeep.system.allocator import release_free_memory
from cardkeep.system.signals import Signal
from cardkeep.system.waiting import holding, wait_cancellably

if TYPE_CHECKING:
    from cardkeep.conversations.keeper import Keeper

log = logging.getLogger(__name__)

_GATHER_SECONDS = 0.3
"""The pause between looks while a client keeps writing, unless a call is waiting."""
_CATALOG_SECONDS = 0.2
_RETRY_SECONDS = 30.0
_PROGRESS_SECONDS = 0.3
_SETTLE_SECONDS = 5.0
"""New limits wait so long unless a call needs them, as an editor may have saved them half typed."""


class ReadingStatus(NamedTuple):
    """How far the reading has got, and what is wrong with it."""

    done: int = 0
    total: int = 0
    """Both are 0 unless there is much to do."""
    problems: tuple[Message, ...] = ()


class Conversations(HomeService):
    """The past conversations of a home. Nothing is opened until a client is turned on."""

    def __init__(self, services: HomeServices) -> None:
        super().__init__(services)
        self.changed: Signal[None] = Signal()
        """The status or the kept conversations have changed. It is emitted on any thread."""
        self.status = ReadingStatus()
        self.is_current = False
        """Whether the last look left nothing to do."""
        self._is_stored = store_file(services.home).exists()
        self._keeper: Keeper | None = None
        self._changing = threading.RLock()
        self._state = threading.Condition()
        self._asked = self._answered = 0
        self._woken = threading.Event()
        self._urged = threading.Event()
        self._stopped = False
        self._thread: threading.Thread | None = None
        self._failed_at = -_RETRY_SECONDS
        self._limits: object = None
        self._settled_at = 0.0

    @property
    def is_on(self) -> bool:
        return bool(self.services.settings_file.current.conversations)

    @property
    def exists(self) -> bool:
        """Whether there is a copy, or one is wanted."""
        return bool(self._keeper or self._is_stored or self.is_on)

    @property
    def keeper(self) -> "Keeper | None":
        """The copy, opened on first use. None if there is none, and none is wanted."""
        if not self._keeper and self.exists:
            from cardkeep.conversations.keeper import Keeper  # It brings every client's reader.

            with self._changing:
                if not (self._keeper or self._stopped):
                    wake = self._woken.set if self.services.watches else None
                    self._keeper = Keeper(self.services.home, wake)
        return self._keeper

    @property
    def kept(self) -> dict[str, Conversation]:
        return keeper.store.conversations if (keeper := self.keeper) else {}

    def catch_up(self, seconds: float) -> bool:
        """Look at the transcripts now, and say whether all that was new was taken in in time.

        It does not wait for a long backlog.
        """
        if not self.keeper:
            return True
        wanted = self._ask()
        self._wait(lambda: self._answered >= wanted or self.status.total > 0, seconds)
        return self._answered >= wanted

    def catch_up_fully(self, show: Callable[[ReadingStatus], None]) -> None:
        """Look at the transcripts now, and show the progress until all is taken in."""
        if self.keeper:
            wanted = self._ask()
            while not self._wait(lambda: self._answered >= wanted, _PROGRESS_SECONDS):
                show(self.status)

    @contextmanager
    def changing(self) -> Iterator["Keeper | None"]:
        """The copy, for a change that does not come from a transcript."""
        try:
            with holding(self._changing, "Waiting for past conversations."):
                yield self.keeper
        finally:
            self.is_current = False
            self._wake()
            self.changed.emit(None)

    def tick(self) -> None:
        if self.exists:
            self._wake()

    def close(self) -> None:
        with self._state:
            self._stopped = True
            self._state.notify_all()
        self._woken.set()
        self._urged.set()
        if self._thread:
            self._thread.join()
        with self._changing:
            if self._keeper:
                self._keeper.close()

    def _ask(self) -> int:
        """Have the thread look at once. It has done so when `_answered` reaches the result."""
        with self._state:
            self._asked = wanted = self._asked + 1
        self._urged.set()
        self._wake()
        return wanted

    def _wait(self, is_over: Callable[[], bool], seconds: float) -> bool:
        def wait(timeout: float) -> bool:
            with self._state:
                return self._state.wait_for(lambda: self._stopped or is_over(), timeout)

        return wait_cancellably(wait, seconds, "Reading past conversations.")

    def _wake(self) -> None:
        with self._state:
            if not (self._thread or self._stopped):
                self._thread = threading.Thread(target=self._run, name="conversations", daemon=True)
                self._thread.start()
        self._woken.set()

    def _run(self) -> None:
        while self._woken.wait() and not self._stopped:
            self._woken.clear()
            self._urged.clear()
            asked = self._asked
            if asked > self._answered or time.monotonic() - self._failed_at > _RETRY_SECONDS:
                try:
                    with as_refusals():
                        self._work()
                except CardkeepError as error:
                    self._failed_at = time.monotonic()
                    self._report(ReadingStatus(problems=(error.message,)))
            with self._state:
                self._answered = asked
                self._state.notify_all()
            self._urged.wait(_GATHER_SECONDS)

    def _work(self) -> None:
        """Take steps until nothing is left. Between them, the settings and files may change."""
        if not (keeper := self.keeper):
            return
        before, most, has_met_damage = keeper.store.conversations, 0, False
        # Without a vault its credentials are unknown, and the settings may be missing too.
        while not self._stopped and self.services.vaults():
            with self._changing:
                # With unreadable settings nothing says what to keep, so nothing is erased.
                rules = KeepingRules.of(
                    self.services.settings_file.require(), keeper.calendar.today()
                )
                if not self._has_settled(rules):
                    break
                keeper.look(rules)
                most = max(most, keeper.left) if keeper.has_backlog else 0
                self._report(ReadingStatus(most and most - keeper.left, most, _problems(keeper)))
                self.is_current = not keeper.left
                if self.is_current:
                    break
                try:
                    self._step(keeper, rules)
                except IndexDamaged as error:
                    keeper.indexes.is_damaged = True
                    if has_met_damage:  # Making it again did not help, as on a full disk.
                        path, reason = str(self.services.home.cache), str(error)
                        raise IoFailure(
                            "{path} cannot be used: {reason}.", path=path, reason=reason
                        ) from error
                    has_met_damage = True
            if most:
                time.sleep(0.001)  # An erasure may be waiting for the lock.
                if not keeper.left:
                    release_free_memory()
        self._follow_model(keeper)
        if keeper.store.conversations is not before:
            self.changed.emit(None)

    def _has_settled(self, rules: KeepingRules) -> bool:
        if (limits := (rules.excluded, rules.oldest)) != self._limits:
            self._settled_at = time.monotonic() + _SETTLE_SECONDS if self._limits else 0.0
            self._limits = limits
        if self._asked > self._answered:
            self._settled_at = 0.0
        return time.monotonic() >= self._settled_at

    def _step(self, keeper: "Keeper", rules: KeepingRules) -> None:
        if keeper.has_unread and (credentials := self._credentials()):
            keeper.read_some(rules, credentials)
        if keeper.indexes.due:
            keeper.index_some()

    def _credentials(self) -> Credentials | None:
        """None while a vault is being indexed, as its credentials are not all known then."""
        vaults = self.services.vaults()
        for vault in vaults:
            with suppress(CardkeepError):  # Of a vault that is away, the last known ones count.
                if not vault.indexer.wait_until_current(_CATALOG_SECONDS):
                    return None
        return Credentials.of(vaults) if vaults else None

    def _follow_model(self, keeper: "Keeper") -> None:
        searches = [vault.service(SemanticSearch) for vault in self.services.vaults()]
        loaded = [search for search in searches if search.loaded] if self.is_on else []
        keeper.indexes.meaning.gives_way = any(search.status.is_busy for search in loaded)
        keeper.indexes.meaning.follow(loaded[0].loaded if loaded else None)

    def _report(self, status: ReadingStatus) -> None:
        if status != self.status:
            for problem in set(status.problems) - set(self.status.problems):
                log.warning("%s", problem)
            with self._state:
                self.status = status
                self._state.notify_all()
            self.changed.emit(None)


class SavedCards(VaultService):
    """Takes an erased card out of the record of which conversation saved it."""

    def erase(self, path: str) -> None:
        with suppress(CardkeepError):  # The record holds only a hash of the path.
            if keeper := self.vault.home_services.get(Conversations).keeper:
                keeper.store.forget_saves({path, path.removeprefix("_trashed/")})


def _problems(keeper: "Keeper") -> tuple[Message, ...]:
    unreadable = (
        Message.of("The transcript {path} cannot be read. Cardkeep keeps trying.", path=path)
        for path in keeper.unreadable()[:1]
    )
    return tuple(unreadable) + tuple(
        Message.of(
            "Cardkeep does not understand {count} of {client}'s transcripts, so it keeps nothing "
            "new from them. A newer Cardkeep may.",
            count=count,
            client=HOSTS[client].name,
        )
        for client, count in sorted(keeper.not_understood().items())
    )
