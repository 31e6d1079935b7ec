"""The table of contents of a long text."""

import msgspec

from cardkeep.notes.gist import shortened
from cardkeep.notes.sections import headings

_MOST_HEADINGS = 80
_FEWEST_HEADINGS = 10
_LONGEST_NAME = 60


class ListedHeading(msgspec.Struct, frozen=True):
    """A heading with its #s, and where in the text it stands."""

    heading: str
    offset: int


def contents(text: str) -> tuple[list[ListedHeading], int]:
    """A text's headings, and how many are left out.

    If there are too many, the lowest levels go first. Those that stay span the whole text.
    """
    every = kept = headings(text)
    for level in range(5, 0, -1):
        higher = [heading for heading in kept if heading.level <= level]
        if len(kept) > _MOST_HEADINGS and len(higher) >= _FEWEST_HEADINGS:
            kept = higher
    if len(kept) > _MOST_HEADINGS:
        kept = [kept[n * (len(kept) - 1) // (_MOST_HEADINGS - 1)] for n in range(_MOST_HEADINGS)]
    listed = [
        ListedHeading(f"{'#' * each.level} {shortened(each.name, _LONGEST_NAME)}", each.start)
        for each in kept
    ]
    return listed, len(every) - len(kept)
