"""The kept conversations, in SQLite. What is deleted is overwritten in the file."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from cardkeep.conversations.reading import ReadState
from cardkeep.conversations.records import (
    Conversation,
    ConversationPart,
    ExchangeAddress,
    KeptMessage,
    Place,
    key_for,
)
from cardkeep.errors import IoFailure
from cardkeep.system.home import private_folder

FORMAT = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE conversations (id TEXT PRIMARY KEY, facts BLOB NOT NULL);
CREATE TABLE messages (position INTEGER PRIMARY KEY, key INT NOT NULL UNIQUE,
    conversation TEXT NOT NULL, part INT NOT NULL, exchange INT NOT NULL, is_copy INT NOT NULL,
    role TEXT NOT NULL, time REAL NOT NULL, text TEXT NOT NULL);
CREATE INDEX messages_of_part ON messages (conversation, part);
CREATE TABLE parts (conversation TEXT NOT NULL, number INT NOT NULL, version INT NOT NULL,
    is_indexed INT NOT NULL, PRIMARY KEY (conversation, number));
CREATE TABLE saves (card INT NOT NULL, conversation TEXT NOT NULL, time REAL NOT NULL,
    PRIMARY KEY (card, conversation));
CREATE TABLE erased_messages (key INTEGER PRIMARY KEY);
CREATE TABLE transcripts (key INTEGER PRIMARY KEY, state BLOB NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_MESSAGES = "SELECT exchange, role, time, text FROM messages WHERE conversation = ?"


class ConversationStore:
    """The store of one home. Thread-safe. The facts of all conversations are held in memory."""

    def __init__(self, file: Path) -> None:
        self.conversations: dict[str, Conversation] = {}
        """Replaced as a whole by each change, so that it can be read without a lock."""
        self._by_place: tuple[dict[str, Conversation], dict[Place, list[str]]] = {}, {}
        self._file = file
        self._lock = threading.RLock()
        private_folder(file.parent)
        file.touch(0o600)
        with self._named_failures():
            self._db = sqlite3.connect(file, check_same_thread=False)
            self._db.execute("PRAGMA secure_delete = ON")
        try:
            self._load()
        except IoFailure:
            self._db.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._named_failures(), self._db:
            yield self._db

    def by_place(self) -> dict[Place, list[str]]:
        """The ids of the conversations that were held in each place."""
        conversations, places = self._by_place
        if conversations is not self.conversations:
            conversations, places = self.conversations, {}
            for conversation in conversations.values():
                for place in conversation.places:
                    places.setdefault(place, []).append(conversation.id)
            self._by_place = conversations, places
        return places

    def messages(self, conversation: str, first: int = 0) -> list[KeptMessage]:
        """A conversation's messages, from the exchange `first` on."""
        return self._messages("AND exchange >= ?", conversation, first)

    def messages_in(self, part: ConversationPart) -> list[KeptMessage]:
        return self._messages("AND part = ?", *part)

    def exchange(self, address: ExchangeAddress) -> list[KeptMessage]:
        return self._messages("AND exchange = ?", *address)

    def savers(self, card: str) -> list[ExchangeAddress]:
        """Where the card at a path was saved."""
        query = (
            "SELECT conversation, max(exchange) FROM saves JOIN messages USING (conversation)"
            " WHERE card = ? AND messages.time <= saves.time GROUP BY conversation"
        )
        with self.transaction() as db:
            return [ExchangeAddress(*row) for row in db.execute(query, (key_for(card),))]

    def forget_saves(self, cards: Iterable[str]) -> None:
        with self.transaction() as db:
            db.executemany("DELETE FROM saves WHERE card = ?", [(key_for(c),) for c in cards])

    def versions(self, *, indexed: bool | None = None) -> dict[ConversationPart, int]:
        """The parts with their versions, the last to be added first."""
        query = (
            "SELECT conversation, number, version FROM parts"
            " WHERE ?1 IS NULL OR is_indexed = ?1 ORDER BY rowid DESC"
        )
        with self.transaction() as db:
            return {ConversationPart(*row[:2]): row[2] for row in db.execute(query, (indexed,))}

    def mark_indexed(self, parts: Iterable[ConversationPart]) -> None:
        update = "UPDATE parts SET is_indexed = 1 WHERE conversation = ? AND number = ?"
        with self.transaction() as db:
            db.executemany(update, parts)

    def mark_none_indexed(self) -> None:
        with self.transaction() as db:
            db.execute("UPDATE parts SET is_indexed = 0")

    def read_states(self) -> dict[int, ReadState]:
        """Each transcript's state, by its key."""
        decode = msgspec.json.Decoder(ReadState).decode
        with self.transaction() as db:
            rows = db.execute("SELECT key, state FROM transcripts")
            return {key: decode(state) for key, state in rows}

    def drop_read_states(self, keys: Iterable[int]) -> None:
        with self.transaction() as db:
            db.executemany("DELETE FROM transcripts WHERE key = ?", [(key,) for key in keys])

    def delete(self, ids: set[str], *, for_good: bool) -> None:
        """With `for_good`, their messages do not return in a fork's copy either."""
        rows = [(id_,) for id_ in ids]
        with self.transaction() as db:
            if for_good:
                db.executemany(
                    "INSERT OR IGNORE INTO erased_messages"
                    " SELECT key FROM messages WHERE conversation = ?",
                    rows,
                )
            for table in ("messages", "parts", "saves"):
                db.executemany(f"DELETE FROM {table} WHERE conversation = ?", rows)
            db.executemany("DELETE FROM conversations WHERE id = ?", rows)
        self.conversations = {k: v for k, v in self.conversations.items() if k not in ids}

    def _messages(self, condition: str, *values: object) -> list[KeptMessage]:
        with self.transaction() as db:
            rows = db.execute(f"{_MESSAGES} {condition} ORDER BY position", values)
            return list(map(KeptMessage._make, rows))

    def _load(self) -> None:
        decode = msgspec.json.Decoder(Conversation).decode
        with self.transaction() as db:
            (stored,) = db.execute("PRAGMA user_version").fetchone()
            if stored > FORMAT:
                raise IoFailure(
                    "{path} was written by a newer Cardkeep. Please upgrade.", path=str(self._file)
                )
            if not stored:
                db.executescript(_SCHEMA)
            rows = db.execute("SELECT id, facts FROM conversations")
            self.conversations = {id_: decode(facts) for id_, facts in rows}

    @contextmanager
    def _named_failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise IoFailure(
                "{path} cannot be used: {reason}.", path=str(self._file), reason=str(error)
            ) from error
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise IoFailure(
                "{path} is damaged. Restore it from a backup, or delete it to go on without it.",
                path=str(self._file),
            ) from error
