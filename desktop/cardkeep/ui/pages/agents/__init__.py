"""The Agents page."""

from cardkeep.ui.pages.agents.page import AgentsPage

__all__ = ["AgentsPage"]
