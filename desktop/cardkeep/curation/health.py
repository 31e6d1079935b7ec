"""What is wrong or untidy in a vault, and the fixes that are safe. Each fix can be undone."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from cardkeep.core.access import Access
from cardkeep.core.card_paths import CREDENTIALS
from cardkeep.core.changes import commit, writing
from cardkeep.core.dismissals import Dismissal, Dismissals
from cardkeep.core.indexed_layout.dialect import completed
from cardkeep.core.moving import link_name
from cardkeep.core.requests import Restore, Update
from cardkeep.curation.browsing import is_in_memory
from cardkeep.curation.guarding import as_agent
from cardkeep.curation.organising import Blank, create_card
from cardkeep.errors import CardkeepError, Conflict, Message
from cardkeep.notes.edit import with_links_retargeted, with_properties, with_text
from cardkeep.notes.gist import shortened
from cardkeep.notes.likeness import kept_share, own_lines
from cardkeep.notes.links import Mention
from cardkeep.notes.masking import Masker
from cardkeep.notes.names import file_stem, fold, original_of, stem_of
from cardkeep.notes.note import Note
from cardkeep.notes.roles import Role
from cardkeep.notes.secrets import MASK
from cardkeep.notes.values import today
from cardkeep.operations.forget import discard
from cardkeep.operations.lint import lint, notes_of
from cardkeep.operations.restore import restore
from cardkeep.operations.stats import DeadLink, statistics
from cardkeep.operations.tidying import Reason, every_pair
from cardkeep.operations.update import update
from cardkeep.search.catalog import Entry
from cardkeep.vault.file_edits import FileEdit

Kind = Literal[
    "copy",
    "secret",
    "unreadable",
    "contradicts",
    "similar",
    "duplicate",
    "expired",
    "chain",
    "oversized",
    "dead",
    "indirect",
    "lint",
    "skipped",
]
Fix = Literal["restore", "create", "relink", "guard", "complete", "redate", "refile", "archive"]

PAIR_KINDS: tuple[Kind, ...] = ("contradicts", "similar", "duplicate")
_LINT_FIXES: dict[int, Fix] = {1: "complete", 6: "redate", 7: "refile"}
_CONVENTION = 3
"""So many own notes with one name, such as a README in each folder, have it on purpose."""
_MOST_LINES, _LONGEST_LINE, _LEAD_IN = 10, 160, 60
_FILLED_IN_ALIKE = 0.5


@dataclass(frozen=True)
class HealthFinding:
    """One problem in a vault, with its automatic fix if it has one."""

    kind: Kind
    path: str
    detail: Message
    other: str = ""
    """The card to compare with or to restore, or the name of the one to create."""
    fix: Fix | None = None
    subject: str = ""
    """What tells it from other findings of its kind in the same card, such as a link's target."""
    lines: tuple[tuple[int, str], ...] = ()
    """The lines that hold a secret: each one's number in the file, and its masked text."""
    also: tuple[str, ...] = ()
    """The other cards with the same dead link."""

    @property
    def dismissal(self) -> Dismissal:
        if self.kind in PAIR_KINDS:
            return Dismissal.of_pair(self.path, self.other)
        path = "" if self.kind == "dead" else self.path
        return Dismissal.of(self.kind, path, fold(self.subject))


@dataclass(frozen=True)
class Found:
    """A finding as it is listed, with its card's title."""

    finding: HealthFinding
    title: str
    is_hidden: bool
    is_dismissed: bool


@dataclass(frozen=True)
class Report:
    """The findings, and the number of cards that may be in pairs which are yet to be found."""

    found: list[Found]
    uncompared: int


def report(access: Access, *, memories: bool, seconds: float = 0) -> Report:
    """The findings about memories, or else about own notes. `seconds` is for comparing cards."""
    pairs, uncompared = every_pair(access, seconds)
    dismissed, agent = access.vault.service(Dismissals).current(), as_agent(access)
    listed: dict[Dismissal, Found] = {}
    for finding in (*_pairs(access, pairs), *_faults(access, memories)):
        cards = (finding.path, finding.other) if finding.kind in PAIR_KINDS else (finding.path,)
        if any(is_in_memory(access, path) for path in cards) == memories:
            entry, key = access.catalog.get(finding.path), finding.dismissal
            title = (entry and entry.title) or stem_of(finding.path)
            is_hidden = bool(entry and not agent.visible(entry))
            listed.setdefault(key, Found(finding, title, is_hidden, key in dismissed))
    return Report(list(listed.values()), uncompared)


