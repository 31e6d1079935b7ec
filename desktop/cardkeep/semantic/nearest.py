"""The cards that are nearest in meaning to a text, and how far they stand out from the rest."""

from typing import NamedTuple

import msgspec


class Near(NamedTuple):
    """A card's path, and its centred cosine with a text: about 0 if unrelated, 1 if the same."""

    path: str
    nearness: float


class Nearest(msgspec.Struct, frozen=True):
    """The nearest cards, nearest first, with the mean and spread of nearness over the vault."""

    cards: list[Near]
    mean: float
    spread: float
    """The standard deviation. It leans on a usual value while the vault is small, so is never 0."""
    count: int
    """How many cards were compared."""

    def standing(self, nearness: float) -> float:
        """How many spreads a nearness is above the mean, which holds for any model.

        The best of `count` unrelated cards stands at about `sqrt(2 * log(count))`.
        """
        return (nearness - self.mean) / self.spread
