"""Retiring the cards that a new one replaces, and making a retired one current again."""

from collections.abc import Sequence
from typing import Any

from cardkeep.core.access import Access
from cardkeep.core.approvals import Proposal
from cardkeep.core.archives import SUPERSEDED
from cardkeep.core.landing import Landing
from cardkeep.core.lookup import find_card
from cardkeep.core.moving import link_name
from cardkeep.core.projects import Workplace
from cardkeep.core.rewrites import WriteState, hold, reason_to_wait
from cardkeep.errors import Invalid, Message, NotFound
from cardkeep.notes.edit import with_properties
from cardkeep.notes.names import fold
from cardkeep.notes.note import DEFAULT_IMPORTANCE, SCOPE_KEYS, SUCCESSOR_KEY, Note
from cardkeep.notes.values import today
from cardkeep.search.catalog import OUTDATED

_MOST_REPLACED = 50


class Replacing:
    """The cards that one save replaces, each as it is and as it will be."""

    def __init__(self, access: Access, names: Sequence[str], successor: Landing) -> None:
        self._access = access
        self.at_once: list[tuple[Note, Note]] = []
        self.held: list[tuple[Note, Note]] = []
        """Own notes and pinned cards, which wait for the person."""
        for old in _cards_named(access, names, successor.path, successor.title):
            new = superseded(access, old, successor.path)
            (self.held if reason_to_wait(access, old, new) else self.at_once).append((old, new))

    @property
    def paths(self) -> list[str]:
        return [old.path for old, _ in self.at_once + self.held]

    def inherited(self, successor: Note | None) -> dict[str, Any]:
        """The importance that a successor takes over, unless it has been given one."""
        if successor and successor.importance != DEFAULT_IMPORTANCE:
            return {}
        highest = max((old.importance for old, _ in self.at_once), default=0)
        return {"importance": highest} if highest > DEFAULT_IMPORTANCE else {}

    def widens(self, successor: Note) -> bool:
        return _has_wider(self.at_once, successor)

    def passed_over(self, successor: str) -> list[Message]:
        """Word of the cards that had replaced these, or the one at that path, and stay current."""
        paths = [successor, *self.paths]
        entries = filter(None, map(self._access.catalog.get, paths))
        earlier = [(old, self._access.successor(old)) for old in entries]
        return [
            Message.of(
                "{path} had replaced {old}, and stays current. Replace it if it is no longer true.",
                path=new.path,
                old=old.path,
            )
            for old, new in earlier
            if new and not new.is_outdated and new.path not in paths
        ]

    def ask(self, successor: Note) -> WriteState:
        """Put the held cards to the person, once their successor has been written."""
        if not self.held:
            return "done"
        pairs = list(self.held)
        if _has_wider(self.held, successor):
            pairs.append((successor, with_properties(successor, dict.fromkeys(SCOPE_KEYS))))
        return hold(self._access, reason_to_wait(self._access, *pairs[0]), pairs, Proposal())


def _cards_named(access: Access, names: Sequence[str], path: str, title: str) -> list[Note]:
    """The cards that `replaces` names, less the one that is being saved at `path`."""
    if len(names) > _MOST_REPLACED:
        raise Invalid("One save replaces at most {limit} cards.", limit=_MOST_REPLACED)
    if access.workplace.named == "":  # A card for all projects may replace one of this project.
        access = access.renewed(Workplace(access.workplace.detected))
    cards: dict[str, Note] = {}
    for name in names:
        try:
            found = find_card(access, name, whole=True)
        except NotFound:
            if fold(name) in (fold(title), fold(path)):
                continue
            raise
        if found != path:
            card = cards[found] = access.load_to_change(found)
            if access.is_agent and access.is_foreign(card):
                raise Invalid(
                    "{path} belongs to the project {project}, so it cannot be replaced from here.",
                    path=found,
                    project=card.project,
                )
    return list(cards.values())


def superseded(access: Access, card: Note, successor: str) -> Note:
    """A card marked as replaced by the one at the path `successor`."""
    link = f"[[{link_name(access.catalog, successor)}]]"
    return with_properties(card, {"status": SUPERSEDED, SUCCESSOR_KEY: link})


def _has_wider(pairs: list[tuple[Note, Note]], successor: Note) -> bool:
    """Whether a successor must lose its project, to be seen wherever the old cards were."""
    project = fold(successor.project)
    return bool(project) and any(fold(old.project) != project for old, _ in pairs)


def reviving_properties(access: Access, card: Note) -> dict[str, Any]:
    """The changes that make a superseded or expired card current again."""
    changes: dict[str, Any] = {}
    if card.status == SUPERSEDED:
        has_status = access.is_memory(card) or access.layout.indexed
        changes["status"] = access.layout.live_status if has_status else None
    if card.is_expired:
        changes["expires"] = None
    return changes


def outdated_warnings(card: Note) -> list[Message]:
    """Why what was just written to a card does not count as true now, if it does not."""
    if card.status == SUPERSEDED:
        warning = Message.of(
            "{path} is superseded, so searches give its successor. A save to it makes it "
            "current again.",
            path=card.path,
        )
    elif card.status in OUTDATED:
        warning = Message.of(
            "{path} is archived, so it comes last in searches. Change its status if it is current.",
            path=card.path,
        )
    elif card.is_expired:
        warning = Message.of(
            "{path} counts as archived: it expired after {day}, and today is {today}.",
            path=card.path,
            day=card.expires,
            today=today(),
        )
    else:
        return []
    return [warning]
