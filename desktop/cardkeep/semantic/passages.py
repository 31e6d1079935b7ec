"""Cutting a card into the pieces that each get a vector."""

import re
from collections.abc import Iterator
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

from cardkeep.search.document import Document
from cardkeep.search.excerpts import passage

MAX_PASSAGES = 200
DIGEST_BYTES = 8

# In UTF-8 bytes, which follow a model's tokens better than characters do.
_SHORTEST, _LONGEST = 250, 520
_SENTENCE = re.compile(r"\S.{0,168}?(?:[.!?](?=\s)|[。！？]|$)|\S.{0,168}(?=\s)|\S.{0,169}", re.M)
_HEADING = re.compile(r"#{1,6} ")
_NAME_CHARACTERS = 100
_BODY_CHARACTERS = 2 * MAX_PASSAGES * _LONGEST
# Addresses, and the heading over a day's additions. They are blanked, so that spans stay true.
_UNSAID = re.compile(r"https?://[!#-(*-;=?-\\^-~]++|^## (?:更新|Update) \d{4}-\d\d-\d\d *$", re.M)


class Passage(NamedTuple):
    """A piece of a card that gets one vector."""

    span: tuple[int, int] | None
    """Where it stands in the body; None for the one that holds the summary and other names."""
    text: str

    @property
    def digest(self) -> bytes:
        return blake2b(self.text.encode(errors="replace"), digest_size=DIGEST_BYTES).digest()


def passages_of(card: Document) -> list[Passage]:
    """A card's passages, as prose without markup or addresses.

    Each begins with the title, which often holds the unstated subject.
    """
    title = card.title[:_NAME_CHARACTERS]
    body = _UNSAID.sub(lambda found: " " * len(found[0]), card.body[:_BODY_CHARACTERS])
    spans = islice(_spans(body), MAX_PASSAGES)
    texts = (((start, end), passage(body, start, end, end)) for start, end in spans)
    passages = [Passage(span, f"{title}\n{text}") for span, text in texts if text]
    about = " ".join((card.summary, *card.aliases, *card.keywords)).strip()
    if about or not passages:
        passages.append(Passage(None, f"{title}\n{about[:_LONGEST]}"))
    return passages


def ends_of(text: str, size: int) -> str:
    """A text within `size` bytes. A longer one loses its middle."""
    data = " ".join(text.split()).encode(errors="replace")
    if len(data) > size:
        data = data[: size // 2] + b" " + data[-size // 2 :]
    return data.decode(errors="ignore")


def _spans(body: str) -> Iterator[tuple[int, int]]:
    """The spans of the body's passages.

    They end with a line where they can, so that an edit seldom moves the later ones.
    """
    start = end = size = 0
    for sentence in _SENTENCE.finditer(body):
        length = len(sentence[0].encode(errors="replace"))
        new_line = "\n" in body[end : sentence.start()]
        enough = _SHORTEST // 4 if _HEADING.match(sentence[0]) else _SHORTEST
        if size and (size + length > _LONGEST or (new_line and size >= enough)):
            yield start, end
            size = 0
        if not size:
            start = sentence.start()
        end, size = sentence.end(), size + length
    if size:
        yield start, end
