"""Long-term memory for AI agents, kept as Markdown cards."""

__version__ = "0.1.0"
