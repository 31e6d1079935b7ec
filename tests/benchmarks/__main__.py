"""Print the tables of docs/performance.md."""

import argparse
import os
import statistics
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from tests.benchmarks import quality
from tests.benchmarks.corpus import corpus
from tests.benchmarks.interfaces import open_pipe, time_indexed_write, time_interfaces
from tests.benchmarks.real_corpus import LEAST_NOTES, description, real_corpus
from tests.benchmarks.side_by_side import time_server
from tests.support.processes import Installation

# Beyond these sizes a peer takes longer than the rest of the run.
PEERS = {"qmd": 10_000, "mcpvault": 10_000, "basic-memory": 1000}


def _outside_edit(result):
    edits = [edit["seen_s"] or edit["with_refresh_s"] for edit in result["outside_edit"]]
    by_hand = "" if result["outside_edit"][0]["seen_s"] else " (by hand)"
    return f"{statistics.median(edits):.3g}{by_hand}"


def _right_first(result):
    kinds = [tally for kind, tally in result["quality"].items() if "paraphrase" not in kind]
    return f"{sum(kind['top1'] for kind in kinds)} of {sum(kind['n'] for kind in kinds)}"


SIDE_BY_SIDE = {
    "Keyword search, ms": lambda r: r["keyword_search_ms"]["median"],
    "All queries, ms": lambda r: r["search_ms"]["median"],
    "All queries, 95th percentile, ms": lambda r: r["search_ms"]["p95"],
    "Right card first": _right_first,
    "Read, ms": lambda r: r["read_ms"]["median"],
    "Save, ms": lambda r: r.get("save_ms", {}).get("median"),
    "Outside edit to searchable, s": _outside_edit,
    "First index, s": lambda r: r["fresh"]["all_probes_s"],
    "Launch to first answer, index warm, s": lambda r: statistics.median(r["warm_first_answer_s"]),
    "Memory with one agent, MiB": lambda r: r["rss_mib"],
    "Tool names, descriptions and input schemas, bytes": lambda r: r["tools_bytes"],
}
REAL_KINDS = {
    "name": "A note's name",
    "rare_word": "A rare word",
    "en_keywords": "Three keywords",
    "en_sentence": "An English sentence",
    "zh_substring": "A Chinese phrase",
}
ALSO_ON_REAL_NOTES = (
    "All queries, 95th percentile, ms",
    "First index, s",
    "Launch to first answer, index warm, s",
    "Memory with one agent, MiB",
)
OF_THE_SERVER = {
    "new_agent_s": "New agent to first answer, app running, s",
    "cold_s": "The same, app not running, s",
    "alone_s": "A search on the command line, app not running, s",
    "memory_mib": "Memory of the server and three pipes, MiB",
    "idle_percent": "Idle, % of a core",
    "write_ms": "memory_write in the indexed layout, ms",
}


def print_table(title, columns):
    """`columns` maps each heading to its cells, by row."""

    def cell(value):
        if isinstance(value, float):
            return f"{value:.0f}" if value >= 100 else f"{value:.3g}"
        return "-" if value is None else str(value)

    print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in dict.fromkeys(row for cells in columns.values() for row in cells):
        print(f"| {row} | {' | '.join(cell(cells.get(row)) for cells in columns.values())} |")
    sys.stdout.flush()


@contextmanager
def scratch(options):
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        yield Path(folder)


def programs_for(options, cards):
    programs = {"cardkeep": str(Path(sys.executable).with_name("cardkeep"))} | dict(options.peer)
    return {name: program for name, program in programs.items() if cards <= PEERS.get(name, cards)}


def compare_on_real_notes(options):
    source = real_corpus(options.work, options.seed)
    columns = {}
    for name, program in programs_for(options, LEAST_NOTES).items():
        result = time_server(name, program, source, only_search=True)
        cells = columns[name] = {}
        for kind, label in REAL_KINDS.items():
            tally = result["quality"][kind]
            cells[f"{label}, ms"] = result["search_ms_by_kind"][kind]["median"]
            cells[f"{label}, right note first"] = f"{tally['top1']} of {tally['n']}"
        cells |= {row: SIDE_BY_SIDE[row](result) for row in ALSO_ON_REAL_NOTES}
    print_table(description(source), columns)


def compare(options):
    for cards in options.cards:
        source = corpus(options.work, cards, options.seed)
        programs = programs_for(options, cards)
        results = {name: time_server(name, program, source) for name, program in programs.items()}
        columns = {n: {row: f(r) for row, f in SIDE_BY_SIDE.items()} for n, r in results.items()}
        print_table(f"{cards:,} cards", columns)


def operations(options):
    times, figures = {}, {}
    for cards in options.cards:
        source = corpus(options.work, cards, options.seed)
        with scratch(options) as folder:
            by_interface, found = time_interfaces(source, folder, options.idle)
        with scratch(options) as folder:
            found["write_ms"] = time_indexed_write(source, folder)
        times |= {(name, cards): cells for name, cells in by_interface.items()}
        figures[f"{cards:,}"] = {label: found.get(key) for key, label in OF_THE_SERVER.items()}
    print_table(
        "Median ms", {f"{n} {cards // 1000}k": times[n, cards] for n, cards in sorted(times)}
    )
    print_table("Cards", figures)


def search_quality(options):
    if not options.sets:
        return
    sets = quality.load_sets(options.sets)
    with scratch(options) as folder, closing(Installation(folder)) as installation:
        quality.write_cards(sets, installation.vault)
        with closing(open_pipe(installation)) as client:

            def search(text):
                results = client.call("memory_search", {"query": text, "limit": 10}).data["results"]
                return [hit["path"] for hit in results]

            rows = quality.scores(sets, search)
    headings = ("Queries", *(f"Recall@{k}" for k in quality.CUTOFFS), "MRR")
    print_table("Set", {h: {row: rows[row][n] for row in rows} for n, h in enumerate(headings)})


def main():
    parts = {
        "real": compare_on_real_notes,
        "peers": compare,
        "operations": operations,
        "quality": search_quality,
    }
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    add = parser.add_argument
    add("--cards", type=int, nargs="+", default=[1000, 10_000, 100_000])
    add("--seed", type=int, default=2027)
    add("--sets", type=Path, help="a folder of evaluation sets")
    add("--peer", nargs=2, action="append", default=[], metavar=("NAME", "PROGRAM"))
    add("--only", choices=parts, nargs="+", default=list(parts))
    add("--idle", type=float, default=60, help="seconds for which to watch an idle server")
    add("--work", type=Path, default=Path(tempfile.gettempdir()), help="keeps the corpora")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, seed {options.seed}")
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
