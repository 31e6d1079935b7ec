import importlib
import pkgutil
import re

import cardkeep
from cardkeep.system.patterns import lazy_pattern


def test_a_pattern_keeps_its_flags():
    assert lazy_pattern("^t", re.I | re.M).findall("Tea\ntoast") == ["T", "t"]


def test_every_pattern_compiles():
    """A mistake in one would otherwise show only at its first use."""
    found = pkgutil.walk_packages(cardkeep.__path__, "cardkeep.")
    wanted = ("cardkeep.notes", "cardkeep.search", "cardkeep.core", "cardkeep.context")
    modules = [importlib.import_module(m.name) for m in found if m.name.startswith(wanted)]
    kind = type(lazy_pattern(""))
    patterns = [each for module in modules for each in vars(module).values() if type(each) is kind]

    assert patterns
    for pattern in patterns:
        pattern.search(pattern.pattern[:0])
