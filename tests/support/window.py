"""The whole app in this process: the real window, server and files."""

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel

from cardkeep.server.server import Server
from cardkeep.ui.pages.vault import VaultPage
from cardkeep.ui.shell import Shell

offscreen_remarks = pytest.mark.qt_log_ignore(
    "This plugin does not support", "No such signal .*systemTrayWindowChanged"
)
"""What Qt's offscreen platform says of having no window manager and no tray."""


class App:
    def __init__(self, qtbot, keeper):
        self.qtbot, self.keeper = qtbot, keeper
        self.shell = None

    def start(self, hidden=False, wait=True):
        self.server = Server(self.keeper.manager, "window")
        self.shell = Shell(QApplication.instance(), self.keeper.manager, self.server)
        self.session = self.shell.session
        self.shell.start(hidden=hidden)
        if wait:
            self.until(lambda: self.session.state.known and not self.session.state.indexing)
            self.settle()
        return self

    def stop(self):
        if self.shell:
            for dialog in self.dialogs():
                dialog.reject()
            self.shell.close()
            self.server.stop()
            self.shell = None
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def restart(self):
        self.stop()
        self.keeper.restart()
        return self.start()

    window = property(lambda self: self.shell.window)
    editor = property(lambda self: self.cards.editor)
    note = property(lambda self: self.cards.note)
    titles = property(lambda self: [row.title for row in self.cards.list.rows])

    @property
    def cards(self):
        """The page of cards that is on show, or else Vault."""
        page = self.window.current
        return page if page.shows_cards else self.window.page(VaultPage)

    def visit(self, address):
        self.window.go(address)
        self.settle()
        return self.window.current

    def until(self, check):
        self.qtbot.waitUntil(lambda: bool(check()), timeout=30_000)
        return check()

    def settle(self):
        """Qt shows a widget that a job has added only on the event loop's next turn."""

        def quiet():
            was_idle = self.session.jobs.idle
            QCoreApplication.sendPostedEvents()
            return was_idle and self.session.jobs.idle

        self.qtbot.waitUntil(quiet, timeout=30_000)

    def go(self, kind, part=""):
        self.window.go(f"{kind.name}/{part}" if part else kind.name)
        self.settle()
        return self.window.page(kind)

    def open(self, path):
        self.window.show_card(path)
        self.until(lambda: self.note.path == path and not self.editor.body.is_loading)
        self.settle()

    def type(self, text):
        """At the end of the card's text."""
        self.editor.start_typing()
        self.editor.body.moveCursor(QTextCursor.MoveOperation.End)
        self.qtbot.keyClicks(self.editor.body, text)

    def activate(self):
        """Shortcuts work only in the active window."""
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def press(self, *keys):
        """Keys such as "Ctrl+K", sent to whatever has the focus, with no pause between them."""
        for key in keys:
            within = QApplication.activeModalWidget() or self.window
            QTest.keySequence(within.focusWidget(), QKeySequence(key))

    def save(self):
        self.click(self.editor, "Save")
        self.until(lambda: not self.note.modified)

    def command(self, menu, text):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == text).trigger()

    def dialogs(self, kind=QDialog):
        widgets = QApplication.topLevelWidgets()
        return [widget for widget in widgets if isinstance(widget, kind) and widget.isVisible()]

    def dialog(self, kind=QDialog):
        return self.until(lambda: self.dialogs(kind))[0]

    def click(self, within, text):
        def usable():
            buttons = within.findChildren(QAbstractButton)
            return [b for b in buttons if b.text() == text and b.isVisible() and b.isEnabled()]

        self.qtbot.mouseClick(self.until(usable)[0], Qt.MouseButton.LeftButton)


def words_in(widget):
    return "\n".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())
