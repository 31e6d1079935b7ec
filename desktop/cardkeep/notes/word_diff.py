"""The difference between two texts as a person reads it: the changed words, and a few around."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal

from cardkeep.notes.merge import diff

Span = tuple[Literal["same", "removed", "added"], str]

_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff"
_TOKEN = re.compile(rf"[^\W{_UNSPACED}]+|.", re.S)
_MOST_TOKENS = 1500
_LEAST_SHARED = 0.4
_AROUND = 60
"""How many unchanged characters stay on each side of a change."""


def word_diff(before: str, after: str) -> list[Span]:
    """The lines that differ. A line break parts one place from the next."""
    spans: list[Span] = []
    for differs, run in groupby(diff(before, after), lambda line: line[0] in ("removed", "added")):
        lines = list(run)
        old, new = (
            "\n".join(text for mark, text in lines if mark == side and text.strip())
            for side in ("removed", "added")
        )
        if differs and old != new:
            spans += [("same", "\n")] if spans else []
            spans += [(mark, text) for mark, text in _compared(old, new) if text]
    return spans


def _compared(old: str, new: str) -> Iterator[Span]:
    start, old_words, new_words, end = _trimmed(_TOKEN.findall(old), _TOKEN.findall(new))
    pieces = [(True, start, start), *_pieces(old_words, new_words), (True, end, end)]
    shared = sum(len(text) for is_same, text, _ in pieces if is_same)
    if shared <= _LEAST_SHARED * min(len(old), len(new)):  # It was written anew, not edited.
        yield from (("removed", old), ("same", "\n" if old and new else ""), ("added", new))
        return
    for number, (is_same, removed, added) in enumerate(pieces):
        if is_same:
            yield "same", _shortened(removed, head=number > 0, tail=number < len(pieces) - 1)
        else:
            yield from (("removed", removed), ("added", added))


def _trimmed(old: list[str], new: list[str]) -> tuple[str, list[str], list[str], str]:
    """What both start with, the rest of each, and what both end with."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    old_end, new_end = len(old) - tail, len(new) - tail
    return "".join(old[:head]), old[head:old_end], new[head:new_end], "".join(old[old_end:])


def _pieces(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    """Runs that are the same or not. One shared character between two changes joins them."""
    if len(old) + len(new) > _MOST_TOKENS:
        yield False, "".join(old), "".join(new)
        return
    codes = SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes()
    runs = [(tag == "equal", "".join(old[a:b]), "".join(new[c:d])) for tag, a, b, c, d in codes]
    for is_same, group in groupby(runs, lambda run: run[0] and len(run[1]) > 1):
        _, removed, added = zip(*group, strict=True)
        yield is_same, "".join(removed), "".join(added)


def _shortened(text: str, *, head: bool, tail: bool) -> str:
    """Unchanged text, cut to its start if a change comes before it and its end if one follows."""
    if len(text) <= _AROUND * (head + tail) + 20:
        return text
    start = re.sub(r" \w{0,15}$", " ", text[:_AROUND]) if head else ""
    end = re.sub(r"^\w{0,15} ", " ", text[-_AROUND:]) if tail else ""
    return f"{start}…{end}"
