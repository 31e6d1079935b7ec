"""Starting a program on Windows that does not share the fate of the agent that asked for it.

An agent may keep its children in a job that ends with it, and a packaged agent gives them its own
copy of the registry and of AppData. A child of the desktop's process has neither, just as if the
person had opened it.
"""

import _winapi
import ctypes
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from ctypes import byref, wintypes
from pathlib import Path

import psutil

assert sys.platform == "win32"

from cardkeep.system.windows_api import check, kernel  # noqa: E402

FLAGS = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP

_MAY_CREATE_PROCESS, _PARENT_ATTRIBUTE = 0x80, 0x20000
_UNICODE_ENVIRONMENT, _EXTENDED_STARTUP = 0x400, 0x80000


class _Startup(ctypes.Structure):
    """STARTUPINFOEXW on a 64-bit system, without names for the fields that stay zero."""

    _fields_ = (("size", wintypes.DWORD), ("", ctypes.c_byte * 100), ("extras", wintypes.LPVOID))


class _Started(ctypes.Structure):
    _fields_ = (("process", wintypes.HANDLE), ("thread", wintypes.HANDLE), ("", ctypes.c_byte * 8))


def is_inside_package() -> bool:
    """Whether this process descends from a packaged app. Windows does not tell it directly."""
    with suppress(psutil.Error, OSError):
        return any("\\windowsapps\\" in each.exe().lower() for each in psutil.Process().parents())
    return False


def start_from_desktop(
    command: list[str], folder: Path, variables: Mapping[str, str]
) -> Callable[[], bool]:
    """Start a child of the desktop's process, and return a test of whether it has ended.

    Raises `OSError` without a desktop, or if this process has no right to it.
    """
    size, startup, started = ctypes.c_size_t(), _Startup(ctypes.sizeof(_Startup)), _Started()
    line = ctypes.create_unicode_buffer(subprocess.list2cmdline(command))
    block = "".join(f"{name}={value}\0" for name, value in sorted(variables.items()))
    with ExitStack() as stack:
        parent = wintypes.HANDLE(_winapi.OpenProcess(_MAY_CREATE_PROCESS, False, _desktop_pid()))
        stack.callback(kernel.CloseHandle, parent)
        kernel.InitializeProcThreadAttributeList(None, 1, 0, byref(size))
        extras = ctypes.create_string_buffer(size.value)
        check(kernel.InitializeProcThreadAttributeList(extras, 1, 0, byref(size)))
        stack.callback(kernel.DeleteProcThreadAttributeList, extras)
        kind, length = ctypes.c_size_t(_PARENT_ATTRIBUTE), ctypes.c_size_t(ctypes.sizeof(parent))
        check(kernel.UpdateProcThreadAttribute(extras, 0, kind, byref(parent), length, None, None))
        startup.extras = ctypes.addressof(extras)
        flags = FLAGS | _UNICODE_ENVIRONMENT | _EXTENDED_STARTUP
        setting = ctypes.create_unicode_buffer(block), os.fspath(folder), byref(startup)
        check(kernel.CreateProcessW(None, line, None, None, 0, flags, *setting, byref(started)))
    _winapi.CloseHandle(started.thread)
    return lambda: _winapi.WaitForSingleObject(started.process, 0) == _winapi.WAIT_OBJECT_0


def _desktop_pid() -> int:
    user, pid = ctypes.WinDLL("user32"), wintypes.DWORD()
    user.GetWindowThreadProcessId(user.GetShellWindow(), byref(pid))
    return pid.value
