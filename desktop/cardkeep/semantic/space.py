"""A model's vectors, put on a scale where unrelated texts score about 0 whatever the model."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cardkeep.errors import Unreadable
from cardkeep.semantic import samples
from cardkeep.semantic.model import Floats, Model, unit

Vectors = NDArray[np.int8]

_HAN = re.compile("[\u3400-\u9fff]")
_LETTER = re.compile(r"[^\W\d_]")
_LETTERS_PER_HAN = 3
# A style whose cosine with a query is lower by this much weighs about a third as much.
_STYLE_BLUR = 0.15
_PASS_MARK = 0.5


class Space:
    """A model whose vectors are centred, so that only the subject counts.

    Much of a raw vector only says "a request in English" or "a note in Chinese". That part is the
    mean of unrelated samples of the same kind, and is subtracted.
    """

    def __init__(self, folder: Path) -> None:
        self._model = model = Model(folder)
        notes = [_embedded(model.passage, texts) for texts in samples.NOTES]
        self._usual_note = np.mean(notes, axis=1)
        self._styles = np.array(
            [_embedded(model.query, texts).mean(axis=0) for texts in samples.QUERY_STYLES]
        )
        self.width = self._usual_note.shape[1]
        if not any(map(self._passes, samples.PROBES, notes)):
            raise Unreadable(
                "The model in {folder} failed its check: it does not match sentences that mean "
                "the same. Choose another model.",
                folder=str(folder),
            )

    def query(self, text: str) -> Vectors:
        """A query's vector, less that of the styles of asking that it resembles."""
        if not self._model.can_read(text):
            return np.zeros(self.width, np.int8)
        vector, middle = self._model.query(text), self._styles.mean(axis=0)
        weights = np.exp(unit(self._styles - middle) @ unit(vector - middle) / _STYLE_BLUR)
        return quantised(vector - weights @ self._styles / weights.sum())

    def passage(self, text: str) -> Vectors:
        if not self._model.can_read(text):
            return np.zeros(self.width, np.int8)
        share, (english, chinese) = _chinese_share(text), self._usual_note
        return quantised(self._model.passage(text) - (1 - share) * english - share * chinese)

    def _passes(self, probes: list[str], notes: Floats) -> bool:
        """Whether enough of one language's probes are nearest to their own notes."""
        nearness = np.array([*map(self.query, probes)]) @ unit(notes - notes.mean(axis=0)).T
        return bool(np.mean(nearness.argmax(axis=1) == range(len(probes))) >= _PASS_MARK)


def is_chinese(text: str) -> bool:
    return _chinese_share(text) > 0.4


def _chinese_share(text: str) -> float:
    han = len(_HAN.findall(text))
    weight = _LETTERS_PER_HAN * han
    return weight / (weight + len(_LETTER.findall(text)) - han) if han else 0.0


def quantised(vector: Floats) -> Vectors:
    """The vector with a byte for each number. Only its direction is kept, as a cosine needs."""
    scaled = vector * (127 / max(float(np.abs(vector).max()), 1e-9))
    rounded: Vectors = np.rint(scaled).astype(np.int8)
    return rounded


def whole_card(passages: Vectors) -> Vectors:
    """One vector for a whole card: the mean direction of its passages."""
    return quantised(unit(passages.astype(np.float32)).sum(axis=0))


def _embedded(embed: Callable[[str], Floats], texts: list[str]) -> Floats:
    return np.array([embed(text) for text in texts])
