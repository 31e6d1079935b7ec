"""Finding the memories that a message is about, by its words and its meaning."""

import math
from collections.abc import Callable
from contextlib import suppress

from cardkeep.context.keywords import atoms_of
from cardkeep.context.memories import Memories
from cardkeep.core.access import Access
from cardkeep.core.projects import Projects
from cardkeep.notes.names import fold
from cardkeep.notes.note import IMPORT_KEY
from cardkeep.search.catalog import Entry
from cardkeep.search.evidence import is_chatter
from cardkeep.search.index import IndexDamaged
from cardkeep.search.labels import folder_label, project_label, property_label
from cardkeep.search.query import Query
from cardkeep.semantic.service import SemanticSearch
from cardkeep.vault.layout import MEMORY_DOMAIN

_LINE_BYTES = 300
_CANDIDATES = 12
_SURE_BY_WORDS = 1.1
"""More than one rare word of a card's text, which chatter shares with some card too often."""
_BESIDE_A_SURE_ONE = 0.6
_ABOVE_CHANCE = 0.35
"""In spreads of nearness, as is `_WORDS_WEIGHT`, which one rare word adds."""
_WORDS_WEIGHT = 2.0
_FEWEST_CARDS = 100
"""A small vault is judged as one of this size, or its nearest card would always stand out."""


class Recall:
    """The vault's part in the reminders for one message."""

    def __init__(self, access: Access, message: str, briefed: Callable[[str], bool]) -> None:
        self._access = access
        self._message = message
        self._is_briefed = briefed
        self._memories = access.vault.service(Memories)
        text = f" {' '.join(atoms_of(message))} "
        names = access.vault.service(Projects).names()
        named = (name for name in names if f" {' '.join(atoms_of(name))} " in text)
        self._projects = {"", *map(fold, (access.project, *named))}

    def to_give(self, entry: Entry) -> Entry | None:
        """The card to remind of when this one matches: itself, its successor, or none."""
        entry = self._access.successor(entry) or entry
        in_scope = fold(entry.project) in self._projects
        return entry if in_scope and self._memories.may_give(self._access, entry) else None

    def quotes(self, entry: Entry) -> bool:
        """Whether a card may be searched for and quoted, and not only named."""
        return self._access.settings.recall_own_notes or self._access.is_memory(entry)

    def line(self, entry: Entry) -> tuple[str, str]:
        """What a card says now, and its line."""
        statement = self._memories.statement(self._access, entry)
        return statement.text, self._memories.line(self._access, entry, _LINE_BYTES)

    def search(self, is_known: Callable[[str], bool]) -> list[Entry]:
        """The best cards for the message that the agent has not had yet; none for chatter."""
        if is_chatter(self._message):
            return []
        scores: dict[str, float] = {}
        words = self._by_words()
        for path, score in self._with_meaning(words).items():
            entry = self._access.catalog.get(path)
            if (card := entry and self.to_give(entry)) and self._is_searched(card):
                scores[card.path] = max(score, scores.get(card.path, 0))
        # Once the message is plainly about a card, less sure ones are worth a line too.
        best = max(scores.values(), default=0)
        enough = [p for p in scores if best >= 1 and scores[p] >= max(_BESIDE_A_SURE_ONE, best / 2)]
        new = (path for path in enough if not (is_known(path) or self._is_briefed(path)))
        return list(
            filter(
                None,
                map(self._access.catalog.get, sorted(new, key=scores.__getitem__, reverse=True)),
            )
        )

    def _is_searched(self, entry: Entry) -> bool:
        return self.quotes(entry) and not entry.is_outdated

    def _by_words(self) -> dict[str, float]:
        access = self._access
        labels = [tuple(map(project_label, self._projects))]
        if not access.settings.recall_own_notes:
            domain = [folder_label(MEMORY_DOMAIN)] if access.layout.indexed else []
            labels.append((property_label("formatVersion"), property_label(IMPORT_KEY), *domain))
        query = Query(self._message, hidden=access.hidden, limit=_CANDIDATES, labels=tuple(labels))
        with suppress(IndexDamaged):  # The next search mends that.
            if access.vault.indexes.is_open:
                return access.vault.indexes.words.evidence(query)
        return {}

    def _with_meaning(self, words: dict[str, float]) -> dict[str, float]:
        """Each candidate's score, which is 1 where it is just sure enough for a reminder."""
        access = self._access
        scores = {path: evidence / _SURE_BY_WORDS for path, evidence in words.items()}
        if not (engine := access.vault.service(SemanticSearch).engine()):
            return scores

        def is_candidate(entry: Entry) -> bool:
            return self.quotes(entry) and fold(entry.project) in self._projects

        nearest = engine.nearest(access, self._message, _CANDIDATES, is_candidate)
        by_chance = math.sqrt(2 * math.log(max(nearest.count, _FEWEST_CARDS)))
        for path, nearness in nearest.cards:
            standing = nearest.standing(nearness) + _WORDS_WEIGHT * words.get(path, 0)
            scores[path] = max(standing / (by_chance + _ABOVE_CHANCE), scores.get(path, 0))
        return scores
