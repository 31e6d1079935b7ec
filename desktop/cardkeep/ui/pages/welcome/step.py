"""The base class of the first start's steps."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QLayout, QWidget

from cardkeep.ui.parts.basics import Item, column
from cardkeep.ui.session import Session


@dataclass
class Chosen:
    """The vault that the first step has chosen, which the second saves."""

    vault: str = ""
    is_new: bool = False


class WizardStep(QWidget):
    """One step of the first start. To add one, subclass this and list it in `page.STEPS`."""

    heading: str
    text: str

    def __init__(self, session: Session, chosen: Chosen) -> None:
        super().__init__()
        self.session, self.chosen = session, chosen

    def enter(self) -> None:
        """Prepare the step. Called each time that it is shown."""

    def leave(self, go_on: Callable[[], None]) -> None:
        """Handle Next: finish the step's work, and call `go_on` if it succeeds."""
        go_on()


def explained(choice: Item, *below: Item) -> QLayout:
    """A tick or a radio button, with more below it that lines up with its text."""
    rest = column(*below, gap=4)
    rest.setContentsMargins(26, 0, 0, 0)
    return column(choice, rest, gap=4)
