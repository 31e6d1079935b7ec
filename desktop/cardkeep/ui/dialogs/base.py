"""The shape that every dialog has."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from cardkeep.core.access import Access
from cardkeep.errors import CardkeepError
from cardkeep.ui.parts.basics import Banner, button, column, label, row
from cardkeep.ui.session import Session
from cardkeep.ui.state import State
from cardkeep.ui.words import say, tr

T = TypeVar("T")
_UNOWNED: set[QDialog] = set()


class Dialog(QDialog):
    """A dialog with a heading, `content`, a place for a refusal, and buttons.

    It is deleted once closed.
    """

    def __init__(self, parent: QWidget | None, heading: str, width: int = 460) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Cardkeep")
        self.setAccessibleName(heading)
        self.heading = label(heading, "heading")
        self.content = column(gap=10)
        self.problem = Banner()
        self.buttons = row(None)
        parts = self.heading, self.content, self.problem, self.buttons
        self.setLayout(column(*parts, margin=20, gap=12, grow=self.content))
        self.setMinimumWidth(width)
        self.is_busy = False
        if not parent:  # Qt deletes it on closing; Python's collector might, on any thread.
            _UNOWNED.add(self)
            self.destroyed.connect(lambda: _UNOWNED.discard(self))

    def offer(self, text: str, clicked: Callable[[], object], look: str = "") -> QPushButton:
        self.buttons.addWidget(offered := button(text, clicked, look))
        return offered

    def cancel_or(self, text: str, clicked: Callable[[], object]) -> QPushButton:
        """Add Cancel and a default button, which Enter presses. Returns the latter."""
        self.offer(tr("Cancel"), self.reject)
        default = self.offer(text, clicked, "primary")
        default.setDefault(True)
        return default

    def carry_out(
        self,
        session: Session,
        work: Callable[[Access], T],
        then: Callable[[T], object] | None = None,
    ) -> None:
        """Write to the vault on show, and close if that succeeds. A refusal is shown here."""
        self.submit(lambda done: session.write(self, work, done, self.refuse), then)

    def submit(
        self,
        start: Callable[[Callable[[T], None]], None],
        then: Callable[[T], object] | None = None,
    ) -> None:
        """Start a job unless one runs. `start` is given the callback that closes the dialog."""

        def done(result: T) -> None:
            self.accept()
            if then:
                then(result)

        if not self.is_busy:
            self.is_busy = True
            start(done)

    def showEvent(self, event: QShowEvent) -> None:
        if not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            self.fit()
        super().showEvent(event)

    def fit(self) -> None:
        """Resize to the content's height. Qt's own hint is for narrower, and so taller, text."""
        if layout := self.layout():
            layout.activate()
            self.resize(self.width(), layout.totalHeightForWidth(self.width()))

    def close_with_vault(self, session: Session) -> None:
        """Close when the vault changes, so that the question is not answered for another."""
        session.changed.connect(self._close_if_vault_left)

    def _close_if_vault_left(self, old: State, new: State) -> None:
        if new.open_vault is not old.open_vault or new.vault_error:
            self.done(QDialog.DialogCode.Rejected)

    def refuse(self, error: CardkeepError) -> None:
        self.is_busy = False
        self.problem.announce(say(error.message), "error")


def confirm(
    parent: QWidget, heading: str, text: str, action: str, then: Callable[[], object]
) -> None:
    """Ask before an action, and call `then` if the person agrees. Enter cancels."""
    dialog = Dialog(parent, heading)
    dialog.content.addWidget(label(text))
    dialog.offer(tr("Cancel"), dialog.reject).setDefault(True)
    dialog.offer(action, dialog.accept)
    dialog.accepted.connect(lambda: then())
    dialog.open()


def inform(parent: QWidget | None, heading: str, text: str) -> Dialog:
    dialog = Dialog(parent, heading)
    dialog.content.addWidget(said := label(text))
    said.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    dialog.offer(tr("Close"), dialog.reject).setDefault(True)
    dialog.show()
    return dialog
