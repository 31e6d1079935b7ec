"""How much of a text an edit removes."""

import re
from collections import Counter

from cardkeep.notes.text import common_ends
from cardkeep.system.patterns import lazy_pattern

_TOKEN = lazy_pattern(r"[^\W\u2e80-\u9fff]++\s?|.", re.S)
_MOST_COMPARISONS = 400_000_000


def removed_characters(old: str, new: str) -> int:
    """The characters of `old` that `new` lacks. Moving whole lines removes nothing."""
    from rapidfuzz import distance

    start, end = common_ends(old, new)
    if start + end in (len(old), len(new)):  # One insertion, or one deletion.
        return len(old) - start - end
    old, new = _differing(old, new, by_lines=True)
    old_lines, new_lines = (Counter(text.split("\n")) for text in (old, new))
    lost, gained = old_lines - new_lines, new_lines - old_lines
    old, new = _differing(_joined(lost), _joined(gained), by_lines=False)
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    if len(before) * len(after) > _MOST_COMPARISONS:
        return len(old)
    # Two unrelated texts share many single words, so only runs of them count as kept.
    runs = (
        run for run in distance.LCSseq.opcodes(before, after).as_matching_blocks() if run.size > 1
    )
    return len(old) - sum(len("".join(before[run.a : run.a + run.size])) for run in runs)


def _differing(old: str, new: str, *, by_lines: bool) -> tuple[str, str]:
    """Both texts without the start and the end that they share."""
    start, end = common_ends(old, new)
    if by_lines:
        start = old.rfind("\n", 0, start) + 1
        end = max(end - len(old[len(old) - end :].partition("\n")[0]), 0)
    return old[start : len(old) - end], new[start : len(new) - end]


def _joined(lines: Counter[str]) -> str:
    return "".join(f"{line}\n" for line in lines.elements())
