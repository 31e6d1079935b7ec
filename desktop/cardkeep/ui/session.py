"""The window's only way to call the core, and to hear of its changes."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from operator import itemgetter
from typing import Any, Protocol, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from cardkeep.clients.last_seen import last_seen
from cardkeep.conversations.service import Conversations
from cardkeep.core.access import Access
from cardkeep.core.actor import PERSON
from cardkeep.core.approvals import Approval
from cardkeep.core.call import with_access
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.sync_status import SyncStatus, sync_notices
from cardkeep.core.vault_manager import VaultManager
from cardkeep.curation.drafts import Drafts
from cardkeep.curation.reviewing import Outstanding, outstanding
from cardkeep.errors import CardkeepError, Message, NoVault
from cardkeep.semantic.service import SemanticSearch
from cardkeep.semantic.status import SemanticStatus
from cardkeep.settings import Settings
from cardkeep.sync.results import SyncResult
from cardkeep.sync.syncer import Syncer
from cardkeep.system import signals
from cardkeep.ui.jobs import Job, Jobs, Lane
from cardkeep.ui.state import State
from cardkeep.ui.words import say, tr

T = TypeVar("T")
Failed = Callable[[CardkeepError], object]

_PULSE_MS = 1000
_DEBOUNCE_MS = 150
_DEBOUNCE_WHILE_INDEXING_MS = 1000
_PATIENCE_SECONDS = 0.25


class ServerHandle(Protocol):
    """What the window needs of the running server."""

    url: str
    token: str
    notice: Message | None
    changed: signals.Signal[None]
    show_requested: signals.Signal[None]

    def start(self) -> None: ...

    def reset_token(self) -> None: ...


class Session(QObject):
    """The window's connection to the core: it runs calls off the Qt thread, and signals changes."""

    changed = Signal(State, State)
    """The old and the new state."""
    meaning_changed = Signal()
    """Separate from `changed`, which would make pages refresh several times a second."""
    conversations_changed = Signal()
    files_changed = Signal(object)
    content_changed = Signal()
    """Files, drafts or the history have changed. Several changes give one signal."""
    erased = Signal(object)
    told = Signal(str, str)
    """A text for the person, and its tone."""
    show_requested = Signal()
    card_requested = Signal(str)
    edit_requested = Signal(str)
    """As `card_requested`, with the cursor in the card's text."""
    page_requested = Signal(str)
    review_requested = Signal(object)
    _posted = Signal(object)

    def __init__(self, manager: VaultManager, server: ServerHandle, parent: QObject) -> None:
        super().__init__(parent)
        self.manager, self.server = manager, server
        self.jobs = Jobs(self)
        self.state = State(manager.settings_file.current, manager.main_folder)
        self.meaning = SemanticStatus("off")
        self._posted.connect(self._run_posted, Qt.ConnectionType.QueuedConnection)
        self._debounce = QTimer(self, singleShot=True)
        self._debounce.timeout.connect(self.content_changed)
        self._debounce.timeout.connect(self.check)
        self._pulse = QTimer(self, interval=_PULSE_MS)
        self._pulse.timeout.connect(self.check)
        self._pulse.timeout.connect(self._check_meaning)  # Its signal is throttled.
        self._watched: list[Callable[[], None]] = []
        conversations = manager.services.get(Conversations)
        self._heard = [
            self._hear(manager.settings_file.changed, lambda _: self.check()),
            self._hear(conversations.changed, lambda _: self.conversations_changed.emit()),
            self._hear(server.changed, lambda _: self.check()),
            self._hear(server.show_requested, lambda _: self.show_requested.emit()),
        ]

    def start(self) -> None:
        self.manager.start_asking()
        self.run(self, self.manager.start, lane="state")
        self.server.start()
        self.check()
        self._pulse.start()

    def close(self) -> None:
        self._pulse.stop()
        self._debounce.stop()
        self.jobs.close()
        for disconnect in self._heard:
            disconnect()
        self._watch(None)
        self.manager.stop_asking()

    def run(
        self,
        owner: QObject,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        *,
        lane: Lane = "read",
        key: str = "",
    ) -> None:
        """Do `work` on another thread. A refusal goes to `failed`, or else is shown."""
        self.jobs.start(Job(owner, work, then, failed or self.show_error, lane, key))

    def read(
        self,
        owner: QObject,
        work: Callable[[Access], T],
        then: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        *,
        lane: Lane = "read",
        key: str = "",
        vault: str = "",
    ) -> None:
        """Ask a vault, by default the one on show, without waiting for its first indexing."""
        if vault and not self.state.shows(vault):
            self.run(
                owner,
                lambda: with_access(self.manager.open(vault), PERSON, work),
                then,
                failed,
                lane=lane,
                key=key,
            )
            return
        if not (open_vault := self.state.open_vault):
            if lane == "write":
                (failed or self.show_error)(NoVault("No vault is open"))
            return
        patience = 0 if self.state.indexing else _PATIENCE_SECONDS

        def deliver(result: T) -> None:
            if then and open_vault is self.state.open_vault:
                then(result)

        def refused(error: CardkeepError) -> None:
            if isinstance(error, NoVault) and lane != "write":
                self.check()  # The window then says so in place of the page.
            else:
                (failed or self.show_error)(error)

        asked = partial(with_access, open_vault, PERSON, work, patience)
        self.run(owner, asked, deliver, refused, lane=lane, key=key)

    def write(
        self,
        owner: QObject,
        work: Callable[[Access], T],
        then: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        self.read(owner, work, then, failed, lane="write")

    def configure(
        self,
        owner: QObject,
        changes: dict[str, Any],
        then: Callable[[Settings], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        def update() -> Settings:
            shown = None if "vault" in changes else self.state.open_vault
            settings = (shown or self.manager).settings_file.update(**changes)
            if "vault" in changes:
                self.manager.override = ""  # Choosing a vault here outranks --vault.
            return settings

        self.run(owner, update, then, failed, lane="state")
        self.check()

    def sync_now(self) -> None:
        if self.state.syncs and (open_vault := self.state.open_vault):
            self.run(self, lambda: open_vault.service(Syncer).sync_now(), lane="state")

    def show_error(self, error: CardkeepError) -> None:
        self.told.emit(say(error.message), "error")

    def tell(self, text: str) -> None:
        self.told.emit(text, "info")

    def copy(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.tell(tr("Copied."))

    def check(self) -> None:
        self.run(self, self._read_state, self._adopt, lane="state", key="look")

    def schedule_refresh(self) -> None:
        if not self._debounce.isActive():
            self._debounce.start(
                _DEBOUNCE_WHILE_INDEXING_MS if self.state.indexing else _DEBOUNCE_MS
            )

    def _read_state(self) -> State:
        manager, server = self.manager, self.server
        settings, problem = manager.settings_file.current, manager.settings_file.problem
        open_vault, vault_error, indexing = None, None, None
        waiting: tuple[Approval, ...] = ()
        with suppress(CardkeepError):  # Opening the vault meets the same trouble.
            waiting = tuple(manager.pending_approvals())
        sync: tuple[SyncStatus, SyncResult, tuple[Message, ...]] = SyncStatus(), SyncResult(), ()
        notices: tuple[Message, ...] = ()
        left = Outstanding()
        try:
            open_vault = manager.open()
            if not open_vault.indexer.wait_until_current(0.05):
                done, due = open_vault.indexer.progress
                first = open_vault is not self.state.open_vault or self.state.indexing
                indexing = (done, due) if done < due else (0, 0) if first else None
            settings = open_vault.settings_file.require()
            notices = tuple(open_vault.notices())
            left = outstanding(open_vault)
            syncer = open_vault.service(Syncer)
            sync = syncer.status, syncer.result, tuple(sync_notices(open_vault))
        except CardkeepError as error:
            vault_error = error.message
        bad = problem.message if problem else None
        endpoint = server.url, server.token, server.notice
        vault = manager.main_folder, open_vault, vault_error
        rest = notices, left, max(last_seen(manager.home).items(), key=itemgetter(1), default=None)
        return State(settings, *vault, bad, waiting, indexing, *endpoint, True, *sync, *rest)

    def _adopt(self, new: State) -> None:
        old, self.state = self.state, new
        if new.open_vault is not old.open_vault:
            self._watch(new.open_vault)
        if new != old:
            self.changed.emit(old, new)
        if (old.open_vault, old.vault_error, old.indexing) != (
            new.open_vault,
            new.vault_error,
            new.indexing,
        ):
            if new.indexing and old.indexing:
                self.schedule_refresh()
            else:
                self.content_changed.emit()

    def _watch(self, new: OpenVault | None) -> None:
        for disconnect in self._watched:
            disconnect()
        self._watched = []
        self._note_meaning(SemanticStatus("off"))
        if new:
            self._check_meaning()
            self._watched = [
                self._hear(new.indexer.changed, self._note_files),
                self._hear(new.indexer.progressed, lambda _: self.check()),
                self._hear(new.approvals.changed, lambda _: self.check()),
                self._hear(new.active, lambda _: self.schedule_refresh()),
                self._hear(new.service(Drafts).erased, self.erased.emit),
                self._hear(new.service(Syncer).changed, lambda _: self.check()),
                self._hear(new.service(SemanticSearch).changed, lambda _: self._check_meaning()),
            ]

    def _check_meaning(self) -> None:
        def look() -> SemanticStatus:
            open_vault = self.state.open_vault
            return (
                open_vault.service(SemanticSearch).status if open_vault else SemanticStatus("off")
            )

        self.run(self, look, self._note_meaning, lane="state", key="meaning")

    def _note_meaning(self, status: SemanticStatus) -> None:
        if status != self.meaning:
            self.meaning = status
            self.meaning_changed.emit()

    def _note_files(self, paths: list[str]) -> None:
        self.files_changed.emit(paths)
        self.schedule_refresh()
        if self.state.waiting or self.state.indexing:
            self.check()

    def _hear(self, signal: signals.Signal[T], slot: Callable[[T], object]) -> Callable[[], None]:
        """Call `slot` on the Qt thread, whichever thread emits. Returns a disconnect function."""

        def post(value: T) -> None:
            self._posted.emit(partial(slot, value))

        signal.connect(post)
        return partial(signal.disconnect, post)

    def _run_posted(self, slot: Callable[[], object]) -> None:
        if self._pulse.isActive():
            slot()
