"""A list of rows that show their own text and buttons, under headings."""

from collections.abc import Hashable

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QListView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from cardkeep.ui.pages.inbox.items import FeedItem, Offer, Shape
from cardkeep.ui.parts.basics import add_command, column, menu_text
from cardkeep.ui.parts.painting import Index, paint_backdrop
from cardkeep.ui.theme import colours

_WIDEST = 920
_NOWHERE = QPoint(-1, -1)


class _Model(QAbstractListModel):
    items: list[FeedItem]

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        is_spoken = role == Qt.ItemDataRole.AccessibleTextRole
        return self.items[index.row()].spoken() if is_spoken else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        """The arrow keys pass over headings."""
        if index.isValid() and self.items[index.row()].look == "row":
            return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return Qt.ItemFlag.NoItemFlags


class _Delegate(QStyledItemDelegate):
    def __init__(self, feed: "Feed") -> None:
        super().__init__(feed)
        self._feed = feed

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(50, self._feed.shape(index.row()).height)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shape, box = self._feed.shape(index.row()), option.rect
        box.setWidth(shape.width)
        active = option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver)
        painter.save()
        if shape.item.look == "row":
            paint_backdrop(painter, option, colours().chosen, box)
        painter.translate(box.topLeft())
        shape.paint(painter, active=bool(active), pointer=self._feed.pointer - box.topLeft())
        painter.restore()


