"""Which memories an agent may be told of unasked, and the line that tells it of one."""

import re
from datetime import date
from typing import Any, NamedTuple

from cardkeep.core.access import Access
from cardkeep.core.actor import is_agent_name
from cardkeep.core.inbox import Inbox
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.errors import CardkeepError
from cardkeep.notes.additions import STAMP, additions
from cardkeep.notes.gist import gist, shortened
from cardkeep.notes.masking import Masker
from cardkeep.search.catalog import Entry
from cardkeep.vault.history import Authorship

# Hosts frame their own orders in tags such as <system-reminder> and <|im_start|>.
_TAG_START = re.compile(r"<(?=\s*[/|!]|[a-z]+[-_:]|system|user|assistant|human)", re.I)
_LONGEST_AUTHOR = 30
_LONGEST_TEXT = 300
_MOST_REMEMBERED = 5000


class Statement(NamedTuple):
    """What a card says now, who wrote that, and on which day."""

    text: str
    author: str
    day: str


class Memories(VaultService):
    """What context needs to know of cards beyond the catalog, kept for each version."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._inbox = vault.service(Inbox)
        self._authorships: dict[tuple[str, int], Authorship | None] = {}
        self._statements: dict[Entry, Statement] = {}

    def unreviewed(self, entry: Entry) -> Authorship | None:
        """A card's latest change, if an agent made it and the person has not kept it."""
        if (key := (entry.path, entry.stamp)) not in self._authorships:
            _make_room(self._authorships)
            self._authorships[key] = self.vault.history.authorship(entry.path)
        change = self._authorships.get(key)
        waits = change and is_agent_name(change.client) and not self._inbox.is_reviewed(change)
        return change if waits else None

    def may_give(self, access: Access, entry: Entry) -> bool:
        """Whether a card is current, and reviewed if it must be. Its project is not looked at."""
        if entry.status == "superseded" or entry.is_expired or entry.archive_of:
            return False
        if not (entry.is_live and access.listable(entry)):
            return False
        must_be_reviewed = access.settings.reviewed_only and access.is_memory(entry)
        return not (must_be_reviewed and self.unreviewed(entry))

    def statement(self, access: Access, entry: Entry) -> Statement:
        if not (found := self._statements.get(entry)):
            _make_room(self._statements)
            found = self._statements[entry] = _statement(access, entry)
        return found

    def line(self, access: Access, entry: Entry, length: int) -> str:
        """A card's line, with at most `length` bytes of its text.

        The marks come first, where neither the card's name nor its text can forge them.
        """
        text, author, day = self.statement(access, entry)
        waiting = self.unreviewed(entry)
        name = re.sub(r"[^\w.@ -]", "", waiting.client if waiting else author)[:_LONGEST_AUTHOR]
        project = f"project {entry.project}" if access.is_foreign(entry) else ""
        marks = filter(None, ("unreviewed" if waiting else "", name.strip(), day, project))
        fitting = len(text.encode()[:length].decode(errors="ignore"))
        said = shortened(text, fitting)
        return "\n- " + on_one_line(f"[{', '.join(marks)}] {entry.path}{said and ': '}{said}")

    def erase(self, path: str) -> None:
        self._statements.clear()
        self._authorships.clear()


def on_one_line(text: str) -> str:
    """Text that can start no line and no host's tag, and that holds no invisible character."""
    visible = "".join(filter(str.isprintable, " ".join(text.split())))
    return _TAG_START.sub("‹", visible)


def _statement(access: Access, entry: Entry) -> Statement:
    day = entry.updated or entry.created or date.fromtimestamp(max(entry.modified, 0)).isoformat()
    try:
        note = access.load(entry.path)
    except CardkeepError:
        return Statement("", entry.source, day)
    if note.is_credential:  # It has become one since it was indexed.
        return Statement("", entry.source, day)
    body = Masker(note, allowed=access.allowed_secrets(note.path)).body
    latest = max(additions(body), key=lambda each: (each.day, each.start), default=None)
    if not latest:
        text = entry.summary or gist(body, _LONGEST_TEXT)
        return Statement(on_one_line(text), entry.source, day)
    stamp = STAMP.match(body, latest.start)
    author = stamp["client"] if stamp else entry.source
    return Statement(on_one_line(gist(body, _LONGEST_TEXT)), author, latest.day)


def _make_room(cache: dict[Any, Any]) -> None:
    if len(cache) >= _MOST_REMEMBERED:
        cache.clear()
