"""Indenting the items of a Markdown list."""

import re

from PySide6.QtGui import QTextBlock, QTextCursor

_ITEM = re.compile(r"([ \t]*)(?:[-*+]|\d{1,9}[.)])(?: |$)")
_LINES_SEARCHED = 200


def indent_items(cursor: QTextCursor, *, back: bool) -> bool:
    """Move the selected lines one level in or out. False if they are no list, or cannot move."""
    document = cursor.document()
    first = document.findBlock(cursor.selectionStart())
    last = document.findBlock(max(cursor.selectionEnd() - 1, cursor.selectionStart()))
    if not (item := _ITEM.match(first.text())) or (back and not item[1]):
        return False
    step, edit = _step(first), QTextCursor(document)
    edit.beginEditBlock()
    for number in range(first.blockNumber(), last.blockNumber() + 1):
        block = document.findBlockByNumber(number)
        edit.setPosition(block.position())
        if not back:
            edit.insertText(step if block.text() else "")
        elif found := re.match(rf"\t| {{1,{len(step.expandtabs(4))}}}", block.text()):
            edit.setPosition(block.position() + found.end(), QTextCursor.MoveMode.KeepAnchor)
            edit.removeSelectedText()
    edit.endEditBlock()
    return True


def _step(near: QTextBlock) -> str:
    """One level as the items nearby write it, or else a tab, as in Obsidian."""
    numbers = range(near.blockNumber() - _LINES_SEARCHED, near.blockNumber() + _LINES_SEARCHED)
    items = (_ITEM.match(near.document().findBlockByNumber(n).text()) for n in numbers)
    return min((item[1] for item in items if item and item[1]), key=len, default="\t")
