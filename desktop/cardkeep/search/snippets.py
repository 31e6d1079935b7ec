"""A hit, and the one line of a card's text that shows why it was found."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from cardkeep.notes.gist import shortened
from cardkeep.search.conditions import Days
from cardkeep.search.document import FIRST_SENTENCE, Document, SearchRecord, open_tasks
from cardkeep.search.excerpts import (
    Part,
    is_plain,
    opening,
    parts_of,
    passage,
    short_addresses,
    without_addresses,
)
from cardkeep.search.tokens import EMOJI, LETTER, UNSPACED, analyse
from cardkeep.system.patterns import lazy_pattern

_TRIED = 8
_MOST_TASKS = 200
_UNIT = lazy_pattern(
    rf"[{UNSPACED}]|(?:[A-Za-z0-9]++|(?![{UNSPACED}])(?:[\w'’+#\u0300-\u036f]|{LETTER})|(?<=\d)[.,](?=\d))+"
    rf"|{EMOJI}"
)


class Focus(NamedTuple):
    """What a snippet is to show: how many characters, which terms and days, or the open tasks."""

    size: int
    needles: Mapping[str, float] = {}
    days: Days | None = None
    tasks: bool = False


class _Passage(NamedTuple):
    """A snippet, its offset in the body, and the length of the sentence that matched."""

    at: int
    text: str
    core: int


@dataclass(slots=True)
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
    is_named: bool = False
    """Whether the query is the card's title, file name or alias."""
    corrections: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """The query's words that were taken for typos, each with the word that was looked up."""
    card: Document | None = field(default=None, repr=False, compare=False)
    at: int = field(default=0, repr=False, compare=False)
    """Where in the card's body the snippet starts."""
    record: SearchRecord | None = field(default=None, repr=False, compare=False)

    def whole(self, size: int) -> str:
        """All that the card says, the latest first, if that fits in `size`. Else it is empty."""
        card = self.card
        if not card or len(card.body[: 2 * size + 1].encode()) > 2 * size:
            return ""
        parts = parts_of(card) if card.additions else [Part(0, len(card.body), "")]
        said = [(part, passage(card.body, part.start, part.end, part.end)) for part in parts]
        text = " ".join(p.labelled(text) if card.additions else text for p, text in said if text)
        text = text.removeprefix(f"{card.title}: ")
        if card.summary and not card.additions and card.summary not in text:
            text = " — ".join(filter(None, (" ".join(card.summary.split()), text)))
        return text if len(text.encode()) <= size else ""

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
    record: SearchRecord, score: float, lines: Iterable[int], focus: Focus, **facts: Any
) -> Hit:
    """The hit for a card. `lines` are those of the record's stream that matched, the best first."""
    starts = memoryview(record.sentence_starts).cast("I")
    spans = ((starts[n - FIRST_SENTENCE], starts[n - FIRST_SENTENCE + 1]) for n in lines)
    return hit_of(record.path, record.document(), score, spans, focus, record=record, **facts)


def hit_of(
    path: str,
    card: Document,
    score: float,
    spans: Iterable[tuple[int, int]],
    focus: Focus,
    **facts: Any,
) -> Hit:
    """The hit that shows a card's latest addition, and the first of the spans that is prose."""
    parts = parts_of(card) if card.additions else []
    shown = _tasks(card, focus) if focus.tasks else None
    if shown:
        parts = []
    shown = shown or _best(card, spans, parts, focus)
    snippet, core = _with_latest(card, parts, shown, focus) if parts else "", 0
    if not snippet:
        snippet, core = shown[1:] if shown else _unmatched(card, focus)
    at = shown.at if shown else parts[0].start if parts else 0
    line = card.body_line + card.body.count("\n", 0, at) if card.body else None
    whole = None if focus.tasks else card
    return Hit(path, score, line, snippet, focus.needles, core, card=whole, at=at, **facts)


