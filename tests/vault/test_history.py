"""The history's storage: differences, undo marks, pruning, the upgrade and damage."""

import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.folder import Folder
from cardkeep.vault.history import CHANGES_ALWAYS_KEPT, History
from cardkeep.vault.history_file import history_problem
from cardkeep.vault.writer import Writer
from tests.support.vaults import SAMPLES, snapshot, stored_versions

FORMAT_1 = SAMPLES / "stored" / "0.1" / "store" / "history.db"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "history.db"


@pytest.fixture
def history(file):
    with closing(History(file)) as opened:
        yield opened


def record(history, path="a.md", before=None, after=b"a", client="tester", undoes=()):
    action = "undo" if undoes else "save"
    return history.begin(client, action, [FileEdit(path, before, after)], [], undoes, "done").id


def undone(history):
    return sorted(change.id for change in history.changes() if change.undone)


def test_one_change_undoes_several_and_undoing_it_brings_them_back(history):
    first, second, third = (record(history, f"{n}.md") for n in range(3))
    undo = record(history, undoes=[third, second])
    assert undone(history) == [second, third]
    assert (history.changes()[0].undoes, history.next_to_undo()) == (third, first)

    record(history, undoes=[undo])
    assert (undone(history), history.next_to_undo()) == ([undo], third)


def test_a_change_and_its_undo_can_be_undone_together_and_come_back(history):
    change = record(history)
    undo = record(history, undoes=[change])
    both = record(history, undoes=[change, undo])
    assert undone(history) == [change, undo]
    record(history, undoes=[both])
    assert undone(history) == [change, both]


def test_changes_are_filtered_by_client_and_time(history, monkeypatch):
    for moment, client in enumerate(["ann", "bob", "ann", "bob"], 1):
        monkeypatch.setattr(time, "time", lambda moment=moment: moment * 1e6)
        record(history, client=client)
    assert [change.id for change in history.changes(client="ann")] == [3, 1]
    assert [change.id for change in history.changes(since=2e6)] == [4, 3, 2]
    assert [change.id for change in history.changes(client="ann", since=2e6)] == [3]


def test_the_file_grows_with_what_changed(history, file):
    text = random.Random(1).randbytes(300_000).hex().encode()
    for number in range(100):
        before, text = text, b"%d" % number + text[2:] + b"Entry %d.\n" % number
        record(history, "log.md", before, text)
    history.close()
    assert file.stat().st_size < len(text)


def test_a_wrong_clock_leaves_the_newest_changes(history, monkeypatch):
    for number in range(CHANGES_ALWAYS_KEPT + 5):
        record(history, f"{number}.md")
    later = time.time() + 365 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    history.prune(90)
    assert [change.id for change in history.changes()] == list(range(205, 5, -1))


@pytest.mark.parametrize("seed", range(5))
def test_pruning_and_erasing_leave_exactly_the_other_versions(history, file, monkeypatch, seed):
    monkeypatch.setattr("cardkeep.vault.history.CHANGES_ALWAYS_KEPT", 40)
    chance, texts, made = random.Random(seed), {}, {}
    for _ in range(200):
        path = f"{chance.randrange(4)}.md"
        # A note often starts from another's text, so that its versions are built on that one's.
        before = texts.get(path) or chance.choice([None, b"", *texts.values()])
        texts[path] = (before or b"")[chance.randrange(5) :] + chance.randbytes(40)
        made[record(history, path, before, texts[path])] = FileEdit(path, before, texts[path])
        if chance.random() < 0.05:
            history.erase(history.lineages([path]))
            made = {change: edit for change, edit in made.items() if edit.path != path}
            del texts[path]
        elif chance.random() < 0.1:
            history.prune(-1)
            made = dict(list(made.items())[-40:])
    assert {c.id: history.transaction(c.id).edits[0] for c in history.changes()} == made
    wanted = {text for edit in made.values() for text in (edit.before, edit.after)}
    assert set(stored_versions(file)) == wanted - {None}


