"""What a test may need of its system, and stand-ins for what only Windows or macOS has."""

import builtins
import ctypes
import errno
import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from cardkeep.system.home import patiently

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
HAS_GIT = bool(shutil.which("git"))


def _can_link():
    with tempfile.TemporaryDirectory() as folder:
        try:
            (link := Path(folder, "link")).symlink_to("target")
        except OSError:
            return False
        return link.is_symlink()


def not_on_windows(reason):
    return pytest.mark.skipif(WINDOWS, reason=reason)


def not_on_wine(reason):
    return pytest.mark.skipif(WINE, reason=reason)


only_on_windows = pytest.mark.skipif(not WINDOWS, reason="calls Windows itself")
needs_git = pytest.mark.skipif(not HAS_GIT, reason="needs git")
needs_links = pytest.mark.skipif(not _can_link(), reason="needs symbolic links")
needs_modes = not_on_windows("needs file modes")
needs_shell = not_on_windows("needs a POSIX shell")
needs_signals = not_on_windows("needs POSIX signals")
deletes_watched_folder = not_on_windows("Windows keeps a deleted folder while it is watched")
needs_byte_names = pytest.mark.skipif(sys.platform != "linux", reason="needs names of any bytes")


@contextmanager
def locked(file):
    """Hold a file as a backup program does, so that nobody else can open it."""
    if WINDOWS:
        import _winapi

        handle = _winapi.CreateFile(str(file), _winapi.GENERIC_READ, 0, 0, 3, 0, 0)
        try:
            yield
        finally:
            _winapi.CloseHandle(handle)
        return
    real = builtins.open

    def refusing(place, *arguments, **options):
        if str(place) == str(file):
            raise PermissionError(errno.EACCES, "Permission denied", str(file))
        return real(place, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("builtins.open", refusing)
        patch.setattr("io.open", refusing)
        yield


@contextmanager
def as_on(platform, *modules):
    """Let these modules, and no others, take the system for another."""

    class System:
        def __getattr__(self, name):
            return platform if name == "platform" else getattr(sys, name)

    with pytest.MonkeyPatch.context() as patch:
        for module in modules:
            patch.setattr(module, "sys", System())
        yield patch


def read_patiently(file):
    """A file's bytes. Windows refuses a reader at the instant that the file is being replaced."""
    found = []
    patiently(lambda: found.append(file.read_bytes()))
    return found[0]


def respell(path, name):
    """Change a name's letter case, in two steps because Wine ignores such a rename."""
    os.rename(path, between := path.with_name(".between"))
    os.rename(between, path.with_name(name))
