"""Every operation through HTTP, stdio and the command line, and what a server costs to keep."""

import http.client
import json
import os
import random
import shutil
import statistics
import subprocess
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from cardkeep.system.home import own_command
from cardkeep.transcripts.readers import READERS
from tests.benchmarks import operations
from tests.benchmarks.client import Client, now
from tests.benchmarks.operations import REFERRERS, Timer
from tests.benchmarks.talks import agents_in, write_transcripts
from tests.support.processes import Installation
from tests.support.vaults import eventually

PROTOCOL = "2026-07-28"
CONVERSATIONS, TRANSCRIPT_MEGABYTES = 200, 20
_LEADING = ("title", "query")


def open_pipe(installation):
    client = Client([*own_command(), "mcp"], installation.env, installation.home.data)
    client.initialize()
    return client


def over_stdio(client):
    """A function that sends a request, and gives its result."""
    return lambda method, params: client.request(method, params).message["result"]


def over_http(installation):
    endpoint = installation.endpoint()
    connection = http.client.HTTPConnection(urlsplit(endpoint["url"]).netloc)
    meta = {
        "io.modelcontextprotocol/protocolVersion": PROTOCOL,
        "io.modelcontextprotocol/clientCapabilities": {},
    }

    used = now()

    def request(method, params):
        nonlocal used
        if now() - used > 60:  # The server drops an idle connection.
            connection.close()
        used = now()
        headers = {
            "Authorization": f"Bearer {endpoint['token']}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": PROTOCOL,
            "MCP-Method": method,
            "MCP-Name": params["name"],
        }
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": meta}}
        connection.request("POST", "/mcp", json.dumps(body).encode(), headers)
        return json.loads(connection.getresponse().read())["result"]

    return request


def with_tools(request):
    def call(operation, arguments):
        result = request("tools/call", {"name": f"memory_{operation}", "arguments": arguments})
        assert not result["isError"], result
        return result["structuredContent"]

    return call


def over_command_line(installation):
    def call(operation, arguments):
        words = []
        for name, value in arguments.items():
            if name in _LEADING:
                words.append(value)
            elif value is True:
                words.append(f"--{name}")
            else:
                for item in value if isinstance(value, list) else [value]:
                    words += [f"--{name}", json.dumps(item) if isinstance(item, dict) else item]
        return installation.json(operation, *words)

    return call


def time_operations(installation, pipe, queries, talk_queries):
    """Median milliseconds, by interface and operation."""
    requests = {"stdio": over_stdio(pipe), "HTTP": over_http(installation)}
    timers = {name: Timer(with_tools(request)) for name, request in requests.items()}
    person = timers["command"] = Timer(over_command_line(installation))
    rounds = {"stdio": range(20), "HTTP": range(20), "command": range(5)}
    agent, project = timers["stdio"].call, installation.folder / "code" / "shop"
    (project / ".git").mkdir(parents=True)
    for name, timed in timers.items():
        for number in rounds[name]:
            operations.time_reading(timed, queries, number)
            operations.time_writing(timed, queries, name, number)
            context = {"cwd": str(project), "message": queries[number]["query"]}
            if name in requests:
                prompt = partial(
                    requests[name], "prompts/get", {"name": "context", "arguments": context}
                )
                timed.of("briefing and reminders", prompt)
            else:
                timed("briefing and reminders", "context", **context)
        operations.time_renaming(timed)
    for _ in range(3):
        person("undo of that rename", "undo")
        agent("stats", {})
    installation.configure(approve_forget=False, conversations=list(READERS))
    eventually(
        lambda: not agent("search", {"query": "a", "source": "conversations"})["partial"], 300
    )
    for name, timed in timers.items():
        for number in rounds[name]:
            operations.time_conversations(timed, talk_queries[number])
    for number in rounds["command"]:
        operations.time_reviewing(person, installation, agent, number)
    return {name: timed.medians() for name, timed in timers.items()}


def _usage(pids):
    """Resident MiB and CPU seconds."""
    rows = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    resident = sum(int(row[21]) for row in rows) * os.sysconf("SC_PAGE_SIZE") / 2**20
    return resident, sum(int(row[11]) + int(row[12]) for row in rows) / os.sysconf("SC_CLK_TCK")


def _first_answer(installation, query):
    start = now()
    with closing(open_pipe(installation)) as client:
        assert client.call("memory_search", {"query": query}).data["results"]
        return now() - start


def _seconds(action):
    start = now()
    action()
    return now() - start


def time_interfaces(corpus, folder, idle_seconds):
    """Milliseconds by interface and operation, and the figures of the server itself."""
    queries = json.loads((corpus / "queries.json").read_text("utf-8"))
    shutil.copytree(corpus / "vault", folder / "vault")
    (folder / "vault/Hub.md").write_text("The middle.")
    for card in sorted((folder / "vault").glob("*/*.md"))[:REFERRERS]:
        card.write_text(card.read_text("utf-8") + "\n[[Hub]]\n", "utf-8")
    os.sync()
    probe = queries[0]["query"]
    with agents_in(folder), closing(Installation(folder)) as installation:
        talk_queries = write_transcripts(
            folder, CONVERSATIONS, TRANSCRIPT_MEGABYTES, random.Random(0)
        )
        installation.configure(approve_forget=False)
        installation.start("stats", stdout=subprocess.DEVNULL).wait()  # Until it is indexed.
        figures = {"alone_s": _seconds(lambda: installation.json("search", probe))}
        figures["cold_s"] = _first_answer(installation, probe)
        eventually(lambda: not installation.endpoint())
        server = installation.serve()
        pipes = [open_pipe(installation) for _ in range(3)]
        for query in queries:
            pipes[0].call("memory_search", {"query": query["query"]})
        time.sleep(3)
        figures["new_agent_s"] = statistics.median(
            _first_answer(installation, probe) for _ in "12345"
        )
        pids = [server.pid, *(pipe.process.pid for pipe in pipes)]
        figures["memory_mib"], cpu = _usage(pids)
        time.sleep(idle_seconds)
        figures["idle_percent"] = 100 * (_usage(pids)[1] - cpu) / idle_seconds
        times = time_operations(installation, pipes[0], queries, talk_queries)
        for pipe in pipes:
            pipe.close()
    return times, figures


def time_indexed_write(corpus, folder):
    """Median milliseconds of memory_write, with the corpus filed in the indexed layout."""
    shutil.copytree(corpus / "vault", folder / "vault/work")
    (folder / "vault/MEMORY.md").write_text("<!-- coverage:start -->\n<!-- coverage:end -->\n")
    os.sync()
    with closing(Installation(folder)) as installation:
        installation.start("maintain", "index", stdout=subprocess.DEVNULL).wait()
        installation.serve()
        with closing(open_pipe(installation)) as client:
            notes = ({"path": f"life/Note {n}.md", "text": f"Water plant {n}."} for n in range(30))
            replies = [client.call("memory_write", note) for note in notes]
        assert all(reply.data["committed"] for reply in replies)
    return 1000 * statistics.median(reply.seconds for reply in replies)
