"""Comparing texts by lines, and merging two edits of one text."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import combinations, pairwise, takewhile
from typing import Literal

from cardkeep.system.patterns import lazy_pattern

# Beyond this, lines that repeat often are no anchors, or matching would take quadratic time.
_EXACT_LINES = 2000
_UNCUT_LINES = 400
_CONTEXT = 3
_STILL_ALIKE = 0.6
_ITEM_OR_ROW = lazy_pattern(r"[-*+] |\d+[.)] |\||[ \t]+\S")
_TIMED = lazy_pattern(r"[-*+|] \W*(\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d)?|\d\d:\d\d)")
_FENCE_OR_LINE = lazy_pattern(r"^ *(`{3,}|~{3,})(?s:.*?)\n *\1.*|^.*", re.M)

Mark = Literal["same", "removed", "added", "differs", "gap", "file"]
Line = tuple[Mark, str]


@dataclass(frozen=True)
class MergedText:
    """The result of a merge, and the places where the two sides clashed."""

    text: str
    clashes: list[tuple[int, int]]
    """The spans of lines where both changed the same place: mine, and then theirs."""
    contested: bool = False
    """Whether a clash is more than both sides adding lines at one place."""
    same_lines: bool = False
    """Whether the two sides have made different things of one line."""


@dataclass(frozen=True, order=True)
class _Edit:
    """One side's replacement of the base's lines from `start` to `end`."""

    start: int
    end: int
    side: int
    lines: list[str]


def merge(
    base: str, mine: str, theirs: str, *, only_new_lines: bool = False, winner: int | None = None
) -> MergedText:
    """A three-way merge. Where the edits clash, both versions are kept, so no text is lost.

    With `only_new_lines`, all that stays there is the lines that each side wrote. With a
    `winner`, 0 for mine and 1 for theirs, a line that both changed has only that side's version.
    """
    old = base.split("\n")
    edits = sorted([*_edits(old, mine.split("\n"), 0), *_edits(old, theirs.split("\n"), 1)])
    lines: list[str] = []
    clashes, position, contested, same_lines = [], 0, False, False
    for group in _overlapping(edits):
        start, end = group[0].start, max(edit.end for edit in group)
        lines += old[position:start]
        sides = ([edit for edit in group if edit.side == side] for side in (0, 1))
        versions = [_applied(old, start, end, own) for own in sides if own]
        if versions[0] == versions[-1]:
            lines += versions[0]
        else:
            shared = any(_share_a_line(old, *pair) for pair in combinations(group, 2))
            if shared and winner is not None:
                versions = [versions[winner]] * 2
            elif only_new_lines:
                versions = [
                    [line for edit in group if edit.side == side for line in edit.lines]
                    for side in (0, 1)
                ]
            both = _union(*versions) if start < end else _one_after_the_other(*versions)
            clashes.append((len(lines), len(lines) + len(both)))
            lines += both
            contested |= any(old[start:end])
            same_lines |= shared
        position = end
    return MergedText("\n".join(lines + old[position:]), clashes, contested, same_lines)


def combine(left: str, right: str) -> MergedText:
    """Every line of two texts that have no known ancestor. Any place that differs is a clash."""
    one, other = left.split("\n"), right.split("\n")
    lines: list[str] = []
    clashes = []
    for tag, i1, i2, j1, j2 in _matcher(one, other).get_opcodes():
        start = len(lines)
        lines += one[i1:i2]
        if tag != "equal":
            lines += other[j1:j2]
            clashes.append((start, len(lines)))
    return MergedText("\n".join(lines), clashes)


def join(first: str, second: str) -> str:
    """Two texts that were written apart as one, with what they share only once.

    Unlike `combine`, it makes a text for reading: paragraphs and code blocks stay whole.
    """
    one, other = ([m[0] for m in _FENCE_OR_LINE.finditer(text)] for text in (first, second))
    lines: list[str] = []
    for tag, i1, i2, j1, j2 in _opcodes(one, other, lambda line: not line.strip()):
        left, right = one[i1:i2], other[j1:j2]
        if tag == "equal" or not any(left) or not any(right):
            lines += max(left, right, key=any) or right
            continue
        one_list = _leading_items(left) and _leading_items(right)
        needs_gap = left[-1] and right[0] and not one_list
        lines += _one_after_the_other(left, ["", *right] if needs_gap else right)
    return "\n".join(lines)


def diff(before: str, after: str) -> list[Line]:
    """The changed lines, with a few around them."""
    old, new = before.splitlines(), after.splitlines()
    lines: list[Line] = []
    for group in _matcher(old, new).get_grouped_opcodes(_CONTEXT):
        if lines:
            lines.append(("gap", ""))
        for tag, i1, i2, j1, j2 in group:
            lines += [("same" if tag == "equal" else "removed", line) for line in old[i1:i2]]
            lines += [("added", line) for line in new[j1:j2] if tag != "equal"]
    return lines


def side_by_side(left: str, right: str) -> tuple[list[Line], list[Line]]:
    """Both texts whole, padded so that equal lines stand level. Neither is the older one."""
    old, new = left.split("\n"), right.split("\n")
    lefts: list[Line] = []
    rights: list[Line] = []
    for tag, i1, i2, j1, j2 in _matcher(old, new).get_opcodes():
        mark: Mark = "same" if tag == "equal" else "differs"
        lefts += [(mark, line) for line in old[i1:i2]]
        rights += [(mark, line) for line in new[j1:j2]]
        height = max(len(lefts), len(rights))
        for side in (lefts, rights):
            side += [("gap", "")] * (height - len(side))
    return lefts, rights


def _matcher(old: Sequence[str], new: Sequence[str]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, old, new, autojunk=len(new) > _EXACT_LINES)


def _opcodes(
    old: list[str], new: list[str], is_junk: Callable[[str], bool]
) -> Iterator[tuple[str, int, int, int, int]]:
    """Difflib's opcodes. A long text is cut into stretches, as junk makes matching quadratic."""
    cuts = _anchors(old, new) if len(old) + len(new) > _UNCUT_LINES else []
    for (i, j), (i_end, j_end) in pairwise([(0, 0), *cuts, (len(old), len(new))]):
        one, other = old[i:i_end], new[j:j_end]
        if one == other:
            yield "equal", i, i_end, j, j_end
            continue
        matcher = SequenceMatcher(is_junk, one, other, autojunk=len(other) > _EXACT_LINES)
        for tag, i1, i2, j1, j2 in matcher.get_opcodes():
            yield tag, i + i1, i + i2, j + j1, j + j2


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The places of the lines that stand once in each text, as far as they keep their order."""
    counts = Counter(old), Counter(new)
    here, there = (
        [n for n, line in enumerate(text) if counts[0][line] == counts[1][line] == 1]
        for text in (old, new)
    )
    blocks = _matcher([old[n] for n in here], [new[n] for n in there]).get_matching_blocks()
    return [(here[a + n], there[b + n]) for a, b, size in blocks for n in range(size)]


def _edits(old: list[str], new: list[str], side: int) -> Iterator[_Edit]:
    """One side's edits. Lines that stand only once are matched first, as they are the surest."""
    repeated = {line for text in (old, new) for line, count in Counter(text).items() if count > 1}
    for tag, i1, i2, j1, j2 in _opcodes(old, new, repeated.__contains__):
        between = _matcher(old[i1:i2], new[j1:j2]).get_opcodes() if tag != "equal" else []
        for inner, a1, a2, b1, b2 in between:
            if inner != "equal":
                yield from _split(old, _Edit(i1 + a1, i1 + a2, side, new[j1 + b1 : j1 + b2]))


