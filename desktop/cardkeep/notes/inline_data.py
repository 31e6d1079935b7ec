"""Data inside a note, such as a base64 picture or a drawing, which is of no use to a reader.

Agents and the index get a short placeholder for each piece, and an edit puts the data back.
"""

import re
from collections.abc import Iterator

from cardkeep.notes.appending import add_block, writable_end
from cardkeep.notes.text import line_start, spliced, version_of
from cardkeep.system.patterns import lazy_pattern

PLACEHOLDER = lazy_pattern(r"⟦data [0-9a-f]{8}⟧")
_PATTERNS = {
    ";base64,": lazy_pattern(r";base64,([A-Za-z0-9+/]{200,}+(?>\n[A-Za-z0-9+/]{60,}+)*+=*+)"),
    "```compressed-json": lazy_pattern(r"```compressed-json\n((?:[^`\n]*+\n)*?[^`\n]++)\n++```"),
    "# Drawing\n```json": lazy_pattern(r"# Drawing\n```json\n((?:.*+\n)*?.++)\n```"),
    "START_OF_TLDRAW_DATA": lazy_pattern(r"START_OF_TLDRAW_DATA.*+\n((?:.*+\n)*?.++)\n!!!_END_OF"),
}
_HOLDER = lazy_pattern(
    rf"!?\[[^\[\]\n]*+\]\([^()\s⟦]*+{PLACEHOLDER.pattern}[^()\n]*+\)|<\w[^<>⟦]*+{PLACEHOLDER.pattern}[^<>]*+>"
)


def without_data(text: str, *, keep_lines: bool = False) -> str:
    """LF text with a placeholder for each piece of data; with `keep_lines`, only its line ends."""
    splices = [
        (start, end, "\n" * text.count("\n", start, end) if keep_lines else _name(text[start:end]))
        for start, end in _spans(text)
    ]
    return spliced(text, splices) if splices else text


def with_data(text: str, source: str) -> str:
    """The text with the data of `source` back in place of the placeholders."""
    if "⟦data " not in text:
        return text
    data = {_name(source[start:end]): source[start:end] for start, end in _spans(source)}
    return PLACEHOLDER.sub(lambda name: data.get(name[0], name[0]), text)


def with_lost_data(new: str, old: str) -> str:
    """`new` with the pictures and plugin data of `old` that it lacks. Both have placeholders."""
    end = writable_end(old)
    closing = old[end:].strip()
    if "```" in closing and writable_end(new) == len(new.rstrip()):
        new = f"{new.rstrip()}\n\n{closing}"
    for name in PLACEHOLDER.finditer(old):
        if name[0] not in new:
            new = add_block(new, _holder(old, name))
    return new


def _holder(text: str, name: re.Match[str]) -> str:
    """The image, element, code block or line that holds a placeholder."""
    start = line_start(text, name.start())
    for holder in _HOLDER.finditer(text, start):
        if holder.start() < name.start() < holder.end():
            return holder[0]
    if start == name.start() and (closing := text.find("```", name.end())) >= 0:
        return text[line_start(text, start - 1) : closing + len("```")]
    return text[start:].partition("\n")[0]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    patterns = (pattern for sign, pattern in _PATTERNS.items() if sign in text)
    reached = 0
    for start, end in sorted(found.span(1) for each in patterns for found in each.finditer(text)):
        if start >= reached and not PLACEHOLDER.fullmatch(text, start, end):
            yield start, (reached := end)


def _name(data: str) -> str:
    return f"⟦data {version_of(data.encode(errors='replace'))[:8]}⟧"
