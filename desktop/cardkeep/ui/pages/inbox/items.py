"""The items of a feed, and how each is laid out and painted."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Literal

from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption

from cardkeep.ui.parts.painting import Tone, draw_line, draw_pill, pill_width
from cardkeep.ui.theme import Style, colours, font, icon

Ink = Literal["same", "removed", "added", "muted"]
Text = tuple[tuple[Ink, str], ...]

_MARGIN, _INDENT, _PADDING = 12, 40, 8
_FOLDED_LINES, _FOLDED_CHARACTERS = 4, 800
_BUTTON_HEIGHT = 24
_STYLES: dict[str, Style] = {"day": "heading", "group": "section", "row": "strong"}


@dataclass(frozen=True)
class Offer:
    """A button of a feed's item."""

    name: str
    text: str
    run: Callable[[], object] = field(compare=False)
    key: str = ""
    """Shown beside the text."""
    about: Hashable = None
    """What `run` acts on, where that can change while the rest of the item stays the same."""


@dataclass(frozen=True)
class FeedItem:
    """A row of a feed, or a heading above rows."""

    key: Hashable
    title: str
    look: Literal["row", "group", "day"] = "row"
    icon: str = ""
    note: str = ""
    """Muted text after the title."""
    aside: str = ""
    """Muted text at the far end. A row's buttons take its place while they are shown."""
    pills: tuple[tuple[str, Tone], ...] = ()
    text: Text = ()
    details: Text = ()
    """Shown below the text once the row is unfolded."""
    offers: tuple[Offer, ...] = ()
    is_urgent: bool = False
    """Whether its buttons and all its text are always shown."""
    is_quiet: bool = False
    """Whether its title is in the regular weight."""
    ids: tuple[int, ...] = ()
    """The changes that it stands for."""

    def spoken(self) -> str:
        signs = {"removed": "− ", "added": "+ "}
        text = "".join(signs.get(ink, "") + words for ink, words in self.text)
        pills = (words for words, _ in self.pills)
        return ", ".join(filter(None, (self.title, *pills, self.note, self.aside, text)))


