"""The pairs of current cards that seem to contradict or repeat each other."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from heapq import nlargest
from typing import NamedTuple

from cardkeep.core.access import Access
from cardkeep.core.actor import PERSON
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.core.projects import Workplace
from cardkeep.operations.similar import NEAREST, is_in_reach, ranked
from cardkeep.search.catalog import Entry, everything
from cardkeep.search.index import IndexDamaged
from cardkeep.search.shortlist import shortlist
from cardkeep.search.similar import stored_subject
from cardkeep.semantic.service import SemanticSearch

# Nobody has just asked about these cards, so a pair needs more than it takes to be named on a save.
_STRENGTH = 1.8
# Comparing a card takes a millisecond or two. More than this many are screened first.
_AT_ONCE, _ALL_COMPARED = 200, 800
# The processor time of a call that screens, and the least of it that goes into comparing.
_MANY_SECONDS, _LEAST_SECONDS = 1.5, 0.2
_MOST_SCREENED, _SCREENED_COSINE = 12_000, 0.08


class Pair(NamedTuple):
    """Two cards about one subject."""

    older: Entry
    newer: Entry
    strength: float
    repeats: bool
    """Whether they say much the same."""


class PairFinder(VaultService):
    """A vault's pairs. They are found when first asked for, and then kept up to date.

    They are found as the person sees the vault, so callers filter them for an agent.
    """

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._lock = threading.Lock()
        self._pairs: dict[str, dict[str, Pair]] = {}
        """Each pair, under both of its paths."""
        self._sorted: list[Pair] | None = None
        self._backlog: deque[str] = deque()
        self._model = ""
        with vault.catalog.lock:
            self._changed = {entry.path for entry in vault.catalog.entries()}
            vault.catalog.replaced.connect(self._on_entry_replaced)

    def erase(self, path: str) -> None:
        with self._lock:
            self._drop(path)

    def find(self, seconds: float = 0) -> tuple[list[Pair], int]:
        """The pairs, the likeliest first, and the number of cards that are yet to be compared.

        The cards that have changed are compared, and those left from earlier for `seconds`.
        """
        with self._lock:
            due = self._take_changes()
            deadline = (began := time.thread_time()) + seconds
            with suppress(IndexDamaged):  # The next search mends that, which changes every card.
                if len(due) > _AT_ONCE:
                    self._screen(due)
                    deadline = max(
                        deadline, began + _MANY_SECONDS, time.thread_time() + _LEAST_SECONDS
                    )
                else:
                    for path in due:
                        self._compare(path)
                while self._backlog and time.thread_time() < deadline:
                    self._compare(self._backlog.popleft())
            if self._sorted is None:
                pairs = {pair.older.path + pair.newer.path: pair for pair in self._every_pair()}
                self._sorted = sorted(pairs.values(), key=lambda p: (-p.strength, p.newer.path))
            return self._sorted, len(self._backlog)

    def _on_entry_replaced(self, change: tuple[Entry | None, Entry | None]) -> None:
        self._changed.update(entry.path for entry in change if entry)

    def _take_changes(self) -> set[str]:
        """The cards to compare anew, which are all of them when a model comes or goes."""
        catalog, meaning = self.vault.catalog, self.vault.service(SemanticSearch)
        model = engine.mark if (engine := meaning.loaded) else ""
        is_ready = not (model and meaning.settled().is_busy)
        with catalog.lock:
            changed, self._changed = self._changed, set()
        if is_ready and model != self._model:
            self._model = model
            changed = {entry.path for entry in catalog.entries()} | self._pairs.keys()
        for path in changed:
            self._drop(path)
        return {path for path in changed if (entry := catalog.get(path)) and _takes_part(entry)}

    def _screen(self, due: set[str]) -> None:
        """Put those of many cards that may be in a pair in the backlog, the likeliest first."""
        cards = filter(_takes_part, self.vault.catalog.entries())
        newest = {e.path for e in nlargest(_MOST_SCREENED, cards, key=lambda e: e.moment)}
        screen = partial(shortlist, paths=newest, least=_SCREENED_COSINE)
        likely = [path for path in self.vault.indexes.words.read(screen) if path in due]
        # The screening is rough and goes by words, so it clears cards only where it must.
        others = due if self._model or len(due) <= _ALL_COMPARED else due - newest
        self._backlog = deque(dict.fromkeys([*likely, *self._backlog, *sorted(others)]))

    def _compare(self, path: str) -> None:
        if not ((entry := self.vault.catalog.get(path)) and _takes_part(entry)):
            return
        access = Access(self.vault, PERSON, workplace=Workplace(named=entry.project))
        nearest = None
        if engine := self.vault.service(SemanticSearch).loaded:
            nearest = engine.nearest_to_card(access, path, NEAREST, partial(is_in_reach, access))
        if subject := self.vault.indexes.words.read(partial(stored_subject, path=path)):
            for other, strength, repeats in ranked(access, subject, nearest, is_indexed=True):
                counts = repeats or (strength >= _STRENGTH and _needs_a_look(access, entry, other))
                if counts and _takes_part(other):
                    older, newer = by_age(entry, other)
                    self._keep(Pair(older, newer, strength, repeats))

    def _keep(self, pair: Pair) -> None:
        one, other = pair.older.path, pair.newer.path
        known = self._pairs.setdefault(one, {}).get(other)
        if not known or known.strength < pair.strength:
            self._pairs[one][other] = self._pairs.setdefault(other, {})[one] = pair
            self._sorted = None

    def _drop(self, path: str) -> None:
        for other in self._pairs.pop(path, ()):
            del self._pairs[other][path]
            self._sorted = None

    def _every_pair(self) -> Iterator[Pair]:
        return (pair for pairs in self._pairs.values() for pair in pairs.values())


def by_age(*cards: Entry) -> list[Entry]:
    """The cards by when they last said something, the oldest first."""
    return sorted(cards, key=lambda card: (card.moment, card.path))


def _needs_a_look(access: Access, one: Entry, other: Entry) -> bool:
    """Whether it matters that two cards share a subject.

    The person's own notes often do, and a link shows that somebody keeps the two apart on purpose.
    """
    return (access.is_memory(one) or access.is_memory(other)) and not any(
        access.catalog.leads_to(link.target, source.path, target.path, everything)
        for source, target in ((one, other), (other, one))
        for link in source.links
    )


def _takes_part(entry: Entry) -> bool:
    return entry.is_live and bool(entry.length) and not (entry.is_outdated or entry.credential)
