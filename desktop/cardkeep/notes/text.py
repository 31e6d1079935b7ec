"""Bytes to text and back, keeping a file's encoding and line ends."""

import hashlib
from collections.abc import Iterable
from typing import AnyStr

import webencodings

from cardkeep.system.patterns import lazy_pattern

Splice = tuple[int, int, str]
"""A start, an end, and the text that replaces what lies between."""

_LINE_END = lazy_pattern(r"\r\n?|\n")
_LEADING_BLANK_LINES = lazy_pattern(r"(?>[^\S\n]*+\n)*+")
# Aligning lines is quadratic, so a long run of them is aligned a window at a time.
_WINDOW = 4096
_ASCII = bytes(range(128))


def decode(data: bytes) -> str:
    """UTF-8, or what a byte-order mark says. Raises UnicodeDecodeError."""
    text: str = webencodings.decode(data, webencodings.UTF8, errors="strict")[0]
    return text


def encode_like(data: bytes, text: str) -> bytes:
    """`text` with the encoding and any byte-order mark of the readable file `data`."""
    old, encoding = webencodings.decode(data, webencodings.UTF8, errors="strict")
    mark_length = len(data) - len(old.encode(encoding.codec_info.name))
    return data[:mark_length] + text.encode(encoding.codec_info.name)


def version_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def to_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def trimmed_span(text: str, start: int = 0, end: int | None = None) -> tuple[int, int]:
    """A span of LF text less its leading blank lines and trailing whitespace."""
    part = text[start:end]
    blank = _LEADING_BLANK_LINES.match(part)
    skipped = blank.end() if blank else 0
    return start + skipped, start + max(skipped, len(part.rstrip()))


def as_body(text: str) -> str:
    """Text in the form of a note's body. The first line keeps its indent."""
    text = to_lf(text)
    start, end = trimmed_span(text)
    return text[start:end]


def line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def start_of_line(text: str, number: int) -> int:
    """Where the line with this number starts, counted from 0; or else the last line."""
    return len(text) - len(text.split("\n", max(number, 0))[-1])


def common_ends(old: AnyStr, new: AnyStr) -> tuple[int, int]:
    """How many characters two texts share at their start, and then at their end."""
    from rapidfuzz import distance

    start = distance.Prefix.similarity(old, new)
    return start, min(distance.Postfix.similarity(old, new), len(old) - start, len(new) - start)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Apply replacements that do not overlap."""
    parts: list[str] = []
    position = 0
    for start, end, new in sorted(splices):
        parts += (text[position:start], new)
        position = end
    return "".join(parts) + text[position:]


def with_line_ends_of(old: str, new: str) -> str:
    """LF text `new`, its lines ending as they did in `old`; added ones as most of `old`'s do."""
    if "\r" not in old:
        return new
    crlf = old.count("\r\n")
    counts = {"\r\n": crlf, "\n": old.count("\n") - crlf, "\r": old.count("\r") - crlf}
    usual = max(counts, key=counts.__getitem__)
    if counts[usual] == sum(counts.values()):
        return new.replace("\n", usual)
    old_ends = _LINE_END.findall(old)
    *lines, last = new.split("\n")
    ends = [usual] * len(lines)
    for old_index, index in _same_lines(to_lf(old).split("\n")[:-1], lines):
        ends[index] = old_ends[old_index]
    for index in range(1, len(lines)):
        if not lines[index] and ends[index - 1] + ends[index] == "\r\n":
            ends[index] = "\r"  # The two would read as one line end.
    return "".join(map(str.__add__, lines, ends)) + last


def _same_lines(old: list[str], new: list[str]) -> Iterable[tuple[int, int]]:
    """Pairs of indexes: each old line and the line that it became, edited or not."""
    from rapidfuzz import distance

    i = j = 0
    old_end, new_end = len(old), len(new)
    while i < old_end and j < new_end and old[i] == new[j]:
        yield i, j
        i, j = i + 1, j + 1
    while i < old_end and j < new_end and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
        yield old_end, new_end
    while i < old_end and j < new_end:
        before, after = old[i : min(i + _WINDOW, old_end)], new[j : min(j + _WINDOW, new_end)]
        next_i, next_j = i + len(before), j + len(after)
        for tag, i1, i2, j1, j2 in distance.Levenshtein.opcodes(before, after).as_list():
            yield from zip(range(i + i1, i + i2), range(j + j1, j + j2), strict=False)
            if tag == "equal" and i2 + j2 >= _WINDOW:
                next_i, next_j = i + i2, j + j2  # Go on from where the two last agreed.
        i, j = next_i, next_j


def beyond_ascii(text: str) -> str:
    """The text without its ASCII characters."""
    if text.isascii():
        return ""
    data = text.encode(errors="surrogatepass").translate(None, _ASCII)
    return data.decode(errors="surrogatepass")