def _best(
    card: Document, spans: Iterable[tuple[int, int]], parts: list[Part], focus: Focus
) -> _Passage | None:
    """The first span whose match shows in prose. Failing that, one whose match is an address."""
    body, needles, size = card.body, focus.needles, focus.size
    address = None
    for begin, end in islice(spans, _TRIED):
        written = " ".join(body[begin:end].split())
        is_marked_up = not is_plain(body, begin, end)
        sentence = passage(body, begin, end, end) if is_marked_up else written
        if needles and is_marked_up and not _holds(without_addresses(sentence), needles):
            if not address and _holds(sentence or _bare_address(written), needles):
                text = sentence or _bare_address(written)
                address = _Passage(begin, _cut(text, _start(text, needles, size), size), len(text))
            continue
        # What follows the sentence is shown as far as the end of its addition or section.
        limit = next((part.end for part in parts if part.start <= begin < part.end), len(body))
        if (heading := body.find("\n##", end - 1, min(end + size, limit))) >= 0 and written[
            :1
        ] != "#":
            limit = heading
        text = short_addresses(passage(body, begin, min(end + size, limit), limit))
        sentence = short_addresses(sentence)
        if text:
            return _Passage(begin, _cut(text, _start(sentence, needles, size), size), len(sentence))
    # A name that also stands in an address asks for the card, not for the address.
    return None if address and _holds(card.title, needles) else address


def _bare_address(line: str) -> str:
    return "" if "](" in line or "<" in line or "]:" in line or "://" not in line else line


def _with_latest(card: Document, parts: list[Part], shown: _Passage | None, focus: Focus) -> str:
    """The latest addition, then the passage that matched or else another part, with their days."""
    size = focus.size
    said = ((part, opening(card.body, part.start, part.end, size)) for part in parts)
    latest, text = next(((part, text) for part, text in said if text), (parts[0], ""))
    if not text:
        return ""
    pieces = [latest.labelled(_cut(short_addresses(text), 0, size))]
    others = parts[parts.index(latest) + 1 :]
    dated = [part for part in others if focus.days and part.day in focus.days]
    part = latest
    if shown:
        part = next((part for part in parts if part.start <= shown.at < part.end), latest)
        if part is not latest or shown.text[: shown.core].strip("…") not in pieces[0]:
            pieces.append(part.labelled(shown.text))
    elif others:
        part = dated[0] if dated else min(others)
        if text := opening(card.body, part.start, part.end, size):
            pieces.append(part.labelled(_cut(short_addresses(text), 0, size)))
    # One of the additions between the two may have made the older one untrue.
    if len(pieces) > 1 and part in others:
        between = min(others.index(part), len(card.additions) - 1 - parts.index(latest))
        pieces[1:1] = [f"({between} more between)"] if between > 0 else []
    return " ".join(pieces)


def _unmatched(card: Document, focus: Focus) -> tuple[str, int]:
    """The summary or the opening, for a card whose body has no match, and how much matched."""
    size = focus.size
    if not card.summary:
        text = opening(card.body, 0, len(card.body), size)
        text = text or _bare_address(" ".join(card.body[: 2 * size].split()))
        return _cut(short_addresses(text), 0, size), 0
    text = passage(card.summary, 0, len(card.summary), len(card.summary))
    if not focus.needles:
        return _cut(text, 0, size), 0
    return _cut(text, _start(text, focus.needles, size), size), len(text)


def _tasks(card: Document, focus: Focus) -> _Passage | None:
    """A card's open tasks: those that match, or all if none does."""
    tasks = list(islice(open_tasks(card.body), _MOST_TASKS))
    tasks = [task for task in tasks if focus.needles and _holds(task[1], focus.needles)] or tasks
    if not tasks:
        return None
    texts = (
        passage(task[1], 0, len(task[1]), len(task[1])) for task in tasks[: focus.size // 5 + 1]
    )
    text = " ".join(f"[ ] {text}" for text in texts)
    return _Passage(tasks[0].start(), _cut(text, 0, 2 * focus.size), 0)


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
    return shortened("…" + text[start:] if start else text, size) if size > 0 else ""


def _holds(text: str, needles: Mapping[str, float]) -> bool:
    stream = analyse([text]).stream
    return any(f" {needle} " in stream for needle in needles)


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
