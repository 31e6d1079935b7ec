"""Text to terms, in the same way for cards and for queries.

A *stream* is the terms of a text in order, each followed by a space, so that a term is found in it
by a plain search for " term ". A word gives its stem, and a script written without spaces gives one
term a character. Other readings of a word (the parts of `getUserId`, the whole of `wi-fi`) follow
it as an *aside*, between two kinds of white space that nothing else in a stream uses.
"""

import re
import string
import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from operator import add, itemgetter
from typing import Generic, TypeVar

import msgspec
import Stemmer

from cardkeep.notes.text import beyond_ascii
from cardkeep.system.patterns import lazy_pattern
from cardkeep.system.resource_files import resource

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, which joins particles to its words.
UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa"
    "\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U000323af"
)
RUN = re.compile(f"([{UNSPACED}]+)")
ASIDE = re.compile("\t([^\v]*)\v")
MAX_WORD = 64
ELISION = lazy_pattern(
    r"(?:[cdjlmnst]|un|(?:jus|lors|puis|quoi)?qu|(?:a|da|de|ne|su|que)ll|quest)'(?=[aeiouhy]\w)",
    re.I,
)
"""The article or pronoun that French, Italian and Catalan join to a word: `l'ordinateur`."""

# To `re` a vowel sign is no letter, but the scripts of India cannot spell without them.
LETTER = r"(?:[^\W_]|[\u0900-\u0963\u0970-\u0dff])"
EMOJI = (
    "[\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff"
    "\U0001f000-\U0001f3fa\U0001f400-\U0001faff]"
)
_WORD = rf"{LETTER}++(?>(?:'|(?<=\d)\.(?=\d)){LETTER}++)*+(?:(?<=[A-Za-z])(?:\+\+|#(?!\w)))?"
_COMPOUND = lazy_pattern(rf"{_WORD}(?>(?:[-.]|_++){_WORD})*+|{EMOJI}")
# In ASCII, which is nearly all that has several readings, the same patterns run much faster.
_ASCII_COMPOUND = lazy_pattern(_COMPOUND.pattern.replace(LETTER, "[A-Za-z0-9]"), re.A)
_JOINT = lazy_pattern(r"[-_.](?:(?<=[-_])[-_]*+|(?<!\d\.)|(?!\d))")
_PART = lazy_pattern(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:\.\d+)*")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_IGNORED = lazy_pattern("[\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u200b-\u200d\u2060\ufeff]")
_PLAIN_LETTERS = str.maketrans(
    {"’": "'", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "Đ": "D"}
)
_LINE_MARK, _RUN_MARK = "\0", "\1"
# The signs that are never part of a compound.
_SEPARATORS = bytes(set(string.punctuation.encode()) - set(b"#'+-._"))
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))

_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()

T = TypeVar("T")


