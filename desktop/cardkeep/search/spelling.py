"""The vault's words before stemming: what a typo, an unfinished word or a wildcard may mean."""

import re
import string
import threading
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import islice
from typing import Any

from cardkeep.search.labels import LANGUAGE
from cardkeep.search.languages import FORM, form_prefixes
from cardkeep.search.snapshot import Scope, Snapshot
from cardkeep.search.tokens import stem
from cardkeep.system.resource_files import resource

MAX_EXPANSIONS = 200
_MOST_FORMS = 30


def is_english(word: str) -> bool:
    """Whether a word of four letters or more, in lower case, is in the dictionary."""
    words, wanted = _dictionary(), word.encode()

    def word_at(at: int) -> bytes:
        return words[words.rfind(b"\n", 0, at) + 1 : words.find(b"\n", at)].rstrip()

    return word_at(bisect_left(range(len(words) - 1), wanted, key=word_at)) == wanted


@cache
def _dictionary() -> bytes:
    """Sorted lines, searched where they lie: a set of them would take ten times the memory."""
    return resource("search/english-words.txt").read_bytes()


class Vocabulary:
    """Committed words by their first letter, each letter read from the index when first needed.

    It only grows, so a word from it must be checked against the cards before it is used.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._letters: dict[str, dict[str, None]] = {}
        self._latest: Snapshot | None = None

    def advance(self, committed: Snapshot, spellings: Iterable[str]) -> None:
        """Take in a commit and the words that came with it."""
        with self._lock:
            self._latest = committed
            if self._letters:
                for word in {word for text in spellings for word in text.split()}:
                    if word[0] in self._letters:
                        self._letters[word[0]][word] = None

    def forget(self) -> None:
        with self._lock:
            self._letters.clear()

    def near(self, word: str, edits: int) -> list[tuple[str, int]]:
        """Words with the same first letter, and how many edits away each is."""
        with self._lock:
            if word[0] not in self._letters and self._latest:
                self._letters[word[0]] = dict.fromkeys(self._latest.stored_spellings(word[0]))
            return _near(word, self._letters.get(word[0], {}).keys(), edits)


class Speller:
    """The corrector and completer of words, which offers only terms that the caller may see."""

    def __init__(self, vocabulary: Vocabulary, snapshot: Snapshot, hidden: tuple[str, ...]) -> None:
        self._vocabulary = vocabulary
        self._snapshot = snapshot
        self._scope = Scope.outside(hidden)
        self._sees_all = not hidden

    def knows(self, term: str) -> bool:
        # A frequency counts removed cards too, but seldom this many.
        if self._sees_all and self._snapshot.frequency(term) > 20:
            return True
        return self._snapshot.has(term, self._scope)

    def frequency(self, term: str) -> int:
        """About how many cards hold a term, or 0 if the caller may see none of them."""
        count = self._snapshot.frequency(term)
        return count if not count or self._sees_all or self.knows(term) else 0

    @cached_property
    def languages(self) -> list[str]:
        """The languages other than English that cards are in."""
        return [label.removeprefix(LANGUAGE) for label in self._snapshot.labels(LANGUAGE)]

    def other_forms(self, word: str) -> list[str]:
        """The terms of the words with the same root, in cards that are not in English."""
        terms = set()
        for prefix, languages in form_prefixes(word, self.languages).items():
            filed = (form.removeprefix(prefix).partition(":") for form in self._words(prefix))
            terms |= {term for language, _, term in filed if language in languages}
        return list(islice(filter(self.knows, sorted(terms)), _MOST_FORMS))

    def correct(self, word: str, edits: int) -> list[str]:
        """The nearest words, at most so many edits away, the commonest first."""
        near = self._vocabulary.near(word, edits) + _near(word, self._waiting(word[0]), edits)
        for distance in range(1, edits + 1):
            words = self._known((found for found, away in near if away == distance), 20)
            if not words and distance == 1:
                words = self._known(_with_another_start(word), 20)
            if words:
                return sorted(words, key=lambda w: (-self._snapshot.frequency(stem(w)), w))[:3]
        return []

    def complete(self, start: str, limit: int = MAX_EXPANSIONS) -> list[str]:
        """The commonest words that begin so."""
        return self._known(self._words(start), limit)

    def containing(self, piece: str) -> list[str]:
        words = (word for word in self._words("") if piece in word and word[0] != FORM)
        return self._known(words, MAX_EXPANSIONS)

    def _words(self, start: str) -> list[str]:
        return self._snapshot.stored_spellings(start) + self._waiting(start)

    def _waiting(self, start: str) -> list[str]:
        text = self._snapshot.waiting_spellings
        if f" {start}" not in text:
            return []
        return sorted(set(re.findall(f" ({re.escape(start)}[^ ]*)", text)) - {""})

    def _known(self, words: Iterable[str], limit: int) -> list[str]:
        return list(islice((word for word, term in _distinct(words) if self.knows(term)), limit))


def _distinct(words: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The first word for each term, with that term."""
    seen = set()
    for word in words:
        if (term := stem(word)) not in seen:
            seen.add(term)
            yield word, term


def _near(word: str, words: Iterable[str], edits: int) -> list[tuple[str, int]]:
    from rapidfuzz import distance, process

    scorer: Any = distance.OSA.distance
    found = process.extract(word, words, scorer=scorer, score_cutoff=edits, limit=None)
    return [(other, int(count)) for other, count, _ in found]


def _with_another_start(word: str) -> list[str]:
    """The words that differ from this one at the start.

    A short word only has its first two letters swapped: a first letter is seldom wrong, and
    changing it makes another word, as with book and cook.
    """
    swapped = word[1] + word[0] + word[2:]
    if len(word) < 6:
        return [swapped]
    rests = word, word[1:]
    return [
        swapped,
        word[1:],
        *(first + rest for first in string.ascii_lowercase for rest in rests),
    ]
