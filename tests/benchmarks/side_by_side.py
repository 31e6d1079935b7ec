"""Time any stdio MCP memory server on a corpus, in the same way.

The server gets a copy of the vault, an empty HOME and no inherited variables but PATH.
A server description in servers/ is a JSON object:

    name, command    the label, and the argument list that starts the server
    env              extra environment variables
    index            commands to run before the first launch; counted in the fresh times
    refresh          a command that re-indexes, for servers that do not watch files
    search, read, save    {"tool": ..., "arguments": ...}; leave out save if read-only
    hit_pattern      a regex whose first group is the title or path of each hit, in order;
                     without it, hits are structuredContent.results[].path

Strings may hold ${VAULT}, ${HOME} and ${BIN}. Tool arguments may
also hold ${QUERY} (search), ${PATH} and ${TITLE} (read, save), ${FOLDER} and ${BODY} (save).
A search is right when the expected card is among its first ten hits.
"""

import contextlib
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from string import Template
from typing import Any

from tests.benchmarks.client import Client, Json, Reply, ServerError, now

TOP = 10
KEYWORD_KINDS = ("en_keywords", "zh_spaced", "zh_substring")  # Every peer answers these.


def fill(value: Any, names: Mapping[str, str]) -> Any:
    """Replace ${NAME} in every string of a JSON value."""
    if isinstance(value, str):
        return Template(value).substitute(names)
    if isinstance(value, list):
        return [fill(item, names) for item in value]
    if isinstance(value, dict):
        return {key: fill(item, names) for key, item in value.items()}
    return value


def card_key(name: str) -> str:
    """Reduce a title, path or slug to a form in which the three compare equal."""
    return re.sub(r"[\W_]", "", name.rpartition("/")[2].removesuffix(".md")).casefold()


class Server:
    """A server description bound to a scratch folder that holds vault/ and home/."""

    def __init__(self, spec: Json, scratch: Path, names: Mapping[str, str]) -> None:
        self.spec = spec
        self.vault, self.home = scratch / "vault", scratch / "home"
        self.home.mkdir(parents=True, exist_ok=True)
        self.names = {**names, "VAULT": str(self.vault), "HOME": str(self.home)}
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LANG": "C.UTF-8"}
        self.env |= fill(spec.get("env", {}), self.names)

    def run(self, command: list[str]) -> None:
        argv = fill(command, self.names)
        subprocess.run(argv, env=self.env, cwd=self.home, check=True, capture_output=True)

    @contextlib.contextmanager
    def launch(self) -> Iterator[Client]:
        client = Client(fill(self.spec["command"], self.names), self.env, self.home)
        with contextlib.closing(client):
            client.initialize()
            yield client

    def do(self, client: Client, action: str, **names: str) -> Reply:
        step = self.spec[action]
        return client.call(step["tool"], fill(step["arguments"], self.names | names))

    def hits(self, reply: Reply) -> list[str]:
        if reply.failed:
            return []
        if "hit_pattern" in self.spec:
            found = re.findall(self.spec["hit_pattern"], reply.text)
        else:
            found = [hit["path"] for hit in reply.message["result"]["structuredContent"]["results"]]
        return list(dict.fromkeys(map(card_key, found)))[:TOP]

    def finds(self, client: Client, query: Json) -> bool:
        reply = self.do(client, "search", QUERY=query["query"])
        return card_key(query["path"]) in self.hits(reply)


def wait_for(condition: Callable[[], bool], start: float, limit: float) -> float | None:
    """Seconds from start until the condition held, or None. Polls ever less often."""
    while not condition():
        if now() - start > limit:
            return None
        time.sleep(min(2.0, max(0.005, (now() - start) / 20)))
    return round(now() - start, 3)


def wait_until_idle(client: Client, start: float, limit: float) -> float | None:
    """Seconds from start until a two-second spell below 5% of a core began, or None."""
    while now() - start < limit:
        began, before = now(), client.usage()[1]
        time.sleep(2)
        if client.usage()[1] - before < 0.1:
            return round(began - start, 3)
    return None


def milliseconds(seconds: Sequence[float]) -> Json:
    ordered = sorted(seconds)
    return {
        "median": round(statistics.median(ordered) * 1000, 2),
        "p95": round(ordered[math.ceil(0.95 * len(ordered)) - 1] * 1000, 2),
        "n": len(ordered),
    }


def snapshot(vault: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in vault.rglob("*") if path.is_file()}


def measure_fresh(server: Server, probes: list[Json], limit: float) -> Json:
    """Time from nothing to the first probe answered, all probes answered, and idle."""
    before = snapshot(server.vault)
    start = now()
    for command in server.spec.get("index", []):
        server.run(command)
    with server.launch() as client:
        result: Json = {"handshake_s": round(now() - start, 3)}
        result["first_answer_s"] = wait_for(lambda: server.finds(client, probes[0]), start, limit)
        waits = [wait_for(partial(server.finds, client, p), start, limit) for p in probes]
        result["all_probes_s"] = None if None in waits else waits[-1]
        result["idle_s"] = wait_until_idle(client, start, limit)
        rss, cpu = client.usage()
    after = snapshot(server.vault)
    changed = sum(before.get(path) != after.get(path) for path in before.keys() | after.keys())
    return result | {"rss_mib": round(rss), "server_cpu_s": round(cpu, 1), "files_changed": changed}


def measure_warm_launch(server: Server, probe: Json, limit: float) -> float | None:
    start = now()
    with server.launch() as client:
        return wait_for(lambda: server.finds(client, probe), start, limit)


