"""The agents that the page lists: those that Cardkeep can set up, and others that have called."""

from typing import NamedTuple

from cardkeep.clients.agents import Agent, list_agents, other_agents
from cardkeep.system.home import Home
from cardkeep.ui.parts.connector import is_here, last_seen, standing
from cardkeep.ui.parts.rows import Row
from cardkeep.ui.words import tr

_ANY_OTHER = "other"
_MOST_VISITORS = 10


class Visitor(NamedTuple):
    """A client that has called, and that Cardkeep knows only by the name that it gave."""

    name: str
    last_seen: float

    @property
    def key(self) -> str:
        return f"seen:{self.name}"


class Roster(NamedTuple):
    """All that is listed. A row's key is an agent's id, a visitor's key, or "other"."""

    agents: list[Agent]
    visitors: list[Visitor]

    @classmethod
    def read(cls, home: Home) -> "Roster":
        latest = sorted(other_agents(home).items(), key=lambda seen: -seen[1])[:_MOST_VISITORS]
        return cls(list_agents(home), [Visitor(*seen) for seen in sorted(latest)])

    def find(self, key: str) -> Agent | Visitor | None:
        known = next((agent for agent in self.agents if agent.id == key), None)
        return known or next((visitor for visitor in self.visitors if visitor.key == key), None)

    def rows(self) -> list[Row[str]]:
        here, absent = tr("On this computer"), tr("More agents")
        rows = [_row(agent, here) for agent in self.agents if is_here(agent)]
        rows += (
            Row(v.key, v.key, v.name, last_seen(v.last_seen), section=here) for v in self.visitors
        )
        paste = tr("Settings to paste")
        rows.append(Row(_ANY_OTHER, _ANY_OTHER, tr("Any other MCP client"), paste, section=absent))
        return rows + [_row(agent, absent) for agent in self.agents if not is_here(agent)]


def _row(agent: Agent, section: str) -> Row[str]:
    state, tone = standing(agent)
    seen = last_seen(agent.last_seen)
    return Row(
        agent.id,
        agent.id,
        agent.name,
        state if tone == "plain" else seen or tr("Not seen yet"),
        pills=() if tone == "plain" else ((state, tone),),
        section=section,
        dimmed=not is_here(agent),
    )
