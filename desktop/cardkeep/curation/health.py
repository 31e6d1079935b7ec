"""What is wrong in a vault, and the fixes that are safe. Each fix can be undone."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Literal

from cardkeep.core.access import Access
from cardkeep.core.card_paths import CREDENTIALS
from cardkeep.core.changes import commit, writing
from cardkeep.core.dismissals import Dismissal, Dismissals
from cardkeep.core.indexed_layout.dialect import completed
from cardkeep.core.moving import link_name
from cardkeep.core.requests import Restore, Update
from cardkeep.curation.organising import create_card
from cardkeep.errors import CardkeepError, Conflict, Message
from cardkeep.notes.edit import with_links_retargeted, with_properties, with_text
from cardkeep.notes.links import Mention
from cardkeep.notes.names import file_stem, fold, original_of
from cardkeep.notes.note import Note
from cardkeep.notes.roles import Role
from cardkeep.notes.values import today
from cardkeep.operations.forget import discard
from cardkeep.operations.lint import lint, notes_of
from cardkeep.operations.restore import restore
from cardkeep.operations.stats import statistics
from cardkeep.operations.tidying import open_pairs
from cardkeep.operations.update import update
from cardkeep.vault.file_edits import FileEdit

Kind = Literal[
    "dead",
    "indirect",
    "duplicate",
    "similar",
    "oversized",
    "unreadable",
    "secret",
    "copy",
    "lint",
    "skipped",
]
Fix = Literal["restore", "create", "relink", "guard", "complete", "redate", "refile"]

_MONTHS = 12
_LINT_FIXES: dict[int, Fix] = {1: "complete", 6: "redate", 7: "refile"}


@dataclass(frozen=True)
class HealthFinding:
    """One problem in a vault, with its automatic fix if it has one."""

    kind: Kind
    path: str
    detail: Message
    other: str = ""
    """The card to compare with or to restore, or the name of the one to create."""
    fix: Fix | None = None


@dataclass(frozen=True)
class Report:
    """The contents of the Health page: card counts by kind and by month, and the findings."""

    kinds: list[tuple[str, int]]
    months: list[tuple[str, int]]
    """Each of the last twelve months, as YYYY-MM, with the number of cards created in it."""
    findings: list[HealthFinding]


def report(access: Access) -> Report:
    kinds = Counter(
        access.layout.kind_of(e.path) for e in access.catalog.entries() if e.is_live
    ).most_common()
    return Report(kinds, _months(access), list(_findings(access)))


def _months(access: Access) -> list[tuple[str, int]]:
    counts = Counter(
        (entry.created or date.fromtimestamp(max(entry.modified, 86400)).isoformat())[:7]
        for entry in access.catalog.entries()
        if entry.is_live
    )
    now = date.today().year * 12 + date.today().month
    months = (f"{n // 12}-{n % 12 + 1:02}" for n in range(now - _MONTHS, now))
    return [(month, counts[month]) for month in months]


def _findings(access: Access) -> Iterator[HealthFinding]:
    index_stats, stats = access.stats(), statistics(access, None)
    for dead in stats.dead_links:
        yield _dead_link(access, dead.source, dead.target)
    for entry in dict.fromkeys(entry for entry, _ in index_stats.indirect):
        with suppress(CardkeepError):
            if targets := _relinked(access, access.load(entry.path))[1]:
                detail = Message.of("[[{target}]] is no file's name", target=targets[0])
                yield HealthFinding("indirect", entry.path, detail, fix="relink")
    for group in stats.duplicates:
        for path in group.paths[1:]:
            detail = Message.of("has the same title as {path}", path=group.paths[0])
            yield HealthFinding("duplicate", path, detail, group.paths[0])
    for card in stats.oversized:
        yield HealthFinding(
            "oversized", card.path, Message.of("{length} characters", length=card.length)
        )
    for note in stats.unreadable:
        original = original_of(note.path)
        yield HealthFinding(
            "copy" if original else "unreadable", note.path, note.reason, original or ""
        )
    for note in stats.skipped:
        yield HealthFinding("skipped", note.path, note.reason)
    for entry in index_stats.with_secrets:
        detail = Message.of("holds a secret, which agents see masked")
        yield HealthFinding("secret", entry.path, detail, fix="guard" if entry.is_live else None)
    for found in lint(access, notes_of(access)) if access.layout.indexed else ():
        card_entry = access.catalog.get(found.path)
        fix = _LINT_FIXES.get(found.rule) if card_entry and not card_entry.problem else None
        yield HealthFinding("lint", found.path, found.message, fix=fix)


def _dead_link(access: Access, path: str, target: str) -> HealthFinding:
    detail = Message.of("the link [[{target}]] leads nowhere", target=target)
    for entry in access.catalog.named(fold(target.rpartition("/")[2])):
        if entry.role is Role.TRASHED:
            return HealthFinding("dead", path, detail, entry.path, "restore")
    # A name with an extension is an attachment's, and a card cannot stand in for that.
    creatable = file_stem(target) == target and not posixpath.splitext(target)[1][1:].isalpha()
    return HealthFinding("dead", path, detail, target, "create" if creatable else None)


def _relinked(access: Access, note: Note) -> tuple[Note, list[str]]:
    """Rewrite links by title or alias to use file names, which Obsidian can follow.

    Returns the new note and the targets that were replaced.
    """
    targets = []

    def by_name(mention: Mention) -> str | None:
        found = access.resolve(mention.target, note.path)
        if not found or found.by == "name":
            return None
        targets.append(mention.target)
        return link_name(access.catalog, found.entry.path)

    return with_links_retargeted(note, by_name, lambda _: None), targets


@writing
def fix(access: Access, finding: HealthFinding) -> None:
    path = finding.path
    if finding.fix == "restore":
        restore(access, Restore(finding.other))
    elif finding.fix == "create":
        create_card(access, finding.other, posixpath.dirname(path))
    elif finding.fix == "guard":
        update(access, Update(path, kind=CREDENTIALS))
    else:
        old = access.load(path)
        commit(access, "fix", [FileEdit(path, old.data, _mended(access, old, finding.fix).data)])


def _mended(access: Access, note: Note, how: Fix | None) -> Note:
    if how == "relink":
        return _relinked(access, note)[0]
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


def dismiss_pair(access: Access, one: str, other: str) -> None:
    """Keep both cards for good: `open_pairs` lists them no more, for the person or for agents."""
    access.vault.service(Dismissals).add([Dismissal.of_pair(one, other)])


def similar_pairs(access: Access, seconds: float) -> tuple[list[HealthFinding], int]:
    """The pairs found after comparing for `seconds`, and the number of cards that are left."""
    pairs, uncompared = open_pairs(access, seconds)
    findings = []
    for reason, older, newer in pairs:
        if reason == "contradicts":
            detail = Message.of("is marked as contradicting {path}", path=older.path)
        elif reason == "repeats":
            detail = Message.of("says much the same as {path}", path=older.path)
        else:
            detail = Message.of("seems to be about the same subject as {path}", path=older.path)
        if fold(older.title) != fold(newer.title):  # Those are listed as duplicates.
            findings.append(HealthFinding("similar", newer.path, detail, older.path))
    return findings, uncompared
