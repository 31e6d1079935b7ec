"""What the cards around a card say, in a line each, for a read with `depth`."""

from collections.abc import Iterable, Sequence

import msgspec

from cardkeep.core.access import Access
from cardkeep.errors import CardkeepError
from cardkeep.notes.gist import gist, newest_first, shortened
from cardkeep.notes.note import Note
from cardkeep.notes.relation_lines import without_relation_lines
from cardkeep.search.catalog import Entry

_MOST_CARDS = 30
_MOST_TARGETS = 200
_LINE = 200
_BYTES_OF_LABELS = 30


class LinkedCard(msgspec.Struct, frozen=True, omit_defaults=True):
    """A card near the one that was read."""

    path: str
    summary: str
    """Its summary, or else its opening."""
    latest: str = ""
    """Its latest addition."""
    via: str = ""
    """The path of the card between the two, if there is one."""
    outdated: str = ""
    """Superseded, archived or expired."""
    successor: str = ""

    @property
    def size(self) -> int:
        return sum(map(len, msgspec.structs.astuple(self))) + _BYTES_OF_LABELS


def linked_cards(
    access: Access, notes: Sequence[Note], depth: int, room: int
) -> tuple[list[LinkedCard], int]:
    """The cards around these notes that fit in `room` characters, and how many are left out.

    First come those that the notes link to, then those that these link to, and then the backlinks.
    """
    near: dict[str, tuple[Entry, str]] = {}
    read = {note.path for note in notes}

    def add(entries: Iterable[Entry], via: str = "") -> None:
        for entry in entries:
            if entry.is_live and not entry.credential and entry.path not in read:
                near.setdefault(entry.path, (entry, via))

    for note in notes:
        add(_reached(access, note.path, [*(link.target for link in note.links), *note.embeds]))
    for entry, _ in list(near.values())[:_MOST_CARDS] if depth > 1 else ():
        add(_reached(access, entry.path, entry.targets[:_MOST_TARGETS]), entry.path)
    for note in notes:
        add(access.referrers(note.path))

    cards, left_out = [], len(near)
    for entry, via in list(near.values())[:_MOST_CARDS]:
        card = _described(access, entry, via)
        if card and (room := room - card.size) < 0:
            break
        cards += [card] if card else []
        left_out -= 1
    return cards, left_out


def _reached(access: Access, source: str, targets: Iterable[str]) -> list[Entry]:
    return [link.entry for target in targets if (link := access.resolve(target, source))]


def _described(access: Access, entry: Entry, via: str) -> LinkedCard | None:
    try:
        note = access.load(entry.path)
    except CardkeepError:
        return None
    if note.is_credential:
        return None
    masker = access.masker(note)
    *additions, opening = newest_first(without_relation_lines(masker.body, note.relations))
    successor = access.successor(entry)
    return LinkedCard(
        entry.path,
        shortened(" ".join(masker.field(note.summary).split()), _LINE) or gist(opening, _LINE),
        next(filter(None, (gist(addition, _LINE) for addition in additions)), ""),
        via,
        "expired" if entry.is_expired else entry.status if entry.is_outdated else "",
        successor.path if successor else "",
    )
