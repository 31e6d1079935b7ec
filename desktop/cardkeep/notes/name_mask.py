"""Masking the names of files and folders that hold a secret, and finding them again."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import TypeVar, cast

from cardkeep.notes.names import composed
from cardkeep.notes.secrets import MASK, find_secrets, masked

T = TypeVar("T")

Spans = list[tuple[int, int]]
_EXTENSION = re.compile(r"\.(?:md|canvas|base|png|jpe?g|gif|webp|svg|pdf|txt)\Z", re.I)
_UNMISTAKABLE = 12


def names_in(path: str) -> list[str]:
    """The names of a path's folders, and its file's name without a usual extension."""
    return _EXTENSION.sub("", path).split("/")


def secret_names(names: Iterable[str]) -> dict[str, Spans]:
    """The names that hold a secret, each with the spans of its secrets."""
    # One scan of all the names is far quicker than one of each.
    text = "".join(f"{name}\n\0\n" for name in names)
    found: dict[str, Spans] = {}
    for secret in find_secrets(text):
        start = text.rfind("\n", 0, secret.start) + 1
        name = text[start : text.index("\n", secret.start)]
        found.setdefault(name, []).append((secret.start - start, secret.end - start))
    return found


class NameMask:
    """Replaces known names with their masked spelling, wherever they stand, and back.

    Names that look alike once masked end in a tag, which `salt` keeps from betraying the secret.
    """

    def __init__(self, names: Mapping[str, Spans] | None = None, salt: str = "") -> None:
        names = names or {}
        plain = {name: masked(name, spans) for name, spans in names.items()}
        alike = Counter(plain.values())
        self._real: dict[str, str] = {}
        shown_for: dict[str, str] = {}
        for name, shown in plain.items():
            digest = blake2b(f"{salt}{name}".encode(errors="surrogatepass"), digest_size=3)
            tagged = f"{shown}~{digest.hexdigest()}"
            shown = tagged if alike[shown] > 1 else shown
            self._real[shown] = self._real[tagged] = name
            # A short value, such as a PIN, would also match dates and counts.
            values = (name[start:end] for start, end in names[name] if end - start >= _UNMISTAKABLE)
            shown_for |= dict.fromkeys(values, MASK)
            shown_for[name] = shown_for[composed(name)] = shown
        self._shown = {text.lower(): shown for text, shown in shown_for.items()}
        longest_first = sorted(shown_for, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)), re.I) if names else None

    def hide(self, data: T) -> T:
        """A text, or JSON data of any shape, with the names masked."""
        return cast(T, self._hidden(data, self._pattern)) if self._pattern else data

    def restore(self, path: str) -> str:
        """A path, a title, a hit or a link with the real name for each masked one."""
        shown = "|".join(map(re.escape, sorted(self._real, key=len, reverse=True)))
        whole_name = rf"(?<![^/\[(\s])(?:{shown})(?![^/.#|\])])"
        return re.sub(whole_name, lambda name: self._real[name[0]], path) if shown else path

    def _hidden(self, data: object, pattern: re.Pattern[str]) -> object:
        if isinstance(data, str):
            return pattern.sub(lambda match: self._shown.get(match[0].lower(), MASK), data)
        if isinstance(data, dict):
            return {self._hidden(k, pattern): self._hidden(v, pattern) for k, v in data.items()}
        if isinstance(data, list | tuple):
            return [self._hidden(item, pattern) for item in data]
        return data
