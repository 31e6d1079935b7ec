"""Reading the lines of a growing file, plain or in Zstandard frames, within bounded memory."""

import os
from collections.abc import Iterator
from hashlib import blake2b
from typing import BinaryIO, NamedTuple

import zstandard

from cardkeep.limits import KIB, MAX_TRANSCRIPT_LINE_BYTES, MAX_UNPACKED_BYTES, MIB
from cardkeep.transcripts.form import NotUnderstood
from cardkeep.transcripts.values import is_object

_PIECE = 256 * KIB
_CHECKED = 4 * KIB
_HEAD = 4 * KIB
_MAX_WINDOW = 32 * MIB
_MAGIC = zstandard.FRAME_HEADER
_MAX_FRAME_HEADER = 18
_REPEATED_BYTE = 1


class Position(NamedTuple):
    """A place between lines: `skip` bytes into what the file gives from its byte `start` on."""

    start: int = 0
    skip: int = 0
    end: int = 0
    """How much of the file it takes to get there."""


class LongLine(bytes):
    """The first bytes of a line that is too long to be read."""


def fingerprint(file: BinaryIO, end: int) -> bytes:
    """A hash that tells this file, up to `end`, from a replaced, shortened or rewritten one."""
    was = file.tell()
    hashed = blake2b(b"%d" % os.fstat(file.fileno()).st_ino, digest_size=12)
    for start in (0, end // 2, max(0, end - _CHECKED)):
        file.seek(start)
        hashed.update(file.read(min(_CHECKED, end - start)))
    file.seek(was)
    return hashed.digest()


def lines(file: BinaryIO, since: Position, is_packed: bool) -> Iterator[tuple[bytes, Position]]:
    """The finished lines after a position, each with the position that follows it."""
    held: list[bytes] = []
    length = 0
    after = since
    for (start, skip, end), data in (_unpacked if is_packed else _plain)(file, since.start):
        at = max(0, since.skip - skip) if start == since.start else 0
        while at < len(data):
            found = data.find(b"\n", at) + 1
            stop = found or len(data)
            length += stop - at
            held.append(data[at:stop])
            if length > MAX_TRANSCRIPT_LINE_BYTES:
                held = [_head(held)]
            at = stop
            if is_packed:
                after = Position(start, skip + stop, end)
            else:
                after = Position(start + stop, 0, start + stop)
            if found:
                line = b"".join(held)
                is_long = length > MAX_TRANSCRIPT_LINE_BYTES
                held, length = [], 0
                yield LongLine(line) if is_long else line, after
    # A whole object lacks only its line break.
    if 0 < length <= MAX_TRANSCRIPT_LINE_BYTES and is_object(line := b"".join(held)):
        yield line, after


def _head(pieces: list[bytes]) -> bytes:
    head = b""
    for piece in pieces:
        head += piece[: _HEAD - len(head)]
    return head


def _plain(file: BinaryIO, start: int) -> Iterator[tuple[Position, bytes]]:
    file.seek(start)
    while data := file.read(_PIECE):
        yield Position(start), data
        start += len(data)


def _unpacked(file: BinaryIO, start: int) -> Iterator[tuple[Position, bytes]]:
    """The content of the frames from `start` on, in pieces with the position of each."""
    decompressor = zstandard.ZstdDecompressor(max_window_size=_MAX_WINDOW)
    allowed = MAX_UNPACKED_BYTES + 100 * os.fstat(file.fileno()).st_size
    while True:
        file.seek(start)
        frame, skip = decompressor.decompressobj(), 0
        try:
            for block in _blocks(file):
                data = frame.decompress(block)
                yield Position(start, skip, file.tell()), data
                skip += len(data)
                allowed -= len(data)
                if allowed < 0:
                    raise NotUnderstood("it unpacks to more than a transcript would")
            start = file.tell()
        except EOFError:
            return
        except zstandard.ZstdError:
            following = _next_frame(file, start + 1)
            if following is None:
                if start == skip == 0:
                    raise NotUnderstood("it is not in Zstandard's format") from None
                return
            # The damaged frame's last line must not swallow the next frame's first.
            yield Position(start, skip, following), b"\n"
            start = following


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    """One frame's header and blocks (RFC 8878), none of which unpacks to more than 128 KiB.

    The library cannot both limit its output and tell where a frame ends.
    """
    start = file.tell()
    header = file.read(_MAX_FRAME_HEADER)
    if not header.startswith(_MAGIC[: len(header)]):
        raise zstandard.ZstdError
    if len(header) <= len(_MAGIC):
        raise EOFError
    checksum = header[len(_MAGIC)] & 4  # The flag's value is also the checksum's length.
    file.seek(start)
    yield _exactly(file, zstandard.frame_header_size(header))
    is_last = 0
    while not is_last:
        head = _exactly(file, 3)
        bits = int.from_bytes(head, "little")
        is_last, kind, size = bits & 1, bits >> 1 & 3, bits >> 3
        if size > zstandard.BLOCKSIZE_MAX:
            raise zstandard.ZstdError
        size = 1 if kind == _REPEATED_BYTE else size
        yield head + _exactly(file, size + is_last * checksum)


def _exactly(file: BinaryIO, size: int) -> bytes:
    data = file.read(size)
    if len(data) < size:
        raise EOFError
    return data


def _next_frame(file: BinaryIO, start: int) -> int | None:
    while True:
        file.seek(start)
        data = file.read(_CHECKED)
        if (found := data.find(_MAGIC)) >= 0:
            return start + found
        if len(data) < _CHECKED:
            return None
        start += len(data) - len(_MAGIC)
