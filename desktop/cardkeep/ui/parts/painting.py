"""The shapes that lists draw for themselves: backdrops, lines of text and pills."""

from typing import Literal

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from cardkeep.ui.theme import colours, font

Index = QModelIndex | QPersistentModelIndex
Tone = Literal["plain", "info", "good", "warning", "error", "accent", "bare"]

_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine)
_LONGEST = 300
_PILL_HEIGHT = 18


def paint_backdrop(
    painter: QPainter, option: QStyleOptionViewItem, chosen: str, box: QRect | None = None
) -> None:
    """Paint the rounded background of a selected or hovered item, and the keyboard focus ring."""
    state, palette = option.state, colours()
    selected = state & QStyle.StateFlag.State_Selected
    ringed = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
    focused = state & ringed == ringed
    if selected or focused or state & QStyle.StateFlag.State_MouseOver:
        background = QColor(chosen if selected else palette.hover)
        background.setAlpha(255 if selected else 120)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(palette.link) if focused else Qt.PenStyle.NoPen)
        painter.setBrush(background)
        painter.drawRoundedRect((box or option.rect).toRectF().adjusted(0.5, 1.5, -0.5, -0.5), 7, 7)


def draw_line(painter: QPainter, line: QRect, text: str, face: QFont, colour: str) -> int:
    """Draw one line of text, cut short to fit, and return its width."""
    painter.setFont(face)
    painter.setPen(QColor(colour))
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text[:_LONGEST], Qt.TextElideMode.ElideRight, line.width())
    painter.drawText(line, _LEFT, text)
    return metrics.horizontalAdvance(text)


def pill_width(text: str) -> int:
    return max(QFontMetrics(font("small")).horizontalAdvance(text) + 12, _PILL_HEIGHT)


def draw_pill(painter: QPainter, left: int, middle: int, text: str, tone: Tone) -> int:
    """Draw a small rounded label, and return its width."""
    palette = colours()
    ground, ink = {
        "plain": (palette.hover, palette.muted),
        "info": (palette.chosen, palette.link),
        "good": (palette.added, palette.green),
        "warning": (palette.warning, palette.amber),
        "error": (palette.removed, palette.danger),
        "accent": (palette.accent, "white"),
        "bare": ("transparent", palette.muted),
    }[tone]
    box = QRect(left, middle - _PILL_HEIGHT // 2 + 1, pill_width(text), _PILL_HEIGHT)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(ground))
    painter.drawRoundedRect(box, _PILL_HEIGHT / 2, _PILL_HEIGHT / 2)
    painter.setFont(font("small"))
    painter.setPen(QColor(ink))
    painter.drawText(box, int(Qt.AlignmentFlag.AlignCenter), text)
    return box.width()
