"""Where in a card the query's terms stand, and how well they stand together."""

from bisect import bisect_right
from typing import NamedTuple

from cardkeep.search.document import FIRST_SENTENCE, Record

Needles = list[tuple[bytes, float]]
_MAX_PLACES = 200


class Passage(NamedTuple):
    score: float
    # The stream's line that holds most of the query, if any does.
    line: int | None


def needles_of(weights: dict[str, float]) -> Needles:
    heaviest = sorted(weights.items(), key=lambda item: -item[1])[:32]
    return [(f" {term} ".encode(), weight) for term, weight in heaviest]


def best_passage(record: Record, needles: Needles) -> Passage:
    find = record.stream.find
    ends = memoryview(record.line_ends).cast("I").tolist()
    last = len(ends) - 1
    own: dict[int, float] = {}
    near: dict[int, float] = {}
    head = 0.0
    for needle, weight in needles:
        at = find(needle)
        covered = 0
        named = False
        while at >= 0:
            line = bisect_right(ends, at)
            if line == last:
                break
            own[line] = own.get(line, 0) + weight
            if line < FIRST_SENTENCE:
                head += 0 if named else weight
                named = True
            elif not named:
                for other in range(max(line - 1, covered), line + 2):
                    near[other] = near.get(other, 0) + weight
                covered = line + 2
            at = find(needle, ends[line])
    if not own:
        return Passage(0.0, None)
    body = [line for line in own if line >= FIRST_SENTENCE] or list(own)
    line = max(body, key=lambda line: (own[line] + near.get(line, 0), -line))
    return Passage(head + (own[line] + near.get(line, 0)) / 2, line)
