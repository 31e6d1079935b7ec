"""Giving memory back after a large piece of indexing."""

import ctypes
import sys


def release_free_memory() -> None:
    """glibc keeps what indexing threads have freed, which can be more than all that is in use."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
