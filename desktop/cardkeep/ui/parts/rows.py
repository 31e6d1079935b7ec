"""The list that shows cards, changes, requests and findings alike."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QTextLayout,
)
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from cardkeep.ui.parts.painting import Index, Tone, draw_line, draw_pill, paint_backdrop, pill_width
from cardkeep.ui.theme import colours, font, icon

T = TypeVar("T")

_PADDING = 8
_SECTION_HEIGHT = 32
_ACCESSIBLE_TEXT = Qt.ItemDataRole.AccessibleTextRole


@dataclass(frozen=True)
class Row(Generic[T]):
    """One item of a `RowList`: a value, and the texts that are shown for it."""

    key: Hashable
    """The row's identity, which keeps it selected when the list is filled again."""
    value: T
    title: str
    detail: str
    snippet: str = ""
    marks: tuple[tuple[int, int], ...] = ()
    """The spans of `snippet` to highlight."""
    flagged: bool = False
    """Whether to draw an amber dot beside the title."""
    icon: str = ""
    aside: str = ""
    """Small text at the far end of the title's line, such as a time."""
    pills: tuple[tuple[str, Tone], ...] = ()
    section: str = ""
    """A heading, such as a day. It is drawn above the first of each run of rows that share it."""
    dimmed: bool = False


class _Model(QAbstractListModel):
    rows: list[Row[Any]]

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        row = self.rows[index.row()]
        if role == _ACCESSIBLE_TEXT:
            pills = (text for text, _ in row.pills)
            texts = (row.title, *pills, row.detail, row.snippet, row.section, row.aside)
            return ", ".join(filter(None, texts))
        return row.title if role == Qt.ItemDataRole.DisplayRole else None


class _RowDelegate(QStyledItemDelegate):
    def __init__(self, view: "RowList[Any]") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        above = _SECTION_HEIGHT if self._starts_section(index.row()) else 0
        return QSize(50, above + self._view.lines * _line_height(option) + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, palette, height = self._view.rows[index.row()], colours(), _line_height(option)
        box = QRect(option.rect)
        painter.save()
        if self._starts_section(index.row()):
            heading = QRect(box.left() + 12, box.top() + 8, box.width() - 24, _SECTION_HEIGHT - 8)
            draw_line(painter, heading, row.section, font("section"), palette.muted)
            box.setTop(box.top() + _SECTION_HEIGHT)
        paint_backdrop(painter, option, palette.chosen, box)
        line = box.adjusted(12, _PADDING, -12, 0)
        line.setHeight(height)
        parts = _wrapped(row, line.width() - (24 if row.icon else 0), self._view.snippet_lines)
        line.translate(0, (self._view.lines - 1 - len(parts) - bool(row.detail)) * height // 2)
        if row.icon:
            icon(row.icon).paint(painter, QRect(line.left(), line.center().y() - 7, 16, 16))
            line.setLeft(line.left() + 24)
        _draw_title(painter, QRect(line), row)
        for start, text in parts:
            line.translate(0, height)
            _draw_snippet(painter, line, row, start, text)
        draw_line(painter, line.translated(0, height), row.detail, font("small"), palette.muted)
        painter.restore()

    def _starts_section(self, number: int) -> bool:
        rows = self._view.rows
        heading = rows[number].section
        return bool(heading) and (number == 0 or rows[number - 1].section != heading)


def _draw_title(painter: QPainter, line: QRect, row: Row[Any]) -> None:
    palette, middle = colours(), line.center().y()
    if row.flagged:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette.amber))
        painter.drawEllipse(line.right() - 7, middle - 3, 7, 7)
        line.setRight(line.right() - 12)
    if row.aside:
        width = QFontMetrics(font("small")).horizontalAdvance(row.aside) + 2
        corner = line.adjusted(line.width() - width, 0, 0, 0)
        draw_line(painter, corner, row.aside, font("small"), palette.muted)
        line.setRight(corner.left() - 8)
    room = line.adjusted(0, 0, -sum(pill_width(text) + 6 for text, _ in row.pills), 0)
    colour = palette.muted if row.dimmed else palette.text
    left = line.left() + draw_line(painter, room, row.title, font("strong"), colour)
    for text, tone in row.pills:
        left += 6 + draw_pill(painter, left + 6, middle, text, tone)


