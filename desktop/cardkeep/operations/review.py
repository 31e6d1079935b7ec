"""The person's review of agents: the inbox of their changes, and the record of their access."""

from datetime import datetime

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.access_record import Action
from cardkeep.core.inbox import Inbox
from cardkeep.core.recording import Recorder
from cardkeep.core.requests import ClearActivity, Keep, ListActivity, ListInbox
from cardkeep.errors import Invalid
from cardkeep.vault.history_queries import Change


class Kept(msgspec.Struct, frozen=True):
    """The result of keep: the changes that have left the inbox."""

    ids: list[int]


class Accessed(msgspec.Struct, frozen=True):
    """One entry of the record of access, as `Use` describes it."""

    time: str
    client: str
    action: Action
    subject: str
    way: str
    code: str
    cards: tuple[str, ...]


class Cleared(msgspec.Struct, frozen=True):
    """The result of clearing the record of access."""

    cleared: bool = True


def list_inbox(access: Access, request: ListInbox) -> list[Change]:
    access.vault.tidy_history()
    return access.vault.service(Inbox).waiting()[: request.limit]


def keep(access: Access, request: Keep) -> Kept:
    if bool(request.ids) == request.all:
        raise Invalid("Give either the ids of the changes to keep, or --all.")
    return Kept(access.vault.service(Inbox).keep(request.ids or None))


def list_activity(access: Access, request: ListActivity) -> list[Accessed]:
    uses = access.vault.store.record.latest(access.settings.history_days, request.limit or -1)
    return [
        Accessed(datetime.fromtimestamp(u.time).astimezone().isoformat(timespec="seconds"), *u[1:])
        for u in uses
    ]


def clear_activity(access: Access, request: ClearActivity) -> Cleared:
    access.vault.service(Recorder).clear()
    return Cleared()
