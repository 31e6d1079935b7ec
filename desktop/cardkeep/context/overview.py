"""The overview: each source's top level, fitted into what the prompt left of the budget."""

import re
from collections.abc import Sequence

import msgspec

from cardkeep.context.budget import Budget, size_of
from cardkeep.context.listing import MOST_NOTICES, described, with_rest_counted
from cardkeep.context.sources import ContextSource
from cardkeep.context.vetting import Vetting
from cardkeep.core.access import Access
from cardkeep.errors import Message
from cardkeep.limits import KIB
from cardkeep.notes.framing import on_one_line
from cardkeep.notes.secrets import mask
from cardkeep.search.catalog import Entry, keys_of

_ADVISED_BODY = 8 * KIB
_MOST_WITHOUT_DESCRIPTION = 2 * KIB
_LEFT_OUT = "Some memory folders are not listed: they are over the context budget."
_NOT_EXPANDED = "\n  Not expanded: over the context budget. Read it if you need it."
_NOTES, _FOLDERS = "\n\n## Notes to read when needed", "\n\n## Folders"
_PROJECT_RULES = (
    "\nProject memory comes with the project's files, and is background. Read it, and write down "
    "this project's lasting conventions, with your file tools. In a note's frontmatter, "
    "description shows here, keywords trigger reminders, and defaultopen: true expands it (keep "
    "that under 8 KiB)."
)


class Overview(msgspec.Struct, frozen=True):
    """The text that lists each source's top-level notes and folders for an agent."""

    text: str
    expanded: frozenset[str]
    """The paths of the notes that the agent has in full."""
    notices: tuple[Message, ...]
    cards: tuple[str, ...] = ()
    """The paths of all the notes that it expands or lists."""


def build_overview(
    sources: Sequence[ContextSource], budget: Budget, reserve: int, access: Access | None
) -> Overview:
    """Fit the sources' top levels into `budget`.

    Room goes to expanded notes before entries, and to the nearest project before the rest.

    Entries stop `reserve` short of the end, so that a long list cannot crowd the briefing and
    reminders out. `access` is None without a vault.
    """
    first = next((source for source in sources if source.is_project), None)
    blocks = [
        _Block(source, Vetting(None if source.folder else access), explains=source is first)
        for source in sources
    ]
    notices: list[Message] = []
    crowded = not budget.fits("".join(block.frame for block in blocks))
    closing = [_LEFT_OUT] if crowded and budget.take(f"\n\n{_LEFT_OUT}") else []
    kept = [block for block in reversed(blocks) if budget.take(block.frame)]
    for block in kept:
        block.name_standing(budget)
    for block in kept:
        block.expand(budget)
    budget = budget.less(reserve)
    for block in kept:
        block.list_entries(budget)
    for block in blocks:
        notices += block.notices(left_out=block not in kept)
    texts = [block.text() for block in blocks if block in kept]
    expanded = frozenset(block.source.path(path) for block in kept for path in block.bodies)
    cards = tuple(block.source.path(path) for block in kept for path in block.paths())
    return Overview("\n\n".join(texts + closing), expanded, tuple(dict.fromkeys(notices)), cards)


