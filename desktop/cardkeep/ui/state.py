"""What the window knows of the running core, and its summary in words."""

from dataclasses import dataclass, field
from datetime import datetime

from cardkeep.core.approvals import Approval
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.sync_status import ASKING, SyncStatus
from cardkeep.curation.reviewing import Outstanding
from cardkeep.errors import Message
from cardkeep.settings import Settings
from cardkeep.sync.git.failures import Unconfirmed
from cardkeep.sync.results import SyncResult
from cardkeep.ui.words import clock, counted, tr


@dataclass(frozen=True)
class State:
    """A snapshot of the core, as the window shows it."""

    settings: Settings = field(default_factory=Settings)
    vault: str = ""
    open_vault: OpenVault | None = None
    vault_error: Message | None = None
    """Why the vault cannot be shown."""
    bad_settings: Message | None = None
    waiting: tuple[Approval, ...] = ()
    indexing: tuple[int, int] | None = None
    """Files done and due; both 0 while they are being counted."""
    url: str = ""
    token: str = ""
    notice: Message | None = None
    known: bool = False
    """False until the core has been asked for the first time."""
    sync: SyncStatus = field(default_factory=SyncStatus)
    synced: SyncResult = field(default_factory=SyncResult)
    """What the last sync run found."""
    sync_notices: tuple[Message, ...] = ()
    vault_notices: tuple[Message, ...] = ()
    outstanding: Outstanding = field(default_factory=Outstanding)
    last_call: tuple[str, float] | None = None
    """The agent that called last, and when."""

    def shows(self, root: str) -> bool:
        """Whether the vault in that folder is the one on show."""
        return bool(self.open_vault and str(self.open_vault.folder.root) == root)

    @property
    def needs(self) -> int:
        """How many things wait for a decision."""
        left = self.outstanding
        return len(self.waiting) + len(left.conflicts) + len(left.lost_folders)

    @property
    def inbox_count(self) -> int:
        return self.needs + self.outstanding.changes

    @property
    def syncs(self) -> bool:
        return self.settings.sync_enabled and self.sync.state != "off"

    @property
    def sync_problem(self) -> Message | None:
        return self.sync.error if self.syncs else None

    @property
    def is_ready(self) -> bool:
        paused = self.settings.writes_paused
        return not (self.vault_error or self.indexing or paused or self.sync_problem)

    def sync_summary(self) -> str:
        if self.sync.state == "syncing":
            return tr("Syncing…")
        if self.sync_problem:
            return self._sync_trouble()
        if count := len(self.outstanding.conflicts):
            return counted("{count} sync conflict", "{count} sync conflicts", count)
        if not self.syncs:
            return tr("Sync is off")
        return tr("Synced") if self.sync.last_pass else tr("Not synced yet")

    def _sync_trouble(self) -> str:
        waits = self.sync.state in (ASKING, Unconfirmed.state)
        return tr("Sync waits for you") if waits else tr("The last sync failed")

    def sync_details(self) -> list[str]:
        if not self.sync.last_pass:
            return []
        when = clock(datetime.fromisoformat(self.sync.last_pass).timestamp())
        return [
            tr("Last tried {time}", time=when) if self.sync.error else when,
            counted("{count} commit to push", "{count} commits to push", self.sync.ahead),
            counted("{count} commit to pull", "{count} commits to pull", self.sync.behind),
        ]

    def summary(self) -> str:
        if self.vault_error:
            return tr("No vault is open")
        if self.indexing and self.indexing[1]:
            return tr("Indexing {done} of {due}", done=self.indexing[0], due=self.indexing[1])
        if self.indexing:
            return tr("Reading the vault…")
        if self.settings.writes_paused:
            return tr("Agents' writes are paused")
        if self.sync_problem:
            return self._sync_trouble()
        return tr("Ready for agents") if self.url or self.notice else tr("Starting…")
