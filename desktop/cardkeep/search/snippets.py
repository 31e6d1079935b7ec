"""A hit, and the one line of a card's text that shows why it was found."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from cardkeep.search.document import FIRST_SENTENCE, SearchRecord
from cardkeep.search.tokens import EMOJI, LETTER, UNSPACED, analyse

_HEADING_OR_QUOTE = re.compile(r"^[#>].*", re.MULTILINE)
_UNIT = re.compile(
    rf"[{UNSPACED}]|(?:(?![{UNSPACED}])(?:[\w'’+#\u0300-\u036f]|{LETTER})|(?<=\d)[.,](?=\d))+"
    rf"|{EMOJI}"
)


@dataclass(frozen=True)
class Hit:
    """One card that a search found, with its score and snippet."""

    path: str
    score: float
    line: int | None
    snippet: str
    needles: Mapping[str, float] = field(default_factory=dict, repr=False, compare=False)
    core: int = field(default=0, repr=False, compare=False)
    """The length of the text that matched, at the snippet's start. The rest is context."""
    coverage: float = 1.0
    """How much of what the query asks the card holds, from 0 to 1, comparable across queries."""
    is_strong: bool = True
    """Whether the card is likely to be about what was asked."""

    def shortened(self, size: int) -> str:
        """The snippet in fewer characters, still showing what matched."""
        if len(self.snippet) <= size or size < len("…x…"):
            return self.snippet if len(self.snippet) <= size else ""
        return _cut(self.snippet, _start(self.snippet[: self.core], self.needles, size), size)

    @property
    def marks(self) -> tuple[tuple[int, int], ...]:
        """The spans of the snippet that matched, worked out when asked for."""
        marks: list[tuple[int, int]] = []
        for start, end, _ in sorted(_matches(self.snippet, self.needles)):
            if marks and start <= marks[-1][1]:
                marks[-1] = marks[-1][0], max(end, marks[-1][1])
            else:
                marks.append((start, end))
        return tuple(marks)


def make_hit(
    record: SearchRecord, score: float, line: int | None, needles: Mapping[str, float], size: int
) -> Hit:
    """The hit for a card. `line` is the line of the record's stream to show, if one matched."""
    card = record.document()
    if line is None:
        opening = card.body[: 2000 + 4 * size]
        text = card.summary or _HEADING_OR_QUOTE.sub("", opening).strip() or opening
        text = " ".join(text.split())
        start = _start(text, needles, size) if card.summary and needles else 0
        core = len(text) if card.summary and needles else 0
        first = card.body_line if card.body else None
        return Hit(record.path, score, first, _cut(text, start, size), needles, core)
    starts = memoryview(record.sentence_starts).cast("I")
    begin, end = starts[line - FIRST_SENTENCE], starts[line - FIRST_SENTENCE + 1]
    sentence = " ".join(card.body[begin:end].split())
    text = " ".join(card.body[begin : end + 2 * size].split())
    snippet = _cut(text, _start(sentence, needles, size), size)
    number = card.body_line + card.body.count("\n", 0, begin)
    return Hit(record.path, score, number, snippet, needles, len(sentence))


def _start(sentence: str, needles: Mapping[str, float], size: int) -> int:
    """Where to begin, so that a sentence that is too long shows most of what matched."""
    if len(sentence) < size:
        return 0
    matches = sorted(_matches(sentence, needles))
    best, span = 0.0, (0, 0)
    for number, (first, _, _) in enumerate(matches):
        inside = [match for match in matches[number : number + 40] if match[1] - first <= size - 2]
        inside = inside or [matches[number]]
        weight = sum(needles[needle] for needle in {needle for _, _, needle in inside})
        if weight > best:
            best, span = weight, (first, max(end for _, end, _ in inside))
    if span[1] < size:
        return 0
    start = span[0] - max(0, size - 2 - (span[1] - span[0])) // 2
    start = min(start, len(sentence) - size + 2)
    space = sentence.find(" ", start - 1, min(start + 12, span[0]))
    return max(start if space < 0 else space + 1, 0)


def _cut(text: str, start: int, size: int) -> str:
    if start:
        text = "…" + text[start:]
    return text if len(text) <= size else (text[: size - 1].rstrip() + "…")[: max(size, 0)]


def _matches(text: str, needles: Mapping[str, float]) -> list[tuple[int, int, str]]:
    """The start, the end and the needle of each match."""
    units = list(_UNIT.finditer(text))
    lines = analyse(unit[0] for unit in units).stream.split("\n")
    matches = []
    for number, (unit, line) in enumerate(zip(units, lines, strict=False)):
        terms = line.split()
        matches += [(*unit.span(), term) for term in terms if term in needles]
        if number and (couple := f"{lines[number - 1].strip()} {line.strip()}") in needles:
            matches.append((units[number - 1].start(), unit.end(), couple))
    return matches
