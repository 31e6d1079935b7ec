"""The common form of a transcript, and what a reader for one client has to offer."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

import msgspec

Role = Literal["user", "assistant"]


class Transcript(msgspec.Struct, frozen=True):
    """Where one conversation, or one sub-agent's work, is written."""

    client: str
    file: str
    session: str
    """Which of a database's sessions it is. Empty if the file holds only one."""
    stamp: str
    """Changes whenever there may be more to read."""
    modified: float
    size: int
    """About how many bytes it has."""


class Header(NamedTuple):
    """Whose the events that follow are. It comes first, and again whenever the folder changes."""

    session: str
    """The client's own id for the conversation or the sub-agent."""
    folder: str
    parent: str = ""
    """For a sub-agent, the session that started it. A sub-agent's messages are not given."""
    original: str = ""
    """For a fork, the session that it came from, if that is known. It may not repeat its events."""


class Said(NamedTuple):
    """What the person or the model said. A later one with the same key replaces it."""

    key: str
    """The same in every copy of this message, a fork's too, and in no other of this client."""
    role: Role
    time: float
    text: str
    is_copy: bool = False
    """Whether it is known to have been taken over from another conversation, as by a fork."""


class Unsaid(NamedTuple):
    """Word that an earlier `Said` was the client's own text after all, such as a summary."""

    key: str


class ToolCall(NamedTuple):
    """A call of any tool. Its arguments are only decoded if they are asked for."""

    id: str
    name: str
    """As the client spells it, such as `mcp__cardkeep__memory_read` or `Bash`."""
    arguments: Callable[[], str]
    """Gives them as a JSON object, or as plain text for a tool that takes that."""


class ToolResult(NamedTuple):
    """The result of the call with this id."""

    id: str
    failed: bool
    text: Callable[[], str]


class Bookmark(NamedTuple):
    """A place from which reading can go on. It holds no text of the transcript."""

    place: bytes


Event = Header | Said | Unsaid | ToolCall | ToolResult | Bookmark


class NotUnderstood(Exception):
    """The error for a transcript whose format its reader does not know. It quotes no text."""


class Reader(Protocol):
    """The reader of one client's transcripts."""

    patterns: tuple[str, ...]
    """Globs for the files in `folder` that hold transcripts."""
    is_database: bool
    """Whether those are a few files, which are cheaper to poll than their folder is to watch."""

    def folder(self) -> Path:
        """The client's folder of transcripts, which may not exist."""

    def transcripts(self, file: Path) -> list[Transcript]:
        """The transcripts in one of those files. Raises `OSError` if it is gone or busy."""

    def events(self, transcript: Transcript, place: bytes) -> Iterator[Event]:
        """The events after a bookmark's place, or all if that is empty or no longer fits.

        They start with a `Header` and end with a `Bookmark`, and a long run has more of those in
        between. Raises `OSError` for what may pass, and `NotUnderstood`.
        """
