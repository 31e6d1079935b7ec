"""The scenarios of the MCP conformance suite that need none of the suite's own fixtures.

Install it with `npm install --prefix DIR node@22 @modelcontextprotocol/conformance@0.1.16`, and
set CARDKEEP_CONFORMANCE=DIR.
"""

import asyncio
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from cardkeep.server import http
from cardkeep.server.actors import Actors
from cardkeep.server.calls import Caller
from cardkeep.server.http_port import LOOPBACK, listen
from tests.support.vaults import SAMPLES, copy_vault

SUITE = Path(os.environ.get("CARDKEEP_CONFORMANCE", ""), "node_modules", ".bin").absolute()
SCENARIOS = ("tools-list", "server-initialize", "ping", "resources-list", "prompts-list")

pytestmark = pytest.mark.skipif(
    not (SUITE / "conformance").exists(), reason="CARDKEEP_CONFORMANCE names no installed suite"
)


def assert_passes(scenario, url, folder):
    command = [SUITE / "node", SUITE / "conformance", "server", "--url", url]
    done = subprocess.run(
        [*command, "--scenario", scenario], cwd=folder, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert " 0 failed" in done.stdout
    assert "Passed: 0/" not in done.stdout


@pytest.mark.parametrize("scenario", [*SCENARIOS, "dns-rebinding-protection"])
def test_over_http(keeper, monkeypatch, tmp_path, scenario):
    keeper.use("indexed")
    # The suite cannot send a header, so it meets the server behind the token check.
    monkeypatch.setattr(http, "_guarded", lambda app, admit: app)

    async def run():
        listener = listen(0)
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/mcp"
        server = http.HttpServer(Caller(keeper.manager, Actors(), lambda: "", ""), listener, str)
        await server.start()
        try:
            await asyncio.to_thread(assert_passes, scenario, url, tmp_path)
        finally:
            await server.stop()

    asyncio.run(run())


class ToPipe(BaseHTTPRequestHandler):
    """The suite speaks only HTTP. This carries each message to `cardkeep mcp` and back."""

    def do_POST(self):
        body, reply = self.rfile.read(int(self.headers["Content-Length"])), b""
        with self.server.turn:
            self.server.pipe.send_line(body)
            while "id" in json.loads(body) and "id" not in json.loads(reply or "{}"):
                reply = self.server.pipe.process.stdout.readline() or b'{"id": null}'
        self.send_response(200 if reply else 202)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(reply)

    def do_GET(self):
        self.send_error(405)


def test_over_stdio(installation, tmp_path):
    """The first scenario meets a proxy whose server is not running."""
    copy_vault(SAMPLES / "indexed", installation.vault)
    with ThreadingHTTPServer(("127.0.0.1", 0), ToPipe) as bridge:
        bridge.turn = threading.Lock()
        threading.Thread(target=bridge.serve_forever, daemon=True).start()
        try:
            for scenario in SCENARIOS:
                bridge.pipe = installation.pipe(greet=False)
                assert_passes(scenario, f"http://127.0.0.1:{bridge.server_port}/mcp", tmp_path)
        finally:
            bridge.shutdown()
