"""A model on loopback that follows a script and records what it is sent."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tests.support.protocols import PROTOCOLS, Json, Part, Reply


@dataclass(frozen=True)
class Request:
    """What the model was sent, in one form for all protocols."""

    parts: list[Part]
    tools: list[Json]
    body: Json

    def text(self, *roles: str) -> str:
        """The texts of these roles, or of all."""
        return "\n".join(text for role, text in self.parts if role in roles or not roles)

    def count(self, text: str) -> int:
        """How often the request has a text, be it in a tool's description."""
        return json.dumps(self.body, ensure_ascii=False).count(text)

    @property
    def result(self) -> str:
        """The latest tool result."""
        return [text for role, text in self.parts if role == "tool"][-1]


class _Quiet(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


class _Loopback:
    def __init__(self, handler):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class ScriptedModel(_Loopback):
    """Streams the reply that `answer` gives to each request. `requests` lists their bodies."""

    def __init__(self, answer: Callable[[Request], Reply]):
        requests = self.requests = []

        class Handler(_Quiet):
            def do_POST(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                path = urlsplit(self.path).path
                protocol = next((p for end, p in PROTOCOLS.items() if path.endswith(end)), None)
                if protocol is None:
                    self.send_error(404)  # Clients do without token counts and uploads.
                    return
                body = json.loads(sent)
                requests.append(body)
                reply = answer(Request(list(protocol.parts(body)), protocol.tools(body), body))
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for event in protocol.events(reply, len(requests)):
                    name = f"event: {event['type']}\n" if "type" in event else ""
                    self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        super().__init__(Handler)


class RefusingProxy(_Loopback):
    """A proxy that forwards nothing. `refused` lists the addresses that it was asked for."""

    def __init__(self):
        refused = self.refused = []

        class Handler(_Quiet):
            def parse_request(self):
                if super().parse_request():
                    refused.append(self.path)
                    self.send_error(403)
                return False

        super().__init__(Handler)
