"""A plain bar chart."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cardkeep.ui.theme import colours, font

_LINE_HEIGHT = 20
_CENTRE = int(Qt.AlignmentFlag.AlignCenter)
_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
_WIDEST_BAR = 32
MOST_ROWS = 7


class Chart(QWidget):
    """A bar chart of named counts, with vertical (`upright`) or horizontal bars."""

    def __init__(self, name: str, *, upright: bool) -> None:
        super().__init__()
        self.bars: list[tuple[str, int]] = []
        self._upright = upright
        self.setAccessibleName(name)
        self.setFixedHeight(MOST_ROWS * _LINE_HEIGHT)

    def present(self, bars: list[tuple[str, int]]) -> None:
        self.bars = bars
        self.setAccessibleDescription(", ".join(f"{name}: {count}" for name, count in bars))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, most = colours(), max([1, *(count for _, count in self.bars)])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font("small"))
            for number, (name, count) in enumerate(self.bars):
                caption, bar, figure = self._places(number, count / most)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(palette.accent if count else palette.line))
                painter.drawRoundedRect(bar, 2, 2)
                painter.setPen(QColor(palette.muted))
                shown = painter.fontMetrics().elidedText(
                    name, Qt.TextElideMode.ElideRight, caption.width()
                )
                align = _CENTRE if self._upright else _LEFT
                painter.drawText(caption, align, shown)
                short = f"{count // 1000}k" if count >= 10_000 and self._upright else str(count)
                painter.drawText(figure, align, short if count else "")

    def _places(self, number: int, share: float) -> tuple[QRect, QRect, QRect]:
        """The rectangles of a bar's name, the bar itself, and its count."""
        if self._upright:
            step, floor = self.width() // len(self.bars), self.height() - _LINE_HEIGHT
            left, size = number * step, max(int((floor - _LINE_HEIGHT) * share), 2)
            width = min(step - 8, _WIDEST_BAR)
            bar = QRect(left + (step - width) // 2, floor - size, width, size)
            return (
                QRect(left, floor, step, _LINE_HEIGHT),
                bar,
                QRect(left, bar.top() - _LINE_HEIGHT, step, _LINE_HEIGHT),
            )
        top, size = number * _LINE_HEIGHT, max(int((self.width() - 160) * share), 2)
        bar = QRect(106, top + 6, size, _LINE_HEIGHT - 12)
        return QRect(0, top, 100, _LINE_HEIGHT), bar, QRect(bar.right() + 6, top, 50, _LINE_HEIGHT)
