"""What the stdio proxy itself writes to the agent: failures and progress."""

import json
import os
import sys
import threading
import time
from typing import Any

PARSE_ERROR, INVALID_REQUEST, INVALID_PARAMS, INTERNAL_ERROR = -32700, -32600, -32602, -32603
_REPORT_SECONDS = 0.5

_printing = threading.Lock()


def line_of(message: dict[str, Any]) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n"


def print_line(line: bytes) -> None:
    with _printing:
        try:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
        except OSError:  # The agent has gone.
            os._exit(0)


def failure(id_: Any, method: str, text: str, code: int = INTERNAL_ERROR) -> dict[str, Any]:
    """The reply to a request that has failed: for a tool, in the form that the model is shown."""
    if method == "tools/call" and id_ is not None:
        content = [{"type": "text", "text": text}]
        result = {"content": content, "isError": True, "resultType": "complete"}
        return {"id": id_, "result": result}
    return {"id": id_, "error": {"code": code, "message": text}}


class ProgressReports:
    """Progress notifications, twice a second, for the slow requests that have a token.

    The proxy counts them, as the count has to keep rising through a start of the server.
    """

    def __init__(self) -> None:
        self.is_starting = False
        """Whether the proxy has had to start the server, which has not spoken yet."""
        self._reports: dict[Any, dict[str, Any]] = {}
        self._reporting = threading.Lock()
        self._wanted = threading.Event()
        threading.Thread(target=self._report, daemon=True).start()

    def begin(self, id_: Any, token: object) -> None:
        if type(token) in (int, str):
            self._reports[id_] = {"progressToken": token, "progress": 0}
            self._wanted.set()

    def explain(self, id_: Any, reason: str) -> None:
        self._reports.get(id_, {})["message"] = reason

    def end(self, id_: Any) -> None:
        """Once this returns, nothing more is said of the request."""
        if id_ in self._reports:
            with self._reporting:
                self._reports.pop(id_, None)

    def _report(self) -> None:
        while self._wanted.wait():
            self._wanted.clear()
            while earlier := self._reports.copy():
                time.sleep(_REPORT_SECONDS)
                usual = "Cardkeep is starting." if self.is_starting else "Cardkeep is at work."
                with self._reporting:
                    for id_, report in earlier.items():
                        if self._reports.get(id_) is report:
                            report["progress"] += 1
                            params = {"message": usual} | report
                            print_line(
                                line_of({"method": "notifications/progress", "params": params})
                            )