KILLED_UPGRADE = """
import os, sqlite3, sys
from pathlib import Path
from cardkeep.vault import history_file

left, connect = int(sys.argv[2]), sqlite3.connect

def count(_):
    global left
    if (left := left - 1) < 0:
        os._exit(9)

def traced(*arguments, **options):
    db = connect(*arguments, **options)
    db.execute("PRAGMA cache_size = 1")  # So that unfinished work reaches the disk.
    db.set_trace_callback(count)
    return db

sqlite3.connect = traced
history_file.connect(Path(sys.argv[1]))
os._exit(0)
"""


def test_format_1_is_upgraded_whole_wherever_a_kill_lands(tmp_path):
    original = shutil.copyfile(FORMAT_1, tmp_path / "original.db")
    texts = sorted(stored_versions(original))
    with closing(sqlite3.connect(original)) as db:
        steps = db.execute("SELECT change, path FROM steps ORDER BY change, position").fetchall()
    for statements in range(5, 10_000, 37):
        file = shutil.copyfile(FORMAT_1, tmp_path / f"{statements}.db")
        command = [sys.executable, "-c", KILLED_UPGRADE, file, str(statements)]
        status = subprocess.run(command, check=False).returncode
        with closing(History(file)) as history:
            changes = [history.transaction(change.id) for change in reversed(history.changes())]
        assert [(change.id, edit.path) for change in changes for edit in change.edits] == steps
        assert sorted(stored_versions(file)) == texts
        if status != 9:
            break
    assert (status, statements > 100) == (0, True)


def test_format_2_is_upgraded_whole(file):
    with closing(History(file)) as history:
        change = record(history)
    with closing(sqlite3.connect(file)) as db:
        db.executescript("ALTER TABLE changes DROP COLUMN conversation; PRAGMA user_version = 2")
    with closing(History(file)) as history:
        assert history.transaction(change).edits == [FileEdit("a.md", None, b"a")]
        assert history.authorship("a.md")[0][2:] == ("tester", "")


def test_a_change_that_version_0_1_left_half_done_is_completed(history, file, tmp_path):
    shutil.copyfile(SAMPLES / "stored" / "history-1.db", file)
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("UPDATE changes SET phase = 'swapping' WHERE id = 1")
        (position,) = db.execute("SELECT position FROM steps WHERE path = 'B.md'").fetchone()
    (vault := tmp_path / "vault").mkdir()
    for name, text in {
        "C.md": "One.",
        "B.md": "[[A]]",
        f".cardkeep-1-{position}.tmp": "[[C]]",
    }.items():
        (vault / name).write_text(text)

    Writer(Folder(vault), history).recover()

    assert snapshot(vault) == {"C.md": b"One.", "B.md": b"[[C]]"}


def test_two_homes_stage_their_first_changes_side_by_side(history, tmp_path):
    (vault := tmp_path / "vault").mkdir()
    with closing(History(tmp_path / "other.db")) as other:

        def meanwhile(*_):
            Writer(Folder(vault), other).apply("two", "save", [FileEdit("b.md", None, b"b")])

        edits = [FileEdit("a.md", None, b"a")]
        Writer(Folder(vault), history).apply("one", "save", edits, staged=meanwhile)
    assert snapshot(vault) == {"a.md": b"a", "b.md": b"b"}


@pytest.mark.parametrize("start", [0, 4096, 8192])
def test_a_damaged_file_is_reported_and_set_aside(history, file, tmp_path, start):
    lost = record(history)
    assert history_problem(tmp_path) is None
    history.close()
    data = file.read_bytes()
    file.write_bytes(data[:start] + random.Random(1).randbytes(len(data) - start))
    assert "is damaged" in str(history_problem(tmp_path))

    new = record(history, "b.md")

    assert [change.id for change in history.changes()] == [new]
    assert new > lost
    assert "was damaged" in str(history_problem(tmp_path))


def test_a_damaged_version_does_not_stop_the_next_save(history, file):
    record(history, after=b"one " * 50)
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("UPDATE versions SET data = substr(data, 1, 12)")
    new = record(history, before=b"one " * 50, after=b"two")
    assert history.transaction(new).edits[0].before == b"one " * 50
