"""The kinds of approval that sync asks for: a held file, and a pull that deletes much."""

from msgspec.structs import replace

from cardkeep.core.access import Access
from cardkeep.core.approvals import Approval, ApprovalKind
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.requests import Decide
from cardkeep.core.sync_status import PULL, PUSH
from cardkeep.sync.deletions import HeldPull
from cardkeep.sync.holds import Holds
from cardkeep.sync.syncer import Syncer


def _allow_push(access: Access, request: Approval, answer: Decide) -> str:
    vault = access.vault
    vault.service(Holds).answer(request, allow=True)
    if vault.approvals.can_ask and vault.sync_status.state != "off":
        vault.service(Syncer).sync_now()
    return "allowed"


def _answer_pull(vault: OpenVault, *, allow: bool) -> None:
    replace(HeldPull.of(vault), answer="delete" if allow else "keep").save(vault)
    vault.service(Syncer).resume()


def _allow_pull(access: Access, request: Approval, answer: Decide) -> str:
    _answer_pull(access.vault, allow=True)
    return "allowed"


def _effect_of_pull(vault: OpenVault, request: Approval) -> str:
    heading = "The next sync deletes these if you allow it, and else restores them everywhere:"
    return "\n".join((heading, *HeldPull.of(vault).notes))


_PUSH = ApprovalKind(
    has_lapsed=lambda vault, request: vault.service(Holds).has_lapsed(request),
    subject=lambda request: request.version,
    allow=_allow_push,
    decline=lambda vault, request: vault.service(Holds).answer(request, allow=False),
)
_PULL = ApprovalKind(
    has_lapsed=lambda vault, request: not HeldPull.of(vault).awaits(request),
    subject=lambda request: request.version,
    allow=_allow_pull,
    decline=lambda vault, request: _answer_pull(vault, allow=False),
    effect=_effect_of_pull,
)
SYNC_APPROVALS = {PUSH: _PUSH, PULL: _PULL}
