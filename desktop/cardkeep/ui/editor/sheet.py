"""The part of a card's page that scrolls, in which each text is as tall as its contents."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QLayout, QPlainTextEdit, QScrollArea, QTextBrowser, QTextEdit

from cardkeep.ui.parts.basics import panel, readable
from cardkeep.ui.theme import PAGE_MARGINS, READING_WIDTH

TextView = QPlainTextEdit | QTextEdit

# Laying out more than this at every key is slow, so a longer text scrolls within its own box.
_MOST_CHARACTERS, _MOST_LINES = 20_000, 500
_LEAST_BOX = 160
_PAGING = (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Sheet(QScrollArea):
    """A column of readable width. It scrolls for its text views, and follows their cursors."""

    def __init__(self, content: QLayout, *views: TextView) -> None:
        super().__init__()
        self._views = views
        outer = readable(content)
        outer.setContentsMargins(PAGE_MARGINS[0], 0, PAGE_MARGINS[2], PAGE_MARGINS[3])
        self._page = panel(outer)
        self.setWidget(self._page)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._fitter = QTimer(self, singleShot=True, interval=0)
        self._fitter.timeout.connect(self._fit)
        for view in views:
            view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            view.installEventFilter(self)
            view.textChanged.connect(self._fitter.start)
            view.cursorPositionChanged.connect(partial(self._follow_cursor, view))
        self.viewport().installEventFilter(self)

    @property
    def text_width(self) -> int:
        return min(self.width() - PAGE_MARGINS[0] - PAGE_MARGINS[2] - 12, READING_WIDTH)

    def reveal(self, view: TextView) -> None:
        """Scroll to a view's cursor."""
        point = view.viewport().mapTo(self._page, view.cursorRect().center())
        self.ensureVisible(0, point.y(), 0, 32)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show) and hasattr(self, "_fitter"):
            self._fitter.start()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            scrolls = event.key() in (*_PAGING, Qt.Key.Key_Up, Qt.Key.Key_Down)
            if isinstance(watched, QTextBrowser) and scrolls:
                self.keyPressEvent(event)
                return True
            if isinstance(watched, QPlainTextEdit) and event.key() in _PAGING and _grows(watched):
                self._move_by_page(watched, event)
                return True
        return super().eventFilter(watched, event)

    def _move_by_page(self, box: QPlainTextEdit, event: QKeyEvent) -> None:
        point, cursor, mode = box.cursorRect().center(), box.textCursor(), QTextCursor.MoveMode
        step = (self.height() - 64) * (1 if event.key() == Qt.Key.Key_PageDown else -1)
        point.setY(max(point.y() + step, 0))
        selects = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        position = box.cursorForPosition(point).position()
        cursor.setPosition(position, mode.KeepAnchor if selects else mode.MoveAnchor)
        box.setTextCursor(cursor)

    def _follow_cursor(self, view: TextView) -> None:
        if view.hasFocus() and (isinstance(view, QPlainTextEdit) or view.textCursor().position()):
            self.reveal(view)

    def _fit(self) -> None:
        for view in self._views:
            if view.isHidden():
                continue
            if isinstance(view, QTextEdit):
                bar = view.horizontalScrollBar()
                height = view.document().size().height() + bar.height() * bool(bar.maximum()) + 2
            else:
                policy = Qt.ScrollBarPolicy
                view.setVerticalScrollBarPolicy(
                    policy.ScrollBarAlwaysOff if _grows(view) else policy.ScrollBarAsNeeded
                )
                height = _full_height(view) if _grows(view) else self.viewport().height() - 80
                height = max(height, _LEAST_BOX)
            if int(height) != view.maximumHeight():
                view.setFixedHeight(int(height))
                QTimer.singleShot(20, view, partial(self._follow_cursor, view))


def _grows(box: QPlainTextEdit) -> bool:
    return box.document().characterCount() <= _MOST_CHARACTERS and box.blockCount() <= _MOST_LINES


def _full_height(box: QPlainTextEdit) -> float:
    """With two lines to spare, so that a new line does not scroll the box before it has grown."""
    document, spare = box.document(), 2 * box.fontMetrics().lineSpacing()
    blocks = map(document.findBlockByNumber, range(box.blockCount()))
    text = sum(document.documentLayout().blockBoundingRect(block).height() for block in blocks)
    return text + spare + 2 * document.documentMargin() + box.height() - box.viewport().height()
