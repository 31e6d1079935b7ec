"""A note's properties as the labels that `[key]` and `[key:value]` match."""

from collections.abc import Iterator

from cardkeep.notes.masking import Masker
from cardkeep.notes.note import Note
from cardkeep.search.labels import property_label

_MOST_LABELS = 500


def property_labels(note: Note, masker: Masker) -> tuple[str, ...]:
    """A value with a secret in it gets no label, so that it cannot be guessed at."""
    labels = []
    for key, value in note.properties.items():
        labels.append(property_label(masker.field(key)))
        for text in _texts(value):
            if not masker.found or masker.field(line := f"{key}: {text}") == line:
                labels.append(property_label(key, text))
    return tuple(labels[:_MOST_LABELS])


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif value:
        yield str(value)
