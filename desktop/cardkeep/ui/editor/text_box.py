"""Text fields: a plain one that preserves every character, and one for Markdown."""

import os
import re
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QStandardItem,
    QStandardItemModel,
    QTextCursor,
)
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit
from rapidfuzz.distance import Indel

from cardkeep.core.images import is_image
from cardkeep.curation.browsing import LinkChoice, link_choices
from cardkeep.notes.links import mentions
from cardkeep.ui.editor.highlighting import ADDRESS, Highlighter, units
from cardkeep.ui.editor.indenting import indent_items
from cardkeep.ui.parts.basics import styled
from cardkeep.ui.parts.preview import open_on_web, reading_font
from cardkeep.ui.session import Session
from cardkeep.ui.theme import colours, icon
from cardkeep.ui.words import tr

_CHUNK = 12_000
_LONGEST_PATCHED = 100_000
# Qt turns these into line ends, or drops them.
_ALTERED_BY_QT = "\u2029\ufdd0\ufdd1\ufeff\ufffe"
_OPEN_LINK = re.compile(r"\[\[([^\[\]|#]{0,100})$")
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
_SHIFT = Qt.KeyboardModifier.ShiftModifier


class TextBox(QPlainTextEdit):
    """A plain text field that preserves every character, even those that Qt would alter."""

    edited = Signal()
    loaded = Signal()
    """The last of a text that was given is there."""

    def __init__(self, name: str) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName(name)
        self._stand_ins: dict[str, str] = {}
        self._rest = ""
        self._locked = self._loading = False
        self._place = 0, 0
        self._loader = QTimer(self, interval=0)
        self._loader.timeout.connect(self._load_more)
        self.document().contentsChange.connect(self._note_change)

    @property
    def is_loading(self) -> bool:
        return self._loading

    def text(self) -> str:
        text = self.document().toRawText().replace("\u2029", "\n") + self._rest
        for character, stand_in in self._stand_ins.items():
            text = text.replace(stand_in, character)
        return text

    def load(self, text: str, *, locked: bool = False, keep_place: bool = False) -> None:
        """Replace the text. A long one is loaded in chunks, so that the window stays responsive."""
        unused = (c for c in map(chr, range(0xF8FF, 0xE000, -1)) if c not in text)
        self._stand_ins = dict(zip((c for c in _ALTERED_BY_QT if c in text), unused, strict=False))
        for character, stand_in in self._stand_ins.items():
            text = text.replace(character, stand_in)
        here = self.textCursor().position(), self.verticalScrollBar().value()
        self._place = here if keep_place else (0, 0)
        self._rest, self._locked, self._loading = text, locked, True
        self.setUndoRedoEnabled(False)
        self.setReadOnly(True)
        self.clear()
        self._loader.start()
        self._load_more()

    def patch(self, text: str, *, locked: bool) -> None:
        """Change only the lines that differ, so that the cursor stays with its words.

        Undo is cleared, as it would take somebody else's edit out again.
        """
        old = self.text()
        is_odd = self._stand_ins or any(character in text for character in _ALTERED_BY_QT)
        if text == old and locked == self._locked:
            return
        if is_odd or self._loading or locked or self._locked or len(text + old) > _LONGEST_PATCHED:
            self.load(text, locked=locked, keep_place=True)
            return
        # Each line has the break before it, so that text added below leaves the last line alone.
        before, after = (re.split("(?=\n)", each) for each in (old, text))
        starts = [0, *accumulate(map(units, before))]
        cursor, here = QTextCursor(self.document()), self.textCursor()
        here.setKeepPositionOnInsert(True)
        self._loading = True
        cursor.beginEditBlock()
        for tag, i1, i2, j1, j2 in reversed(Indel.opcodes(before, after).as_list()):
            if tag != "equal":
                cursor.setPosition(starts[i1])
                cursor.setPosition(starts[i2], QTextCursor.MoveMode.KeepAnchor)
                cursor.insertText("".join(after[j1:j2]))
        cursor.endEditBlock()
        here.setKeepPositionOnInsert(False)
        self.setTextCursor(here)
        self.document().clearUndoRedoStacks()
        self._loading = False
        self.loaded.emit()

    def tint(self, spans: list[tuple[int, int]]) -> None:
        """Highlight these spans of lines, and move the cursor to the first."""
        selections = []
        for number in (number for span in spans for number in range(*span)):
            if (block := self.document().findBlockByNumber(number)).isValid():
                selection = QTextEdit.ExtraSelection()
                selection.cursor = QTextCursor(block)
                selection.cursor.select(QTextCursor.SelectionType.LineUnderCursor)
                selection.format.setBackground(QColor(colours().mark))
                selections.append(selection)
        self.setExtraSelections(selections)
        if selections:
            self.setTextCursor(QTextCursor(selections[0].cursor.block()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER and not self.isReadOnly():
            self.insertPlainText("\n")  # With Shift, Qt would insert U+2028.
            self.ensureCursorVisible()
        else:
            super().keyPressEvent(event)

    def _load_more(self) -> None:
        end = self._rest.find("\n", _CHUNK) + 1 or len(self._rest)
        piece, self._rest = self._rest[:end], self._rest[end:]
        cursor = QTextCursor(self.document())
        first = cursor.atEnd()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText(piece)
        if first:
            self.moveCursor(QTextCursor.MoveOperation.Start)
        if self._rest:
            return
        self._loader.stop()
        self.setReadOnly(self._locked)
        self.setUndoRedoEnabled(True)
        if any(self._place):
            cursor.setPosition(min(self._place[0], cursor.position()))
            self.setTextCursor(cursor)
            self.verticalScrollBar().setValue(self._place[1])
        self._loading = False
        self.loaded.emit()

    def _note_change(self, position: int, removed: int, added: int) -> None:
        if not self._loading:
            self.edited.emit()


class MarkdownBox(TextBox):
    """The field for a card's body, with highlighting, links, link completion and image pasting."""

    link_clicked = Signal(str)
    image_pasted = Signal(object)
    """A QImage, or the path of a file."""

    def __init__(self, session: Session) -> None:
        super().__init__(tr("Text of the card"))
        self._session = session
        self._highlighter = Highlighter(self.document())
        self.setPlaceholderText(tr("Write in Markdown. Type [[ to link to another card."))
        self.setFont(reading_font())
        self.setTabStopDistance(24)
        self.viewport().setMouseTracking(True)
        self._names = QStandardItemModel(self)
        self.completer = QCompleter(self._names, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated.connect(self._complete)
        self.edited.connect(self._schedule_completion)
        self._completion_timer = QTimer(self, singleShot=True, interval=0)
        self._completion_timer.timeout.connect(self._fetch_completions)
        self._offering = False

    def event(self, event: QEvent) -> bool:
        """In a list, Tab and Shift+Tab indent. Qt would move the focus before `keyPressEvent`."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            back = event.key() == Qt.Key.Key_Backtab or bool(event.modifiers() & _SHIFT)
            is_tab = event.key() in _TABS and not event.modifiers() & ~_SHIFT
            is_free = not (self.isReadOnly() or self._is_offering())
            if is_tab and is_free and indent_items(self.textCursor(), back=back):
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        control = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self._is_offering() and event.key() in (*_ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
            event.ignore()  # The completer acts on it.
        elif control and event.key() in _ENTER:
            self._follow(self._link_at(self.textCursor()))
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        shape = Qt.CursorShape
        self.viewport().setCursor(
            shape.PointingHandCursor if self._link_under_mouse(event) else shape.IBeamCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._follow(self._link_under_mouse(event))

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasImage() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        files = [url.toLocalFile() for url in source.urls()]
        if files and all(is_image(file) and os.path.isabs(file) for file in files):
            for file in files:
                self.image_pasted.emit(file)
        # A spreadsheet offers its cells as a picture too; a browser, a picture's address as text.
        elif source.hasImage() and (not source.text() or ADDRESS.fullmatch(source.text())):
            self.image_pasted.emit(QImage(source.imageData()))
        else:
            self.insertPlainText(source.text())
            self.ensureCursorVisible()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_highlighter"):
            self._highlighter.follow_theme()

    def _link_under_mouse(self, event: QMouseEvent) -> str:
        """The target of the link under the mouse while Ctrl is held, or else an empty string."""
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return ""
        return self._link_at(self.cursorForPosition(event.position().toPoint()))

    def _link_at(self, cursor: QTextCursor) -> str:
        line, at = cursor.block().text(), len(_before(cursor))
        spans = [(*found.span(), found[0]) for found in ADDRESS.finditer(line)]
        for mention in mentions(line):
            start = line.rfind("[", 0, mention.start) - 1
            end = line.find(")" if mention.markdown else "]]", mention.end) + 2
            spans.append((start, end, mention.target))
        return next((target for start, end, target in spans if start <= at <= end), "")

    def _follow(self, target: str) -> None:
        if target and not (ADDRESS.match(target) and open_on_web(target)):
            self.link_clicked.emit(target)

    def _is_offering(self) -> bool:
        return bool(self._offering and (popup := self.completer.popup()) and popup.isVisible())

    def _typed_name(self) -> str | None:
        found = _OPEN_LINK.search(_before(self.textCursor())[-110:])
        return found[1] if found else None

    def _schedule_completion(self) -> None:
        self._completion_timer.start()  # The cursor moves only after the text has changed.

    def _fetch_completions(self) -> None:
        if (typed := self._typed_name()) is None:
            self._offer([])
        else:
            self._session.read(self, partial(link_choices, typed=typed), self._offer, key="names")

    def _offer(self, found: list[LinkChoice]) -> None:
        offering = bool(found) and self._typed_name() is not None and self.isVisible()
        if (offering or self._offering) and (popup := self.completer.popup()):
            self._names.clear()
            for choice in found:
                picture = icon("lock" if choice.is_hidden else "cards")
                self._names.appendRow(QStandardItem(picture, choice.name))
            if offering:
                styled(popup, "popup", tr("Cards to link to"))
                place = self.cursorRect().translated(QPoint(0, 4))
                place.setWidth(300)
                self.completer.complete(place)
                popup.setCurrentIndex(self.completer.completionModel().index(0, 0))
            else:
                popup.hide()
        self._offering = offering

    def _complete(self, name: str) -> None:
        if (typed := self._typed_name()) is not None:
            cursor = self.textCursor()
            closed = cursor.block().text()[len(_before(cursor)) :].startswith("]]")
            end = cursor.position() + (len("]]") if closed else 0)
            cursor.setPosition(cursor.position() - units(typed))
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(f"{name}]]")
            self.setTextCursor(cursor)


def _before(cursor: QTextCursor) -> str:
    """The cursor's line up to the cursor."""
    line = cursor.block().text().encode("utf-16-le", "replace")
    return line[: 2 * cursor.positionInBlock()].decode("utf-16-le", "ignore")
