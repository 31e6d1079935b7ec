"""The note in the editor: what was typed, what it began from, and what is on disk now."""

import os
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from cardkeep.core.access import Access
from cardkeep.core.open_vault import OpenVault
from cardkeep.curation import editing
from cardkeep.curation.drafts import Draft, Drafts
from cardkeep.curation.editing import OnDisk
from cardkeep.errors import CardkeepError, Conflict, Secret
from cardkeep.notes.note import Note, parse_note
from cardkeep.ui.session import Session
from cardkeep.ui.state import State
from cardkeep.ui.words import tr

_DRAFT_MS = 300
_OUTSIDE_POLL_MS = 1000


class OpenNote(QObject):
    """The editor's model of one note, which saves it, stores drafts and detects conflicts.

    `text` is what has been typed, `base` the version that typing began from, and `disk` the
    file as it was last read.
    """

    replaced = Signal()
    """`text` was replaced other than by typing, so the editor must load it again."""
    changed = Signal()
    secret_found = Signal(CardkeepError, object)
    """Carries the warning, and a function that saves anyway."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.base: Note | None = None
        self.disk: OnDisk | None = None
        self.text = ""
        self.typed_at = 0.0
        self.wanted = ""
        """The path that is open, or is being opened."""
        self.openings = 0
        """How many notes have been opened. It tells opening another note from renaming this one."""
        self.merged_with: tuple[str, ...] = ()
        """The clients whose edits have joined the unsaved text."""
        self._last_there: OnDisk | None = None
        """The file when it last existed, by which it is recognised under another name."""
        self._vault: OpenVault | None = None
        self._draft_path = ""
        """The path under which a draft is stored."""
        self._writing: set[str] = set()
        """The paths that are being written."""
        self._draft_timer = QTimer(self, singleShot=True, interval=_DRAFT_MS)
        self._draft_timer.timeout.connect(self._store_draft)
        self._outside_timer = QTimer(self, interval=_OUTSIDE_POLL_MS)
        self._outside_timer.timeout.connect(self.check)
        session.files_changed.connect(self._note_files)
        session.erased.connect(self._note_erasure)
        session.changed.connect(self._note_state)

    @property
    def path(self) -> str:
        return self.base.path if self.base else ""

    @property
    def modified(self) -> bool:
        return self.base is not None and self.text != self.base.lf_text

    @property
    def in_conflict(self) -> bool:
        """Whether the file has changed or gone beneath unsaved text."""
        return bool(self.base and self.disk and self.disk.note.data != self.base.data)

    def open(self, path: str) -> None:
        already, self.wanted = path in (self.wanted, self.path), path
        if already:
            return
        self.flush()

        def opened(result: tuple[OnDisk, Draft | None]) -> None:
            if path != self.path and path == self.wanted:
                self._adopt(*result)

        def failed(error: CardkeepError) -> None:
            if path == self.wanted:
                self.close()
                self._session.show_error(error)

        # In the drafts lane, so that it runs after every draft that is still being stored.
        work = partial(editing.open_note, path=path)
        self._session.read(self, work, opened, failed, lane="drafts", key="open")

    def close(self) -> None:
        self.flush()
        self.base, self.disk, self.text, self.wanted, self._draft_path = None, None, "", "", ""
        self._outside_timer.stop()
        self.replaced.emit()
        self.changed.emit()

    def type(self, text: str) -> None:
        """Record the text as it now stands in the editor, and schedule a draft."""
        if self.base and text != self.text:
            self.text, self.typed_at = text, time.time()
            if not self._draft_timer.isActive():
                self._draft_timer.start()
            if self.disk and self.in_conflict:
                self._update_disk(self.disk)
            self.changed.emit()

    def put(self, text: str) -> None:
        """Replace the text as if it had been typed."""
        self.type(text)
        self.replaced.emit()

    def flush(self) -> None:
        """Store a scheduled draft at once."""
        if self._draft_timer.isActive():
            self._store_draft()

    def check(self) -> None:
        """Read the file again, to notice whether it was changed, moved or deleted."""
        base, last, text = self.base, self._last_there, self.text
        if not (base and last) or base.path in self._writing:
            return

        def found(disk: OnDisk) -> None:
            if base.path in self._writing or self.path != base.path:
                return
            if self.base is not base or (self.text != text and disk.note.data != base.data):
                self.check()
            elif not self.disk or _differ(disk, self.disk):
                self._update_disk(disk)
                self._use_merged_text()
                self.changed.emit()
            elif disk.exists:
                self._last_there = disk

        work = partial(editing.follow, base=base, text=text, last=last)
        self._session.read(self, work, found, key="check")

    def save(self) -> None:
        if (base := self.base) and self.modified and not self.in_conflict:
            self._save(partial(editing.save_text, base=base, text=self.text))

    def keep_mine(self, theirs: OnDisk, text: str) -> None:
        """Write `text` over the version that the person has been shown."""
        if base := self.base:
            self.put(text)
            self._save(partial(editing.save_over, theirs=theirs, base=base, text=text))

    def take_theirs(self) -> None:
        """Go back to the text on disk. The unsaved text is set aside, and can be recovered."""
        if (base := self.base) and self.modified:
            told = (
                tr("Your text was kept in a copy beside the file.")
                if os.path.isabs(base.path)
                else tr("Your text was set aside. History can bring it back.")
            )
            self._write(partial(editing.set_aside, base=base, text=self.text), told)

    def save_copy(self) -> None:
        if base := self.base:
            told = tr("Your text was saved as a copy.")
            self._save(partial(editing.save_copy, base=base, text=self.text), told)

    def _save(self, work: Callable[[Access], OnDisk], told: str = "") -> None:
        base, text = self.base, self.text
        assert base

        def screened(access: Access) -> OnDisk:
            editing.check_secrets(access, base, text)
            return work(access)

        def anyway() -> None:
            if self.base is base and self.text == text:
                self._write(work, told)

        self._write(screened, told, anyway)

    def _write(
        self, work: Callable[[Access], OnDisk], told: str, anyway: Callable[[], None] | None = None
    ) -> None:
        if self.path in self._writing:
            return
        self.flush()
        path, text, open_vault = self.path, self.text, self._vault
        self._writing.add(path)

        def written(disk: OnDisk) -> None:
            self._writing.discard(path)
            if told:
                self._session.tell(told)
            if self.path != path:
                self._in_drafts(open_vault, partial(_drop_if_saved, path=path, text=text))
                return
            if self.text == text:
                self._use_disk_text(disk)
            elif disk.note.lf_text == text:  # Typing went on meanwhile.
                self._follow_path(disk.note.path)
                self.base, self.disk, self._last_there = disk.note, disk, disk
            self._store_draft()
            self.changed.emit()
            self.check()

        def failed(error: CardkeepError) -> None:
            self._writing.discard(path)
            if isinstance(error, Secret) and anyway:
                self.secret_found.emit(error, anyway)
            elif not isinstance(error, Conflict) or self.in_conflict or self.path != path:
                self._session.show_error(error)
            self.check()

        self._session.write(self, work, written, failed)

    def _adopt(self, disk: OnDisk, draft: Draft | None) -> None:
        self.flush()
        self.openings += 1
        self._vault, self._draft_path = self._session.state.open_vault, draft.path if draft else ""
        self.base = parse_note(draft.base, draft.path) if draft else disk.note
        self.disk, self.wanted, self.merged_with = disk, self.path, ()
        self._last_there = disk if disk.exists or not draft else editing.as_drafted(draft)
        self.text, self.typed_at = (draft.text, draft.time) if draft else (disk.note.lf_text, 0.0)
        if draft:
            self._update_disk(disk)
            self._use_merged_text()
        if os.path.isabs(self.path):  # Files outside the vault are not watched, so poll.
            self._outside_timer.start()
        else:
            self._outside_timer.stop()
        self.replaced.emit()
        self.changed.emit()
        self.check()

    def _update_disk(self, disk: OnDisk) -> None:
        """Record what is on disk now, and follow a move. Unsaved text is never discarded here."""
        assert self.base
        if disk.note.path != self.path:
            if disk.trashed and not (self.disk and self.disk.trashed):
                disk = OnDisk(parse_note(b"", self.path), None)
            else:
                self._follow_path(disk.note.path)
                self.base = parse_note(self.base.data, disk.note.path)
                self._draft_timer.start()
        self.disk = disk
        self._last_there = disk if disk.exists else self._last_there
        if self.in_conflict and (not self.modified or self.text == disk.note.lf_text):
            self._draft_timer.start()
            self._use_disk_text(disk)

    def _use_merged_text(self) -> None:
        """Go on from the file that was just read, if its edits could join the unsaved text."""
        if self.in_conflict and (disk := self.disk) and disk.merged is not None:
            self.base, self.text = disk.note, disk.merged
            self.merged_with = tuple(dict.fromkeys(disk.authors + self.merged_with))
            self._store_draft()
            self.replaced.emit()

    def _use_disk_text(self, disk: OnDisk) -> None:
        if not disk.exists and self.base and self.base.data:
            self.text = self.base.lf_text
            self._store_draft()
            self.close()
            return
        self._follow_path(disk.note.path)
        before, self.base, self.disk, self.text = self.text, disk.note, disk, disk.note.lf_text
        self._last_there, self.merged_with = disk, ()
        if self.text != before:
            self.replaced.emit()

    def _follow_path(self, path: str) -> None:
        if self.wanted == self.path:
            self.wanted = path

    def _store_draft(self) -> None:
        self._draft_timer.stop()
        old, self._draft_path = self._draft_path, self.path if self.modified else ""
        if self.base and self.modified:
            draft = Draft(self.path, self.base.data, self.text, self.typed_at)
            store = Drafts.keep if old == self.path else Drafts.begin
            self._in_drafts(self._vault, partial(store, draft=draft))
        if old and old != self._draft_path:
            self._in_drafts(self._vault, lambda drafts: drafts.drop(old))
        if old != self._draft_path:
            self._in_drafts(self._vault, lambda _: None, lambda _: self._session.schedule_refresh())

    def _in_drafts(
        self,
        open_vault: OpenVault | None,
        work: Callable[[Drafts], None],
        then: Callable[[None], None] | None = None,
    ) -> None:
        # Use the note's own vault: the session may have left it, or its folder may be missing.
        if open_vault:
            self._session.run(self, lambda: work(open_vault.service(Drafts)), then, lane="drafts")

    def _note_files(self, paths: list[str]) -> None:
        if self.path in paths or (self.disk and not self.disk.exists):
            self.check()

    def _note_erasure(self, paths: set[str]) -> None:
        if self.base and self.path in paths:
            self.text, self._draft_path = self.base.lf_text, self.path
            self._store_draft()
            self.close()

    def _note_state(self, old: State, new: State) -> None:
        if new.open_vault is not old.open_vault:
            self._writing.clear()
            self.close()
        elif old.vault_error and not new.vault_error:
            self.check()


def _differ(one: OnDisk, other: OnDisk) -> bool:
    facts = ((d.note.path, d.note.data, d.exists, d.authors, d.merged) for d in (one, other))
    return len(set(facts)) > 1


def _drop_if_saved(drafts: Drafts, path: str, text: str) -> None:
    if (draft := drafts.get(path)) and draft.text == text:
        drafts.drop(path)
