"""The places that the person has been to, for Back and Forward."""

from typing import NamedTuple

_LONGEST = 200


class Whereabouts(NamedTuple):
    """Where the person is: a page, its part, and the card that is open there."""

    page: str
    part: str = ""
    card: str = ""


class Trail:
    """A list of visited places and a position in it, as a browser keeps them."""

    def __init__(self) -> None:
        self._places: list[Whereabouts] = []
        self._at = -1

    def visit(self, place: Whereabouts) -> None:
        """Add a place after the present one. Opening a view's first card is no further step."""
        here = self._places[self._at] if self._places else None
        if here in (place, place._replace(card="")):
            self._places[self._at] = place
        else:
            self._places = [*self._places[: self._at + 1], place][-_LONGEST:]
            self._at = len(self._places) - 1

    def can_step(self, by: int) -> bool:
        return 0 <= self._at + by < len(self._places)

    def step(self, by: int) -> Whereabouts:
        self._at += by
        return self._places[self._at]
