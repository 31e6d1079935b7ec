"""File names for titles, and the form in which names are compared."""

import re
import unicodedata
from typing import Literal

from cardkeep.system.patterns import lazy_pattern

MAX_STEM_BYTES = 150
FALLBACK_STEM = "card"

_FORBIDDEN = str.maketrans('\\/:*?"<>|', "＼／：＊？＂＜＞｜")
# Full-width twins, not removal, so that "C#" and "C" stay two names.
_LINK_SYNTAX = str.maketrans("#^[]`", "＃＾［］｀")
_INVISIBLE = lazy_pattern(
    "[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_MARK_RUN = lazy_pattern(r"([^\w\s\x00-\x7f]{32})")
_RESERVED = lazy_pattern(
    r"(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))", re.I
)
_INSTRUCTION_FILE = lazy_pattern(
    r"(?:(?:claude|agents?|gemini|qwen|iflow|codebuddy|crush|warp)(?:\.local|\.override)?"
    r"|skill|copilot-instructions|.+\.instructions)\.md"
)
_CONFLICT_MARK = lazy_pattern(
    r"\.sync-conflict-\d{8}-\d{6}(?:-[A-Z0-9]{7})?"  # Syncthing
    r"|_conflict-\d{8}-\d{6}"  # ownCloud and early Nextcloud
    # Obsidian Sync, Dropbox and Nextcloud. The words are followed by a date or by nothing.
    r"| ?[(（](?:[^()（）]|\([^()]*\)){0,80}?"
    r"(?:conflicted copy|冲突的?副本|衝突的?[副複]本)"
    r"(?:(?:[^()（）]|\([^()]*\)){0,80}?\d{4}-?\d\d-?\d\d(?:[^()（）]|\(\d+\)){0,30})?[)）]",
    re.I,
)


def fold(name: str) -> str:
    """The key under which case and Unicode twins of a name are equal."""
    if name.isascii():
        return name.lower()
    return composed(_normalized("NFD", name).casefold()).replace("\xa0", " ")


def composed(text: str) -> str:
    """The text in Unicode's composed form, NFC."""
    return text if text.isascii() else _normalized("NFC", text)


def file_stem(title: str) -> str:
    """A file name for the title that `[[...]]` can reach and every system accepts."""
    name = _INVISIBLE.sub("", " ".join(title.split()))
    name = name.translate(_FORBIDDEN).translate(_LINK_SYNTAX).replace("%%", "％％")
    name = _cut(composed(" ".join(name.split())).lstrip(". ")).rstrip(". ")
    while mark := _CONFLICT_MARK.search(name):
        defused = " ".join(re.split(r"[-._()（） ]+", mark[0])).rstrip()
        name = (name[: mark.start()] + defused + name[mark.end() :]).strip(". ")
    if reserved := _RESERVED.match(name):
        name = f"{reserved[0]}_{name[reserved.end() :]}"
    name = _cut(name).rstrip(". ")
    # A link to "README.md" would lead to the note "README".
    return re.sub(r"(?i)\.(md)$", r"-\1", name) or FALLBACK_STEM


def slug(title: str) -> str:
    """The hyphenated name that older cards have, and that kind folders get."""
    name = re.sub(r"[-#^\[\]\s_]+", "-", title.strip().translate(_FORBIDDEN))
    return _cut(_INVISIBLE.sub("", name).strip("-")).rstrip("-") or FALLBACK_STEM


def stem_of(path: str) -> str:
    """The file's name without folders or `.md`, composed."""
    return composed(without_md(path.rpartition("/")[2]))


def top_folder(path: str) -> str:
    """The first folder of a path; "" for a file in the root."""
    return path.partition("/")[0] if "/" in path else ""


def aliases_for(titles: list[str], path: str) -> list[str]:
    """The distinct titles that can stand in a link, except the one that is the file's name."""
    usable = (title for title in dict.fromkeys(titles) if not set(title) & set("|#[]"))
    return [title for title in usable if composed(title) != stem_of(path)]


def has_md(name: str) -> bool:
    return name[-3:].lower() == ".md"


def with_md(name: str) -> str:
    return name if has_md(name) else f"{name}.md"


def without_md(name: str) -> str:
    """A file's path as a link writes it."""
    return name[:-3] if has_md(name) else name


def in_credentials(path: str) -> bool:
    """Whether a folder on the way to this file makes it a credential, whatever it holds."""
    return "credentials" in fold(path).split("/")[:-1]


def is_instruction_file(path: str) -> bool:
    """Whether an agent's program would take this file for its orders, on a disk of any kind."""
    return bool(_INSTRUCTION_FILE.fullmatch(fold(path.rpartition("/")[2])))


def original_of(path: str) -> str | None:
    """The path that a sync tool's conflict copy stands beside, or None for any other file."""
    folder, slash, name = path.rpartition("/")
    lowered = name.lower()
    if "conflict" not in lowered and "突" not in lowered:
        return None
    original = _CONFLICT_MARK.sub("", name)
    return folder + slash + original if original != name and without_md(original) else None


def _normalized(form: Literal["NFC", "NFD"], text: str) -> str:
    if len(text) <= MAX_STEM_BYTES:
        return unicodedata.normalize(form, text)
    # Python sorts a run of combining marks in quadratic time, so a freak run is done in pieces.
    return "".join(unicodedata.normalize(form, piece) for piece in _MARK_RUN.split(text))


def _cut(name: str) -> str:
    return name.encode()[:MAX_STEM_BYTES].decode(errors="ignore")
