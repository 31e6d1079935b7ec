"""The line at the foot of the window: agents, pause, indexing and sync."""

from PySide6.QtWidgets import QFrame, QProgressBar

from cardkeep.ui.parts.basics import label, row
from cardkeep.ui.parts.meaning_progress import meaning_summary
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr


class StatusLine(QFrame):
    """What Cardkeep is doing, with a progress bar while it reads the vault."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("status")
        self._session = session
        self.text, self.progress = label(look="small", wrap=False), QProgressBar(textVisible=False)
        self.progress.setAccessibleName(tr("Reading the vault…"))
        self.progress.setFixedWidth(96)
        layout = row(self.text, self.progress, None)
        layout.setContentsMargins(16, 4, 8, 4)
        self.setLayout(layout)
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
