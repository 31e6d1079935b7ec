"""Finding the memories that a message is about, by its words and its meaning."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from cardkeep.context.keywords import Matches, atoms_of, spelling
from cardkeep.context.lines import UNREVIEWED, line_of
from cardkeep.context.listing import described, description_of
from cardkeep.context.reviews import Reviews
from cardkeep.context.statements import LONGEST_TEXT, Statements
from cardkeep.core.access import Access
from cardkeep.core.projects import Projects
from cardkeep.notes.framing import on_one_line
from cardkeep.notes.names import fold
from cardkeep.notes.note import IMPORT_KEY
from cardkeep.notes.secrets import mask
from cardkeep.search.catalog import Entry
from cardkeep.search.evidence import is_chatter, is_everyday
from cardkeep.search.index import IndexDamaged
from cardkeep.search.labels import folder_label, project_label, property_label
from cardkeep.search.query import Query
from cardkeep.semantic.service import SemanticSearch
from cardkeep.vault.layout import MEMORY_DOMAIN

_CANDIDATES = 12
_SURE_BY_WORDS = 1.1
"""More than one rare word of a card's text, which chatter shares with some card too often."""
_BESIDE_A_SURE_ONE = 0.6
_ABOVE_CHANCE = 0.35
"""In spreads of nearness, as is `_WORDS_WEIGHT`, which one rare word adds."""
_WORDS_WEIGHT = 2.0
_FEWEST_CARDS = 100
"""A small vault is judged as one of this size, or its nearest card would always stand out."""


class ReminderLines(NamedTuple):
    """A reminder's description, its line, and a line without the description."""

    description: str
    line: str
    short_line: str

    @classmethod
    def naming(cls, entry: Entry, name: str) -> "ReminderLines":
        """The wording for a note whose body is not quoted."""
        name = on_one_line(name)
        return cls(description_of(entry), f"\n- {described(name, entry)}", f"\n- {name}")


class Recall:
    """The vault's part in the reminders for one message."""

    def __init__(self, access: Access, message: str, briefed: Callable[[str], bool]) -> None:
        self._access = access
        self._message = message
        self._is_briefed = briefed
        self._reviews = access.vault.service(Reviews)
        named = _named(access.vault.service(Projects).names(), access.project, message)
        self._projects = {"", *map(fold, (access.project, *named))}

    def to_give(self, entry: Entry) -> Entry | None:
        """The card to remind of when this one matches: itself, its successor, or none."""
        entry = self._access.successor(entry) or entry
        in_scope = fold(entry.project) in self._projects
        return entry if in_scope and self._reviews.may_give(self._access, entry) else None

    def telling(self, found: Matches, said: str) -> Matches:
        """The keywords that count. In chatter, as in "go ahead", no memory's everyday one does."""
        everyday = [key for key in found if is_everyday(spelling(key))]
        if not (everyday and is_chatter(said)):
            return found

        def is_own(path: str) -> bool:
            entry = self._access.catalog.get(path)
            return bool(entry and not self._access.is_memory(entry))

        kept = found | {key: set(filter(is_own, found[key])) for key in everyday}
        return {key: paths for key, paths in kept.items() if paths}

    def wording(self, entry: Entry) -> ReminderLines:
        access = self._access
        if self._quotes(entry):
            says = on_one_line(access.vault.service(Statements).of(access, entry).text)
            return ReminderLines(
                says, line_of(access, entry, LONGEST_TEXT), line_of(access, entry, 0)
            )
        mark = f"[{UNREVIEWED}] " if self._reviews.unreviewed(access, entry) else ""
        return ReminderLines.naming(entry, mark + mask(entry.path))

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
        paths = sorted(new, key=scores.__getitem__, reverse=True)
        return list(filter(None, map(self._access.catalog.get, paths)))

    def _quotes(self, entry: Entry) -> bool:
        """Whether a card may be searched for and quoted, and not only named."""
        return self._access.settings.recall_own_notes or self._access.is_memory(entry)

    def _is_searched(self, entry: Entry) -> bool:
        return self._quotes(entry) and not entry.is_outdated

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
            return self._quotes(entry) and fold(entry.project) in self._projects

        nearest = engine.nearest(access, self._message, _CANDIDATES, is_candidate)
        by_chance = math.sqrt(2 * math.log(max(nearest.count, _FEWEST_CARDS)))
        for path, nearness in nearest.cards:
            standing = nearest.standing(nearness) + _WORDS_WEIGHT * words.get(path, 0)
            scores[path] = max(standing / (by_chance + _ABOVE_CHANCE), scores.get(path, 0))
        return scores


def _named(projects: list[str], current: str, message: str) -> Iterator[str]:
    """The projects that a message names. `shop-api` does not name `shop` too."""
    if not any(fold(name) != fold(current) for name in projects):
        return
    text = _spaced(message)
    for name in sorted(filter(None, {*projects, current}), key=len, reverse=True):
        if (words := _spaced(name)) in text:
            text = text.replace(words, " \0 ")
            yield name


def _spaced(text: str) -> str:
    return f" {' '.join(atoms_of(text))} "
