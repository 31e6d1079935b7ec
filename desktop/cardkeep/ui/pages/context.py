"""Exactly what an agent is given for a folder and a message."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFormLayout, QLineEdit, QProgressBar

from cardkeep.context.preview import ContextPreview, preview
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import CardkeepError, NotFound
from cardkeep.notes.names import stem_of
from cardkeep.ui.dialogs.base import confirm
from cardkeep.ui.editor.text_box import TextBox
from cardkeep.ui.pages.page import Page
from cardkeep.ui.parts.basics import Banner, ElidedLabel, button, label, monospaced, row, styled
from cardkeep.ui.parts.controls import pick, typed_path
from cardkeep.ui.session import Session
from cardkeep.ui.words import abridged, counted, dotted, say, tr

_TYPING_MS = 200


def _preview(manager: VaultManager, folder: str, message: str) -> ContextPreview:
    if folder and not (os.path.isabs(folder) and os.path.isdir(folder)):
        raise NotFound("There is no folder {path}. Give its whole path.", path=folder)
    return preview(manager, folder, message)


class ContextPage(Page):
    """The page that previews an agent's context for a working folder and a message."""

    name = "context"
    needs_vault = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown = self._root = ""
        self.folder = styled(QLineEdit(), name=tr("Working folder"))
        self.folder.setPlaceholderText(tr("Where the agent works, for its project's memory"))
        self.message = styled(QLineEdit(), name=tr("Message"))
        self.message.setPlaceholderText(tr("What you might say, to see its reminders"))
        choose = button(tr("Choose…"), partial(pick, self, str(Path.home()), self.folder.setText))
        form = QFormLayout()
        form.addRow(label(tr("Working folder"), wrap=False), row(self.folder, choose))
        form.addRow(label(tr("Message"), wrap=False), self.message)
        self.notices = Banner()
        self.text = styled(TextBox(tr("What the agent is given")), "box")
        self.text.load("", locked=True)
        monospaced(self.text)
        self.meter = styled(QProgressBar(textVisible=False), name=tr("Context size"))
        self.meter.setFixedWidth(90)
        self.measure = ElidedLabel(tr("Reading the vault…"), "muted")
        foot = row(self.meter, self.measure, gap=10, grow=self.measure)
        about = tr(
            "Agents with a hook or plugin are given this text, so the model's provider sees it. "
            "Others get the rules, and the user file and the briefing with their first result."
        )
        parts = label(about, "muted"), form, self.notices, self.text, foot
        self.lay_out(
            *parts, grow=self.text, tools=(button(tr("Copy"), lambda: session.copy(self._shown)),)
        )
        typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        typing.timeout.connect(self.refresh)
        for field in (self.folder, self.message):
            field.textChanged.connect(lambda _: typing.start())

    @staticmethod
    def title() -> str:
        return tr("Context")

    def refresh(self) -> None:
        asked = typed_path(self.folder), self.message.text()
        work = partial(_preview, self.session.manager, *asked)
        self.session.run(self, work, self._show, self._refuse, lane="long", key="context")

    def _show(self, found: ContextPreview) -> None:
        self._show_text(found.text)
        self.meter.setRange(0, found.budget)
        self.meter.setValue(min(found.size, found.budget))
        size = tr("{size} of {budget} bytes", size=f"{found.size:,}", budget=f"{found.budget:,}")
        reminders = counted("{count} reminder", "{count} reminders", len(found.reminders))
        over = tr("over the budget") if found.size > found.budget else ""
        named = abridged([stem_of(reminder.path) for reminder in found.reminders])
        self.measure.setText(dotted(size, over, reminders, named))
        self._root = next((source.root for source in found.sources if not source.used), "")
        in_the_window = self.session.state.sync_notices
        notices = abridged([say(n) for n in found.notices if n not in in_the_window], "\n", 6)
        actions = [(tr("Allow…"), self._allow)] if self._root else []
        self.notices.announce(notices, "warning", *actions)

    def _refuse(self, error: CardkeepError) -> None:
        self._show_text("")
        self.meter.reset()
        self.measure.setText("")
        self.notices.announce(say(error.message), "error")

    def _show_text(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self.text.load(text, locked=True, keep_place=True)

    def _allow(self) -> None:
        session, root = self.session, self._root

        def allow() -> None:
            trusted = dict.fromkeys((*session.state.settings.trusted_projects, root))
            session.configure(self, {"trusted_projects": tuple(trusted)})

        effect = tr(
            "Agents that work in {path} will be given the notes in its .memory folders. Allow "
            "only projects whose authors you trust.",
            path=root,
        )
        confirm(self, tr("Use this project's memory?"), effect, tr("Allow"), allow)
