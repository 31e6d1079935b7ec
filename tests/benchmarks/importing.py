"""How long `cardkeep import` takes: python -m tests.benchmarks.importing [RECORDS]

Each figure is one whole command, from its launch to its exit, into an empty vault.
"""

import json
import os
import random
import sys
import tempfile
import time
from pathlib import Path

from tests.support.processes import Installation

TARGET_RECORDS, TARGET_SECONDS = 10_000, 30
WORDS = (
    *("gateway", "timeout", "release", "cache", "invoice", "garden", "backup", "meeting"),
    *("网关", "超时", "发布", "缓存", "发票", "阳台", "备份", "会议"),
)
TYPES = ("depends_on", "part_of", "causes", "works_on")


def records(count):
    """Each has a name, five observations and two relations."""
    chance = random.Random(8)
    names = [f"{' '.join(chance.sample(WORDS, 2))} {number}" for number in range(count)]
    for name in names:
        facts = [" ".join(chance.choices(WORDS, k=10)) for _ in range(5)]
        yield name, facts, [(chance.choice(TYPES), chance.choice(names)) for _ in range(2)]


def write_graph(folder, count):
    lines = []
    for name, facts, edges in records(count):
        lines.append({"type": "entity", "name": name, "entityType": "note", "observations": facts})
        lines += [{"type": "relation", "from": name, "to": b, "relationType": a} for a, b in edges]
    file = folder / "memory.jsonl"
    file.write_text("\n".join(json.dumps(line, ensure_ascii=False) for line in lines), "utf-8")
    return file


def write_project(folder, count):
    for number, (name, facts, edges) in enumerate(records(count)):
        file = folder / "project" / f"area-{number % 20}" / f"{name}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        lines = ["---", f"title: {name}", "type: note", f"permalink: main/n-{number}", "---", ""]
        lines += [*(f"- [fact] {fact}" for fact in facts), "", "## Relations"]
        file.write_text("\n".join(lines + [f"- {a} [[{b}]]" for a, b in edges]), "utf-8")
    return folder / "project"


def timed(installation, *arguments):
    began = time.perf_counter()
    return installation.json(*arguments), time.perf_counter() - began


def measure(write, layout, count):
    """Seconds for the import, for a second one, and for the undo."""
    with tempfile.TemporaryDirectory() as folder:
        source = write(Path(folder), count)
        installation = Installation(Path(folder))
        installation.configure(layout=layout)
        first, importing = timed(installation, "import", source, "--yes")
        installation.json("stats")  # The new cards are indexed here, outside the figures.
        second, repeating = timed(installation, "import", source, "--yes")
        undone, undoing = timed(installation, "undo")
        assert first["created"] == second["known"] == len(undone["paths"]) == count
        return first["format"], importing, repeating, undoing


def main():
    count = int(sys.argv[1]) if len(sys.argv) > 1 else TARGET_RECORDS
    print(f"{count} records, {os.cpu_count()} cores\n")
    print("| Source | Layout | Import, s | Again, s | Undo, s |\n|---|---|---|---|---|")
    slowest = 0
    for write in (write_graph, write_project):
        for layout in ("cards", "indexed"):
            name, *seconds = measure(write, layout, count)
            cells = (name, layout, *(f"{s:.1f}" for s in seconds))
            print(f"| {' | '.join(cells)} |", flush=True)
            slowest = max(slowest, seconds[0])
    if count == TARGET_RECORDS:
        print(f"\nTarget, {TARGET_SECONDS} s:", "met" if slowest < TARGET_SECONDS else "missed")


if __name__ == "__main__":
    main()
