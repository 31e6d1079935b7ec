"""Print the table of docs/performance.md on past conversations (Linux: it reads /proc)."""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from cardkeep.transcripts.readers import READERS
from tests.benchmarks.__main__ import print_table
from tests.benchmarks.client import now
from tests.benchmarks.corpus import corpus
from tests.benchmarks.interfaces import open_pipe
from tests.benchmarks.talks import agents_in, write_transcripts
from tests.support.processes import Installation
from tests.support.transcripts import found, transcript

IDLE_SECONDS = 20


def cpu_seconds(server):
    """With that of workers that have ended."""
    return sum(sum(each.cpu_times()[:4]) for each in (server, *server.children()))


def idle_share(server):
    time.sleep(5)
    before = cpu_seconds(server)
    time.sleep(IDLE_SECONDS)
    return f"{(cpu_seconds(server) - before) / IDLE_SECONDS:.2%}"


def mebibytes(server):
    return sum(each.memory_info().rss for each in (server, *server.children())) / 2**20


def median_ms(replies):
    return 1000 * statistics.median(reply.seconds for reply in replies)


def seconds_until_found(client, folder, name):
    """Without a search to prompt it: a weak search of cards only looks at what has been read."""
    talk, word = transcript(name, folder), f"walrus{random.randrange(10**9)}"
    began = now()
    talk.user(f"Where is {word}?")
    while not client.call("memory_search", {"query": word}).data.get("in_conversations"):
        time.sleep(0.02)
    return now() - began


def measure(folder, vault, queries, card_queries):
    cells, size = {}, sum(each.size for name in READERS for each in found(name)) / 1e6
    with closing(Installation(folder)) as installation:
        installation.configure(vault=str(vault))
        server = psutil.Process(installation.serve().pid)
        installation.start("stats", stdout=subprocess.DEVNULL).wait()
        with closing(open_pipe(installation)) as client:

            def search(query, **more):
                return client.call("memory_search", {"query": query, **more})

            def search_cards(count):
                for query in random.sample(card_queries, count):
                    time.sleep(0.1)
                    yield search(query)

            cells["Search of cards while off, ms"] = median_ms(search_cards(60))
            cells["CPU while off and idle"], base = idle_share(server), mebibytes(server)
            began, cpu, during, peak = now(), cpu_seconds(server), [], base
            installation.configure(vault=str(vault), conversations=list(READERS))
            while search("a", source="conversations").data["partial"]:
                during += search_cards(5)
                peak = max(peak, mebibytes(server))
            cells["Transcripts, MB"] = round(size)
            cells["First reading, s"] = now() - began
            cells["First reading, MB a CPU second"] = size / (cpu_seconds(server) - cpu)
            cells["Search of cards meanwhile, ms"] = median_ms(during)
            cells["More memory meanwhile, with the worker, MiB"] = round(peak - base)
            for label, project in (("one project", "project1"), ("all", "all")):
                replies = [search(q, source="conversations", project=project) for q in queries]
                cells[f"Search in {label}, ms"] = median_ms(replies)
            paths = [hit["path"] for reply in replies for hit in reply.data["results"][:1]]
            cells["Read, ms"] = median_ms(client.call("memory_read", {"path": p}) for p in paths)
            waits = [seconds_until_found(client, folder, name) for name in READERS]
            cells["New exchange to searchable, slowest client, s"] = max(waits)
            cells["More memory afterwards, MiB"] = round(mebibytes(server) - base)
            cells["CPU while on and idle"] = idle_share(server)
            began = now()
            installation.json("conversations", "forget", paths[0])
            cells["`cardkeep conversations forget`, s"] = now() - began
            while search("a", source="conversations").data["partial"]:
                time.sleep(0.2)
            cells["Until the index is whole again, s"] = now() - began
    return cells


def main():
    parser = argparse.ArgumentParser(
        "python -m tests.benchmarks.conversations", description=__doc__
    )
    add = parser.add_argument
    add("--conversations", type=int, default=2000)
    add("--megabytes", type=int, default=1000, help="of tool output, in all")
    add("--seed", type=int, default=2027)
    add("--work", type=Path, default=Path(tempfile.gettempdir()), help="keeps the corpora")
    options = parser.parse_args()
    cards = corpus(options.work, 1000, options.seed)
    card_queries = [each["query"] for each in json.loads((cards / "queries.json").read_bytes())]
    with tempfile.TemporaryDirectory(dir=options.work) as name:
        folder, rng = Path(name), random.Random(options.seed)
        with agents_in(folder):
            queries = write_transcripts(folder, options.conversations, options.megabytes, rng)
            cells = measure(folder, cards / "vault", queries, card_queries)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, seed {options.seed}")
    print_table("Conversations", {f"{options.conversations:,}": cells})


if __name__ == "__main__":
    main()
