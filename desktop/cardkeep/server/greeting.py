"""What Cardkeep says of itself in a handshake. The stdio proxy imports this, so it is light."""

from typing import Any

from cardkeep import __version__

SERVER_INFO = {"name": "cardkeep", "title": "Cardkeep", "version": __version__}
META_VERSION = "io.modelcontextprotocol/protocolVersion"
META_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
META_CLIENT = "io.modelcontextprotocol/clientInfo"
COMPLETE = {
    "resultType": "complete",
    "_meta": {"io.modelcontextprotocol/serverInfo": SERVER_INFO},
}
"""What every result holds in the stateless protocol."""
REPLAYED = "cardkeep-replayed"
"""The id of a greeting that is answered already, and is repeated only for the SDK to know it."""


def capabilities(*, announces: bool) -> dict[str, Any]:
    """The server's capabilities. Only a lasting connection `announces` that a list has changed."""
    return {
        "prompts": {"listChanged": False},
        "resources": {"listChanged": announces, "subscribe": False},
        "tools": {"listChanged": announces},
    }
