"""Long-term memory for AI agents, kept as Markdown cards."""

__version__ = "0.2.0"