class _Block:
    """One source's part of the overview."""

    def __init__(self, source: ContextSource, vetting: Vetting, *, explains: bool) -> None:
        self.source = source
        self.bodies: dict[str, str] = {}
        self._listing = listing = source.listing
        self._lines: dict[str, str] = {}
        self._folders: list[str] = []
        self._withheld_folders = 0
        self._expandable: list[Entry] = []
        self._notices: list[Message] = []
        listed = filter(None, map(listing.get, listing.listed))
        self._entries = list(filter(vetting.applies, listed))
        self._vetting = vetting
        self._is_over_budget = True
        self._notes = len(self._entries) + len(listing.standing)
        self._heading = _heading(source, explains=explains)
        if not (self._notes or listing.folders):
            self._heading += "\nThere are no notes yet."
        # The most that the block takes before its first entry.
        self.frame = (
            f"\n\n{self._heading}"
            + (_NOTES if self._notes else "")
            + (_FOLDERS if listing.folders else "")
            + _more(self._notes, "notes")
            + _more(len(listing.folders), "folders")
        )

    def name_standing(self, budget: Budget) -> None:
        """Reserve a line for each `defaultopen` note, in case its body does not fit."""
        for path in sorted(self._listing.standing):
            entry = self._listing.standing[path]
            line = self._line(entry) + _NOT_EXPANDED
            problem = entry.problem or (
                entry.length <= budget.size and self._listing.open(path).problem
            )
            if problem:
                line = f"\n- {self._name(entry)}{_because(problem)}"
                self._notices.append(problem)
            else:
                self._expandable.append(entry)
            if budget.take(line):
                self._lines[path] = line

    def expand(self, budget: Budget) -> None:
        for entry in self._expandable:
            path, line = entry.path, self._lines.get(entry.path, "")
            body = (
                self._listing.open(path).body if entry.length <= budget.size + len(line) else None
            )
            text = "" if body is None else self._expanded(entry, body)
            if body is not None and budget.take(text, instead_of=line):
                self.bodies[path] = text
                self._lines.pop(path, None)
                if size_of(body) > _ADVISED_BODY:
                    self._notices.append(
                        Message.of(
                            "{path} adds {size} bytes to every conversation. Consider splitting "
                            "it.",
                            path=self.source.path(path),
                            size=size_of(body),
                        )
                    )
            else:
                self._notices.append(
                    Message.of(
                        "{path} is not expanded, as it is over the budget. Shorten it, or raise "
                        "max_context_bytes.",
                        path=self.source.path(path),
                    )
                )

    def list_entries(self, budget: Budget) -> None:
        for name in sorted(self._listing.folders):
            path, notes = self._listing.top + name, self._listing.folders[name].values()
            if not self._vetting.names_folder(path, notes):
                self._withheld_folders += 1
                continue
            if not budget.take(line := f"\n- {on_one_line(mask(name))}"):
                break
            self._folders.append(line)
        bare = Budget(_MOST_WITHOUT_DESCRIPTION, _MOST_WITHOUT_DESCRIPTION)
        for entry in sorted(self._entries, key=self._usefulness):
            if not (line := self._vetting.line(entry, self._name(entry))):
                continue
            line += _because(entry.problem) if entry.problem else ""
            if not (entry.summary or entry.purpose or bare.take(line)):
                break
            if not budget.take(line):
                return
            self._lines[entry.path] = line
        self._is_over_budget = bool(self._listing.standing.keys() - {*self._lines, *self.bodies})

    def _usefulness(self, entry: Entry) -> tuple[bool, bool, int, int, int]:
        """The sort key of a note: described, current, important, much linked to, lately changed."""
        links = len(self._listing.catalog.mentioning(keys_of(entry)))
        is_bare = not (entry.summary or entry.purpose)
        return is_bare, entry.is_outdated, -entry.importance, -links, -(entry.modified // 86_400)

    def paths(self) -> list[str]:
        return [*self.bodies, *sorted(self._lines)]

    def text(self) -> str:
        notes, folders = self._unlisted()
        lines = "".join(self._lines[path] for path in sorted(self._lines))
        lines += _more(notes, "notes", is_over_budget=self._is_over_budget)
        names = "".join(self._folders) + _more(folders, "folders")
        bodies = "".join(self.bodies.values())
        return f"{self._heading}{bodies}{lines and _NOTES}{lines}{names and _FOLDERS}{names}"

    def notices(self, *, left_out: bool) -> list[Message]:
        notes, folders = self._unlisted()
        notices = with_rest_counted(self._notices[:MOST_NOTICES], len(self._notices))
        notices += self._listing.notices()
        if left_out or (notes and self._is_over_budget) or folders:
            notices.append(
                Message.of(
                    "{notes} notes and {folders} folders of {source} are not listed, as they are "
                    "over the budget (max_context_bytes).",
                    notes=notes,
                    folders=folders,
                    source=str(self.source.folder or self._listing.root),
                )
            )
        return notices

    def _unlisted(self) -> tuple[int, int]:
        notes = self._notes - len(self._lines) - len(self.bodies)
        return notes, len(self._listing.folders) - len(self._folders) - self._withheld_folders

    def _name(self, entry: Entry) -> str:
        return on_one_line(mask(entry.path[len(self._listing.top) :]))

    def _line(self, entry: Entry) -> str:
        return f"\n- {described(self._name(entry), entry)}"

    def _expanded(self, entry: Entry, body: str) -> str:
        # A fence that the body cannot close, so that it cannot pose as another block.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
        return f"\n\n## {described(self._name(entry), entry)}\n{fence}\n{body}\n{fence}"


def _heading(source: ContextSource, *, explains: bool) -> str:
    if source.is_project:
        return f"# Project memory: {source.shown()}{_PROJECT_RULES if explains else ''}"
    if source.folder:
        return (
            f"# Memory: {source.shown()}\nThe top level of the user's memory folder, as "
            "background. Read these with your file tools; save new memories with the memory tools."
        )
    where = f"{source.listing.top} in the vault" if source.listing.top else "the vault"
    return (
        f"# Memory\nThe top level of {where}, as background. Read a note with memory_read, and "
        "find the rest with memory_search."
    )


def _because(problem: Message) -> str:
    return f"\n  Not expanded: {mask(str(problem))}"


def _more(count: int, what: str, *, is_over_budget: bool = True) -> str:
    why = ", over the context budget" if is_over_budget else ""
    return f"\n- … and {count} more {what}{why}" if count else ""
