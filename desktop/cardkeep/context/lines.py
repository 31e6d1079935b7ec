"""The line that tells an agent of a card, which the card's words can neither leave nor forge."""

import re
from collections.abc import Iterable

from cardkeep.context.reviews import Reviews
from cardkeep.context.statements import Statements
from cardkeep.core.access import Access
from cardkeep.notes.framing import on_one_line
from cardkeep.notes.gist import within_bytes
from cardkeep.notes.secrets import mask
from cardkeep.notes.values import today
from cardkeep.search.catalog import Entry

UNREVIEWED = "unreviewed"

_NOT_IN_A_MARK = re.compile(r"[^\w.@/ -]")
_LONGEST_MARK = 40


def line_of(access: Access, entry: Entry, length: int) -> str:
    """A card's line, with at most `length` bytes of its text.

    The marks come first, where neither the card's name nor its text can forge them. An agent can
    write any stamp into a card, so the history's author wins over the card's.
    """
    reviews = access.vault.service(Reviews)
    text, author, day = access.vault.service(Statements).of(access, entry)
    waiting = reviews.unreviewed(access, entry)
    marks = (
        UNREVIEWED if waiting else "",
        waiting.client if waiting else reviews.author(entry) or author,
        min(day, today()),
        f"project {entry.project}" if access.is_foreign(entry) else "",
        entry.status if entry.is_outdated else "",
    )
    return marked_line(marks, mask(entry.path), within_bytes(" ".join(text.split()), length))


def marked_line(marks: Iterable[str], path: str, text: str) -> str:
    plain = (_NOT_IN_A_MARK.sub("", mark)[:_LONGEST_MARK].strip() for mark in marks)
    said = f": {text}" if text else ""
    return "\n- " + on_one_line(f"[{', '.join(filter(None, plain))}] {path}{said}")
