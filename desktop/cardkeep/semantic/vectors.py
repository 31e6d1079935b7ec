"""The vectors of a vault in memory, and the scan that compares a query with them all."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np
import simsimd
from numpy.typing import NDArray

from cardkeep.semantic.model import Floats
from cardkeep.semantic.nearest import Near, Nearest
from cardkeep.semantic.space import Vectors, whole_card

_SPARE_ROWS = 1024
# Unrelated cards' nearness has a mean of 0 and about this spread. A vault's own figures are blended
# with those as if from so many more cards, so that one close card in a small vault stands out.
_USUAL_SPREAD, _USUAL_CARDS = 0.07, 20


@dataclass(frozen=True)
class Scan:
    """The nearness of every card to one query, by slot. A slot whose card is gone has 0."""

    cards: int
    paths: list[str]
    nearness: Floats
    chinese: NDArray[np.bool_]

    def in_language(self, chinese: bool) -> "Scan":
        return replace(self, nearness=np.where(self.chinese == chinese, self.nearness, 0))

    def nearest(self, admits: Callable[[str], bool], limit: int) -> Nearest:
        """The nearest cards that `admits` lets through, with the figures of all."""
        count = self.cards + _USUAL_CARDS
        mean = float(self.nearness.sum()) / count
        squares = float(self.nearness @ self.nearness) + _USUAL_CARDS * _USUAL_SPREAD**2
        cards = (card for card in chain.from_iterable(self.best(0)) if admits(card.path))
        spread = (squares / count - mean**2) ** 0.5
        return Nearest(list(islice(cards, limit)), mean, spread, self.cards)

    def best(self, floor: float) -> Iterator[list[Near]]:
        """The cards above the floor, nearest first, in ever longer batches."""
        slots = np.flatnonzero(self.nearness > floor)
        slots = slots[np.argsort(-self.nearness[slots])]
        start, size = 0, 16
        while start < len(slots):
            yield [
                Near(self.paths[slot], float(self.nearness[slot]))
                for slot in slots[start : start + size]
            ]
            start, size = start + size, size * 8


class VectorIndex:
    """A vault's vectors in memory. Thread-safe.

    Each card has a slot. Its rows lie together, and new cards go at the end.
    """

    def __init__(self, width: int) -> None:
        self._lock = threading.Lock()
        self._slots: dict[str, int] = {}
        self._paths: list[str] = []
        self._rows: Vectors = np.zeros((0, width), np.int8)
        self._wholes: Vectors = np.zeros((0, width), np.int8)
        self._chinese = np.zeros(0, np.bool_)
        self._starts = np.zeros(1, np.intp)

    def __len__(self) -> int:
        return len(self._slots)

    def __contains__(self, path: str) -> bool:
        return path in self._slots

    def put(self, path: str, passages: Vectors, chinese: bool) -> None:
        whole = whole_card(passages)
        with self._lock:
            self._remove(path)
            if len(self._paths) > 2 * len(self._slots) + _SPARE_ROWS:
                self._compact()
            self._append(path, passages, whole, chinese)

    def remove(self, path: str) -> None:
        with self._lock:
            self._remove(path)

    def passages(self, path: str) -> Vectors | None:
        with self._lock:
            slot = self._slots.get(path)
            return None if slot is None else self._rows[self._span(slot)].copy()

    def whole(self, path: str) -> Vectors | None:
        """A card's overall vector: the mean direction of its passages."""
        with self._lock:
            slot = self._slots.get(path)
            return None if slot is None else self._wholes[slot].copy()

    def by_passage(self, query: Vectors) -> Scan:
        """Compare a query with all cards. A card is as near as its nearest passage."""
        with self._lock:
            count = len(self._paths)
            near = cosines(query, self._rows[: self._starts[count]])
            near = np.maximum.reduceat(near, self._starts[:count]) if count else near
            return Scan(len(self), self._paths, near, self._chinese[:count])

    def by_whole(self, card: Vectors, without: str = "") -> Scan:
        """Compare one card's overall vector with that of every card but `without`."""
        with self._lock:
            count = len(self._paths)
            near = cosines(card, self._wholes[:count])
            if without in self._slots:
                near[self._slots[without]] = 0
            return Scan(len(self), self._paths, near, self._chinese[:count])

    def _span(self, slot: int) -> slice:
        return slice(self._starts[slot], self._starts[slot + 1])

    def _remove(self, path: str) -> None:
        if (slot := self._slots.pop(path, None)) is not None:
            self._rows[self._span(slot)] = self._wholes[slot] = 0
            self._paths[slot] = ""

    def _append(self, path: str, passages: Vectors, whole: Vectors, chinese: bool) -> None:
        slot = len(self._paths)
        end = self._starts[slot] + len(passages)
        self._rows = _with_room(self._rows, end)
        self._wholes = _with_room(self._wholes, slot + 1)
        self._chinese = _with_room(self._chinese, slot + 1)
        self._starts = _with_room(self._starts, slot + 2)
        self._starts[slot + 1] = end
        self._rows[self._span(slot)] = passages
        self._wholes[slot], self._chinese[slot] = whole, chinese
        self._slots[path] = slot
        self._paths.append(path)

    def _compact(self) -> None:
        """Drop the empty slots, into new arrays: a scan in use still refers to the old ones."""
        cards = [
            (path, self._rows[self._span(slot)], self._wholes[slot], self._chinese[slot])
            for path, slot in self._slots.items()
        ]
        self._slots, self._paths = {}, []
        self._rows, self._wholes, self._chinese = (
            self._rows[:0],
            self._wholes[:0],
            self._chinese[:0],
        )
        for card in cards:
            self._append(*card)


def cosines(vector: Vectors, rows: Vectors) -> Floats:
    """The cosine of the vector with each row; 0 where either is all zeros.

    simsimd computes it, because numpy would take ten times as long over bytes.
    """
    if not (len(rows) and vector.any()):
        return np.zeros(len(rows), np.float32)
    # Not with `out=`: simsimd then drops a reference to None, which in time crashes Python 3.11.
    distances = simsimd.cdist(vector[None], rows, "cosine")
    near: Floats = 1 - np.asarray(distances, np.float32).reshape(-1)
    return near


def _with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    if rows <= len(array):
        return array
    # Rows that are never written take up no memory.
    larger = np.zeros((2 * rows + _SPARE_ROWS, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger
