"""The window's speed and memory: python -m tests.benchmarks.window [CARDS] [CORPUS_FOLDER]

It starts the real app under Xvfb, with a probe inside: once to index, and then twice more
with a long history, none of it reviewed, and with past conversations.
"""

import json
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

LONG_NOTE = "Long note.md"
CHANGES, CONVERSATIONS = 50_000, 2000
PLACES = ("memory", "memory/conversations", "vault", "agents", "settings", "inbox/history")
_TICK_MS = 5
_LAUNCHES = 3


def probe(launched, queries):
    """Run the app as its command does, and print what the probe saw."""
    from PySide6.QtCore import QEvent, QObject, Qt, QTimer
    from PySide6.QtGui import QKeyEvent
    from PySide6.QtWidgets import QApplication

    from cardkeep.cli.main import main
    from cardkeep.ui.pages.inbox import InboxPage
    from cardkeep.ui.shell import Shell

    figures, start = {}, Shell.start

    class Probe(QObject):
        def __init__(self, shell):
            super().__init__(shell)
            self.shell, self.pause, self.last = shell, 0.0, time.monotonic()
            self.painted = None
            self.has_history = bool(shell.session.state.settings.conversations)
            self.story = self.tell()
            timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
            timer.timeout.connect(self.tick)
            shell.window.painted.connect(self.note_window)
            shell.window.painted.connect(timer.start, Qt.ConnectionType.SingleShotConnection)

        def note_window(self):
            if "painted_s" not in figures:
                figures["painted_s"], self.last = time.time() - launched, time.monotonic()

        def note_listing(self):
            self.shell.window.current.list.viewport().repaint()
            self.painted = time.monotonic()

        def tick(self):
            now = time.monotonic()
            self.pause, self.last = max(self.pause, now - self.last), now
            next(self.story, None)

        def until(self, check, name=None):
            self.pause = 0.0  # The next tick still counts what this one has done.
            yield
            while not check():
                yield
            if name:
                figures[name] = 1000 * self.pause

        def is_ready(self):
            session = self.shell.session
            return session.state.url and not session.state.indexing and session.jobs.idle

        def tell(self):
            window = self.shell.window
            if self.has_history:
                yield from self.until(lambda: window.current.feed.rows)
                figures["inbox_listed_s"] = time.time() - launched
            yield from self.until(self.is_ready, "indexing_pause_ms")
            if self.has_history:
                yield from self.review()
            for place in PLACES:
                window.go(place)
                yield from self.until(self.is_ready, f"{place}_pause_ms")
            yield from self.search()
            self.shell.quit_requested.emit()

        def review(self):
            """Time an Inbox that has nothing cached, a return to it, and Keep and Undo."""
            window, waits = self.shell.window, []
            for _ in range(5):
                began, page = time.monotonic(), InboxPage(self.shell.session)
                page.setParent(window)
                page.resize(window.current.size())
                page.show()
                yield from self.until(lambda page=page: page.feed.rows)
                page.repaint()
                waits.append(1000 * (time.monotonic() - began))
                page.deleteLater()
                yield from self.until(self.is_ready)
            figures["new_inbox_median_ms"] = statistics.median(waits)
            window.go("settings")
            yield from self.until(self.is_ready, "settings_built_pause_ms")
            began = time.monotonic()
            window.go("inbox")
            window.repaint()
            figures["back_to_inbox_ms"] = 1000 * (time.monotonic() - began)
            feed, waits = window.current.feed, []
            for name in ("keep", "keep", "undo") * 4:
                yield from self.until(self.is_ready)
                feed.choose(next(row for row in feed.rows if row.ids))
                began = time.monotonic()
                feed.take_up(name)
                feed.viewport().repaint()
                waits.append(1000 * (time.monotonic() - began))
            figures["keep_or_undo_longest_ms"] = max(waits)
            yield from self.until(self.is_ready, "reviewing_pause_ms")

        def search(self):
            self.shell.window.go("vault/")  # The corpus is all own notes.
            cards, ready = self.shell.window.current, self.is_ready
            cards.finder.listed.connect(self.note_listing)
            waits = []
            for query in queries:
                cards.finder.field.clear()
                for letter in query:
                    yield from self.until(ready)
                    self.painted, pressed = None, time.monotonic()
                    key = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter)
                    QApplication.sendEvent(cards.finder.field, key)
                    yield from self.until(lambda: self.painted)
                    waits.append(1000 * (self.painted - pressed))
            if waits:
                figures["keystroke_median_ms"] = statistics.median(waits)
                figures["keystroke_p95_ms"] = statistics.quantiles(waits, n=20)[-1]
            status = Path("/proc/self/status").read_text()
            figures["memory_mib"] = int(status.partition("VmRSS:")[2].split()[0]) / 1024
            cards.show_card(LONG_NOTE)
            yield from self.until(
                lambda: cards.note.path and not cards.editor.body.is_loading, "long_note_pause_ms"
            )

    def start_with_probe(shell, *, hidden):
        Probe(shell)
        start(shell, hidden=hidden)

    Shell.start, sys.argv = start_with_probe, ["cardkeep"]
    main()
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


def add_history(home, vault):
    """Record agents as having written each card in a few additions, over the last four weeks."""
    from cardkeep.vault.file_edits import FileEdit
    from cardkeep.vault.history import History

    cards = sorted(file for file in vault.rglob("*.md") if file.name != LONG_NOTE)[:CHANGES]
    rounds, (path,) = CHANGES // len(cards), home.rglob("history.db")
    with closing(History(path)) as history:
        for done in range(rounds):
            for number, card in enumerate(cards):
                data = card.read_bytes()
                # Each round adds the next 80 bytes or so, and ends at a space.
                before, after = (
                    data[: data.rfind(b" ", 0, len(data) - 80 * left)] if left else data
                    for left in (rounds - done, rounds - done - 1)
                )
                edit = FileEdit(card.relative_to(vault).as_posix(), before if done else None, after)
                talk = f"{done} {number // 25}"
                history.begin("claude-code", "save", [edit], [], phase="done", conversation=talk)
    with closing(sqlite3.connect(path)) as db, db:
        step = 28 * 86400 / CHANGES
        db.execute("UPDATE changes SET time = ? - (? - id) * ?", (time.time(), CHANGES, step))


def add_conversations(scratch, queries):
    from unittest.mock import patch

    from tests.support.transcripts import transcript

    chance = random.Random(1)
    with patch.dict(os.environ, {"HOME": scratch}, clear=True):
        for number in range(CONVERSATIONS):
            writer = transcript("claude-code", Path(scratch) / f"project-{number % 20}")
            for _ in range(5):
                writer.user(chance.choice(queries))
                writer.assistant(". ".join(chance.choices(queries, k=10)))


def measure(count=10_000, folder=None):
    import shutil
    import tempfile

    from cardkeep.system.home import Home
    from tests.benchmarks.corpus import corpus
    from tests.support.desktop import Desktop
    from tests.support.vaults import write_settings

    with tempfile.TemporaryDirectory() as scratch, Desktop(scratch) as desktop:
        made = corpus(Path(folder or scratch), int(count), seed=2027)
        if folder:  # The probe undoes changes, and a corpus is used again.
            made = shutil.copytree(made, Path(scratch) / "copy")
        line = "- A line with **bold**, `code`, 中文 and a #tag, long enough to be ordinary.\n"
        (made / "vault" / LONG_NOTE).write_text(line * (2**20 // len(line.encode())))
        asked = json.loads((made / "queries.json").read_text("utf-8"))
        queries = [query["query"][:24] for query in asked[:: len(asked) // 8]]
        home, settings = Path(scratch) / "home", {"vault": str(made / "vault"), "port": 0}
        write_settings(Home(home), **settings)
        env = os.environ | desktop.env | {"CARDKEEP_HOME": f"{scratch}/home"}
        for launch in range(_LAUNCHES):
            if launch == 1:
                add_history(home, made / "vault")
                add_conversations(scratch, [query["query"] for query in asked])
                write_settings(Home(home), **settings, conversations=["claude-code"])
            typed = queries if launch == 1 else []
            arguments = ["--probe", str(time.time()), *typed]
            print("indexed before:" if launch else "first indexing:", end=" ", flush=True)
            subprocess.run([sys.executable, "-m", __spec__.name, *arguments], env=env)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--probe"]:
        probe(float(sys.argv[2]), sys.argv[3:])
    else:
        measure(*sys.argv[1:])
