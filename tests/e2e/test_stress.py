"""Kills and races, with real processes. See docs/performance.md for the full sizes."""

import random
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from cardkeep.notes.note import parse_note
from cardkeep.system.home import patiently
from cardkeep.vault.history import History
from tests.support.sizes import size
from tests.support.systems import WINDOWS, read_patiently
from tests.support.vaults import Refused

pytestmark = pytest.mark.timeout(3600)
REFERRERS = 8
# Stretches the time between kills and between an editor's saves, so that a write fits into it.
PACE = 15 if WINDOWS else 1


class Work:
    """Saves, links, renames and forgets, and what the server has acknowledged of them."""

    def __init__(self, vault):
        self.vault = vault
        self.random = random.Random(3)
        self.numbers = count()
        self.words, self.pairs, self.trashed, self.hub = set(), set(), set(), 0
        (vault / "Hub 0.md").write_text("The hub. END")
        for number in range(REFERRERS):
            (vault / f"Card {number}.md").write_text("See [[Hub 0]]. END")

    def go_on(self, agent):
        with suppress(Refused, ValueError, OSError):
            while True:
                self.random.choice([self.save, self.link, self.rename, self.forget])(agent)

    def save(self, agent):
        word = f"word{next(self.numbers)}x"
        agent.save(title=f"Log {self.random.randrange(20)}", content=f"{word} END")
        self.words.add(word)

    def link(self, agent):
        pair = frozenset(f"Card {n}" for n in self.random.sample(range(REFERRERS), 2))
        remove = pair in self.pairs
        self.pairs.discard(pair)
        source, target = sorted(pair)
        agent.link(source=source, target=target, remove=remove)
        if not remove:
            self.pairs.add(pair)

    def rename(self, agent):
        agent.update(title=f"Hub {self.hub}", mode="rename", newTitle=f"Hub {self.hub + 1}")
        self.hub += 1

    def forget(self, agent):
        title = f"Passing {next(self.numbers)}"
        path = agent.save(title=title, content="END", kind=f"tools/{title}")["path"]
        agent.forget(title=path)
        self.trashed.add(agent.forget(title=path, confirm=True)["path"])

    def check(self):
        files = [path for path in self.vault.rglob("*") if path.is_file()]
        assert [path for path in files if path.suffix != ".md"] == []
        notes = {path.stem: parse_note(path.read_bytes(), path.name) for path in files}
        assert len(notes) == len(files)
        for note in notes.values():
            assert not note.problem
            assert re.sub(r"\n\n> related.*", "", note.body).endswith("END")
        (hub,) = (name for name in notes if name.startswith("Hub"))
        assert hub in (f"Hub {self.hub}", f"Hub {self.hub + 1}")
        self.hub = int(hub.split()[1])
        cards = {name: note for name, note in notes.items() if name.startswith("Card")}
        assert all(f"[[{hub}]]" in note.body for note in cards.values())
        edges = {(name, r.target) for name, note in cards.items() for r in note.relations}
        assert edges == {(target, source) for source, target in edges}
        assert self.pairs <= set(map(frozenset, edges))
        assert self.words <= {word for note in notes.values() for word in note.body.split()}
        assert all((self.vault / path).exists() for path in self.trashed)


def test_kills_at_random_moments_lose_nothing(installation):
    installation.configure(approve_forget=False, hard_limit=10**6)
    work, moments = Work(installation.vault), random.Random(4)
    interrupted = 0
    for kills_left in reversed(range(size(12, full=500) + 1)):
        server, agent = installation.serve(), installation.pipe()
        assert agent.stats()["dead_links"] == []
        work.check()
        if kills_left:
            worker = threading.Thread(target=work.go_on, args=(agent,))
            worker.start()
            time.sleep(moments.uniform(0.01, 0.15) * PACE)
            agent.process.kill()  # First, so that it starts no server of its own.
            server.kill()
            server.wait()
            worker.join()
            interrupted += any(installation.vault.rglob(".cardkeep-*"))
            installation.end_processes()
    print(f"{interrupted} kills left a change half made; {len(work.words)} saves acknowledged")
    assert work.words


@pytest.mark.parametrize("editor", ["in place", "by rename"])
def test_agents_and_an_editor_on_one_card_lose_nothing(installation, editor):
    installation.configure(hard_limit=10**7)
    card = installation.vault / "Shared.md"
    card.write_text("Start.\n")
    installation.serve()
    agents = [installation.pipe(name=f"agent {number}") for number in range(8)]
    lines = size(20, full=200)
    finished, saves, lost = threading.Event(), [], []

    def appended(agent, text):
        try:
            return agent.update(title="Shared", mode="append", content=text)
        except Refused as refusal:
            if not str(refusal).startswith("conflict"):
                raise

    def append(number):
        for line in range(lines):
            while not appended(agents[number], f"agent-{number}-{line}"):
                assert WINDOWS  # There the editor can be quicker than each of a call's tries.

    def edit():
        """As careless as a real editor: it saves over whatever came since it read."""
        while not finished.wait(0.01 * PACE):
            text = read_patiently(card).decode()
            lost.extend(save for save in saves[-1:] if save not in text.split())
            saves.append(f"hand-{len(saves)}")
            target = card if editor == "in place" else card.with_name(".draft")
            patiently(partial(target.write_bytes, f"{text}{saves[-1]}\n".encode()))
            if target != card:
                patiently(partial(target.replace, card))

    with ThreadPoolExecutor(10) as pool:
        editing = pool.submit(edit)
        saving = pool.submit(installation.json, "save", "Shared", stdin="command-line")
        try:
            list(pool.map(append, range(8)))
            saving.result()
        finally:
            finished.set()
        editing.result()

    in_card = set(card.read_text().split())
    recoverable = set(in_card)
    history = History(next(installation.home.data.rglob("history.db")))
    for change in history.changes():
        for step in history.transaction(change.id).edits:
            recoverable.update((step.before + b" " + step.after).decode().split())
    history.close()
    written = {f"agent-{number}-{line}" for number in range(8) for line in range(lines)}
    print(f"{len(saves)} hand saves, {len(lost)} of them only in history;", end=" ")
    print(f"the editor saved over {len(written - in_card)} of {len(written)} agents' lines")
    assert saves
    assert {*written, *saves, "command-line"} <= recoverable
