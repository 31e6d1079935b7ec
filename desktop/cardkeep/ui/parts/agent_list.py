"""The agents that Cardkeep can set up, with a button each."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPushButton, QWidget

from cardkeep.clients import agents
from cardkeep.ui.dialogs.connecting import ConnectDialog
from cardkeep.ui.dialogs.importing import ImportDialog
from cardkeep.ui.parts.basics import button, clear, column, label, panel, row, styled, tip
from cardkeep.ui.session import Session
from cardkeep.ui.words import ago, counted, dotted, say, tr


def last_seen(moment: float) -> str:
    return tr("Last seen {when}", when=ago(moment))


def _state(agent: agents.Agent) -> str:
    if agent.problem:
        return say(agent.problem)
    seen = last_seen(agent.last_seen) if agent.last_seen else ""
    if agent.outdated:
        return dotted(tr("Its connection is outdated or incomplete"), seen)
    if agent.waiting:
        return dotted(tr("Connected"), say(agent.waiting))
    if agent.connected:
        return dotted(tr("Connected"), seen) if seen else tr("Connected. Restart it to begin.")
    return dotted(tr("Installed") if agent.installed else tr("Not found on this computer"), seen)


def _is_here(agent: agents.Agent) -> bool:
    return bool(agent.installed or agent.connected or agent.last_seen or agent.problem)


class _AgentRow(QWidget):
    def __init__(self, agent: agents.Agent, owner: "AgentList") -> None:
        super().__init__()
        self.agent = agent
        self.button = button("", lambda: owner.switch(self.agent))
        self.button.setMinimumWidth(110)
        name, self._status = label(agent.name, wrap=False), label(look="muted")
        name.setMinimumWidth(130)
        line = row(name, self._status, self.button, gap=12, grow=self._status)
        line.setContentsMargins(12, 5, 6, 5)
        self.setLayout(column(panel(line, "box")))

    def present(self, agent: agents.Agent) -> None:
        self.agent, ready = agent, agent.connected and not agent.outdated
        text = tr("Disconnect") if ready else tr("Reconnect") if agent.outdated else tr("Connect")
        self._status.setText(_state(agent))
        self.button.setText(text)
        self.button.setToolTip(tip(" ".join([*map(say, agent.effects), ", ".join(agent.files)])))
        look = "primary" if agent.installed and not ready else "plain"
        styled(self.button, look, f"{text} {agent.name}")


class AgentList(QWidget):
    """A list of the agents, each with its state and a button to connect or disconnect.

    Those that are not on this computer stay folded away until the person asks for them.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows: dict[str, _AgentRow] = {}
        self._list = column(gap=6)
        self._none = label(tr("No agent was found on this computer."), "muted")
        self.more = button("", self._fold)
        self.more.setCheckable(True)
        self.setLayout(column(self._none, self._list, row(self.more, None), gap=6))
        self._fold()

    @property
    def buttons(self) -> dict[str, QPushButton]:
        return {id_: line.button for id_, line in self._rows.items()}

    def refresh(self) -> None:
        work = partial(agents.list_agents, self._session.manager.home)
        self._session.run(self, work, self._show, key="agents")

    def switch(self, agent: agents.Agent) -> None:
        home = self._session.manager.home
        if agent.connected and not agent.outdated:
            self._session.run(
                self,
                partial(agents.disconnect, home, agent.id),
                partial(self._done, agent),
                lane="write",
            )
        elif agent.link:
            self._open_link(agent)
        elif agent.own_memory or agent.memories:
            has_vault = self._session.state.open_vault is not None
            ConnectDialog(self, agent, has_vault, partial(self._connect, agent)).open()
        else:
            self._connect(agent)

    def _connect(
        self, agent: agents.Agent, importing: bool = False, memory_off: bool = False
    ) -> None:
        def connected(outcome: agents.ClientOutcome) -> None:
            self._done(agent, outcome, *map(say, agent.effects))
            if importing:
                (dialog := ImportDialog(self._session, self)).open()
                dialog.preview_of(agent.memories)

        home = self._session.manager.home
        work = partial(agents.connect, home, agent.id, agent.vault, memory_off=memory_off)
        self._session.run(self, work, connected, lane="write")

    def _done(self, agent: agents.Agent, _: agents.ClientOutcome, *effects: str) -> None:
        self.refresh()
        if agent.link:
            self._session.tell(
                tr("Remove cardkeep in the MCP settings of {name}.", name=agent.name)
            )
        else:
            restart = tr("Restart {name} for this to take effect.", name=agent.name)
            self._session.tell(" ".join([restart, *effects]))

    def _open_link(self, agent: agents.Agent) -> None:
        if QDesktopServices.openUrl(QUrl.fromEncoded(agent.link.encode())):
            self._session.tell(tr("Add the server in {name}, and switch it on.", name=agent.name))
        else:
            self._session.tell(tr("{name} could not be opened. Is it installed?", name=agent.name))

    def copy_snippet(self) -> None:
        self._session.copy(agents.snippet(self._session.manager.home))

    def _show(self, found: list[agents.Agent]) -> None:
        """Update the rows in place, so that a button keeps its focus and position."""
        if self._rows.keys() != {agent.id for agent in found}:
            clear(self._list)
            ordered = sorted(found, key=lambda agent: not _is_here(agent))
            self._rows = {agent.id: _AgentRow(agent, self) for agent in ordered}
            for line in self._rows.values():
                self._list.addWidget(line)
        for agent in found:
            self._rows[agent.id].present(agent)
        self._fold()

    def _fold(self) -> None:
        absent = [line for line in self._rows.values() if not _is_here(line.agent)]
        for line in self._rows.values():
            line.setVisible(self.more.isChecked() or line not in absent)
        more = counted("Show {count} more agent", "Show {count} more agents", len(absent))
        self.more.setText(tr("Show only installed agents") if self.more.isChecked() else more)
        self.more.setVisible(bool(absent))
        self._none.setVisible(0 < len(absent) == len(self._rows))
