"""`python -m tests.benchmarks.handshake`: from the launch of `cardkeep mcp` to its list of tools.

It also gives the proxy's memory, and the time of a call through it (Linux: it reads /proc).
"""

import os
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from tests.benchmarks.client import now
from tests.benchmarks.interfaces import open_pipe
from tests.support.processes import Installation

RUNS, CALLS = 7, 300


def measure(installation):
    start = now()
    with closing(open_pipe(installation)) as client:
        assert client.request("tools/list", {}).message["result"]["tools"]
        listed = now() - start
        # The main thread's, which is the one that answers.
        busy = int(Path(f"/proc/{client.process.pid}/schedstat").read_text().split()[0]) / 1e6
        calls = [client.call("memory_stats", {}) for _ in range(CALLS)]
        assert not any(call.failed for call in calls)
        pages = int(Path(f"/proc/{client.process.pid}/statm").read_text().split()[1])
    memory = pages * os.sysconf("SC_PAGE_SIZE") / 2**20
    return 1000 * listed, busy, memory, 1000 * statistics.median(call.seconds for call in calls)


def main():
    runs = {"First run, app not running": [], "App running": []}
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # noqa: SIM117
            with closing(Installation(Path(folder))) as installation:
                for figures in runs.values():  # The first leaves its server to the second.
                    figures.append(measure(installation))
    print("| | To the list, ms | Of that on a core, ms | Memory, MiB | `memory_stats`, ms |")
    print("|---|---|---|---|---|")
    for name, figures in runs.items():
        listed, busy, memory, call = map(statistics.median, zip(*figures, strict=True))
        print(f"| {name} | {listed:.0f} | {busy:.0f} | {memory:.1f} | {call:.2f} |")


if __name__ == "__main__":
    main()
