"""The agents that Cardkeep can set up, with a button each."""

from functools import partial

from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from cardkeep.clients import agents
from cardkeep.ui.parts.basics import button, clear, column, label, panel, row
from cardkeep.ui.session import Session
from cardkeep.ui.words import say, tr


class AgentList(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.buttons: dict[str, QPushButton] = {}
        self._rows = column(gap=6)
        copy = button(tr("Copy the settings for another MCP client"), self._copy)
        self.setLayout(column(self._rows, row(copy, None), gap=10))

    def refresh(self) -> None:
        self._session.run(self, partial(agents.list_agents, self._session.host.home), self._show)

    def _show(self, found: list[agents.Agent]) -> None:
        clear(self._rows)
        for agent in sorted(found, key=lambda agent: not agent.installed):
            ready = agent.connected and not agent.outdated
            if agent.problem:
                state = say(agent.problem)
            elif ready:
                state = tr("Connected. Restart it to begin.")
            else:
                state = tr("Installed") if agent.installed else tr("Not found on this computer")
            look = "primary" if agent.installed and not ready else ""
            text = tr("Disconnect") if ready else tr("Connect")
            self.buttons[agent.id] = switch = button(
                text, partial(self._switch, agent.id, ready), look
            )
            switch.setAccessibleName(f"{text} {agent.name}")
            told = label(state, "muted")
            line = row(label(agent.name, wrap=False), told, switch, gap=12, grow=told)
            line.setContentsMargins(12, 5, 6, 5)
            self._rows.addWidget(panel(line, "box"))

    def _switch(self, id_: str, connected: bool) -> None:
        home = self._session.host.home
        work = (
            partial(agents.disconnect, home, id_)
            if connected
            else partial(agents.connect, home, id_)
        )
        self._session.run(self, work, lambda _: self.refresh(), lane="write")

    def _copy(self) -> None:
        QApplication.clipboard().setText(agents.snippet(self._session.host.home))
        self._session.tell(tr("Copied."))
