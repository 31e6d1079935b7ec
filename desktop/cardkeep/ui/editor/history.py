"""The side panel with every state of the open card."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from cardkeep.core.access import Access
from cardkeep.core.requests import Undo
from cardkeep.curation.versions import (
    FIRST,
    OUTSIDE,
    Version,
    is_key_of,
    restore_version,
    texts_of,
    versions_of,
)
from cardkeep.notes.merge import Line, diff
from cardkeep.notes.note import Note
from cardkeep.operations.undo import undo
from cardkeep.ui.dialogs.comparing import bring_back
from cardkeep.ui.editor.open_note import OpenNote
from cardkeep.ui.parts.basics import ElidedLabel, button, choices, column, row, tool
from cardkeep.ui.parts.diff_view import DiffView
from cardkeep.ui.parts.painting import Tone
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import action_name, clock, dotted, say, tr, who

_PAGE = 200


class HistoryPanel(QFrame):
    """The list of a card's states, what the chosen one holds, and the ways back to it."""

    close_requested = Signal()

    def __init__(self, session: Session, note: OpenNote) -> None:
        super().__init__()
        self.setObjectName("history")
        self._session, self._note = session, note
        self._listed: Note | None = None
        """The file that the list was made for."""
        self._versions: list[Version] = []
        self._limit = _PAGE
        self.list = RowList[Version](tr("History"), tr("This file has no history."))
        views = {
            "change": tr("What changed then"),
            "restore": tr("What Restore would change"),
            "text": tr("The whole text"),
        }
        self.view = choices(tr("Show"), views)
        self.diff = DiffView(tr("What changed"))
        self.restore_button = button(tr("Restore"), self._restore, "primary")
        self.undo_button = button("", self._undo)
        self._heading = ElidedLabel(look="heading")
        close = tool("close", tr("Close"), self.close_requested.emit)
        layout = column(row(self._heading, close, grow=self._heading), margin=12)
        layout.addWidget(self.list, 1)
        layout.addWidget(self.view)
        layout.addWidget(self.diff, 1)
        layout.addLayout(row(self.restore_button, self.undo_button, None))
        self.setLayout(layout)
        self.list.chosen.connect(self._show_chosen)
        self.list.exhausted.connect(self._list_more)
        self.view.currentIndexChanged.connect(self._show_chosen)
        self.clear()

    def clear(self) -> None:
        self._listed, self._versions, self._limit = None, [], _PAGE
        self._list()

    def refresh(self) -> None:
        def found(versions: list[Version]) -> None:
            if card.path == self._note.path:
                self._listed, self._versions = card, versions
                self._list()

        if (disk := self._note.disk) and disk.exists and not self.isHidden():
            card = disk.note
            self._heading.setText(tr("History of “{title}”", title=card.title))
            self._session.read(self, partial(versions_of, note=card), found, key="versions")

    def _list_more(self) -> None:
        self._limit += _PAGE
        self._list()

    def _list(self) -> None:
        self.list.fill(list(map(_row, self._versions[: self._limit])))
        if not self.list.selected:
            self.list.choose(0)
        self._show_chosen()

    def _show_chosen(self) -> None:
        version, now, view = next(iter(self.list.selected), None), self._listed, self._view()
        is_same = not (version and now and version.key) or is_key_of(version.key, now)
        self.restore_button.setEnabled(not is_same)
        kept = bool(version and version.is_kept_text)
        self.undo_button.setText(tr("Bring this text back…") if kept else tr("Undo this change"))
        self.undo_button.setEnabled(bool(version and version.change and not version.undone))
        if not (version and now):
            self.diff.present([])
            return

        def compare(access: Access) -> list[Line]:
            before, then = texts_of(access, now, version)
            if view == "text":
                return [("same", line) for line in then.lf_text.splitlines()]
            return diff((before if view == "change" else now).lf_text, then.lf_text)

        def show(lines: list[Line]) -> None:
            if self.list.selected == [version]:
                self.diff.present(lines or [("file", tr("The text is the same."))])

        self._session.read(self, compare, show, key="diff")

    def _view(self) -> str:
        return str(self.view.currentData())

    def _restore(self) -> None:
        if self._note.modified:
            self._session.told.emit(tr("Save or revert your changes first."), "warning")
        elif self._listed and self.list.selected:
            work = partial(restore_version, now=self._listed, version=self.list.selected[0])
            done = tr("Restored. The text that this replaced is still in the history.")
            self._session.write(self, work, lambda _: self._finish(done))

    def _undo(self) -> None:
        for version in self.list.selected:
            if version.change and version.is_kept_text:
                bring_back(self._session, self, version.change)
            elif version.change:
                self._session.write(
                    self,
                    partial(undo, request=Undo(version.change)),
                    lambda done: self._finish(" ".join([tr("Undone."), *map(say, done.warnings)])),
                )

    def _finish(self, text: str) -> None:
        self._session.tell(text)
        self.list.select(set())


def _row(version: Version) -> Row[Version]:
    found = {FIRST: tr("First known text"), OUTSIDE: tr("Edited outside Cardkeep")}
    author = "" if version.action in found else who(version.client)
    when = clock(version.time) if version.time else tr("Before the change above")
    pills: tuple[tuple[str, Tone], ...] = ()
    if version.is_current or version.undone:
        pills = ((tr("Now"), "good") if version.is_current else (tr("undone"), "plain"),)
    title = found.get(version.action) or action_name(version.action)
    key = version.change, version.key, version.previous
    return Row(key, version, title, dotted(author, when), pills=pills)
