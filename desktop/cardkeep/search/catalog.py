"""What is known of every file without opening it, and the one resolver of links."""

import posixpath
import threading
from collections.abc import Callable, Iterable
from typing import TypeVar

import msgspec

from cardkeep.errors import Message
from cardkeep.notes.links import Link
from cardkeep.notes.names import fold, without_md
from cardkeep.notes.roles import Role
from cardkeep.notes.values import today
from cardkeep.search.days import day_of
from cardkeep.system.signals import Signal

_MANY_NAMESAKES = 8
_FEW_FILES = 500
OUTDATED = ("archived", "superseded")
UNREAD = 0
"""The stamp of a file that could not be read. No file has it, so each scan tries again."""


class Entry(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """What the catalog knows of one file. Secrets in its text fields are masked."""

    path: str
    role: Role
    stamp: int
    modified: int
    version: str = ""
    title: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    summary: str = ""
    status: str = ""
    importance: int = 3
    created: str = ""
    updated: str = ""
    length: int = 0
    links: tuple[Link, ...] = ()
    embeds: tuple[str, ...] = ()
    source: str = ""
    filing: tuple[str, str, str, str] | None = None
    """The indexed layout's `type`, `domain`, `scope` and `status`, as written."""
    credential: bool = False
    has_secret: bool = False
    default_open: bool = False
    problem: Message | None = None
    dated: bool | None = None
    """Whether `updated` changed with the last edit; None if no edit has been witnessed."""
    marked_memory: bool = False
    pinned: bool = False
    archive_of: str = ""
    """For the archived part of a memory, the target of its link to that memory."""
    unwritten: tuple[str, ...] = ()
    """The targets among `links` that are only declared, and so need no file's name."""
    purpose: str = ""
    """What older notes have in place of a description."""
    project: str = ""
    """The project that a memory belongs to; empty for one that all projects see."""
    repository: str = ""
    """The `owner/name` of the repository in which it was saved."""
    expires: str = ""
    superseded_by: str = ""
    """The target of the link to the card that replaced this one."""
    moment: int = 0
    """When its text last changed, as `days.moment_of` gives it."""
    wording: int = 0
    """For a card that goes by its file's time, a checksum of all but its links."""
    additions: int = 0
    """How many additions a memory has."""
    locked: bool = False
    """Whether the note is on this disk, and the system refused to open it."""

    @property
    def day(self) -> str:
        """The latest of its days."""
        return day_of(self.moment).isoformat() if self.moment else ""

    @property
    def is_live(self) -> bool:
        return self.role is Role.CARD and self.status != "deleted"

    @property
    def may_be_credential(self) -> bool:
        """Whether it is a credential, or a note that could not be opened to tell."""
        return self.credential or self.locked

    @property
    def is_expired(self) -> bool:
        return bool(self.expires) and self.expires < today()

    @property
    def is_outdated(self) -> bool:
        """Whether the card is archived, superseded or expired, and so is not current."""
        return self.status in OUTDATED or self.is_expired

    @property
    def targets(self) -> list[str]:
        return [link.target for link in self.links] + list(self.embeds)


T = TypeVar("T")
Visible = Callable[[Entry], bool]


class ResolvedLink(msgspec.Struct, frozen=True):
    """The entry that a link leads to, and what it was matched by."""

    entry: Entry
    by: str
    """"name", which Obsidian follows too, or "title" or "alias", which it does not."""


def everything(_: Entry) -> bool:
    """Accept every entry. Links are written for Obsidian, which sees all files."""
    return True


def name_key(path: str) -> str:
    """The folded file name of a path, without `.md`."""
    return fold(without_md(path.rpartition("/")[2]))


def keys_of(entry: Entry) -> set[str]:
    """Every name under which a link or a caller might mean this entry."""
    return {name_key(entry.path), *map(fold, (entry.title, *entry.aliases))} - {""}


def _link_keys(targets: Iterable[str]) -> set[str]:
    keys = set(map(fold, targets))
    return keys | {key.rpartition("/")[2] for key in keys if "/" in key}


def _precedence(path: str, home: str, folder: str, nearby: str) -> tuple[bool, bool, int, str]:
    """The sort key for namesakes: the exact path, the linking note's folder, then the shortest."""
    return home != folder, home != nearby, len(path), path


class _Namesakes:
    """The many entries that share one name, arranged so that a link need not try them all."""

    def __init__(self, name: str, entries: list[Entry]) -> None:
        files = (e for e in entries if e.role is not Role.TRASHED and name_key(e.path) == name)
        self.files = sorted(files, key=lambda entry: (len(entry.path), entry.path))
        self._by_parent: dict[str, list[Entry]] = {}
        for entry in entries:
            parent = fold(entry.path.rpartition("/")[0]).rpartition("/")[2]
            self._by_parent.setdefault(parent, []).append(entry)

    def within(self, folder: str) -> list[Entry]:
        """The entries whose parent folder has the same name as the last part of `folder`."""
        return self._by_parent.get(folder.rpartition("/")[2], [])


class Catalog:
    """The entries of all files in memory, by path, folder, name and link target. Thread-safe."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.replaced: Signal[tuple[Entry | None, Entry | None]] = Signal()
        """Emitted under the lock, with the old and the new entry of a path."""
        self._entries: dict[str, Entry] = {}
        self._folders: dict[str, dict[str, Entry]] = {}
        self._named: dict[str, list[Entry]] = {}
        self._namesakes: dict[str, _Namesakes] = {}
        self._incoming: dict[str, list[str]] = {}
        # The entries that have yet to go into `_named`, and into `_incoming`. That is left until
        # those are used, because a start that only answers a search needs neither.
        self._unnamed: list[Entry] = []
        self._unlinked: list[Entry] = []

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, path: str) -> Entry | None:
        return self._entries.get(path)

    def entries(self) -> list[Entry]:
        with self.lock:
            return list(self._entries.values())

    def entries_in(self, folder: str) -> list[Entry]:
        """The entries directly in a folder; "" is the root."""
        with self.lock:
            return list(self._folders.get(folder, {}).values())

    def entries_under(self, prefix: str) -> list[Entry]:
        """The entries whose folder, with its closing slash, starts with `prefix`."""
        with self.lock:
            folders = (files for name, files in self._folders.items() if _under(name, prefix))
            return [entry for files in folders for entry in files.values()]

    def folders(self) -> list[str]:
        """Each folder that directly holds a file."""
        with self.lock:
            return list(self._folders)

    def has_folder(self, path: str) -> bool:
        if path in self._folders:
            return True
        # A known file is no folder, which spares nearly every other caller the search.
        return path not in self._entries and any(_under(f, f"{path}/") for f in self.folders())

    def put(self, path: str, entry: Entry | None) -> None:
        """Add or replace the entry at a path, or remove it for None."""
        folder = path.rpartition("/")[0]
        with self.lock:
            if old := self._entries.get(path):
                self._file_names()
                self._file_links()
                for key in keys_of(old):
                    _drop(self._named, key, old)
                    self._namesakes.pop(key, None)
                for key in _link_keys(old.targets):
                    _drop(self._incoming, key, path)
            if entry:
                self._entries[path] = self._folders.setdefault(folder, {})[path] = entry
                self._unnamed.append(entry)
                self._unlinked.append(entry)
            elif old:
                del self._entries[path], self._folders[folder][path]
                if not self._folders[folder]:
                    del self._folders[folder]
            self.replaced.emit((old, entry))

    def _file_names(self) -> None:
        for entry in self._unnamed:
            for key in keys_of(entry):
                self._named.setdefault(key, []).append(entry)
                self._namesakes.pop(key, None)
        self._unnamed.clear()

    def _file_links(self) -> None:
        for entry in self._unlinked:
            for key in _link_keys(entry.targets):
                self._incoming.setdefault(key, []).append(entry.path)
        self._unlinked.clear()

    def named(self, key: str) -> list[Entry]:
        """The entries with this folded file name, title or alias."""
        with self.lock:
            self._file_names()
            return list(self._named.get(key, ()))

    def twins(self, path: str) -> list[Entry]:
        """The entries at `path` in any letter case or Unicode form."""
        key = fold(path)
        # Every start looks for the user file, which is no reason to file all names.
        at_root = self._unnamed and "/" not in key and len(self._folders.get("", ())) < _FEW_FILES
        entries = self.entries_in("") if at_root else self.named(name_key(path))
        return [entry for entry in entries if fold(entry.path) == key]

    def mentioning(self, keys: Iterable[str]) -> set[str]:
        """The paths of the notes that link to one of these names, wherever the link leads."""
        with self.lock:
            self._file_links()
            return {path for key in keys for path in self._incoming.get(key, ())}

    def resolve(self, target: str, source: str, visible: Visible) -> ResolvedLink | None:
        """Where a link in the note at `source` leads: Obsidian's rules, then title, then alias."""
        key = fold(target)
        here = fold(source.rpartition("/")[0])
        wanted = key.lstrip("/")
        if relative := key.startswith(("./", "../")):
            wanted = posixpath.normpath(posixpath.join(here, key))
        folder, _, name = wanted.rpartition("/")
        nearby = posixpath.join(here, folder).rstrip("/")

        best: tuple[tuple[int, bool, bool, int, str], ResolvedLink] | None = None
        candidates = self._candidates(name, folder, nearby, visible)
        for entry in candidates + (self.named(key) if key != name else []):
            if entry.role is Role.TRASHED or not visible(entry):
                continue
            home = fold(entry.path.rpartition("/")[0])
            placed = home == folder or (
                not relative and (not folder or home.endswith("/" + folder))
            )
            if placed and name_key(entry.path) == name:
                rank, by = 0, "name"
            elif entry.role is not Role.CARD:
                continue
            elif fold(entry.title) in ((key, name) if placed else (key,)):
                rank, by = 1, "title"
            elif key in map(fold, entry.aliases):
                rank, by = 2, "alias"
            else:
                continue
            order = (rank, *_precedence(entry.path, home, folder, nearby))
            if best is None or order < best[0]:
                best = order, ResolvedLink(entry, by)
        return best[1] if best else None

    def _candidates(self, name: str, folder: str, nearby: str, visible: Visible) -> list[Entry]:
        """The entries with this name.

        Among many namesakes, such as an index.md in every folder, only those that can win.
        """
        with self.lock:
            self._file_names()
            entries = self._named.get(name, [])
            if len(entries) <= _MANY_NAMESAKES:
                return list(entries)
            namesakes = self._namesakes.get(name)
            if namesakes is None:
                namesakes = self._namesakes[name] = _Namesakes(name, entries)
        if folder:
            return namesakes.within(folder)
        shortest = next(filter(visible, namesakes.files), None)
        if not shortest:
            return list(entries)
        return [*namesakes.within(""), *namesakes.within(nearby), shortest]

    def would_capture(self, path: str) -> bool:
        """Whether a new file at `path` would draw links away from a namesake."""
        key, home = name_key(path), fold(path.rpartition("/")[0])
        for source in self.mentioning([key]):
            entry, here = self.get(source), fold(source.rpartition("/")[0])
            bare = entry and key in map(fold, entry.targets)
            if bare and (found := self.resolve(key, source, everything)) and found.by == "name":
                old = found.entry.path
                if _precedence(path, home, "", here) < _precedence(
                    old, fold(old.rpartition("/")[0]), "", here
                ):
                    return True
        return False

    def referrers(self, entry: Entry, visible: Visible) -> list[Entry]:
        """The other notes that link to or embed `entry`, by path."""
        keys = keys_of(entry)
        found = []
        for path in sorted(self.mentioning(keys) - {entry.path}):
            source = self.get(path)
            if source and source.role in (Role.CARD, Role.RESERVED, Role.FILE) and visible(source):
                targets = (t for t in source.targets if not keys.isdisjoint(_link_keys((t,))))
                if any(self.leads_to(target, path, entry.path, visible) for target in targets):
                    found.append(source)
        return found

    def leads_to(self, target: str, source: str, path: str, visible: Visible) -> bool:
        destination = self.resolve(target, source, visible)
        return destination is not None and destination.entry.path == path


def _under(folder: str, prefix: str) -> bool:
    return f"{folder}/".startswith(prefix)


def _drop(table: dict[str, list[T]], key: str, item: T) -> None:
    items = table[key]
    items.remove(item)
    if not items:
        del table[key]
