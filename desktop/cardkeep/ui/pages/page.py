"""The base class of the window's pages, and the views that a page lists in the sidebar."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from cardkeep.core.access import Access
from cardkeep.ui.session import Session
from cardkeep.ui.state import State


@dataclass(frozen=True)
class View:
    """A part of a page as the sidebar lists it. One without an icon is a heading."""

    part: str
    text: str
    icon: str = ""
    count: int = 0
    mark: str = ""
    """A small icon after the text, such as a lock."""
    hint: str = ""
    """The tooltip, which also says what `mark` means to a screen reader."""
    children: tuple["View", ...] = ()
    """Folded at first, unless this is a heading."""


class Page(QWidget):
    """A page of the main window, built when it is first shown.

    To add one, subclass this and list it in `window.PAGES`.
    """

    name: ClassVar[str]
    """The page's identifier, which is also the name of its icon."""
    needs_vault: ClassVar[bool] = True
    shows_cards: ClassVar[bool] = False
    """Whether it implements `holds`, `show_card`, `start_typing` and `new_card`."""

    views_changed = Signal()
    moved = Signal()
    """The part or the open card has changed. The sidebar and Back follow it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.views: tuple[View, ...] = ()
        self.part = ""
        self.card = ""
        self.menu: QMenu | None = None
        """Shown in the menu bar while this is the current page."""
        self.splitter: QSplitter | None = None
        """The window remembers its position."""
        session.content_changed.connect(self.refresh_if_shown)
        session.changed.connect(self.refresh_if_shown)

    @staticmethod
    def title() -> str:
        raise NotImplementedError

    @staticmethod
    def badge(state: State) -> int:
        """A number to show beside the title in the sidebar."""
        return 0

    @staticmethod
    def holds(access: Access, path: str) -> bool:
        """Whether a card opens on this page. It is called off the Qt thread."""
        return False

    def refresh(self) -> None:
        """Update the contents. Called on showing, and on each change to the vault or state."""

    def show_part(self, part: str) -> None:
        """Show a view, or what follows "NAME/" in a request for this page. Call `set_part`."""
        self.set_part(part)

    def show_card(self, path: str) -> None:
        """Open a card. Call `set_card`."""

    def start_typing(self) -> None:
        """Put the cursor in the card that is being opened."""

    def new_card(self) -> None:
        """Ask for a new card's title, and open it."""

    def start_search(self) -> bool:
        """Answer Ctrl+F. False if the page has nothing to search."""
        return False

    def view_menu(self, part: str) -> QMenu | None:
        """The context menu of a view in the sidebar. The sidebar deletes it after use."""
        return None

    def save_state(self) -> None:
        """Store what must outlive the window, such as unsaved text."""

    def set_views(self, views: Sequence[View]) -> None:
        if tuple(views) != self.views:
            self.views = tuple(views)
            self.views_changed.emit()

    def set_part(self, part: str) -> None:
        if part != self.part:
            self.part = part
            self.moved.emit()

    def set_card(self, path: str) -> None:
        if path != self.card:
            self.card = path
            self.moved.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()
