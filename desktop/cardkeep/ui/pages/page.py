"""What the window asks of a page."""

from typing import ClassVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from cardkeep.ui.parts.basics import Item, column, label, row
from cardkeep.ui.session import Session, State


class Page(QWidget):
    """Subclass this and list it in `window.PAGES`. It is built when it is first shown."""

    name: ClassVar[str]
    """Also the name of its icon."""
    needs_vault: ClassVar[bool] = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.stirred.connect(self.refresh_if_shown)
        session.changed.connect(self.refresh_if_shown)

    @staticmethod
    def title() -> str:
        raise NotImplementedError

    @staticmethod
    def badge(state: State) -> int:
        """A number to show beside the title in the sidebar."""
        return 0

    def refresh(self) -> None:
        """Called on showing, and while shown whenever the vault or the state changes."""

    def lay_out(self, *items: Item, grow: Item, tools: tuple[Item, ...] = ()) -> None:
        heading = row(label(self.title(), "title", wrap=False), None, *tools)
        layout = column(heading, *items, gap=12, grow=grow)
        layout.setContentsMargins(22, 14, 18, 14)
        self.setLayout(layout)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()
