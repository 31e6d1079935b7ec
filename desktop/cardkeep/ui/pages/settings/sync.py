"""The state of sync, its remote, its conflicts, and the files that it leaves out."""

from functools import partial

from PySide6.QtWidgets import QWidget

from cardkeep.core.sync_status import ASKING
from cardkeep.curation.sync_setup import SyncSetup, sync_setup
from cardkeep.errors import CardkeepError
from cardkeep.sync.git.failures import NoIdentity, NoRemote, NoRepository, Unconfirmed
from cardkeep.sync.holds import Holds
from cardkeep.ui.dialogs.comparing import compare_files
from cardkeep.ui.dialogs.sync_setup import SyncSetupDialog
from cardkeep.ui.dialogs.syncing import SyncDialog, file_rows, tracked_warning
from cardkeep.ui.pages.settings.lines import setting_line
from cardkeep.ui.parts.basics import Banner, button, column, label, panel, row, rule
from cardkeep.ui.parts.folding import ShortList
from cardkeep.ui.session import Session
from cardkeep.ui.state import State
from cardkeep.ui.words import dotted, say, tr

_UNSET = (NoRepository.state, NoRemote.state, NoIdentity.state)


def _must_ask(state: State) -> bool:
    tracked = state.synced.tracked_credentials
    return bool(tracked) and state.syncs and state.settings.sync_credentials == "ask"


def sync_needs(state: State) -> int:
    """How many things about sync wait for the person."""
    return bool(state.sync_problem) + _must_ask(state)


class SyncPanel(QWidget):
    """What stands below the switch for sync."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._copies: dict[str, str] = {}
        self._headline, self._detail = label(look="strong"), label(look="small")
        self._now = button(tr("Sync now"), session.sync_now)
        texts = column(self._headline, self._detail, gap=0)
        self._status = panel(row(texts, self._now, margin=12, grow=texts), "well")
        self.problem, self.question = Banner(), Banner(narrow=True)
        self.list = ShortList[str](tr("Conflicts and files that are not synced"))
        self._compare_button = button(tr("Compare…"), self._compare, "primary")
        self.ask_again = button(tr("Ask again about held files"), self._ask_again)
        actions = row(None, self.ask_again, self._compare_button)
        self.remote, self._change = label(look="small"), button(tr("Set up…"), self._set_up)
        remote = column(rule(), setting_line(tr("Remote"), self.remote, self._change), gap=12)
        remote.setContentsMargins(0, 4, 0, 0)
        self.setLayout(
            column(self._status, self.problem, self.question, self.list, actions, remote)
        )
        self.list.view.chosen.connect(self._show_choice)
        self.list.view.opened.connect(self._compare)
        self._show_choice()

    def refresh(self) -> None:
        state = self._session.state
        self._status.setVisible(state.syncs)
        self._headline.setText(state.sync_summary())
        self._detail.setText(dotted(*state.sync_details()))
        self._detail.setVisible(bool(self._detail.text()))
        self._now.setVisible(state.sync.state != Unconfirmed.state)
        self.ask_again.setVisible(state.syncs and bool(state.synced.held or state.synced.uncovered))
        self._change.setEnabled(not state.vault_error)
        self._show_problem(state)
        question = tr("Should they be pushed too, with their later changes?")
        tracked = state.synced.tracked_credentials
        self.question.announce(
            f"{tracked_warning(tracked)}\n{question}" if _must_ask(state) else "",
            "warning",
            (tr("Keep them here"), partial(self._answer, "no")),
            (tr("Sync them"), partial(self._answer, "yes")),
        )
        self._fill({copy: original for original, copy in state.outstanding.conflicts})
        self._read_setup()

    def turn_on(self) -> None:
        """Open the preview, after asking for whatever git still lacks."""

        def go_on(setup: SyncSetup) -> None:
            if setup.url and setup.name and setup.email:
                self._preview()
            else:
                self._ask_for(setup)

        if error := self._session.state.vault_error:
            self._session.told.emit(say(error), "error")
        else:
            self._session.read(self, sync_setup, go_on)

    def _set_up(self) -> None:
        self._session.read(self, sync_setup, self._ask_for)

    def _ask_for(self, setup: SyncSetup) -> None:
        dialog = SyncSetupDialog(self._session, self, setup)
        dialog.accepted.connect(self._read_setup)
        dialog.accepted.connect(self._preview)
        dialog.open()

    def _preview(self) -> None:
        SyncDialog(self._session, self).open()

    def _read_setup(self) -> None:
        def fail(error: CardkeepError) -> None:
            self.remote.setText(say(error.message))

        self._session.read(self, sync_setup, self._show_setup, fail, lane="slow", key="setup")

    def _show_setup(self, setup: SyncSetup) -> None:
        unset = tr("None yet. It can be a private repository online, or a folder on a drive.")
        self.remote.setText(dotted(setup.url, setup.name, setup.email) if setup.url else unset)
        self._change.setText(tr("Change…") if setup.url else tr("Set up…"))

    def _show_problem(self, state: State) -> None:
        text = say(state.sync_problem) if state.sync_problem else ""
        if state.sync.state == Unconfirmed.state:
            self.problem.announce(text, "warning", (tr("Review…"), self._preview))
        elif state.sync.state == ASKING:
            inbox = partial(self._session.page_requested.emit, "inbox")
            self.problem.announce(text, "warning", (tr("Open the Inbox"), inbox))
        elif state.sync.state in _UNSET:
            self.problem.announce(text, "error", (tr("Set up…"), self._set_up))
        else:
            self.problem.announce(text, "error")

    def _answer(self, answer: str) -> None:
        session = self._session
        session.configure(self, {"sync_credentials": answer}, lambda _: session.sync_now())

    def _ask_again(self) -> None:
        self._session.write(
            self,
            lambda access: access.vault.service(Holds).ask_again(),
            lambda _: self._session.sync_now(),
        )

    def _fill(self, copies: dict[str, str]) -> None:
        self._copies, result = copies, self._session.state.synced
        conflict = tr("Both sides changed this note. This is the other version.")
        self.list.fill(
            file_rows((list(copies), conflict), flagged=True)
            + file_rows(
                (result.held, tr("Held back, as it seems to hold a secret")),
                (result.uncovered, tr("Held back, as git ignored or encrypted it until now")),
                (result.ignored, tr("Git ignores this here, so your changes stay")),
                (result.ignored_markers, tr("Git ignores this, so the guard does not travel")),
                (result.repositories, tr("Not synced, as it is a git repository of its own")),
                (result.unreadable, tr("Could not be read")),
                (result.too_large, tr("Too large to sync")),
                (result.tracked_credentials, tr("A credential note that git already tracks")),
                (result.kept_back, tr("Stays on this computer, as credentials do")),
            )
        )
        if copies and not self.list.view.selected:
            self.list.view.select({next(iter(copies))})
        self._show_choice()

    def _show_choice(self) -> None:
        self._compare_button.setVisible(bool(self._copies))
        self._compare_button.setEnabled(bool(self._copies.keys() & self.list.view.selected))

    def _compare(self) -> None:
        for path in self._copies.keys() & self.list.view.selected:
            compare_files(self._session, self, self._copies[path], path, copy=True)
