"""Looking after an open vault's record of access."""

import os
import time
from collections.abc import Hashable, Iterable

from cardkeep.core.access_record import Part, Use, masked_path
from cardkeep.core.actor import Actor
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.core.store import VaultStore
from cardkeep.notes.note import Note
from cardkeep.vault.layout import TRASH

_REMEMBERED_CONTEXTS = 512


class Recorder(VaultService):
    """The service that adds to the record, writes it out, and takes erased cards out of it."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._record = vault.store.record
        self._given: dict[tuple[str, str], int] = {}

    def add_read(self, actor: Actor, action: str, subject: str, hits: Iterable[str] = ()) -> None:
        """Record a search with its query and hits, or else a read with its card's path."""
        if action == "search":
            self._add(actor, Use(time.time(), actor.name, "search", subject, cards=tuple(hits)))
        else:
            self._add(actor, Use(time.time(), actor.name, "read", cards=(subject,)))

    def add_refusal(self, actor: Actor, tool: str, code: str, subject: str) -> None:
        self._add(actor, Use(time.time(), actor.name, "refused", subject, tool, code))

    def add_context(self, actor: Actor, way: str, cards: Iterable[str] = ()) -> None:
        """Record context, unless it repeats the last: some hosts ask anew at every step."""
        paths = tuple(dict.fromkeys(filter(None, cards)))
        if self._is_new(actor, way, paths):
            self._add(actor, Use(time.time(), actor.name, "context", way=way, cards=paths))

    def add_size(self, actor: Actor, part: Part, size: int) -> None:
        """Add to the bytes that an agent's model has read from Cardkeep, or written to it."""
        if size and self._records(actor):
            self._record.add_size(actor.name, part, size)

    def add_standing_size(self, actor: Actor, text: str) -> None:
        """Add the size of context that stays in place, unless it repeats the last."""
        if self._is_new(actor, "standing text", text):
            self.add_size(actor, "context", len(text.encode(errors="replace")))

    def clear(self) -> None:
        self._record.clear()
        self._given.clear()
        self.vault.active.emit(None)

    def tick(self) -> None:
        self._record.flush()

    def close(self) -> None:
        self._record.flush()

    def erase(self, path: str) -> None:
        # Any name that leads nowhere may be the card's from before a rename by hand.
        root = self.vault.folder.root
        self._record.erase(lambda name: name == path or not os.path.lexists(root / name))

    def erase_in_store(self, store: VaultStore, note: Note, paths: set[str]) -> None:
        here = {note.path, note.path.removeprefix(f"{TRASH}/")}
        here |= self.vault.history.earlier_paths(note.path)
        names = {masked_path(name) for name in here | paths if not store.vault_holds(name)}
        names |= {masked_path(str(self.vault.folder.root / name)) for name in here}
        store.record.erase(names.__contains__)

    def _is_new(self, actor: Actor, way: str, given: Hashable) -> bool:
        if self._given.get((actor.key, way)) == hash(given):
            return False
        if len(self._given) >= _REMEMBERED_CONTEXTS:
            self._given.clear()
        self._given[actor.key, way] = hash(given)
        return True

    def _records(self, actor: Actor) -> bool:
        return not actor.is_person and bool(self.vault.settings().history_days)

    def _add(self, actor: Actor, use: Use) -> None:
        if self._records(actor):
            self._record.add(use)
            self.vault.active.emit(None)
