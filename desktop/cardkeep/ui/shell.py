"""The running app: window, tray and dialogs, kept in step with the settings."""

import logging
import sys
from functools import partial
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from cardkeep.core.vault_manager import VaultManager
from cardkeep.system.login import set_start_at_login
from cardkeep.ui.dialogs.base import Dialog, inform
from cardkeep.ui.prompter import ApprovalPrompter
from cardkeep.ui.session import ServerHandle, Session
from cardkeep.ui.state import State
from cardkeep.ui.theme import apply_theme, icon
from cardkeep.ui.tray import Tray
from cardkeep.ui.window import Window
from cardkeep.ui.words import speak, tr

log = logging.getLogger(__name__)

_PAINT_TIMEOUT_MS = 500
# At login the tray may come up after Cardkeep.
_TRAY_TIMEOUT_MS = 5000


class Shell(QObject):
    """The owner of the session, the window, the tray and the approval prompts."""

    quit_requested = Signal()

    def __init__(self, app: QApplication, manager: VaultManager, server: ServerHandle) -> None:
        super().__init__()
        self._app = app
        self._started = False
        self._crash: Dialog | None = None
        self.session = session = Session(manager, server, self)
        speak(session.state.settings.language)
        self._apply_theme()
        app.setWindowIcon(icon("cardkeep"))
        app.setQuitOnLastWindowClosed(False)
        app.styleHints().colorSchemeChanged.connect(self._apply_theme)
        session.changed.connect(self._apply_settings)
        self._was_active = False
        app.applicationStateChanged.connect(self._show_on_dock_click)
        self.window = self._new_window()
        self.tray = Tray(session, self)
        self.prompter = ApprovalPrompter(session, self)
        self.tray.quit_requested.connect(self.quit_requested)
        self.prompter.arrived.connect(self.tray.notify)
        session.show_requested.connect(self.show)
        session.card_requested.connect(self.show)
        session.told.connect(self._tell_if_hidden)

    def start(self, *, hidden: bool) -> None:
        """Show the tray and, unless `hidden`, the window.

        The server and the indexer start only after the first paint, so as not to delay it.
        """
        self.tray.show()
        if hidden:
            QTimer.singleShot(_TRAY_TIMEOUT_MS, self, self._show_if_unreachable)
        else:
            self.window.painted.connect(self._start_core, Qt.ConnectionType.QueuedConnection)
            self.window.show()
        QTimer.singleShot(0 if hidden else _PAINT_TIMEOUT_MS, self, self._start_core)

    def show(self) -> None:
        self.window.setWindowState(self.window.windowState() & ~Qt.WindowState.WindowMinimized)
        self.window.show()
        self.window.raise_()
        self.window.activateWindow()

    def close(self) -> None:
        self.window.save_state()
        self.prompter.close()
        self.session.close()
        self.tray.hide()
        self.window.hide()
        for owned in (self.tray.menu, self.window, self):
            owned.deleteLater()

    def report_crash(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        log.error("The window met an unexpected error", exc_info=(kind, error, trace))
        if not (self._crash and isValid(self._crash)):
            text = tr(
                "Cardkeep met an error that it did not expect ({name}). Your notes are safe. The "
                "log in {folder} says where it happened.",
                name=kind.__name__,
                folder=self.session.manager.home.logs,
            )
            self._crash = inform(None, tr("Something went wrong"), text)

    def _show_on_dock_click(self, state: Qt.ApplicationState) -> None:
        """On macOS, Qt reports a click in the Dock as an active app becoming active again."""
        is_active = state == Qt.ApplicationState.ApplicationActive
        if sys.platform == "darwin" and is_active and self._was_active:
            self.show()
        self._was_active = is_active

    def _start_core(self) -> None:
        if not self._started:
            self._started = True
            self.session.start()

    def _new_window(self) -> Window:
        window = Window(self.session)
        window.quit_requested.connect(self.quit_requested)
        window.closed.connect(self._quit_without_tray)
        return window

    def _quit_without_tray(self) -> None:
        if not Tray.isSystemTrayAvailable():
            self.quit_requested.emit()

    def _show_if_unreachable(self) -> None:
        if not Tray.isSystemTrayAvailable() and not self.window.isVisible():
            self.window.showMinimized()

    def _tell_if_hidden(self, text: str, tone: str) -> None:
        if tone == "error" and not self.window.isVisible():
            self.tray.notify(text)

    def _apply_theme(self) -> None:
        apply_theme(self._app, self.session.state.settings.theme)

    def _apply_settings(self, old: State, new: State) -> None:
        if old.settings.theme != new.settings.theme:
            self._apply_theme()
        if old.settings.language != new.settings.language:
            speak(new.settings.language)
            self._rebuild_window()
        if old.syncs and not new.settings.sync_enabled and old.settings.vault != new.settings.vault:
            told = tr("Sync is off for this vault until you turn it on.")
            self.session.told.emit(told, "warning")
        at_login = new.settings.start_at_login
        # Also register again at each start, as the installation may have moved.
        if at_login != old.settings.start_at_login or (at_login and not old.known):
            work = partial(set_start_at_login, self.session.manager.home, at_login)
            self.session.run(self, work, lane="state")

    def _rebuild_window(self) -> None:
        """Replace the window with one in the new language. Unsaved text survives as a draft."""
        old = self.window
        old.save_state()
        self.window = self._new_window()
        self.window.return_to(old.place)
        self.window.setVisible(old.isVisible())
        old.hide()
        old.deleteLater()
