"""One agent: its state, its test, its week, and what it is told."""

from functools import partial

from PySide6.QtWidgets import QWidget

from cardkeep.clients.agents import Agent, configured_server
from cardkeep.clients.probing import Probe, probe
from cardkeep.core.hosts import HOSTS, UNKNOWN_HOST
from cardkeep.errors import CardkeepError
from cardkeep.ui.pages.agents.roster import Visitor
from cardkeep.ui.pages.agents.told import ToldPanel
from cardkeep.ui.pages.agents.week import WeekPanel
from cardkeep.ui.parts.basics import Banner, ElidedLabel, button, column, label, row
from cardkeep.ui.parts.connector import Connector, label_switch, last_seen, next_step, standing
from cardkeep.ui.session import Session
from cardkeep.ui.words import dotted, say, tr


class AgentDetail(QWidget):
    """The pane beside the list of agents."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._agent: Agent | None = None
        self._tests: dict[str, tuple[str, str]] = {}
        """What each agent's last test says, and its tone."""
        self._testing: set[str] = set()
        self.connector = Connector(session, self)
        self.connector.changed.connect(self._tests.clear)
        self.name, self._state = ElidedLabel(look="title"), label(look="muted")
        self.test = button(tr("Test"), self._test)
        self.switch = button(tr("Connect"), self._switch)
        self._about = label(look="muted")
        self.advice, self.outcome = Banner(), Banner()
        self.week, self.told = WeekPanel(session), ToldPanel(session)
        top = column(row(self.name, self.test, self.switch, grow=self.name), self._state, gap=0)
        head = column(top, self._about, self.advice, self.outcome)
        self.setLayout(column(head, self.week, self.told, gap=24))

    def present(self, chosen: Agent | Visitor) -> None:
        self._agent = agent = chosen if isinstance(chosen, Agent) else None
        self.name.setText(chosen.name)
        self.switch.setVisible(bool(agent))
        self.test.setVisible(bool(agent and agent.connected and not agent.link))
        if agent:
            self._show_agent(agent)
        else:
            self._state.setText(dotted(tr("Set up by hand"), last_seen(chosen.last_seen)))
            self._about.hide()
            self.advice.hide()
        self._show_test()
        vault, connected = (agent.vault, agent.connected) if agent else ("", True)
        self.week.present(agent.id if agent else chosen.name, vault)
        self.week.setVisible(connected or bool(chosen.last_seen))
        self.told.present(HOSTS[agent.id] if agent else UNKNOWN_HOST, vault, connected=connected)

    def _show_agent(self, agent: Agent) -> None:
        state, tone = standing(agent)
        tied = tr("Uses the vault {path}", path=agent.vault) if agent.vault else ""
        self._state.setText(dotted(state, last_seen(agent.last_seen), tied))
        backup = tr("Cardkeep adds itself to the agent's settings, and keeps a backup of them.")
        self._about.setText(" ".join([backup, *map(say, agent.effects)]))
        self._about.setVisible(not (agent.connected or agent.link))
        self.advice.announce(next_step(agent), "warning" if tone == "warning" else "info")
        label_switch(self.switch, agent)

    def _switch(self) -> None:
        if self._agent:
            self.connector.switch(self._agent)

    def _test(self) -> None:
        if not (agent := self._agent) or agent.id in self._testing:
            return
        home = self._session.manager.home

        def passed(result: Probe) -> None:
            text = tr(
                "It works. Started as the settings of {name} say, Cardkeep offered {tools} tools "
                "and answered a search in {seconds} s.",
                name=agent.name,
                tools=result.tools,
                seconds=f"{result.seconds:.1f}",
            )
            self._end_test(agent, text, "info")

        self._testing.add(agent.id)
        self._tests[agent.id] = tr("Calling Cardkeep as {name} would…", name=agent.name), "info"
        self._show_test()
        self._session.run(
            self,
            lambda: probe(configured_server(home, agent.id)),
            passed,
            partial(self._fail_test, agent),
            lane="download",
        )

    def _fail_test(self, agent: Agent, error: CardkeepError) -> None:
        self._end_test(agent, say(error.message), "error")

    def _end_test(self, agent: Agent, text: str, tone: str) -> None:
        self._testing.discard(agent.id)
        self._tests[agent.id] = text, tone
        self._show_test()

    def _show_test(self) -> None:
        self.outcome.announce(*self._tests.get(self._agent.id if self._agent else "", ("", "info")))
