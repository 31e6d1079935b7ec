"""The encoding of pipes on a Windows that does not use UTF-8, such as a Chinese one."""

import os
import stat
import sys
from contextlib import suppress

_UTF8 = 65001


def system_encoding() -> str | None:
    """Windows' code page, if files and consoles share one. Otherwise it would be a guess."""
    of_files, of_consoles, _ = _code_pages()
    return f"cp{of_files}" if of_files == of_consoles != _UTF8 else None


def output_encoding() -> str:
    """UTF-8, unless a person pipes the output in a console that has the system's code page.

    PowerShell, `more` and `findstr` read a pipe by that page. Agents and Git Bash expect UTF-8.
    """
    if _is_piped_in_a_console() and "MSYSTEM" not in os.environ:
        encoding = f"cp{_code_pages()[2]}"
        if encoding == system_encoding():
            return encoding
    return "utf-8"


def _is_piped_in_a_console() -> bool:
    with suppress(OSError):
        # The null device passes for a terminal on Windows, but it has no size.
        return stat.S_ISFIFO(os.fstat(1).st_mode) and bool(os.get_terminal_size(2))
    return False


def _code_pages() -> tuple[int, int, int]:
    """The code pages of files, of new consoles, and of this console."""
    pages = _UTF8, _UTF8, _UTF8
    if sys.platform == "win32":
        from cardkeep.system.windows_api import kernel

        pages = kernel.GetACP(), kernel.GetOEMCP(), kernel.GetConsoleOutputCP()
    return pages
