"""Telling a reader that a card has a conflict copy, and what only that copy says."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from cardkeep.core.access import Access
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.errors import CardkeepError, Message
from cardkeep.notes.inline_data import without_data
from cardkeep.notes.masking import Masker
from cardkeep.notes.names import original_of
from cardkeep.notes.note import Note
from cardkeep.notes.roles import Role
from cardkeep.search.catalog import Entry
from cardkeep.search.tokens import analyse, pairs

_MOST_NAMED = 3
_MOST_SEARCHED = 20
_LONGEST_COPY = 100_000
_LONGEST_QUOTE = 200


class ConflictCopies(VaultService):
    """The catalog's conflict copies, by path."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        with vault.catalog.lock:
            entries = vault.catalog.entries()
            self._copies = {e.path: e for e in entries if e.role is Role.CONFLICT_COPY}
            vault.catalog.replaced.connect(self._follow)

    def newest_first(self) -> list[Entry]:
        with self.vault.catalog.lock:
            return sorted(self._copies.values(), key=lambda entry: -entry.modified)

    def _follow(self, change: tuple[Entry | None, Entry | None]) -> None:
        old, new = change
        if old:
            self._copies.pop(old.path, None)
        if new and new.role is Role.CONFLICT_COPY:
            self._copies[new.path] = new


def copy_warnings(access: Access, paths: Collection[str], query: str = "") -> list[Message]:
    """A warning for each conflict copy of these cards, and each whose own lines match a query."""
    return list(islice(_warnings(access, paths, query), _MOST_NAMED))


def _warnings(access: Access, paths: Collection[str], query: str) -> Iterator[Message]:
    if not (copies := access.vault.service(ConflictCopies).newest_first()):
        return
    wanted = _terms(query)
    for number, copy in enumerate(copies):
        card = access.catalog.get(original_of(copy.path) or "")
        if not (card and card.is_live and access.visible(card) and access.visible(copy)):
            continue
        is_named = card.path in paths
        if not (is_named or (wanted and number < _MOST_SEARCHED)):
            continue
        lines = _own_lines(access, card, copy)
        matching = [line for line in lines if 2 * len(wanted & _terms(line)) >= len(wanted) > 0]
        if quote := " / ".join(matching or (lines if is_named else [])):
            yield Message.of(
                "Two machines changed {path} in different ways. Its conflict copy, {copy}, which "
                "is not searched, says instead: “{text}”. Only the user can settle it.",
                path=card.path,
                copy=copy.path,
                text=quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE]}…",
            )
        elif is_named:
            yield Message.of(
                "{path} has a conflict copy, {copy}. Only the user can settle it.",
                path=card.path,
                copy=copy.path,
            )


def _own_lines(access: Access, card: Entry, copy: Entry) -> list[str]:
    """The lines that the card lacks, masked. A credential's are not given."""
    with suppress(CardkeepError):
        notes = [access.load(e.path) for e in (card, copy) if e.length <= _LONGEST_COPY]
        if len(notes) == 2 and not any(note.is_credential for note in notes):
            known, lines = (_lines(access, note, card.path) for note in notes)
            return [line for line in lines if line not in known]
    return []


def _lines(access: Access, note: Note, card: str) -> dict[str, None]:
    masker = Masker(note, active=access.screens(note), allowed=access.allowed_secrets(card))
    text = f"{masker.field(without_data(note.head.source))}\n{masker.body}"
    return dict.fromkeys(filter(None, map(str.strip, text.split("\n"))))


def _terms(text: str) -> set[str]:
    analysis = analyse([text])
    return {*analysis.stream.split(), *pairs(analysis.runs)}
