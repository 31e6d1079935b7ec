"""The line at the foot of the window: agents, pause, indexing and sync."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton

from cardkeep.ui.parts.basics import ElidedLabel, button, menu_text, row, styled
from cardkeep.ui.parts.meaning_progress import meaning_summary
from cardkeep.ui.session import Session
from cardkeep.ui.words import ago, tr, who

_MINUTE_MS = 60_000


class StatusLine(QFrame):
    """What Cardkeep is doing, with buttons for the agents, for pausing them, and for sync."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("status")
        self._session = session
        self._light = QFrame()
        self._light.setFixedSize(8, 8)
        self.text, self.progress = ElidedLabel(look="small"), QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Reading the vault…"))
        self.progress.setFixedWidth(96)
        self.agents = button("", partial(session.page_requested.emit, "agents"), "quiet")
        self.pause = button("", self._pause_or_resume, "quiet")
        self.sync = button("", self._open_sync, "quiet")
        parts = self._light, self.text, self.progress, self.agents, self.pause, self.sync
        layout = row(*parts, grow=self.text)
        layout.setContentsMargins(16, 2, 8, 1)
        self.setLayout(layout)
        clock = QTimer(self, interval=_MINUTE_MS)
        clock.timeout.connect(self._show_state)
        clock.start()
        session.changed.connect(self._show_state)
        session.meaning_changed.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        state, meaning = self._session.state, self._session.meaning
        done, due = state.indexing or (meaning.percent, 100 if meaning.total else 0)
        self.progress.setRange(0, due)
        self.progress.setValue(done)
        self.progress.setVisible(bool(state.indexing) or meaning.is_busy)
        # Any other status takes priority over that of search by meaning.
        noteworthy = state.is_ready and (meaning.is_busy or meaning.problem)
        self.text.setText(meaning_summary(meaning) if noteworthy else state.summary())
        light = "ready" if state.is_ready else "not-ready"
        if self._light.property("look") != light:
            styled(self._light, light)
        if state.last_call:
            name, moment = state.last_call
            self.agents.setText(menu_text(tr("{agent}, {time}", agent=who(name), time=ago(moment))))
        else:
            self.agents.setText(tr("No agent has called yet"))
        paused = state.settings.writes_paused
        self.pause.setText(tr("Let agents write again") if paused else tr("Pause agents' writes"))
        self.sync.setText(state.sync_summary())
        _stress(self.pause, paused)
        _stress(self.sync, bool(state.sync_problem or state.outstanding.conflicts))

    def _pause_or_resume(self) -> None:
        session = self._session
        session.configure(self, {"writes_paused": not session.state.settings.writes_paused})

    def _open_sync(self) -> None:
        has_conflicts = self._session.state.outstanding.conflicts
        self._session.page_requested.emit("inbox/" if has_conflicts else "settings/sync")


def _stress(widget: QPushButton, stressed: bool) -> None:
    if widget.property("look") != (look := "link" if stressed else "quiet"):
        styled(widget, look)
