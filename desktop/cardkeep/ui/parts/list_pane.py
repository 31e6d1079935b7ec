"""The left half of Memory and Vault: a heading above a list."""

from PySide6.QtWidgets import QFrame, QWidget

from cardkeep.ui.parts.basics import ElidedLabel, column, label, panel, row

LIST_WIDTH = 328


class ListHeading(QWidget):
    """The name of a list, the number of its items, and its tools."""

    def __init__(self, *tools: QWidget) -> None:
        super().__init__()
        self.title = ElidedLabel(look="heading")
        self.number = label(look="muted", wrap=False)
        layout = row(self.title, self.number, *tools, gap=4, grow=self.title)
        layout.setContentsMargins(4, 0, 0 if tools else 4, 0)
        self.setLayout(layout)
        self.setFixedHeight(32)

    def count(self, number: int) -> None:
        self.number.setText(f"{number:,}" if number else "")


def list_pane(heading: ListHeading, *items: QWidget) -> QFrame:
    """Stack widgets under a heading. The last takes the room that is left."""
    layout = column(heading, *items, grow=items[-1])
    layout.setContentsMargins(12, 12, 12, 4)
    pane = panel(layout)
    pane.setMinimumWidth(280)
    return pane
