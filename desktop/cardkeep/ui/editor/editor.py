"""The page on which one card is read and written."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from cardkeep.core.access import Access
from cardkeep.core.actor import PERSON
from cardkeep.curation.editing import OnDisk
from cardkeep.curation.rendering import LONGEST_PREVIEW
from cardkeep.curation.showing import Neighbour, destination, neighbours
from cardkeep.curation.standing import CardStanding, count_reads, set_pinned, standing_of
from cardkeep.errors import CardkeepError
from cardkeep.limits import MAX_FRONTMATTER_BYTES
from cardkeep.notes.head import read_head
from cardkeep.ui.dialogs.base import confirm
from cardkeep.ui.dialogs.comparing import resolve_conflict
from cardkeep.ui.editor.find_bar import FindBar
from cardkeep.ui.editor.heading import CardHeading
from cardkeep.ui.editor.history import HistoryPanel
from cardkeep.ui.editor.links import Links
from cardkeep.ui.editor.meter import Meter
from cardkeep.ui.editor.notice import Notice
from cardkeep.ui.editor.open_note import OpenNote
from cardkeep.ui.editor.pasting import store_image
from cardkeep.ui.editor.properties import PropertyFold
from cardkeep.ui.editor.sheet import Sheet, TextView
from cardkeep.ui.editor.text_box import MarkdownBox
from cardkeep.ui.parts.basics import button, column, label, panel, readable, row, styled
from cardkeep.ui.parts.preview import CardPreview
from cardkeep.ui.parts.tab_order import order_tabs
from cardkeep.ui.session import Session
from cardkeep.ui.theme import PAGE_MARGINS
from cardkeep.ui.words import by, say, tr

_HISTORY_WIDTH = 300
WIDTH_WITH_HISTORY = _HISTORY_WIDTH + 370


class Editor(QWidget):
    """One card's page: its heading, text, links and properties, and its history at the side."""

    restore_requested = Signal()
    revival_requested = Signal()
    history_toggled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.note = OpenNote(session, self)
        self._shown_opening = self._reads = 0
        self._standing: CardStanding | None = None
        self.heading, self.banner = CardHeading(), Notice(self.note)
        self.title, self.more = self.heading.title, self.heading.more
        self.body, self.preview = styled(MarkdownBox(session), "box"), CardPreview(session)
        self.find_bar, self.links = FindBar(self.preview), Links(session)
        self.fold = PropertyFold()
        self.properties = self.fold.form
        self.history = HistoryPanel(session, self.note)
        self.meter = Meter()
        self._unsaved = label(look="small")
        self.save_button = button(tr("Save"), self.save, "primary")
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self._unsaved.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        left, top, right, _ = PAGE_MARGINS
        head = readable(column(self.heading, self.banner, self.find_bar, gap=12))
        head.setContentsMargins(left, top - 4, right, 12)
        text = column(self.fold, self.preview, self.body, self.links, None, gap=12)
        self.sheet = Sheet(text, self.preview, self.body, self.links.view)
        bar = row(self.meter, self._unsaved, self.save_button)
        for stretching in (self.meter, self._unsaved):
            bar.setStretchFactor(stretching, 1)
        foot = readable(bar)
        foot.setContentsMargins(left, 8, right, 8)
        self._foot = panel(foot)
        self._page = panel(column(head, self.sheet, self._foot, gap=0, grow=self.sheet))
        self.setLayout(row(self._page, self.history, gap=0, grow=self._page))
        self.body.hide()
        self.history.hide()
        order_tabs(self)

    def _connect(self) -> None:
        self.note.replaced.connect(self._show_text)
        self.note.changed.connect(self._show_state)
        self.note.secret_found.connect(self._warn_of_secret)
        self.heading.edit.clicked.connect(self.toggle_preview)
        self.heading.pin.clicked.connect(self.toggle_pin)
        self.heading.history.clicked.connect(self.toggle_history)
        self.history.close_requested.connect(self.toggle_history)
        self.banner.resolution_requested.connect(self.save)
        self.banner.restore_requested.connect(self.restore_requested)
        self.banner.revival_requested.connect(self.revival_requested)
        self.banner.successor_requested.connect(self._open_successor)
        self.body.edited.connect(self._take_text)
        self.properties.edited.connect(self._take_text)
        self.body.image_pasted.connect(self._paste_image)
        self.body.link_clicked.connect(self._follow)
        self.preview.shown.connect(self._find_again)
        self.body.edited.connect(self._find_again)
        self.body.loaded.connect(self._find_again)
        self.find_bar.moved.connect(lambda: self.sheet.reveal(self._view))
        self._session.content_changed.connect(self._refresh)
        self._session.conversations_changed.connect(self._refresh)
        self._session.changed.connect(self._refresh)

    @property
    def is_editing(self) -> bool:
        return not self.body.isHidden()

    @property
    def has_history(self) -> bool:
        return not self.history.isHidden()

    @property
    def _view(self) -> TextView:
        return self.body if self.is_editing else self.preview

    def save(self) -> None:
        """Save, or in a conflict ask how. A card that was deleted meanwhile is written again."""
        if not self.note.in_conflict:
            self.note.save()
        elif self.note.disk and self.note.disk.exists:
            self.compare()
        elif self.note.disk:
            self.note.keep_mine(self.note.disk, self.note.text)

    def compare(self) -> None:
        resolve_conflict(self._session, self.note, self)

    def start_typing(self) -> None:
        self._uncover()
        self._set_editing(True)
        self.body.setFocus()

    def toggle_preview(self) -> None:
        self._uncover()
        self._set_editing(not self.is_editing)
        self._view.setFocus()

    def start_finding(self) -> None:
        self._uncover()
        if len(self._body_text()) > LONGEST_PREVIEW:
            self._set_editing(True)
        self.find_bar.start()

    def toggle_pin(self) -> None:
        if (disk := self.note.disk) and self.heading.pin.isEnabled():
            work = partial(set_pinned, path=disk.note.path, pinned=not disk.note.is_pinned)
            self._session.write(self, work)
            self._show_state()

    def toggle_history(self) -> None:
        opens = self.history.isHidden() and self.heading.history.isEnabled()
        self._set_history(opens)
        (self.history.list if opens else self._view).setFocus()

    def event(self, event: QEvent) -> bool:
        """Take Ctrl+F from the window while the focus is here. A second one goes to the window."""
        asks = event.type() == QEvent.Type.ShortcutOverride
        if asks and _is_find(event) and not self.find_bar.field.hasFocus():
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_find(event):
            self.start_finding()
        elif event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.find_bar.isVisible():
            self.find_bar.finish()
        elif self.history.isVisible():
            self.toggle_history()
        elif self.is_editing:
            self.toggle_preview()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _arrange(self) -> None:
        """Where the history has no room beside the card, it takes the card's place."""
        covers = self.width() < WIDTH_WITH_HISTORY
        self._page.setHidden(covers and self.has_history)
        self.history.setMinimumWidth(0 if covers else _HISTORY_WIDTH)
        self.history.setMaximumWidth(2 * self.width() if covers else _HISTORY_WIDTH)

    def _set_history(self, shown: bool) -> None:
        self.history.setVisible(shown)
        self.heading.history.setChecked(shown)
        self.history_toggled.emit()
        self._arrange()
        self.history.refresh()

    def _uncover(self) -> None:
        if self._page.isHidden():
            self._set_history(False)

    def _set_editing(self, editing: bool) -> None:
        shown, hidden = (self.body, self.preview) if editing else (self.preview, self.body)
        shown.show()
        if hidden.hasFocus() or self.links.view.hasFocus():
            shown.setFocus()
        hidden.hide()
        self.heading.edit.setChecked(editing)
        self._find_again()
        self._show_preview()
        self._show_state()

    def _show_text(self) -> None:
        note = self.note
        same, self._shown_opening = self._shown_opening == note.openings, note.openings
        head = read_head(note.text[: MAX_FRONTMATTER_BYTES + 100], note.path)
        # Broken properties stay in the text, where they can be seen and mended.
        end = 0 if head.problem or not note.text[: head.end].endswith("\n") else head.end
        locked, broken = bool(note.base and note.base.fatal_problem), bool(head.end) and not end
        self.fold.load(note.path, note.text[:end], locked=locked or broken)
        body = note.text[end:]
        if same and note.base:
            self.body.patch(body, locked=locked)
        else:
            self.body.load(body, locked=locked)
            self._standing, self._reads = None, 0
            self.preview.show_html("")
            self.history.clear()
            if self._page.isHidden():
                self._set_history(False)
            self.sheet.verticalScrollBar().setValue(0)
            is_readable = note.base and note.base.data and len(body) <= LONGEST_PREVIEW
            self._set_editing(note.modified or broken or locked or not is_readable)
            self.links.clear()
        self._refresh()

    def _take_text(self) -> None:
        head, body = self.properties.head, self.body.text()
        if head and body and not head.endswith("\n"):
            head += "\n"
        self.note.type(head + body)

    def _body_text(self) -> str:
        return self.note.text[len(self.properties.head) :]

    def _show_state(self) -> None:
        note, disk, standing = self.note, self.note.disk, self._standing
        if not (note.base and disk):
            return
        in_vault = disk.exists and not os.path.isabs(note.path)
        self.heading.present(
            disk if disk.exists else OnDisk(note.base, None), standing, self._reads
        )
        self.heading.pin.setEnabled(in_vault and not (disk.trashed or disk.note.problem))
        self.heading.history.setEnabled(in_vault)
        self.banner.present(disk, standing.successor if standing else None)
        if self.save_button.hasFocus() and not note.modified:
            self._view.setFocus()
        self._foot.setVisible(note.modified or self.is_editing)
        self.save_button.setEnabled(note.modified)
        others = [client for client in note.merged_with if client != PERSON.name]
        merged = tr("Unsaved, merged with an edit by {who}", who=by(*others))
        self._unsaved.setText((merged if others else tr("Unsaved")) if note.modified else "")
        limits = self._session.state.settings if standing and standing.is_memory else None
        self.meter.measure(len(self._body_text().strip()), limits)

    def _refresh(self) -> None:
        """Look up all that the file alone does not say."""
        if not (self.isVisible() and self.note.base and (disk := self.note.disk)):
            return
        card, opening = disk.note if disk.exists else self.note.base, self.note.openings

        def gather(access: Access) -> tuple[CardStanding, list[Neighbour]]:
            return standing_of(access, card), neighbours(access, card)

        def show(found: tuple[CardStanding, list[Neighbour]]) -> None:
            if opening == self.note.openings:
                self._standing = found[0]
                self.links.present(*found)
                self._show_state()

        def show_reads(count: int) -> None:
            if opening == self.note.openings:
                self._reads = count
                self._show_state()

        self._show_preview()
        self._session.read(self, gather, show, key="standing")
        counting = partial(count_reads, path=card.path)
        self._session.read(self, counting, show_reads, lane="slow", key="reads")
        self.history.refresh()

    def _show_preview(self) -> None:
        if self.note.base and not self.is_editing:
            self.preview.present(self.note.path, self.note.text, self.sheet.text_width)

    def _find_again(self) -> None:
        self.find_bar.look_in(self._view)

    def _open_successor(self) -> None:
        if self._standing and (successor := self._standing.successor):
            self._session.card_requested.emit(successor.path)

    def _warn_of_secret(self, error: CardkeepError, save: Callable[[], None]) -> None:
        advice = tr(
            "Agents will see it masked, but the file holds it in plain text, and so will any "
            "copy or sync of the vault. Notes in a folder named credentials are guarded better."
        )
        confirm(self, say(error.message), advice, tr("Save anyway"), save)

    def _follow(self, target: str) -> None:
        work = partial(destination, target=target, source=self.note.path)
        self._session.read(self, work, self._session.card_requested.emit)

    def _paste_image(self, image: QImage | str) -> None:
        path = self.note.path

        def embed(text: str) -> None:
            if self.note.path == path:
                self.body.insertPlainText(text)

        self._session.write(self, partial(store_image, card=path, image=image), embed)


def _is_find(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Find)
