"""The delete preview: what would go, and what it would leave behind."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QDialog, QPushButton, QWidget

from cardkeep.core.access import Access
from cardkeep.curation.organising import DeletePlan, delete, plan_delete
from cardkeep.curation.showing import Reference
from cardkeep.notes.note import Note
from cardkeep.operations.conversations import service_of
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.editor.highlighting import Highlighter
from cardkeep.ui.editor.text_box import TextBox
from cardkeep.ui.parts.basics import Banner, ElidedLabel, choices, column, label, row, styled
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import abridged, counted, dotted, tr


class DeletePreview(QWidget):
    """A widget that shows the cards to delete, and the links that would break.

    `erase` chooses between the trash and an erasure, and `action` is the button for it.
    """

    def __init__(
        self,
        session: Session,
        plans: list[DeletePlan],
        action: QPushButton,
        *,
        erase: bool,
        vault: str = "",
    ) -> None:
        super().__init__()
        self._session, self._plans, self._action = session, plans, action
        self._title, self._keeps_conversations = "", False
        self.card = styled(TextBox(tr("Text of the card")), "box")
        self._highlighter = Highlighter(self.card.document())
        self.references = RowList[Reference](tr("Backlinks"), tr("No card links here."))
        styled(self.references, "box")
        which = choices(tr("Card"), {plan.note.path: plan.note.path for plan in plans})
        which.setMinimumWidth(100)
        which.currentIndexChanged.connect(self._show)
        place = which if len(plans) > 1 else ElidedLabel(plans[0].note.path, "muted")
        linking = ElidedLabel(tr("Cards that link here"), "muted")
        linking.setMinimumHeight(place.sizeHint().height())
        self.consequences = label(_consequences(plans))
        self.erase = QCheckBox(tr("Erase for good instead of moving to the trash"))
        self._warning = Banner()
        self.search = QCheckBox(tr("Then search past conversations, which may still quote it"))
        panes = row(gap=12)
        panes.addLayout(column(place, self.card), 5)
        panes.addLayout(column(linking, self.references), 4)
        # What a tick shows goes above the box, which then stays under the pointer.
        below = self.consequences, self._warning, self.search, self.erase
        self.setLayout(column(panes, *below, grow=panes))
        in_trash = all(plan.in_trash for plan in plans)
        self.erase.setChecked(erase or in_trash)
        self.erase.setHidden(in_trash)
        self.erase.toggled.connect(self._show_choice)
        self._show_choice()
        self._show(0)
        if isinstance(dialog := action.window(), QDialog):
            dialog.accepted.connect(self._search_if_asked)
        session.read(self, _keeps_conversations, self._offer_search, vault=vault)

    def _offer_search(self, keeps_conversations: bool) -> None:
        self._keeps_conversations = keeps_conversations
        self._show_choice()

    def _search_if_asked(self) -> None:
        if self.search.isChecked() and self.erase.isChecked():
            self._session.show_requested.emit()
            self._session.page_requested.emit(f"memory/conversations?{self._title}")

    def _show(self, number: int) -> None:
        plan = self._plans[number]
        self._title = plan.note.title[:200]
        self.card.load(_everything_in(plan.note), locked=True)
        dying = set(plan.dying)
        self.references.fill([_reference_row(r, dies=r in dying) for r in plan.references])

    def _show_choice(self) -> None:
        erasing = self.erase.isChecked()
        self._action.setText(tr("Erase for good") if erasing else tr("Move to trash"))
        styled(self._action, "danger" if erasing else "primary")
        self._action.setDefault(self._action.isDefault() and not erasing)
        warning = tr("Erasing also removes every earlier version. It cannot be undone.")
        if self._plans[0].in_git:
            warning = tr(
                "Erasing removes Cardkeep's earlier versions and cannot be undone. The vault is in "
                "a git repository: what was committed stays in git's history, on the remote too."
            )
        self._warning.announce(warning if erasing else "", "error")
        self.search.setVisible(erasing and self._keeps_conversations)


def _keeps_conversations(access: Access) -> bool:
    return bool(service_of(access).kept)


def _everything_in(note: Note) -> str:
    """The text and then the properties, as written: a rendered view would leave some of it out."""
    if not note.text:
        return note.data.decode(errors="replace")
    head = note.lf_text[: note.head.end] if note.head.readable else ""
    return "\n\n".join(filter(None, (note.prose, head.rstrip())))


def _reference_row(reference: Reference, *, dies: bool) -> Row[Reference]:
    place = tr("line {line}", line=reference.line) if reference.line else ""
    detail = dotted(place, tr("link will die") if dies else reference.path)
    key = reference.path, reference.line
    return Row(key, reference, reference.title, detail, reference.text, flagged=dies)


def _consequences(plans: list[DeletePlan]) -> str:
    dying = sum(len(plan.dying) for plan in plans)
    images = list(dict.fromkeys(image for plan in plans for image in plan.unused_images))
    links = counted("{count} link will lead nowhere.", "{count} links will lead nowhere.", dying)
    going = {plan.note.path for plan in plans}
    turned = sum(line.path not in going for plan in plans for line in plan.references) - dying
    namesake = counted(
        "{count} link will lead to another card of that name.",
        "{count} links will lead to another card of that name.",
        turned,
    )
    unused = counted(
        "{count} image stays in the vault unused: {names}",
        "{count} images stay in the vault unused: {names}",
        len(images),
        names=abridged(images),
    )
    drafted = [plan.note.title[:100] for plan in plans if plan.has_draft]
    unsaved = tr(
        "You have unsaved text in {titles}, not shown here. Erasing removes that too.",
        titles=abridged(drafted),
    )
    parts = [part for plan in plans for part in plan.parts]
    copies = abridged([copy for plan in plans for copy in plan.copies])
    lines = (
        tr("Its archived parts go with it: {names}", names=abridged(parts)) if parts else "",
        tr("Erasing also removes its conflict copies: {names}", names=copies) if copies else "",
        links if dying else "" if turned else tr("No link will break."),
        namesake if turned else "",
        unused if images else "",
        unsaved if drafted else "",
    )
    return "\n".join(filter(None, lines))


class DeleteDialog(Dialog):
    """The dialog that confirms a deletion which the person has asked for."""

    def __init__(self, session: Session, parent: QWidget, plans: list[DeletePlan]) -> None:
        heading = counted(
            "Delete “{title}”?",
            "Delete {count} cards?",
            len(plans),
            title=plans[0].note.title[:100],
        )
        super().__init__(parent, heading, 640)
        self.resize(760, 520)
        self._session, self._plans = session, plans
        self.action = self.cancel_or("", self._delete)
        self.preview = DeletePreview(session, plans, self.action, erase=False)
        self.content.addWidget(self.preview, 1)
        self.preview.card.setFocus()  # On the button, a stray space might erase.

    def _delete(self) -> None:
        erasing = self.preview.erase.isChecked()
        done = tr("Erased.") if erasing else tr("Moved to the trash.")
        work = partial(delete, plans=self._plans, permanent=erasing)
        self.carry_out(self._session, work, lambda _: self._session.tell(done))


def ask_to_delete(session: Session, parent: QWidget, paths: list[str]) -> None:
    work = partial(plan_delete, paths=paths)
    session.read(parent, work, lambda plans: DeleteDialog(session, parent, plans).open())
