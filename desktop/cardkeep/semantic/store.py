"""Vectors on disk, so that a restart embeds nothing twice."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from cardkeep.system.home import private_folder

FORMAT = 2
"""Raise this when passages, or the making of their vectors, change."""
DAMAGE = (sqlite3.Error, OSError)


class StoredVectors(NamedTuple):
    """A card as stored: its passages' digests and vectors, each joined end to end, and no text."""

    path: str
    version: str
    chinese: bool
    digests: bytes
    vectors: bytes


class VectorStore:
    """A vault's vectors in an SQLite file. What is removed is overwritten in the file."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def adopt(self, mark: str) -> None:
        """Make this the store of the model with this fingerprint, dropping another's vectors."""
        with self._open() as db:
            if db.execute("SELECT mark FROM model").fetchall() == [(mark,)]:
                return
        self.delete()
        with self._open() as db:
            db.execute("INSERT INTO model VALUES (?)", (mark,))

    def delete(self) -> None:
        for suffix in ("", "-journal"):
            Path(f"{self._file}{suffix}").unlink(missing_ok=True)

    def cards(self) -> Iterator[StoredVectors]:
        with self._open() as db:
            yield from map(StoredVectors._make, db.execute("SELECT * FROM cards"))

    def versions(self) -> dict[str, str]:
        if not self._file.exists():
            return {}
        with self._open() as db:
            return dict(db.execute("SELECT path, version FROM cards"))

    def get(self, path: str) -> StoredVectors | None:
        with self._open() as db:
            row = db.execute("SELECT * FROM cards WHERE path = ?", (path,)).fetchone()
        return StoredVectors._make(row) if row else None

    def put(self, cards: Iterable[StoredVectors]) -> None:
        with self._open() as db:
            db.executemany("INSERT OR REPLACE INTO cards VALUES (?, ?, ?, ?, ?)", cards)

    def move(self, moves: Iterable[tuple[str, str]]) -> None:
        """Move cards from old to new paths.

        Their versions are cleared so that they are read again, as a title may be the file's name.
        """
        with self._open() as db:
            db.executemany(
                "UPDATE OR REPLACE cards SET path = ?2, version = '' WHERE path = ?1", moves
            )

    def remove(self, paths: Iterable[str]) -> None:
        if rows := [(path,) for path in paths]:
            with self._open() as db:
                db.executemany("DELETE FROM cards WHERE path = ?", rows)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        private_folder(self._file.parent)
        with closing(sqlite3.connect(self._file)) as db, db:
            # A cache that is written for every card is not worth a wait for the disk.
            db.executescript(
                "PRAGMA secure_delete = ON; PRAGMA synchronous = OFF;"
                "CREATE TABLE IF NOT EXISTS model (mark TEXT);"
                "CREATE TABLE IF NOT EXISTS cards"
                " (path TEXT PRIMARY KEY, version TEXT, chinese INT, digests BLOB, vectors BLOB);"
            )
            yield db
