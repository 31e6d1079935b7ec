"""What is kept of a conversation, and how its parts are named."""

import re
from datetime import date
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from cardkeep.system.home import Home
from cardkeep.transcripts.form import Role

PREFIX = "conversation:"
_ADDRESS = re.compile(r"""[-\s`'"]*conversation:([0-9a-f]{10})(?:/(\d{1,9}))?(?!\w)""")


class Place(msgspec.Struct, frozen=True, array_like=True):
    """A folder that a conversation was held in, and its project at that time."""

    folder: str = ""
    project: str = ""
    repositories: tuple[str, ...] = ()
    """The project's `owner/name` on each of its remotes."""


class Conversation(msgspec.Struct, frozen=True, array_like=True):
    """The facts about one kept conversation."""

    id: str
    client: str
    places: tuple[Place, ...]
    """The one that it began in comes first, and gives its project."""
    title: str = ""
    time: float = 0.0
    """Of its last message."""
    exchanges: int = 0
    is_open: bool = False
    """Whether the model had yet to finish its answer."""

    @property
    def project(self) -> str:
        return self.places[0].project


class KeptMessage(NamedTuple):
    """One kept message. An exchange is one of the person's, with the model's that follow it."""

    exchange: int
    role: Role
    time: float
    text: str

    @property
    def day(self) -> str:
        return date.fromtimestamp(self.time).isoformat()


class ConversationPart(NamedTuple):
    """A run of one conversation's messages on one day, which is indexed as a card is."""

    conversation: str
    number: int

    @property
    def path(self) -> str:
        """Its path in the indexes. It has no file name, which would be searched as a name."""
        return f"{self.conversation}/{self.number}/"

    @classmethod
    def at(cls, path: str) -> Self:
        conversation, number, _ = path.split("/")
        return cls(conversation, int(number))


class ExchangeAddress(NamedTuple):
    """A conversation and one of its exchanges, counted from 1. With 0 it is the whole."""

    conversation: str
    exchange: int = 0

    def __str__(self) -> str:
        return PREFIX + self.conversation + (f"/{self.exchange}" if self.exchange else "")

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """The address that a text starts with, as a hit does."""
        found = _ADDRESS.match(text)
        return cls(found[1], int(found[2] or 0)) if found else None


def conversation_id(client: str, session: str) -> str:
    return _digest(5, client, session).hex()


def key_for(*names: str) -> int:
    """A number that stands for some names in the store, so that they need not be kept."""
    return int.from_bytes(_digest(8, *names), signed=True)


def _digest(size: int, *names: str) -> bytes:
    return blake2b("\0".join(names).encode(errors="replace"), digest_size=size).digest()


def store_file(home: Home) -> Path:
    return home.data / "conversations" / "conversations.db"
