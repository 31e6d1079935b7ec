"""What each agent has read and written in the last week, and roughly what that cost it."""

import time
from collections import Counter, defaultdict
from typing import NamedTuple, get_args

from cardkeep.core.access import Access
from cardkeep.core.access_record import Part
from cardkeep.core.actor import is_agent_name
from cardkeep.core.hosts import host_called

DAYS = 7
BYTES_PER_TOKEN = 4
"""About four letters of English, or a little more than one Chinese character."""


class Usage(NamedTuple):
    """One agent's week."""

    reads: int
    searches: int
    refusals: int
    writes: int
    tokens: dict[Part, int]
    """An estimate from the size of each text, counted once however often the model rereads it."""

    @classmethod
    def of(cls, totals: Counter[str]) -> "Usage":
        tokens = {part: totals[f"{part} bytes"] // BYTES_PER_TOKEN for part in get_args(Part)}
        return cls(totals["read"], totals["search"], totals["refused"], totals["write"], tokens)


UNUSED = Usage.of(Counter())


def weekly_usage(access: Access) -> dict[str, Usage]:
    """By the id of a known agent, under whichever names it has called, and else by its name."""
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for client, counts in access.vault.store.record.totals(DAYS).items():
        totals[host_called(client).id or client] += counts
    for client, count in access.vault.history.counts(time.time() - DAYS * 86400).items():
        if is_agent_name(client):
            totals[host_called(client).id or client]["write"] += count
    return {agent: Usage.of(counts) for agent, counts in totals.items()}
