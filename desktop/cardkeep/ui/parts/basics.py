"""Labels, buttons and layouts. They show all text literally, never as markup."""

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from cardkeep.ui.parts.painting import Tone, draw_pill, pill_width
from cardkeep.ui.theme import READING_WIDTH, fixed_families, icon
from cardkeep.ui.words import tr

W = TypeVar("W", bound=QWidget)
B = TypeVar("B", bound=QBoxLayout)
Item = QWidget | QLayout | None
"""An item of a row or column. None adds stretchable space."""
Choice = tuple[str, Callable[[], object]]
"""A button's text, and what to call when it is clicked."""


def styled(widget: W, look: str = "", name: str = "") -> W:
    """Set a widget's style sheet rule (`look`) and screen reader name, and return the widget."""
    if look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    if name:
        widget.setAccessibleName(name)
    return widget


def label(text: str = "", look: str = "", *, wrap: bool = True) -> QLabel:
    """Make a label. Its `look` is a style of the type scale, "muted" or "error"."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(wrap)
    widget.setText(text)
    widget.setProperty("look", look)
    if wrap:  # A long path has no place to break at, and must not widen the window.
        widget.setMinimumWidth(40)
    return widget


def monospaced(widget: QWidget) -> None:
    """Give a text box a monospaced font, by style sheet: the app's would override `setFont`."""
    families = ", ".join(f'"{family}"' for family in fixed_families())
    widget.setStyleSheet(f"QPlainTextEdit {{ font-family: {families}; }}")


def tip(text: str) -> str:
    """Escape text for a tooltip. It is marked as rich text, since Qt would otherwise guess."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def menu_text(text: str) -> str:
    """Fit text to a menu item: one short line, with ampersands escaped."""
    line = " ".join(text.split())
    return (line if len(line) <= 60 else line[:59] + "…").replace("&", "&&")


def button(text: str, clicked: Callable[[], object], look: str = "") -> QPushButton:
    """Make a button. Its `look` is "primary", "danger", or borderless: "quiet" or "link"."""
    widget = QPushButton(text.replace("&", "&&"))
    widget.setAutoDefault(False)
    widget.setProperty("look", look)
    widget.clicked.connect(lambda: clicked())
    return widget


def tool(picture: str, name: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    """Make an icon button. Without `clicked`, it opens the menu given to its `setMenu`."""
    widget = styled(QToolButton(), name=name)
    widget.setIcon(icon(picture))
    widget.setIconSize(QSize(18, 18))
    widget.setToolTip(tip(name))
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return widget


def add_command(
    menu: QMenu, text: str, run: Callable[[], object], key: str | QKeySequence.StandardKey = ""
) -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(key))
    action.triggered.connect(lambda: run())
    return action


def choices(name: str, texts: dict[str, str]) -> QComboBox:
    """Make a drop-down list whose `currentData` is the key of the chosen text."""
    widget = styled(QComboBox(), name=name)
    for key, text in texts.items():
        widget.addItem(text, key)
    return widget


def rule() -> QFrame:
    """Make a horizontal dividing line."""
    return styled(QFrame(), "rule")


def row(*items: Item, margin: int = 0, gap: int = 8, grow: Item = None) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, gap, grow)


def column(*items: Item, margin: int = 0, gap: int = 8, grow: Item = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, gap, grow)


def _filled(layout: B, items: Sequence[Item], margin: int, gap: int, grow: Item) -> B:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, 1 if item is grow else 0)
        else:
            layout.addWidget(item, 1 if item is grow else 0)
    return layout


def panel(layout: QLayout, look: str = "") -> QFrame:
    """Wrap a layout in a widget. Its `look` is "box" (outlined) or "well" (shaded)."""
    frame = QFrame()
    frame.setProperty("look", look)
    frame.setLayout(layout)
    return frame


def section(heading: str, *items: Item, tools: Sequence[Item] = ()) -> QVBoxLayout:
    """Put items under a heading, which has `tools` at its far end."""
    return column(row(label(heading, "heading", wrap=False), None, *tools), *items)


def readable(layout: QLayout) -> QHBoxLayout:
    """Keep a layout to the width of running text, at the left of the room that it has."""
    inner = panel(layout)
    inner.setMaximumWidth(READING_WIDTH)
    outer = row(inner, gap=0, grow=inner)
    outer.addStretch(0)
    return outer


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(layout))
    return area


def split(first: QWidget, second: QWidget, size: int, *, upright: bool = False) -> QSplitter:
    """Make a splitter of two panes. The first keeps its size when the window is resized."""
    splitter = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    splitter.setHandleWidth(1)
    splitter.setChildrenCollapsible(False)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setStretchFactor(1, 1)
    splitter.setSizes([size, size])
    return splitter


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class ElidedLabel(QLabel):
    """A one-line label that ends in an ellipsis if its text does not fit."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text[:500].splitlines()))
        self.setToolTip(tip(self.text()))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), int(self.alignment()), text)


class Pill(QLabel):
    """A small rounded label for a state, such as "Pinned". It is hidden while it has no text."""

    def __init__(self, text: str = "", tone: Tone = "plain") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.tone = tone
        self.announce(text, tone)

    def announce(self, text: str, tone: Tone = "plain") -> None:
        self.tone = tone
        self.setText(text)
        self.setFixedSize(pill_width(text), 20)
        if self.parent() or not text:  # Without a parent, it would show as a window.
            self.setVisible(bool(text))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_pill(painter, 0, self.rect().center().y(), self.text(), self.tone)


class Banner(QFrame):
    """A coloured strip with a message and optional buttons. It is hidden while it has no text."""

    def __init__(self, dismissible: bool = False, *, narrow: bool = False) -> None:
        """Make a hidden banner. A `narrow` one has its buttons below the text."""
        super().__init__()
        self.text = label()
        self._buttons = row()
        layout = (
            column(self.text, row(self._buttons, None), gap=6)
            if narrow
            else row(self.text, self._buttons, grow=self.text)
        )
        layout.setContentsMargins(12, 8, 8, 8)
        if dismissible:
            layout.addWidget(tool("close", tr("Dismiss"), self.hide))
        self.setLayout(layout)
        self._shown: object = None
        self.hide()

    def announce(self, text: str, tone: str = "warning", *offers: Choice) -> None:
        """Show `text` with a button for each offer. Empty text hides the banner."""
        self.text.setText(text)
        shown = tone, [name for name, _ in offers]
        if self._shown != shown:
            self._shown = shown
            self.setProperty("tone", tone)
            styled(self, "banner")
            clear(self._buttons)
            for name, clicked in offers:
                self._buttons.addWidget(button(name, clicked))
        self.setVisible(bool(text))


class EmptyState(QWidget):
    """A placeholder for an empty view, which says why it is empty and what to do."""

    def __init__(self, picture: str, heading: str = "", text: str = "") -> None:
        super().__init__()
        image = label()
        image.setPixmap(icon(picture).pixmap(QSize(36, 36), self.devicePixelRatioF()))
        self.heading, self.text = label(heading, "heading"), label(text, "muted")
        for widget in (image, self.heading, self.text):
            widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.buttons = row()
        offers = row(None, self.buttons, None)
        offers.setContentsMargins(0, 8, 0, 0)
        middle = panel(column(None, image, self.heading, self.text, offers, None))
        middle.setMaximumWidth(440)
        layout = row(None, middle, None, margin=24, gap=0)
        layout.setStretchFactor(middle, 100)
        self.setLayout(layout)

    def explain(self, heading: str, text: str) -> None:
        self.heading.setText(heading)
        self.text.setText(text)
