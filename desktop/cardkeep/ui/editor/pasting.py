"""Storing an image that was pasted or dropped into a card."""

import os
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from cardkeep.core.access import Access
from cardkeep.core.images import read_outside
from cardkeep.curation.editing import paste_image


def store_image(access: Access, card: str, image: QImage | str) -> str:
    """Put a picture or an image file into the vault, and give the text that embeds it."""
    if isinstance(image, QImage):
        buffer = QBuffer()
        image.save(buffer, "PNG")  # type: ignore[call-overload]
        return paste_image(access, card, "", bytes(buffer.data().data()))
    if Path(os.path.realpath(image)).is_relative_to(access.folder.root):
        return f"![[{access.folder.relative(image)}]]"
    return paste_image(access, card, *read_outside(access, image))
