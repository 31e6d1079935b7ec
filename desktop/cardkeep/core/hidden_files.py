"""The attachments that are hidden from agents, wherever they lie, because hidden notes use them."""

import posixpath
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from cardkeep.limits import MAX_FRONTMATTER_BYTES
from cardkeep.notes.names import fold, has_md, slug, stem_of
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.roles import Role
from cardkeep.notes.text import common_ends, version_of
from cardkeep.search.catalog import Entry, Visible, keys_of, name_key
from cardkeep.system.state_file import StateFile
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.layout import ASSETS

if TYPE_CHECKING:
    from cardkeep.core.open_vault import OpenVault


class HiddenFiles:
    """The judge of attachments. One that a hidden note uses is hidden, unless an open note does.

    An agent's link does not count, so such links are recorded.
    """

    def __init__(self, vault: "OpenVault") -> None:
        self._catalog = vault.catalog
        self._root = f"{vault.folder.root.as_posix()}/"
        self._file = StateFile(vault.data / "blind-links.json", dict[str, set[str]])
        self._blind = self._file.load() or {}
        """By the hash of a file's name, the hashes of the paths of the notes with such a link."""
        self._hidden: tuple[str, ...] = ()
        self._verdicts: dict[str, dict[str, bool]] = {}
        """By name and then path, under `_hidden`."""
        self._catalog.replaced.connect(self._follow)

    def hides(self, file: Entry, hidden: tuple[str, ...], in_hidden: Callable[[str], bool]) -> bool:
        """Whether an attachment is hidden, given what is and a test for paths that lie in it."""
        with self._catalog.lock:
            if hidden is not self._hidden and hidden != self._hidden:
                self._hidden, self._verdicts = hidden, {}
            if _is_asset(file):  # It also depends on cards that do not mention it.
                return self._judge(file, in_hidden)
            verdicts = self._verdicts.setdefault(name_key(file.path), {})
            if file.path not in verdicts:
                verdicts[file.path] = self._judge(file, in_hidden)
            return verdicts[file.path]

    @staticmethod
    def may_matter(edit: FileEdit) -> bool:
        """Whether an edit moves a note, or the lines that it changes bring a link to a file."""
        if edit.source or not (edit.before and edit.after and has_md(edit.path)) or edit.derived:
            return True
        if edit.after.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            return True
        old, new = (parse_note(data, edit.path) for data in _changed_lines(edit.before, edit.after))
        return bool(_file_targets(new) - _file_targets(old))

    def record(self, edits: list[FileEdit], visible: Visible) -> None:
        """Take note of an agent's edits before they are made. The caller has the writer's lock."""
        blind = {name: set(notes) for name, notes in self._blind.items()}
        made = {fold(edit.path) for edit in edits}
        for edit in edits:
            if not (edit.after and has_md(edit.path)) or edit.derived:
                continue
            here, there = _hash(edit.path), _hash(edit.source or edit.path)
            for notes in blind.values() if edit.source else ():
                if there in notes:
                    notes.remove(there)
                    notes.add(here)
            for target in self._not_the_persons(edit, visible):
                if fold(target) not in made:
                    blind.setdefault(_hash(name_key(target)), set()).add(here)
        if blind != self._blind:
            self._file.save(blind)
            with self._catalog.lock:
                self._blind, self._verdicts = blind, {}

    def _not_the_persons(self, edit: FileEdit, visible: Visible) -> Iterator[str]:
        """The links to files that an agent's edit writes, or turns to a file that it cannot see."""
        note = parse_note(edit.after or b"", edit.path)
        targets = _file_targets(note)
        old = _file_targets(parse_note(edit.before, edit.path)) if targets and edit.before else ()
        old_names = set(map(name_key, old))
        for target in targets if edit.source else targets.difference(old):
            found = self._resolve(target, edit.path, None)
            # A memory's links never count, so those to visible files need no record.
            is_new = name_key(target) not in old_names and not note.is_marked_memory
            if is_new or not (found and visible(found)):
                yield target

    def _judge(self, file: Entry, in_hidden: Callable[[str], bool]) -> bool:
        name, owners = name_key(file.path), self._owners(file)
        if owners and all(map(in_hidden, owners)):
            return True
        users = self._catalog.mentioning([name]) - {file.path}
        closed = set(filter(in_hidden, users))
        if not (any(map(in_hidden, owners)) or any(self._uses(user, file) for user in closed)):
            return False
        # Counted and not matched by path, so that renaming the agent's note by hand lifts nothing.
        blind = len(self._blind.get(_hash(name), ()))
        for user in users - closed:
            entry = self._catalog.get(user)
            # A memory may be the work of an agent on another machine.
            counts = entry and (user in owners or not entry.marked_memory)
            if counts and entry and entry.role is not Role.TRASHED and self._uses(user, file):
                if not blind:
                    return False
                blind -= 1
        return True

    def _owners(self, file: Entry) -> list[str]:
        """The cards after which an image's folder in `_assets/` is named."""
        if not _is_asset(file):
            return []
        name = fold(file.path.split("/")[1])
        users = map(self._catalog.get, self._catalog.mentioning([fold(file.path)]))
        cards = [*self._catalog.named(name), *filter(None, users)]
        return [c.path for c in cards if name in (fold(slug(c.title)), fold(stem_of(c.path)))]

    def _uses(self, user: str, file: Entry) -> bool:
        entry, name = self._catalog.get(user), name_key(file.path)
        targets = (t for t in (entry.targets if entry else ()) if name_key(t) == name)
        found = (self._resolve(target, user, file) for target in targets)
        return any(each and each.path == file.path for each in found)

    def _resolve(self, target: str, source: str, file: Entry | None) -> Entry | None:
        """The attachment that a link means. No namesake that an agent made draws it from `file`."""

        def counts(entry: Entry) -> bool:
            rival = file is not None and entry.path != file.path and _is_asset(entry)
            return entry.role is Role.FILE and not rival

        found = self._catalog.resolve(target.removeprefix(self._root), source, counts)
        return found.entry if found else None

    def _follow(self, change: tuple[Entry | None, Entry | None]) -> None:
        for entry in filter(None, change) if self._verdicts else ():
            for name in (*keys_of(entry), *map(name_key, entry.targets)):
                self._verdicts.pop(name, None)


def _is_asset(entry: Entry) -> bool:
    return entry.path.startswith(f"{ASSETS}/")


def _file_targets(note: Note) -> set[str]:
    """The targets of a note's embeds and links that may be attachments."""
    targets = (*note.embeds, *(link.target for link in note.links))
    return {target for target in targets if posixpath.splitext(target)[1] and not has_md(target)}


def _changed_lines(old: bytes, new: bytes) -> Iterator[bytes]:
    """Each of two versions with its properties, and only those lines below them that differ.

    It works on UTF-8 bytes, because decoding a long note would cost more than all the rest.
    """
    heads = [max(data.find(b"\n---", 0, MAX_FRONTMATTER_BYTES), 0) for data in (old, new)]
    start, end = common_ends(old[heads[0] :], new[heads[1] :])
    for data, head in zip((old, new), heads, strict=True):
        first = max(data.rfind(b"\n", head, head + start), head)
        last = data.find(b"\n", len(data) - end)
        # Without the list above it, an indented line would read as code.
        lines = map(bytes.lstrip, data[first : last if last >= 0 else None].splitlines())
        yield b"\n".join((data[:head], b"---", *lines))


def _hash(name: str) -> str:
    return version_of(fold(name).encode(errors="replace"))
