"""The preview of a first sync, and the person's answer to it."""

import os
from typing import NamedTuple

from cardkeep.core.access import Access
from cardkeep.core.changes import wait_for_complete_index
from cardkeep.errors import Invalid
from cardkeep.sync.consent import give_consent
from cardkeep.sync.git.remote import Remote
from cardkeep.sync.git.repository import Repository
from cardkeep.sync.holds import Held, Holds
from cardkeep.sync.operation import preview
from cardkeep.sync.results import SyncPreview
from cardkeep.sync.syncer import Syncer


class FirstSync(NamedTuple):
    """What turning sync on would push, the findings in the held files, and the commits' author."""

    preview: SyncPreview
    held: list[Held]
    author: str


def require_main_vault(access: Access) -> None:
    """Refuse any vault but the one in the settings, to which alone the sync setting applies."""
    root, chosen = str(access.folder.root), access.settings.vault
    if os.path.realpath(chosen or root) != root:
        raise Invalid(
            "Sync is for the vault in the settings, {path}. Start Cardkeep without --vault.",
            path=chosen,
        )


def first_sync(access: Access) -> FirstSync:
    require_main_vault(access)
    wait_for_complete_index(access)  # A partial index would miss notes that hold secrets.
    return FirstSync(*preview(access), _repository(access).author())


def _repository(access: Access) -> Repository:
    return Repository.around(access.folder.root, access.vault.service(Syncer).stop)


def answer_preview(access: Access, url: str, held: list[Held], allow: bool) -> None:
    """Agree to sync with the remote that a preview showed, and answer for its held files."""
    repository = _repository(access)
    if (remote := Remote.of(repository, repository.branch())).url != url:
        raise Invalid("The remote has changed since this preview. Close it, and look again.")
    give_consent(access.vault.store, remote)
    access.vault.service(Holds).answer_ahead(url, held, allow)
