"""Opening a home with every feature in place."""

from cardkeep.context.folders import VaultContext
from cardkeep.conversations.service import Conversations, SavedCards
from cardkeep.core.allowed_secrets import AllowedSecrets
from cardkeep.core.dismissals import Dismissals
from cardkeep.core.hand_moves import HandMoves
from cardkeep.core.inbox import Inbox
from cardkeep.core.indexed_layout.renewal import Renewal
from cardkeep.core.open_vault import Features
from cardkeep.core.recording import Recorder
from cardkeep.core.vault_manager import VaultManager
from cardkeep.curation.drafts import Drafts
from cardkeep.operations.approval_kinds import APPROVAL_KINDS
from cardkeep.semantic.service import SemanticSearch
from cardkeep.sync.approval import SYNC_APPROVALS
from cardkeep.sync.syncer import Syncer
from cardkeep.system.home import Home

EAGER_SERVICES = (
    Renewal,
    HandMoves,
    AllowedSecrets,
    Dismissals,
    Drafts,
    Inbox,
    Recorder,
    SavedCards,
    SemanticSearch,
    Syncer,
    VaultContext,
)
"""Started when a vault opens. Each runs background work, must see the vault before its first
change, or stores card text that an erasure must remove."""


def open_home(
    home: Home | None = None, vault: str = "", *, default: str = "", watch: bool = True
) -> VaultManager:
    """Become the owner of a home, by default the user's, until the manager is closed.

    Raises `AlreadyOwned` while the app or another program has it.
    """
    features = Features(EAGER_SERVICES, APPROVAL_KINDS | SYNC_APPROVALS, (Conversations,))
    home = home or Home.from_environment()
    return VaultManager(home, features, vault, default=default, watch=watch)
