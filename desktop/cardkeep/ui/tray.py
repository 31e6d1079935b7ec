"""The tray icon, which shows the app's state and offers commands that need no window."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from cardkeep.curation.activity import Event, events
from cardkeep.ui.dialogs.arranging import QuickSearch
from cardkeep.ui.parts.basics import add_command, menu_text
from cardkeep.ui.parts.timeline import headline
from cardkeep.ui.session import Session, State
from cardkeep.ui.theme import icon
from cardkeep.ui.words import ago, counted, dotted, say, tr, who

_RECENT = 8
# Look-alike characters: some desktops parse markup in notifications, and others show escapes.
_WITHOUT_MARKUP = str.maketrans("<>&", "‹›＆")


class Tray(QSystemTrayIcon):
    """The tray icon, with its menu and desktop notifications."""

    quit_requested = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._recent: list[Event] = []
        self._notification_page = ""
        self.menu = QMenu()
        self.menu.aboutToShow.connect(self.fill_menu)
        self.setContextMenu(self.menu)
        self.activated.connect(self._note_click)
        self.messageClicked.connect(lambda: self._open(self._notification_page))
        session.changed.connect(self._show_state)
        session.changed.connect(self._tell_of_conflicts)
        session.content_changed.connect(self._fetch_recent)
        self._show_state()
        self.fill_menu()

    def notify(self, text: str, page: str = "approvals") -> None:
        """Show a desktop notification. A click on it opens `page`."""
        self._notification_page = page
        if self.isSystemTrayAvailable():
            self.showMessage("Cardkeep", text.translate(_WITHOUT_MARKUP), icon("cardkeep"))

    def fill_menu(self) -> None:
        session, menu, state = self._session, self.menu, self._session.state
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        menu.clear()
        menu.addAction(state.summary()).setEnabled(False)
        add_command(menu, tr("Open Cardkeep"), session.show_requested.emit)
        if state.waiting:
            add_command(menu, self._waiting(), partial(self._open, "approvals"))
        add_command(menu, tr("Quick search…"), self._search).setEnabled(not state.vault_error)
        recent = menu.addMenu(tr("Recent changes"))
        recent.setEnabled(bool(self._recent) and not state.vault_error)
        for event in self._recent:
            text = dotted(menu_text(headline(event)), menu_text(who(event.client)), ago(event.time))
            add_command(recent, text, partial(session.card_requested.emit, event.subject))
        if state.syncs:
            menu.addSeparator()
            summary = dotted(state.sync_summary(), *state.sync_details())
            add_command(menu, summary, partial(self._open, "settings/sync"))
            if state.sync_problem:
                add_command(
                    menu, menu_text(say(state.sync_problem)), partial(self._open, "settings/sync")
                )
            add_command(menu, tr("Sync now"), session.sync_now)
        menu.addSeparator()
        for key, text in (
            ("writes_paused", tr("Pause agents' writes")),
            ("start_at_login", tr("Start at login")),
        ):
            on = getattr(state.settings, key)
            switch = add_command(menu, text, partial(session.configure, self, {key: not on}))
            switch.setCheckable(True)
            switch.setChecked(on)
        menu.addSeparator()
        add_command(menu, tr("Quit"), self.quit_requested.emit)

    def _waiting(self) -> str:
        count = len(self._session.state.waiting)
        return counted("{count} request is waiting", "{count} requests are waiting", count)

    def _show_state(self) -> None:
        state = self._session.state
        paused = "#9aa0aa" if state.vault_error or state.settings.writes_paused else ""
        failing = "#c5372c" if state.sync_problem else ""
        self.setIcon(icon("cardkeep", "#f59e0b" if state.waiting else failing or paused))
        self.setToolTip(dotted("Cardkeep", self._waiting() if state.waiting else state.summary()))

    def _tell_of_conflicts(self, old: State, new: State) -> None:
        if fresh := set(new.synced.conflicts) - set(old.synced.conflicts):
            text = counted(
                "{count} note was changed on both sides. Both versions are kept: see Sync.",
                "{count} notes were changed on both sides. Both versions are kept: see Sync.",
                len(fresh),
            )
            self.notify(text, "settings/sync")
            self._session.told.emit(text, "warning")

    def _fetch_recent(self) -> None:
        def keep(found: list[Event]) -> None:
            self._recent = found

        self._session.read(self, partial(events, limit=_RECENT, reads=False), keep, key="recent")

    def _note_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._session.show_requested.emit()

    def _open(self, page: str) -> None:
        self._session.page_requested.emit(page)
        self._session.show_requested.emit()

    def _search(self) -> None:
        dialog = QuickSearch(self._session)
        dialog.show()
        dialog.activateWindow()
