"""An edit replaces a note's file, and the new one keeps what the system knew of the old."""

import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from cardkeep.vault import disk
from tests.support.systems import as_on, not_on_windows, not_on_wine, only_on_windows


def append(agent):
    agent.update(title="Plan", mode="append", content="More.")


@pytest.mark.skipif(sys.platform != "linux", reason="calls Linux itself")
def test_extended_attributes_stay_on_linux(keeper, agent):
    try:
        os.setxattr(note := keeper.write("Plan.md", "First."), "user.xdg.tags", b"red")
    except OSError:
        pytest.skip("needs a disk with extended attributes")
    append(agent)
    assert os.getxattr(note, "user.xdg.tags") == b"red"


@pytest.mark.skipif(sys.platform != "darwin", reason="calls macOS itself")
def test_tags_and_the_creation_time_stay_on_macos(keeper, agent):
    os.utime(note := keeper.write("Plan.md", "First."), (10**9, 10**9))
    subprocess.run(["xattr", "-w", "tag", "red", note], check=True)
    append(agent)
    assert subprocess.check_output(["xattr", "-p", "tag", note]).strip() == b"red"
    assert note.stat().st_birthtime == 10**9 < note.stat().st_mtime


@only_on_windows
@not_on_wine("Wine has no streams, and cannot set a creation time")
def test_streams_and_the_creation_time_stay_on_windows(tmp_path):
    (old := tmp_path / "old").touch()
    (tmp_path / "old:tag").write_bytes(b"red")
    time.sleep(0.05)
    (new := tmp_path / "new").touch()
    disk.copy_metadata(str(old), str(new))
    assert (tmp_path / "new:tag").read_bytes() == b"red"
    assert new.stat().st_ctime_ns == old.stat().st_ctime_ns


@not_on_windows("stands in for macOS with POSIX calls")
def test_what_macos_is_asked_to_copy(tmp_path):
    (old := tmp_path / "old").touch(0o640)
    (new := tmp_path / "new").touch(0o600)
    asked, status = [], SimpleNamespace(st_birthtime=7, st_uid=-1, st_gid=-1)
    library = SimpleNamespace(copyfile=lambda *arguments: asked.append(arguments))
    system = {"stat": lambda _: status, "utime": lambda _, times=None: asked.append(times)}
    with as_on("darwin", disk) as patch:
        patch.setattr(disk, "ctypes", SimpleNamespace(CDLL=lambda _: library))
        patch.setattr(disk, "os", SimpleNamespace(**vars(os) | system))
        disk.copy_metadata(str(old), str(new))
    assert asked == [(bytes(old), bytes(new), None, 5), (7, 7), None]
    assert new.stat().st_mode == old.stat().st_mode


@not_on_windows("stands in for macOS with POSIX calls")
def test_macos_empties_the_drives_cache_before_and_after_the_swap(keeper, agent, monkeypatch):
    import fcntl

    seen, real, flush = [], fcntl.fcntl, disk.flush_drive

    def noting(descriptor, command, *more):
        if command != fcntl.F_FULLFSYNC:
            return real(descriptor, command, *more)
        return seen.append("More." in keeper.text("Plan.md"))

    def flush_as_on_macos(folder):
        with as_on("darwin", disk):
            flush(folder)

    keeper.write("Plan.md", "First.")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", noting)
    monkeypatch.setattr(disk, "flush_drive", flush_as_on_macos)
    append(agent)
    assert seen == [False, True]
