"""Serving agents: MCP over HTTP and over the stdio pipe."""
