"""The kinds of approval that sync asks for: a held file, and a pull that deletes much."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from cardkeep.core.access import Access
from cardkeep.core.approvals import Approval, ApprovalKind
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.requests import Decide
from cardkeep.core.sync_status import PULL, PUSH
from cardkeep.sync.syncer import Syncer

# Every vault has these kinds, but few have such a request, so what they need is imported late.
if TYPE_CHECKING:
    from cardkeep.sync.deletions import HeldPull
    from cardkeep.sync.holds import Holds


def _holds(vault: OpenVault) -> "Holds":
    from cardkeep.sync.holds import Holds

    return vault.service(Holds)


def _held_pull(vault: OpenVault) -> "HeldPull":
    from cardkeep.sync.deletions import HeldPull

    return HeldPull.of(vault)


def _allow_push(access: Access, request: Approval, answer: Decide) -> str:
    vault = access.vault
    _holds(vault).answer(request, allow=True)
    if vault.approvals.can_ask and vault.sync_status.state != "off":
        vault.service(Syncer).sync_now()
    return "allowed"


def _answer_pull(vault: OpenVault, *, allow: bool) -> None:
    replace(_held_pull(vault), answer="delete" if allow else "keep").save(vault)
    vault.service(Syncer).resume()


def _allow_pull(access: Access, request: Approval, answer: Decide) -> str:
    _answer_pull(access.vault, allow=True)
    return "allowed"


def _effect_of_pull(vault: OpenVault, request: Approval) -> str:
    heading = "The next sync deletes these if you allow it, and else restores them everywhere:"
    return "\n".join((heading, *_held_pull(vault).notes))


_PUSH = ApprovalKind(
    has_lapsed=lambda vault, request: _holds(vault).has_lapsed(request),
    subject=lambda request: request.version,
    allow=_allow_push,
    decline=lambda vault, request: _holds(vault).answer(request, allow=False),
)
_PULL = ApprovalKind(
    has_lapsed=lambda vault, request: not _held_pull(vault).awaits(request),
    subject=lambda request: request.version,
    allow=_allow_pull,
    decline=lambda vault, request: _answer_pull(vault, allow=False),
    effect=_effect_of_pull,
)
SYNC_APPROVALS = {PUSH: _PUSH, PULL: _PULL}
