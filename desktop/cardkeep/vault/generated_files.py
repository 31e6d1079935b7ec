"""The files that the indexed layout generates, and is told by. The stdio proxy imports this."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable

from cardkeep.limits import MIB
from cardkeep.notes.names import fold

INDEX, KB, MEMORY, CHANGELOG = GENERATED = ("INDEX.md", "KB.md", "MEMORY.md", "CHANGELOG.md")
COVERAGE_START, COVERAGE_END = "<!-- coverage:start -->", "<!-- coverage:end -->"
GENERATED_MARK = "生成，勿手改。"
CHANGELOG_HEAD = "# 变更日志"
LARGEST_GENERATED = 256 * MIB
HEAD_BYTES = 200
"""How much of INDEX.md, KB.md or CHANGELOG.md tells whether it is generated."""
GENERATED_KEYS = frozenset(map(fold, GENERATED))
_GENERATED_HEAD = re.compile(
    rf"# (?:全库|知识库)索引\s+> \d+ 篇 · [\d-]+ {GENERATED_MARK}".encode()
)


def is_generated_index(data: bytes) -> bool:
    """False for an INDEX.md or KB.md that a person wrote."""
    return _GENERATED_HEAD.match(data[:HEAD_BYTES].removeprefix(BOM_UTF8)) is not None


def marks_indexed(path: str, data: bytes) -> bool:
    """Whether a file with this content makes `auto` choose the indexed layout."""
    if fold(path) == fold(INDEX):
        return is_generated_index(data)
    if fold(path) != fold(MEMORY):
        return False
    lines = [line.strip() for line in data.removeprefix(BOM_UTF8).splitlines()]
    return COVERAGE_START.encode() in lines and COVERAGE_END.encode() in lines


def is_indexed(setting: str, read: Callable[[str], bytes]) -> bool:
    """Whether a vault has the indexed layout, by its `layout` setting and its files."""
    if setting != "auto":
        return setting == "indexed"
    return any(marks_indexed(path, read(path)) for path in (MEMORY, INDEX))
