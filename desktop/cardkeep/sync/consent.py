"""The person's consent to sync in the background, which belongs to one vault and one remote."""

from typing import TYPE_CHECKING

import msgspec

from cardkeep.core.open_vault import OpenVault
from cardkeep.core.store import VaultStore
from cardkeep.core.sync_status import status_file
from cardkeep.sync.git.failures import Unconfirmed
from cardkeep.system.state_file import StateFile

if TYPE_CHECKING:
    from cardkeep.sync.git.remote import Remote


class _Consent(msgspec.Struct, frozen=True):
    """The content of a store's `sync-consent.json`."""

    store: str = ""
    """The id of the store, so that a copy of the vault has no consent. Empty if none was given."""
    addresses: tuple[str, ...] = ()
    """The remote's. Empty until sync has found a remote."""


def give_consent(store: VaultStore, remote: "Remote") -> None:
    file, consent = _file(store), _Consent(store.id, remote.addresses)
    if file.load() != consent:
        file.save(consent)


def settle_consent(vault: OpenVault) -> None:
    """Decide, once, whether `sync_enabled` was meant for this vault.

    It was if no vault has been synced yet, or if a release that stored no consent synced this one.
    """
    if not (file := _file(vault.store)).path.exists():
        meant = _was_synced(vault.store) or not any(map(_was_synced, vault.other_stores()))
        file.save(_Consent(vault.store.id if meant else ""))


def require_consent(store: VaultStore, remote: "Remote") -> None:
    """Raise unless the person has agreed to sync this vault with this remote."""
    consent = _file(store).load() or _Consent()
    if consent.store != store.id:
        raise Unconfirmed(
            "Sync was turned on for another vault. To sync this one with {url}, choose Review in "
            "Settings, or run cardkeep sync --preview and then cardkeep sync.",
            url=remote.url,
        )
    if consent.addresses != remote.addresses if consent.addresses else remote.has_changed():
        raise Unconfirmed(
            "The vault's remote has changed. To sync with {url}, choose Review in Settings, "
            "or run cardkeep sync --preview and then cardkeep sync.",
            url=remote.url,
        )


def _was_synced(store: VaultStore) -> bool:
    return _file(store).path.exists() or status_file(store.data).path.exists()


def _file(store: VaultStore) -> StateFile[_Consent]:
    return StateFile(store.data / "sync-consent.json", _Consent)
