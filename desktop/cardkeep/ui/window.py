"""The main window: the sidebar, the pages, and the placeholder shown when no vault is open."""

from functools import partial
from typing import TypeVar, cast

from PySide6.QtCore import QByteArray, QSettings, QSize, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSplitter, QStackedWidget

from cardkeep.core.access import Access
from cardkeep.ui.dialogs.quick_open import QuickCommand, QuickOpen, menu_commands
from cardkeep.ui.menus import EDIT_MENU, Commands, fill_menu_bar
from cardkeep.ui.pages.agents import AgentsPage
from cardkeep.ui.pages.inbox import InboxPage
from cardkeep.ui.pages.memory import MemoryPage
from cardkeep.ui.pages.page import Page
from cardkeep.ui.pages.settings import SettingsPage
from cardkeep.ui.pages.vault import VaultPage
from cardkeep.ui.pages.welcome import WelcomePage
from cardkeep.ui.parts.basics import Banner, EmptyState, button, column, panel, split, tool
from cardkeep.ui.parts.toast import Toast
from cardkeep.ui.session import Session
from cardkeep.ui.sidebar import Sidebar
from cardkeep.ui.status_line import StatusLine
from cardkeep.ui.trail import Trail, Whereabouts
from cardkeep.ui.words import dotted, say, tr

P = TypeVar("P", bound=Page)

_FIRST_SIZE = QSize(1120, 720)
_FRAME = QSize(16, 48)
"""Room for the borders and the title bar."""

PAGES: tuple[type[Page], ...] = (
    InboxPage,
    MemoryPage,
    VaultPage,
    AgentsPage,
    SettingsPage,
)
"""In the sidebar's order, from the home page on. Each has a shortcut in the View menu."""


