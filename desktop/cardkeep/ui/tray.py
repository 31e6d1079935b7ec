"""The tray icon, which shows the app's state and offers commands that need no window."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from cardkeep.curation.reviewing import Review, review
from cardkeep.ui.dialogs.arranging import QuickSearch
from cardkeep.ui.parts.basics import add_command, menu_text
from cardkeep.ui.session import Session
from cardkeep.ui.state import State
from cardkeep.ui.theme import LIGHT, badged, icon
from cardkeep.ui.words import ago, counted, dotted, say, tr, who

_NEWEST = 6
# Look-alike characters: some desktops parse markup in notifications, and others show escapes.
_WITHOUT_MARKUP = str.maketrans("<>&", "‹›＆")


class Tray(QSystemTrayIcon):
    """The tray icon, with its menu and desktop notifications."""

    quit_requested = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._newest = Review()
        self._badge: tuple[str, str] | None = None
        self._notification_page = ""
        self.menu = QMenu()
        self.menu.aboutToShow.connect(self.fill_menu)
        self.setContextMenu(self.menu)
        self.activated.connect(self._note_click)
        self.messageClicked.connect(lambda: self._open(self._notification_page))
        session.changed.connect(self._show_state)
        session.changed.connect(self._tell_of_conflicts)
        session.content_changed.connect(self._fetch_newest)
        self._show_state()
        self.fill_menu()

    def notify(self, text: str, page: str = "inbox/") -> None:
        """Show a desktop notification. A click on it opens `page`."""
        self._notification_page = page
        if self.isSystemTrayAvailable():
            self.showMessage("Cardkeep", text.translate(_WITHOUT_MARKUP), icon("cardkeep"))

    def fill_menu(self) -> None:
        session, menu, state = self._session, self.menu, self._session.state
        menu.clear()
        menu.addAction(state.summary()).setEnabled(False)
        add_command(menu, tr("Open Cardkeep"), session.show_requested.emit)
        add_command(menu, tr("Quick search…"), self._search).setEnabled(not state.vault_error)
        menu.addSeparator()
        add_command(menu, self._waiting() or tr("Nothing to review"), partial(self._open, "inbox/"))
        for card in () if state.vault_error else self._newest.cards:
            last = card.changes[0]
            text = dotted(menu_text(card.title), menu_text(who(last.client)), ago(last.time))
            add_command(menu, text, partial(self._open, f"inbox/change/{last.id}"))
        add_command(menu, tr("History"), partial(self._open, "inbox/history"))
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
        needs, changes = self._session.state.needs, self._session.state.outstanding.changes
        return dotted(
            counted("{count} thing needs you", "{count} things need you", needs) if needs else "",
            counted("{count} change to review", "{count} changes to review", changes)
            if changes
            else "",
        )

    def _show_state(self) -> None:
        state, count = self._session.state, self._session.state.inbox_count
        marks = (
            (state.needs, "#d97a00"),
            (state.sync_problem, LIGHT.danger),
            (state.vault_error or state.settings.writes_paused, "#7f8794"),
            (count, LIGHT.text),
        )
        colour = next((colour for applies, colour in marks if applies), "")
        badge = colour, str(count) if 0 < count < 100 else ""
        if badge != self._badge:
            self._badge = badge
            self.setIcon(badged(icon("cardkeep"), *badge) if colour else icon("cardkeep"))
        self.setToolTip(dotted("Cardkeep", self._waiting(), state.summary()))

    def _tell_of_conflicts(self, old: State, new: State) -> None:
        if fresh := set(new.synced.conflicts) - set(old.synced.conflicts):
            text = counted(
                "{count} note was changed on both sides. Both versions are kept: see the Inbox.",
                "{count} notes were changed on both sides. Both versions are kept: see the Inbox.",
                len(fresh),
            )
            self.notify(text)
            self._session.told.emit(text, "warning")

    def _fetch_newest(self) -> None:
        def keep(found: Review) -> None:
            self._newest = found

        work = partial(review, limit=_NEWEST, earlier=Review(self._newest.days))  # Ranked afresh.
        self._session.read(self, work, keep, key="newest")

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
