"""How syncing stands, for the window, the tray and the health report."""

from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from cardkeep.errors import Message
from cardkeep.system.state_file import StateFile

if TYPE_CHECKING:
    from cardkeep.core.open_vault import OpenVault

PULL, PUSH = "pull", "push"
"""The kinds of approval for deletions that would arrive, and for a file that would leave."""
ASKING = "asking"
"""The state while a pull waits for the person."""

_HARMLESS_FACTS = ("url", "command", "work", "version", "count")


class SyncStatus(msgspec.Struct, frozen=True):
    """The state of sync, and how its last run went."""

    state: str = "off"
    """off, waiting, syncing, ok, asking, or the `state` of a failure in `sync.git.failures`."""
    last_pass: str = ""
    ahead: int = 0
    behind: int = 0
    error: Message | None = None

    def for_agents(self) -> "SyncStatus":
        """A copy without file names and git's own words, which may reveal what is hidden."""
        if not self.error:
            return self
        facts = {name: _for_agents(name, fact) for name, fact in self.error.facts.items()}
        return msgspec.structs.replace(self, error=Message(self.error.template, facts))


def _for_agents(name: str, fact: str | int) -> str | int:
    if name in _HARMLESS_FACTS:
        return fact
    return "details are in Cardkeep" if name == "reason" else "a file"


def sync_notices(vault: "OpenVault") -> list[Message]:
    """What keeps the vault from being the same on every machine, in words that agents may see."""
    status, notices = vault.sync_status, []
    if vault.approvals.has_waiting(PULL):
        notices.append(
            Message.of(
                "Sync waits, because a pull would delete many notes. Answer in the Inbox, or "
                "with cardkeep approvals."
            )
        )
    elif status.error and status.state not in ("off", ASKING):
        notices.append(
            Message.of(
                "Sync is not working, so this vault may differ from its other copies. Sync in "
                "Settings and cardkeep doctor say why."
            )
        )
    if vault.approvals.has_waiting(PUSH):
        notices.append(
            Message.of(
                "Sync holds back files that seem to contain a secret, or that git ignored until "
                "now. Answer in the Inbox, or with cardkeep approvals."
            )
        )
    return notices


def status_file(store_folder: Path) -> StateFile[SyncStatus]:
    """The outcome of a vault's last run."""
    return StateFile(store_folder / "sync-status.json", SyncStatus, is_cache=True)
