"""Query text as a list of things asked for. Any text is a valid query."""

from functools import cache
from typing import TypeAlias

import msgspec

from cardkeep.search.tokens import (
    RUN,
    Compound,
    compounds,
    data_lines,
    flatten,
    normalise,
    sequence,
    stem,
)
from cardkeep.system.patterns import lazy_pattern

_ITEM = lazy_pattern(r'"([^"]*)"|“([^“”]*)”|(\|)|([^\s"“”|]+)')
# Longer forms come first. Each is in simplified characters, as the text is by then.
_QUESTION_WORDS = lazy_pattern(
    "为什么|什么样|什么时候|怎么样|有没有|是不是|什么|甚么|怎么|怎样|如何|为何|何时|何处|何种"
    "|多少|是否|请问|哪一[个位年种些]?|哪[个位里儿些种]?|[谁吗呢]"
)
FUNCTION_CHARACTERS = frozenset("的了是在和与我你他她它们这那有就都也吧啊のはをにがでとも")


class Run(msgspec.Struct, frozen=True):
    """A run of characters in a script that is written without spaces."""

    text: str


class Quoted(msgspec.Struct, frozen=True):
    """A phrase in quotation marks: its terms in order, and the words that they came from."""

    terms: tuple[str, ...]
    parts: tuple[Compound | Run, ...]


class Wildcard(msgspec.Struct, frozen=True):
    """A pattern with `*`: pieces of text that must stand in one line in this order."""

    pieces: tuple[str, ...]
    starts_word: bool


Part: TypeAlias = Compound | Run | Quoted | Wildcard
# What was typed between two spaces.
Item: TypeAlias = tuple[Part, ...]


@cache
def stop_words() -> frozenset[str]:
    return frozenset(word for line in data_lines("stop-words.txt") for word in line)


@cache
def framing_terms() -> frozenset[str]:
    """Terms that frame a question more often than they name its subject: "what kind of"."""
    return frozenset(stem(word) for line in data_lines("framing-words.txt") for word in line)


@cache
def activity_terms() -> frozenset[str]:
    """Terms by which a question asks what went on, and not about a subject: "did we decide"."""
    return frozenset(stem(word) for line in data_lines("activity-words.txt") for word in line)


def asks_only_what_happened(text: str) -> bool:
    """Whether a query, less its words for a time, names no subject."""
    general = activity_terms() | framing_terms()
    for part in split(text):
        if isinstance(part, Compound):
            if not all(is_stop_word(word) or stem(word) in general for word in part.words):
                return False
            continue
        rest = _QUESTION_WORDS.sub("", part.text)
        for term in sorted((term for term in general if term in rest), key=len, reverse=True):
            rest = rest.replace(term, "")
        if not FUNCTION_CHARACTERS.issuperset(rest):
            return False
    return True


@cache
def synonyms() -> dict[str, list[str]]:
    """For a term, the others that mean the same."""
    groups = [[stem(word) for word in line] for line in data_lines("synonyms.txt")]
    return {term: [other for other in group if other != term] for group in groups for term in group}


def is_stop_word(word: str) -> bool:
    return word.removesuffix("'s") in stop_words()


def parse(text: str) -> list[list[Item]]:
    """The query's items. Those joined by `|` share a list."""
    choices: list[list[Item]] = []
    joined = False
    for straight, curly, bar, bare in _ITEM.findall(normalise(text)):
        if bar:
            joined = bool(choices)
        elif item := _bare(bare) if bare else _quoted(straight or curly):
            if joined:
                choices[-1].append(item)
            else:
                choices.append([item])
            joined = False
    return choices


def split(text: str) -> tuple[Compound | Run, ...]:
    if text.isascii():
        return tuple(compounds(text))
    parts: list[Compound | Run] = []
    for number, piece in enumerate(RUN.split(text)):
        parts += [Run(piece)] if number % 2 else compounds(piece)
    return tuple(parts)


def without_question_words(run: Run) -> list[str]:
    return [piece for piece in _QUESTION_WORDS.split(run.text) if piece]


def _quoted(text: str) -> Item:
    terms = sequence(text)
    return (Quoted(tuple(terms), split(text)),) if terms else ()


def _bare(text: str) -> Item:
    if "*" not in text:
        return split(text)
    text = flatten(text).strip(",;:?!()。")
    pieces = tuple(piece for piece in text.split("*") if piece)
    return (Wildcard(pieces, not text.startswith("*")),) if any(map(split, pieces)) else ()
