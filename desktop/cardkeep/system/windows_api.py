"""The libraries of Windows that Python's own modules do not wrap. Import this only there."""

import ctypes
import sys

assert sys.platform == "win32"

kernel = ctypes.WinDLL("kernel32", use_last_error=True)
security = ctypes.WinDLL("advapi32", use_last_error=True)


def check(succeeded: int) -> None:
    """Raise the error of the last call, if it failed."""
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
