"""The Inbox's contents: what needs the person, and agents' changes by day and conversation."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time
from itertools import takewhile
from typing import NamedTuple

from cardkeep.core.access import Access
from cardkeep.core.changes import writing
from cardkeep.core.conflict_copies import ConflictCopies
from cardkeep.core.hand_moves import HandMoves
from cardkeep.core.inbox import Inbox
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.requests import Undo
from cardkeep.core.undoing import UndoPlan
from cardkeep.curation.card_changes import CardChange, card_changes
from cardkeep.errors import Conflict, Message
from cardkeep.notes.names import original_of
from cardkeep.operations.pairs import PairFinder
from cardkeep.operations.similar import described
from cardkeep.operations.tidying import open_pairs
from cardkeep.operations.undo import undo
from cardkeep.search.catalog import Entry
from cardkeep.vault.history_queries import ChangeHead

_LEAST_STRENGTH = 3.0
"""Weaker pairs often only share a word. They are left to the list of what needs tidying."""


@dataclass(frozen=True)
class Sitting:
    """The unreviewed changes of one conversation on one day."""

    client: str
    start: float
    end: float
    ids: tuple[int, ...]
    """All of them, newest first, even if `cards` has only the first."""
    cards: tuple[CardChange, ...]


@dataclass(frozen=True)
class ReviewDay:
    """The unreviewed changes of one day."""

    time: float
    ids: tuple[int, ...]
    sittings: tuple[Sitting, ...]


@dataclass(frozen=True)
class Review:
    """The start of what is to be reviewed, newest first, and the ids of all of it."""

    days: tuple[ReviewDay, ...] = ()
    ids: tuple[int, ...] = ()
    ranks: dict[int, int] = field(default_factory=dict)
    """For each change of the listed days, its sitting's place: the highest comes first."""

    @property
    def cards(self) -> list[CardChange]:
        return [card for day in self.days for sitting in day.sittings for card in sitting.cards]


class Disagreement(NamedTuple):
    """Two current cards that may contradict each other, and what each says."""

    older: Entry
    newer: Entry
    older_says: str
    newer_says: str


class Outstanding(NamedTuple):
    """What waits in a vault's Inbox, besides requests. It is cheap enough to ask every second."""

    changes: int = 0
    conflicts: tuple[tuple[str, str], ...] = ()
    """Each conflict copy's original, and the copy."""
    lost_folders: tuple[tuple[str, str], ...] = ()
    """Each guarded folder that does not exist: the setting that names it, and its name."""


def outstanding(vault: OpenVault) -> Outstanding:
    copies = ((original_of(e.path), e.path) for e in vault.service(ConflictCopies).newest_first())
    return Outstanding(
        len(vault.service(Inbox).heads()),
        tuple((path, copy) for path, copy in copies if path and vault.catalog.get(path)),
        tuple((str(m.facts["key"]), str(m.facts["folder"])) for m in vault.unmatched_guards()),
    )


def review(access: Access, limit: int, earlier: Review) -> Review:
    """Group the unreviewed changes, and describe the first `limit` in the order of the groups.

    Groups keep the order that they had `earlier`, or keeping a row could move the next one away.
    """
    known, ranks = {card.ids: card for card in earlier.cards}, {}
    waiting = access.vault.service(Inbox).heads()
    access.vault.service(HandMoves).catch_up(0)
    days: list[ReviewDay] = []
    start = 0
    while limit > 0 and start < len(waiting):
        of_day = _first_day(waiting[start:])
        by_conversation: dict[tuple[str, str], list[ChangeHead]] = {}
        for change in of_day:
            by_conversation.setdefault((change.client, change.conversation), []).append(change)
        for ids in map(_ids, by_conversation.values()):
            rank = next((earlier.ranks[id_] for id_ in ids if id_ in earlier.ranks), ids[0])
            ranks.update(dict.fromkeys(ids, rank))
        sittings = []
        for changes in sorted(by_conversation.values(), key=lambda group: -ranks[group[0].id]):
            if limit > 0:
                cards = card_changes(access, changes[:limit], known)
                first, last = changes[-1], changes[0]
                sittings.append(
                    Sitting(last.client, first.time, last.time, _ids(changes), tuple(cards))
                )
                limit -= len(changes)
        days.append(ReviewDay(of_day[0].time, _ids(of_day), tuple(sittings)))
        start += len(of_day)
    return Review(tuple(days), _ids(waiting), ranks)


def _ids(changes: Iterable[ChangeHead]) -> tuple[int, ...]:
    return tuple(change.id for change in changes)


def _first_day(changes: list[ChangeHead]) -> tuple[ChangeHead, ...]:
    day = date.fromtimestamp(changes[0].time)
    start, end = (datetime.combine(day, moment).timestamp() for moment in (time.min, time.max))
    return (changes[0], *takewhile(lambda change: start <= change.time <= end, changes[1:]))


def keep_changes(access: Access, ids: Collection[int]) -> list[int]:
    """Keep those of the changes that still wait, and return their ids."""
    inbox = access.vault.service(Inbox)
    return inbox.keep({change.id for change in inbox.heads()}.intersection(ids))


@writing
def undo_changes(access: Access, ids: Collection[int]) -> tuple[int, list[Message]]:
    """Undo changes as one. Returns the id of the undoing, by which it can be taken back in turn."""
    undone = undo(access, Undo(ids=tuple(ids)))
    return access.vault.history.changes(1)[0].id, undone.warnings


def undoable(access: Access, ids: Collection[int]) -> tuple[int, ...]:
    """Those of the changes that are left without the files that a later edit keeps from undoing."""
    left = [access.vault.history.transaction(id_) for id_ in sorted(ids, reverse=True)]
    while True:
        plan = UndoPlan(access)
        try:
            for change in left:
                plan.take_back(change)
        except Conflict as conflict:
            path = conflict.message.facts["path"]
            left = [each for each in left if all(edit.path != path for edit in each.edits)]
        else:
            return tuple(each.id for each in left)


def disagreements(access: Access, limit: int, seconds: float) -> tuple[list[Disagreement], int]:
    """The likeliest pairs with a memory in them, and how many cards are yet to be compared."""
    pairs, uncompared = open_pairs(access, seconds)
    found: list[Disagreement] = []
    alike = access.vault.service(PairFinder).find()[0] if pairs else []
    strong = {(p.older.path, p.newer.path) for p in alike if p.strength >= _LEAST_STRENGTH}
    for reason, older, newer in pairs:
        if len(found) == limit:
            break
        is_likely = reason == "same subject" and (older.path, newer.path) in strong
        if (is_likely or reason == "contradicts") and (
            access.is_memory(older) or access.is_memory(newer)
        ):
            one, other = described(access, older), described(access, newer)
            if one and other:
                found.append(Disagreement(older, newer, one.says, other.says))
    return found, uncompared
