"""A change is made whole or not at all, whatever happens meanwhile."""

import errno
import os
import sqlite3
import sys
from contextlib import closing

import pytest

from cardkeep.errors import IoFailure
from cardkeep.vault import disk
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.folder import Folder
from cardkeep.vault.history import History
from cardkeep.vault.writer import FileChanged, Writer
from tests.support.vaults import snapshot

BEFORE = {"a.md": b"a", "b.md": b"b", "c.md": b"c"}
STEPS = [
    FileEdit("new/deep/n.md", None, b"n"),
    FileEdit("a.md", b"a", b"A"),
    FileEdit.move("a.md", "new/z.md", b"A"),
    FileEdit("b.md", b"b", b"B"),
    FileEdit("c.md", b"c", None),
]
AFTER = {"new": None, "new/deep": None, "new/deep/n.md": b"n", "new/z.md": b"A", "b.md": b"B"}
DISK_CALLS = ("write_durably", "swap", "rename_without_replacing", "sync_folder")


class Crash(BaseException):
    """Nothing in the writer runs after this, as after a kill."""


class Disk:
    def __init__(self, folder):
        self.vault = folder / "vault"
        self.vault.mkdir()
        for name, data in BEFORE.items():
            (self.vault / name).write_bytes(data)
        self.file = folder / "history.db"
        self.history = History(self.file)
        self.writer = Writer(Folder(self.vault), self.history)

    def apply(self, edits=STEPS):
        return self.writer.apply("tester", "test", edits)


@pytest.fixture(params=["exchange", "portable"])
def place(request, tmp_path, monkeypatch):
    if request.param == "portable":
        monkeypatch.setattr(disk, "_native_rename", lambda *_: None)
    place = Disk(tmp_path)
    yield place
    place.history.close()


def fail_at(monkeypatch, number, error, names=DISK_CALLS):
    """Make the call with this number fail, among those to the disk."""
    calls = iter(range(1000))

    def failing(real):
        def call(*arguments):
            if next(calls) == number:
                raise error
            return real(*arguments)

        return call

    for name in names:
        monkeypatch.setattr(disk, name, failing(getattr(disk, name)))


def test_a_change_keeps_the_mode_and_is_recorded(place):
    (place.vault / "b.md").chmod(0o640)
    mode = (place.vault / "b.md").stat().st_mode
    change = place.apply()
    assert snapshot(place.vault) == AFTER
    assert (place.vault / "b.md").stat().st_mode == mode
    assert place.history.transaction(change).edits == STEPS


@pytest.mark.parametrize("number", range(7))
def test_a_full_disk_or_failed_rename_changes_nothing_and_says_why(place, monkeypatch, number):
    fail_at(monkeypatch, number, OSError(errno.ENOSPC, "No space left"), DISK_CALLS[:3])
    with pytest.raises(IoFailure, match="No space left"):
        place.apply()
    assert snapshot(place.vault) == BEFORE
    assert place.history.changes() == place.history.unfinished() == []


@pytest.mark.parametrize("edited", [None, "a.md", "b.md", "new/z.md"])
@pytest.mark.parametrize("number", range(10))
def test_a_crash_is_completed_or_rolled_back_around_hand_edits(place, monkeypatch, number, edited):
    fail_at(monkeypatch, number, Crash())
    with pytest.raises(Crash):
        place.apply()
    if edited and (place.vault / edited).exists():
        (place.vault / edited).write_bytes(b"by hand")
    else:
        edited = None

    place.writer.recover()

    found = snapshot(place.vault)
    assert place.history.unfinished() == []
    if edited:
        assert found[edited] == b"by hand"
    whole = AFTER if place.history.changes() and "c.md" not in found else BEFORE
    assert found == whole | ({edited: b"by hand"} if edited else {})


def test_a_file_that_is_not_as_expected_stops_the_change(place):
    (place.vault / "c.md").write_bytes(b"by hand")
    with pytest.raises(FileChanged):
        place.apply()
    assert snapshot(place.vault) == BEFORE | {"c.md": b"by hand"}


def test_a_read_only_file_is_respected(place):
    (place.vault / "b.md").chmod(0o444)
    with pytest.raises(IoFailure, match=r"b\.md is marked read-only"):
        place.apply()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot exchange two files")
@pytest.mark.parametrize("saves", [[b"first"], [b"first", b"second"]])
def test_a_hand_save_in_the_last_instant_wins(tmp_path, monkeypatch, saves):
    place, swap, pending = Disk(tmp_path), disk.swap, list(saves)

    def swap_after_a_save(staged, target):
        if pending:
            (place.vault / "b.md").write_bytes(pending.pop(0))
        return swap(staged, target)

    monkeypatch.setattr(disk, "swap", swap_after_a_save)
    with pytest.raises(FileChanged):
        place.apply([FileEdit("b.md", b"b", b"B")])

    assert snapshot(place.vault) == BEFORE | {"b.md": saves[-1]}
    rescued = [
        place.history.transaction(change.id).edits[0].before for change in place.history.changes()
    ]
    assert rescued == saves[:-1]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tell")
def test_a_file_that_an_editor_is_writing_is_left_alone(place, monkeypatch):
    monkeypatch.setattr(disk, "_WRITER_PATIENCE_SECONDS", 0.05)
    with (place.vault / "b.md").open("ab"), pytest.raises(IoFailure, match="Another program"):
        place.apply()
    assert snapshot(place.vault) == BEFORE


def test_a_newer_history_is_refused_and_not_touched(place):
    with closing(sqlite3.connect(place.file)) as db:
        db.execute("PRAGMA user_version = 99")
    stored = place.file.read_bytes()

    with pytest.raises(IoFailure, match="newer Cardkeep"):
        place.apply()

    assert (place.file.read_bytes(), snapshot(place.vault)) == (stored, BEFORE)
    assert sorted(os.listdir(place.file.parent)) == ["history.db", "vault"]


def test_a_note_is_on_the_disk_before_it_takes_its_name(place, monkeypatch):
    """A power cut cannot be staged, so this notes what the system is told to make durable."""
    synced, fsync = [], os.fsync

    def noting(descriptor):
        status = os.fstat(descriptor)
        synced.append((status.st_ino, status.st_size, note.read_bytes()))
        fsync(descriptor)

    note = place.vault / "b.md"
    monkeypatch.setattr(os, "fsync", noting)
    place.apply([FileEdit("b.md", b"b", b"longer")])

    assert (note.stat().st_ino, len(b"longer"), b"b") in synced


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot sync a folder")
def test_every_changed_folder_is_on_the_disk_once_the_names_are_in_place(place, monkeypatch):
    synced, fsync = set(), os.fsync

    def noting(descriptor):
        if AFTER.items() <= snapshot(place.vault).items():
            synced.add(os.fstat(descriptor).st_ino)
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", noting)
    place.apply()

    assert synced >= {(place.vault / name).stat().st_ino for name in (".", "new", "new/deep")}


def test_a_new_note_gets_the_mode_of_any_new_file(place):
    place.apply([FileEdit("n.md", None, b"n")])
    assert (place.vault / "n.md").stat().st_mode == (place.vault / "a.md").stat().st_mode


def test_a_move_never_replaces_a_file_that_has_taken_the_name(place):
    with pytest.raises(FileChanged):
        place.apply([FileEdit.move("a.md", "b.md", b"a")])
    assert snapshot(place.vault) == BEFORE
