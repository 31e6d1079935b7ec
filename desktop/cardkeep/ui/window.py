"""The main window: the sidebar, the pages, and the placeholder shown when no vault is open."""

from functools import partial
from typing import TypeVar, cast

from PySide6.QtCore import QByteArray, QSettings, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from cardkeep.curation.browsing import CardFilter
from cardkeep.curation.editing import user_file
from cardkeep.ui.menus import fill_menu_bar
from cardkeep.ui.pages.activity import ActivityPage
from cardkeep.ui.pages.agents import AgentsPage
from cardkeep.ui.pages.approvals import ApprovalsPage
from cardkeep.ui.pages.cards import CardsPage
from cardkeep.ui.pages.context import ContextPage
from cardkeep.ui.pages.health import HealthPage
from cardkeep.ui.pages.page import Page
from cardkeep.ui.pages.settings import SettingsPage
from cardkeep.ui.pages.sync import SyncPage
from cardkeep.ui.pages.welcome import WelcomePage
from cardkeep.ui.parts.basics import Banner, EmptyState, button, column, panel, split
from cardkeep.ui.session import Session
from cardkeep.ui.sidebar import USER_FILE, Place, Sidebar
from cardkeep.ui.words import say, tr

P = TypeVar("P", bound=Page)

PAGES: tuple[type[Page], ...] = (
    ApprovalsPage,
    ActivityPage,
    HealthPage,
    AgentsPage,
    ContextPage,
    SyncPage,
    SettingsPage,
)
"""In the sidebar's order. Each also gets an entry and a shortcut in the View menu."""

_TOAST_MS = 5000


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
        self.resize(1120, 720)
        kinds: list[type[Page]] = [CardsPage, WelcomePage, *PAGES]
        self._page_classes = {kind.name: kind for kind in kinds}
        self._pages: dict[type[Page], Page] = {}
        self.place: Place = CardFilter()
        self._stack = QStackedWidget()
        self.vault_error = EmptyState("warning")
        for text, name in ((tr("Choose a vault…"), "welcome"), (tr("Settings"), "settings")):
            self.vault_error.buttons.addWidget(button(text, partial(self.go, name)))
        self._stack.addWidget(self.vault_error)
        self.sidebar = Sidebar(session, PAGES)
        self.notice, self.toast = Banner(), Banner(dismissible=True)
        self._toast_timer = QTimer(self, singleShot=True, interval=_TOAST_MS)
        self._toast_timer.timeout.connect(self.toast.hide)
        right = panel(column(self.notice, self._stack, self.toast, gap=0, grow=self._stack))
        for banner in (self.notice, self.toast):
            banner.setStyleSheet("QFrame[tone] { border-radius: 0; }")
        self._splitter = split(self.sidebar, right, 200)
        self.setCentralWidget(self._splitter)
        self.cards = self.page(CardsPage)
        fill_menu_bar(self, self.cards, PAGES, self.go, self.quit_requested.emit)
        self._saved_layout = QSettings(
            str(session.manager.home.config / "window.ini"), QSettings.Format.IniFormat, self
        )
        self.restoreGeometry(cast(QByteArray, self._saved_layout.value("geometry", QByteArray())))
        for name, splitter in self._splitters().items():
            splitter.restoreState(cast(QByteArray, self._saved_layout.value(name, QByteArray())))
        self.sidebar.chosen.connect(self.go)
        self.cards.list.chosen.connect(lambda: self.go("cards"))
        session.changed.connect(self._show_place)
        session.told.connect(self._show_toast)
        session.page_requested.connect(self.go)
        session.card_requested.connect(self.show_card)
        unreadable = session.manager.settings_file.problem
        self.cards.finder.field.setFocus()
        self.go(CardFilter() if session.state.vault or unreadable else "welcome")

    def page(self, kind: type[P]) -> P:
        """Get the page of this class, building it on first use."""
        if kind not in self._pages:
            self._pages[kind] = kind(self.session)
            self._stack.addWidget(self._pages[kind])
        return cast(P, self._pages[kind])

    def go(self, place: Place) -> None:
        if place == USER_FILE:
            self.session.read(self, user_file, self.cards.show_card)
        elif place == "cards":
            place = self.cards.finder.card_filter
        elif isinstance(place, CardFilter) and place != self.cards.finder.card_filter:
            self.cards.apply_filter(place)
        if place != self.place:
            self.toast.hide()
        self.place = place
        self.sidebar.mark(place)
        self._show_place()

    def show_card(self, path: str) -> None:
        self.go("cards")
        self.cards.show_card(path)

    def save_state(self) -> None:
        """Store the window's layout, and any unsaved text as a draft."""
        self.cards.note.flush()
        self._saved_layout.setValue("geometry", self.saveGeometry())
        for name, splitter in self._splitters().items():
            if all(splitter.sizes()):
                self._saved_layout.setValue(name, splitter.saveState())
        self._saved_layout.sync()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self.painted.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.save_state()
        self.closed.emit()

    def _splitters(self) -> dict[str, QSplitter]:
        return {"sidebar": self._splitter, "list": self.cards.splitter}

    def _show_place(self) -> None:
        state = self.session.state
        kind = (
            self._page_classes.get(self.place, CardsPage)
            if isinstance(self.place, str)
            else CardsPage
        )
        self.sidebar.setHidden(kind is WelcomePage)
        blocked = state.vault_error if kind.needs_vault else None
        if blocked:
            advice = tr("Cardkeep carries on by itself once that is put right.")
            self.vault_error.explain(tr("No vault is open"), f"{say(blocked)}\n{advice}")
        self._stack.setCurrentWidget(self.vault_error if blocked else self.page(kind))
        self.cards.menu.menuAction().setEnabled(kind is CardsPage and not blocked)
        notices = (state.bad_settings if state.bad_settings != blocked else None, state.notice)
        of_sync = () if kind is SyncPage else state.sync_notices  # That page says more.
        texts = (say(notice) for notice in (*notices, *state.vault_notices, *of_sync) if notice)
        offers = [(tr("Open Sync"), lambda: self.go(SyncPage.name))] if of_sync else []
        self.notice.announce("\n".join(texts), "warning", *offers)

    def _show_toast(self, text: str, tone: str) -> None:
        self.toast.announce(text, tone)
        self._toast_timer.stop()
        if tone == "info":
            self._toast_timer.start()
