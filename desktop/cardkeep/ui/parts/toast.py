"""The message that floats over the foot of a page."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from cardkeep.ui.parts.basics import Banner

_SHOWN_MS = 5000
_WIDEST, _MARGIN = 560, 24
_ABOVE = 64
"""Its distance from the foot, which leaves a page's row of buttons free."""


class Toast(Banner):
    """A banner that lies over its parent, so that nothing moves when it comes or goes."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(dismissible=True)
        self.setParent(parent)
        self.setObjectName("toast")
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)
        parent.installEventFilter(self)

    def tell(self, text: str, tone: str) -> None:
        """Show a text. Warnings and errors stay until they are dismissed."""
        self.announce(text, tone)
        self._place()
        self.raise_()
        self._timer.stop()
        if tone == "info":
            self._timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        if parent := self.parentWidget():
            wanted = self.text.fontMetrics().horizontalAdvance(self.text.text()) + 80
            width = min(wanted, _WIDEST, parent.width() - 2 * _MARGIN)
            height = max(self.heightForWidth(width), self.minimumSizeHint().height())
            left, top = (parent.width() - width) // 2, parent.height() - height - _ABOVE
            self.setGeometry(left, top, width, height)
