"""From a source's records to the file edits that bring them into one vault."""

from dataclasses import dataclass

from cardkeep.core.access import Access
from cardkeep.core.card_paths import folder_for
from cardkeep.core.moving import link_name
from cardkeep.core.projects import Projects
from cardkeep.errors import CardkeepError, Message
from cardkeep.importing import cards
from cardkeep.importing.linking import Linker
from cardkeep.importing.marks import EarlierCard, Mark, Marks
from cardkeep.importing.places import ImportedCard, NameAllocator
from cardkeep.importing.records import ImportRecord, ImportSource, Progress, Remark, check_count
from cardkeep.notes.names import fold, stem_of
from cardkeep.notes.note import IMPORT_KEY, parse_note
from cardkeep.notes.roles import Role
from cardkeep.notes.text import version_of
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.writer import FileChanged


@dataclass(frozen=True)
class _Pending:
    """A record that is to be written, and the card that it goes to."""

    record: ImportRecord
    mark: Mark
    card: ImportedCard


class ImportPlan:
    """The file edits that an import would make. Building the plan changes nothing.

    Every record gets its name first, so that links can use it.
    """

    def __init__(
        self, access: Access, source: ImportSource, kind: str, again: bool, progress: Progress
    ) -> None:
        self.folder = folder_for(access, kind)
        self.cards: list[ImportedCard] = []
        self.known = self.deleted = 0
        self.skipped = list(source.skipped)
        self._access = access
        self._source = source
        self._marks = Marks(access, progress)
        self._places = NameAllocator(access, self.folder)
        self._pending: list[_Pending] = []
        self._edits: dict[str, FileEdit] = {}
        names = {}
        contents = []
        for done, record in enumerate(source.records, 1):
            progress("comparing", done, len(source.records))
            mark = Mark.of(record)
            names[record.note.path] = self._place(record, mark, again)
            contents.append(mark.content)
        notes = sum(1 for entry in access.catalog.entries() if entry.role is not Role.FILE)
        check_count(notes + sum(1 for pending in self._pending if pending.card.action == "created"))
        self._linker = Linker(access, source, names)
        for done, pending in enumerate(self._pending, 1):
            progress("planning", done, len(self._pending))
            self._draft(pending)
            self._linker.check_size()
        self.images = self._linker.edits if self.cards else []
        self.edits = [*self.images, *self._edits.values()]
        self._created = {card.path: card for card in self.cards if card.action == "created"}
        self.warnings = list(dict.fromkeys(self._linker.warnings))
        self.skipped.sort(key=lambda remark: (remark.file, remark.line))
        self.version = version_of(ascii(([card.path for card in self.cards], contents)).encode())
        """The same for two plans that write the same records to the same cards."""

    def check_names(self, edits: list[FileEdit]) -> None:
        """Raise `FileChanged` if another note has taken the name of a card that these create."""
        for card in filter(None, (self._created.get(edit.path) for edit in edits)):
            for name in {fold(card.title), fold(stem_of(card.path))}:
                if any(e.path not in self._edits for e in self._access.catalog.named(name)):
                    raise FileChanged.at(card.path)

    def _place(self, record: ImportRecord, mark: Mark, again: bool) -> str:
        """Decide what becomes of a record. Returns what a link to it must say."""
        earlier = self._marks.earlier(mark)
        if not earlier or (again and not earlier.entry) or _would_expose(record, earlier):
            card = self._places.take(record)
            self._pending.append(_Pending(record, mark, card))
            return stem_of(card.path)
        if not (entry := earlier.entry):
            self.deleted += 1
            return stem_of(earlier.path)
        if earlier.changed and entry.is_live:
            card = ImportedCard("appended", entry.title, entry.path)
            self._pending.append(_Pending(record, mark, card))
        else:
            self.known += 1
        return link_name(self._access.catalog, entry.path)

    def _draft(self, pending: _Pending) -> None:
        try:
            edit = self._edit(pending)
        except CardkeepError as error:
            file, line = pending.record.file, pending.record.line
            reason = Message.of(
                "{path}, line {line} cannot be imported: {reason}",
                path=file,
                line=line,
                reason=str(error),
            )
            self.skipped.append(Remark.of(file, line, reason))
            return
        if edit.before == edit.after:
            self.known += 1
        else:
            self.cards.append(pending.card)
            self._edits[edit.path] = edit

    def _edit(self, pending: _Pending) -> FileEdit:
        record, path = pending.record, pending.card.path
        note = self._linker.relinked(record, cards.plain(record.note), path)
        relations = self._linker.relations(record)
        if self._source.is_graph:
            note = cards.with_relation_lines(note, relations)
        if pending.card.action == "created":
            given = {"source": self._source.format, IMPORT_KEY: str(pending.mark)}
            given |= self._scope(record, path)
            new = cards.created(self._access, record, note, relations, pending.card, given)
            return FileEdit(path, None, new.data)
        new = old = self._access.load_to_change(path)
        if planned := self._edits.get(path):  # The person has merged two records' cards.
            new = parse_note(planned.after or b"", path)
        new = cards.extended(
            self._access, new, self._marks.written(pending.mark), note, relations, pending.mark
        )
        return FileEdit(path, old.data, new.data)

    def _scope(self, record: ImportRecord, path: str) -> dict[str, str]:
        """The properties that tie a record's new card to its project, if it has one."""
        if not record.cwd or self._access.layout.is_about_user(path):
            return {}
        place = self._access.vault.service(Projects).workplace(record.cwd)
        scope = {"project": place.project, "repository": place.repository}
        return {key: value for key, value in scope.items() if value}


def _would_expose(record: ImportRecord, earlier: EarlierCard) -> bool:
    """Whether appending would add a credential's text to an ordinary card."""
    ordinary = earlier.entry is not None and not earlier.entry.credential
    return earlier.changed and ordinary and record.note.is_credential
