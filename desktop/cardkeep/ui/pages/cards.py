"""What Memory and Vault share: a list of cards beside the editor, and the Card menu."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QListView, QMenu, QStackedWidget, QWidget

from cardkeep.core.archives import SUPERSEDED
from cardkeep.core.requests import Restore
from cardkeep.curation.browsing import CardFilter, Listing, Order, is_trashed
from cardkeep.curation.organising import Blank
from cardkeep.curation.retiring import make_current
from cardkeep.notes.note import Note
from cardkeep.operations.restore import restore
from cardkeep.search.catalog import Entry
from cardkeep.system.obsidian import uri_of
from cardkeep.ui.dialogs.arranging import (
    LinkDialog,
    MoveDialog,
    NewCardDialog,
    RenameDialog,
    ReplaceDialog,
)
from cardkeep.ui.dialogs.deleting import ask_to_delete
from cardkeep.ui.editor.editor import WIDTH_WITH_HISTORY, Editor
from cardkeep.ui.pages.page import Page, View
from cardkeep.ui.parts.basics import EmptyState, add_command, button, column, label, split, tool
from cardkeep.ui.parts.finder import Finder
from cardkeep.ui.parts.list_pane import LIST_WIDTH, ListHeading, list_pane
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr


class ListTexts(NamedTuple):
    """What is said of one list of cards."""

    heading: str
    when_empty: str
    note: str = ""


class CardsPage(Page):
    """The base of the pages that list cards. A part is a list, or a view added by `add_view`."""

    shows_cards = True
    menu: QMenu

    def __init__(self, session: Session, *above: QWidget, snippet_lines: int = 1) -> None:
        super().__init__(session)
        self._sorter = tool("sort", tr("Sort"))
        self.heading = ListHeading(self._sorter, tool("plus", tr("New card"), self.new_card))
        self._note = label(look="small")
        self._note.setContentsMargins(4, 0, 4, 0)
        self._widener = button(tr("Search the whole vault"), self._widen, "link")
        self.finder = Finder(session, self._note, self._widener, snippet_lines=snippet_lines)
        self.list = self.finder.list
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.editor = Editor(session)
        self.note = self.editor.note
        self._empty = EmptyState("cards")
        self._right = QStackedWidget()
        self._right.addWidget(self._empty)
        self._pane = list_pane(self.heading, *above, self.finder)
        self._browser = split(self._pane, self._right, LIST_WIDTH)
        self.splitter = self._browser
        self._views: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self.setLayout(column(self._stack))
        self._stack.addWidget(self._browser)
        self._right.addWidget(self.editor)  # Last, as each new ancestor restyles all its widgets.
        self.commands: dict[str, QAction] = {}
        self.menu = self._card_menu()
        self.editor.more.setMenu(self.menu)
        self._sorter.setMenu(self._sort_menu())
        self._offers = {
            name: button(self.commands[name].text(), self.commands[name].trigger)
            for name in ("move", "link", "restore", "delete")
        }
        for offer in self._offers.values():
            self._empty.buttons.addWidget(offer)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(
            lambda point: self.menu.popup(self.list.mapToGlobal(point))
        )
        self.list.chosen.connect(self._open_chosen)
        self.list.opened.connect(self._type_once_open)
        self.finder.listed.connect(self._note_listing)
        self.finder.field.textChanged.connect(self._narrow_if_cleared)
        self.note.changed.connect(self._show_choice)
        self.editor.restore_requested.connect(self._restore)
        self.editor.revival_requested.connect(self._revive)
        self.editor.history_toggled.connect(self._make_room)
        self._wants_typing = False
        self._show_choice()

    def filter_for(self, part: str) -> CardFilter:
        raise NotImplementedError

    def blank_for(self, card_filter: CardFilter) -> Blank:
        """A new card that will be in this list."""
        raise NotImplementedError

    def texts_for(self, card_filter: CardFilter) -> ListTexts:
        if card_filter.kind == "drafts":
            return ListTexts(tr("Unsaved"), tr("Everything is saved."))
        return ListTexts(tr("Trash"), tr("The trash is empty."))

    def drafts_view(self, count: int) -> list[View]:
        """The view of unsaved cards, which is listed only while it is of use."""
        is_listed = count or self.part == "drafts"
        return [View("drafts", tr("Unsaved"), "draft", count)] if is_listed else []

    def add_view(self, name: str, view: QWidget) -> None:
        """Add a view that takes the place of the list and the editor."""
        self._views[name] = view
        self._stack.addWidget(view)

    def refresh(self) -> None:
        if self._is_browsing:
            self.finder.refresh()

    def show_part(self, part: str) -> None:
        """Show a view from its start. A search or a card from the last one does not come along."""
        view = self._views.get(part.partition("?")[0].partition("/")[0], self._browser)
        self._stack.setCurrentWidget(view)
        self.setFocusProxy(self.list if self._is_browsing else view)
        is_new, self.part = part != self.part, part
        if is_new:  # Quietly, so that Back sees one move.
            self.card = ""
            self.list.select(set())
            self.note.close()
        self.finder.card_filter = self.filter_for(part)
        self.finder.field.clear()
        self._describe_list()
        self.finder.restart()
        self.refresh_if_shown()
        if is_new:
            self.moved.emit()

    def show_card(self, path: str) -> None:
        if not self._is_browsing:
            self.show_part("")
        self.list.select({path})
        self.list.scrollTo(self.list.currentIndex())
        self._open(path)
        self._show_choice()

    def start_typing(self) -> None:
        self._wants_typing = True
        self._show_choice()

    def start_search(self) -> bool:
        if self._pane.isHidden():
            self.editor.toggle_history()
        if not self._is_browsing:
            self.show_part("")
        self.finder.field.setFocus()
        self.finder.field.selectAll()
        return True

    def save_state(self) -> None:
        self.note.flush()

    def sort(self, order: Order) -> None:
        self.finder.order = order
        self.finder.restart()

    def new_card(self) -> None:
        def created(path: str) -> None:
            self.finder.field.clear()
            self.session.edit_requested.emit(path)

        blank = self.blank_for(self.filter_for(self.part))
        NewCardDialog(self.session, self.window(), blank, created).open()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        """In a narrow window the list gives way to a card's history."""
        has_history = self._right.currentWidget() is self.editor and self.editor.has_history
        self._pane.setHidden(has_history and self.width() < LIST_WIDTH + WIDTH_WITH_HISTORY)

    @property
    def _is_browsing(self) -> bool:
        return self._stack.currentWidget() is self._browser

    def _describe_list(self) -> None:
        """Say which cards are listed, and so which of them a search looks at."""
        shown, is_searching = self.finder.card_filter, bool(self.finder.field.text().strip())
        is_whole = shown == CardFilter()
        words = ListTexts(tr("Whole vault"), "") if is_whole else self.texts_for(shown)
        self.heading.title.setText(words.heading)
        self.finder.when_empty = words.when_empty
        self.finder.field.setPlaceholderText(tr("Search in {view}", view=words.heading))
        self._note.setText(words.note)
        self._note.setVisible(bool(words.note) and not is_searching)
        self._widener.setVisible(is_searching and not is_whole)

    def _widen(self) -> None:
        self.finder.card_filter = CardFilter()
        self.finder.field.setFocus()
        self.finder.restart()
        self._describe_list()
        self.refresh()

    def _narrow_if_cleared(self, text: str) -> None:
        if not text and self.finder.card_filter == CardFilter():
            self.show_part(self.part)
        self._describe_list()

    def _open(self, path: str) -> None:
        """Open a card here, and close it on the other page, whose draft then comes along."""
        for page in self.window().findChildren(CardsPage):
            if page is not self and page.note.wanted == path:
                page.note.close()
        self.note.open(path)

    def _card_menu(self) -> QMenu:
        menu, session, keys = QMenu(tr("&Card"), self), self.session, QKeySequence.StandardKey

        def add(
            name: str, text: str, key: str | QKeySequence.StandardKey, run: Callable[[], object]
        ) -> None:
            self.commands[name] = add_command(menu, text, run, key)

        add("save", tr("Save"), keys.Save, self.editor.save)
        add("revert", tr("Revert to saved"), "", self.note.take_theirs)
        add("preview", tr("Switch between text and preview"), "Ctrl+E", self.editor.toggle_preview)
        add("find", tr("Find in this card"), "Ctrl+Shift+F", self.editor.start_finding)
        add("history", tr("Show or hide the history"), "Ctrl+Shift+H", self.editor.toggle_history)
        add("pin", tr("Pin or unpin"), "Ctrl+Shift+P", self.editor.toggle_pin)
        menu.addSeparator()
        add("rename", tr("Rename…"), "F2", self._rename)
        add(
            "move",
            tr("Move…"),
            "Ctrl+Shift+M",
            lambda: MoveDialog(session, self, self._paths()).open(),
        )
        add("link", tr("Link…"), "Ctrl+L", lambda: LinkDialog(session, self, self._paths()).open())
        add(
            "replace",
            tr("Mark as replaced…"),
            "",
            lambda: ReplaceDialog(session, self, self._paths()).open(),
        )
        add("revive", tr("Make current again"), "", self._revive)
        add("obsidian", tr("Open in Obsidian"), "Ctrl+Shift+O", self._open_in_obsidian)
        menu.addSeparator()
        add("restore", tr("Restore"), "", self._restore)
        add(
            "delete",
            tr("Delete…"),
            keys.Delete,
            lambda: ask_to_delete(session, self, self._paths()),
        )
        self.commands["delete"].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.addAction(self.commands["delete"])
        return menu

    def _sort_menu(self) -> QMenu:
        menu, group = QMenu(self), QActionGroup(self)
        orders: dict[Order, str] = {
            "best": tr("Best match"),
            "recent": tr("Most recent day"),
            "modified": tr("Last changed"),
            "created": tr("Newest"),
            "title": tr("Title"),
            "importance": tr("Importance"),
        }
        for order, text in orders.items():
            action = group.addAction(add_command(menu, text, partial(self.sort, order)))
            action.setCheckable(True)
            action.setChecked(order == "best")
        return menu

    def _paths(self) -> list[str]:
        chosen = self.list.selected
        return [entry.path for entry in chosen] if len(chosen) > 1 else [self.note.path]

    def _open_chosen(self) -> None:
        self._wants_typing = False
        if len(chosen := self.list.selected) == 1:
            self._open(chosen[0].path)
        self._show_choice()

    def _type_once_open(self) -> None:
        """Focus the editor once the chosen card is open, so that no key reaches the last card."""
        self._wants_typing = len(self.list.selected) == 1
        self._show_choice()

    def _note_listing(self, listing: Listing) -> None:
        self.heading.count(listing.total)
        if len(self.list.selected) <= 1:
            self.list.select({self.note.wanted})
        self._show_choice()

    def _show_choice(self) -> None:
        chosen, disk = self.list.selected, self.note.disk
        self.set_card(self.note.wanted)
        several = len(chosen) > 1
        single = bool(disk) and not several
        in_vault = several or bool(disk and disk.exists and not os.path.isabs(self.note.path))
        trashed = all(map(is_trashed, chosen)) if several else bool(disk and disk.trashed)
        live = in_vault and not trashed
        cards: Sequence[Entry | Note] = chosen if several else [disk.note] if disk else []
        for name, enabled in {
            "save": single and self.note.modified,
            "revert": single and self.note.modified,
            "preview": single,
            "find": single,
            "history": single and in_vault,
            "pin": single and live,
            "rename": single and live,
            "move": live,
            "link": live,
            "replace": live,
            "revive": live and any(card.status == SUPERSEDED or card.is_expired for card in cards),
            "obsidian": single and in_vault,
            "restore": in_vault and trashed,
            "delete": in_vault,
        }.items():
            self.commands[name].setEnabled(enabled)
            if name in self._offers:
                self._offers[name].setVisible(several and enabled)
        if several:
            self._empty.explain(tr("{count} cards selected", count=len(chosen)), "")
        else:
            self._empty.explain(tr("No card is open"), tr("Choose one from the list, or search."))
        self._right.setCurrentWidget(self.editor if single else self._empty)
        self._make_room()
        if self._wants_typing and single and self.note.wanted == self.note.path:
            self._wants_typing = False
            self.editor.start_typing()

    def _rename(self) -> None:
        if base := self.note.base:
            RenameDialog(self.session, self, base.path, base.title).open()

    def _restore(self) -> None:
        paths, done = self._paths(), tr("Restored.")
        self.session.write(
            self,
            lambda access: [restore(access, Restore(path)) for path in paths],
            lambda _: self.session.tell(done),
        )

    def _revive(self) -> None:
        paths = self._paths()
        self.session.write(self, lambda access: [make_current(access, path) for path in paths])

    def _open_in_obsidian(self) -> None:
        if open_vault := self.session.state.open_vault:
            uri = uri_of(open_vault.folder.root / self.note.path)
            if not QDesktopServices.openUrl(QUrl.fromEncoded(uri.encode())):
                self.session.told.emit(tr("Obsidian could not be started."), "error")
