"""Hiding the secrets that already sit in an ordinary note."""

import re
from collections.abc import Iterable
from typing import Any

from cardkeep.limits import MAX_FRONTMATTER_BYTES
from cardkeep.notes.note import Note
from cardkeep.notes.secrets import MASK, find_secrets, mask


class Masker:
    """Masks the parts of one note. A note without secrets, the usual case, costs one scan."""

    def __init__(self, note: Note, *, active: bool = True) -> None:
        secrets = find_secrets(note.text) if active else []
        self.found = bool(secrets)
        self.body = mask(note.body) if secrets else note.body
        # A property's value no longer stands beside the name that marked it as a secret.
        values = {note.text[s.start : s.end] for s in secrets if s.start < MAX_FRONTMATTER_BYTES}
        lines = {line.strip() for value in values for line in value.splitlines()} - {""}
        longest_first = sorted(lines, key=len, reverse=True)
        self._values = re.compile("|".join(map(re.escape, longest_first))) if lines else None

    def field(self, text: str) -> str:
        if not self.found:
            return text
        return mask(self._values.sub(MASK, text) if self._values else text)

    def fields(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.field, texts) if self.found else texts)

    def value(self, value: Any) -> Any:
        """A property's value, of any shape."""
        if isinstance(value, dict):
            return {self.field(str(key)): self.value(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.value(item) for item in value]
        return self.field(str(value))
