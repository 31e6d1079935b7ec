"""The settings that Obsidian and its plugins keep in a vault. They are only ever read."""

import os
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from cardkeep.errors import CardkeepError, Message, NotFound
from cardkeep.notes.text import decode
from cardkeep.vault.folder import Folder, stamp_of

_APP = ".obsidian/app.json"
_TEMPLATES = ".obsidian/templates.json"
_TEMPLATER = ".obsidian/plugins/templater-obsidian/data.json"
_DAILY = ".obsidian/daily-notes.json"
_TYPES = ".obsidian/types.json"
_DEFAULT_DAY_FORMAT = "YYYY-MM-DD"


@dataclass(frozen=True)
class ObsidianSettings:
    """The settings that decide what a file is: the folders of templates, and the excluded files."""

    template_folders: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    """Each is the start of a path, or a regular expression between slashes."""
    problems: tuple[Message, ...] = ()

    @classmethod
    def of(cls, folder: Folder, earlier: "ObsidianSettings | None" = None) -> "ObsidianSettings":
        """Read them. What a broken file said `earlier` holds, as it may be half written."""
        problems: list[Message] = []
        app = _read(folder, _APP, problems)
        listed = app.get("userIgnoreFilters")
        filters = tuple(filter(None, map(_text, listed if isinstance(listed, list) else ())))
        if problems and earlier:
            filters = earlier.filters
        chosen = _read(folder, _TEMPLATES, problems).get("folder")
        of_templater = _read(folder, _TEMPLATER, problems).get("templates_folder")
        folders = [_path(chosen), _path(of_templater)]
        if problems and earlier:
            folders += earlier.template_folders
        problems += [
            Message.of(
                "Obsidian's excluded files hold {filter}, which cannot be read.", filter=text
            )
            for text in filters
            if not _pattern(text)
        ]
        return cls(tuple(dict.fromkeys(filter(None, folders))), filters, tuple(problems))

    @cached_property
    def excluded(self) -> list[re.Pattern[str]]:
        """A pattern for each filter, except one that would cover the whole vault."""
        patterns = filter(None, map(_pattern, self.filters))
        return [each for each in patterns if not (each.search("a.md") and each.search("0/z.md"))]

    @property
    def excluded_folders(self) -> list[str]:
        """The folders that the filters name outright, whether or not they exist."""
        return [_path(text) for text in self.filters if text[-1] == "/" and text[0] != "/"]


@dataclass(frozen=True)
class DailyNotes:
    """Where daily notes go, how they are named, and what a new one starts with."""

    folder: str
    format: str
    template: str
    problems: list[Message]

    @classmethod
    def of(cls, folder: Folder) -> "DailyNotes":
        problems: list[Message] = []
        values = _read(folder, _DAILY, problems)
        form = _text(values.get("format")) or _DEFAULT_DAY_FORMAT
        return cls(_path(values.get("folder")), form, _path(values.get("template")), problems)


def property_types(folder: Folder) -> dict[str, str]:
    """The type that Obsidian gives each property, by its name in lower case."""
    types = _read(folder, _TYPES, []).get("types")
    return {k.lower(): _text(v) for k, v in types.items()} if isinstance(types, dict) else {}


def settings_stamps(folder: Folder) -> list[int]:
    """Numbers that change with `ObsidianSettings`. The watcher does not look into dot folders."""
    stamps = []
    for path in (_APP, _TEMPLATES, _TEMPLATER):
        try:
            stamps.append(stamp_of(os.stat(f"{folder.root}/{path}")))
        except OSError:
            stamps.append(0)
    return stamps


def _read(folder: Folder, path: str, problems: list[Message]) -> dict[str, Any]:
    # People share one settings folder between vaults through a link.
    place = (folder.root / path).resolve()
    try:
        file = Folder(place.parent).read(place.name, download=True)  # It says what to hide.
        return msgspec.json.decode(decode(file.data), type=dict)
    except NotFound:
        pass
    except (CardkeepError, ValueError, RecursionError):
        problems.append(Message.of("Obsidian's settings in {path} cannot be read.", path=path))
    return {}


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _path(value: object) -> str:
    """A path as Obsidian stores it, as a vault path; "" for the root and for anything outside."""
    path = posixpath.normpath(_text(value).replace("\\", "/").strip("/"))
    return "" if path.split("/")[0] in (".", "..") else path


def _pattern(text: str) -> re.Pattern[str] | None:
    is_expression = len(text) > 2 and text[0] == text[-1] == "/"
    # JavaScript names a group without the P.
    source = re.sub(r"\(\?<(?=\w)", "(?P<", text[1:-1]) if is_expression else f"^{re.escape(text)}"
    try:
        return re.compile(source, re.I)
    except (re.error, OverflowError, RecursionError):
        return None
