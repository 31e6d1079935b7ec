"""What seems to be a secret in a file of any kind, or in its name."""

import codecs
import os
import re
import threading
import time
from collections.abc import Iterator

from cardkeep.limits import KIB, MAX_NOTE_BYTES, MIB
from cardkeep.notes.masking import text_to_scan
from cardkeep.notes.name_mask import NameMask, names_in, secret_names
from cardkeep.notes.names import has_md
from cardkeep.notes.note import parse_note
from cardkeep.notes.secret_shapes import shaped_secrets
from cardkeep.notes.secret_values import is_random
from cardkeep.notes.secrets import find_secrets
from cardkeep.notes.text import to_lf, version_of
from cardkeep.sync.git.failures import stopped

Findings = dict[str, str]
"""Each value that seems to be a secret, with its kind."""

_PIECE, _OVERLAP = MIB, 16 * KIB
_LONGEST_SECONDS = 15.0
"""Of processor time for one file. One that needs more is a finding in itself."""
_SAMPLE = 8 * KIB
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# Turns each printable byte into "a", so that a plain search finds the texts in a binary file.
_PRINTABLE = bytes(ord("a" if 32 <= code < 127 else " ") for code in range(256))
_LONG_RUN = b"a" * 16

_JSON = re.compile(r"\.(?:json[l5c]?|canvas|excalidraw|ipynb)\Z", re.I)
_ESCAPE = re.compile(r'\\(?:u([0-9a-fA-F]{4})|([nrt"/\\]))')
_ESCAPED = {"n": "\n", "r": "", "t": "\t"}
_PLUGIN_CODE = re.compile(r"(?:\A|/)\.[^/]+/(?:plugins|themes)/[^/]+/(?:main\.js|[^/]+\.css)\Z")
_ENV = re.compile(r"(?:\A|/)(?:[^/]*\.env|\.envrc|\.env\.(?!example|sample|template)[^/]+)\Z")
_ENV_VALUE = re.compile(r"""^(?:export )?\w+ ?= ?["']?([^\s"']+)""", re.M)
_KEY_FILE = re.compile(r"(?:\.(?:p12|pfx|jks|keystore|ppk)|(?:\A|/)[._](?:netrc|pgpass))\Z", re.I)
_KEY_STARTS = (b"\0GITCRYPTKEY", b"PuTTY-User-Key-File-")
_DER_KEY = re.compile(rb"\x30(?:[\x20-\x7f]|\x81.|\x82..)\x02\x01[\x00\x01][\x02\x04\x30]", re.S)


def findings_in(path: str, data: bytes, stop: threading.Event | None = None) -> Findings:
    """A file's findings. `stop` ends a long scan with `Stopped`."""
    found = findings_in_name(path)
    if data.startswith(_KEY_STARTS) or _DER_KEY.match(data) or (data and _KEY_FILE.search(path)):
        return found | {version_of(data): "key file"}
    text = _text_of(path, data)
    # A program names passwords all the time, so only a token's own form counts there.
    scan = _tokens if _PLUGIN_CODE.search(path) else _secrets
    deadline = time.thread_time() + _LONGEST_SECONDS
    for number, piece in enumerate(_pieces(text)):
        if stop and stop.is_set():
            raise stopped()
        if number and time.thread_time() > deadline:
            # Without what was found so far, which would differ from one scan to the next.
            return {version_of(data): "too long to be checked"}
        found = scan(piece) | found
    if _ENV.search(path):
        values = filter(is_random, _ENV_VALUE.findall(text))
        found = dict.fromkeys(values, "key or token") | found
    return found


def findings_in_name(path: str) -> Findings:
    found = (_secrets(name).items() for name in names_in(path))
    return {value: f"{kind} in its name" for each in found for value, kind in each}


def masked_path(path: str) -> str:
    """A path as valid Unicode, without the secrets in its names."""
    shown = os.fsencode(path).decode(errors="replace")
    return NameMask(secret_names(names_in(shown))).hide(shown)


def described(findings: Findings, data: bytes, most: int = 5) -> str:
    """The kinds of the findings and the lines that they stand on, without their values."""
    places = []
    for value, kind in list(findings.items())[:most]:
        start = data.find(value.partition("\n")[0].encode(errors="replace"))
        line = data.count(b"\n", 0, start) + 1 if start >= 0 and not _is_binary(data) else 0
        places.append(f"{kind} on line {line}" if line and not kind.endswith("name") else kind)
    more = [f"{len(findings) - most} more"] if len(findings) > most else []
    return "; ".join([*dict.fromkeys(places), *more])


def _secrets(text: str) -> Findings:
    return {text[found.start : found.end]: found.kind for found in find_secrets(text)}


def _tokens(text: str) -> Findings:
    text = text.encode("ascii", "replace").decode()
    shaped = shaped_secrets(text, text.lower())
    return {text[start:end]: kind for kind, start, end in shaped if "password" not in kind}


def _text_of(path: str, data: bytes) -> str:
    text = to_lf(_decoded(data))
    if has_md(path) and len(data) <= MAX_NOTE_BYTES:
        note = parse_note(text.encode(errors="replace"), path)
        return f"# {note.title}\n{text}" if note.problem else text_to_scan(note)
    return _ESCAPE.sub(_unescaped, text) if _JSON.search(path) else text


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else _ESCAPED.get(escape[2], escape[2])


def _decoded(data: bytes) -> str:
    """The text in whichever encoding fits, or the readable parts of a binary file."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if _is_binary(data):
        even, odd = (data[start:_SAMPLE:2].count(0) for start in (0, 1))
        if max(even, odd) > max(20 * min(even, odd), len(data[:_SAMPLE]) // 16):
            wide = data.decode("utf-16-le" if odd > even else "utf-16-be", "replace")
            return "\n".join([wide, *_readable_parts(data)])
        return "\n".join(_readable_parts(data))
    try:
        return data.decode()
    except UnicodeDecodeError:
        try:
            return data.decode("gb18030")
        except UnicodeDecodeError:
            return data.decode(errors="replace")


def _is_binary(data: bytes) -> bool:
    return b"\0" in data[:_SAMPLE]


def _readable_parts(data: bytes) -> Iterator[str]:
    runs, end = data.translate(_PRINTABLE) + b" ", 0
    while (start := runs.find(_LONG_RUN, end)) >= 0:
        end = runs.find(b" ", start)
        yield data[start:end].decode()


def _pieces(text: str) -> Iterator[str]:
    """Overlapping parts of a text. They end at line ends, unless a line is very long."""
    start = 0
    while len(text) - start > _PIECE:
        limit = start + _PIECE
        end = text.rfind("\n", limit - _OVERLAP, limit) + 1 or limit
        yield text[start:end]
        start = text.rfind("\n", end - 2 * _OVERLAP, end - _OVERLAP) + 1 or end - _OVERLAP
    yield text[start:]
