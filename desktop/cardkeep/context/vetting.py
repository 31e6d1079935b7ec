"""Keeping the overview from being a way round the rules of the briefing."""

from collections.abc import Iterable
from itertools import islice

from cardkeep.context.lines import UNREVIEWED
from cardkeep.context.listing import described
from cardkeep.context.reviews import Quota, Reviews
from cardkeep.core.access import Access
from cardkeep.search.catalog import Entry

_LOOKED_AT_IN_A_FOLDER = 20


class Vetting:
    """What one overview may say of a source. `access` is None for a source outside the vault."""

    def __init__(self, access: Access | None) -> None:
        self._access = access
        self._quota = Quota(access) if access else None

    def applies(self, entry: Entry) -> bool:
        """False for a memory that is outdated, or another project's."""
        access = self._access
        is_memory = access and access.is_memory(entry)
        return not (access and is_memory and (entry.is_outdated or access.is_foreign(entry)))

    def line(self, entry: Entry, name: str) -> str:
        """A note's line, empty if it is withheld. An own note loses only its description."""
        access, text = self._access, described(name, entry)
        if not (access and self._quota) or (text == name and not access.is_memory(entry)):
            return f"\n- {text}"
        change = access.vault.service(Reviews).unreviewed(access, entry)
        if self._quota.take(change):
            return f"\n- [{UNREVIEWED}] {text}" if change else f"\n- {text}"
        return "" if access.is_memory(entry) else f"\n- {name}"

    def names_folder(self, path: str, notes: Iterable[Entry]) -> bool:
        """Whether to name a folder. An agent may have named one that has only unreviewed notes."""
        access, change = self._access, None
        if not (access and self._quota) or access.layout.is_for_memories(path):
            return True
        for entry in islice(notes, _LOOKED_AT_IN_A_FOLDER):
            if not (change := access.vault.service(Reviews).unreviewed(access, entry)):
                break
        return self._quota.take(change)
