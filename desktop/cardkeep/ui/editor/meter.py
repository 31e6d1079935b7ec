"""A card's length, and for a memory the limits that bind agents."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cardkeep.settings import Settings
from cardkeep.ui.parts.basics import ElidedLabel, row
from cardkeep.ui.theme import colours
from cardkeep.ui.words import counted, dotted, tr

_WIDTH = 56


class Meter(QWidget):
    """A caption with the length. A memory has a bar too; the limits do not bind an own note."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ElidedLabel(look="small")
        self._length, self._soft, self._hard = 0, 0, 0
        self._row = row(self.text)
        self.setLayout(self._row)

    def measure(self, length: int, limits: Settings | None) -> None:
        self._length = length
        self._soft, self._hard = (limits.soft_limit, limits.hard_limit) if limits else (0, 0)
        verdict = ""
        if limits and length > self._hard:
            verdict = tr("agents may write {limit} at most", limit=f"{self._hard:,}")
        elif limits and length > self._soft:
            verdict = tr("long for a memory")
        self._row.setContentsMargins(_WIDTH + 8 if limits else 0, 0, 0, 0)
        self.text.setText(
            dotted(counted("{count} character", "{count} characters", length), verdict)
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._hard:
            return
        palette, top = colours(), self.height() / 2 - 2
        over_soft = palette.amber if self._length > self._soft else palette.accent
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for share, colour in (
                (1, palette.line),
                (
                    self._length / self._hard,
                    palette.danger if self._length > self._hard else over_soft,
                ),
            ):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(0, top, _WIDTH * min(share, 1), 4), 2, 2)
            notch = QRectF(_WIDTH * min(self._soft / self._hard, 1), top - 2, 1, 8)
            painter.fillRect(notch, QColor(palette.muted))