def _wrapped(row: Row[Any], width: int, most: int) -> list[tuple[int, str]]:
    """Break a snippet into lines, each with its offset. The first mark is brought into view."""
    text, start = row.snippet, 0
    parts: list[tuple[int, str]] = []
    reach = QFontMetrics(font()).horizontalAdvance(text[: row.marks[0][1]]) if row.marks else 0
    if reach > width * (most - 0.2) and (start := max(row.marks[0][0] - 7, 0)):
        text = "…" + text[start + 1 :]
    while text and len(parts) < most - 1:
        layout = QTextLayout(text, font())
        layout.beginLayout()
        first = layout.createLine()
        first.setLineWidth(width)
        fitting = text.encode("utf-16-le")[: 2 * first.textLength()].decode("utf-16-le", "ignore")
        layout.endLayout()
        parts.append((start, fitting))
        start, text = start + len(fitting), text[len(fitting) :]
    return [*parts, (start, text)] if text else parts


def _draw_snippet(painter: QPainter, line: QRect, row: Row[Any], offset: int, text: str) -> None:
    metrics, palette = QFontMetrics(font()), colours()
    for start, end in row.marks:
        left, right = (metrics.horizontalAdvance(text[: max(n - offset, 0)]) for n in (start, end))
        marked = QRect(line.left() + left, line.top(), right - left, line.height())
        painter.fillRect(marked & line, palette.mark)
    draw_line(painter, line, text.rstrip(), font(), palette.muted if row.dimmed else palette.text)


def _line_height(option: QStyleOptionViewItem) -> int:
    return option.fontMetrics.height() + 4


class RowList(QListView, Generic[T]):
    """A list view of `Row` items, which shows a placeholder text while it is empty."""

    chosen = Signal()
    """The person has changed the selection."""
    opened = Signal()
    """A double click, or Enter."""
    exhausted = Signal()
    """Scrolled to the end."""

    def __init__(self, name: str, placeholder: str = "", *, snippet_lines: int = 1) -> None:
        super().__init__()
        self.placeholder = placeholder
        self.snippet_lines = snippet_lines
        self.lines = 2
        self._model = _Model(self)
        self._model.rows = []
        self._filling = False
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(_RowDelegate(self))
        self.setUniformItemSizes(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().selectionChanged.connect(self._note_selection)
        self.doubleClicked.connect(self.opened)
        self.verticalScrollBar().valueChanged.connect(self._note_scrolling)

    @property
    def rows(self) -> list[Row[T]]:
        return self._model.rows

    @property
    def selected(self) -> list[T]:
        numbers = sorted(index.row() for index in self.selectionModel().selectedIndexes())
        return [self.rows[number].value for number in numbers]

    def fill(self, rows: list[Row[T]]) -> None:
        """Replace the rows, keeping the selection and the scroll position."""
        if rows != self.rows:
            keys = {self.rows[i.row()].key for i in self.selectionModel().selectedIndexes()}
            place = self.verticalScrollBar().value()
            self._filling = True
            self._model.beginResetModel()
            self._model.rows = rows
            self.lines = 1 + any(row.detail for row in rows)
            self.lines += self.snippet_lines if any(row.snippet for row in rows) else 0
            self.setUniformItemSizes(not any(row.section for row in rows))
            self._model.endResetModel()
            self.select(keys)
            self._filling = True
            self.doItemsLayout()
            self.verticalScrollBar().setValue(place)
            self._filling = False
        self.viewport().update()

    def select(self, keys: set[Any]) -> None:
        """Select the rows with these keys, without emitting `chosen`."""
        indexes = [self._model.index(n) for n, row in enumerate(self.rows) if row.key in keys]
        selection = QItemSelection()
        for index in indexes:
            selection.select(index, index)
        flag, self._filling = QItemSelectionModel.SelectionFlag, True
        self.selectionModel().select(selection, flag.ClearAndSelect)
        if indexes:
            self.selectionModel().setCurrentIndex(indexes[0], flag.NoUpdate)
        self._filling = False

    def choose(self, number: int) -> None:
        """Select the row at this position as if the person had, emitting `chosen`."""
        if 0 <= number < len(self.rows):
            flag = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.selectionModel().setCurrentIndex(self._model.index(number), flag)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.selected:
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colours().muted))
                flags = int(Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap)
                area = self.viewport().rect().adjusted(16, 0, -16, 0)
                painter.drawText(area, flags, self.placeholder)

    def _note_selection(self) -> None:
        if not self._filling:
            self.chosen.emit()

    def _note_scrolling(self, value: int) -> None:
        if value and value == self.verticalScrollBar().maximum() and not self._filling:
            self.exhausted.emit()
