"""The person's answers to what agents wait for, in whichever vault."""

import difflib
import os
from contextlib import suppress

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.actor import PERSON, Actor
from cardkeep.core.approvals import Approval, no_such_request
from cardkeep.core.call import INDEXING_PATIENCE_SECONDS, Call
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.requests import Decide, ListApprovals
from cardkeep.core.rewrites import proposed_notes
from cardkeep.errors import CardkeepError, NoVault
from cardkeep.notes.inline_data import without_data


class Waiting(msgspec.Struct, frozen=True):
    """A request that waits for the person."""

    id: str
    kind: str
    path: str
    client: str
    detail: str
    vault: str
    """The folder of the request's vault, if that is not the vault which was asked."""
    diff: str
    """For an edit or a request of sync, what allowing it would change."""


class Decided(msgspec.Struct, frozen=True):
    """A request that has been answered, and what came of it."""

    id: str
    kind: str
    path: str
    outcome: str


def list_approvals(call: Call, request: ListApprovals) -> list[Waiting]:
    own = os.path.realpath(call.vault or call.manager.main_folder)
    return [
        Waiting(
            r.id,
            r.kind,
            r.path,
            r.client,
            r.detail,
            "" if r.vault == own else r.vault,
            _diff(call, r),
        )
        for r in _pending(call)
    ]


def _diff(call: Call, request: Approval) -> str:
    if not (proposal := request.proposal):
        vault = call.manager.open(request.vault)
        effect = vault.approvals.kinds[request.kind].effect
        return effect(vault, request) if effect else ""
    lines = [f"New title: {proposal.title}"] if proposal.title else []
    lines += [f"Moves to: {proposal.kind}"] if proposal.kind else []
    try:
        for old, new in proposed_notes(Access(call.manager.open(request.vault), PERSON), proposal):
            before, after = (without_data(note.lf_text).splitlines() for note in (old, new))
            lines += difflib.unified_diff(before, after, old.path, old.path, lineterm="")
    except CardkeepError as error:
        lines.append(str(error))
    return "\n".join(lines)


def decide(call: Call, request: Decide) -> Decided:
    for approval in _pending(call):
        if approval.id == request.id.strip():
            with call.manager.pinned(approval.vault):
                return _answer(call.manager.open(approval.vault), approval.id, request)
    raise no_such_request(request.id)


def _pending(call: Call) -> list[Approval]:
    with suppress(NoVault):  # Opening it enters it in the register. The others count without it.
        call.manager.open(call.vault).guards.ask_when_indexed(INDEXING_PATIENCE_SECONDS)
    return call.manager.pending_approvals()


def _answer(vault: OpenVault, id_: str, answer: Decide) -> Decided:
    vault.indexer.wait_until_current(INDEXING_PATIENCE_SECONDS)
    with vault.writer.lock:
        approval, outcome = vault.approvals.get(id_), "declined"
        if answer.allow:
            # With the person's rights, under the name of the agent that asked.
            access = Access(vault, Actor(approval.client, is_person=True))
            outcome = vault.approvals.kinds[approval.kind].allow(access, approval, answer)
        elif decline := vault.approvals.kinds[approval.kind].decline:
            decline(vault, approval)
        vault.approvals.close(approval, outcome)
    return Decided(approval.id, approval.kind, approval.path, outcome)
