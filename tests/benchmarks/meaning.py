"""Print the tables of docs/performance.md: search with `semantic_search` off and on, over stdio."""

import argparse
import json
import os
import statistics
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from cardkeep.api import open_home
from cardkeep.semantic.cards import is_embeddable, read_card
from cardkeep.semantic.download import ModelSource
from cardkeep.semantic.engine import Engine
from cardkeep.semantic.passages import passages_of
from cardkeep.semantic.store import VectorStore
from cardkeep.settings import Settings
from tests.benchmarks import quality
from tests.benchmarks.__main__ import print_table
from tests.benchmarks.corpus import corpus
from tests.benchmarks.interfaces import open_pipe
from tests.support.processes import Installation

EVERYDAY = Path(__file__).parents[1] / "semantic" / "everyday.json"
SWITCH = {"off": False, "on": True}
EMBEDDED_CARDS = 200


def installation_for(options, name):
    """Kept between runs, so that nothing is indexed or embedded twice."""
    folder = options.work / f"meaning-{name}"
    folder.mkdir(parents=True, exist_ok=True)
    installation = Installation(folder)
    # An earlier run's process id may be somebody else's by now.
    installation.home.endpoint_file.unlink(missing_ok=True)
    return installation


@contextmanager
def serving(installation, options, on, **settings):
    """The server's process and a client, once nothing is left to index or embed."""
    installation.configure(semantic_search=on, semantic_model=str(options.folder), **settings)
    with closing(installation):
        server = installation.serve()
        with closing(open_pipe(installation)) as client:
            while (found := search(client, "ready").data)["partial"]:
                time.sleep(1)
            assert not found["warnings"], found["warnings"]
            yield server, client
        server.terminate()
        server.wait()


def search(client, text, **more):
    return client.call("memory_search", {"query": text, **more})


def measure_quality(options, name, sets, unanswered):
    installation = installation_for(options, name)
    quality.write_cards(sets, installation.vault)
    for card in (card for each in sets.values() for card in each["cards"] if card.get("folder")):
        (folder := installation.vault / card["folder"]).mkdir(exist_ok=True)
        (installation.vault / f"{card['id']}.md").replace(folder / f"{card['id']}.md")
    columns = {}
    for state, on in SWITCH.items():
        with serving(installation, options, on) as (_, client):
            # A query with a folder searches only there. They are asked in this order.
            folders = (q.get("folder", "") for each in sets.values() for q in each["queries"])

            def paths(text, folders=folders):
                found = search(client, text, limit=10, folder=next(folders))
                return [hit["path"] for hit in found.data["results"]]

            rows = quality.scores(sets, paths)
            replies = (search(client, text).data["results"] for text in unanswered)
            strong = sum(any(hit["strength"] == "strong" for hit in hits) for hits in replies)
        columns[f"Recall@10 {state}"] = {row: cells[-2] for row, cells in rows.items()}
        columns[f"MRR {state}"] = {row: cells[-1] for row, cells in rows.items()}
        print(f"{name}, switch {state}: {strong} of {len(unanswered)} stray queries hit strongly")
    print_table("Set", dict(sorted(columns.items(), reverse=True)))


def fill_store(installation, options, vault):
    """Embed some cards, and give the others' passages those vectors with a little noise.

    A scan costs the same whatever the numbers are, and embedding them all would take hours.
    """
    installation.configure(vault=str(vault))
    with closing(open_home(installation.home, watch=False)) as manager:
        open_vault = manager.open()
        open_vault.indexer.wait_until_current(3600)
        engine = Engine(options.folder)
        store = VectorStore(open_vault.cache / "meaning" / "vectors.db")
        store.adopt(engine.mark)
        known = store.versions()
        paths = [e.path for e in open_vault.catalog.entries() if is_embeddable(e)]
        random = np.random.default_rng(options.seed)
        due = [path for path in random.permutation(paths).tolist() if path not in known]
        if not due:
            return
        cards = (read_card(open_vault, path) for path in due[:EMBEDDED_CARDS])
        began = time.thread_time()
        real = [engine.embed(card, version, None, lambda: None) for version, card in cards]
        print(f"Embedding: {len(real) / (time.thread_time() - began):.1f} cards a CPU second")

        def stand_in(path):
            version, card = read_card(open_vault, path)
            passages, like = passages_of(card), real[random.integers(len(real))]
            rows = np.frombuffer(like.vectors, np.int8).reshape(-1, engine.space.width)
            rows = rows[random.integers(len(rows), size=len(passages))] // 2
            rows += random.integers(-8, 9, rows.shape, np.int8)
            digests = b"".join(passage.digest for passage in passages)
            return like._replace(
                path=path, version=version, digests=digests, vectors=rows.tobytes()
            )

        store.put(real)
        store.put(map(stand_in, due[EMBEDDED_CARDS:]))


def resident_mib(process):
    pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure_speed(options):
    columns = {}
    for cards in options.cards:
        source = corpus(options.work, cards, options.seed)
        queries = json.loads((source / "queries.json").read_text("utf-8"))
        installation = installation_for(options, cards)
        fill_store(installation, options, source / "vault")
        for state, on in SWITCH.items():
            with serving(installation, options, on, vault=str(source / "vault")) as (
                server,
                client,
            ):
                began = cpu_seconds(server)
                times = [1000 * search(client, each["query"]).seconds for each in queries * 2]
                columns[f"{cards:,} {state}"] = {
                    "Search, median, ms": statistics.median(times),
                    "Search, 95th percentile, ms": statistics.quantiles(times, n=20)[-1],
                    "Search, mean CPU time, ms": 1000 * (cpu_seconds(server) - began) / len(times),
                    "Memory of the server, MiB": resident_mib(server),
                }
    if columns:
        print_table("Cards", columns)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.meaning", description=__doc__)
    add = parser.add_argument
    add("--model", default=Settings().semantic_model, help="a name on the hub, or a folder")
    add("--sets", type=Path, help="a folder of evaluation sets")
    add("--apart", type=Path, nargs="*", default=[], help="sets that each get their own vault")
    add("--cards", type=int, nargs="*", default=[10_000, 100_000])
    add("--seed", type=int, default=2027)
    add("--work", type=Path, default=Path(tempfile.gettempdir()), help="keeps vaults and vectors")
    options = parser.parse_args()
    source = ModelSource(options.model, options.work)
    if source.download_size():
        source.download(lambda done, total: None)
    options.folder = source.folder
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, {options.model}")
    everyday = json.loads(EVERYDAY.read_text("utf-8"))
    measure_quality(options, "everyday", {"everyday": everyday}, everyday["unanswered"])
    if options.sets:
        measure_quality(options, "sets", quality.load_sets(options.sets), everyday["unanswered"])
    for file in options.apart:
        sets = {file.stem: json.loads(file.read_text("utf-8"))}
        measure_quality(options, file.stem, sets, everyday["unanswered"])
    measure_speed(options)


if __name__ == "__main__":
    main()
