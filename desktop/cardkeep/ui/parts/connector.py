"""Connecting and disconnecting an agent, and the words for its state."""

from functools import partial

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPushButton, QWidget

from cardkeep.clients import agents
from cardkeep.clients.agents import Agent
from cardkeep.ui.dialogs.connecting import ConnectDialog
from cardkeep.ui.dialogs.importing import ImportDialog
from cardkeep.ui.parts.basics import styled, tip
from cardkeep.ui.parts.painting import Tone
from cardkeep.ui.session import Session
from cardkeep.ui.words import ago, say, tr


def is_here(agent: Agent) -> bool:
    return bool(agent.installed or agent.connected or agent.last_seen or agent.problem)


def is_ready(agent: Agent) -> bool:
    return agent.connected and not agent.outdated


def last_seen(moment: float | None) -> str:
    return tr("Last seen {when}", when=ago(moment)) if moment else ""


def standing(agent: Agent) -> tuple[str, Tone]:
    """An agent's state in a word or two."""
    if agent.problem or agent.outdated or agent.waiting:
        return tr("Needs you"), "warning"
    if agent.connected:
        return tr("Connected"), "good"
    return tr("Not connected") if is_here(agent) else tr("Not found on this computer"), "plain"


def next_step(agent: Agent) -> str:
    """What the person has to do before a connected agent works, if anything."""
    if trouble := agent.problem or agent.waiting:
        return say(trouble)
    if agent.outdated:
        return tr("Its connection is outdated or incomplete. Reconnect mends it.")
    if agent.connected and not agent.last_seen:
        return tr("Restart {name} to begin.", name=agent.name)
    return ""


def label_switch(switch: QPushButton, agent: Agent) -> None:
    """Name the button that connects, reconnects or disconnects an agent."""
    ready = is_ready(agent)
    text = tr("Disconnect") if ready else tr("Reconnect") if agent.outdated else tr("Connect")
    switch.setText(text)
    switch.setToolTip(tip(" ".join([*map(say, agent.effects), ", ".join(agent.files)])))
    styled(switch, "primary" if agent.installed and not ready else "plain", f"{text} {agent.name}")


class Connector(QObject):
    """Connects and disconnects agents for a widget, over which it opens its dialogs."""

    changed = Signal()

    def __init__(self, session: Session, owner: QWidget) -> None:
        super().__init__(owner)
        self._session, self._owner = session, owner

    def switch(self, agent: Agent) -> None:
        if is_ready(agent):
            work = partial(agents.disconnect, self._session.manager.home, agent.id)
            self._session.run(self, work, lambda _: self._done(agent), lane="write")
        elif agent.link:
            self._open_link(agent)
        elif agent.own_memory or agent.memories:
            has_vault = self._session.state.open_vault is not None
            ConnectDialog(self._owner, agent, has_vault, partial(self._connect, agent)).open()
        else:
            self._connect(agent)

    def _connect(self, agent: Agent, importing: bool = False, memory_off: bool = False) -> None:
        def connected(_: agents.ClientOutcome) -> None:
            self._done(agent, *map(say, agent.effects))
            if importing:
                (dialog := ImportDialog(self._session, self._owner)).open()
                dialog.preview_of(agent.memories)

        home = self._session.manager.home
        work = partial(agents.connect, home, agent.id, agent.vault, memory_off=memory_off)
        self._session.run(self, work, connected, lane="write")

    def _done(self, agent: Agent, *effects: str) -> None:
        self.changed.emit()
        if agent.link:
            self._session.tell(
                tr("Remove cardkeep in the MCP settings of {name}.", name=agent.name)
            )
        else:
            restart = tr("Restart {name} for this to take effect.", name=agent.name)
            self._session.tell(" ".join([restart, *effects]))

    def _open_link(self, agent: Agent) -> None:
        if QDesktopServices.openUrl(QUrl.fromEncoded(agent.link.encode())):
            self._session.tell(tr("Add the server in {name}, and switch it on.", name=agent.name))
        else:
            self._session.tell(tr("{name} could not be opened. Is it installed?", name=agent.name))
