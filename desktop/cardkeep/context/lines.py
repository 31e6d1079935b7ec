"""The line that tells an agent of a card, which the card's words can neither leave nor forge."""

import re
import unicodedata

from cardkeep.context.reviews import Reviews
from cardkeep.context.statements import Statements
from cardkeep.core.access import Access
from cardkeep.notes.gist import shortened
from cardkeep.notes.secrets import mask
from cardkeep.notes.values import today
from cardkeep.search.catalog import Entry

UNREVIEWED = "unreviewed"

# Hosts frame their own orders in tags such as <system-reminder> and <|im_start|>.
_TAG_START = re.compile(r"<(?=\s*[/|!]|[a-z]+[-_:]|system|user|assistant|human)", re.I)
# Emoji and some scripts need their joiners.
_NEEDLESS_JOINER = re.compile(r"(?<![^\0-\x7f])[\u200c\u200d]|(?<=[\u200c\u200d])[\u200c\u200d]")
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
    plain = (_NOT_IN_A_MARK.sub("", mark)[:_LONGEST_MARK].strip() for mark in marks)
    text = " ".join(text.split())
    fitting = len(text.encode(errors="replace")[:length].decode(errors="ignore"))
    said = f": {shortened(text, fitting)}" if fitting else ""
    return "\n- " + on_one_line(f"[{', '.join(filter(None, plain))}] {mask(entry.path)}{said}")


def on_one_line(text: str) -> str:
    """Text that can start no line and no host's tag, and that hides nothing in invisible signs."""
    if not text.isprintable():
        text = _NEEDLESS_JOINER.sub("", "".join(map(_visible, text)))
    return _TAG_START.sub("‹", text)


def _visible(sign: str) -> str:
    """Wide spaces stay, since a path with a plain one in their place is another file's."""
    if sign.isprintable() or sign in "\u200c\u200d" or unicodedata.category(sign) == "Zs":
        return sign
    return " " if sign.isspace() else ""
