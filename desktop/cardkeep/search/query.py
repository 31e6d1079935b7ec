"""What a search asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Query:
    """A search's text, filters and page."""

    text: str
    match_all: bool = False
    tags: tuple[str, ...] = ()
    folder: str = ""
    start: date | None = None
    end: date | None = None
    hidden: tuple[str, ...] = ()
    """The folders and single notes that the caller may not see."""
    threshold: float = 0.0
    limit: int = 10
    offset: int = 0
    excerpt: int = 150
    prefix: bool = False
    """Whether the last word may be unfinished, as while someone types."""
    without: frozenset[str] = frozenset()
    """Paths that are in no hit or total."""
    project: str | None = None
    """The project whose cards, with those of none, come before others'. None prefers no card."""
    only_project: bool = False
    """Whether other projects' cards are left out."""
    labels: tuple[tuple[str, ...], ...] = ()
    """Groups of labels. A card needs one of each group."""
    only_outdated: bool = False
    newest_first: bool = False
    successor: Callable[[str], str | None] | None = None
    """Gives the path of the card that replaced an outdated one, which then takes its place."""

    @property
    def lists_everything(self) -> bool:
        return not self.text.replace("*", "").strip()