class Feed(QListView):
    """A view of `FeedItem` values. One row is selected whenever there is any."""

    exhausted = Signal()
    """Scrolled to the end."""
    undo_requested = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.pointer = _NOWHERE
        self._model = _Model(self)
        self._model.items = []
        self._shapes: dict[Hashable, Shape] = {}
        self._unfolded: set[Hashable] = set()
        self._pressed: tuple[Hashable, str] | None = None
        self._filling = False
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalScrollBar().valueChanged.connect(self._note_scrolling)

    @property
    def items(self) -> list[FeedItem]:
        return self._model.items

    @property
    def rows(self) -> list[FeedItem]:
        return [item for item in self.items if item.look == "row"]

    @property
    def current(self) -> FeedItem | None:
        return self.items[number] if (number := self.currentIndex().row()) >= 0 else None

    def fill(self, items: list[FeedItem]) -> None:
        """Replace the items. The selection stays, or else passes to the row that followed it."""
        if items == self.items:
            return
        old, number, bar = self.items, max(self.currentIndex().row(), 0), self.verticalScrollBar()
        numbers = {item.key: n for n, item in enumerate(items) if item.look == "row"}
        near = [*old[number:], *reversed(old[:number])]
        chosen = next((numbers[i.key] for i in near if i.key in numbers), None)
        was_in_sight, scrolled = self._is_in_sight(), bar.value()
        stays = bool(self.current and self.current.key in numbers)
        top = self.visualRect(self.currentIndex()).top()
        self._filling = True
        self._model.beginResetModel()
        self._model.items = items
        self._shapes = {i.key: s for i in items if (s := self._shapes.get(i.key)) and s.item == i}
        self._model.endResetModel()
        self.doItemsLayout()
        if numbers:
            self.setCurrentIndex(self._model.index(chosen or min(numbers.values())))
        bar.setValue(scrolled)
        if stays and scrolled:  # What arrives above must not move what is being read.
            bar.setValue(bar.value() + self.visualRect(self.currentIndex()).top() - top)
        if was_in_sight and not stays:
            self.scrollTo(self.currentIndex())
        self._filling = False

    def cover_with(self, placeholder: QWidget) -> None:
        """Lay a hidden widget over the feed. The feed keeps the focus while that is shown."""
        self.viewport().setLayout(column(placeholder))
        placeholder.hide()

    def choose(self, item: FeedItem) -> None:
        self.setCurrentIndex(self._model.index(self.items.index(item)))

    def heading(self, look: str) -> FeedItem | None:
        """The nearest heading of that look above the selected row."""
        above = reversed(self.items[: self.currentIndex().row() + 1])
        return next((item for item in above if item.look == look), None)

    def take_up(self, name: str, look: str = "row") -> bool:
        """Press a button of the selected row, or of its heading. False if there is no such button.

        A row that is out of sight is only scrolled to, so that a key never acts on it unseen.
        """
        item = self.current if look == "row" else self.heading(look)
        offer = next((o for o in item.offers if o.name == name), None) if item else None
        if offer and self._is_in_sight():
            offer.run()
        else:
            self.scrollTo(self.currentIndex())
        return bool(offer)

    def fold_or_unfold(self, key: Hashable) -> None:
        self._unfolded ^= {key}
        self._shapes.pop(key, None)
        self.doItemsLayout()
        self.scrollTo(self.currentIndex())

    def shape(self, number: int) -> Shape:
        # Room is left for the scroll bar, so that its coming does not wrap the text anew.
        item, width = self.items[number], min(self.width() - 12, _WIDEST)
        if not (shape := self._shapes.get(item.key)) or shape.width != width:
            unfolded = item.is_urgent or item.key in self._unfolded
            shape = self._shapes[item.key] = Shape(item, width, unfolded=unfolded)
        return shape

    def undo(self) -> None:
        """Answer Edit > Undo, as a text box does."""
        self.undo_requested.emit()

    def scrollTo(
        self, index: Index, hint: QListView.ScrollHint = QListView.ScrollHint.EnsureVisible
    ) -> None:
        """Bring a row into sight with the headings right above it."""
        first = index.row()
        while first > 0 and self.items[first - 1].look != "row":
            first -= 1
        if index.isValid():
            top = self.visualRect(self._model.index(first)).top()
            below = self.visualRect(index).bottom() + 1 - self.viewport().height()
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + min(top, max(below, 0)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.take_up("open")
        elif event.key() == Qt.Key.Key_Space and self.current and self.current.is_urgent:
            self._pop_up(self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).center()))
        elif event.key() == Qt.Key.Key_Space:
            self.take_up("more")
        else:
            super().keyPressEvent(event)

    def moveCursor(
        self, action: QListView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Home and the page keys may meet a heading, and then go on to its first row."""
        number = super().moveCursor(action, modifiers).row()
        while 0 <= number < len(self.items) and self.items[number].look != "row":
            number += 1
        return self._model.index(number)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        # Or an input method for Chinese would take the letters.
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position().toPoint()
        self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = _NOWHERE
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self._button_at(event)
        self._pressed = found and (found[0].key, found[1].name)
        if (index := self.indexAt(event.position().toPoint())).flags():
            self.setAutoScroll(False)  # The button stays under the pointer.
            self.setCurrentIndex(index)
            self.setAutoScroll(True)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        found, pressed, self._pressed = self._button_at(event), self._pressed, None
        if found and pressed == (found[0].key, found[1].name):
            found[1].run()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click of a double one must not press the button of the row that moves up."""
        if not self._button_at(event) and self.indexAt(event.position().toPoint()).flags():
            self.take_up("open")

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._pop_up(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scheduleDelayedItemsLayout()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._shapes = {}

    def _pop_up(self, point: QPoint) -> None:
        """Offer the selected row's buttons as a menu."""
        if (item := self.current) and item.offers and self._is_in_sight():
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for offer in item.offers:
                add_command(menu, menu_text(offer.text), offer.run)
            menu.popup(point)

    def _is_in_sight(self) -> bool:
        return self.viewport().rect().intersects(self.visualRect(self.currentIndex()))

    def _button_at(self, event: QMouseEvent) -> tuple[FeedItem, Offer] | None:
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and (index := self.indexAt(point)).isValid():
            shape, within = self.shape(index.row()), point - self.visualRect(index).topLeft()
            return next(
                ((shape.item, o) for box, o in shape.buttons() if box.contains(within)), None
            )
        return None

    def _note_scrolling(self, value: int) -> None:
        if value and value == self.verticalScrollBar().maximum() and not self._filling:
            self.exhausted.emit()
