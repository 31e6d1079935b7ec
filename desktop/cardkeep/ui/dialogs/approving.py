"""The dialog that puts one request to the person, and the words for each kind of request."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, cast

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QBoxLayout

from cardkeep.api.operations import DECIDE
from cardkeep.core.access import Access
from cardkeep.core.approvals import GRANT_SECONDS, Approval, Proposal
from cardkeep.core.call import Call
from cardkeep.core.guards import FOLDER
from cardkeep.core.images import outside_file, read_outside
from cardkeep.core.requests import Decide
from cardkeep.core.rewrites import PINNED, RETIRES, REWRITE
from cardkeep.core.sync_status import PULL, PUSH
from cardkeep.core.travelling_guards import LOOSENING
from cardkeep.core.vault_settings import CREDENTIAL, HIDDEN
from cardkeep.curation.activity import proposal_lines
from cardkeep.curation.organising import DeletePlan, plan_delete
from cardkeep.notes.merge import Line
from cardkeep.notes.names import stem_of
from cardkeep.operations.forget import PERMANENT
from cardkeep.sync.deletions import HeldPull
from cardkeep.sync.holds import IN_A_COMMIT, UNCOVERED
from cardkeep.sync.returns import RETURNED
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.dialogs.deleting import DeletePreview
from cardkeep.ui.parts.basics import label, styled
from cardkeep.ui.parts.diff_view import DiffView
from cardkeep.ui.parts.preview import decode_image
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr, who

_GUARD_MS = 700


def wish(request: Approval) -> str:
    """A request as one sentence."""
    return _KINDS[request.kind].wish(
        request, agent=who(request.client), title=stem_of(request.path)
    )


class ApprovalDialog(Dialog):
    """The dialog in which the person answers one request.

    It may open under the person's hands, so no button has the focus or answers to Enter, and none
    takes a click at first.
    """

    def __init__(self, session: Session, request: Approval) -> None:
        super().__init__(None, wish(request), 520)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self._session, self.request = session, request
        self.preview: DeletePreview | None = None
        self.diff: DiffView | None = None
        self.has_ended = False
        self._later = self.offer(tr("Decide later"), self.reject)
        self.cancel = self.offer(tr("Decline"), partial(self._answer, False))
        self.allow = self.offer(tr("Allow"), partial(self._answer, True), "primary")
        self.cancel.setEnabled(False)
        self.allow.setEnabled(False)
        self.heading.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.heading.setFocus()
        if not session.state.shows(request.vault):
            self.content.addWidget(label(tr("In the vault {path}", path=request.vault), "muted"))
        self._lasting = label(_how_long_declined(request), "small")
        cast(QBoxLayout, self.layout()).insertWidget(2, self._lasting)
        self._lasting.setVisible(bool(self._lasting.text()))
        _KINDS[request.kind].fill(self)
        QTimer.singleShot(_GUARD_MS, self, partial(self.cancel.setEnabled, True))

    def explain_its_end(self) -> None:
        """Say why the request waits no longer, unless the person's own answer has ended it."""
        request = self.request

        def is_overtaken(access: Access) -> bool:
            return access.vault.approvals.kinds[request.kind].has_lapsed(access.vault, request)

        def show(overtaken: object) -> None:
            if overtaken is True and (request.version or request.proposal):
                why = tr("The card has been changed, moved or deleted since the request was made.")
            else:
                why = tr("It has been settled elsewhere, or withdrawn.")
            self.problem.announce(f"{tr('This request waits no longer.')} {why}", "info")

        if not (self.is_busy or self.has_ended):
            self.has_ended = True
            for widget in (self.cancel, self.allow, self._lasting):
                widget.hide()
            self._later.setText(tr("Close"))
            self._session.read(self, is_overtaken, show, show, vault=request.vault)

    def fill_for_deletion(self) -> None:
        self.resize(760, 520)
        work = partial(plan_delete, paths=[self.request.path])
        self._session.read(self, work, self._show_plan, self.refuse, vault=self.request.vault)

    def fill_for_image(self) -> None:
        self.resize(520, 440)
        request, ratio = self.request, self.devicePixelRatioF()

        def find(access: Access) -> tuple[str, QImage]:
            _, data = read_outside(access, request.detail)
            image = decode_image(data, QSize(460, 240), ratio)
            return str(outside_file(access, request.detail)), image

        self._session.read(
            self, find, lambda found: self._show_image(*found), self.refuse, vault=request.vault
        )

    def fill_for_rewrite(self) -> None:
        self.resize(760, 520)
        proposal = self.request.proposal or Proposal()
        why = {
            PINNED: tr("This card is pinned, so every change to it waits for you."),
            RETIRES: tr("This is one of your own notes, and it would no longer count as current."),
        }
        removes = tr("This is one of your own notes, and much of its text would go.")
        self.content.addWidget(label(why.get(self.request.detail, removes)))
        if proposal.title:
            self.content.addWidget(label(tr("New title: {title}", title=proposal.title)))
        if proposal.kind:
            self.content.addWidget(label(tr("Moves to: {folder}", folder=proposal.kind)))
        self.diff = DiffView(tr("What would change"))
        self.content.addWidget(self.diff, 1)
        effect = tr("Whatever you have written there since stays. You can undo it afterwards.")
        self.content.addWidget(label(effect, "muted"))

        def show(lines: list[Line]) -> None:
            assert self.diff
            self.diff.present(lines)
            self._arm()

        work = partial(proposal_lines, proposal=proposal)
        self._session.read(self, work, show, self.refuse, vault=self.request.vault)

    def fill_for_credentials(self) -> None:
        path = self.request.path
        wanted = tr("It wants {path}.", path=path) if path else tr("It wants to search them.")
        effect = tr(
            "Allowing opens all credential notes to this agent for {minutes} minutes. What it "
            "reads is sent to its model.",
            minutes=int(GRANT_SECONDS // 60),
        )
        self._explain(wanted, effect)

    def fill_for_project(self) -> None:
        effect = tr(
            "Allowing gives the notes in this project's .memory folders to agents that work "
            "there, from now on. They can instruct an agent, so allow only what you trust."
        )
        self._explain(self.request.path, effect)

    def fill_for_folder(self) -> None:
        request = self.request
        self.resize(520, 250)
        self.cancel.setText(tr("Keep it guarded"))

        def origin(access: Access) -> str:
            hold = access.vault.guards.hold_on(request.detail, request.path)
            return hold.origin if hold else ""

        def show(folder: str) -> None:
            why = tr(
                "This folder is new. It may be the guarded folder “{origin}” under another name, "
                "or hold notes from it, so it is guarded in the same way for now.",
                origin=folder,
            )
            effect = tr(
                "Allowing makes it an ordinary folder. Keeping it guarded adds it to your settings."
            )
            self._explain(why, effect)

        self._session.read(self, origin, show, self.refuse, vault=request.vault)

    def fill_for_push(self) -> None:
        detail = self.request.detail
        self.resize(520, 240)
        self.cancel.setText(tr("Keep it here"))
        self.allow.setText(tr("Push it"))
        found = tr(
            "{path} seems to hold a secret: {found}.",
            path=self.request.path,
            found=detail.removeprefix(IN_A_COMMIT),
        )
        effect = tr(
            "Whoever can read the remote will see what you push, and git's history keeps it."
        )
        if detail == UNCOVERED:
            found = tr(
                "Git ignored or encrypted {path} until another machine changed the rules or the "
                "note was moved.",
                path=self.request.path,
            )
            until = tr("Your other files sync meanwhile.")
        elif detail.startswith(IN_A_COMMIT):
            until = tr("It is in a commit of yours, so nothing is pushed while it is there.")
        else:
            until = tr(
                "Your other files sync meanwhile, and this one does once the secret is gone."
            )
        self._explain(found, f"{effect} {until}")

    def fill_for_pull(self) -> None:
        self.resize(600, 520)
        self.cancel.setText(tr("Keep the notes"))
        self.allow.setText(tr("Delete them"))

        def show(held: HeldPull) -> None:
            why = tr("Another machine has deleted these {count} notes.", count=len(held.notes))
            effect = tr(
                "Sync waits until you answer. Keeping the notes brings them back on every "
                "machine. You can undo deleting them in the Inbox's History."
            )
            notes = styled(RowList[str](tr("Notes that would be deleted")), "box")
            notes.fill([Row(path, path, stem_of(path), path) for path in held.notes])
            self._explain(why, effect)
            self.content.insertWidget(self.content.count() - 1, notes, 1)

        vault = self.request.vault
        self._session.read(self, lambda a: HeldPull.of(a.vault), show, self.refuse, vault=vault)

    def fill_for_loosening(self) -> None:
        self.resize(520, 250)
        self.cancel.setText(tr("Keep it guarded"))
        why = tr("Another machine has lifted this folder's guard. Here it holds until you answer.")
        effect = tr("Keeping it guarded puts the guard back on every machine, at the next sync.")
        self._explain(why, effect)

    def _explain(self, wanted: str, effect: str) -> None:
        self.content.addWidget(label(wanted))
        self.content.addWidget(label(effect, "muted"))
        self._arm()

    def _show_plan(self, plans: list[DeletePlan]) -> None:
        erase = self.request.detail == PERMANENT
        self.preview = DeletePreview(
            self._session, plans, self.allow, erase=erase, vault=self.request.vault
        )
        self.preview.erase.setHidden(not erase or plans[0].in_trash)
        if not plans[0].in_trash:
            self.preview.erase.setChecked(False)  # The trash is the default, whoever asks.
        self.content.addWidget(self.preview, 1)
        self._arm()

    def _show_image(self, file: str, image: QImage) -> None:
        picture = label(tr("No preview for this kind of image."), "muted")
        picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        if not image.isNull():
            picture.setPixmap(QPixmap.fromImage(image))
        self.content.addWidget(label(file))
        self.content.addWidget(picture, 1)
        effect = tr("This file is outside the vault. Allowing copies it in, where agents see it.")
        self.content.addWidget(label(effect, "muted"))
        self._arm()

    def _arm(self) -> None:
        QTimer.singleShot(_GUARD_MS, self, partial(self.allow.setEnabled, True))

    def _answer(self, allow: bool) -> None:
        only_trash = bool(self.preview and not self.preview.erase.isChecked())
        answer = Decide(self.request.id, allow, only_trash)
        session = self._session

        def work() -> None:
            DECIDE.run(Call(session.manager, vault=self.request.vault), answer)

        def start(done: Callable[[None], None]) -> None:
            session.run(self, work, done, self.refuse, lane="write")

        self.submit(start)


class _Kind(NamedTuple):
    """How one kind of request is put to the person."""

    wish: Callable[..., str]
    """Words a request, given the facts `agent` and `title`."""
    fill: Callable[[ApprovalDialog], None]


def _how_long_declined(request: Approval) -> str:
    """What a refusal means, for the kinds whose buttons do not say."""
    if request.kind == "project":
        return tr(
            "Declining lasts: you are not asked again, but can trust the project in Settings."
        )
    if request.kind == "credentials" and not request.path:
        minutes = int(GRANT_SECONDS // 60)
        return tr("Declining also refuses the same request for {minutes} minutes.", minutes=minutes)
    if request.kind in ("forget", "credentials", "image", REWRITE):
        return tr("Declining lasts: the same request is refused until the card changes.")
    return ""


def _deletion_wish(request: Approval, **facts: str) -> str:
    if request.detail == PERMANENT:
        return tr("{agent} asks to erase “{title}” for good", **facts)
    if request.detail == RETURNED:
        return tr("“{title}” is back, as another machine edited it. Delete it again?", **facts)
    return tr("{agent} asks to delete “{title}”", **facts)


def _folder_wish(request: Approval, **facts: str) -> str:
    if request.detail == HIDDEN:
        return tr("May agents see the folder “{folder}”?", folder=request.path)
    if request.detail == CREDENTIAL:
        return tr("May agents read the folder “{folder}” without asking?", folder=request.path)
    return tr("May agents change the folder “{folder}”?", folder=request.path)


_KINDS = {
    PUSH: _Kind(
        lambda request, **_: tr("May sync push “{name}”?", name=request.path.rpartition("/")[2]),
        ApprovalDialog.fill_for_push,
    ),
    PULL: _Kind(
        lambda request, **_: tr("May sync delete many notes?"), ApprovalDialog.fill_for_pull
    ),
    LOOSENING: _Kind(_folder_wish, ApprovalDialog.fill_for_loosening),
    FOLDER: _Kind(_folder_wish, ApprovalDialog.fill_for_folder),
    REWRITE: _Kind(
        lambda _, **facts: tr("{agent} asks to change “{title}”", **facts),
        ApprovalDialog.fill_for_rewrite,
    ),
    "forget": _Kind(_deletion_wish, ApprovalDialog.fill_for_deletion),
    "credentials": _Kind(
        lambda _, **facts: tr("{agent} asks to see your credentials", **facts),
        ApprovalDialog.fill_for_credentials,
    ),
    "image": _Kind(
        lambda _, **facts: tr("{agent} asks to copy an image into “{title}”", **facts),
        ApprovalDialog.fill_for_image,
    ),
    "project": _Kind(
        lambda _, **facts: tr("{agent} asks to use the memory of a project", **facts),
        ApprovalDialog.fill_for_project,
    ),
}
