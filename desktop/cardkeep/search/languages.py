"""Word forms beyond English: which language a card is in, and which of its words share a root.

A card's terms are English stems whatever its language. Beside them, each word of a card in another
language is filed under its root in that language, so a query finds the other forms by a look-up.
"""

import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import Stemmer

from cardkeep.notes.text import beyond_ascii
from cardkeep.search.tokens import ELISION, LETTER, MAX_WORD, data_lines, stem, unaccent
from cardkeep.system.patterns import lazy_pattern

FORM = "~"
"""What starts a filed form, which is `~root:language:term`. No word starts so."""

_SCRIPTS = {
    "russian": "\u0400-\u045f",
    "greek": "\u0386-\u03ce",
    "armenian": "\u0531-\u0586",
    "arabic": "\u0621-\u064a",
    "persian": "\u067e\u0686\u0698\u06a9\u06af\u06cc",
    "yiddish": "\u05f0-\u05f2",
    "hindi": "\u0900-\u0963",
    "nepali": "\u0900-\u0963",
    "tamil": "\u0b82-\u0bcd",
}
_IN_SCRIPT = {language: lazy_pattern(f"[{letters}]") for language, letters in _SCRIPTS.items()}
_NOT_ENGLISH_LETTER = lazy_pattern("[\u00a1-\u0bff]")
_WORD = lazy_pattern(rf"(?:{LETTER}|[\u064b-\u0652]){{3,{MAX_WORD}}}")
_CHUNKS_READ = 60
_MOST_TIED = 4

_stemmer_lock = threading.Lock()


@cache
def _table() -> dict[str, list[str]]:
    return {language: signs for language, *signs in data_lines("languages.txt")}


@cache
def _signs() -> dict[str, list[str]]:
    """For a common word, an elided article or a letter, the languages that it points to."""
    signs: dict[str, list[str]] = {}
    for language, words in _table().items():
        for word in words:
            signs.setdefault(word, []).append(language)
    return signs


@cache
def _english() -> frozenset[str]:
    words = (word for line in data_lines("stop-words.txt") for word in line)
    return frozenset(word for word in words if len(word) > 2)


@cache
def function_words(language: str) -> frozenset[str]:
    """A language's commonest words, as a query's words are spelt."""
    return frozenset(map(plain, _table().get(language, ())))


def languages_of(text: str) -> list[str]:
    """The languages other than English that a text may be in."""
    opening = " ".join(text.split(maxsplit=_CHUNKS_READ)[:_CHUNKS_READ]).lower()
    words, signs = set(opening.split()), _signs()
    found = {word for word in words & signs.keys() if len(word) > 1 or not word.isascii()}
    letters = _NOT_ENGLISH_LETTER.findall(beyond_ascii(text))
    scripts = []
    if letters:
        distinct = "".join(set(letters))
        scripts = [language for language, letter in _IN_SCRIPT.items() if letter.search(distinct)]
        found |= signs.keys() & set(distinct.lower())
    if "'" in opening or "’" in opening:
        elided = (ELISION.match(unaccent(word)) for word in words)
        found |= {article[0] for article in elided if article} & signs.keys()
    if not found:
        return scripts
    votes = Counter(language for sign in found for language in signs[sign])
    most = max(votes.values(), default=0)
    if most <= len(words & _english()):
        return scripts
    tied = [language for language, count in votes.items() if count == most]
    return list(dict.fromkeys(scripts + sorted(tied, key=[*_table()].index)[:_MOST_TIED]))


def forms(text: str, languages: Sequence[str]) -> str:
    """The filed forms of a card's words, each followed by a space."""
    words = set(words_of(" ".join(set(text.split())))) if languages else ()
    return "".join(_filed(word, language) for language in languages for word in words)


def words_of(text: str) -> list[str]:
    """A text's words in lower case with their accents, which stemmers go by."""
    return _WORD.findall(text.lower())


def plain(word: str) -> str:
    return unaccent(word).casefold()


def form_prefixes(word: str, languages: Iterable[str]) -> dict[str, list[str]]:
    """What the filed forms of a word start with, and for each start the languages that give it."""
    # People leave accents out, so one language may give two.
    spelt, is_ascii = list({word, plain(word)}), word.isascii()
    prefixes: dict[str, list[str]] = {}
    with _stemmer_lock:
        for language in languages:
            if not (is_ascii and language in _SCRIPTS):
                for root in _stemmer(language).stemWords(spelt):
                    prefixes.setdefault(f"{FORM}{plain(root)}:", []).append(language)
    return prefixes


@lru_cache(20_000)
def _filed(word: str, language: str) -> str:
    prefixes = form_prefixes(word, [language])
    return "".join(f"{prefix}{language}:{stem(plain(word))} " for prefix in prefixes)


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)
