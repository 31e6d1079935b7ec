"""Dialogs to create, rename, move, link and replace cards, and the tray's quick search."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import get_args

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from cardkeep.core.access import Access
from cardkeep.core.requests import LinkCards, LinkType, Maintain, Update
from cardkeep.curation.organising import Blank, create_card, folders, templates
from cardkeep.curation.retiring import mark_replaced
from cardkeep.notes.gist import shortened
from cardkeep.operations.link import link
from cardkeep.operations.maintain import maintain
from cardkeep.operations.update import Updated, update
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.parts.basics import choices, column, label, panel, styled
from cardkeep.ui.parts.finder import Finder
from cardkeep.ui.session import Session
from cardkeep.ui.words import counted, relation_name, tr

_LONGEST_QUOTE = 400


def _form(dialog: Dialog, *fields: QWidget) -> QFormLayout:
    form = QFormLayout()
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        form.addRow(field.accessibleName(), field)
    dialog.content.addLayout(form)
    fields[0].setFocus()
    return form


def _folder_box(session: Session, chosen: str) -> QComboBox:
    box = styled(QComboBox(editable=True), name=tr("Folder"))
    box.setMinimumWidth(200)
    box.setEditText(chosen)

    def fill(names: list[str]) -> None:
        typed = box.currentText()
        box.addItems(names)
        box.setEditText(typed)

    session.read(box, folders, fill)
    return box


def _finder_of_others(session: Session, paths: list[str]) -> Finder:
    """A finder of the card that these will point to. Of several, that may be one of them."""
    finder = Finder(session)
    finder.left_out = paths[0] if len(paths) == 1 else ""
    return finder


def _warn_of_stale_links(session: Session, results: list[Updated]) -> None:
    if left := [path for result in results for path in result.referrer_failures]:
        text = tr("Links in these notes could not be updated: {paths}", paths="; ".join(left[:5]))
        session.told.emit(text, "warning")


class NewCardDialog(Dialog):
    """A dialog that creates a card in a folder, or from a template."""

    def __init__(
        self, session: Session, parent: QWidget, blank: Blank, then: Callable[[str], object]
    ) -> None:
        super().__init__(parent, tr("New note") if blank.is_own else tr("New memory"))
        self._blank = blank
        self.title = styled(QLineEdit(), name=tr("Title"))
        self.folder = _folder_box(session, blank.folder)
        if field := self.folder.lineEdit():
            field.setPlaceholderText(tr("The usual folder"))
        self.template = choices(tr("Template"), {"": tr("None")})
        self.template.currentIndexChanged.connect(lambda n: self.folder.setEnabled(not n))
        self._form = _form(self, self.title, self.folder, self.template)
        self._form.setRowVisible(self.template, False)
        if blank.body:
            quote = label(shortened(blank.body, _LONGEST_QUOTE), "muted")
            self.content.addWidget(panel(column(quote, margin=12), "well"))
        if blank.is_own:
            session.read(self, templates, self._offer_templates)
        self.cancel_or(tr("Create"), lambda: self.carry_out(session, self._work(), then))

    def _offer_templates(self, names: list[str]) -> None:
        for name in names:
            self.template.addItem(name, name)
        self._form.setRowVisible(self.template, bool(names))

    def _work(self) -> Callable[[Access], str]:
        title, template = self.title.text(), self.template.currentData()
        if template:
            return lambda access: maintain(access, Maintain("new", template, title)).path
        blank = replace(self._blank, folder=self.folder.currentText().strip())
        return partial(create_card, title=title, blank=blank)


class RenameDialog(Dialog):
    """A dialog that renames a card and updates the links to it."""

    def __init__(self, session: Session, parent: QWidget, path: str, title: str) -> None:
        super().__init__(parent, tr("Rename card"))
        self.title = styled(QLineEdit(title), name=tr("Title"))
        self.title.selectAll()
        _form(self, self.title)
        self.content.addWidget(label(tr("Links to it are updated."), "muted"))

        def rename() -> None:
            work = partial(update, request=Update(path, "rename", new_title=self.title.text()))
            self.carry_out(session, work, lambda done: _warn_of_stale_links(session, [done]))

        self.cancel_or(tr("Rename"), rename)


class MoveDialog(Dialog):
    """A dialog that moves cards to another folder."""

    def __init__(self, session: Session, parent: QWidget, paths: list[str]) -> None:
        super().__init__(parent, counted("Move {count} card", "Move {count} cards", len(paths)))
        self.folder = _folder_box(session, paths[0].rpartition("/")[0])
        _form(self, self.folder)
        advice = tr("Choose a folder or name a new one. Leave it empty for the top of the vault.")
        self.content.addWidget(label(advice, "muted"))
        left = list(paths)

        def move_all(access: Access, folder: str) -> list[Updated]:
            results = []
            while left:  # After an error, a retry continues with the cards not yet moved.
                results.append(update(access, Update(left[0], kind=folder)))
                left.pop(0)
            return results

        def move() -> None:
            work = partial(move_all, folder=self.folder.currentText().strip() or ".")
            self.carry_out(session, work, partial(_warn_of_stale_links, session))

        self.cancel_or(tr("Move"), move)


class LinkDialog(Dialog):
    """A dialog that links cards to another card, or removes those links."""

    def __init__(self, session: Session, parent: QWidget, paths: list[str]) -> None:
        heading = counted("Link this card to another", "Link {count} cards to another", len(paths))
        super().__init__(parent, heading)
        self.resize(480, 500)
        self._session, self._paths = session, paths
        self.finder = _finder_of_others(session, paths)
        self.kind = choices(tr("Relation"), {k: relation_name(k) for k in get_args(LinkType)})
        self.why = styled(QLineEdit(placeholderText=tr("Optional")), name=tr("Why"))
        self.content.addWidget(self.finder, 1)
        _form(self, self.kind, self.why)
        self.offer(tr("Remove link"), partial(self._link, remove=True))
        self.cancel_or(tr("Link"), self._link)
        self.finder.list.opened.connect(self._link)
        self.finder.field.setFocus()
        self.finder.restart()

    def _link(self, remove: bool = False) -> None:
        if not self.finder.list.selected:
            self.problem.announce(tr("Choose the other card from the list."))
            return
        target = self.finder.list.selected[0].path
        requests = [
            LinkCards(path, target, self.kind.currentData(), None, self.why.text(), remove)
            for path in self._paths
            if path != target
        ]
        self.carry_out(self._session, lambda access: [link(access, each) for each in requests])


class ReplaceDialog(Dialog):
    """A dialog that marks cards as replaced by another card."""

    def __init__(self, session: Session, parent: QWidget, paths: list[str]) -> None:
        heading = counted(
            "Which card replaces this one?", "Which card replaces these {count}?", len(paths)
        )
        super().__init__(parent, heading)
        self.resize(480, 460)
        self._session, self._paths = session, paths
        self.finder = _finder_of_others(session, paths)
        self.content.addWidget(self.finder, 1)
        advice = tr("Nothing is deleted. Agents are given the card that you choose instead.")
        self.content.addWidget(label(advice, "muted"))
        self.cancel_or(tr("Mark as replaced"), self._mark)
        self.finder.list.opened.connect(self._mark)
        self.finder.field.setFocus()
        self.finder.restart()

    def _mark(self) -> None:
        if chosen := self.finder.list.selected:
            work = partial(mark_replaced, paths=self._paths, successor=chosen[0].path)
            self.carry_out(self._session, work)
        else:
            self.problem.announce(tr("Choose the other card from the list."))


class QuickSearch(Dialog):
    """A search dialog that opens from the tray, without the main window."""

    def __init__(self, session: Session) -> None:
        super().__init__(None, tr("Quick search"))
        self.resize(520, 440)
        self.finder = Finder(session)
        self.content.addWidget(self.finder, 1)
        self.finder.list.opened.connect(self.accept)
        self.accepted.connect(
            lambda: session.card_requested.emit(self.finder.list.selected[0].path)
        )
        self.finder.field.setFocus()
        self.finder.restart()
