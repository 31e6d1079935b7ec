"""Which conversations may be kept, and the project that a folder belongs to."""

import os
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from pathlib import Path, PurePath
from typing import NamedTuple, Self

from cardkeep.conversations.records import Conversation, Place
from cardkeep.core.projects import printable, repository_at
from cardkeep.notes.names import fold
from cardkeep.settings import Settings
from cardkeep.system.paths import typed_path


class KeepingRules(NamedTuple):
    """The person's limits, as they stand today."""

    clients: frozenset[str]
    excluded: frozenset[str]
    oldest: float
    """The earliest time at which a kept conversation may have ended. It moves once a day."""

    @classmethod
    def of(cls, settings: Settings, today: date | None = None) -> Self:
        first_day = (today or date.today()) - timedelta(min(settings.conversation_days, 18_000))
        names = (_comparable(typed_path(name)) for name in settings.excluded_projects)
        return cls(
            frozenset(settings.conversations),
            frozenset(filter(None, names)),
            datetime.combine(first_day, time()).timestamp(),
        )

    def excludes(self, places: Iterable[Place]) -> bool:
        return bool(self.excluded) and any(self.excluded & _names(place) for place in places)

    def keeps(self, conversation: Conversation) -> bool:
        return conversation.time >= self.oldest and not self.excludes(conversation.places)


def place_of(folder: str, vaults: Iterable[str]) -> Place:
    """A folder that has been deleted cannot be asked, so its own name stands for its project."""
    if not os.path.isabs(folder) or "\0" in folder:
        return Place()
    folder = os.path.realpath(folder).encode(errors="replace").decode()
    if found := repository_at(folder, tuple(map(Path, vaults))):
        remotes = (fold(printable(f"{owner}/{found.name}")) for owner in found.owners)
        return Place(folder, printable(found.name), tuple(remotes))
    return Place(folder, "" if os.path.exists(folder) else printable(os.path.basename(folder)))


def _names(place: Place) -> set[str]:
    """All by which a person may name a project. A folder's name or path covers what is in it."""
    folder = PurePath(place.folder)
    folders = (name for each in (folder, *folder.parents) for name in (each.name, str(each)))
    return set(map(_comparable, (place.project, *place.repositories, *folders)))


def _comparable(name: str) -> str:
    return fold(name).replace("\\", "/").rstrip("/")
