"""Hiding the secrets that already sit in an ordinary note."""

import re
from collections.abc import Container, Iterable
from functools import cached_property
from itertools import islice
from typing import Any

from cardkeep.notes.inline_data import without_data
from cardkeep.notes.note import Note
from cardkeep.notes.secrets import find_secrets, masked

_MOST_VALUES = 500
_SHORTEST_VALUE = 4


def text_to_scan(note: Note, body: str | None = None) -> str:
    """A note's properties and body, or part of its body, under its title.

    The title may hold a secret, or be the label of the body: "Router password".
    """
    body = note.prose if body is None else body
    return f"{without_data(note.head.source)}---\n# {note.title}\n{body}"


def pattern_of(values: Iterable[str]) -> re.Pattern[str] | None:
    """A pattern for any line of these secrets, unless that is too short to be told from text."""
    lines = {line.strip() for value in values for line in value.splitlines()}
    longest_first = sorted((v for v in lines if len(v) >= _SHORTEST_VALUE), key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first))) if longest_first else None


class Masker:
    """A mask for the secrets of one note, in whichever part of it they stand.

    A note without secrets, the usual case, costs one scan.
    """

    def __init__(self, note: Note, *, active: bool = True, allowed: Container[str] = ()) -> None:
        text = text_to_scan(note) if active else ""
        secrets = find_secrets(text, allowed) if active else []
        self._allowed = allowed
        self.found = bool(secrets)
        self._note = note
        # A value may stand again, or in a property, without the label that marks it as a secret.
        values = dict.fromkeys(text[found.start : found.end] for found in secrets)
        self._values = pattern_of(islice(values, _MOST_VALUES))

    @cached_property
    def body(self) -> str:
        return self.field(self._note.prose)

    def spans(self) -> list[tuple[int, int]]:
        """The spans of the body that are masked, in order."""
        return self._spans(self._note.prose) if self.found else []

    def _spans(self, text: str) -> list[tuple[int, int]]:
        labelled = [(found.start, found.end) for found in find_secrets(text, self._allowed)]
        repeated = [found.span() for found in self._values.finditer(text)] if self._values else []
        spans: list[tuple[int, int]] = []
        for start, end in sorted(labelled + repeated):
            if spans and start <= spans[-1][1]:
                start, previous_end = spans.pop()
                end = max(end, previous_end)
            spans.append((start, end))
        return spans

    def field(self, text: str) -> str:
        if not self.found:
            return text
        return masked(text, self._spans(text))

    def fields(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.field, texts) if self.found else texts)

    def value(self, value: Any) -> Any:
        """A property's value of any shape, with its secrets masked."""
        if isinstance(value, dict):
            return {self.field(str(key)): self.value(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.value(item) for item in value]
        return self.field(str(value))