def dismiss(access: Access, findings: list[HealthFinding]) -> None:
    access.vault.service(Dismissals).add(finding.dismissal for finding in findings)


def bring_back(access: Access, findings: list[HealthFinding]) -> None:
    access.vault.service(Dismissals).remove(finding.dismissal for finding in findings)


def dismiss_pair(access: Access, one: str, other: str) -> None:
    """Keep both cards for good: `open_pairs` lists them no more, for the person or for agents."""
    access.vault.service(Dismissals).add([Dismissal.of_pair(one, other)])


def _pairs(access: Access, pairs: list[tuple[Reason, Entry, Entry]]) -> Iterator[HealthFinding]:
    template: set[str] | None = None
    for reason, older, newer in pairs:
        if reason == "contradicts":
            detail = Message.of("Marked as contradicting “{title}”", title=older.title)
            yield HealthFinding("contradicts", newer.path, detail, older.path)
            continue
        if not (access.is_memory(older) or access.is_memory(newer)):
            template = _template_lines(access) if template is None else template
            if template and _share_only_a_template(access, older, newer, template):
                continue
        if reason == "repeats":
            detail = Message.of("Much the same as “{title}”", title=older.title)
        else:
            detail = Message.of("Same subject as “{title}”", title=older.title)
        yield HealthFinding("similar", newer.path, detail, older.path)


def _template_lines(access: Access) -> set[str]:
    lines: set[str] = set()
    for entry in access.catalog.entries():
        if entry.role is Role.RESERVED and access.layout.is_template(entry.path):
            with suppress(CardkeepError):
                lines |= own_lines(access.load(entry.path))
    return lines


def _share_only_a_template(access: Access, one: Entry, other: Entry, template: set[str]) -> bool:
    """Catch the few notes from a template that are too few for the comparison to notice it."""
    with suppress(CardkeepError):
        first, second = own_lines(access.load(one.path)), own_lines(access.load(other.path))
        if first & second & template:
            return kept_share(first - template, second - template) < _FILLED_IN_ALIKE
    return False


def _faults(access: Access, memories: bool) -> Iterator[HealthFinding]:
    """All findings but the pairs. `memories` only spares work on the other cards."""

    def here(path: str) -> bool:
        return is_in_memory(access, path) == memories

    index_stats, stats = access.stats(), statistics(access, None)
    yield from _dead_links(access, [link for link in stats.dead_links if here(link.source)])
    for entry, target in index_stats.indirect:
        detail = Message.of("[[{target}]] is no file's name", target=target)
        yield HealthFinding("indirect", entry.path, detail, fix="relink")
    for first, *others in index_stats.duplicates:
        if len(others) + 1 < _CONVENTION or any(map(access.is_memory, (first, *others))):
            detail = Message.of("Has the same title as {path}", path=first.path)
            yield from (HealthFinding("duplicate", e.path, detail, first.path) for e in others)
    for entry in index_stats.expired:
        detail = Message.of("Held until {day}", day=entry.expires)
        yield HealthFinding("expired", entry.path, detail, fix="archive")
    for entry in index_stats.chains:
        detail = Message.of("Added to {count} times", count=entry.additions)
        yield HealthFinding("chain", entry.path, detail)
    for card in stats.oversized:
        detail = Message.of("{length} characters", length=card.length)
        yield HealthFinding("oversized", card.path, detail)
    for note in stats.unreadable:
        original = original_of(note.path)
        kind: Kind = "copy" if original else "unreadable"
        yield HealthFinding(kind, note.path, note.reason, original or "")
    for note in stats.skipped:
        yield HealthFinding("skipped", note.path, note.reason)
    for entry in index_stats.with_secrets:
        with suppress(CardkeepError):
            yield from [_secret(access, entry)] if here(entry.path) else []
    for found in lint(access, notes_of(access)) if access.layout.indexed else ():
        card_entry = access.catalog.get(found.path)
        fix = _LINT_FIXES.get(found.rule) if card_entry and not card_entry.problem else None
        yield HealthFinding("lint", found.path, found.message, fix=fix, subject=str(found.message))


