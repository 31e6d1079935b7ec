"""What all readers do with the values in a transcript: JSON, texts, times and keys."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec
from msgspec import Raw
from msgspec.json import Decoder

T = TypeVar("T")

NOTHING = Raw(b"null")
"""The default of a field that is only decoded on demand."""

_ANY = Decoder()
_BOM = b"\xef\xbb\xbf"
_HIGH, _LOW = rb"\\u[dD][89abAB]\w\w", rb"\\u[dD][c-fC-F]\w\w"
_LONE_SURROGATE = re.compile(rb"%s(?!%s)|%s(?<!%s%s)" % (_HIGH, _LOW, _LOW, _HIGH, _LOW))
_LAST_TIME = 32_503_680_000  # The year 3000, beyond which Windows can give no date.
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")


def decode(decoder: Decoder[T], data: bytes | Raw) -> T | None:
    """JSON as the decoder's type, or None. What is no Unicode becomes U+FFFD."""
    try:
        return decoder.decode(data)
    except (msgspec.ValidationError, RecursionError):
        return None
    except ValueError:
        mended = bytes(data).removeprefix(_BOM).lstrip(b"\0").decode(errors="replace").encode()
    # Without escaped backslashes, every backslash starts an escape.
    mended = _LONE_SURROGATE.sub("\ufffd".encode(), mended.replace(b"\\\\", b"\\u005c"))
    try:
        return decoder.decode(mended)
    except (ValueError, RecursionError):
        return None


def is_object(data: bytes) -> bool:
    """Whether these bytes are one whole JSON object."""
    return data.rstrip().endswith(b"}") and decode(_OBJECT, data) is not None


class _Object(msgspec.Struct):
    """Any JSON object, of which nothing is kept."""


_OBJECT = Decoder(_Object)


def lazy_arguments(raw: Raw) -> Callable[[], str]:
    """What gives a call's arguments, which a client writes as an object or inside a string."""
    return partial(_arguments, raw)


def lazy_result(raw: Raw) -> Callable[[], str]:
    """What gives the text of a result, which may be a string or blocks of content."""
    return partial(_result, raw)


def constant(text: str) -> Callable[[], str]:
    return lambda: text


def as_json(value: object) -> str:
    try:
        return msgspec.json.encode(value).decode()
    except RecursionError:
        return ""


def _arguments(raw: Raw) -> str:
    value = decode(_ANY, raw)
    return value if isinstance(value, str) else as_json(value or {})


def _result(raw: Raw) -> str:
    texts: list[str] = []
    waiting: list[Any] = [decode(_ANY, raw)]
    while waiting:
        match waiting.pop():
            case None | {"type": "image" | "input_image"} | {"inlineData": _}:
                pass
            case str(text) | {"text": str(text)}:
                texts.append(text)
            case list(blocks) | {"content": list(blocks)}:
                waiting.extend(reversed(blocks))
            case (
                {"functionResponse": {"response": inner}}
                | {"output": inner}
                | {"error": inner}
                | {"message": inner}
            ):
                waiting.append(inner)
            case other:
                texts.append(as_json(other))
    return "\n".join(texts)


def without_elements(text: str, *names: str) -> str:
    """A text without the elements, such as `<name>…</name>`, that a client has put into it."""
    for name in names:
        opening, closing = f"<{name}>", f"</{name}>"
        kept, at = [], 0
        while (start := text.find(opening, at)) >= 0 and (end := text.find(closing, start)) >= 0:
            kept.append(text[at:start])
            at = end + len(closing)
        text = "".join(kept) + text[at:]
    return text.strip()


def paragraphs(texts: list[str]) -> str:
    """The blocks of one message as one text."""
    return "\n\n".join(filter(None, map(str.strip, texts)))


def seconds(time: str | float | None) -> float:
    """An ISO time or a number of milliseconds as seconds since 1970, or 0 if it is neither."""
    try:
        if isinstance(time, str):
            moment = datetime.fromisoformat(time)
            found = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        else:
            found = (time or 0) / 1000
    except (ValueError, OverflowError):
        return 0.0
    return found if 0 < found < _LAST_TIME else 0.0


def is_uuid(name: str) -> bool:
    """Whether an id can be trusted to occur in no other conversation, except as a copy."""
    return _UUID.fullmatch(name) is not None


def digest(*parts: object) -> str:
    data = "\0".join(map(str, parts)).encode(errors="surrogatepass")
    return blake2b(data, digest_size=12).hexdigest()


def valid_name(name: str) -> str:
    """A file's name as valid Unicode."""
    return name.encode(errors="replace").decode()
