"""Which cards hold an agent's words that the person has not kept, and how many may be given."""

from collections import Counter
from collections.abc import Hashable
from functools import lru_cache

from cardkeep.context.statements import Statements
from cardkeep.core.access import Access
from cardkeep.core.actor import is_agent_name
from cardkeep.core.inbox import Inbox
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.notes.names import fold
from cardkeep.search.catalog import Entry, name_key
from cardkeep.vault.history_queries import Authorship

_FROM_ONE_CONVERSATION = 5
_MOST_REMEMBERED = 10_000


class Reviews(VaultService):
    """What the history and the inbox say about each card."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._inbox = vault.service(Inbox)
        self._cached = lru_cache(_MOST_REMEMBERED)(self._look_up)

    @property
    def generation(self) -> Hashable:
        """A value that changes whenever an unchanged card's standing may have."""
        return self._inbox.generation, self.vault.history.placings

    def author(self, entry: Entry) -> str:
        """The agent that last wrote in a card, if the history names one."""
        return self._cached(entry.path, entry.stamp, self.generation)[0]

    def unreviewed(self, access: Access, entry: Entry) -> Authorship | None:
        """The agent's change that decides what a card says, unless the person has kept it."""
        _, writing, repair = self._cached(entry.path, entry.stamp, self.generation)
        if writing or not repair:
            return writing
        # Renaming a card puts the agent's words into every link to it.
        text = fold(self.vault.service(Statements).of(access, entry).text)
        return repair if any(name_key(link.target)[:10] in text for link in entry.links) else None

    def may_give(self, access: Access, entry: Entry) -> bool:
        """Whether a card is current, and reviewed if it must be. Its project is not looked at."""
        if entry.status == "superseded" or entry.is_expired or entry.archive_of:
            return False
        if not (entry.is_live and access.listable(entry)):
            return False
        return not (access.settings.reviewed_only and self.unreviewed(access, entry))

    def erase(self, path: str) -> None:
        self._cached.cache_clear()

    def _look_up(self, path: str, *_: Hashable) -> tuple[str, Authorship | None, Authorship | None]:
        """A card's author, and its unreviewed writing and repair. The rest is the cache's key."""
        writing, repair = (
            change if change and is_agent_name(change.client) else None
            for change in self.vault.history.authorship(path)
        )
        author = writing.client if writing else ""
        return author, self._if_unreviewed(writing), self._if_unreviewed(repair)

    def _if_unreviewed(self, change: Authorship | None) -> Authorship | None:
        return None if not change or self._inbox.is_reviewed(change) else change


class Quota:
    """The lines that each conversation's unreviewed changes may still take in one text."""

    def __init__(self, access: Access) -> None:
        self._most = 0 if access.settings.reviewed_only else _FROM_ONE_CONVERSATION
        self._taken: Counter[str] = Counter()

    def take(self, change: Authorship | None) -> bool:
        """Count a line. False if it is unreviewed, and its conversation has had its share."""
        if not change:
            return True
        self._taken[origin := change.conversation or change.client] += 1
        return self._taken[origin] <= self._most
