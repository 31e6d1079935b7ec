"""File names for titles, and the form in which names are compared."""

import unicodedata


def fold(name: str) -> str:
    """The key under which case and Unicode twins of a name are equal."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())
