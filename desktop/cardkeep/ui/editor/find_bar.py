"""Finding words in the open card."""

from bisect import bisect_left, bisect_right

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QLineEdit, QTextEdit, QWidget

from cardkeep.ui.editor.sheet import TextView
from cardkeep.ui.parts.basics import label, row, styled, tool
from cardkeep.ui.theme import colours
from cardkeep.ui.words import tr

_MOST_MATCHES = 1000


class FindBar(QWidget):
    """A field that marks its words in a text view, and steps from one match to the next."""

    moved = Signal()

    def __init__(self, view: TextView) -> None:
        super().__init__()
        self._view = view
        self._matches: list[QTextCursor] = []
        name = tr("Find in this card")
        self.field = styled(QLineEdit(placeholderText=name), name=name)
        self.count = label(look="small", wrap=False)
        tools = (
            tool("up", tr("Previous match"), lambda: self.step(-1)),
            tool("down", tr("Next match"), lambda: self.step(1)),
            tool("close", tr("Close"), self.finish),
        )
        self.setLayout(row(self.field, self.count, row(*tools, gap=0), grow=self.field))
        self.field.textChanged.connect(self._search_anew)
        self.hide()

    def start(self) -> None:
        selected = self._view.textCursor().selectedText()
        self.show()
        if 0 < len(selected) <= 100 and "\u2029" not in selected:
            self.field.setText(selected)
        self.field.setFocus()
        self.field.selectAll()
        self._search_anew()

    def finish(self) -> None:
        if self.field.hasFocus():
            self._view.setFocus()
        self.hide()
        self.look_in(self._view)

    def look_in(self, view: TextView) -> None:
        """Search another view, or the same one after its text has changed."""
        if self._matches:
            self._view.setExtraSelections([])
        self._view, self._matches = view, []
        words, found = "" if self.isHidden() else self.field.text(), QTextCursor(view.document())
        while words and len(self._matches) < _MOST_MATCHES:
            if (found := view.document().find(words, found)).isNull():
                break
            self._matches.append(found)
        self._mark()

    def step(self, direction: int) -> None:
        """Go to the next match or the one before, round the ends. With 0, the cursor's will do."""
        if not self._matches:
            return
        here, starts = self._view.textCursor(), [match.selectionStart() for match in self._matches]
        number = (bisect_right if direction > 0 else bisect_left)(starts, here.selectionStart())
        here.setPosition(starts[(number - (direction < 0)) % len(starts)])
        self._view.setTextCursor(here)
        self._mark()
        self.moved.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _search_anew(self) -> None:
        self.look_in(self._view)
        self.step(0)

    def _mark(self) -> None:
        marks: list[QTextEdit.ExtraSelection] = []
        here, number = self._view.textCursor(), 0
        for match in self._matches:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = match
            mark.format.setBackground(QColor(colours().mark))
            if match.selectionStart() == here.position():
                number = len(marks) + 1
                mark.format.setBackground(QColor(colours().accent))
                mark.format.setForeground(Qt.GlobalColor.white)
            marks.append(mark)
        if marks:
            self._view.setExtraSelections(marks)
        total = f"{len(marks):,}" + "+" * (len(marks) == _MOST_MATCHES)
        text = tr("{number} of {total}", number=number, total=total) if number else total
        self.count.setText(text if marks else tr("No matches") if self.field.text() else "")
