"""Whether one text is a later version of another, judged by what is the note's own."""

from collections.abc import Set

from cardkeep.notes.note import Note

_CLOSE_PERCENT = 80
_MOST_CHANGED_LINES = 200
_LONGEST_COMPARED = 2000


def own_lines(note: Note) -> set[str]:
    """The lines of the body, without the headings, labels and marks that a template brings."""
    lines = (line.strip() for line in note.body.splitlines())
    return {
        line
        for line in lines
        if any(map(str.isalnum, line))
        and not (line.startswith("#") and line.lstrip("#")[:1] == " ")
        and not line.rstrip("*_").endswith((":", "："))
    }


def kept_share(old: Set[str], new: Set[str]) -> float:
    """The share of the old lines that are among the new, by number or length, whichever is less.

    A line that was only mended counts as kept.
    """
    from rapidfuzz import fuzz, process

    lost, added = old - new, new - old
    if max(len(lost), len(added)) <= _MOST_CHANGED_LINES:
        starts = [line[:_LONGEST_COMPARED] for line in added]
        lost = {
            line
            for line in lost
            if not process.extractOne(
                line[:_LONGEST_COMPARED], starts, scorer=fuzz.ratio, score_cutoff=_CLOSE_PERCENT
            )
        }
    return 1 - max(len(lost) / len(old), sum(map(len, lost)) / sum(map(len, old))) if old else 0.0


def is_same_card(old: Note, new: Note) -> bool:
    """Whether both have the title and the day of creation that Cardkeep writes into a card."""
    return (
        old.is_card_format
        and bool(old.prop("title") and old.prop("created"))
        and (old.title, old.created) == (new.title, new.created)
    )
