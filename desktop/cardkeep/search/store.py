"""The catalog on disk, so that a start need not read every note."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec

from cardkeep.errors import Message
from cardkeep.search.catalog import Entry

FORMAT = 6
"""Raise this when `Entry`, or the reading of a note, changes: the cache is then rebuilt."""
DAMAGE = (sqlite3.Error, msgspec.DecodeError)


def _pack(message: Message) -> Any:
    return message.template, message.facts


def _unpack(_: type, packed: Any) -> Message:
    return Message(*packed)


class CatalogStore:
    """The catalog's entries in an SQLite file."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load(self) -> list[Entry]:
        decode = msgspec.msgpack.Decoder(Entry, dec_hook=_unpack).decode
        with closing(self._connect()) as db:
            return [decode(data) for (data,) in db.execute("SELECT data FROM entries")]

    def save(self, entries: Mapping[str, Entry | None]) -> None:
        encode = msgspec.msgpack.Encoder(enc_hook=_pack).encode
        with closing(self._connect()) as db, db:
            gone = [(path,) for path, entry in entries.items() if not entry]
            db.executemany("DELETE FROM entries WHERE path = ?", gone)
            rows = [(path, encode(entry)) for path, entry in entries.items() if entry]
            db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path)
        db.executescript(
            "PRAGMA secure_delete = ON;"
            "CREATE TABLE IF NOT EXISTS entries (path TEXT PRIMARY KEY, data BLOB NOT NULL);"
        )
        return db
