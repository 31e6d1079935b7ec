"""The kinds of request that wait for the person: when each lapses, and what allowing it does."""

import os

from cardkeep.core.access import Access
from cardkeep.core.actor import Actor
from cardkeep.core.approvals import Approval, ApprovalKind, Proposal
from cardkeep.core.changes import writing
from cardkeep.core.edits import write_card
from cardkeep.core.guards import FOLDER
from cardkeep.core.images import import_allowed
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.requests import Decide
from cardkeep.core.rewrites import REWRITE, proposed_notes
from cardkeep.core.travelling_guards import LOOSENING, Guard
from cardkeep.errors import CardkeepError
from cardkeep.notes.text import version_of
from cardkeep.operations.forget import PERMANENT, discard

_ALLOWED = "allowed"


def _card_has_changed(vault: OpenVault, request: Approval) -> bool:
    if not request.version:
        return False
    vault.folder.identity()  # Raises: requests do not lapse because the vault is away.
    try:
        return version_of(vault.folder.read(request.path).data) != request.version
    except CardkeepError:
        return True


def _project_is_trusted(vault: OpenVault, request: Approval) -> bool:
    """The person may have added the project to the settings instead of answering."""
    return request.path in map(os.path.realpath, vault.settings().trusted_projects)


def _forget(access: Access, request: Approval, answer: Decide) -> str:
    permanent = request.detail == PERMANENT and not answer.only_trash
    state, _ = discard(access, request.path, request.version, permanent)
    return state


def _copy_image(access: Access, request: Approval, answer: Decide) -> str:
    import_allowed(access, request.path, request.detail)
    return _ALLOWED


def _trust_project(access: Access, request: Approval, answer: Decide) -> str:
    trusted = dict.fromkeys([*access.settings.trusted_projects, request.path])
    access.vault.settings_file.update(trusted_projects=tuple(trusted))
    return _ALLOWED


def _rewrite_has_lapsed(vault: OpenVault, request: Approval) -> bool:
    """A waiting edit outlasts other changes to its note. A refusal of one does not."""
    if request.state != "pending" or not request.proposal:
        return _card_has_changed(vault, request)
    vault.folder.identity()
    return not all(vault.folder.holds(text.path) for text in request.proposal.texts)


@writing
def _rewrite(access: Access, request: Approval, answer: Decide) -> str:
    proposal = request.proposal or Proposal()
    asker = Access(access.vault, Actor(request.client, request.client_key))
    (old, new), *others = proposed_notes(access, proposal)
    write_card(
        access,
        old,
        new,
        action=REWRITE,
        text=proposal.text,
        appended=proposal.appended,
        title="" if proposal.title == old.title else proposal.title,
        kind=proposal.kind,
        asker=asker,
        others=others,
    )
    return _ALLOWED


def _open_folder(access: Access, request: Approval, answer: Decide) -> str:
    access.vault.guards.answer(request.detail, request.path, keep=False)
    return _ALLOWED


def _guard(request: Approval) -> Guard:
    return Guard(request.detail, request.path)


def _lift_guard(access: Access, request: Approval, answer: Decide) -> str:
    access.vault.guards.answer_loosening(_guard(request), keep=False)
    return _ALLOWED


APPROVAL_KINDS = {
    LOOSENING: ApprovalKind(
        has_lapsed=lambda vault, request: _guard(request) not in vault.guards.lifted_elsewhere(),
        subject=_guard,
        allow=_lift_guard,
        decline=lambda vault, request: vault.guards.answer_loosening(_guard(request), keep=True),
        effect=lambda vault, request: (
            f"Another machine has taken {request.path} out of {request.detail}. Allowing does so "
            "here too; denying puts it back on every machine."
        ),
    ),
    FOLDER: ApprovalKind(
        has_lapsed=lambda vault, request: not vault.guards.hold_on(request.detail, request.path),
        subject=lambda request: (request.path, request.detail),
        allow=_open_folder,
        decline=lambda vault, request: vault.guards.answer(request.detail, request.path, keep=True),
    ),
    REWRITE: ApprovalKind(
        has_lapsed=_rewrite_has_lapsed,
        subject=lambda r: (r.path, r.version, r.proposal and r.proposal.digest),
        allow=_rewrite,
    ),
    "forget": ApprovalKind(
        has_lapsed=_card_has_changed,
        subject=lambda request: (request.path, request.version),
        allow=_forget,
    ),
    "credentials": ApprovalKind(
        has_lapsed=_card_has_changed,
        subject=lambda request: (request.path, request.version, request.client_key),
        allow=lambda access, request, answer: _ALLOWED,
        is_grant=True,
    ),
    "image": ApprovalKind(
        has_lapsed=_card_has_changed,
        subject=lambda request: (request.path, request.version, request.detail),
        allow=_copy_image,
    ),
    "project": ApprovalKind(
        has_lapsed=_project_is_trusted,
        subject=lambda request: request.path,
        allow=_trust_project,
    ),
}
