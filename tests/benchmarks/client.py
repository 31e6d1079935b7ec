"""A plain MCP client on a child's pipes, which times each call (Linux: it reads /proc)."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

Json = dict[str, Any]
CALL_TIMEOUT_S = 120.0
now = time.perf_counter


class ServerError(RuntimeError):
    """The server exited, timed out or failed a call that had to succeed."""


@dataclass(frozen=True)
class Reply:
    message: Json
    seconds: float
    wire_bytes: int

    @property
    def failed(self) -> bool:
        return "error" in self.message or bool(self.message["result"].get("isError"))

    @property
    def data(self) -> Json:
        if self.failed:
            raise ServerError(self.text[:300])
        return self.message["result"]["structuredContent"]

    @property
    def text(self) -> str:
        """The text blocks of a tool result, which is what most hosts show the model."""
        if "error" in self.message:
            return str(self.message["error"])
        blocks = self.message["result"].get("content", [])
        return "\n".join(block.get("resource", block).get("text", "") for block in blocks)


class Client:
    """One server process, spoken to in newline-delimited JSON-RPC, a call at a time."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str], home: Path) -> None:
        with (home / "stderr.log").open("ab") as log:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=env,
                cwd=home,
                start_new_session=True,
            )
        self.lines: queue.Queue[bytes] = queue.Queue()
        self.last_id = 0
        threading.Thread(target=self._pump, daemon=True).start()

    def _pump(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            self.lines.put(line)
        self.lines.put(b"")

    def send(self, message: Json) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method: str, params: Json) -> Reply:
        self.last_id += 1
        start = now()
        self.send({"id": self.last_id, "method": method, "params": params})
        while True:
            try:
                line = self.lines.get(timeout=max(0, start + CALL_TIMEOUT_S - now()))
            except queue.Empty:
                raise ServerError(f"no answer to {method} in {CALL_TIMEOUT_S} s") from None
            seconds = now() - start
            if not line:
                raise ServerError(f"the server exited during {method}")
            message = json.loads(line) if line.startswith(b"{") else {}
            if message.get("id") == self.last_id and "method" not in message:
                return Reply(message, seconds, len(line))

    def initialize(self) -> None:
        client = {"name": "benchmark", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        self.request("initialize", hello)
        self.send({"method": "notifications/initialized"})

    def call(self, tool: str, arguments: Json) -> Reply:
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def usage(self) -> tuple[float, float]:
        """(RSS in MiB, CPU seconds), summed over the server and its descendants."""
        table: dict[int, list[str]] = {}
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                table[int(stat.parent.name)] = stat.read_text().rpartition(")")[2].split()
        tree = [self.process.pid]
        for parent in tree:
            tree.extend(pid for pid, fields in table.items() if int(fields[1]) == parent)
        rows = [table[pid] for pid in tree if pid in table]
        rss = sum(int(row[21]) for row in rows) * os.sysconf("SC_PAGE_SIZE") / 2**20
        return rss, sum(int(row[11]) + int(row[12]) for row in rows) / os.sysconf("SC_CLK_TCK")

    def close(self) -> None:
        """End the process and any server that it has started, so that the next launch is cold."""
        assert self.process.stdin
        started = []
        with contextlib.suppress(psutil.Error):
            started = psutil.Process(self.process.pid).children(recursive=True)
        with contextlib.suppress(OSError, subprocess.TimeoutExpired):
            self.process.stdin.close()
            self.process.wait(5)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        for process in started:
            with contextlib.suppress(psutil.Error):
                process.terminate()
                while process.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.01)
