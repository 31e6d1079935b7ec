"""The dialog that gives a vault its repository, remote and identity."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from cardkeep.core.access import Access
from cardkeep.curation.sync_setup import SyncSetup, set_up_sync
from cardkeep.errors import CardkeepError
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.parts.basics import button, column, label, row, styled
from cardkeep.ui.parts.controls import pick
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr


def _about_repository(setup: SyncSetup) -> str:
    if setup.is_shared:
        return tr(
            "The vault is part of the git repository {path}, and is synced with it.",
            path=setup.repository,
        )
    if setup.repository:
        return tr("The vault is a git repository already. Nothing is pushed yet.")
    return tr("Cardkeep makes the vault a git repository. Nothing is pushed yet.")


class SyncSetupDialog(Dialog):
    """A form for what sync needs of git. It is accepted once the remote has answered."""

    def __init__(self, session: Session, parent: QWidget, setup: SyncSetup) -> None:
        super().__init__(parent, tr("Set up sync"), 560)
        self._session = session
        self.address = styled(QLineEdit(setup.url), name=tr("Where to sync to"))
        self.address.setPlaceholderText("git@github.com:you/notes.git")
        self.name = styled(QLineEdit(setup.name), name=tr("Your name"))
        self.email = styled(QLineEdit(setup.email), name=tr("Your email address"))
        folder = button(tr("Folder…"), partial(pick, self, str(Path.home()), self.address.setText))
        for widget in (self.address, folder):
            widget.setEnabled(not (setup.is_shared and setup.url))
        where = tr(
            "The address of a private repository, or an empty folder on a drive or a server. For "
            "an address, git signs in with this computer's SSH key or saved login."
        )
        remote = label(tr("Where to sync to"), "strong"), row(self.address, folder)
        fields = (
            column(label(field.accessibleName(), "strong"), field, gap=4)
            for field in (self.name, self.email)
        )
        signed = label(tr("Git puts these on each change, for this vault only."), "small")
        self.content.setSpacing(16)
        self.content.addWidget(label(_about_repository(setup), "muted"))
        self.content.addLayout(column(*remote, label(where, "small"), gap=4))
        self.content.addLayout(column(row(*fields), signed, gap=4))
        self._go_on = self.cancel_or(tr("Next"), self._save)
        self.close_with_vault(session)

    def refuse(self, error: CardkeepError) -> None:
        super().refuse(error)
        self._go_on.setText(tr("Next"))
        self.fit()

    def _save(self) -> None:
        texts = self.address.text(), self.name.text(), self.email.text()

        def start(done: Callable[[None], None]) -> None:
            def work(access: Access) -> None:
                set_up_sync(access, *texts)

            self._go_on.setText(tr("Checking…"))
            self._session.read(self, work, done, self.refuse, lane="long")

        self.submit(start)
