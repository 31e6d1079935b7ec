"""The side panel with every state of the open card."""

from collections.abc import Sequence
from functools import partial
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from cardkeep.core.access import Access
from cardkeep.core.requests import Undo
from cardkeep.curation.card_changes import changed_properties, changed_words, parted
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
from cardkeep.ui.parts.basics import button, choices, column, label, row, styled, tool
from cardkeep.ui.parts.diff_view import DiffView
from cardkeep.ui.parts.painting import Tone
from cardkeep.ui.parts.preview import HtmlView
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import action_name, day, dotted, hour, say, tr, who

_PAGE = 200
_MOST_CHARACTERS = 6000


class HistoryPanel(QFrame):
    """The list of a card's states, what the chosen one holds, and the ways back to it."""

    close_requested = Signal()

    def __init__(self, session: Session, note: OpenNote) -> None:
        super().__init__()
        self.setObjectName("history")
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self._session, self._note = session, note
        self._listed: Note | None = None
        """The file that the list was made for."""
        self._versions: list[Version] = []
        self._limit = _PAGE
        self._lines_shown: object = None
        self.list = RowList[Version](tr("History"), tr("This file has no history."))
        views = {
            "change": tr("What changed then"),
            "restore": tr("What Restore would change"),
            "text": tr("The whole text"),
        }
        self.view = choices(tr("Show"), views)
        self.words = styled(HtmlView(session, tr("What changed")), "box")
        self.words.document().setDocumentMargin(6)
        self.lines = DiffView(tr("The whole text"))
        self._shown = QStackedWidget()
        for view in (self.words, self.lines):
            self._shown.addWidget(view)
        self.restore_button = button(tr("Restore"), self._restore, "primary")
        self.undo_button = button("", self._undo)
        heading = label(tr("History"), "heading")
        close = tool("close", tr("Close"), self.close_requested.emit)
        layout = column(row(heading, close, grow=heading), margin=12)
        layout.addWidget(self.list, 1)
        layout.addWidget(self.view)
        layout.addWidget(self._shown, 1)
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
        version, now = next(iter(self.list.selected), None), self._listed
        view = self.view.currentData()
        is_same = not (version and now and version.key) or is_key_of(version.key, now)
        self.restore_button.setEnabled(not is_same)
        kept = bool(version and version.is_kept_text)
        self.undo_button.setText(tr("Bring this text back…") if kept else tr("Undo this change"))
        self.undo_button.setEnabled(bool(version and version.change and not version.undone))
        if not (version and now):
            self._present("")
            return

        def compare(access: Access) -> str | list[Line]:
            before, then = texts_of(access, now, version)
            if view == "text":
                return [("same", line) for line in then.lf_text.splitlines()]
            return _difference(before if view == "change" else now, then)

        def show(found: str | list[Line]) -> None:
            if self.list.selected == [version]:
                self._present(found)

        self._session.read(self, compare, show, key="diff")

    def _present(self, found: str | list[Line]) -> None:
        if isinstance(found, str):
            self.words.show_html(found)
        elif found != self._lines_shown:
            self.lines.present(found)
        self._lines_shown = found
        self._shown.setCurrentWidget(self.words if isinstance(found, str) else self.lines)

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
        self.list.setFocus()  # The button may be about to be disabled.
        self.list.select(set())
        self.refresh()


def _difference(old: Note, new: Note) -> str | list[Line]:
    """The changed words and properties as HTML. Much, or nothing but layout, is shown by lines."""
    if old.lf_text == new.lf_text:
        return f'<span class="comment">{tr("The text is the same.")}</span>'
    paragraphs: list[Sequence[tuple[str, str]]] = [list(parted(changed_words(old, new)))]
    paragraphs += [
        [("stamp", f"{key}: "), ("removed", before), ("same", " " * bool(before)), ("added", after)]
        for key, before, after in changed_properties(old, new)
    ]
    if not 0 < sum(len(text) for spans in paragraphs for _, text in spans) <= _MOST_CHARACTERS:
        return diff(old.lf_text, new.lf_text)
    marked = (
        "".join(f'<span class="{mark}">{escape(text)}</span>' for mark, text in spans)
        for spans in filter(None, paragraphs)
    )
    return "".join(f'<p class="close">{html}</p>' for html in marked).replace("\n", "<br>")


def _row(version: Version) -> Row[Version]:
    found = {FIRST: tr("First known text"), OUTSIDE: tr("Edited outside Cardkeep")}
    author = "" if version.action in found else who(version.client)
    time = version.time
    when = f"{day(time)} {hour(time)}" if time else tr("Before the change above")
    pills: tuple[tuple[str, Tone], ...] = ()
    if version.is_current or version.undone:
        pills = ((tr("Now"), "good") if version.is_current else (tr("Undone"), "plain"),)
    title = found.get(version.action) or action_name(version.action)
    key = version.change, version.key, version.previous
    return Row(key, version, title, dotted(author, when), pills=pills)