class _Memo(dict[str, T], Generic[T]):
    """A bounded cache that `map` can read with no Python call for a hit."""

    capacity = 30_000

    def __init__(self, compute: Callable[[str], T]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> T:
        value = self._compute(key)
        if len(key) <= MAX_WORD:
            if len(self) >= self.capacity:
                self.clear()
            self[key] = value
        return value


def cache_more_words() -> None:
    """Give memory for speed, in a process that tokenises a whole vault and then ends."""
    _Memo.capacity = 200_000


class Compound(msgspec.Struct, frozen=True):
    """A compound such as `wi-fi` in lower case: its words as written, and its asides."""

    words: tuple[str, ...]
    asides: tuple[str, ...]


class Analysis(msgspec.Struct, frozen=True):
    """A tokenised text: its stream, its runs of unspaced script, and the rest of it, normalised."""

    stream: str
    runs: list[str]
    spaced: str
    readings: list[tuple[str, str]]
    """For each chunk of `spaced`, its part of the stream and its spellings."""

    def spellings(self) -> str:
        """The words before stemming, which typos and wildcards are matched against."""
        return "".join(set(map(itemgetter(1), self.readings)))


def data_lines(name: str) -> list[list[str]]:
    text = resource(f"search/{name}").read_text(encoding="utf-8")
    return [line.split() for line in text.splitlines()]


@cache
def _base_forms() -> dict[str, str]:
    return {form: base for base, *forms in data_lines("irregular-forms.txt") for form in forms}


@cache
def _han_variants() -> tuple[re.Pattern[str], dict[str, str]]:
    table = {pair[0]: pair[1] for line in data_lines("han-variants.txt") for pair in line}
    # One range stands for the rare planes: listed singly, they would be tried in turn.
    common = "".join(character for character in table if character <= "\uffff")
    return re.compile(f"[{common}\U00020000-\U000323af]"), table


def normalise(text: str) -> str:
    """Remove differences of width, composition and Chinese script. Letter case stays."""
    if text.isascii():
        return text
    # With these gone, most Chinese text passes the normaliser's quick check.
    for wide, narrow in ("，,", "：:", "；;", "？?", "！!", "（(", "）)"):
        text = text.replace(wide, narrow + " ")
    variant, table = _han_variants()
    text = unicodedata.normalize("NFKC", text)
    if not variant.search(beyond_ascii(text)):
        return text
    return variant.sub(lambda found: table.get(found[0], found[0]), text)


def unaccent(text: str) -> str:
    if text.isascii():
        return text
    bare = _IGNORED.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def stem(word: str) -> str:
    return _stems[word]


def _stem(word: str) -> str:
    word = word.removesuffix("'s")
    # The stemmer only changes endings that are letters.
    if word[-1:].isdigit() and word.isalnum():
        return word
    with _stemmer_lock:
        return str(_stemmer.stemWord(_base_forms().get(word, word)))


def compounds(chunk: str) -> list[Compound]:
    """The compounds in normalised text that has no unspaced script."""
    read = map(_read, _compounds_in(_THOUSANDS.sub("", chunk)))
    return [Compound(tuple(words), tuple(asides)) for words, asides in read]


def _compounds_in(chunk: str) -> list[str]:
    if not chunk.isascii():
        return _COMPOUND.findall(unaccent(chunk))
    return [chunk] if chunk.isalnum() else _ASCII_COMPOUND.findall(chunk)


def _read(compound: str) -> tuple[list[str], list[str]]:
    """A compound's words and its asides, in lower case."""
    words = [compound] if compound.isalnum() else _JOINT.split(compound)
    if "'" in compound:
        words = [word[found.end() :] if (found := ELISION.match(word)) else word for word in words]
    folded, asides = [], []
    for word in words:
        folded.append(word.casefold()[:MAX_WORD])
        is_simple = word.isdigit() or (word.isalpha() and word[1:].islower())
        if not is_simple and word.isascii() and len(word) <= MAX_WORD:
            parts = _PART.findall(word.partition("'")[0])
            # Many short parts make a hash or a key, not a name.
            if len(parts) > 1 and len(word) >= 2 * len(parts):
                asides += [part.lower() for part in parts if len(part) > 1]
    if len(words) > 1:
        asides.append("".join(folded)[:MAX_WORD])
    return folded, asides


def _reading_of(chunk: str) -> tuple[str, str]:
    """A chunk's terms and its spellings, each followed by a space."""
    if chunk in (_LINE_MARK, _RUN_MARK):
        return "\n " if chunk == _LINE_MARK else "%s ", ""
    stream = spellings = ""
    for compound in _compounds_in(chunk):
        words, asides = _read(compound)
        stream += " ".join(map(_stem_of, words)) + " "
        if asides:
            stream += f"\t {' '.join(map(_stem_of, asides))} \v "
        spellings += " ".join(words + asides) + " "
    return stream, spellings.replace("'s ", " ")


_stems = _Memo(_stem)
_stem_of = _stems.__getitem__
_readings = _Memo(_reading_of)


def analyse(lines: Iterable[str]) -> Analysis:
    """The stream of some pieces of text, with a line for each piece."""
    pieces = list(lines)
    if _LINE_MARK in (whole := "".join(pieces)) or _RUN_MARK in whole:
        pieces = [piece.replace(_LINE_MARK, " ").replace(_RUN_MARK, " ") for piece in pieces]
    text = normalise(f" {_LINE_MARK} ".join(pieces))
    parts = RUN.split(text) if RUN.search(beyond_ascii(text)) else [text]
    runs = parts[1::2]
    # Words repeat and runs do not, so words go through the cache and runs are filled in after.
    spaced = f" {_RUN_MARK} ".join(parts[::2])
    readings = list(map(_readings.__getitem__, _chunks(spaced)))
    stream = " " + "".join(map(itemgetter(0), readings))
    return Analysis(stream % tuple(map(" ".join, runs)) if runs else stream, runs, spaced, readings)


def _chunks(text: str) -> list[str]:
    """The pieces between spaces and separators.

    An address or a line of code is seldom seen twice, but these pieces of it are.
    """
    data = _THOUSANDS.sub("", text).encode(errors="surrogatepass").translate(_TO_SPACES)
    return data.decode(errors="surrogatepass").split()


def pairs(runs: Iterable[str]) -> list[str]:
    """Each two neighbouring characters, which stand in for the words of an unspaced script."""
    found: list[str] = []
    for run in runs:
        found += map(add, run, run[1:])
    return found


def needle_of(term: str) -> str:
    """A term as it stands in a stream, where a pair of characters is two terms."""
    return " ".join(term) if RUN.match(term) else term


def sequence(text: str) -> list[str]:
    """The terms that a phrase must have, in order."""
    return ASIDE.sub("", analyse([text]).stream).split()


def flatten(text: str) -> str:
    """Text in the form in which wildcards are compared."""
    return unaccent(normalise(text)).casefold()
