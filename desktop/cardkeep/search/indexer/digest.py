"""From a file to what the indexes keep of it."""

import string
import sys
from collections.abc import Container, Iterator
from dataclasses import dataclass
from zlib import crc32

import msgspec

from cardkeep.errors import CardkeepError, IoFailure, NotFound, OutsideVault
from cardkeep.notes.additions import STAMP, Addition, additions, without_stamps
from cardkeep.notes.canvas import canvas_targets, is_canvas
from cardkeep.notes.inline_data import without_data
from cardkeep.notes.links import RELATED, WIKILINK, Link
from cardkeep.notes.masking import Masker
from cardkeep.notes.names import fold, stem_of
from cardkeep.notes.note import SUCCESSOR_KEY, Note
from cardkeep.notes.relation_lines import relation_lines
from cardkeep.notes.roles import Role
from cardkeep.notes.secrets import mask
from cardkeep.notes.text import decode, spliced
from cardkeep.search.catalog import OUTDATED, UNREAD, Entry
from cardkeep.search.days import moment_of, written_days
from cardkeep.search.document import Document, TokenisedCard, decode_record, prepare
from cardkeep.search.indexer.properties import property_labels
from cardkeep.vault.folder import Folder, Offloaded, stamp_of
from cardkeep.vault.generated_files import GENERATED_KEYS

_WHITE_SPACE = string.whitespace.encode()
_FILING_KEYS = ("type", "domain", "scope", "status")
_LINKING_KEYS = ("links", "status", SUCCESSOR_KEY)
CARD_KEYS = frozenset(
    {"formatversion", "kind", "title", "tags", "keywords", "importance", "created", "updated"}
    | {"status", "severity", "source", "occurred_at", "links", "aliases", "summary", "description"}
)


@dataclass(frozen=True, slots=True)
class Digest:
    """What the indexes keep of one file: its catalog entry and its words."""

    path: str
    entry: Entry | None
    """None if the file is gone."""
    words: TokenisedCard | None = None


def digest(folder: Folder, path: str, role: Role, allowed: Container[str] = ()) -> Digest:
    """Read a file for the catalog and, if it is a live card, for the word index.

    The `allowed` values are not masked.
    """
    entry, note, masker, modified = _read(folder, path, role, allowed)
    if not (entry and entry.is_live) or entry.locked:
        return Digest(path, entry)
    document = document_of(note, masker) if note and masker else Document(path, entry.title, "")
    moment = moment_of(document.days, modified or entry.modified)
    wording = _wording(note, document) if note and not document.days else 0
    added = len(document.additions) if entry.marked_memory else 0
    entry = msgspec.structs.replace(entry, moment=moment, wording=wording, additions=added)
    return Digest(path, entry, prepare(msgspec.structs.replace(document, moment=moment)))


def with_earlier_moment(read: Digest, old: Entry | None) -> Digest:
    """An undated card's digest with the time that it had, if only its links have changed."""
    new = read.entry
    if not (old and new and read.words and old.wording == new.wording != 0):
        return read
    was_touched = old.version == new.version and old.modified != new.modified
    if was_touched or old.moment == new.moment:
        return read
    document = decode_record(read.words.record).document()
    document = msgspec.structs.replace(document, path=read.path, moment=old.moment)
    return Digest(read.path, msgspec.structs.replace(new, moment=old.moment), prepare(document))


def _wording(note: Note, document: Document) -> int:
    values = [_flat(value) for key, value in note.properties.items() if key not in _LINKING_KEYS]
    text = WIKILINK.sub("", " ".join([*values, document.body]))
    return crc32(text.encode(errors="replace").translate(None, _WHITE_SPACE)) + 1


def read_entry(
    folder: Folder, path: str, role: Role, allowed: Container[str] = ()
) -> tuple[Entry | None, Note | None, Masker | None]:
    """A file's entry (None if it is gone), and its note and masker if its text was read."""
    return _read(folder, path, role, allowed)[:3]


def _read(
    folder: Folder, path: str, role: Role, allowed: Container[str]
) -> tuple[Entry | None, Note | None, Masker | None, float]:
    """As `read_entry`, with the exact time of a file whose text was read."""
    if role is Role.FILE and is_canvas(path):
        return _canvas_entry(folder, path), None, None, 0
    # Generated files are large, change with every write, and have no links to repair.
    if role is Role.FILE or (role is Role.RESERVED and fold(path) in GENERATED_KEYS):
        return _by_name(folder, path, role, None), None, None, 0
    try:
        file = folder.read(path)
    except (NotFound, OutsideVault):
        return None, None, None, 0
    except CardkeepError as error:
        return _by_name(folder, path, role, error), None, None, 0
    note = folder.note(file.data, path)
    masker = Masker(note, active=not note.is_credential, allowed=allowed)
    entry = entry_of(note, masker, role, stamp_of(file.status), int(file.status.st_mtime))
    return entry, note, masker, file.status.st_mtime


