"""Values written as YAML that any loader reads back as the same text."""

import re
from decimal import Decimal
from typing import Any

from cardkeep.notes.links import Relation
from cardkeep.notes.values import as_day
from cardkeep.system.patterns import lazy_pattern

_BARE = lazy_pattern(r"[^\W_](?>[\w \u3000\-./()（）·：、]|:(?![ \u3000]))*+(?<![ \u3000:])")
# What YAML 1.2 or a strict 1.1 would retype, beyond what PyYAML's resolver knows.
_TYPED = lazy_pattern(
    r"[0-9][0-9_]*+(?:\.[0-9_.]*+)?(?:e-?[0-9]+)?|0[box][0-9a-f_]+|[0-9][0-9:._]*+"
    r"|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}|true|false|null|yes|no|on|off|y|n",
    re.I,
)
_NEEDS_ESCAPE = lazy_pattern("[\x00-\x1f\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]")
_SHORT_ESCAPES = {"\n": "\\n", "\t": "\\t", "\r": "\\r"}
# A title that looks like a day is still a title.
_TEXT_KEYS = ("title", "kind", "source", "summary", "description")


class Bare(str):
    """Text that is written without quotes, so that YAML reads it as a number, a time or a yes."""


BARE_VALUE = lazy_pattern(r"-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false")
TIME = lazy_pattern(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?")


def quoted(text: str, style: str = "") -> str:
    """Text as a scalar: in the quotes that `style` names, else bare where that is safe."""
    if isinstance(text, Bare):
        return text
    if style == '"' or (not style and text.startswith("[[")) or _NEEDS_ESCAPE.search(text):
        text = text.replace("\\", "\\\\").replace('"', '\\"')
        escaped = _NEEDS_ESCAPE.sub(lambda c: _SHORT_ESCAPES.get(c[0], f"\\u{ord(c[0]):04x}"), text)
        return f'"{escaped}"'
    if style != "'" and _BARE.fullmatch(text) and not _TYPED.fullmatch(text):
        from cardkeep.notes.yaml_parser import reads_as_text

        if reads_as_text(text):
            return text
    return "'" + text.replace("'", "''") + "'"


def inline(value: Any, style: str = "") -> str:
    """Any value, on one line."""
    if isinstance(value, str):
        return quoted(value, style)
    if isinstance(value, Relation):
        return inline(_fields(value))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{quoted(k)}: {inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(flow_item, value)) + "]"
    return read_back(value)  # type: ignore[no-any-return]


def flow_item(value: Any) -> str:
    # Bare in square brackets, a Chinese comma would be read as a separator.
    return inline(value, "'" if isinstance(value, str) and "、" in value else "")


def after_colon(
    key: str, value: Any, indent: str = "", style: str = "", *, block: bool = False
) -> str:
    """What follows `key:`, from the space or line break on. `block` gives each item a line."""
    is_list = isinstance(value, list | tuple)
    if (
        is_list
        and value
        and (block or key == "aliases" or not all(isinstance(v, str) for v in value))
    ):
        return "".join(f"\n{indent}  - {inline(item)}" for item in value)
    if isinstance(value, str) and not style and key not in _TEXT_KEYS:
        day = as_day(value)
        if day and (day.isoformat() == value or TIME.fullmatch(value)):
            return f" {value}"
    return f" {inline(value, style)}"


def read_back(value: Any) -> Any:
    """The value as reading gives it: text, or lists and mappings of text."""
    match value:
        case Relation():
            return read_back(_fields(value))
        case dict():
            return {key: read_back(item) for key, item in value.items()}
        case list() | tuple():
            return [read_back(item) for item in value]
        case bool():
            return str(value).lower()
        case float():
            return format(Decimal(repr(value)), "f")  # To YAML 1.1, 1e-05 is not a number.
    return str(value)


def _fields(relation: Relation) -> dict[str, Any]:
    return {
        "target": relation.target,
        "type": relation.type,
        "weight": relation.weight,
        "description": relation.description,
    } | ({"direction": "incoming"} if relation.incoming else {})
