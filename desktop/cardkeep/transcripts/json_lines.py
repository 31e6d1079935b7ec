"""The part that the readers of JSON lines share: bookmarks, headers and changed formats."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from stat import S_ISREG
from typing import BinaryIO, ClassVar, Generic, TypeVar

import msgspec

from cardkeep.limits import MIB
from cardkeep.transcripts.form import (
    Bookmark,
    Event,
    Header,
    NotUnderstood,
    Said,
    ToolResult,
    Transcript,
)
from cardkeep.transcripts.lines import LongLine, Position, fingerprint, lines
from cardkeep.transcripts.values import constant

BOOKMARK_BYTES = 4 * MIB

# How many lines of unknown kinds show a changed format, as long as no message was found:
# in a file with nothing familiar, and in one that starts as its client's do.
_MANY_IF_FOREIGN, _MANY_IF_FAMILIAR = 3, 50


class LineState(msgspec.Struct):
    """What the lines so far mean for the next. It goes into bookmarks, so it holds no text."""

    session: str = ""
    folder: str = ""
    parent: str = ""
    original: str = ""
    forked: float = 0
    """A time before which the conversation did not exist, so that earlier messages are copies."""
    time: float = 0
    """The latest message's, which stands in for a missing one."""
    is_familiar: bool = False
    has_messages: bool = False
    unknown_lines: int = 0

    def header(self) -> Header:
        return Header(self.session, self.folder, self.parent, self.original)

    def is_changed_format(self) -> bool:
        many = _MANY_IF_FAMILIAR if self.is_familiar else _MANY_IF_FOREIGN
        return not self.has_messages and self.unknown_lines >= many


S = TypeVar("S", bound=LineState)


class _Place(msgspec.Struct, array_like=True):
    position: Position
    fingerprint: bytes
    state: msgspec.Raw


class LineReader(ABC, Generic[S]):
    """A reader for a client that writes each conversation to a file of JSON lines."""

    client: ClassVar[str]
    patterns: tuple[str, ...]
    is_database = False
    result_id: ClassVar[re.Pattern[bytes] | None] = None
    """Finds the call's id in the first bytes of a line that holds a tool's result."""

    @abstractmethod
    def folder(self) -> Path: ...

    @abstractmethod
    def begin(self, file: Path) -> S:
        """The state before a file's first line."""

    @abstractmethod
    def read(self, line: bytes, state: S) -> Iterable[Event]:
        """The events of one line. It keeps the state current, and counts an unknown line there."""

    def records(
        self, file: BinaryIO, name: str, since: Position
    ) -> Iterator[tuple[bytes, Position]]:
        return lines(file, since, is_packed=name.endswith((".zst", ".zstd")))

    def transcripts(self, file: Path) -> list[Transcript]:
        found = file.stat()
        if not S_ISREG(found.st_mode):
            return []
        stamp = f"{found.st_ino}:{found.st_size}:{found.st_mtime_ns}"
        return [Transcript(self.client, str(file), "", stamp, found.st_mtime, found.st_size)]

    def events(self, transcript: Transcript, place: bytes) -> Iterator[Event]:
        given = None
        with open(transcript.file, "rb") as file:
            position, state = _resume(file, place, self.begin(Path(transcript.file)))
            for event in self._events(file, transcript, position, state):
                if (header := state.header()) != given:
                    yield (given := header)
                if type(event) is Said:
                    if state.parent or not event.text:
                        continue
                    state.time = event.time or state.time or transcript.modified
                    is_copy = event.is_copy or 0 < event.time < state.forked
                    event = event._replace(time=state.time, is_copy=is_copy)
                yield event

    def _events(
        self, file: BinaryIO, transcript: Transcript, position: Position, state: S
    ) -> Iterator[Event]:
        unmarked = 0
        for line, after in self.records(file, transcript.file, position):
            position = after
            if type(line) is LongLine:
                if self.result_id and (found := self.result_id.search(line)):
                    yield ToolResult(found[1].decode(), False, constant(""))
            elif not line.isspace():
                yield from self.read(line, state)
            unmarked += len(line)
            if unmarked >= BOOKMARK_BYTES:
                unmarked = 0
                yield _bookmark(file, position, state)
        if state.is_changed_format():
            raise NotUnderstood("none of its lines is a message in a known form")
        yield _bookmark(file, position, state)


def _bookmark(file: BinaryIO, position: Position, state: LineState) -> Bookmark:
    packed = msgspec.Raw(msgspec.msgpack.encode(state))
    place = _Place(position, fingerprint(file, position.end), packed)
    return Bookmark(msgspec.msgpack.encode(place))


def _resume(file: BinaryIO, place: bytes, fresh: S) -> tuple[Position, S]:
    try:
        found = msgspec.msgpack.decode(place, type=_Place)
        if found.fingerprint == fingerprint(file, found.position.end):
            return found.position, msgspec.msgpack.decode(found.state, type=type(fresh))
    except ValueError:
        pass
    return Position(), fresh
