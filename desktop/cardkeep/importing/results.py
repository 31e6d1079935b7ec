"""What an import reports. A server imports this at its start, so it is light."""

from typing import Literal

import msgspec

from cardkeep.importing.places import ImportedCard
from cardkeep.importing.records import Format, Remark

State = Literal["preview", "imported", "unchanged"]


class Imported(msgspec.Struct, frozen=True):
    """The result of an import, or of its preview."""

    state: State
    format: Format
    folder: str
    created: int
    appended: int
    known: int
    """Records that an earlier import brought."""
    deleted: int
    """Records left out because their cards have been deleted since."""
    images: int
    cards: list[ImportedCard]
    skipped: list[Remark]
    warnings: list[Remark]
    version: str
    change: int | None = None
    """The import's id in the history, by which it can be undone."""