class Shape:
    """An item as it is laid out at one width."""

    def __init__(self, item: FeedItem, width: int, *, unfolded: bool) -> None:
        self.item, self.width = item, width
        self._line = QFontMetrics(font()).height() + 5
        self._top = {"day": 20, "group": 8, "row": _PADDING}[item.look]
        text = item.text
        if unfolded and item.details:
            text = (*text, ("same", "\n"), *item.details) if text else item.details
        self._layout = _text_layout(text, None if unfolded else _FOLDED_CHARACTERS)
        self._is_cut = self._break_lines(None if unfolded else _FOLDED_LINES) if text else False
        self.has_more = unfolded or self._is_cut or bool(item.details)
        lines = self._layout.lineCount() if text else 0
        below = _PADDING if item.look == "row" else 4
        self.height = self._top + _BUTTON_HEIGHT + (lines and 2 + lines * self._line) + below

    def buttons(self) -> list[tuple[QRect, Offer]]:
        """Where each button lies within the item."""
        metrics, right = QFontMetrics(font("small")), self.width - _MARGIN + 4
        placed: list[tuple[QRect, Offer]] = []
        for offer in reversed(self.item.offers):
            if offer.name != "more" or self.has_more:
                width = metrics.horizontalAdvance(offer.text) + 20
                width += metrics.horizontalAdvance(offer.key) + 6 if offer.key else 0
                placed.insert(0, (QRect(right - width, self._top, width, _BUTTON_HEIGHT), offer))
                right -= width + 4
        return placed

    def paint(self, painter: QPainter, *, active: bool, pointer: QPoint) -> None:
        """Paint at the origin. The buttons of an `active` row are shown."""
        item, palette = self.item, colours()
        line = QRect(_MARGIN, self._top, self.width - 2 * _MARGIN, _BUTTON_HEIGHT)
        if item.icon:
            icon(item.icon).paint(painter, QRect(line.left(), line.center().y() - 8, 18, 18))
            line.setLeft(_INDENT)
        if (active or item.is_urgent or item.look != "row") and (buttons := self.buttons()):
            for box, offer in buttons:
                framed = item.look == "row"
                _draw_button(painter, box, offer, framed=framed, hovered=box.contains(pointer))
            line.setRight(buttons[0][0].left() - 8)
        elif item.aside:
            width = QFontMetrics(font("small")).horizontalAdvance(item.aside) + 2
            corner = line.adjusted(line.width() - width, 0, 0, 0)
            draw_line(painter, corner, item.aside, font("small"), palette.muted)
            line.setRight(corner.left() - 8)
        self._draw_title(painter, line)
        if self._layout.text():
            painter.setPen(QColor(palette.text))
            self._layout.draw(painter, QPointF(_INDENT, self._top + _BUTTON_HEIGHT + 2))
        if self._is_cut:
            corner = QRect(self.width - 28, self.height - _PADDING - self._line, 20, self._line)
            draw_line(painter, corner, "…", font("strong"), palette.muted)

    def _draw_title(self, painter: QPainter, line: QRect) -> None:
        item, palette = self.item, colours()
        face = font("body" if item.is_quiet else _STYLES[item.look])
        colour = palette.muted if item.look == "group" else palette.text
        line.setLeft(line.left() + draw_line(painter, line, item.title, face, colour) + 8)
        for text, tone in item.pills:
            if pill_width(text) <= line.width():
                width = draw_pill(painter, line.left(), line.center().y(), text, tone)
                line.setLeft(line.left() + width + 6)
        if line.width() > 32:
            draw_line(painter, line, item.note, font("small"), palette.muted)

    def _break_lines(self, most: int | None) -> bool:
        """Wrap the text into at most so many lines, and say whether any of it is left over."""
        layout, end = self._layout, 0
        layout.beginLayout()
        while layout.lineCount() != most and (line := layout.createLine()).isValid():
            line.setLineWidth(self.width - _INDENT - 32)
            rise = QFontMetrics(font()).ascent() + 2 - line.ascent()  # Scripts share a baseline.
            line.setPosition(QPointF(0, line.lineNumber() * self._line + rise))
            end = line.textStart() + line.textLength()
        layout.endLayout()
        whole = sum(len(words) for _, words in self.item.text)
        return most is not None and (end < _units(layout.text()) or whole > _FOLDED_CHARACTERS)


def _text_layout(text: Text, most: int | None) -> QTextLayout:
    formats, start = [], 0
    for ink, words in text:
        if ink != "same":
            formats.append(part := QTextLayout.FormatRange())
            part.start, part.length, part.format = start, _units(words), _format(ink)
        start += _units(words)
    whole = "".join(words for _, words in text)[:most].replace("\n", "\u2028").replace("\t", " ")
    layout, option = QTextLayout(whole, font()), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(formats)
    layout.setCacheEnabled(True)
    return layout


def _units(text: str) -> int:
    """A text's length as Qt counts it."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _format(ink: Ink) -> QTextCharFormat:
    palette, letters = colours(), QTextCharFormat()
    if ink != "added":
        letters.setForeground(QColor(palette.danger if ink == "removed" else palette.muted))
    if ink != "muted":
        letters.setBackground(QColor(palette.added if ink == "added" else palette.removed))
    letters.setFontStrikeOut(ink == "removed")
    return letters


def _draw_button(
    painter: QPainter, box: QRect, offer: Offer, *, framed: bool, hovered: bool
) -> None:
    palette = colours()
    if framed or hovered:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(palette.line) if framed else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette.hover if hovered else palette.page))
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    line = box.adjusted(10, 0, 0, 0)
    colour = palette.text if framed or hovered else palette.muted
    line.setLeft(line.left() + draw_line(painter, line, offer.text, font("small"), colour) + 6)
    draw_line(painter, line, offer.key, font("small"), palette.muted)
