"""The cards around a note: those that it links to, and the lines that link to it."""

from contextlib import suppress
from dataclasses import dataclass, replace

from cardkeep.core.access import Access
from cardkeep.errors import CardkeepError, NotFound
from cardkeep.notes.gist import prose
from cardkeep.notes.links import WIKILINK, Relation, mentions
from cardkeep.notes.names import stem_of
from cardkeep.notes.note import Note
from cardkeep.notes.relation_lines import INCOMING_WORDS
from cardkeep.notes.roles import Role
from cardkeep.notes.text import line_end, line_start
from cardkeep.search.catalog import Entry

MENTIONS = "mentions"
"""The type of a link that stands in a text, and declares no relation."""

_MOST_REFERRERS = 200
_LONGEST_LINE = 200


@dataclass(frozen=True)
class Reference:
    """A line of another card that links here."""

    path: str
    title: str
    line: int
    text: str
    target: str


@dataclass(frozen=True)
class Neighbour:
    """A card that a note links to or is linked from."""

    title: str
    path: str | None
    """None if the link leads nowhere."""
    type: str
    incoming: bool | None
    """Whether it reads "neighbour causes note". None if each of the two says that of itself."""
    remark: str = ""
    """The relation's description, or the line that mentions the note."""
    is_current: bool = True


def destination(access: Access, target: str, source: str) -> str:
    """The note that a clicked link leads to."""
    found = access.resolve(target, source)
    if not found or found.entry.role is Role.FILE:
        raise NotFound("No card is called {name}.", name=target)
    return found.entry.path


def references(access: Access, path: str) -> list[Reference]:
    """The lines that link to a note.

    A card is listed without its lines if it is a credential or comes after `_MOST_REFERRERS`.
    """
    found = []
    for number, entry in enumerate(access.referrers(path)):
        leading = [
            t for t in entry.targets if access.catalog.leads_to(t, entry.path, path, access.visible)
        ]
        lines: dict[int, Reference] = {}
        with suppress(CardkeepError):
            readable = number < _MOST_REFERRERS and not entry.credential
            text = access.load(entry.path).lf_text if readable else ""
            for mention in mentions(text):
                if access.catalog.leads_to(mention.target, entry.path, path, access.visible):
                    start = max(line_start(text, mention.start), mention.start - _LONGEST_LINE // 4)
                    line = text.count("\n", 0, start) + 1
                    quoted = text[start : line_end(text, start)][:_LONGEST_LINE].strip()
                    reference = Reference(
                        entry.path, entry.title or entry.path, line, quoted, mention.target
                    )
                    lines.setdefault(line, reference)
        declared = [
            Reference(entry.path, entry.title or entry.path, 0, "", target)
            for target in leading[:1]
        ]
        found += list(lines.values()) or declared
    return found


def neighbours(access: Access, note: Note) -> list[Neighbour]:
    """The cards around a note: declared relations, then mentions out, then those in.

    A link that only says which card replaced another is left out.
    """
    found: dict[str, Neighbour] = {}
    declared = {relation.target: relation for relation in reversed(note.relations)}
    for link in note.links:
        to = access.resolve(link.target, note.path)
        relation = declared.get(link.target) or Relation(link.target, MENTIONS)
        if link.target == note.superseded_by and relation.type == MENTIONS:
            continue
        if not to:
            found.setdefault(link.target, _neighbour(None, relation))
        elif to.entry.path != note.path and to.entry.role is not Role.FILE:
            found.setdefault(to.entry.path, _neighbour(to.entry, relation))
    mentioning = []
    lines = {line.path: line for line in reversed(references(access, note.path))}
    for number, entry in enumerate(access.referrers(note.path)):
        if entry.role is Role.FILE:  # A canvas cannot be opened here.
            continue
        mine = found.get(entry.path)
        theirs = _relation_to(access, entry, note) if number < _MOST_REFERRERS else None
        is_new = not mine or mine.type == MENTIONS
        if theirs and is_new:
            found[entry.path] = replace(_neighbour(entry, theirs), incoming=not theirs.incoming)
        elif theirs and mine:
            same = (theirs.type, theirs.incoming) == (mine.type, mine.incoming)
            if same and mine.type in INCOMING_WORDS:
                found[entry.path] = replace(mine, incoming=None)
        elif is_new and not _leads_here(access, entry.superseded_by, entry, note):
            mention = Relation("", MENTIONS, 0, _quote(lines.get(entry.path)), True)
            mentioning.append(_neighbour(entry, mention))
    return sorted(found.values(), key=lambda neighbour: neighbour.type == MENTIONS) + mentioning


def _neighbour(entry: Entry | None, relation: Relation) -> Neighbour:
    return Neighbour(
        (entry.title or stem_of(entry.path)) if entry else relation.target,
        entry.path if entry else None,
        relation.type,
        relation.incoming,
        relation.description,
        bool(entry and entry.is_live and not entry.is_outdated),
    )


def _quote(line: Reference | None) -> str:
    """The words around a link, without markup. Empty if the link stands alone."""
    text = line.text if line else ""
    return prose(text) if any(map(str.isalnum, WIKILINK.sub("", text))) else ""


def _relation_to(access: Access, entry: Entry, note: Note) -> Relation | None:
    """What another card declares of a note. The catalog does not know its direction."""
    with suppress(CardkeepError):
        relations = () if entry.credential else access.load(entry.path).relations
        return next((r for r in relations if _leads_here(access, r.target, entry, note)), None)
    return None


def _leads_here(access: Access, target: str, entry: Entry, note: Note) -> bool:
    return bool(target) and access.catalog.leads_to(target, entry.path, note.path, access.visible)
