"""What is kept of past conversations, and the questions before keeping or erasing any."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QProgressBar, QWidget

from cardkeep.curation.keeping import KeptSummary, erased_by, kept
from cardkeep.errors import CardkeepError
from cardkeep.ui.dialogs.base import Dialog, confirm
from cardkeep.ui.dialogs.erasing_conversations import offer_erasure
from cardkeep.ui.pages.setting_texts import conversations_consent
from cardkeep.ui.parts.basics import Banner, button, column, label, row, styled
from cardkeep.ui.parts.controls import ClientTicks
from cardkeep.ui.session import Session
from cardkeep.ui.words import counted, say, tr, who

_POLL_MS = 1000

Apply = Callable[..., None]
"""Stores a setting, and then calls its argument, if it is given one."""


class KeptConversations(QWidget):
    """The progress and problems of the reading. It also puts a count beside each client's tick."""

    def __init__(self, session: Session, ticks: ClientTicks) -> None:
        super().__init__()
        self._session = session
        self._projects: list[str] = []
        self.counts = {client: label(look="small", wrap=False) for client in ticks.boxes}
        self._erasers = {
            client: button(tr("Erase…"), partial(offer_erasure, session, self, [client]), "link")
            for client in ticks.boxes
        }
        for number, (client, eraser) in enumerate(self._erasers.items()):
            eraser.setAccessibleName(f"{eraser.text()} {who(client)}")
            ticks.grid.addLayout(row(None, self.counts[client], eraser), number, 1)
            ticks.grid.setRowMinimumHeight(number, eraser.sizeHint().height())
            eraser.hide()
        ticks.grid.setVerticalSpacing(0)
        self._reading, self.problems = label(look="small"), Banner()
        self.bar = styled(QProgressBar(textVisible=False), name=tr("Past conversations"))
        self.setLayout(column(self._reading, self.bar, self.problems))
        self.hide()
        timer = QTimer(self, interval=_POLL_MS)
        timer.timeout.connect(lambda: self.refresh() if ticks.isVisible() else None)
        timer.start()

    def refresh(self) -> None:
        work = partial(kept, self._session.manager)
        self._session.run(self, work, self._show, self._fail, key="kept")

    def change_clients(self, clients: tuple[str, ...], apply: Apply) -> None:
        """Ask for consent before the first client, and offer to erase one that is turned off."""
        before = self._session.state.settings.conversations
        if gone := [client for client in before if client not in clients]:
            apply(partial(offer_erasure, self._session, self, gone))
        elif clients and not before:
            heading = tr("Keep your conversations with {name}?", name=who(clients[0]))
            confirm(self.window(), heading, conversations_consent(), tr("Keep them"), apply)
        else:
            apply()

    def tighten(self, changes: dict[str, Any], heading: str, apply: Apply) -> None:
        """Confirm a limit that erases what is kept beyond it."""

        def ask(count: int) -> None:
            if not (count or self._session.state.settings.conversations):
                apply()
                return
            effect = counted(
                "This erases {count} kept conversation for good. The agent's own copy, if it "
                "still has one, stays.",
                "This erases {count} kept conversations for good. The agents' own copies, where "
                "they still have them, stay.",
                count,
            )
            none = tr("Whatever is kept beyond this limit is erased for good. Now that is nothing.")
            action = tr("Erase") if count else tr("Apply")
            confirm(self.window(), heading, effect if count else none, action, apply)

        self._session.run(self, partial(erased_by, self._session.manager, changes), ask)

    def ask_for_project(self, then: Callable[[str], object]) -> None:
        dialog = Dialog(self.window(), tr("Exclude a project"))
        names = styled(QComboBox(editable=True), name=tr("Project"))
        names.addItems(self._projects)
        names.setCurrentIndex(-1)
        dialog.content.addWidget(label(tr("Choose a project, or type its name."), "muted"))
        dialog.content.addWidget(names)
        go_on = dialog.cancel_or(tr("Next"), dialog.accept)
        go_on.setEnabled(False)
        names.editTextChanged.connect(lambda text: go_on.setEnabled(bool(text.strip())))
        dialog.accepted.connect(lambda: then(names.currentText().strip()))
        dialog.open()

    def _fail(self, error: CardkeepError) -> None:
        self.problems.announce(say(error.message), "error")
        self.show()

    def _show(self, found: KeptSummary) -> None:
        self._projects, status = found.projects, found.status
        for client, text in self.counts.items():
            count = found.counts[client]
            text.setText(tr("{count} kept", count=f"{count:,}") if count else "")
            is_on = client in self._session.state.settings.conversations
            self._erasers[client].setVisible(bool(count) and not is_on)
        done, total = f"{status.done:,}", f"{status.total:,}"
        self._reading.setText(tr("Reading them: {done} of {total}", done=done, total=total))
        self.bar.setRange(0, status.total)
        self.bar.setValue(status.done)
        for widget in (self._reading, self.bar):
            widget.setVisible(bool(status.total))
        self.problems.announce("\n".join(map(say, status.problems)))
        self.setVisible(bool(status.total or status.problems))
