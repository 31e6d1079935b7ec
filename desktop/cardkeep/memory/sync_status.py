"""How syncing stands, for the window, the tray and the health report."""

import msgspec

from cardkeep.errors import Message


class SyncStatus(msgspec.Struct, frozen=True):
    state: str = "off"
    last_pass: str = ""
    ahead: int = 0
    behind: int = 0
    error: Message | None = None
