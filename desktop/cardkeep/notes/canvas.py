"""The links in an Obsidian canvas, which is a file of JSON."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from cardkeep.notes.links import Mention, mentions, retarget
from cardkeep.notes.names import composed, without_md
from cardkeep.notes.text import spliced

_FIELD = re.compile(r'(?<!\\)"(file|text|background)"\s*+:\s*+("(?>[^"\\]++|\\.)*+")')


def is_canvas(path: str) -> bool:
    return path.lower().endswith(".canvas")


def canvas_targets(source: str) -> list[str]:
    """The files that a canvas shows, and the targets of the links in its text cards."""
    targets = []
    for _, is_text, value in _fields(source):
        if is_text:
            targets += [mention.target for mention in mentions(value)]
        elif value:
            targets.append(composed(without_md(value)))
    return list(dict.fromkeys(targets))


def repaired_canvas(
    source: str, old: str, new: str, new_target: Callable[[Mention], str | None]
) -> str:
    """The canvas after the file `old` has become `new`. Nothing else about it changes."""
    splices = []
    for span, is_text, value in _fields(source):
        if is_text:
            repaired = retarget(value, new_target)
        else:
            repaired = new if composed(value) == composed(old) else value
        if repaired != value:
            splices.append((*span, json.dumps(repaired, ensure_ascii=False)))
    return spliced(source, splices)


def _fields(source: str) -> Iterator[tuple[tuple[int, int], bool, str]]:
    """Each string that can name a file: its span, whether it is Markdown, and its value."""
    for field in _FIELD.finditer(source):
        with suppress(ValueError):
            value = json.loads(field[2])
            value.encode()  # Half of a surrogate pair is no name.
            yield field.span(2), field[1] == "text", value
