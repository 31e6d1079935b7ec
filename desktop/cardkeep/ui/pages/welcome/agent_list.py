"""The agents that Cardkeep can set up, with a button each."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from cardkeep.clients.agents import Agent, list_agents, snippet
from cardkeep.ui.parts.basics import Pill, button, clear, column, label, panel, row
from cardkeep.ui.parts.connector import Connector, is_here, label_switch, next_step, standing
from cardkeep.ui.session import Session
from cardkeep.ui.words import counted, tr


class _AgentRow(QWidget):
    def __init__(self, agent: Agent, connector: Connector) -> None:
        super().__init__()
        self.agent = agent
        self.button = button("", lambda: connector.switch(self.agent))
        self.button.setMinimumWidth(112)
        self._state, self._advice = Pill(), label(look="small")
        name = row(label(agent.name, "strong", wrap=False), self._state, None)
        texts = column(name, self._advice, gap=0)
        line = row(texts, self.button, gap=16, grow=texts)
        line.setContentsMargins(16, 8, 8, 8)
        self.setLayout(column(panel(line, "box")))

    def present(self, agent: Agent) -> None:
        self.agent = agent
        self._state.announce(*standing(agent))
        self._advice.setText(next_step(agent))
        self._advice.setVisible(bool(next_step(agent)))
        label_switch(self.button, agent)


class AgentList(QWidget):
    """A list of the agents, each with its state and a button to connect or disconnect.

    Those that are not on this computer stay folded away until the person asks for them.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows: dict[str, _AgentRow] = {}
        self._connector = Connector(session, self)
        self._connector.changed.connect(self.refresh)
        self._list = column()
        self._none = label(tr("No agent was found on this computer."), "muted")
        self.more = button("", self._fold, "link")
        self.more.setCheckable(True)
        copy = button(
            tr("Copy the settings for another MCP client"),
            lambda: session.copy(snippet(session.manager.home)),
            "link",
        )
        self.setLayout(column(self._none, self._list, row(self.more, None, copy)))
        self._fold()

    @property
    def buttons(self) -> dict[str, QPushButton]:
        return {id_: line.button for id_, line in self._rows.items()}

    def refresh(self) -> None:
        work = partial(list_agents, self._session.manager.home)
        self._session.run(self, work, self._show, key="agents")

    def _show(self, found: list[Agent]) -> None:
        """Update the rows in place, so that a button keeps its focus and position."""
        if self._rows.keys() != {agent.id for agent in found}:
            clear(self._list)
            ordered = sorted(found, key=lambda agent: not is_here(agent))
            self._rows = {agent.id: _AgentRow(agent, self._connector) for agent in ordered}
            for line in self._rows.values():
                self._list.addWidget(line)
        for agent in found:
            self._rows[agent.id].present(agent)
        self._fold()

    def _fold(self) -> None:
        absent = [line for line in self._rows.values() if not is_here(line.agent)]
        for line in self._rows.values():
            line.setVisible(self.more.isChecked() or line not in absent)
        more = counted("Show {count} more agent", "Show {count} more agents", len(absent))
        self.more.setText(tr("Show only installed agents") if self.more.isChecked() else more)
        self.more.setVisible(bool(absent))
        self._none.setVisible(0 < len(absent) == len(self._rows))
