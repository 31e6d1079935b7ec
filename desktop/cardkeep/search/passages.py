"""Where in a card the query's terms stand, and how well they stand together."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from cardkeep.search.document import FIRST_SENTENCE, SearchRecord
from cardkeep.search.tokens import RUN

# What each kind of evidence adds, as a share of the weights of the terms that give it.
_NAMED = 1.2
_ONE_SENTENCE = 0.7
_THREE_SENTENCES = 0.4
_SAME_CHARACTERS = 1.2
_SAME_ORDER = 0.4

_MAX_NEEDLES = 24
# A huge note is read only this far for each term.
_MAX_SENTENCES = 2000
# How many of a card's heaviest sentences are compared with their surroundings.
_TRIED = 2


class PassageFinder:
    """The scorer of passages for one query, which searches the bytes of cards' streams.

    A needle is a term of the query as it stands in a stream.
    """

    def __init__(self, weights: Mapping[str, float], wording: Sequence[str]) -> None:
        words: list[tuple[bytes, float]] = []
        characters: list[tuple[bytes, float]] = []
        for term in sorted(weights, key=weights.__getitem__, reverse=True):
            single = len(term) == 1 and RUN.match(term)
            (characters if single else words).append((f" {term} ".encode(), weights[term]))
        self._words = words[:_MAX_NEEDLES]
        self._characters = characters[:_MAX_NEEDLES]
        self._whole = sum(weight for _, weight in words or characters)
        # Stop words count here: "for the show" is better evidence than "show".
        couples = (
            f" {a} {b} " for a, b in pairwise(wording) if not RUN.match(a) and not RUN.match(b)
        )
        self._couples = [couple.encode() for couple in dict.fromkeys(couples)][:_MAX_NEEDLES]
        self._couple_weight = _SAME_ORDER * self._whole / max(len(words), 1)

    def best(self, record: SearchRecord) -> tuple[float, int | None]:
        """What the card's best passage adds to its score, and the stream's line to show."""
        stream = record.stream
        ends = memoryview(record.line_ends).cast("I").tolist()
        head = stream[: ends[FIRST_SENTENCE - 1]]
        # With one needle all lines weigh the same, so the first few are the heaviest.
        is_single = len(self._words) == 1 and not self._characters
        lines = self._weighed(stream, ends, _TRIED if is_single else _MAX_SENTENCES)
        named = 0.0
        unnamed = []
        for needle, weight in self._words or self._characters:
            if needle in head:
                named += weight
            else:
                unnamed.append((needle, weight))
        score = _NAMED * named
        for couple in self._couples:
            if couple in stream:
                score += self._couple_weight
        best, best_line = 0.0, None
        for line in sorted(lines, key=lines.__getitem__, reverse=True)[:_TRIED]:
            sentence = stream[ends[line - 1] : ends[line]]
            around = stream[
                ends[max(line - 2, FIRST_SENTENCE - 1)] : ends[min(line + 1, len(ends) - 2)]
            ]
            near = sum([weight for needle, weight in unnamed if needle in around])
            characters = sum([weight for needle, weight in self._characters if needle in sentence])
            # Squared, so that most of the query in one place beats its halves in two.
            together = _ONE_SENTENCE * lines[line] ** 2 + _THREE_SENTENCES * near**2
            passage = together / self._whole + _SAME_CHARACTERS * characters
            if passage > best:
                best, best_line = passage, line
        # The names are a passage too, so a word in a title is never worth less than in a sentence.
        names = (_ONE_SENTENCE + _THREE_SENTENCES) * named**2 / self._whole if named else 0.0
        return score + max(best, names), best_line

    def lines(self, record: SearchRecord, best: int) -> Iterator[int]:
        """The best line, and if it will not do, the others that match, the heaviest first."""
        yield best
        lines = self._weighed(record.stream, memoryview(record.line_ends).cast("I").tolist())
        yield from sorted(lines.keys() - {best}, key=lambda line: (-lines[line], line))

    def _weighed(
        self, stream: bytes, ends: list[int], most: int = _MAX_SENTENCES
    ) -> dict[int, float]:
        lines = weigh_lines(stream, ends, self._words, most=most)
        return lines or weigh_lines(stream, ends, self._characters)


def weigh_lines(
    stream: bytes,
    ends: list[int],
    needles: list[tuple[bytes, float]],
    among: range | None = None,
    most: int = _MAX_SENTENCES,
) -> dict[int, float]:
    """The weight of the needles in each of the body's sentences, or of some, that has any.

    Each needle is looked for until `most` sentences have it.
    """
    lines: dict[int, float] = {}
    among = range(FIRST_SENTENCE, len(ends) - 1) if among is None else among
    find, first, last = stream.find, ends[among.start - 1], ends[among.stop - 1]
    for needle, weight in needles:
        at = find(needle, first, last)
        left = most
        while at >= 0 and left:
            line = bisect_right(ends, at)
            lines[line] = lines.get(line, 0) + weight
            at = find(needle, ends[line], last)
            left -= 1
    return lines
