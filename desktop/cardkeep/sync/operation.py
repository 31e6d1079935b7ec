"""`cardkeep sync`, and the preview of what a first sync would send."""

import threading

from cardkeep.core.access import Access
from cardkeep.core.requests import Sync
from cardkeep.sync.git.remote import Remote
from cardkeep.sync.holds import Held, Holds, SecretCheck
from cardkeep.sync.outgoing import Outgoing
from cardkeep.sync.privacy import Uncovered
from cardkeep.sync.results import SyncPreview, SyncResult
from cardkeep.sync.run import SyncCheckpoint, opened, printable
from cardkeep.sync.syncer import Syncer
from cardkeep.sync.unsent import Unsent, tracked_credentials

_previewing = threading.Lock()


def sync(access: Access, request: Sync) -> SyncResult | SyncPreview:
    if request.preview:
        return preview(access)[0]
    if request.ask_again:
        access.vault.service(Holds).ask_again()
    return access.vault.service(Syncer).run_pass()


def preview(access: Access) -> tuple[SyncPreview, list[Held]]:
    """Preview a sync, without changes or network. Raises what would stop a run from starting.

    The held files come with their findings, so that the person can answer for exactly those.
    """
    vault = access.vault
    with _previewing, opened(vault, vault.service(Syncer).stop, "preview") as objects:
        repository = objects.repository
        remote = Remote.of(repository, branch := repository.branch())
        repository.author()
        ours, theirs = repository.commit_at(branch), remote.last_known()
        check, last = SecretCheck(vault, remote.url, objects.git.stop), SyncCheckpoint.of(vault)
        unsent = Unsent(vault, objects, check, ours, theirs)
        uncovered = Uncovered(vault, repository, check)
        uncovered.catch_up(last.change)
        outgoing = Outgoing(vault, objects, check, uncovered, last.credentials, last.quotes)
        files = unsent.files | {edited.path for edited, _ in outgoing.files()}
        held = unsent.held + [file for file in outgoing.held if not file.place]
        suspects = {file.path for file in held}
        waiting = [file.path for file in outgoing.held if file.place]
        noted = {e.path for e in access.catalog.entries() if e.has_secret and not e.credential}
        found = SyncPreview(
            remote=remote.name,
            url=remote.url,
            branch=remote.branch,
            commits=repository.count(ours, theirs),
            files=printable(files.union(outgoing.stale_indexes)),
            with_secrets=printable(suspects | noted),
            held=printable(suspects),
            tracked_credentials=printable(
                {*tracked_credentials(vault, objects, ours), *unsent.credentials}
            ),
            kept_back=printable([*outgoing.kept_back, *outgoing.ignored, *waiting]),
            too_large=printable(outgoing.too_large),
            repositories=printable(outgoing.repositories),
        )
        return found, held
