"""Parts that keep a scrolling page short: a folded section, and a list that shows its start."""

from typing import Generic, TypeVar

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from cardkeep.ui.parts.basics import button, column, panel, row
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.theme import icon
from cardkeep.ui.words import tr

T = TypeVar("T")

_ROWS_AT_FIRST = 6
_MORE_ROWS = 100


class Fold(QWidget):
    """A heading that shows or hides what is below it. It starts folded."""

    opened = Signal()

    def __init__(self, heading: str, content: QLayout) -> None:
        super().__init__()
        self.button = button(heading, self._toggle, "quiet")
        self.button.setCheckable(True)
        self._content = panel(content)
        self.setLayout(column(row(self.button, None), self._content, gap=4))
        self._toggle()

    def _toggle(self) -> None:
        is_open = self.button.isChecked()
        self.button.setIcon(icon("down" if is_open else "right"))
        self._content.setVisible(is_open)
        if is_open:
            self.opened.emit()


class ShortList(QWidget, Generic[T]):
    """A `RowList` as tall as its rows, of which it shows the first few until asked for more."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows: list[Row[T]] = []
        self.view = RowList[T](name)
        self.view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.chosen.connect(self._scroll_to_choice)
        self._most = _ROWS_AT_FIRST
        self._more = button("", self._show_more, "link")
        self.setLayout(column(self.view, row(self._more, None), gap=0))
        self.fill([])

    def fill(self, rows: list[Row[T]]) -> None:
        """Show these rows. Without any, the list is hidden."""
        self.rows, shown = rows, rows[: self._most]
        self.view.fill(shown)
        self.view.setFixedHeight(sum(map(self.view.sizeHintForRow, range(len(shown)))) + 2)
        self._more.setText(tr("Show more ({count})", count=f"{len(rows) - len(shown):,}"))
        self._more.setVisible(len(rows) > len(shown))
        self.setVisible(bool(rows))

    def _show_more(self) -> None:
        self._most += _MORE_ROWS
        self.fill(self.rows)

    def _scroll_to_choice(self) -> None:
        area = self.parentWidget()
        while area and not isinstance(area, QScrollArea):
            area = area.parentWidget()
        if isinstance(area, QScrollArea) and (page := area.widget()):
            middle = self.view.visualRect(self.view.currentIndex()).center().y()
            area.ensureVisible(0, self.view.mapTo(page, QPoint(0, middle)).y(), 0, 32)
