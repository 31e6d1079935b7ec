"""The tray outlives the agent that started it."""

import ctypes
import os
import subprocess
import sys

import psutil

from cardkeep.system.detached import start_detached
from tests.support.systems import only_on_windows
from tests.support.vaults import eventually

# It says where it runs, and ends when it is told to.
TRAY = """
import os, pathlib, time
pathlib.Path("draft").write_text(f"{os.getpid()} {os.environ['WORD']}", "utf-8")
os.rename("draft", "started")
for _ in range(600):
    if os.path.exists("stop"):
        os.rename("stop", "stopped")
        break
    time.sleep(0.1)
"""
# The test's own process stands in for the desktop, which Wine and a test runner lack.
AGENT = """
import os, pathlib, sys
from cardkeep.system import detached, windows_processes
windows_processes._desktop_pid = lambda: int(sys.argv[1])
sys.stdin.readline()
command = [sys.executable, "-c", sys.argv[2]]
detached.start_detached(command, pathlib.Path.cwd(), os.environ | {"WORD": "茶"})
"""


def test_it_gets_its_folder_and_variables_and_its_end_is_seen(tmp_path):
    has_ended = start_detached([sys.executable, "-c", TRAY], tmp_path, os.environ | {"WORD": "茶"})
    eventually((tmp_path / "started").exists)
    assert not has_ended()
    (tmp_path / "stop").touch()
    eventually(has_ended)
    assert (tmp_path / "started").read_text("utf-8").endswith("茶")


@only_on_windows
def test_it_survives_a_job_that_forbids_leaving(tmp_path):
    kernel = ctypes.WinDLL("kernel32")
    job = kernel.CreateJobObjectW(None, None)
    command = [sys.executable, "-c", AGENT, str(os.getpid()), TRAY]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=tmp_path) as agent:
        assert kernel.AssignProcessToJobObject(job, int(agent._handle))
    eventually((tmp_path / "started").exists)
    pid, word = (tmp_path / "started").read_text("utf-8").split()

    assert kernel.TerminateJobObject(job, 1)
    kernel.CloseHandle(job)

    (tmp_path / "stop").touch()
    eventually((tmp_path / "stopped").exists)
    eventually(lambda: not psutil.pid_exists(int(pid)))
    assert word == "茶"
