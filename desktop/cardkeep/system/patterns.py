"""Regular expressions that are compiled on first use.

Compiling all of Cardkeep's takes a quarter of its start, and most calls need few of them.

A group that repeats possessively has to be atomic: `(?>ab)*+`, and never `(?:ab)*+`. Before
Python 3.11.5, and so in Debian 12, the second keeps the characters of a repetition that failed.
"""

import re
from typing import Any, AnyStr, cast


def lazy_pattern(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`. Use the result's own methods, as the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _LazyPattern(pattern, flags))


class _LazyPattern:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        # Python asks only for what the instance lacks, so later uses cost nothing extra.
        value = self.__dict__[name] = getattr(re.compile(self.pattern, self._flags), name)
        return value
