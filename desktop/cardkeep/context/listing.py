"""What context needs of one folder's notes, kept up to date a change at a time."""

import bisect
import heapq
import re
from collections import deque
from collections.abc import Callable, Container

import msgspec

from cardkeep.context.keywords import Keywords
from cardkeep.context.shelves import Shelves
from cardkeep.errors import CardkeepError, Message
from cardkeep.notes.framing import on_one_line
from cardkeep.notes.gist import shortened
from cardkeep.notes.masking import Masker
from cardkeep.notes.note import Note, parse_note
from cardkeep.search.catalog import Catalog, Entry
from cardkeep.vault.folder import Folder

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LONGEST_DESCRIPTION = 500
MOST_NOTICES = 100


class Opened(msgspec.Struct, frozen=True):
    """A `defaultopen` note: its masked body, or why there is none."""

    body: str | None
    problem: Message | None = None


class FolderListing:
    """The live notes of a folder that `admits` accepts. Those directly under `top` are listed.

    It is not thread-safe, but the catalog may change on any thread.
    """

    def __init__(
        self,
        folder: Folder,
        catalog: Catalog,
        top: str,
        admits: Callable[[str], bool],
        allowed: Callable[[str], Container[str]] = lambda path: (),
        shelves: Shelves | None = None,
    ) -> None:
        self.root = folder.root
        self.catalog = catalog
        self.top = f"{top}/" if top else ""
        self.keywords = Keywords()
        self.shelves = shelves
        """None for a folder outside the vault, which holds no memories."""
        self.listed: list[str] = []
        """The paths of the top-level notes that are not `defaultopen`, in order."""
        self.standing: dict[str, Entry] = {}
        """The top-level notes that are `defaultopen`."""
        self.folders: dict[str, dict[str, Entry]] = {}
        """The notes under each top-level folder, by path."""
        self.with_keywords = 0
        self.generation = 0
        """A counter that rises whenever the overview or its notices may have changed."""
        self._folder = folder
        self._admits = admits
        self._allowed = allowed
        self._troubles: dict[str, Message] = {}
        self._opened: dict[str, Opened] = {}
        with catalog.lock:
            entries = catalog.entries()
            self._changes: deque[tuple[Entry | None, Entry | None]] = deque()
            catalog.replaced.connect(self._changes.append)
        self._unread = entries

    def close(self) -> None:
        self.catalog.replaced.disconnect(self._changes.append)

    def catch_up(self) -> None:
        for entry in sorted(self._unread, key=lambda entry: entry.path):
            if self._counts(entry):
                self._add(entry)
        self._unread = []
        while self._changes:
            old, new = self._changes.popleft()
            if old and self._counts(old):
                self._remove(old)
            if new and self._counts(new):
                self._add(new)

    def get(self, path: str) -> Entry | None:
        """The note as it is this moment, if agents may still be told of it."""
        entry = self.catalog.get(path)
        return entry if entry and self._counts(entry) and not _CONTROL.search(path) else None

    def open(self, path: str) -> Opened:
        if path not in self._opened:
            try:
                note = parse_note(self._folder.read(path).data, path)
                self._opened[path] = _opened(note, self._allowed(path))
            except CardkeepError as error:
                return Opened(None, error.message)
        return self._opened[path]

    def notices(self) -> list[Message]:
        first = [self._troubles[path] for path in heapq.nsmallest(MOST_NOTICES, self._troubles)]
        return with_rest_counted(first, len(self._troubles))

    def _counts(self, entry: Entry) -> bool:
        return entry.is_live and not entry.may_be_credential and self._admits(entry.path)

    def _place(self, path: str) -> tuple[str, bool] | None:
        """The name under `top` that leads to this path, and whether it is a folder's."""
        name, slash, _ = path[len(self.top) :].partition("/")
        return (name, bool(slash)) if path.startswith(self.top) else None

    def _add(self, entry: Entry) -> None:
        path, place = entry.path, self._place(entry.path)
        if trouble := _trouble(entry, at_top=bool(place and not place[1])):
            self._troubles[path] = trouble
            self.generation += 1
        if _CONTROL.search(path):
            return
        if entry.keywords:
            self.keywords.add(path, entry.keywords)
            self.with_keywords += 1
        if self.shelves is not None:
            self.shelves.add(entry)
        if place and place[1]:
            if place[0] not in self.folders:
                self.generation += 1
            self.folders.setdefault(place[0], {})[path] = entry
        elif place:
            self.generation += 1
            if entry.default_open:
                self.standing[path] = entry
            else:
                bisect.insort(self.listed, path)

    def _remove(self, entry: Entry) -> None:
        path, place = entry.path, self._place(entry.path)
        if self._troubles.pop(path, None) is not None:
            self.generation += 1
        if _CONTROL.search(path):
            return
        if entry.keywords:
            self.keywords.remove(path, entry.keywords)
            self.with_keywords -= 1
        if self.shelves is not None:
            self.shelves.remove(entry)
        if place and place[1]:
            del self.folders[place[0]][path]
            if not self.folders[place[0]]:
                del self.folders[place[0]]
                self.generation += 1
        elif place:
            self.generation += 1
            self._opened.pop(path, None)
            if not self.standing.pop(path, None):
                del self.listed[bisect.bisect_left(self.listed, path)]


def with_rest_counted(first: list[Message], total: int) -> list[Message]:
    """The first of `total` notices about notes, and one that counts the others."""
    if more := total - len(first):
        return [*first, Message.of("{count} more notes have such faults.", count=more)]
    return first


def description_of(entry: Entry) -> str:
    """An entry's description on one line, so that it cannot pose as a heading or another entry."""
    text = on_one_line(" ".join((entry.summary or entry.purpose).split()))
    text = shortened(text, _LONGEST_DESCRIPTION)
    status = "expired" if entry.is_expired else entry.status
    return f"({status}) {text}".strip() if entry.is_outdated else text


def described(name: str, entry: Entry) -> str:
    """A note's name, with its description if it has one."""
    return f"{name}: {description}" if (description := description_of(entry)) else name


def _trouble(entry: Entry, *, at_top: bool) -> Message | None:
    if _CONTROL.search(entry.path):
        return Message.of(
            "{path} is left out: its name has a control character.", path=ascii(entry.path)
        )
    if entry.default_open and not at_top and not entry.problem:
        return Message.of(
            "{path} has defaultopen, which works only at the top of a memory folder.",
            path=entry.path,
        )
    return entry.problem


def _opened(note: Note, allowed: Container[str]) -> Opened:
    if note.problem:
        return Opened(None, note.problem.message)
    if note.is_credential or note.status == "deleted" or not note.default_open:
        return Opened(None, Message.of("{path} is being changed.", path=note.path))
    # Giving a note to every conversation takes a plain yes, and quotes make it mere text.
    pairs = note.head.root.pairs() if note.head.root else ()
    if any(str(key.value).lower() == "defaultopen" and value.style for key, value in pairs):
        problem = Message.of("{path} needs defaultopen: true, without quotes.", path=note.path)
        return Opened(None, problem)
    return Opened(Masker(note, allowed=allowed).body)
