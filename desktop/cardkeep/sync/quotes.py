"""The lines of the changelog and the indexes that quote a note which does not go in the clear."""

import re
from collections.abc import Callable, Iterable

from cardkeep.core.open_vault import OpenVault
from cardkeep.notes.names import original_of
from cardkeep.notes.text import version_of
from cardkeep.sync.holds import Held
from cardkeep.sync.rules import COVERAGE, names_credential
from cardkeep.vault.generated_files import CHANGELOG, INDEX, KB, MEMORY, is_generated_index

_LISTED_PATH = re.compile(rb"- [\d :-]*`([^`]+)`")
_START_OF_SECRET = 8
"""A line quotes only the start of a text, which may end within a secret."""


def may_quote(path: str) -> bool:
    return (original_of(path) or path) in (CHANGELOG, INDEX, KB, MEMORY)


class Quotes:
    """The screen for one scan's generated files.

    A line cannot be recognised once its note has been moved or forgotten, so the hashes of the
    withheld ones pass from scan to scan: `for_good`, and `for_now` until their note is committed.
    """

    def __init__(self, vault: OpenVault, for_good: Iterable[str], for_now: Iterable[str]) -> None:
        self.for_good: set[str] = set()
        self.for_now: set[str] = set()
        self._vault = vault
        self._earlier_for_good, self._earlier_for_now = set(for_good), set(for_now)

    def is_stale_index(self, path: str, old: bytes, new: bytes) -> bool:
        """Whether this is a generated index that newly lists a credential note."""
        is_index = path in (INDEX, KB) and is_generated_index(new)
        return is_index and any(map(self._names_credential, _added_lines(old, new)))

    def screened(
        self,
        path: str,
        old: bytes,
        new: bytes,
        held: list[Held],
        sent: set[str],
        private_among: Callable[[set[str]], set[str]],
    ) -> bytes:
        """A generated file without its new lines about notes that stay or are encrypted."""
        named = self._named(original_of(path) or path, old, new)
        private = private_among(set().union(*named.values())) | {file.path for file in held}
        secrets = {
            file.path: [value[:_START_OF_SECRET].encode(errors="replace") for value in file.values]
            for file in held
        }
        withheld = set()
        for line, paths in named.items():
            mark = version_of(line)
            has_secret = any(start in line for name in paths for start in secrets.get(name, ()))
            if has_secret or mark in self._earlier_for_good or self._names_credential(line):
                self.for_good.add(mark)
            elif paths & private or (mark in self._earlier_for_now and not paths & sent):
                self.for_now.add(mark)
            else:
                continue
            withheld.add(line)
        lines = new.splitlines(keepends=True)
        return b"".join(line for line in lines if line.rstrip(b"\r\n") not in withheld)

    def _named(self, path: str, old: bytes, new: bytes) -> dict[bytes, set[str]]:
        """Each new line that describes notes, with their paths."""
        if path == MEMORY:
            lines = _added_lines(old, b"".join(COVERAGE.findall(new)))
            entries = self._vault.catalog.entries() if lines else []
            titles = [(e.path, e.title) for e in entries if not e.credential]
            listed = {line: line.decode(errors="replace").partition("）：")[2] for line in lines}
            shown = {
                line: set(re.sub(r" 等 \d+ 篇\Z", "", text).split(" · "))
                for line, text in listed.items()
            }
            return {line: {p for p, title in titles if title in shown[line]} for line in lines}
        if path != CHANGELOG and not is_generated_index(new):
            return {}
        return {line: {name} for line in _added_lines(old, new) if (name := _listed_path(line))}

    def _names_credential(self, line: bytes) -> bool:
        return bool(path := _listed_path(line)) and names_credential(self._vault, path)


def _listed_path(line: bytes) -> str:
    listed = _LISTED_PATH.match(line)
    return listed[1].decode(errors="replace") if listed else ""


def _added_lines(old: bytes, new: bytes) -> set[bytes]:
    return set(new.splitlines()) - set(old.splitlines())
