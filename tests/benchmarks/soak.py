"""Keep the app busy for minutes, and fail unless its memory, threads and open files stay flat.

The real app runs offscreen, with four agents, hand edits, and git sync with a second clone.
Linux only: it reads /proc.
"""

import argparse
import itertools
import json
import os
import random
import statistics
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from tests.benchmarks.corpus import corpus
from tests.support.processes import Installation
from tests.support.vaults import copy_vault, eventually
from tests.sync.machines import git

AGENTS = 4
ACTIONS = ["search"] * 10 + ["read"] * 6 + ["update"] * 2 + ["save", "link"]
READINGS = 60
SYNC_SECONDS = 10
# What the last third of the run may hold beyond the middle third. The first warms caches up.
ALLOWED = {"App, MiB": 10, "Largest pipe, MiB": 2, "Threads": 2, "Open files": 2}


class Soak:
    def __init__(self, folder, notes):
        made = corpus(folder, notes, seed=1)
        self.queries = json.loads((made / "queries.json").read_bytes())
        self.installation = Installation(folder)
        self.vault = copy_vault(made / "vault", self.installation.vault)
        self.clone = folder / "clone"
        self.stop = threading.Event()
        self.pipes = {}
        self.done = Counter()
        self._counting = threading.Lock()
        git(folder, "init", "--bare", "--initial-branch=main", "remote.git")
        git(self.vault, "init", "--initial-branch=main")
        git(self.vault, "remote", "add", "origin", folder / "remote.git")
        git(self.vault, "add", "--all")
        git(self.vault, "commit", "--message", "Start")
        git(self.vault, "push", "--set-upstream", "origin", "main")
        git(folder, "clone", "remote.git", self.clone)

    def start_app(self):
        installation = self.installation
        installation.configure(sync_enabled=True, sync_interval_seconds=SYNC_SECONDS)
        installation.env["QT_QPA_PLATFORM"] = "offscreen"
        self.app = installation.start()
        eventually(lambda: installation.endpoint() or self.app.poll() is not None, 60)
        assert self.app.poll() is None, "the app did not start"
        # The clock starts after the first indexing, during which writes may be put off.
        first = installation.pipe()
        eventually(lambda: not first.search(query="*", limit=1).get("partial"), 600)
        first.process.communicate()

    def rounds(self, name, seconds):
        """A number and a random source for each round, about `seconds` apart."""
        chance = random.Random(name)
        for number in itertools.count():
            if self.stop.wait(chance.uniform(0.5, 1.5) * seconds):
                return
            yield number, chance

    def count(self, what):
        with self._counting:
            self.done[what] += 1

    def agent(self, name):
        """Mostly searches and reads. Every 40 calls it begins a new conversation."""
        own = ""
        for number, chance in self.rounds(name, 1):
            if number % 40 == 0:
                if old := self.pipes.pop(name, None):
                    old.process.communicate()
                self.pipes[name] = self.installation.pipe(name=name)
            agent, known = self.pipes[name], chance.choice(self.queries)
            text = f"Round {number} of {name}: 又确认了一次 {known['query']}."
            action = chance.choice(ACTIONS) if own else "save"
            arguments = {
                "search": {"query": known["query"]},
                "read": {"path": known["path"]},
                "save": {"title": f"{name} note {number}", "content": text},
                "update": {"title": own, "mode": "append", "content": text},
                "link": {"source": own, "target": known["path"]},
            }[action]
            result = getattr(agent, action)(**arguments)
            if action == "save":
                own = result["title"]
            self.count(action)

    def editor(self):
        """Saves in place and by renaming, as editors do."""
        for number, chance in self.rounds("editor", 3):
            file = self.vault / f"Diary {number % 20}.md"
            text = f"Entry {number}: 今天看了 {chance.choice(self.queries)['query']}.\n"
            if number % 2:
                file.write_text(text, "utf-8")
            else:
                draft = file.with_name(".draft")
                draft.write_text(text, "utf-8")
                draft.replace(file)
            self.count("hand edit")

    def other_machine(self):
        for number, _ in self.rounds("other machine", 15):
            (self.clone / f"Laptop {number % 10}.md").write_text(f"Trip {number}\n", "utf-8")
            git(self.clone, "add", "--all")
            git(self.clone, "commit", "--message", "From the laptop")
            git(self.clone, "pull", "--rebase")
            git(self.clone, "push", check=False)  # If the app got in first, the next round pushes.
            self.count("remote commit")

    def reading(self):
        assert self.app.poll() is None, "the app has stopped"
        process = Path("/proc", str(self.app.pid))
        pipes = [resident_mib(agent.process.pid) for agent in list(self.pipes.values())]
        return {
            "App, MiB": resident_mib(self.app.pid),
            "Largest pipe, MiB": max(pipes, default=0),
            "Threads": len(os.listdir(process / "task")),
            "Open files": len(os.listdir(process / "fd")),
        }

    def check_work(self):
        """A flat line proves nothing if the app had stopped working."""
        found = self.installation.pipe().found("Laptop Trip", match="all")
        assert "Laptop 0.md" in found, "nothing came in by sync"
        assert list(self.clone.glob("Diary *.md")), "no hand edit went out by sync"
        log = self.installation.home.logs / "cardkeep.log"
        assert not (log.exists() and " ERROR " in (text := log.read_text("utf-8"))), text


def resident_mib(pid):
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    except (FileNotFoundError, ProcessLookupError):  # A conversation has just ended.
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def growth(readings):
    """By lower quartiles: a leak lifts the floor, and a sync pass under way does not."""

    def floor(part, name):
        return statistics.quantiles(reading[name] for reading in part)[0]

    third = len(readings) // 3
    middle, last = readings[-2 * third : -third], readings[-third:]
    return {name: floor(last, name) - floor(middle, name) for name in ALLOWED}


def watch(soak, minutes):
    readings, began = [], time.monotonic()
    print("| Minute |", " | ".join(ALLOWED), "|\n" + "|---" * (len(ALLOWED) + 1) + "|")
    with ThreadPoolExecutor(AGENTS + 2) as pool:
        work = [pool.submit(soak.agent, f"agent {number}") for number in range(AGENTS)]
        work += [pool.submit(soak.editor), pool.submit(soak.other_machine)]
        try:
            for number in range(1, READINGS + 1):
                time.sleep(max(began + minutes * 60 * number / READINGS - time.monotonic(), 0))
                readings.append(soak.reading())
                if number % 5 == 0:
                    cells = " | ".join(f"{value:.0f}" for value in readings[-1].values())
                    print(f"| {minutes * number / READINGS:.1f} | {cells} |", flush=True)
                if any(job.done() for job in work):
                    break
        finally:
            soak.stop.set()
        for job in work:
            job.result(120)
    return readings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--notes", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["HOME"] = folder
        os.environ.pop("XDG_CONFIG_HOME", None)
        for key, value in (("user.name", "Soak"), ("user.email", "soak@example.invalid")):
            git(folder, "config", "--file", ".gitconfig", key, value)
        soak = Soak(Path(folder), options.notes)
        with closing(soak.installation):
            soak.start_app()
            readings = watch(soak, options.minutes)
            soak.check_work()
    print("\n" + ", ".join(f"{what}: {count}" for what, count in sorted(soak.done.items())))
    grown = growth(readings)
    for name, amount in grown.items():
        print(f"{name}: {amount:+.1f} from the middle third to the last ({ALLOWED[name]} allowed)")
    if rising := [name for name, amount in grown.items() if amount > ALLOWED[name]]:
        raise SystemExit(f"Not flat: {'; '.join(rising)}.")


if __name__ == "__main__":
    main()
