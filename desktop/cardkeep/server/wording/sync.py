"""The state, result and preview of sync."""

from cardkeep.core.sync_status import SyncStatus
from cardkeep.server.wording.lines import Lines, lines_of, listed, local_time
from cardkeep.sync.results import SyncPreview, SyncResult

_REPOSITORIES = "Not synced, as they are git repositories of their own"
_KEPT = "Kept on this machine, as credential notes or with a private note"


@lines_of.register
def _sync(sync: SyncStatus, for_agent: bool) -> Lines:
    last = sync.last_pass if for_agent or not sync.last_pass else local_time(sync.last_pass)
    when = f"last pass {last}, {sync.ahead} ahead, {sync.behind} behind"
    detail = "" if sync.state == "off" else f"; {when if sync.last_pass else 'no pass yet'}"
    yield f"Sync: {sync.state}{detail}. {sync.error or ''}".strip()


@lines_of.register
def _synced(done: SyncResult, for_agent: bool) -> Lines:
    if done.would_delete:
        count = len(done.would_delete)
        yield listed(f"Not synced: the pull would delete {count} notes", done.would_delete)
        yield "Answer with cardkeep approvals, and then sync again."
    else:
        yield f"Synced. Commits sent: {done.sent}. Files received: {len(done.received)}."
    if done.lifted_guards:
        yield listed("Another machine has lifted the guard of", done.lifted_guards)
        yield "It holds here until you answer with cardkeep approvals."
    yield listed("Guards that do not travel, as git ignores their markers", done.ignored_markers)
    yield listed("Conflict copies", done.conflicts)
    if done.returned:
        yield listed("Deleted on one machine, and back because another edited them", done.returned)
        yield "Read them, and then delete or keep them with cardkeep approvals."
    yield listed("Held back, as they seem to hold a secret", done.held)
    yield listed("Held back, as git ignored or encrypted them until now", done.uncovered)
    if done.held or done.uncovered:
        yield "Answer with cardkeep approvals. If you have declined, sync --ask-again asks anew."
    yield listed("Changed only on this machine, as git ignores them here", done.ignored)
    yield listed(_KEPT, done.kept_back)
    yield listed(_REPOSITORIES, done.repositories)
    yield listed("Too large to sync", done.too_large)
    yield listed("Could not be read", done.unreadable)


@lines_of.register
def _sync_preview(preview: SyncPreview, for_agent: bool) -> Lines:
    yield f"Branch {preview.branch} of {preview.url}. Commits not yet pushed: {preview.commits}."
    yield listed("Would push", preview.files)
    yield listed("Seem to hold secrets, and would wait for your answer", preview.held)
    others = [path for path in preview.with_secrets if path not in preview.held]
    yield listed("Seem to hold secrets, but would not wait", others)
    yield listed(_REPOSITORIES, preview.repositories)
    yield listed("Credential notes already tracked", preview.tracked_credentials)
    yield listed(_KEPT, preview.kept_back)
    yield listed("Too large to sync", preview.too_large)
