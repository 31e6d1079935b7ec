"""Colours, fonts and icons, light and dark."""

import os
import sys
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
    QPen,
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


def lighten_chinese() -> None:
    """Keep regular Chinese from looking bold on a dark ground. Call it before Qt starts.

    On Linux, Qt has FreeType thicken the strokes of fonts such as Noto Sans CJK, by an amount that
    suits only dark text. These are the amounts for four stroke widths, at about a third of that.
    """
    if sys.platform == "linux":
        amounts = "cff:darkening-parameters=500,130,1000,90,1667,90,2333,0"
        os.environ.setdefault("FREETYPE_PROPERTIES", amounts)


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
def icon(name: str) -> QIcon:
    """Load an SVG icon by name."""
    source = resource(f"icons/{name}.svg").read_bytes().replace(b"currentColor", _GREY.encode())
    renderer, result = QSvgRenderer(QByteArray(source)), QIcon()
    for size in _ICON_SIZES:
        pixmap = QPixmap(QSize(size, size))
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter, QRectF(QRect(0, 0, size, size)))
        result.addPixmap(pixmap)
        result.addPixmap(_faded(pixmap), QIcon.Mode.Disabled)
        result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result


def _faded(pixmap: QPixmap) -> QPixmap:
    result = QPixmap(pixmap.size())
    result.fill(Qt.GlobalColor.transparent)
    with QPainter(result) as painter:
        painter.setOpacity(0.35)
        painter.drawPixmap(0, 0, pixmap)
    return result


def badged(picture: QIcon, colour: str, text: str) -> QIcon:
    """An icon with a coloured dot in its corner, which holds `text` of up to two characters."""
    size = _ICON_SIZES[-1]
    pixmap, side = picture.pixmap(QSize(size, size), 1), size * (0.7 if text else 0.5)
    dot, face = QRectF(size - side, size - side, side, side), font("strong")
    face.setPixelSize(round(side * (0.8 if len(text) == 1 else 0.56)))
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("white"), 4))
        painter.setBrush(QColor(colour))
        painter.drawEllipse(dot.adjusted(2, 2, -2, -2))
        painter.setPen(QColor("white"))
        painter.setFont(face)
        painter.drawText(dot, int(Qt.AlignmentFlag.AlignCenter), text)
    return QIcon(pixmap)
