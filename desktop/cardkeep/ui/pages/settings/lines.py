"""The layout of one line of the Settings page."""

from PySide6.QtWidgets import QLayout, QWidget

from cardkeep.ui.parts.basics import column, label, row


def setting_line(name: str, about: str | QWidget, *controls: QWidget) -> QLayout:
    """A name above its explanation, with controls at the far end."""
    below = label(about, "small") if isinstance(about, str) else about
    texts = column(None, label(name), below, None, gap=2)
    return row(texts, row(*controls), gap=24, grow=texts)