class Window(QMainWindow):
    """The main window, which shows the page chosen in the sidebar."""

    painted = Signal()
    closed = Signal()
    quit_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setWindowTitle("Cardkeep")
        self.setMinimumSize(900, 560)
        self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
        kinds: list[type[Page]] = [*PAGES, WelcomePage]
        self._kinds = {kind.name: kind for kind in kinds}
        self._pages: dict[type[Page], Page] = {}
        self._kind = PAGES[0]
        self._page_menu: QMenu | None = None
        self._stack = QStackedWidget()
        self.vault_error = EmptyState("warning")
        for text, name in ((tr("Choose a vault…"), "welcome"), (tr("Settings"), "settings")):
            self.vault_error.buttons.addWidget(button(text, partial(self.go, name)))
        self._stack.addWidget(self.vault_error)
        self._trail, self._last_seen, self._is_returning = Trail(), Whereabouts(""), False
        self.back = tool("back", tr("Go back"), partial(self.step, -1))
        self.forward = tool("forward", tr("Go forward"), partial(self.step, 1))
        finding = tool("search", tr("Find a note or a command (Ctrl+K)"), self.quick_open)
        self.sidebar = Sidebar(session, PAGES, self.back, self.forward, finding)
        self.notice = Banner()
        self.notice.setStyleSheet("QFrame[tone] { border-radius: 0; }")
        right = panel(column(self.notice, self._stack, gap=0, grow=self._stack))
        self.toast = Toast(right)
        self._splitter = split(self.sidebar, right, 224)
        self.status = StatusLine(session)
        self.setCentralWidget(
            panel(column(self._splitter, self.status, gap=0, grow=self._splitter))
        )
        commands = Commands(
            self.go,
            self.new_card,
            self.start_search,
            self.quick_open,
            self.step,
            self.quit_requested.emit,
        )
        self._view_menu = fill_menu_bar(self, session, PAGES, commands)
        self._saved_layout = QSettings(
            str(session.manager.home.config / "window.ini"), QSettings.Format.IniFormat, self
        )
        self.restoreGeometry(self._saved("geometry"))
        self._splitter.restoreState(self._saved("sidebar"))
        self.sidebar.chosen.connect(self._open)
        self.sidebar.pages.clicked.connect(self._focus_page)
        self.sidebar.pages.activated.connect(self._focus_page)
        session.changed.connect(self._show_page)
        session.told.connect(self._show_toast)
        session.page_requested.connect(self.go)
        session.card_requested.connect(self.show_card)
        session.edit_requested.connect(partial(self.show_card, typing=True))
        unreadable = session.manager.settings_file.problem
        self.go(PAGES[0].name if session.state.vault or unreadable else "welcome")

    @property
    def current(self) -> Page:
        return self.page(self._kind)

    @property
    def place(self) -> Whereabouts:
        return Whereabouts(self._kind.name, self.current.part, self.current.card)

    def page(self, kind: type[P]) -> P:
        """Get the page of this class, building it on first use."""
        if kind not in self._pages:
            self._pages[kind] = page = kind(self.session)
            self._stack.addWidget(page)
            page.moved.connect(self._note_move)
            if page.splitter:
                page.splitter.restoreState(self._saved(kind.name))
        return cast(P, self._pages[kind])

    def go(self, address: str) -> None:
        """Show the page "NAME" as it was left, or "NAME/PART". An unknown name leads home."""
        self._open(address)
        self._focus_page()

    def step(self, by: int) -> None:
        """Go back (-1) or forward (1)."""
        if self._trail.can_step(by):
            self.return_to(self._trail.step(by))

    def return_to(self, place: Whereabouts) -> None:
        self._is_returning = True
        is_there = place.part == self.page(self._kinds[place.page]).part
        self.go(place.page if is_there else f"{place.page}/{place.part}")
        if place.card and place.card != self.current.card:
            self.current.show_card(place.card)
        self._is_returning = False

    def quick_open(self) -> None:
        # A page lists its views only once it has been shown, so the main ones are named here.
        places = {kind.name: (kind.title(), kind.name) for kind in PAGES} | {
            "inbox/history": (tr("History"), "activity"),
            "memory/conversations": (tr("Conversations"), "conversation"),
            "settings/privacy": (tr("Privacy"), "privacy"),
            "settings/sync": (tr("Sync and import"), "sync"),
        }
        for page in self._pages.values():
            for view in (view for view in page.views if view.icon):
                text = dotted(page.title(), view.text)
                places.setdefault(f"{page.name}/{view.part}", (text, view.icon))
        commands = [
            QuickCommand(text, partial(self.go, address), icon=picture)
            for address, (text, picture) in places.items()
        ]
        commands.append(QuickCommand(self.status.pause.text(), self.status.pause.click))
        for menu in (cast(QMenu, action.menu()) for action in self.menuBar().actions()):
            if menu is not self._view_menu and menu.objectName() != EDIT_MENU:
                commands += menu_commands(menu)
        QuickOpen(self.session, self, commands).open()

    def show_card(self, path: str, *, typing: bool = False) -> None:
        """Open a card on the page that holds it."""
        kinds = [kind for kind in PAGES if kind.shows_cards]

        def holder(access: Access) -> type[Page]:
            return next((kind for kind in kinds if kind.holds(access, path)), kinds[-1])

        def show(kind: type[Page]) -> None:
            self.go(kind.name)
            self.current.show_card(path)
            if typing:
                self.current.start_typing()

        self.session.read(self, holder, show, key="card")

    def new_card(self) -> None:
        self._go_to_cards()
        self.current.new_card()

    def start_search(self) -> None:
        if not self.current.start_search():
            self._go_to_cards()
            self.current.start_search()

    def save_state(self) -> None:
        """Store the window's layout, and any unsaved text as a draft."""
        splitters: dict[str, QSplitter | None] = {"sidebar": self._splitter}
        for page in self._pages.values():
            page.save_state()
            splitters[page.name] = page.splitter
        self._saved_layout.setValue("geometry", self.saveGeometry())
        for name, splitter in splitters.items():
            if splitter and all(splitter.sizes()):
                self._saved_layout.setValue(name, splitter.saveState())
        self._saved_layout.sync()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.save_state()
        self.closed.emit()

    def _saved(self, name: str) -> QByteArray:
        return cast(QByteArray, self._saved_layout.value(name, QByteArray()))

    def _open(self, address: str) -> None:
        name, slash, part = address.partition("/")
        kind = self._kinds.get(name, PAGES[0])
        if kind is not self._kind:
            self.toast.hide()
        self._kind = kind
        if slash and kind.name == name:
            self.current.show_part(part)
        self._show_page()

    def _focus_page(self) -> None:
        """Give the keys to a page that has a focus proxy, unless it has taken them already."""
        if self.current.focusProxy() and not self.current.isAncestorOf(self.focusWidget()):
            self.current.setFocus()

    def _go_to_cards(self) -> None:
        if not self._kind.shows_cards:
            self.go(next(kind.name for kind in PAGES if kind.shows_cards))

    def _note_move(self) -> None:
        shown = self._stack.currentWidget()
        self.sidebar.follow(self._kind.name, shown if isinstance(shown, Page) else None)
        if self.place != self._last_seen:
            self._last_seen = self.place
            if not self._is_returning and self._kind is not WelcomePage:
                self._trail.visit(self.place)
        self.back.setEnabled(self._trail.can_step(-1))
        self.forward.setEnabled(self._trail.can_step(1))

    def _show_menu(self, menu: QMenu | None) -> None:
        if menu is not self._page_menu:
            if self._page_menu:
                self.menuBar().removeAction(self._page_menu.menuAction())
            if menu:
                self.menuBar().insertMenu(self._view_menu.menuAction(), menu)
            self._page_menu = menu

    def _show_page(self) -> None:
        state, kind = self.session.state, self._kind
        self.sidebar.setHidden(kind is WelcomePage)
        self.status.setHidden(kind is WelcomePage)
        blocked = state.vault_error if kind.needs_vault else None
        if blocked:
            advice = tr("Cardkeep carries on by itself once that is put right.")
            self.vault_error.explain(tr("No vault is open"), f"{say(blocked)}\n{advice}")
        shown = self.vault_error if blocked else self.current
        is_untouched = not shown.focusWidget()
        self._stack.setCurrentWidget(shown)
        if is_untouched and shown.focusWidget() and shown.focusProxy():
            shown.setFocus()  # The stack has given the keys to the page's first control.
        self._show_menu(None if blocked else self.current.menu)
        self._note_move()
        notices = (state.bad_settings if state.bad_settings != blocked else None, state.notice)
        on_sync = "sync" in self.place[:2]  # That page says more.
        of_sync = () if on_sync else state.sync_notices
        texts = (say(notice) for notice in (*notices, *state.vault_notices, *of_sync) if notice)
        offers = [(tr("Open Sync"), lambda: self.go("settings/sync"))] if of_sync else []
        self.notice.announce("\n".join(texts), "warning", *offers)

    def _show_toast(self, text: str, tone: str) -> None:
        if self._kind is not WelcomePage:  # That page shows messages itself.
            self.toast.tell(text, tone)
