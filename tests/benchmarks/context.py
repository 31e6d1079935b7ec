"""Print the table of docs/performance.md: what a step and a hook cost, as their hosts see it."""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from zlib import crc32

from tests.benchmarks.__main__ import print_table
from tests.benchmarks.client import now
from tests.benchmarks.corpus import corpus
from tests.benchmarks.interfaces import open_pipe
from tests.support.processes import Installation
from tests.support.vaults import SAMPLES, copy_vault

STEPS, HOOKS = 200, 20
CORPUS = 10_000
"""Larger vaults are copies of this many cards, so that more notes share each keyword."""


def time_step(client, cwd, said):
    """Both requests that the bridge makes. With no memo, no reminder is ever used up."""
    arguments = {"cwd": str(cwd), "said": said}
    context = client.request("cardkeep/context", {"arguments": {"cwd": str(cwd)}})
    reminders = client.request("cardkeep/remind", {"arguments": arguments})
    assert "Indent with four spaces" in context.message["result"]["index"]
    reminded = "look relevant" in str(reminders.message["result"]["messages"])
    return 1000 * (context.seconds + reminders.seconds), reminded


def time_hook(installation, cwd, said):
    event = {"hook_event_name": "UserPromptSubmit", "cwd": str(cwd), "prompt": said}
    began = now()
    done = installation.run("hook", stdin=json.dumps(event))
    assert "Call me Ann" in done.stdout
    return 1000 * (now() - began)


def copy_as_memory(source, target):
    """A third of the memories have no project, a third the measured one, and a third another."""
    project = ("", "project: project\n", "project: other\n")[crc32(os.fsencode(source)) % 3]
    rest = Path(source).read_text("utf-8").removeprefix("---\n")
    Path(target).write_text(f"---\nformatVersion: 1\n{project}{rest}", "utf-8")


def measure(vault, folder, seed, model):
    project = copy_vault(SAMPLES / "context" / "project", folder / "project")
    (project / ".git").mkdir()
    (folder / "user.md").write_text("Call me Ann. 回答先给结论。\n" * 50, encoding="utf-8")
    paths = random.Random(seed).choices(sorted(vault.rglob("*.md")), k=STEPS)
    cards = [path.read_text(encoding="utf-8") for path in paths]
    keywords = [" ".join(re.findall(r"keywords: (.*)", card)) for card in cards]
    questions = [f"What did we decide about {words}? 上次怎么定的？" for words in keywords]
    long_texts = ["".join(cards[n:] + cards)[:4000] for n in range(STEPS)]
    meaning = {"semantic_search": True, "semantic_model": model} if model else {}
    cwd, cells = project / "app", {}
    with closing(Installation(folder)) as installation:
        installation.configure(
            vault=str(vault),
            user_file=str(folder / "user.md"),
            trusted_projects=[str(project)],
            **meaning,
        )
        installation.serve()
        installation.start("stats", stdout=subprocess.DEVNULL).wait()  # Until it is indexed.
        with closing(open_pipe(installation)) as client:
            search = {"name": "memory_search", "arguments": {"query": "anything"}}
            while client.request("tools/call", search).message["result"]["structuredContent"][
                "partial"
            ]:
                time.sleep(5)
            cells["First step, ms"] = time_step(client, cwd, "")[0]
            for name, texts in (("a question", questions), ("4,000 characters", long_texts)):
                times, reminded = zip(*(time_step(client, cwd, t) for t in texts), strict=True)
                cells[f"Step with {name}, median ms"] = statistics.median(times)
                cells[f"Step with {name}, 95th percentile"] = statistics.quantiles(times, n=20)[-1]
                cells[f"Step with {name}, share with a reminder"] = f"{sum(reminded) / STEPS:.0%}"
        hooks = [time_hook(installation, cwd, question) for question in questions[:HOOKS]]
    return cells | {"`cardkeep hook`, start to exit, median ms": statistics.median(hooks)}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.context", description=__doc__)
    add = parser.add_argument
    add("--cards", type=int, nargs="+", default=[10_000, 100_000])
    add("--model", help="a model's folder, to search by meaning too; embedding takes a while")
    add("--seed", type=int, default=2027)
    add("--work", type=Path, default=Path(tempfile.gettempdir()), help="keeps the corpora")
    options = parser.parse_args()
    columns = {}
    for cards in options.cards:
        source = corpus(options.work, min(cards, CORPUS), options.seed) / "vault"
        with tempfile.TemporaryDirectory(dir=options.work) as folder:
            vault = Path(folder, "vault")
            for copy in range(max(cards // CORPUS, 1)):
                shutil.copytree(source, vault / f"part {copy}", copy_function=copy_as_memory)
            columns[f"{cards:,}"] = measure(vault, Path(folder), options.seed, options.model)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, seed {options.seed}")
    print_table("Cards", columns)


if __name__ == "__main__":
    main()
