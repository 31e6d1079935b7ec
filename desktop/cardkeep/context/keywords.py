"""Which notes' keywords a text holds, at a cost that does not grow with the number of notes."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import pairwise

from cardkeep.search.tokens import UNSPACED, stem
from cardkeep.system.patterns import lazy_pattern

# An atom is a whole word, one sign, or one character of a script without spaces. So `go` is not
# in `algorithm`, 字体 is in 换个字体, and `pour-over` is `pour over`.
_ATOM = lazy_pattern(
    rf"(?:[^\W{UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])++(?:(?<=[a-z])(?:\+\+|#(?!\w)))?"
    r"|[^\s\-\u00ad\u200b-\u2015\ufe0f]"
)
_MOST_ATOMS = 64
_FEW = 8
_SHORTEST_SINGULAR = 2
WATCHED_CHARACTERS = 100_000

Matches = dict[str, Collection[str]]
"""The keywords in a text, each with the paths of its notes."""


def atoms_of(text: str) -> list[str]:
    """Split a text into atoms. Of a very long one, such as a pasted log, only the ends count."""
    if len(text) > WATCHED_CHARACTERS:
        half = WATCHED_CHARACTERS // 2
        text = f"{text[:half]}\0{text[-half:]}"
    return _ATOM.findall(unicodedata.normalize("NFKC", text).casefold().replace("’", "'"))


@lru_cache(maxsize=4096)
def _key(keyword: str) -> str:
    """A keyword's atoms, joined. Empty for one that would match any text, such as a full stop."""
    atoms = atoms_of(keyword)
    signs_only = all(unicodedata.category(atom[0])[0] == "P" for atom in atoms)
    return "" if signs_only or len(atoms) > _MOST_ATOMS else " ".join(atoms)


def spelling(key: str) -> str:
    """A keyword as it is matched, for a person to read."""
    return re.sub(rf"(?<=[{UNSPACED}\W]) | (?=[{UNSPACED}\W])", "", key)


class Keywords:
    """A lookup table from keywords to the paths of the notes that have them."""

    def __init__(self) -> None:
        # Most keywords have a note or two, and a set is four times the size of such a tuple.
        self._paths: dict[str, tuple[str, ...] | set[str]] = {}
        self._lengths: dict[str, tuple[int, ...]] = {}
        """For the first two atoms of a keyword, how many it may have in all."""
        self._waiting: dict[str, Iterable[str]] = {}
        """The notes that are filed at the next look-up, which many agents never make."""

    def add(self, path: str, keywords: Iterable[str]) -> None:
        self._waiting[path] = keywords

    def _file(self, path: str, keywords: Iterable[str]) -> None:
        for key in set(map(_key, keywords)) - {""}:
            paths = self._paths.get(key, ())
            if isinstance(paths, set):
                paths.add(path)
                continue
            self._paths[key] = (*paths, path) if len(paths) < _FEW else {*paths, path}
            if not paths and len(atoms := key.split(" ")) > 1:
                start = " ".join(atoms[:2])
                self._lengths[start] = tuple({*self._lengths.get(start, ()), len(atoms)})

    def remove(self, path: str, keywords: Iterable[str]) -> None:
        if self._waiting.pop(path, None) is not None:
            return
        for key in set(map(_key, keywords)) - {""}:
            paths = self._paths[key]
            if isinstance(paths, set):
                paths.discard(path)
            else:
                paths = self._paths[key] = tuple(other for other in paths if other != path)
            if not paths:
                del self._paths[key]

    def found_in(self, atoms: list[str]) -> Matches:
        """Each keyword among the atoms, also as an English plural, with the paths of its notes."""
        waiting, self._waiting = self._waiting, {}
        for path, keywords in waiting.items():
            self._file(path, keywords)
        if not self._paths:
            return {}
        keys = set(atoms)
        for position, lengths in enumerate(map(self._lengths.get, map(" ".join, pairwise(atoms)))):
            if lengths:
                keys.update(" ".join(atoms[position : position + length]) for length in lengths)
        for key in [key for key in keys if key[-1] == "s" and len(key) > _SHORTEST_SINGULAR]:
            singulars = (key[:-1], key[:-2], f"{key[:-3]}y")
            keys.update(each for each in singulars if stem(each) == stem(key))
        return {key: self._paths[key] for key in self._paths.keys() & keys}
