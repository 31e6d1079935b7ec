"""Adding what has been read to the store, so that reading it again changes nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from sqlite3 import Connection

import msgspec

from cardkeep.conversations.masking import Secrets
from cardkeep.conversations.reading import Excerpt, ReadState
from cardkeep.conversations.records import Conversation, key_for
from cardkeep.conversations.store import ConversationStore
from cardkeep.notes.gist import prose, shortened
from cardkeep.notes.secrets import MASK
from cardkeep.transcripts.form import Said

# A part ends before the person's next message once it has the first of these many characters, and
# before any message once it has the second.
_ENOUGH, _FULL = 8_000, 16_000
_TITLE_CHARACTERS = 60
_MOST_PLACES = 50


@contextmanager
def filing(store: ConversationStore, wipe_indexes: Callable[[], None]) -> Iterator["Filing"]:
    """One transaction. `wipe_indexes` is called before it ends, if text has been taken out."""
    with store.transaction() as db:
        yield (filed := Filing(db, dict(store.conversations)))
        if filed.has_removed:
            wipe_indexes()
    store.conversations = filed.conversations


class Filing:
    """The changes of one transaction."""

    def __init__(self, db: Connection, conversations: dict[str, Conversation]) -> None:
        self.conversations = conversations
        self.has_removed = False
        self._db = db

    def put_state(self, key: int, state: ReadState) -> None:
        row = key, msgspec.json.encode(state)
        self._db.execute("INSERT OR REPLACE INTO transcripts VALUES (?, ?)", row)

    def add_messages(self, excerpt: Excerpt) -> None:
        id_, client = excerpt.state.conversation, excerpt.transcript.client
        old = self.conversations.get(id_) or Conversation(id_, client, ())
        for key in excerpt.unsaid:
            self._remove(key_for(client, key))
        for said in excerpt.said.values():
            self._put(id_, key_for(client, said.key), said)
        places = tuple(dict.fromkeys((*old.places, *excerpt.places)))[:_MOST_PLACES]
        is_open = old.is_open if excerpt.is_open is None else excerpt.is_open
        self._describe(msgspec.structs.replace(old, places=places, is_open=is_open))

    def add_saves(self, conversation: str, excerpt: Excerpt) -> None:
        """A card belongs to the exchange of the message before it. Call this before adding more."""
        known = None if excerpt.state.parent else self.conversations.get(conversation)
        earlier = known.time if known else excerpt.transcript.modified
        rows = [(key_for(path), conversation, time or earlier) for time, path in excerpt.saved]
        self._db.executemany("INSERT OR IGNORE INTO saves VALUES (?, ?, ?)", rows)

    def mask(self, conversation: str, secrets: Secrets) -> None:
        """Mask what was kept before it turned out to be a secret."""
        query = "SELECT key, text FROM messages WHERE conversation = ?"
        rows = self._db.execute(query, (conversation,)).fetchall()
        for (key, old), text in zip(rows, secrets.mask(text for _, text in rows), strict=True):
            if text != old:
                self._rewrite(key, old, text)
                self._describe(self.conversations[conversation])

    def _put(self, conversation: str, key: int, said: Said) -> None:
        if self._db.execute("SELECT 1 FROM erased_messages WHERE key = ?", (key,)).fetchone():
            return
        query = "SELECT conversation, is_copy, text FROM messages WHERE key = ?"
        holder, is_copy, text = self._db.execute(query, (key,)).fetchone() or ("", False, "")
        if holder == conversation:
            # A secret that only a sub-agent's work gave away is not known when reading again.
            if text != said.text and text.count(MASK) <= said.text.count(MASK):
                self._rewrite(key, text, said.text)
        elif not holder:
            self._append(conversation, key, said)
        elif is_copy and not said.is_copy:  # A fork was read before the one that it came from.
            self._remove(key)
            self._append(conversation, key, said)

    def _append(self, conversation: str, key: int, said: Said) -> None:
        part, exchange, time, size = self._db.execute(
            "SELECT part, max(exchange), max(time), sum(length(text)) FROM messages"
            " WHERE conversation = ?1"
            " AND part = (SELECT max(part) FROM messages WHERE conversation = ?1)",
            (conversation,),
        ).fetchone()
        is_question = said.role == "user"
        if not part:
            part = exchange = 1
        else:
            is_same_day = date.fromtimestamp(time) == date.fromtimestamp(said.time)
            part += size >= (_ENOUGH if is_question else _FULL) or not is_same_day
            exchange += is_question
        row = key, conversation, part, exchange, said.is_copy, said.role, said.time, said.text
        self._db.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        self._touch(key)

    def _rewrite(self, key: int, old: str, text: str) -> None:
        self._db.execute("UPDATE messages SET text = ? WHERE key = ?", (text, key))
        self._touch(key)
        self.has_removed |= text.count(MASK) > old.count(MASK)

    def _remove(self, key: int) -> None:
        self._touch(key)
        query = "DELETE FROM messages WHERE key = ? RETURNING conversation, part"
        for conversation, part in self._db.execute(query, (key,)).fetchall():
            self.has_removed = True
            self._db.execute(
                "DELETE FROM parts WHERE conversation = ?1 AND number = ?2 AND NOT EXISTS"
                " (SELECT 1 FROM messages WHERE conversation = ?1 AND part = ?2)",
                (conversation, part),
            )
            self._describe(self.conversations[conversation])

    def _touch(self, key: int) -> None:
        """Give a message's part a new version, which is not indexed yet."""
        self._db.execute(
            "INSERT OR REPLACE INTO parts"
            " SELECT conversation, part, random(), 0 FROM messages WHERE key = ?",
            (key,),
        )

    def _describe(self, conversation: Conversation) -> None:
        """Store the facts that follow from a conversation's messages. Without any, it is gone."""
        id_, of_it = conversation.id, "FROM messages WHERE conversation = ? ORDER BY part"
        first = self._db.execute(f"SELECT text {of_it}, position LIMIT 1", (id_,)).fetchone()
        if not first:
            self.conversations.pop(id_, None)
            self._db.execute("DELETE FROM conversations WHERE id = ?", (id_,))
            return
        query = f"SELECT time, exchange {of_it} DESC, position DESC LIMIT 1"
        time, exchanges = self._db.execute(query, (id_,)).fetchone()
        start = first[0][: 10 * _TITLE_CHARACTERS]
        title = shortened(prose(start) or " ".join(start.split()), _TITLE_CHARACTERS)
        facts = msgspec.structs.replace(conversation, title=title, time=time, exchanges=exchanges)
        self.conversations[id_] = facts
        row = id_, msgspec.json.encode(facts)
        self._db.execute("INSERT OR REPLACE INTO conversations VALUES (?, ?)", row)
