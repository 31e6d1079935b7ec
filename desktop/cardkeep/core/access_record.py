"""The lasting record of what agents read, searched for, were refused and were given as context.

It also adds up, by the hour, how much text passed between each agent's model and Cardkeep.
"""

import json
import logging
import sqlite3
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from cardkeep.errors import IoFailure
from cardkeep.notes.name_mask import NameMask, names_in, secret_names
from cardkeep.notes.secrets import mask
from cardkeep.system.home import remove

log = logging.getLogger(__name__)

FORMAT = 2
# It also upgrades format 1, which lacks `sizes`.
_SCHEMA = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS uses (time REAL NOT NULL, client TEXT NOT NULL, action TEXT NOT NULL,
    subject TEXT NOT NULL, way TEXT NOT NULL, code TEXT NOT NULL, cards TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS sizes (hour INTEGER NOT NULL, client TEXT NOT NULL, part TEXT NOT NULL,
    bytes INTEGER NOT NULL, PRIMARY KEY (hour, client, part)) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_MOST_WAITING = 5000
_MOST_USES = 500_000
_LONGEST_SUBJECT = 300
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")

Action = Literal["read", "search", "refused", "context"]
Part = Literal["tools", "context", "calls"]
"""Of an agent's traffic: the tool list with the rules, context, or its calls with their results."""


class Use(NamedTuple):
    """One entry of the record. It never holds a note's text, nor a refusal's message."""

    time: float
    client: str
    action: Action
    subject: str = ""
    """What the agent itself wrote: a query, or the name that a refused call was about."""
    way: str = ""
    """The tool that was refused, or the way by which context was given."""
    code: str = ""
    """Of a refusal."""
    cards: tuple[str, ...] = ()
    """The paths of the cards that were read, given, or found as strong hits."""


class AccessRecord:
    """One store's record, in SQLite. Its failures are logged, and stop nothing.

    A call only queues its entry. Masking and writing are left to `flush`.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / "access.db"
        self._waiting: deque[Use] = deque()
        self._sizes: deque[tuple[int, str, Part, int]] = deque()
        self._lock = threading.RLock()
        self._failing = False
        self._last_uses: dict[str, float] = {}
        self._last_row = 0
        """How far `_last_uses` has read."""

    def add(self, use: Use) -> None:
        self._waiting.append(use)
        if len(self._waiting) >= _MOST_WAITING:  # A Python program has no thread that flushes.
            self.flush()

    def add_size(self, client: str, part: Part, size: int) -> None:
        self._sizes.append((_hour(time.time()), client, part, size))
        if len(self._sizes) >= _MOST_WAITING:
            self.flush()

    def flush(self) -> None:
        def insert(db: sqlite3.Connection) -> None:
            db.executemany("INSERT INTO uses VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            db.executemany(
                "INSERT INTO sizes VALUES (?, ?, ?, ?) ON CONFLICT (hour, client, part)"
                " DO UPDATE SET bytes = bytes + excluded.bytes",
                sizes,
            )

        with self._lock:
            rows = [_row(self._waiting.popleft()) for _ in range(len(self._waiting))]
            sizes = [self._sizes.popleft() for _ in range(len(self._sizes))]
            if rows or sizes:
                any(self._change(insert) for _ in range(2))  # The second finds a damaged file gone.

    def totals(self, days: int) -> dict[str, Counter[str]]:
        """For each client in the last `days`: how often each `Action`, and each `Part`'s bytes.

        The bytes are under "PART bytes".
        """
        self.flush()
        query = (
            "SELECT client, action, count(*) FROM uses WHERE time >= :since GROUP BY 1, 2 UNION ALL"
            " SELECT client, part || ' bytes', sum(bytes) FROM sizes WHERE hour >= :hour"
            " GROUP BY 1, 2"
        )
        found: dict[str, Counter[str]] = {}
        with suppress(IoFailure), self._database() as db:
            given = {"since": _since(days), "hour": _hour(_since(days))}
            for client, key, total in db.execute(query, given):
                found.setdefault(client, Counter())[key] = total
        return found

    def latest(self, days: int, limit: int = -1, card: str = "") -> list[Use]:
        """The entries of the last `days`, newest first. With `card`, only the reads of that one."""
        self.flush()
        only = "AND action = 'read' AND cards = :cards" if card else ""
        given = {"since": _since(days), "cards": _stored((card,)), "limit": limit}
        query = f"SELECT * FROM uses WHERE time >= :since {only} ORDER BY rowid DESC LIMIT :limit"
        return self._uses(query, given)

    def find(self, days: int, limit: int, clients: Collection[str], text: str) -> list[Use]:
        """The newest entries: by any of `clients` if given, with `text` in a subject or a path."""
        self.flush()
        query = (
            "SELECT * FROM uses WHERE time >= :since"
            " AND (:clients = '[]' OR client IN (SELECT value FROM json_each(:clients)))"
            " AND (instr(lower(subject), lower(:text)) OR instr(lower(cards), lower(:in_json)))"
            " ORDER BY rowid DESC LIMIT :limit"
        )
        given = {"since": _since(days), "clients": json.dumps(list(clients)), "limit": limit}
        return self._uses(query, given | {"text": text, "in_json": json.dumps(text)[1:-1]})

    def last_uses(self) -> dict[str, float]:
        """When each card was last read, found or given, by the path that it had then."""
        self.flush()
        query = "SELECT cards, max(time), max(rowid) FROM uses WHERE rowid > ? GROUP BY cards"
        with suppress(IoFailure), self._database() as db:
            for cards, at, row in db.execute(query, (self._last_row,)).fetchall():
                self._last_row = max(row, self._last_row)
                for path in json.loads(cards):
                    self._last_uses[path] = max(at, self._last_uses.get(path, 0))
            return dict(self._last_uses)
        return {}

    def prune(self, days: int) -> None:
        query = "DELETE FROM uses WHERE time < ? OR rowid <= (SELECT max(rowid) FROM uses) - ?"

        def drop(db: sqlite3.Connection) -> None:
            db.execute(query, (_since(days), _MOST_USES))
            db.execute("DELETE FROM sizes WHERE hour <= ?", (_hour(_since(days)),))

        if self._path.exists():
            self._change(drop)
            self._recount()

    def erase(self, is_erased: Callable[[str], bool]) -> None:
        """Drop the cards that `is_erased` picks, and all that agents wrote, which may name them."""

        def drop(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM uses WHERE action = 'search'")
            db.execute("UPDATE uses SET subject = '' WHERE subject != ''")
            lists = [cards for (cards,) in db.execute("SELECT DISTINCT cards FROM uses")]
            gone = set(filter(is_erased, {path for cards in lists for path in json.loads(cards)}))
            left = {old: json.dumps([p for p in json.loads(old) if p not in gone]) for old in lists}
            db.create_function("spared", 1, left.get)
            db.execute("UPDATE uses SET cards = spared(cards) WHERE cards != spared(cards)")
            db.execute("DELETE FROM uses WHERE action = 'read' AND cards = '[]'")
            db.commit()
            self._recount()
            db.execute("VACUUM")

        with self._lock:
            self.flush()
            if self._path.exists() and not self._change(drop):
                with suppress(OSError):  # Losing the record is better than keeping the name.
                    self._remove()

    def clear(self) -> None:
        with self._lock:
            self._waiting.clear()
            self._sizes.clear()
            try:
                self._remove()
            except OSError as error:
                raise IoFailure.because(error, str(self._path)) from error

    def _uses(self, query: str, given: Mapping[str, object]) -> list[Use]:
        with suppress(IoFailure), self._database() as db:
            rows = db.execute(query, given)
            return [Use._make((*row[:-1], tuple(json.loads(row[-1])))) for row in rows]
        return []

    def _change(self, work: Callable[[sqlite3.Connection], object]) -> bool:
        with suppress(IoFailure), self._database() as db:
            work(db)
            db.commit()
            self._failing = False
            return True
        return False

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """A connection for one use, so that the file is whole whenever a store is copied."""
        with self._lock:
            try:
                with closing(sqlite3.connect(self._path, timeout=0.2)) as db:
                    db.execute("PRAGMA secure_delete = ON")
                    (found,) = db.execute("PRAGMA user_version").fetchone()
                    if found > FORMAT:
                        raise sqlite3.NotSupportedError("It was written by a newer Cardkeep")
                    if found < FORMAT:
                        db.executescript(_SCHEMA)
                    yield db
            except (sqlite3.Error, ValueError) as error:
                if not self._failing:
                    log.warning("%s cannot be used: %s.", self._path, type(error).__name__)
                self._failing = True
                if isinstance(error, ValueError) or _is_damage(error):
                    with suppress(OSError):
                        self._remove()
                raise IoFailure(
                    "{path}: {reason}.", path=str(self._path), reason=str(error)
                ) from error

    def _recount(self) -> None:
        """Have `last_uses` start afresh, after entries have gone."""
        with self._lock:
            self._last_uses, self._last_row = {}, 0

    def _remove(self) -> None:
        self._recount()
        for path in (self._path.with_name(f"{self._path.name}-journal"), self._path):
            remove(path)


def masked_path(path: str) -> str:
    """A path as the record holds it."""
    return NameMask(secret_names(names_in(path))).hide(path)


def _is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)


def _row(use: Use) -> tuple[float | str, ...]:
    # Masked before it is cut, because half a secret is not recognised.
    whole = mask(masked_path(use.subject) if use.action == "refused" else use.subject)
    subject = " ".join(whole.split())[:_LONGEST_SUBJECT]
    printable = "".join(filter(str.isprintable, subject))
    return use.time, use.client, use.action, printable, use.way, use.code, _stored(use.cards)


def _stored(cards: tuple[str, ...]) -> str:
    return json.dumps(list(map(masked_path, cards)))


def _hour(moment: float) -> int:
    return int(moment // 3600)


def _since(days: int) -> float:
    return time.time() - days * 86400.0
