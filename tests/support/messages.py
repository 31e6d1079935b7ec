"""MCP messages, as a client writes them."""

import json

STATELESS = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def line(message, id_=1):
    return json.dumps({"jsonrpc": "2.0", "id": id_, **message}).encode() + b"\n"


def hello(name="tester", version="2025-06-18"):
    client = {"name": name, "version": "1"}
    params = {"protocolVersion": version, "capabilities": {}, "clientInfo": client}
    return {"method": "initialize", "params": params}


def cancellation(id_):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id_}}
