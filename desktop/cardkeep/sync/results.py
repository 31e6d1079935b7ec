"""What a sync and its preview report. A server imports this at its start, so it is light."""

import msgspec


class SyncResult(msgspec.Struct):
    """What a sync run has done and found, as far as it got."""

    ahead: int = 0
    behind: int = 0
    sent: int = 0
    """The number of commits pushed."""
    received: list[str] = []
    conflicts: list[str] = []
    """The conflict copies that the run made or brought."""
    returned: list[str] = []
    """Notes that one machine deleted, and that are back because another edited them."""
    would_delete: list[str] = []
    """The notes that a pull would delete, if it waits for the person."""
    lifted_guards: list[str] = []
    """The folders whose guard another machine has lifted, and that wait for the person here."""
    ignored_markers: list[str] = []
    """The markers of guards that cannot travel, because git ignores them."""
    kept_back: list[str] = []
    """Credential notes, and other files that stay on this machine for a private note's sake."""
    ignored: list[str] = []
    """Files that git tracks or would add, whose changes stay because of an ignore rule."""
    uncovered: list[str] = []
    """Files that wait for the person because git has ignored or encrypted them until now."""
    held: list[str] = []
    """Files whose changes stay because they newly seem to hold a secret."""
    repositories: list[str] = []
    """Folders that are git repositories of their own, whose files do not sync."""
    too_large: list[str] = []
    unreadable: list[str] = []
    """Files that are closed to us, or that a program is still writing."""
    tracked_credentials: list[str] = []


class SyncPreview(msgspec.Struct, frozen=True):
    """What a sync would push, and what it would keep back."""

    remote: str
    url: str
    branch: str
    commits: int
    """Those that the remote lacked at the last fetch. They may reach beyond the vault."""
    files: list[str]
    """What would be pushed: the vault's files in those commits, and edits not yet committed."""
    with_secrets: list[str]
    """Ordinary files that seem to hold a secret, whether held, encrypted or sent before."""
    held: list[str]
    """Those of them that would wait for the person's answer."""
    tracked_credentials: list[str]
    kept_back: list[str]
    too_large: list[str]
    repositories: list[str]
