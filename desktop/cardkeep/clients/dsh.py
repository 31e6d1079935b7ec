"""Installing Cardkeep's bridge plugin in DeepSeek Harness (DSH).

It takes a folder of its own, and one row in the patch file that all DSH profiles read.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from cardkeep.notes.text import line_end, line_start

PATCH_FILE = "cordis.patch.yml"
_ROW_ID = "cardkeep"
_TRUE = ("true", "yes", "on")


class _Loader(yaml.SafeLoader):
    """A YAML loader that reads DSH's `!!js` expressions, which only DSH can evaluate, as None."""


_Loader.add_multi_constructor("", lambda loader, tag, node: None)
# PyYAML's own readers of these fail on a bad value with errors that are not YAML errors.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, n: str(n.value))
_Loader.add_constructor("tag:yaml.org,2002:bool", lambda _, n: str(n.value).lower() in _TRUE)


def load_yaml(text: str) -> Any:
    return yaml.load(text, _Loader)


@dataclass(frozen=True)
class PatchRow:
    """The row in DSH's patch file that loads the bridge.

    Bad YAML there stops DSH from starting, so each edit is parsed again and checked.
    """

    path: Path
    module: Path

    def add(self, text: str) -> str:
        ours = {"insert": [{"id": _ROW_ID, "name": str(self.module)}]}
        if list(filter(_is_ours, _rows(text))) == [ours]:
            return text
        text = self.remove(text)
        row, root = json.dumps(ours, ensure_ascii=False), yaml.compose(text, _Loader)
        if isinstance(root, yaml.SequenceNode) and root.flow_style:
            at = root.value[-1].end_mark.index if root.value else root.start_mark.index + 1
            comma = ", " if root.value else ""
            new = text[:at] + comma + row + text[at:]
        else:
            at, indent = len(text), ""
            if isinstance(root, yaml.SequenceNode):
                at, indent = root.end_mark.index, " " * root.start_mark.column
            gap = "\n" if text[:at] and text[at - 1] != "\n" else ""
            new = f"{text[:at]}{gap}{indent}- {row}\n{text[at:]}"
        return _checked(new, [*_rows(text), ours])

    def remove(self, text: str) -> str:
        while found := [n for n, row in enumerate(_rows(text)) if _is_ours(row)]:
            rest = [row for n, row in enumerate(_rows(text)) if n != found[0]]
            text = _checked(_without(text, found[0]), rest)
        return text


def _rows(text: str) -> list[Any]:
    rows = load_yaml(text)
    if not isinstance(rows, list | None):
        raise ValueError("it is not a list of patches")
    return rows or []


def _is_ours(row: Any) -> bool:
    inserted = row.get("insert") if isinstance(row, dict) else None
    only = inserted[0] if isinstance(inserted, list) and len(inserted) == 1 else None
    return isinstance(only, dict) and only.get("id") == _ROW_ID


def _without(text: str, number: int) -> str:
    """The text without the row at index `number`."""
    root: Any = yaml.compose(text, _Loader)
    node = root.value[number]
    start, end = node.start_mark.index, node.end_mark.index
    if root.flow_style:
        if comma := re.match(r"\s*,", text[end:]):
            return text[:start] + text[end + comma.end() :]
        return re.sub(r", ?\Z", "", text[:start]) + text[end:]
    # A block's end lies past the comments that follow it, which are about the next row.
    while not isinstance(node, yaml.ScalarNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    start = line_start(text, text.rindex("-", 0, start))
    left = "[]\n" if len(root.value) == 1 else ""
    return text[:start] + left + text[line_end(text, node.end_mark.index) + 1 :]


def _checked(text: str, meant: list[Any]) -> str:
    if _rows(text) != meant:
        raise ValueError("its list is written in a way that Cardkeep cannot edit")
    return text