def _secret(access: Access, entry: Entry) -> HealthFinding:
    note = access.load(entry.path)
    masked = Masker(note, allowed=access.allowed_secrets(entry.path)).field(note.lf_text)
    lines = [
        (number, shortened(line[max(at - _LEAD_IN, 0) :].strip(), _LONGEST_LINE))
        for number, line in enumerate(masked.split("\n"), 1)
        if (at := line.find(MASK)) >= 0
    ]
    detail = Message.of("Its name seems to hold a secret")
    if lines:
        detail = Message.of("Line {line} seems to hold a secret", line=lines[0][0])
    return HealthFinding(
        "secret",
        entry.path,
        detail,
        fix="guard" if entry.is_live else None,
        subject="\n".join(text for _, text in lines),
        lines=tuple(lines[:_MOST_LINES]),
    )


def _dead_links(access: Access, links: list[DeadLink]) -> Iterator[HealthFinding]:
    """One finding for each missing name, as a template puts its links into many notes."""
    by_target: dict[str, list[DeadLink]] = {}
    for link in links:
        by_target.setdefault(fold(link.target), []).append(link)
    for key, (first, *others) in by_target.items():
        target = first.target
        named = access.catalog.named(key.rpartition("/")[2])
        trashed = next((entry.path for entry in named if entry.role is Role.TRASHED), "")
        # A name with an extension is an attachment's, and a card cannot stand in for that.
        creatable = file_stem(target) == target and not posixpath.splitext(target)[1][1:].isalpha()
        yield HealthFinding(
            "dead",
            first.source,
            Message.of("[[{target}]] leads nowhere", target=target),
            trashed or target,
            "restore" if trashed else "create" if creatable else None,
            subject=target,
            also=tuple(link.source for link in others),
        )


def _relinked(access: Access, note: Note) -> Note:
    """Rewrite links by title or alias to use file names, which Obsidian can follow."""

    def by_name(mention: Mention) -> str | None:
        found = access.resolve(mention.target, note.path)
        if not found or found.by == "name":
            return None
        return link_name(access.catalog, found.entry.path)

    return with_links_retargeted(note, by_name, lambda _: None)


@writing
def fix(access: Access, finding: HealthFinding) -> None:
    path = finding.path
    if finding.fix == "restore":
        restore(access, Restore(finding.other))
    elif finding.fix == "create":
        blank = Blank(posixpath.dirname(path), is_own=not is_in_memory(access, path))
        create_card(access, finding.other, blank)
    elif finding.fix == "guard":
        update(access, Update(path, kind=CREDENTIALS))
    elif finding.fix == "archive":
        update(access, Update(path, status="archived"))
    else:
        old = access.load(path)
        commit(access, "fix", [FileEdit(path, old.data, _mended(access, old, finding.fix).data)])


def _mended(access: Access, note: Note, how: Fix | None) -> Note:
    if how == "relink":
        return _relinked(access, note)
    if how == "complete":
        return completed(note)
    if how == "redate":
        return with_properties(note, {"updated": today()})
    return with_properties(note, {"domain": note.path.partition("/")[0]})


@writing
def keep_copy(access: Access, original: Note, copy: Note, text: str | None = None) -> None:
    """Resolve a sync conflict: write the copy (or `text`) over the original, and trash the copy.

    The original's text stays in the history.
    """
    for note in (original, copy):
        if access.load(note.path).data != note.data:
            raise Conflict("{path} has changed since that version.", path=note.path)
    kept = copy if text is None else with_text(original, text)
    commit(access, "edit", [FileEdit(original.path, original.data, kept.data)])
    discard(access, copy.path, copy.version, False)