def _canvas_entry(folder: Folder, path: str) -> Entry | None:
    """A canvas is no card, but it links to cards."""
    entry = _by_name(folder, path, Role.FILE, None)
    try:
        targets = canvas_targets(decode(folder.read(path).data))
    except IoFailure:
        return entry and msgspec.structs.replace(entry, stamp=UNREAD)
    except (CardkeepError, UnicodeDecodeError):
        return entry
    links = tuple(Link(mask(target), RELATED) for target in targets)
    return entry and msgspec.structs.replace(entry, links=links)


def _by_name(folder: Folder, path: str, role: Role, error: CardkeepError | None) -> Entry | None:
    """The entry of a file whose text is not read."""
    if not (status := folder.status(path)):
        return None
    return Entry(
        path,
        role,
        UNREAD if isinstance(error, IoFailure) else stamp_of(status),
        int(status.st_mtime),
        title=mask(stem_of(path)) if error else "",
        credential=folder.in_credentials(path),
        problem=error.message if error else None,
        locked=isinstance(error, IoFailure) and not isinstance(error, Offloaded),
    )


def entry_of(note: Note, masker: Masker, role: Role, stamp: int = 0, modified: int = 0) -> Entry:
    kind, domain, scope, status = (masker.field(note.prop(key)) for key in _FILING_KEYS)
    return Entry(
        note.path,
        role,
        stamp,
        modified,
        version=note.version,
        title=masker.field(note.title),
        aliases=masker.fields(note.aliases),
        tags=tuple(map(sys.intern, masker.fields(note.tags))),
        keywords=masker.fields(note.keywords),
        summary=masker.field(note.summary),
        status=sys.intern(masker.field(note.status)),
        importance=note.importance,
        created=note.created,
        updated=note.updated,
        length=len(note.prose),
        links=tuple(Link(masker.field(link.target), link.type) for link in note.links),
        embeds=masker.fields(note.embeds),
        source=masker.field(note.prop("source")),
        filing=(kind, domain, scope, status) if kind or domain or scope else None,
        credential=note.is_credential,
        has_secret=masker.found,
        default_open=note.default_open,
        marked_memory=note.is_marked_memory,
        pinned=note.is_pinned,
        archive_of=note.archive_of,
        purpose=masker.field(note.prop("purpose")),
        project=sys.intern(masker.field(note.project)),
        repository=sys.intern(masker.field(note.prop("repository"))),
        expires=note.expires,
        superseded_by=masker.field(note.superseded_by),
        unwritten=masker.fields(note.unwritten_targets),
        problem=note.problem.message if note.problem else None,
    )


def document_of(note: Note, masker: Masker) -> Document:
    """A note for searching. Stamps, the headings of days and relation lines become empty lines."""
    body = without_data(note.body, keep_lines=True)
    added, lines = additions(body), list(relation_lines(body, note.relations))
    relations = [f"{relation.target} {relation.description}" for relation in note.relations]
    declared = {relation.target for relation in note.relations}
    relations += [body[line.start : line.end] for line in lines if line.target not in declared]
    spans = {(a.heading.start, a.heading.end) for a in added} | {(r.start, r.end) for r in lines}
    text = spliced(body, [(a, b, "\n" * body.count("\n", a, b)) for a, b in spans])
    # A search for a successor should not find the card that it replaced.
    skipped = CARD_KEYS | {SUCCESSOR_KEY}
    others = [_flat(value) for key, value in note.properties.items() if key.lower() not in skipped]
    return Document(
        path=note.path,
        title=masker.field(note.title),
        body=masker.field(without_stamps(text)),
        body_line=note.body_line,
        aliases=masker.fields(note.aliases),
        keywords=masker.fields(note.keywords),
        tags=masker.fields(note.tags),
        summary=masker.field(note.summary),
        extra=masker.field("\n".join(relations + others)),
        days=written_days(note, (addition.day for addition in added)),
        importance=note.importance,
        outdated=note.status in OUTDATED,
        project=masker.field(note.project),
        expires=note.expires,
        created=note.created,
        additions=tuple(_placed(body, added, masker)),
        properties=property_labels(note, masker),
    )


def _placed(
    body: str, added: list[Addition], masker: Masker
) -> Iterator[tuple[int, int, str, str]]:
    """Each addition's first and last line, its day and its client."""
    line = at = 0
    for addition in added:
        line += body.count("\n", at, at := addition.start)
        stamp = STAMP.match(body, at)
        client = masker.field(stamp["client"]) if stamp else ""
        yield line, line + body.count("\n", at, addition.end), addition.day, client


def _flat(value: object) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    return " ".join(map(_flat, value)) if isinstance(value, list) else str(value)
