"""The language of the person's system, for the parts that run without Qt."""

import locale
import os
import sys
from contextlib import suppress
from pathlib import Path

_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def system_is_chinese() -> bool:
    import plistlib

    if sys.platform == "darwin":  # An app that the Finder starts has none of the variables.
        with suppress(OSError, ValueError, LookupError):
            data = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
            return str(plistlib.loads(data)["AppleLanguages"][0]).startswith("zh")
    name = next(filter(None, map(os.environ.get, _VARIABLES)), "")
    with suppress(ValueError):
        name = name or locale.getlocale()[0] or ""
    return name.startswith(("zh", "Chinese"))  # The second is how Windows names it.
