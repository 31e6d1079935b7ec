"""What needs tidying: pairs of cards on one subject, long chains of additions, expired cards."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.dismissals import Dismissal, Dismissals
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.operations.pairs import PairFinder, by_age
from cardkeep.operations.similar import described
from cardkeep.search.catalog import Entry
from cardkeep.search.stats import CONTRADICTS

_MOST_GISTS = 200

Reason = Literal["contradicts", "repeats", "same subject"]


class UntidyCard(msgspec.Struct, frozen=True):
    """A card, the day on which it last changed, and what it says now."""

    title: str
    path: str
    day: str
    says: str
    own_note: bool


class UntidyPair(msgspec.Struct, frozen=True):
    """Two current cards that may need merging."""

    reason: Reason
    older: UntidyCard
    newer: UntidyCard


class Chain(msgspec.Struct, frozen=True):
    """A memory with many additions."""

    path: str
    additions: int


class Expired(msgspec.Struct, frozen=True):
    """A card that is past its last day, and has been neither renewed nor archived."""

    path: str
    expires: str


class Tidying(msgspec.Struct, frozen=True):
    """The start of each list of what needs tidying."""

    pairs: list[UntidyPair] = []
    chains: list[Chain] = []
    expired: list[Expired] = []
    counts: dict[str, int] = {}
    """The full length of each list."""
    uncompared: int = 0
    """How many cards may be in pairs that have not been found yet."""


def tidying(access: Access, longest: int, seconds: float = 0) -> Tidying:
    """What this caller can tidy. `seconds` is the time for cards that are yet to be compared."""
    stats, dismissed = access.stats(), access.vault.service(Dismissals).current()

    def left(kind: str, entries: list[Entry]) -> list[Entry]:
        wanted = (entry for entry in entries if Dismissal.of(kind, entry.path) not in dismissed)
        return [entry for entry in wanted if _concerns(access, entry)]

    pairs, uncompared = open_pairs(access, seconds)
    chains = sorted(left("chain", stats.chains), key=lambda entry: -entry.additions)
    expired = left("expired", stats.expired)
    shown = [
        (reason, _card(access, one), _card(access, two)) for reason, one, two in pairs[:longest]
    ]
    return Tidying(
        [UntidyPair(reason, older, newer) for reason, older, newer in shown if older and newer],
        [Chain(entry.path, entry.additions) for entry in chains[:longest]],
        [Expired(entry.path, entry.expires) for entry in expired[:longest]],
        {"pairs": len(pairs), "chains": len(chains), "expired": len(expired)},
        uncompared,
    )


def open_pairs(access: Access, seconds: float) -> tuple[list[tuple[Reason, Entry, Entry]], int]:
    """The pairs that are left to look at, and the number of cards that are yet to be compared."""
    pairs, uncompared = every_pair(access, seconds)
    dismissed = access.vault.service(Dismissals).current()
    left = [p for p in pairs if Dismissal.of_pair(p[1].path, p[2].path) not in dismissed]
    return left, uncompared


def every_pair(access: Access, seconds: float) -> tuple[list[tuple[Reason, Entry, Entry]], int]:
    """The same, with the pairs that the person has dismissed."""
    if not access.complete:
        return [], 0
    found, uncompared = access.vault.service(PairFinder).find(seconds)
    reasons: dict[tuple[str, str], tuple[Reason, Entry, Entry]] = {}
    for older, newer in _contradictions(access):
        reasons[older.path, newer.path] = "contradicts", older, newer
    for pair in found:
        reason: Reason = "repeats" if pair.repeats else "same subject"
        reasons.setdefault((pair.older.path, pair.newer.path), (reason, pair.older, pair.newer))
    return [
        (reason, older, newer)
        for reason, older, newer in reasons.values()
        if not (older.is_outdated or newer.is_outdated)
        and _concerns(access, older)
        and _concerns(access, newer)
    ], uncompared


def _contradictions(access: Access) -> Iterator[list[Entry]]:
    """The cards that a `contradicts` link joins, two by two."""
    for entry in access.stats().contradicting:
        for link in entry.links:
            found = link.type == CONTRADICTS and access.resolve(link.target, entry.path)
            if found and found.entry.is_live and found.entry.path != entry.path:
                yield by_age(entry, found.entry)


def _concerns(access: Access, entry: Entry) -> bool:
    """Whether the caller may see a card and, if it is an agent, replace it from its project."""
    return access.listable(entry) and not (access.is_agent and access.is_foreign(entry))


def _card(access: Access, entry: Entry) -> UntidyCard | None:
    says = access.vault.service(_Gists).of(access, entry)
    own_note = not access.is_memory(entry)
    return None if says is None else UntidyCard(entry.title, entry.path, entry.day, says, own_note)


class _Gists(VaultService):
    """What the listed cards say, kept so that asking again reads no file."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._by_version: dict[str, str] = {}

    def erase(self, path: str) -> None:
        self._by_version = {}

    def of(self, access: Access, entry: Entry) -> str | None:
        if entry.version in self._by_version and not entry.has_secret:
            return self._by_version[entry.version]
        card = described(access, entry)
        if len(self._by_version) > _MOST_GISTS:
            self._by_version = {}
        if card and not entry.has_secret:  # What is masked depends on who asks.
            self._by_version[entry.version] = card.says
        return card.says if card else None
