"""A card as a read gives it: its properties, links and attachments."""

import os
from contextlib import suppress
from typing import Any

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.conflict_copies import copy_warnings
from cardkeep.errors import CardkeepError, Message
from cardkeep.notes.contents import ListedHeading
from cardkeep.notes.links import RELATED
from cardkeep.notes.masking import Masker
from cardkeep.notes.note import Note
from cardkeep.notes.relation_lines import INCOMING_WORDS
from cardkeep.notes.roles import Role
from cardkeep.search.indexer.digest import CARD_KEYS

_SHOWN_ELSEWHERE = CARD_KEYS - {"importance", "severity", "source", "occurred_at", "created"}


class CardLink(msgspec.Struct, frozen=True):
    """A link from a card. `path` is None if it leads nowhere."""

    target: str
    type: str
    path: str | None
    incoming: bool = False

    @property
    def reading(self) -> str:
        """The type as it reads from this card: `caused_by` where the other card `causes`."""
        return INCOMING_WORDS.get(self.type, self.type) if self.incoming else self.type


class Card(msgspec.Struct, frozen=True, omit_defaults=True):
    """A card's properties and links, with one page of its body."""

    title: str
    path: str
    version: str
    body: str
    status: str
    updated: str
    tags: tuple[str, ...]
    keywords: tuple[str, ...]
    aliases: tuple[str, ...]
    summary: str
    properties: dict[str, Any]
    """The properties that have no field of their own, as written."""
    links: list[CardLink]
    backlinks: list[str]
    attachments: list[str]
    length: int
    next_offset: int | None
    warnings: list[Message]
    offset: int = 0
    """Where `body` starts."""
    project: str = ""
    client: str = ""
    """Only for a past conversation: where it was held."""
    successor: str = ""
    """The path of the current card that has replaced this one."""
    expires: str = ""
    expired: bool = False
    outline: list[ListedHeading] = []
    """Only with the first page that is read of a long text."""
    headings_left_out: int = 0
    frontmatter: str = ""
    """The properties as the file has them. Only for the person, and only with the whole body."""


def card_without_text(access: Access, note: Note, masker: Masker, longest_list: int) -> Card:
    trashed = access.layout.role(note.path) is Role.TRASHED
    others = {k: v for k, v in note.properties.items() if k.lower() not in _SHOWN_ELSEWHERE}
    links, files = links_of(access, note, masker), attachments_of(access, note)
    referrers = access.referrers(note.path)
    entry = access.catalog.get(note.path)
    successor = access.successor(entry) if entry else None
    warnings = [note.problem.message] if note.problem else []
    warnings += copy_warnings(access, [note.path])
    if max(map(len, (note.tags, links, referrers, files))) > longest_list:
        warnings.append(Message.of("Lists stop after {limit} items.", limit=longest_list))
    return Card(
        title=masker.field(note.title),
        path=note.path,
        version=note.version,
        body="",
        status="deleted" if trashed else masker.field(note.status),
        updated=note.updated or note.created,
        tags=masker.fields(note.tags[:longest_list]),
        keywords=masker.fields(note.keywords),
        aliases=masker.fields(note.aliases),
        summary=masker.field(note.summary),
        properties=masker.value(others),
        links=links[:longest_list],
        backlinks=[referrer.path for referrer in referrers[:longest_list]],
        attachments=[access.folder.absolute(path) for path in files[:longest_list]],
        length=0,
        next_offset=None,
        warnings=warnings,
        project=masker.field(note.project),
        successor=successor.path if successor else "",
        expires=note.expires,
        expired=note.is_expired,
    )


def links_of(access: Access, note: Note, masker: Masker) -> list[CardLink]:
    """A note's links. A card that is declared by title and linked by file name counts once."""
    incoming = {relation.target for relation in note.relations if relation.incoming}
    links, reached = [], set()
    for link in note.links:
        destination = access.resolve(link.target, note.path)
        path = destination.entry.path if destination else None
        if path is None or link.type != RELATED or path not in reached:
            target, kind = masker.fields((link.target, link.type))
            links.append(CardLink(target, kind, path, link.target in incoming))
        reached.add(path)
    return links


def attachments_of(access: Access, note: Note) -> list[str]:
    """The vault paths of the files that a note embeds."""
    found = []
    for target in note.embeds:
        with suppress(CardkeepError):
            inside = os.path.isabs(target) and target.startswith(str(access.folder.root))
            destination = access.resolve(
                access.folder.relative(target) if inside else target, note.path
            )
            if destination and destination.entry.role is Role.FILE:
                found.append(destination.entry.path)
    return list(dict.fromkeys(found))
