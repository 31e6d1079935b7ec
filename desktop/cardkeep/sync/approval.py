"""The kind of approval that sync asks for a held file."""

from cardkeep.core.access import Access
from cardkeep.core.approvals import Approval, ApprovalKind
from cardkeep.core.requests import Decide
from cardkeep.sync.holds import Holds
from cardkeep.sync.syncer import Syncer


def _allow(access: Access, request: Approval, answer: Decide) -> str:
    vault = access.vault
    vault.service(Holds).answer(request, allow=True)
    if vault.approvals.can_ask and vault.sync_status.state != "off":
        vault.service(Syncer).sync_now()
    return "allowed"


PUSH_APPROVAL = ApprovalKind(
    has_lapsed=lambda vault, request: vault.service(Holds).has_lapsed(request),
    subject=lambda request: request.version,
    allow=_allow,
    decline=lambda vault, request: vault.service(Holds).answer(request, allow=False),
)
