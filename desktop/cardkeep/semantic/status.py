"""How far search by meaning has got."""

from typing import Literal

import msgspec

from cardkeep.errors import Message


class SemanticStatus(msgspec.Struct, frozen=True):
    """The stage and progress of search by meaning in one vault."""

    stage: Literal["off", "downloading", "loading", "embedding", "ready", "failed"]
    done: int = 0
    total: int = 0
    """Bytes while downloading, cards from then on; 0 while it is not known."""
    problem: Message | None = None

    @property
    def is_busy(self) -> bool:
        return self.stage in ("downloading", "loading", "embedding")

    @property
    def percent(self) -> int:
        return 100 * self.done // self.total if self.total else 0

    def warnings(self) -> list[Message]:
        """The warnings for a search's reply. They give no counts, which include hidden cards."""
        if self.problem:
            reason = str(self.problem)
            return [Message.of("Only words were searched. {reason}", reason=reason)]
        if self.stage == "downloading":
            return [
                Message.of(
                    "Only words were searched. The model for search by meaning is {percent}% "
                    "downloaded; that goes on while Cardkeep runs.",
                    percent=self.percent,
                )
            ]
        if self.is_busy:
            return [
                Message.of(
                    "Search by meaning covers {percent}% of the cards so far; the rest are added "
                    "while Cardkeep runs.",
                    percent=self.percent,
                )
            ]
        return []
