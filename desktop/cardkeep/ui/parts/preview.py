"""Views of HTML that Cardkeep has written. They can load nothing but the images they are given."""

from dataclasses import asdict
from string import Template
from urllib.parse import unquote

from PySide6.QtCore import QBuffer, QByteArray, QEvent, QSize, Qt, QUrl, QXmlStreamReader, Signal
from PySide6.QtGui import QDesktopServices, QFont, QImage, QImageReader
from PySide6.QtWidgets import QTextBrowser

from cardkeep.core.access import Access
from cardkeep.curation.rendering import CARD_LINK, WEB_LINKS, Rendered, render
from cardkeep.notes.note import parse_note
from cardkeep.ui.session import Session
from cardkeep.ui.theme import colours, fixed_families, font, icon
from cardkeep.ui.words import tr, who

PAGE_LINK = "page:"
"""The start of a link to a page of the window."""

_STYLE = Template("""
p, li { line-height: 4px; -qt-line-height-type: line-distance; }
p { margin-top: 0; margin-bottom: 10px; white-space: pre-wrap; }
ul, ol { margin-top: 0; margin-bottom: 10px; }
h1, h2, h3, h4, h5, h6 { margin-top: 18px; margin-bottom: 6px; font-weight: 600; }
h1 { font-size: x-large; }
h2 { font-size: large; }
h3, h4, h5, h6 { font-size: medium; }
a { color: $link; text-decoration: none; }
hr { background-color: $line; }
code, pre { font-family: $fixed; font-size: $code_size; }
code { background-color: $hover; }
pre { margin: 0; white-space: pre-wrap; }
table { margin-top: 8px; margin-bottom: 12px; border-collapse: collapse; }
td.code { background-color: $side; padding: 10px; }
td.quote { border-left: 3px solid $line; padding: 8px 0 0 12px; }
td.embed { border: 1px solid $line; padding: 10px 12px 0 12px; }
td.grid, th.grid { border: 1px solid $line; padding: 4px 8px; }
td.footnote { color: $muted; padding-right: 8px; }
span.mark { background-color: $mark; }
span.comment { color: $muted; font-style: italic; }
span.callout { color: $link; font-weight: 600; }
span.dead { color: $muted; }
span.stamp { color: $muted; font-size: $small_size; }
span.added { background-color: $added; }
span.removed { background-color: $removed; color: $danger; text-decoration: line-through; }
p.close { margin-bottom: 6px; line-height: 2px; }
""")


def reading_font() -> QFont:
    face = font()
    face.setPointSizeF(face.pointSizeF() + 1)
    return face


def decode_image(data: bytes, largest: QSize, ratio: float) -> QImage:
    """Decode an image, shrunk to fit; null if it is none. Safe off the Qt thread."""
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    reader = QImageReader(buffer)
    if bytes(reader.format().data()).startswith(b"svg") and not _is_self_contained(data):
        return QImage()
    reader.setAutoTransform(True)
    size = reader.size()
    if size.width() > largest.width() or size.height() > largest.height():
        reader.setScaledSize(size.scaled(largest * ratio, Qt.AspectRatioMode.KeepAspectRatio))
    else:
        ratio = 1
    image = reader.read()
    image.setDevicePixelRatio(ratio)
    return image


def _is_self_contained(svg: bytes) -> bool:
    """Whether an SVG names no picture or style sheet, which Qt would read from anywhere."""
    buffer = QBuffer()
    buffer.setData(QByteArray(svg))
    buffer.open(QBuffer.OpenModeFlag.ReadOnly)
    xml = QXmlStreamReader(buffer)
    while not xml.atEnd():
        xml.readNext()
        if xml.isProcessingInstruction() or xml.name() in ("image", "feImage"):
            return False
    return not xml.hasError()


def open_on_web(address: str) -> bool:
    """Open a web or mail address. False, and nothing opens, for any other."""
    if is_web := address.lower().startswith(WEB_LINKS):
        QDesktopServices.openUrl(QUrl(address))
    return is_web


class HtmlView(QTextBrowser):
    """A read-only view in the theme's colours, whose links open cards, pages and the browser."""

    shown = Signal()
    """The contents have been replaced."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session = session
        self._html, self._colours = "", colours()
        self._images: dict[str, QImage] = {}
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        self.document().setIndentWidth(24)
        self.document().setDocumentMargin(0)
        self.anchorClicked.connect(self._follow)

    def show_html(self, html: str, images: dict[str, QImage] | None = None) -> None:
        """Show HTML in which all of the person's and agents' text has been escaped."""
        if (html, images or {}, colours()) == (self._html, self._images, self._colours):
            return
        self._html, self._images, self._colours = html, images or {}, colours()
        facts = asdict(self._colours) | {
            "fixed": ", ".join(f'"{family}"' for family in fixed_families()),
            "code_size": f"{font().pointSizeF():.0f}pt",
            "small_size": f"{font('small').pointSizeF():.0f}pt",
        }
        self.document().clear()  # It would keep the images of the last text under their names.
        self.document().setDefaultStyleSheet(_STYLE.substitute(facts))
        self.setHtml(html)
        self.shown.emit()

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        # Always an image: given nothing, Qt would read the named file itself.
        image = self._images.get(QUrl(name).toString())
        return image if image and not image.isNull() else icon("image").pixmap(24, 24).toImage()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_images"):
            self.show_html(self._html, self._images)

    def _follow(self, url: QUrl) -> None:
        address = bytes(url.toEncoded().data()).decode()
        if address.startswith(CARD_LINK):
            self._session.card_requested.emit(unquote(address.removeprefix(CARD_LINK)))
        elif address.startswith(PAGE_LINK):
            self._session.page_requested.emit(unquote(address.removeprefix(PAGE_LINK)))
        else:
            open_on_web(address)


class CardPreview(HtmlView):
    """A card's text as it is read."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Preview"))
        self.setFont(reading_font())
        self._wanted = ""

    def present(self, path: str, text: str, width: int) -> None:
        """Show the body of a note's whole `text`, with images that are at most `width` wide."""
        largest, ratio = QSize(max(width, 240), 480), self.devicePixelRatioF()

        def prepare(access: Access) -> tuple[Rendered, dict[str, QImage]]:
            page = render(access, parse_note(text.encode(errors="replace"), path), who)
            return page, {key: decode_image(d, largest, ratio) for key, d in page.images.items()}

        def show(result: tuple[Rendered, dict[str, QImage]]) -> None:
            page, images = result
            end = tr("The preview ends here. Choose Edit for the whole text.") if page.cut else ""
            remark = end if page.html else tr("This card has no text yet.")
            if path == self._wanted:
                last = f'<p><span class="comment">{remark}</span></p>' if remark else ""
                self.show_html(page.html + last, images)

        self._wanted = path
        self._session.read(self, prepare, show, key="render")
