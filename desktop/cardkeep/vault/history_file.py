"""The history's SQLite file: its tables, its upgrades, and what damage leads to."""

import os
import sqlite3
import time
import zlib
from contextlib import closing, suppress
from pathlib import Path

from cardkeep.errors import IoFailure, Message
from cardkeep.vault import lineage, versions

NAME = "history.db"
FORMAT = 3
_SET_ASIDE = "history-damaged"
_FEW_PAGES = 256

# A new file is made in format 1 and then upgraded, so that each table is declared once.
_FORMAT_1 = """
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, client TEXT NOT NULL,
    action TEXT NOT NULL, phase TEXT NOT NULL, folders TEXT NOT NULL,
    undoes INTEGER, undone INTEGER NOT NULL DEFAULT 0);
CREATE TABLE steps (
    change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE, position INTEGER NOT NULL,
    path TEXT NOT NULL, source TEXT, before BLOB, after BLOB, derived INTEGER NOT NULL,
    PRIMARY KEY (change, position)) WITHOUT ROWID;
CREATE TABLE contents (hash BLOB PRIMARY KEY, data BLOB NOT NULL);
CREATE INDEX by_time ON changes (time);
CREATE INDEX by_action ON changes (action);
CREATE INDEX unfinished ON changes (id) WHERE phase != 'done';
CREATE INDEX by_path ON steps (path);
CREATE INDEX derived_steps ON steps (change) WHERE derived;
"""
_FORMAT_2 = """
ALTER TABLE changes ADD COLUMN token TEXT NOT NULL DEFAULT '';
ALTER TABLE steps ADD COLUMN lineage INTEGER;
CREATE TABLE versions (key BLOB PRIMARY KEY, rank INTEGER NOT NULL, base BLOB, data BLOB NOT NULL);
CREATE TABLE lineages (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL, key BLOB NOT NULL, placed INTEGER NOT NULL,
    time REAL NOT NULL);
CREATE TABLE undoings (
    change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE, target INTEGER NOT NULL,
    PRIMARY KEY (change, target)) WITHOUT ROWID;
CREATE INDEX by_lineage ON steps (lineage);
CREATE INDEX by_place ON lineages (path);
INSERT INTO undoings SELECT id, undoes FROM changes WHERE undoes NOT NULL;
"""
_FORMAT_3 = "ALTER TABLE changes ADD COLUMN conversation TEXT NOT NULL DEFAULT '';"


def connect(path: Path) -> sqlite3.Connection:
    """Open a history, which is created or upgraded if need be."""
    db = sqlite3.connect(path, check_same_thread=False)
    try:
        (found,) = db.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise IoFailure(
                "The history in {path} was written by a newer Cardkeep. Please upgrade.",
                path=str(path),
            )
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            "PRAGMA fullfsync = ON;"
        )
        if found < FORMAT:
            with db:  # One transaction, so that a kill leaves the old format whole.
                db.executescript(f"BEGIN; {' '.join((_FORMAT_1, _FORMAT_2, _FORMAT_3)[found:])}")
                if found < 2:
                    _convert(db)
                if not found and set_aside_files(path.parent):
                    # Other records name changes by id, so the lost ids must not come round again.
                    db.execute(
                        "INSERT INTO sqlite_sequence VALUES ('changes', ?)", (int(time.time()),)
                    )
                db.execute(f"PRAGMA user_version = {FORMAT}")
        _shrink(db)
    except BaseException:
        db.close()
        raise
    return db


def is_damage(error: Exception) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return isinstance(error, versions.VersionUnreadable) or name.startswith(
        ("SQLITE_CORRUPT", "SQLITE_NOTADB")
    )


def set_aside(path: Path) -> None:
    """Move a damaged history out of the way. The main file goes last, as its log needs it."""
    kept = path.with_name(f"{_SET_ASIDE}-{time.time_ns()}.db")
    for ending in ("-shm", "-wal", ""):
        with suppress(FileNotFoundError):
            os.replace(f"{path}{ending}", f"{kept}{ending}")
            os.utime(f"{kept}{ending}")


def set_aside_files(store_folder: Path) -> list[Path]:
    return sorted(store_folder.glob(f"{_SET_ASIDE}-*"))


def set_aside_notices(store_folder: Path) -> list[Message]:
    return [
        Message.of(
            "The history was damaged, so a new one was begun. No card is lost, but earlier "
            "changes cannot be undone. Delete {path} to clear this notice.",
            path=str(file),
        )
        for file in set_aside_files(store_folder)
        if file.suffix == ".db"
    ]


def history_problem(store_folder: Path) -> Message | None:
    """What is wrong with a store's history. It only reads, so any process may ask."""
    path = store_folder / NAME
    if notices := set_aside_notices(store_folder):
        return notices[-1]
    if not path.exists():
        return None
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
            if db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                return None
    except sqlite3.Error as error:
        if not is_damage(error):
            return unusable(path, error).message
    return Message.of(
        "The history in {path} is damaged. Stop Cardkeep and move that file "
        "aside: no card is lost, but earlier changes cannot be undone.",
        path=str(path),
    )


def unusable(path: Path, error: Exception) -> IoFailure:
    return IoFailure(
        "The history in {path} cannot be used: {reason}.", path=str(path), reason=str(error)
    )


def _convert(db: sqlite3.Connection) -> None:
    """Store format 1's whole versions as differences, and work out the lineages."""
    last: dict[str, bytes] = {}
    for path, source, *keys in db.execute(
        "SELECT path, source, before, after FROM steps ORDER BY change, position"
    ):
        previous = last.get(source or path)
        for key in filter(None, keys):
            if key != previous:
                row = db.execute("SELECT data FROM contents WHERE hash = ?", (key,)).fetchone()
                try:
                    versions.keep(db, zlib.decompress(row[0] if row else b""), previous)
                except zlib.error as error:
                    raise versions.VersionUnreadable from error
            last[path] = previous = key
    for (change,) in db.execute("SELECT id FROM changes WHERE phase = 'done' ORDER BY id"):
        lineage.extend(db, change)
    db.execute("DROP TABLE contents")


def _shrink(db: sqlite3.Connection) -> None:
    """Give back the disk space of a file that is mostly empty, as after an upgrade."""
    free, pages = (db.execute(f"PRAGMA {n}_count").fetchone()[0] for n in ("freelist", "page"))
    if free > max(_FEW_PAGES, pages // 2):
        with suppress(sqlite3.OperationalError):  # On a full disk, the next start tries again.
            db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")
