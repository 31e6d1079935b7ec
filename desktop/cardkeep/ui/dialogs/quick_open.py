"""The box that Ctrl+K opens: it finds notes by name, and commands."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from cardkeep.curation.browsing import LinkChoice, link_choices
from cardkeep.notes.names import fold, stem_of
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.parts.basics import styled
from cardkeep.ui.parts.finder import search_field
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr

_MOST_NOTES, _FIRST_NOTES = 20, 5

Run = Callable[[], object]


class QuickCommand(NamedTuple):
    """Something that the box can do, and the keys that also do it."""

    text: str
    run: Run
    keys: str = ""
    icon: str = "right"


def menu_commands(menu: QMenu) -> Iterator[QuickCommand]:
    """The entries of a menu that work just now, except those for a list's selected row."""
    menu.aboutToShow.emit()
    for action in menu.actions():
        works = action.isEnabled() and action.isVisible() and action.text() and not action.menu()
        if works and action.shortcutContext() != Qt.ShortcutContext.WidgetWithChildrenShortcut:
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            yield QuickCommand(action.text().replace("&&", "&"), action.trigger, keys)


class QuickOpen(Dialog):
    """A field above the notes and commands whose names fit what is typed."""

    def __init__(self, session: Session, parent: QWidget, commands: Sequence[QuickCommand]) -> None:
        name = tr("Find a note or a command")
        super().__init__(parent, name)
        self._session, self._commands = session, commands
        self._listed: str | None = None
        self._entered = False
        """Whether Enter came before the results of the text."""
        self.heading.hide()
        self.resize(560, 440)
        self.field = styled(search_field(name), "large")
        self.list = RowList[Run](name, tr("No note or command has that name."))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.content.addWidget(self.field)
        self.content.addWidget(self.list, 1)
        self.field.textChanged.connect(self._look)
        self.list.clicked.connect(self._run)
        self.close_with_vault(session)
        self._look("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key())):
            self.list.choose(self.list.currentIndex().row() + step)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._entered = self._listed != self.field.text()
            if not self._entered:
                self._run()
        else:
            super().keyPressEvent(event)

    def _look(self, text: str) -> None:
        limit = _MOST_NOTES if text.strip() else _FIRST_NOTES
        notes = partial(link_choices, typed=text, limit=limit)
        self._entered = False
        if self._session.state.open_vault:
            self._session.read(self, notes, partial(self._fill, text), lane="list", key="notes")
        else:
            self._fill(text, [])

    def _fill(self, text: str, found: list[LinkChoice]) -> None:
        if text != self.field.text():
            return
        words, show = fold(text).split(), self._session.card_requested.emit
        notes: list[Row[Run]] = [
            Row(
                entry.path,
                partial(show, entry.path),
                entry.title or stem_of(entry.path),
                "",
                icon="lock" if is_hidden else "cards",
                aside=entry.project or entry.path.rpartition("/")[0].rpartition("/")[2],
                section=tr("Notes") if words else tr("Changed lately"),
            )
            for entry, _, is_hidden in found
        ]
        commands = [
            Row(n, each.run, each.text, "", icon=each.icon, aside=each.keys, section=tr("Commands"))
            for n, each in enumerate(self._commands)
            if all(word in fold(each.text) for word in words)
        ]

        def starts(rows: list[Row[Run]]) -> bool:
            return bool(words) and any(fold(row.title).startswith(words[0]) for row in rows)

        commands.sort(key=lambda row: not starts([row]))
        self._listed = text
        self.list.fill(commands + notes if starts(commands) else notes + commands)
        self.list.choose(0)
        self.list.scrollToTop()
        if self._entered:
            self._run()

    def _run(self) -> None:
        for run in self.list.selected:
            self.accept()
            run()
