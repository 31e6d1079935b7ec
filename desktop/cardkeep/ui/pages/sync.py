"""The Sync page."""

from functools import partial

from cardkeep.core.sync_status import ASKING
from cardkeep.curation.syncing import conflict_copies
from cardkeep.sync.git.failures import Unconfirmed
from cardkeep.sync.holds import Holds
from cardkeep.ui.dialogs.comparing import compare_files
from cardkeep.ui.dialogs.syncing import SyncDialog, file_rows, tracked_warning
from cardkeep.ui.pages.page import Page
from cardkeep.ui.parts.basics import Banner, button, column, label, panel, row
from cardkeep.ui.parts.rows import RowList
from cardkeep.ui.session import Session, State
from cardkeep.ui.words import dotted, say, tr


def _must_ask(state: State) -> bool:
    tracked = state.synced.tracked_credentials
    return bool(tracked) and state.syncs and state.settings.sync_credentials == "ask"


class SyncPage(Page):
    """The page that shows the state of sync, its conflicts, and the files that it leaves out."""

    name = "sync"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._copies: dict[str, str] = {}
        self._headline, self._detail = label(look="heading"), label(look="muted")
        self._on = button(tr("Turn on…"), self._preview, "primary")
        self._off = button(
            tr("Turn off"), partial(session.configure, self, {"sync_enabled": False})
        )
        self._now = button(tr("Sync now"), session.sync_now, "primary")
        texts = column(self._headline, self._detail, gap=2)
        box = panel(row(texts, self._off, self._on, self._now, margin=14, grow=texts), "box")
        self.problem, self.question = Banner(), Banner()
        nothing = tr("Conflicts, and files that are not synced, will be listed here.")
        self.list = RowList[str](tr("Conflicts and files that are not synced"), nothing)
        self._compare_button = button(tr("Compare…"), self._compare, "primary")
        self.ask_again = button(tr("Ask again about held files"), self._ask_again)
        actions = row(None, self.ask_again, self._compare_button)
        parts = box, self.problem, self.question, self.list, actions
        self.lay_out(*parts, grow=self.list)
        self.list.chosen.connect(self._show_choice)
        self.list.opened.connect(self._compare)
        self._show_choice()

    @staticmethod
    def title() -> str:
        return tr("Sync")

    @staticmethod
    def badge(state: State) -> int:
        count = 1 if state.sync_problem else 0
        if _must_ask(state):
            count += 1
        return count

    def refresh(self) -> None:
        state = self.session.state
        self._headline.setText(state.sync_summary())
        about = tr("Cardkeep can commit, pull and push with the vault's own git remote.")
        self._detail.setText(dotted(*state.sync_details()) if state.syncs else about)
        self._on.setVisible(not state.syncs)
        self._off.setVisible(state.syncs)
        self._now.setVisible(state.syncs and state.sync.state != Unconfirmed.state)
        self.ask_again.setVisible(state.syncs and bool(state.synced.held or state.synced.uncovered))
        self._show_problem(state)
        question = tr("Should they be pushed too, with their later changes?")
        tracked = state.synced.tracked_credentials
        self.question.announce(
            f"{tracked_warning(tracked)}\n{question}" if _must_ask(state) else "",
            "warning",
            (tr("Keep them here"), partial(self._answer, "no")),
            (tr("Sync them"), partial(self._answer, "yes")),
        )
        self.session.read(self, conflict_copies, self._fill, lane="slow", key="copies")

    def _show_problem(self, state: State) -> None:
        text = say(state.sync_problem) if state.sync_problem else ""
        if state.sync.state == Unconfirmed.state:
            self.problem.announce(text, "warning", (tr("Review…"), self._preview))
        elif state.sync.state == ASKING:
            approvals = partial(self.session.page_requested.emit, "approvals")
            self.problem.announce(text, "warning", (tr("Approvals"), approvals))
        else:
            self.problem.announce(text, "error")

    def _preview(self) -> None:
        SyncDialog(self.session, self).open()

    def _answer(self, answer: str) -> None:
        self.session.configure(
            self, {"sync_credentials": answer}, lambda _: self.session.sync_now()
        )

    def _ask_again(self) -> None:
        self.session.write(
            self,
            lambda access: access.vault.service(Holds).ask_again(),
            lambda _: self.session.sync_now(),
        )

    def _fill(self, copies: dict[str, str]) -> None:
        self._copies, result = copies, self.session.state.synced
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
        if copies and not self.list.selected:
            self.list.choose(0)
        self._show_choice()

    def _show_choice(self) -> None:
        self._compare_button.setVisible(bool(self._copies))
        self._compare_button.setEnabled(any(path in self._copies for path in self.list.selected))

    def _compare(self) -> None:
        for path in self._copies.keys() & self.list.selected:
            compare_files(self.session, self, self._copies[path], path, copy=True)
