"""The sidebar: the vault's name, the pages, and the views of the current page."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QFrame,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from cardkeep.ui.pages.page import Page, View
from cardkeep.ui.parts.basics import ElidedLabel, column, row, rule, tip
from cardkeep.ui.parts.painting import Index, draw_line, draw_pill, paint_backdrop, pill_width
from cardkeep.ui.session import Session
from cardkeep.ui.theme import colours, font, icon
from cardkeep.ui.words import dotted, tr

_HEIGHT = 30


class _Delegate(QStyledItemDelegate):
    def __init__(self, tree: "ViewTree") -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(50, _HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tree, palette, box = self._tree, colours(), option.rect.adjusted(8, 0, -8, 0)
        view = tree.views[index.data(Qt.ItemDataRole.UserRole)]
        painter.save()
        if not view.icon:
            draw_line(painter, box.adjusted(0, 8, 0, 0), view.text, font("section"), palette.muted)
            painter.restore()
            return
        paint_backdrop(painter, option, palette.hover)
        middle = box.center().y()
        icon(view.icon).paint(painter, QRect(box.left(), middle - 8, 18, 18))
        box.setLeft(box.left() + 28)
        if view.count:
            count = f"{view.count:,}"
            box.setRight(box.right() + 4 - pill_width(count))
            draw_pill(painter, box.right(), middle, count, "accent" if tree.urgent else "bare")
        if view.mark:
            box.setRight(box.right() - 18)
            icon(view.mark).paint(painter, QRect(box.right() + 3, middle - 6, 14, 14))
        draw_line(painter, box, view.text, font(), palette.text)
        painter.restore()


class ViewTree(QTreeWidget):
    """A tree of `View` items. With `urgent`, their counts are drawn in the accent colour."""

    chosen = Signal(str)

    def __init__(self, name: str, *, urgent: bool = False) -> None:
        super().__init__()
        self.urgent = urgent
        self.views: dict[str, View] = {}
        self.items: dict[str, QTreeWidgetItem] = {}
        self._shape: list[tuple[str, int]] = []
        self._marked = ""
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setIndentation(14)
        self.setAccessibleName(name)
        self.setUniformRowHeights(True)
        self.setItemDelegate(_Delegate(self))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.itemSelectionChanged.connect(self._note_choice)

    def fill(self, views: Sequence[View]) -> None:
        """Show these views, keeping the unfolded ones and the scroll position."""
        every = list(_flattened(views))
        shape = [(view.part, len(view.children)) for view in every]
        old, self.views = self.views, {view.part: view for view in every}
        self.blockSignals(True)
        if shape != self._shape:
            unfolded = {p: item.isExpanded() for p, item in self.items.items() if old[p].children}
            scrolled, was_listed = self.verticalScrollBar().value(), self._marked in self.items
            self.clear()
            self._shape, self.items, old = shape, {}, {}
            self.addTopLevelItems([self._item(view) for view in views])
            for view in every:
                if view.children and unfolded.get(view.part, not view.icon):
                    self.items[view.part].setExpanded(True)
            self.mark(self._marked)
            if was_listed:
                self.verticalScrollBar().setValue(scrolled)
        for view in every:
            if old.get(view.part) != view:
                _describe(self.items[view.part], view)
        self.blockSignals(False)
        self.viewport().update()

    def mark(self, part: str) -> None:
        """Highlight the view that `part` is or lies in, without emitting `chosen`."""
        self._marked, part = part, part.partition("?")[0] if part not in self.items else part
        while part not in self.items and "/" in part:
            part = part.rpartition("/")[0]
        blocked = self.blockSignals(True)
        self.clearSelection()
        if item := self.items.get(part):
            self.setCurrentItem(item)
        self.blockSignals(blocked)

    def _item(self, view: View) -> QTreeWidgetItem:
        self.items[view.part] = item = QTreeWidgetItem()
        item.setData(0, Qt.ItemDataRole.UserRole, view.part)
        if not view.icon:
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        if view.children:
            item.addChildren([self._item(child) for child in view.children])
        return item

    def _note_choice(self) -> None:
        for item in self.selectedItems():
            self.chosen.emit(item.data(0, Qt.ItemDataRole.UserRole))


def _flattened(views: Sequence[View]) -> Iterator[View]:
    for view in views:
        yield view
        yield from _flattened(view.children)


def _describe(item: QTreeWidgetItem, view: View) -> None:
    item.setText(0, view.text)
    item.setToolTip(0, tip(view.hint))
    spoken = dotted(str(view.count or ""), view.hint)
    item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, spoken)


class Sidebar(QFrame):
    """The window's navigation pane. The pages stay in place, however many views follow them."""

    chosen = Signal(str)
    """A page's name, or "NAME/PART"."""

    def __init__(self, session: Session, pages: Sequence[type[Page]], *tools: QWidget) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setMinimumWidth(180)
        self._session, self._kinds = session, pages
        self._page: Page | None = None
        self.vault_name = ElidedLabel(look="heading")
        self.pages, self.views = ViewTree(tr("Pages"), urgent=True), ViewTree(tr("Views"))
        self.pages.setFixedHeight(_HEIGHT * len(pages) + 2)
        self._rule = rule()
        top = row(self.vault_name, *tools, gap=0, grow=self.vault_name)
        top.setContentsMargins(8, 4, 0, 0)
        self.setLayout(column(top, self.pages, self._rule, self.views, margin=8, grow=self.views))
        self.pages.chosen.connect(self.chosen)
        self.views.chosen.connect(self._choose_view)
        self.views.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.views.customContextMenuRequested.connect(self._offer_menu)
        session.changed.connect(self.show_state)
        self.show_state()

    def follow(self, name: str, page: Page | None) -> None:
        """Mark the current page, and list its views. `page` is None while it cannot be shown."""
        self.pages.mark(name)
        if page is not self._page:
            if self._page:
                self._page.views_changed.disconnect(self._list_views)
            if page:
                page.views_changed.connect(self._list_views)
            self._page = page
            self._list_views()
        self.views.mark(page.part if page else "")

    def show_state(self) -> None:
        state = self._session.state
        self.vault_name.setText(PurePath(state.vault).name or "Cardkeep")
        self.vault_name.setToolTip(tip(state.vault))
        self.pages.fill([View(k.name, k.title(), k.name, k.badge(state)) for k in self._kinds])

    def _list_views(self) -> None:
        views = self._page.views if self._page else ()
        self.views.fill(views)
        self.views.setEnabled(bool(views))
        self._rule.setVisible(bool(views))

    def _choose_view(self, part: str) -> None:
        if self._page:
            self.chosen.emit(f"{self._page.name}/{part}")

    def _offer_menu(self, point: QPoint) -> None:
        item = self.views.itemAt(point)
        part = item.data(0, Qt.ItemDataRole.UserRole) if item else None
        if self._page and part is not None and (menu := self._page.view_menu(part)):
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(self.views.viewport().mapToGlobal(point))
