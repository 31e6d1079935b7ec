"""Colours, fonts and icons, light and dark."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template
from typing import Literal

from PySide6.QtCore import QByteArray, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontInfo,
    QIcon,
    QPainter,
    QPalette,
    QPixmap,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from cardkeep.system.resource_files import resource

# Without these, Linux falls back to the Japanese forms of Chinese characters.
_CHINESE_FONTS = ["PingFang SC", "Microsoft YaHei UI", "Noto Sans CJK SC"]
_ICON_SIZES = (14, 16, 18, 28, 32, 36, 96)
_GREY = "#7f8794"
"""Legible on both backgrounds, so that icons need no repainting when the theme changes."""

PAGE_MARGINS = (24, 16, 24, 16)
"""Left, top, right and bottom. All spacing is in steps of 4: 8 within a group, 24 between them."""
READING_WIDTH = 720
"""The widest that running text and forms get."""

Style = Literal["body", "strong", "small", "section", "heading", "title"]
_TYPE_SCALE: dict[Style, tuple[float, bool]] = {
    "body": (1, False),
    "strong": (1, True),
    "small": (0.9, False),
    "section": (0.9, True),
    "heading": (1.1, True),
    "title": (1.6, True),
}
"""Each style's size against the app's font, and whether it is bold. Labels have the same looks."""


@dataclass(frozen=True)
class Colours:
    """The palette of one theme. The style sheet refers to the colours by these names."""

    page: str
    side: str
    hover: str
    line: str
    text: str
    muted: str
    accent: str
    link: str
    chosen: str
    warning: str
    amber: str
    danger: str
    green: str
    removed: str
    added: str
    mark: str


LIGHT = Colours(
    page="#ffffff",
    side="#f6f7f9",
    hover="#e8eaee",
    line="#e2e4e9",
    text="#1d2026",
    muted="#626a78",
    accent="#3565d8",
    link="#2a5bd0",
    chosen="#e6edfd",
    warning="#fbeed3",
    amber="#8f5a00",
    danger="#b93228",
    green="#1c7038",
    removed="#fde3e1",
    added="#dcf5e2",
    mark="#ffe58a",
)
DARK = Colours(
    page="#26282d",
    side="#1e2024",
    hover="#34373e",
    line="#383b42",
    text="#dcdfe4",
    muted="#a2a8b4",
    accent="#4472e0",
    link="#8fb2ff",
    chosen="#2f3b57",
    warning="#4b3e26",
    amber="#e8b352",
    danger="#f58f86",
    green="#7fd39a",
    removed="#502e2e",
    added="#27432f",
    mark="#6f5c1a",
)


def colours() -> Colours:
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def apply_theme(app: QApplication, setting: str) -> None:
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if setting == "dark" or (setting == "system" and system_is_dark) else LIGHT
    if not app.styleSheet():
        app.setStyle("Fusion")
        body = app.font()
        body.setFamilies([QFontInfo(body).family(), *_CHINESE_FONTS])
        body.setPointSizeF(max(body.pointSizeF(), 10))
        app.setFont(body)
    sizes = {f"{style}_size": f"{font(style).pointSizeF():.1f}pt" for style in _TYPE_SCALE}
    sheet = Template(resource("icons/style.qss").read_text("utf-8")).substitute(
        asdict(chosen) | sizes, icons=resource("icons").as_posix()
    )
    if sheet == app.styleSheet():
        return
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.side), QColor(chosen.page))
    for colour, roles in (
        (chosen.page, (role.Window, role.Base, role.Button, role.ToolTipBase)),
        (chosen.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.text, (role.HighlightedText,)),
        (chosen.chosen, (role.Highlight,)),
        (chosen.muted, (role.PlaceholderText,)),
        (chosen.link, (role.Link, role.LinkVisited)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    app.setPalette(palette)
    app.setStyleSheet(sheet)  # After the palette, or the old colours stay.


def font(style: Style = "body") -> QFont:
    """A font of the type scale, for text that is painted rather than put in a label."""
    scale, bold = _TYPE_SCALE[style]
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


def fixed_families() -> list[str]:
    """The monospaced font families, with fallbacks for Chinese."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    return [QFontInfo(font).family(), *_CHINESE_FONTS]


@cache
def icon(name: str, dot: str = "") -> QIcon:
    """Load an SVG icon by name. `dot` is the colour of a badge to draw in its corner."""
    source = resource(f"icons/{name}.svg").read_bytes().replace(b"currentColor", _GREY.encode())
    renderer, result = QSvgRenderer(QByteArray(source)), QIcon()
    for size in _ICON_SIZES:
        pixmap = QPixmap(QSize(size, size))
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter, QRectF(QRect(0, 0, size, size)))
            if dot:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(dot))
                painter.drawEllipse(QRectF(size / 2, size / 2, size / 2, size / 2))
        result.addPixmap(pixmap)
        result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result
