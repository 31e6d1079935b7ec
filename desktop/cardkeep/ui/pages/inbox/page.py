"""The Inbox page: its two tabs, its menu and its keys."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QTabWidget

from cardkeep.ui.pages.inbox.changes import show_files
from cardkeep.ui.pages.inbox.feed import Feed
from cardkeep.ui.pages.inbox.history import HistoryTab
from cardkeep.ui.pages.inbox.review import ReviewTab
from cardkeep.ui.pages.page import Page
from cardkeep.ui.parts.basics import add_command, button, column, label, row, styled
from cardkeep.ui.session import Session
from cardkeep.ui.state import State
from cardkeep.ui.words import tr

_PARTS = ("", "history")


class InboxPage(Page):
    """The home page, on which the person keeps or undoes what agents have written."""

    name = "inbox"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.review, self.history = ReviewTab(session), HistoryTab(session)
        self.tabs = styled(QTabWidget(), name=self.title())
        self.tabs.setObjectName("inbox")
        self.tabs.addTab(self.review, tr("To review"))
        self.tabs.addTab(self.history, tr("History"))
        self._keep_all = button(tr("Keep everything"), lambda: self.review.keep(self.review.ids))
        title = label(self.title(), "title", wrap=False)
        title.setMinimumHeight(32)
        heading = row(title, None, self._keep_all)
        heading.setContentsMargins(12, 0, 12, 0)
        layout = column(heading, self.tabs, gap=4, grow=self.tabs)
        layout.setContentsMargins(12, 16, 12, 4)
        self.setLayout(layout)
        self.setFocusProxy(self.feed)
        self.menu = self._inbox_menu()
        self.tabs.currentChanged.connect(self._note_tab)
        self.review.listed.connect(self._offer_keeping)
        self._offer_keeping()

    @staticmethod
    def title() -> str:
        return tr("Inbox")

    @staticmethod
    def badge(state: State) -> int:
        return state.inbox_count

    @property
    def feed(self) -> Feed:
        return self.history.feed if self.part else self.review.feed

    def refresh(self) -> None:
        (self.history if self.part else self.review).refresh()

    def show_part(self, part: str) -> None:
        """Show a tab. "change/ID" selects the row of that change."""
        self.tabs.setCurrentIndex(int(part == "history"))
        kind, _, number = part.partition("/")
        if kind == "change" and number.isdecimal():
            self.review.reveal(int(number))

    def start_search(self) -> bool:
        self.show_part("history")
        self.history.field.setFocus()
        self.history.field.selectAll()
        return True

    def _note_tab(self, number: int) -> None:
        self.set_part(_PARTS[number])
        self.setFocusProxy(self.feed)
        self._offer_keeping()
        self.refresh()

    def _offer_keeping(self) -> None:
        self._keep_all.setVisible(not self.part and bool(self.review.ids))

    def _inbox_menu(self) -> QMenu:
        menu = QMenu(tr("&Inbox"), self)

        def add(text: str, key: str, run: Callable[[], object]) -> None:
            action = add_command(menu, text, run, key)
            action.setAutoRepeat(False)  # A key that is held down must not act on unread rows.
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            for feed in (self.review.feed, self.history.feed):
                feed.addAction(action)

        add(tr("Keep"), "K", partial(self._press, "keep"))
        add(tr("Edit"), "E", partial(self._press, "open"))
        add(tr("Undo the change"), "U", partial(self._press, "undo"))
        add(tr("Show the files' differences…"), "D", self._show_files)
        menu.addSeparator()
        add(tr("Keep the group"), "Shift+K", partial(self._press, "keep", "group"))
        add(tr("Undo the group…"), "Shift+U", partial(self._press, "undo", "group"))
        add(tr("Keep the day"), "Alt+K", partial(self._press, "keep", "day"))
        add(tr("Undo the day…"), "Alt+U", partial(self._press, "undo", "day"))
        menu.addSeparator()
        add(tr("Take back the last Keep or Undo"), "Z", lambda: self.feed.undo())
        return menu

    def _press(self, name: str, look: str = "row") -> None:
        """Act on the selected change. From a row that needs the person, go to the first change."""
        feed = self.feed
        if self.part or (feed.current and feed.current.ids):
            feed.take_up(name, look)
        elif first := next((item for item in feed.rows if item.ids), None):
            feed.choose(first)

    def _show_files(self) -> None:
        show_files(self.session, self, self.feed.current)
