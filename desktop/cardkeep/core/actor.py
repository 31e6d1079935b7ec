"""Who is calling, and what they have been shown."""

import copy
import threading
from collections import OrderedDict

import msgspec

from cardkeep.core.room import Room
from cardkeep.notes.secrets import mask
from cardkeep.notes.text import version_of

_REMEMBERED_VERSIONS = 4096


class _Seen(msgspec.Struct):
    """What one actor knows of one version of a file."""

    whole: bool = False
    previewed: bool = False
    pages: list[tuple[int, int]] = msgspec.field(default_factory=list)


class Actor:
    """The person, or one conversation of an agent.

    Calls over bare HTTP cannot be told apart, so they share an `anonymous` actor, which is believed
    to have seen a version only when it names it.
    """

    def __init__(
        self, name: str, key: str = "", *, is_person: bool = False, anonymous: bool = False
    ) -> None:
        self.name = name if is_person else _agent_name(name)
        self.key = key or self.name
        self.is_person = is_person
        self.anonymous = anonymous
        self.cwd = ""
        """An agent's working directory, if it is known."""
        self.session = ""
        """Its client's own id for the conversation, if that is known."""
        self.last_call = 0.0
        self.room = Room()
        self.given: set[str] = set()
        """The parts of the context that it has had as a resource, or with a tool's result."""
        self._lock = threading.Lock()
        self._seen: OrderedDict[str, _Seen] = OrderedDict()

    def with_room(self, room: Room) -> "Actor":
        """The same actor for one call, whose reply has this room."""
        same = copy.copy(self)
        same.room = room
        return same

    def saw(self, version: str) -> None:
        self._of(version).whole = True

    def saw_page(self, version: str, start: int, end: int, length: int) -> None:
        seen = self._of(version)
        seen.pages = sorted({*seen.pages, (start, end)})
        reached = 0
        for first, last in seen.pages:
            reached = max(reached, last) if first <= reached else reached
        if reached >= length:
            seen.whole = True

    def saw_section(self, text: str, start: int, end: int, length: int) -> None:
        self.saw_page(_section_key(text), start, end, length)

    def saw_preview(self, version: str) -> None:
        self._of(version).previewed = True

    def knows(self, version: str, claimed: str = "") -> bool:
        """Whether the actor has seen all of this version. `claimed` is the one it sent back."""
        if claimed == version or (self.is_person and not claimed):
            return True
        seen = self._seen.get(version)
        return bool(self._is_believed(version, claimed) and seen and seen.whole)

    def knows_section(self, version: str, text: str, claimed: str = "") -> bool:
        seen = self._seen.get(_section_key(text))
        believed = self._is_believed(version, claimed)
        return self.knows(version, claimed) or bool(believed and seen and seen.whole)

    def previewed(self, version: str, claimed: str = "") -> bool:
        if claimed:
            return claimed in (version, _of_a_part(version))
        seen = self._seen.get(version)
        return self.is_person or bool(seen and seen.previewed and not self.anonymous)

    def version_of_part(self, version: str) -> str:
        """The version to send with a page, section or preview. It cannot unlock a replace alone."""
        return version if self.is_person else _of_a_part(version)

    def _is_believed(self, version: str, claimed: str) -> bool:
        return claimed == _of_a_part(version) if claimed else not self.anonymous

    def _of(self, version: str) -> _Seen:
        with self._lock:
            seen = self._seen.setdefault(version, _Seen())
            self._seen.move_to_end(version)
            if len(self._seen) > _REMEMBERED_VERSIONS:
                self._seen.popitem(last=False)
            return seen


PERSON = Actor("person", is_person=True)


def is_agent_name(name: str) -> bool:
    """Whether a name in the history is an agent's, and not the person's or Cardkeep's own."""
    return name not in ("person", "editor", "sync")


def _agent_name(name: str) -> str:
    """Clean the name that an agent gives itself, so that it is safe in cards and dialogs.

    An agent cannot pass for the person, an editor or sync.
    """
    plain = " ".join("".join(c for c in mask(name[:500]) if c.isprintable()).split())[:60]
    return f"{plain} (agent)" if not is_agent_name(plain.lower()) else plain or "agent"


def _of_a_part(version: str) -> str:
    return version_of(f"part of {version}".encode())


def _section_key(text: str) -> str:
    return "section " + version_of(text.strip().encode())
