"""What is left of the budget."""

import msgspec


class Budget(msgspec.Struct):
    """The room left for context, in UTF-8 bytes and in characters.

    Characters are counted as in JavaScript, for a host with a limit of its own.
    """

    size: int
    characters: int

    def fits(self, text: str) -> bool:
        size, characters = _cost(text)
        return size <= self.size and characters <= self.characters

    def take(self, text: str, *, instead_of: str = "") -> bool:
        """Deduct a text's size. False, and nothing is deducted, if it does not fit."""
        (size, characters), (freed, freed_characters) = _cost(text), _cost(instead_of)
        if size - freed > self.size or characters - freed_characters > self.characters:
            return False
        self.size -= size - freed
        self.characters -= characters - freed_characters
        return True

    def less(self, amount: int) -> "Budget":
        return Budget(self.size - amount, self.characters - amount)


def size_of(text: str) -> int:
    return _cost(text)[0]


def _cost(text: str) -> tuple[int, int]:
    if text.isascii():
        return len(text), len(text)
    return len(text.encode(errors="replace")), len(text.encode("utf-16-le", "replace")) // 2
