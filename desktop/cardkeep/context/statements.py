"""What a card says now, in a few words."""

from datetime import date
from typing import NamedTuple

from cardkeep.core.access import Access
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.errors import CardkeepError
from cardkeep.limits import KIB
from cardkeep.notes.additions import STAMP
from cardkeep.notes.gist import gist, newest_additions
from cardkeep.notes.inline_data import without_data
from cardkeep.notes.masking import Masker
from cardkeep.notes.note import Note
from cardkeep.notes.relation_lines import without_relation_lines
from cardkeep.search.catalog import Entry

LONGEST_TEXT = 300
_MOST_REMEMBERED = 5000
_READ_AT_EACH_END = 32 * KIB


class Statement(NamedTuple):
    """What a card says now, and by its own account who wrote that on which day."""

    text: str
    author: str
    day: str


class Statements(VaultService):
    """The statements of cards, kept for each version."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._known: dict[Entry, Statement] = {}

    def of(self, access: Access, entry: Entry) -> Statement:
        if not (found := self._known.get(entry)):
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            found = self._known[entry] = _statement(access, entry)
        return found

    def erase(self, path: str) -> None:
        self._known.clear()


def _statement(access: Access, entry: Entry) -> Statement:
    day = entry.updated or entry.created or date.fromtimestamp(max(entry.modified, 0)).isoformat()
    try:
        note = access.load(entry.path)
    except CardkeepError:
        return Statement("", entry.source, day)
    # It may have become a credential since it was indexed.
    body = "" if note.is_credential else _body(access, entry, note)
    if not (added := newest_additions(body)):
        return Statement(entry.summary or gist(body, LONGEST_TEXT), entry.source, day)
    stamp = STAMP.match(body, added[0].start)
    author = stamp["client"] if stamp else entry.source
    return Statement(gist(body, LONGEST_TEXT), author, added[0].day)


def _body(access: Access, entry: Entry, note: Note) -> str:
    """A note's masked body. Of a long one, the opening and a memory's last section will do."""
    body, is_clean = note.body, note.version == entry.version and not entry.has_secret
    if len(body) > 2 * _READ_AT_EACH_END:
        if not is_clean:  # Only a scan of it all finds each secret, and a step cannot wait for one.
            return ""
        last = body.rfind("\n## ", _READ_AT_EACH_END) if entry.additions else -1
        end = body[last : last + _READ_AT_EACH_END] if last >= 0 else ""
        body = body[:_READ_AT_EACH_END] + end
    # An agent can put a relation's description there without a change that counts as writing.
    body = without_relation_lines(without_data(body), note.relations)
    masker = Masker(note, active=not is_clean, allowed=access.allowed_secrets(note.path))
    return masker.field(body)
