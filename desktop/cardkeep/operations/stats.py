"""memory_stats: how many cards there are, and what is wrong with them."""

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.requests import Counts, Stats
from cardkeep.errors import Message
from cardkeep.notes.names import fold
from cardkeep.operations.tidying import Tidying, tidying
from cardkeep.vault.folder import LeftOut

_LONGEST_LIST, _MOST_TO_TIDY = 50, 10


class KindCount(msgspec.Struct, frozen=True):
    """The number of cards in one top-level folder."""

    dir: str
    count: int


class Oversized(msgspec.Struct, frozen=True):
    """A card that is over the hard limit."""

    title: str
    path: str
    length: int


class Duplicate(msgspec.Struct, frozen=True):
    """A title that several cards share."""

    title: str
    paths: list[str]


class DeadLink(msgspec.Struct, frozen=True):
    """A link that leads to no note."""

    source: str
    target: str


class UnreadableNote(msgspec.Struct, frozen=True):
    """A file that cannot be read as a note, and why."""

    path: str
    reason: Message


class Statistics(msgspec.Struct, frozen=True):
    """The result of stats: the counts of cards, and lists of their faults."""

    total: int
    kinds: list[KindCount]
    trashed: int
    oversized: list[Oversized]
    duplicates: list[Duplicate]
    dead_links: list[DeadLink]
    external_links: int
    broken_in_obsidian: list[DeadLink]
    """Links by a title or an alias, which Cardkeep follows and Obsidian does not."""
    unreadable: list[UnreadableNote]
    skipped: list[UnreadableNote]
    """What is left out on purpose, such as a link to another folder."""
    counts: dict[str, int]
    """The full length of each list, as long ones are cut."""
    partial: bool
    warnings: list[Message]
    tidy: Tidying = Tidying()


def stats(access: Access, request: Stats) -> Statistics:
    counted = statistics(access, _LONGEST_LIST)
    return msgspec.structs.replace(counted, tidy=tidying(access, _MOST_TO_TIDY))


def counts(access: Access, request: Counts) -> Statistics:
    return statistics(access, _LONGEST_LIST)


def statistics(access: Access, longest: int | None) -> Statistics:
    """The counts and faults, without what needs tidying, which takes longer to find."""
    vault_stats = access.stats()
    kinds = [KindCount(name, count) for name, count in vault_stats.kinds.items()]
    folders = {fold(kind.dir) for kind in kinds} | {".", "..", ""}
    links = [(entry, target) for entry, target in vault_stats.dead_links if access.listable(entry)]
    # A link into a folder that this vault does not have is meant for another place.
    dead = [(e, t) for e, t in links if "/" not in t or fold(t.partition("/")[0]) in folders]
    groups = [list(filter(access.listable, group)) for group in vault_stats.duplicates]
    duplicates = [Duplicate(g[0].title, [e.path for e in g]) for g in groups if len(g) > 1]
    oversized = [e for e in vault_stats.oversized if access.listable(e) and access.is_memory(e)]
    unreadable = [
        UnreadableNote(entry.path, entry.problem)
        for entry in filter(access.listable, vault_stats.troubled)
        if entry.problem
    ]
    skipped = sorted(access.vault.indexer.skipped.items())
    named = [UnreadableNote(path, why) for path, why in skipped if not access.hides(path)]
    left_out = [note for note in named if isinstance(note.reason, LeftOut)]
    unreadable += [note for note in named if not isinstance(note.reason, LeftOut)]
    indirect = [
        DeadLink(e.path, target) for e, target in vault_stats.indirect if access.listable(e)
    ]
    return Statistics(
        total=sum(kind.count for kind in kinds),
        kinds=kinds[:longest],
        trashed=vault_stats.trashed,
        oversized=[Oversized(e.title, e.path, e.length) for e in oversized[:longest]],
        duplicates=duplicates[:longest],
        dead_links=[DeadLink(entry.path, target) for entry, target in dead[:longest]],
        external_links=len(links) - len(dead),
        broken_in_obsidian=indirect[:longest],
        unreadable=unreadable[:longest],
        skipped=left_out[:longest],
        counts={
            "kinds": len(kinds),
            "oversized": len(oversized),
            "duplicates": len(duplicates),
            "dead_links": len(dead),
            "broken_in_obsidian": len(indirect),
            "unreadable": len(unreadable),
            "skipped": len(left_out),
        },
        partial=not access.complete,
        warnings=[]
        if access.is_agent
        else [*access.vault.unmatched_guards(), *access.vault.notices()],
    )
