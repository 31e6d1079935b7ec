"""The list of agents, beside the one that is chosen."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from cardkeep.ui.pages.page import Page
from cardkeep.ui.parts.basics import column, readable, scrolling, split
from cardkeep.ui.parts.list_pane import ListHeading, list_pane
from cardkeep.ui.parts.rows import RowList
from cardkeep.ui.session import Session
from cardkeep.ui.theme import PAGE_MARGINS
from cardkeep.ui.words import tr

if TYPE_CHECKING:
    from cardkeep.ui.pages.agents.roster import Roster

# The page polls, since no signal tells when an agent is installed or first calls.
_POLL_MS = 10_000


class AgentsPage(Page):
    """The page that connects and tests agents, and shows what each is told and has done.

    Its parts are the keys of `Roster`.
    """

    name = "agents"
    needs_vault = False

    def __init__(self, session: Session) -> None:
        # These are slow to import, and the window's launch does not need them.
        from cardkeep.ui.pages.agents.detail import AgentDetail
        from cardkeep.ui.pages.agents.other_clients import OtherClients
        from cardkeep.ui.parts.old_plugins import OldPlugins

        super().__init__(session)
        self._roster: Roster | None = None
        self.list = RowList[str](tr("Agents"))
        self.plugins = OldPlugins(session)
        self.detail, self.others = AgentDetail(session), OtherClients(session)
        self.detail.hide()
        self.others.hide()
        content = readable(column(self.plugins, self.detail, self.others, None, gap=16))
        content.setContentsMargins(*PAGE_MARGINS)
        heading = ListHeading()
        heading.title.setText(self.title())
        left = list_pane(heading, self.list)
        left.setMinimumWidth(200)
        self._area = scrolling(content)
        self.splitter = split(left, self._area, 256)
        self.setLayout(column(self.splitter))
        self.setFocusProxy(self.list)
        self.list.chosen.connect(self._note_choice)
        self.detail.connector.changed.connect(self.refresh)
        timer = QTimer(self, interval=_POLL_MS)
        timer.timeout.connect(self.refresh_if_shown)
        timer.start()

    @staticmethod
    def title() -> str:
        return tr("Agents")

    def show_part(self, part: str) -> None:
        if part != self.part:
            self._area.verticalScrollBar().setValue(0)
        self.set_part(part)
        self._show_choice()

    def refresh(self) -> None:
        from cardkeep.ui.pages.agents.roster import Roster

        self.plugins.refresh()
        work = partial(Roster.read, self.session.manager.home)
        self.session.run(self, work, self._show, key="agents")

    def _show(self, roster: "Roster") -> None:
        self._roster = roster
        self.list.fill(roster.rows())
        self._show_choice()

    def _note_choice(self) -> None:
        for key in self.list.selected:
            self.show_part(key)

    def _show_choice(self) -> None:
        if not (roster := self._roster):
            return
        keys = [row.value for row in self.list.rows]
        if self.part not in keys:
            self.part = keys[0]  # Not a move, or Back would lead here again.
        self.list.select({self.part})
        chosen = roster.find(self.part)
        self.detail.setVisible(bool(chosen))
        self.others.setVisible(not chosen)
        if chosen:
            self.detail.present(chosen)
        else:
            self.others.refresh()
