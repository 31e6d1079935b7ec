"""What a card is about, as weighted terms from its names and from the two ends of its text."""

import math
import re
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from cardkeep.search.parsing import FUNCTION_CHARACTERS, framing_terms, stop_words
from cardkeep.search.tokens import analyse, data_lines, flatten, pairs, stem
from cardkeep.system.patterns import lazy_pattern

# In UTF-8 bytes, which follow the number of terms better than characters do.
_OPENING, _ENDING = 320, 160
_SCANNED = 1000
_IN_TEXT, _IN_NAME = 1.0, 1.7
# An unspaced word gives a term for each character and each pair, so each counts for less.
_UNSPACED = 0.7
# Comments, headings, relation lines, embeds and web addresses.
_FORM = lazy_pattern(
    r"%%.*?%%|<!--.*?-->|\n(?:#{1,6} |> \w+: \[\[)[^\n]*+|!\[\[[^\]\n]*+|://\S++", re.S
)
_JOINT = lazy_pattern(r"(?<!\d)[\s_-]+|[\s_-]+(?!\d)")
_FUNCTION_CHARACTER = lazy_pattern(f"[{''.join(sorted(FUNCTION_CHARACTERS))}]")


class Subject(NamedTuple):
    """The terms that tell what one card is about."""

    path: str
    title: str
    """The `title_term`."""
    weights: dict[str, float]
    """The names' terms come first."""
    length: float
    """The length of `weights` as a vector."""
    said: Collection[str]
    """The terms of the text alone."""
    tells_of_change: bool
    """Whether it has a word such as "moved" or 不再, and so may well make another card untrue."""
    is_form: bool
    """Whether headings and comments are most of its text, as in a template that has few entries."""


def subject_of(path: str, title: str, keywords: Iterable[str], body: str) -> Subject:
    body = body if len(body) <= 2 * _SCANNED else f"{body[:_SCANNED]}\n{body[-_SCANNED:]}"
    text = _FORM.sub("", f"\n{body}")
    is_form = 2 * len(text) < len(body)
    data = text.encode(errors="replace")
    if len(data) > _OPENING + _ENDING:
        text = (data[:_OPENING] + b"\n" + data[-_ENDING:]).decode(errors="ignore")
    named = _weighted(" ".join([title, *keywords])[:_OPENING], _IN_NAME)
    said = _weighted(text, _IN_TEXT)
    weights = named | said | named
    changes = [weights.pop(term) for term in change_terms().intersection(weights)]
    length = math.hypot(*weights.values())
    return Subject(path, title_term(title), weights, length, said, bool(changes), is_form)


def title_term(title: str) -> str:
    """One term for all the titles that differ only by spaces, hyphens, a plural or case."""
    return "=" + stem("".join(_JOINT.sub("", flatten(title[:100])).split()))


def _weighted(text: str, weight: float) -> dict[str, float]:
    analysis = analyse([text])
    weights = dict.fromkeys(analysis.stream.split(), weight)
    if analysis.runs:
        runs = _FUNCTION_CHARACTER.split("的".join(analysis.runs))
        weights |= dict.fromkeys([*"".join(runs), *pairs(runs)], weight * _UNSPACED)
    for term in empty_terms().intersection(weights):
        del weights[term]
    return weights


@cache
def empty_terms() -> frozenset[str]:
    """The terms that tell of no subject, among them what agents call the person."""
    words = frozenset(map(stem, [*stop_words(), "user", "用户", "用", "户"]))
    return words | framing_terms() | FUNCTION_CHARACTERS


@cache
def change_terms() -> frozenset[str]:
    return frozenset(stem(word) for line in data_lines("change-words.txt") for word in line)
