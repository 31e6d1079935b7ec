"""Markdown, coloured as it is typed."""

import re

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument

from cardkeep.notes.links import WIKILINK
from cardkeep.ui.theme import Colours, colours, fixed_families

MARKDOWN_LINK = re.compile(r"\[[^\[\]]*+\]\([^()]*+\)")
ADDRESS = re.compile(r"https?://[^\s<>()\[\]，。；）]+")

_LONGEST_LINE = 5000
_FENCE = re.compile(r" {0,3}(```|~~~)")
_FENCES = ("```", "~~~")
_RULES = (
    ("quote", re.compile(r"^>.*")),
    ("heading", re.compile(r"^#{1,6} .*")),
    ("marker", re.compile(r"^\s*+(?:[-*+]|\d+[.)]) (?:\[[ xX]\] )?")),
    ("italic", re.compile(r"(?<![*\w])\*[^*\s][^*]*+\*(?!\*)")),
    ("bold", re.compile(r"\*\*[^*]++\*\*")),
    ("link", re.compile(r"(?<!\S)#[^\s#\d][^\s#]*+")),
    ("link", WIKILINK),
    ("link", MARKDOWN_LINK),
    ("link", ADDRESS),
    ("quote", re.compile(r"^<!-- .* -->$")),
    ("code", re.compile(r"`[^`]++`")),
)


def units(text: str) -> int:
    """The length as Qt counts it, in UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def _formats(palette: Colours) -> dict[str, QTextCharFormat]:
    formats = {name: QTextCharFormat() for name, _ in _RULES}
    for name in ("heading", "bold"):
        formats[name].setFontWeight(QFont.Weight.Bold)
    formats["italic"].setFontItalic(True)
    formats["code"].setFontFamilies(fixed_families())
    formats["code"].setForeground(QColor(palette.amber))
    formats["link"].setForeground(QColor(palette.link))
    for name in ("quote", "marker"):
        formats[name].setForeground(QColor(palette.muted))
    return formats


class Highlighter(QSyntaxHighlighter):
    """A syntax highlighter for Markdown.

    A line's block state is the index in `_FENCES` of the open code fence, or -1 outside code.
    """

    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._colours = colours()
        self._formats = _formats(self._colours)

    def follow_theme(self) -> None:
        if self._colours is not colours():
            self._colours = colours()
            self._formats = _formats(self._colours)
            self.rehighlight()

    def highlightBlock(self, text: str) -> None:
        inside, fence = self.previousBlockState(), _FENCE.match(text)
        kind = _FENCES.index(fence[1]) if fence else -1
        if inside >= 0 or fence:
            if inside < 0:  # This line opens a code block.
                self.setCurrentBlockState(kind)
            else:  # Only a fence of the same kind closes it.
                self.setCurrentBlockState(-1 if kind == inside else inside)
            self.setFormat(0, units(text), self._formats["code"])
            return
        self.setCurrentBlockState(-1)
        for name, pattern in _RULES if 0 < len(text) <= _LONGEST_LINE else ():
            for found in pattern.finditer(text):
                self.setFormat(units(text[: found.start()]), units(found[0]), self._formats[name])