def _split(old: list[str], edit: _Edit) -> list[_Edit]:
    """An edit that changes lines and adds more below them, as those two edits."""
    count = edit.end - edit.start
    changed, added = edit.lines[:count], edit.lines[count:]
    pairs = zip(old[edit.start : edit.end], changed, strict=False)
    if changed and added and all(_are_alike(*pair) for pair in pairs):
        return [replace(edit, lines=changed), replace(edit, start=edit.end, lines=added)]
    return [edit]


def _are_alike(old: str, new: str) -> bool:
    from rapidfuzz import distance

    label, colon, _ = old.partition(":")
    has_same_label = bool(colon) and new.startswith(label + colon)
    return has_same_label or distance.Indel.normalized_similarity(old, new) >= _STILL_ALIKE


def _overlapping(edits: list[_Edit]) -> Iterator[list[_Edit]]:
    """Group sorted edits that change the same lines, or insert at the same place."""
    group: list[_Edit] = []
    end = 0
    for edit in edits:
        same_gap = group and edit.start == edit.end == group[-1].start == group[-1].end
        if group and edit.start >= end and not same_gap:
            yield group
            group = []
        group.append(edit)
        end = max(end, edit.end)
    if group:
        yield group


def _share_a_line(old: list[str], one: _Edit, other: _Edit) -> bool:
    """Whether both edits take in one line of text. To both remove it is no disagreement."""
    shared = old[max(one.start, other.start) : min(one.end, other.end)]
    return any(map(str.strip, shared)) and any(map(str.strip, one.lines + other.lines))


def _applied(old: list[str], start: int, end: int, edits: list[_Edit]) -> list[str]:
    lines: list[str] = []
    for edit in edits:
        lines += old[start : edit.start] + edit.lines
        start = edit.end
    return lines + old[start:end]


def _union(mine: list[str], theirs: list[str]) -> list[str]:
    """Mine and then theirs, with lines that both begin or end with only once."""
    shortest = min(len(mine), len(theirs))
    head = next((n for n in range(shortest) if mine[n] != theirs[n]), shortest)
    tail = next((n for n in range(shortest - head) if mine[~n] != theirs[~n]), shortest - head)
    return mine[: len(mine) - tail] + theirs[head:]


def _one_after_the_other(mine: list[str], theirs: list[str]) -> list[str]:
    """Two insertions at one place, each whole. A heading that both begin with stands once.

    Items and rows that continue a list or table stay with it, in order of time if they state it.
    """
    shorter, longer = sorted((mine, theirs), key=len)
    if shorter in (longer[: len(shorter)], longer[len(longer) - len(shorter) :]):
        return longer
    first = next((n for n, line in enumerate(mine) if line.strip()), 0)
    if mine[first].startswith("#") and mine[: first + 1] == theirs[: first + 1]:
        return mine + theirs[first + 1 :]
    own, other = _leading_items(mine), _leading_items(theirs)
    if not other or (not own and mine[0].strip()):
        return mine + theirs
    return _by_time(own, other) + mine[len(own) :] + theirs[len(other) :]


def _leading_items(lines: list[str]) -> list[str]:
    """The lines at the start that are items of a list or rows of a table."""
    return list(takewhile(_ITEM_OR_ROW.match, lines)) if lines[0][:1].strip() else []


def _by_time(mine: list[str], theirs: list[str]) -> list[str]:
    times = {line: found[1] for line in mine + theirs if (found := _TIMED.match(line))}
    if all(line in times for line in mine + theirs):
        return list(heapq.merge(mine, theirs, key=times.__getitem__))
    return mine + theirs