def measure_search(server: Server, client: Client, queries: list[Json]) -> Json:
    replies = [server.do(client, "search", QUERY=query["query"]) for query in queries]
    quality: dict[str, dict[str, int]] = {}
    for query, reply in zip(queries, replies, strict=True):
        hits, right = server.hits(reply), card_key(query["path"])
        tally = quality.setdefault(query["kind"], {"n": 0, "top1": 0, "top10": 0, "errors": 0})
        tally["n"] += 1
        tally["top1"] += hits[:1] == [right]
        tally["top10"] += right in hits
        tally["errors"] += reply.failed
    answers = [reply for reply in replies if server.hits(reply)]

    def times(*kinds: str) -> Json:
        asked = zip(queries, replies, strict=True)
        return milliseconds([reply.seconds for query, reply in asked if query["kind"] in kinds])

    return {
        "search_ms": milliseconds([reply.seconds for reply in replies]),
        "keyword_search_ms": times(*KEYWORD_KINDS),
        "search_ms_by_kind": {kind: times(kind) for kind in quality},
        "nonempty_search_answer": {
            "n": len(answers),
            "hits": statistics.median([len(server.hits(r)) for r in answers] or [0]),
            "text_bytes": statistics.median([len(r.text.encode()) for r in answers] or [0]),
            "wire_bytes": statistics.median([r.wire_bytes for r in answers] or [0]),
        },
        "quality": quality,
    }


def measure_read(server: Server, client: Client, queries: list[Json]) -> Json:
    seconds = []
    for query in queries:
        reply = server.do(client, "read", PATH=query["path"], TITLE=query["title"])
        last_line = (server.vault / query["path"]).read_text("utf-8").strip().splitlines()[-1]
        if reply.failed or last_line not in reply.text:
            raise ServerError(f"wrong answer to reading {query['path']}: {reply.text[:200]}")
        seconds.append(reply.seconds)
    return {"read_ms": milliseconds(seconds)}


def measure_save(server: Server, client: Client, count: int) -> Json:
    """Time each save to its reply, and to its text being in the file."""
    replied, on_disk = [], []
    for number in range(count):
        title, folder = f"Saved card {number}", "03-Knowledge"
        body = f"Timing note {number}. " + "Keep the retry budget small. 重试次数不要太多。" * 15
        file = server.vault / folder / f"{title}.md"
        start = now()
        reply = server.do(
            client, "save", TITLE=title, FOLDER=folder, PATH=f"{folder}/{title}.md", BODY=body
        )
        while not (file.exists() and body.encode() in file.read_bytes()):
            if reply.failed or now() - start > 30:
                raise ServerError(f"{title} was not saved: {reply.text[:200]}")
            time.sleep(0.001)
        replied.append(reply.seconds)
        on_disk.append(now() - start)
    return {"save_ms": milliseconds(replied), "save_on_disk_ms": milliseconds(on_disk)}


def measure_outside_edit(server: Server, client: Client, card: Json, word: str) -> Json:
    """Append a new word to a card behind the server's back and search for it."""
    probe = {"query": word, "path": card["path"]}
    refresh = server.spec.get("refresh")
    wait_until_idle(client, now(), 20)
    with (server.vault / card["path"]).open("a", encoding="utf-8") as file:
        file.write(f"\nAdded by hand: {word}.\n")
    result = {"seen_s": wait_for(lambda: server.finds(client, probe), now(), 5 if refresh else 30)}
    if refresh and result["seen_s"] is None:
        start = now()
        server.run(refresh)
        result["with_refresh_s"] = wait_for(lambda: server.finds(client, probe), start, 60)
    return result


def probes_among(queries: list[Json]) -> list[Json]:
    """Five queries that any server answers, once it has indexed their cards."""
    rare = [query for query in queries if query["kind"] == "rare_word"]
    return (rare or [query for query in queries if query["kind"] == "en_keywords"])[:5]


def measure(server: Server, queries: list[Json], limit: float, only_search: bool) -> Iterator[Json]:
    """Each step's results."""
    probes = probes_among(queries)
    fresh = measure_fresh(server, probes, limit)
    yield {"fresh": fresh}
    if fresh["idle_s"] is None:
        raise ServerError(f"still indexing after {limit} s")
    yield {"warm_first_answer_s": [measure_warm_launch(server, probes[0], limit) for _ in range(3)]}
    start = now()
    with server.launch() as client:
        server.finds(client, probes[0])
        yield {"warm_idle_s": wait_until_idle(client, start, limit)}
        tools = client.request("tools/list", {})
        keys = ("name", "description", "inputSchema")
        offered = [{key: tool[key] for key in keys} for tool in tools.message["result"]["tools"]]
        yield {"tools_bytes": len(json.dumps(offered, separators=(",", ":")))}
        yield measure_search(server, client, queries)
        if only_search:
            yield {"rss_mib": round(client.usage()[0])}
            return
        yield measure_read(server, client, queries[:: max(1, len(queries) // 50)])
        yield {"rss_mib": round(client.usage()[0])}
        if "save" in server.spec:
            yield measure_save(server, client, 30)
        edits = zip(probes, ("quokka", "xylophone", "marzipan"), strict=False)
        yield {"outside_edit": [measure_outside_edit(server, client, *edit) for edit in edits]}
    yield {"home_mib": round(sum(map(len, snapshot(server.home).values())) / 2**20, 1)}


def time_server(
    name: str, executable: str, corpus: Path, limit: float = 600, *, only_search: bool = False
) -> Json:
    spec = json.loads((Path(__file__).parent / "servers" / f"{name}.json").read_text("utf-8"))
    queries = json.loads((corpus / "queries.json").read_text("utf-8"))
    result: Json = {}
    with tempfile.TemporaryDirectory(dir=corpus.parent) as folder:
        server = Server(spec, Path(folder), {"BIN": executable})
        shutil.copytree(corpus / "vault", server.vault)
        os.sync()
        for step in measure(server, queries, limit, only_search):
            result |= step
    return result
