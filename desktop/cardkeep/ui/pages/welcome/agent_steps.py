"""The last two steps: connecting an agent, and its first memory."""

import time
from functools import partial
from typing import TYPE_CHECKING

from cardkeep.curation.new_vault import Arrival, arrivals
from cardkeep.ui.pages.welcome.step import Chosen, WizardStep
from cardkeep.ui.parts.basics import EmptyState, button, column, label, panel, row, section
from cardkeep.ui.parts.folding import ShortList
from cardkeep.ui.parts.meaning_progress import MeaningProgress
from cardkeep.ui.parts.rows import Row
from cardkeep.ui.session import Session
from cardkeep.ui.words import ago, tr, who

if TYPE_CHECKING:
    from cardkeep.clients.agents import Agent

_MOST_ARRIVALS = 3


class ConnectStep(WizardStep):
    """The step that connects agents, and offers to import the memories that were found."""

    def __init__(self, session: Session, chosen: Chosen) -> None:
        # These are slow to import, and seldom needed.
        from cardkeep.ui.pages.welcome.agent_list import AgentList
        from cardkeep.ui.parts.found_imports import FoundImports
        from cardkeep.ui.parts.old_plugins import OldPlugins

        super().__init__(session, chosen)
        self.heading = tr("Connect an agent")
        self.text = tr("Cardkeep adds itself to the agent's settings, and keeps a backup of them.")
        self.plugins, self.agents = OldPlugins(session), AgentList(session)
        self.imports = FoundImports(session)
        bring = section(tr("Bring your memories along"), self.imports)
        self.setLayout(column(self.plugins, self.agents, bring, None, gap=16))

    def enter(self) -> None:
        self.plugins.refresh()
        self.agents.refresh()
        self.imports.refresh()


class FirstMemoryStep(WizardStep):
    """The step that gives a sentence to paste, and shows what the agent saves as it arrives."""

    def __init__(self, session: Session, chosen: Chosen) -> None:
        super().__init__(session, chosen)
        self.heading = tr("Save a first memory")
        self.text = tr("Restart your agent, and paste this into a new conversation.")
        self._since = time.time()
        self.sentence = label(
            tr(
                "Remember this in Cardkeep: I set up Cardkeep today, and I review what you save "
                "in its Inbox."
            ),
            "strong",
        )
        self.copy = button(tr("Copy"), lambda: session.copy(self.sentence.text()))
        paste = panel(row(self.sentence, self.copy, margin=16, gap=16, grow=self.sentence), "well")
        self.waiting = EmptyState("inbox", tr("Waiting for the first memory…"))
        self.waiting.setMinimumHeight(176)
        self.arrived = ShortList[str](tr("Inbox"))
        self.arrived.view.opened.connect(partial(session.page_requested.emit, "inbox"))
        self._done = label(tr("It has arrived. In the Inbox you keep, edit or undo it."), "muted")
        inbox = panel(column(self.waiting, self.arrived, margin=4), "box")
        self.meaning = MeaningProgress(session)
        parts = paste, section(tr("Inbox"), inbox, self._done), self.meaning
        self.setLayout(column(*parts, None, gap=24))
        self._show([])
        session.content_changed.connect(self._look)

    def enter(self) -> None:
        from cardkeep.clients.agents import list_agents

        self.meaning.refresh()
        self.session.run(self, partial(list_agents, self.session.manager.home), self._advise)
        self._look()

    def _advise(self, agents: list["Agent"]) -> None:
        from cardkeep.ui.parts.connector import next_step

        connected = [agent for agent in agents if agent.connected]
        steps = "\n".join(filter(None, map(next_step, connected)))
        usual = tr("It appears here the moment that your agent saves it.")
        none = tr("No agent is connected yet. Go back to connect one.")
        self.waiting.text.setText((steps or usual) if connected else none)

    def _look(self) -> None:
        if self.isVisible():
            work = partial(arrivals, since=self._since, most=_MOST_ARRIVALS)
            self.session.read(self, work, self._show, key="arrivals")

    def _show(self, found: list[Arrival]) -> None:
        self.arrived.fill(
            [
                Row(a.path, a.path, a.title, who(a.client), a.text, icon="cards", aside=ago(a.time))
                for a in found
            ]
        )
        self.waiting.setHidden(bool(found))
        self._done.setVisible(bool(found))
