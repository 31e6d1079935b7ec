"""What is stored about guarded folders, and what the person is told of it."""

import time

import msgspec

from cardkeep.core.new_folders import FolderRecord
from cardkeep.core.traces import Trace, folders_above
from cardkeep.errors import Message
from cardkeep.settings import Settings

NOTICE_SECONDS = 7 * 86_400


class Hold(msgspec.Struct, frozen=True):
    """A folder that is guarded for now, because it may be the guarded folder `origin`."""

    key: str
    folder: str
    origin: str
    asks: bool
    """False while it may still be filling, so that the person is not asked too early."""


class GuardMove(msgspec.Struct, frozen=True):
    """A guard that has followed its folder to a new name."""

    time: float
    key: str
    old: str
    new: str


class GuardState(msgspec.Struct, omit_defaults=True):
    """The content of a store's `guards.json`."""

    traces: list[Trace] = []
    folders: FolderRecord = msgspec.field(default_factory=FolderRecord)
    holds: list[Hold] = []
    moves: list[GuardMove] = []


def notices_about(moves: list[GuardMove], holds: list[Hold], settings: Settings) -> list[Message]:
    recent = (m for m in moves if time.time() - m.time < NOTICE_SECONDS)
    return [
        *(
            Message.of(
                "The folder {old} is now {new}, so {key} names {new}.",
                old=move.old,
                new=move.new,
                key=move.key,
            )
            for move in recent
            if move.new in getattr(settings, move.key)
        ),
        *(
            Message.of(
                "{folder} may hold the notes of {origin}, so it is guarded in the same way "
                "until you answer in the Inbox.",
                folder=hold.folder,
                origin=hold.origin,
            )
            for hold in holds
        ),
    ]


def outermost(holds: list[Hold]) -> list[Hold]:
    """The holds, without those that lie in another of their sort."""
    held = {(hold.key, hold.origin, hold.folder, hold.asks) for hold in holds}
    return [
        hold
        for hold in sorted(holds, key=lambda hold: hold.folder)
        if not any(
            (hold.key, hold.origin, above, asks) in held
            for above in folders_above(hold.folder)
            for asks in (True, hold.asks)
        )
    ]
