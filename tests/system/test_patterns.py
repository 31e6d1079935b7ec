import importlib
import pkgutil
import re
from re import _parser

import cardkeep
from cardkeep.system.patterns import lazy_pattern


def test_a_pattern_keeps_its_flags():
    assert lazy_pattern("^t", re.I | re.M).findall("Tea\ntoast") == ["T", "t"]


def all_patterns():
    """The patterns that modules hold, by themselves or in tables."""
    found = pkgutil.walk_packages(cardkeep.__path__, "cardkeep.")
    names = [module.name for module in found if not re.search("windows|__main__", module.name)]
    values = [each for name in names for each in vars(importlib.import_module(name)).values()]
    kinds = type(lazy_pattern("")), re.Pattern
    patterns = [each for each in nested(values) if type(each) in kinds]
    assert patterns
    return patterns


def nested(value):
    yield value
    if type(value) in (list, tuple, dict, _parser.SubPattern):
        for each in value.values() if type(value) is dict else value:
            yield from nested(each)


def test_every_pattern_compiles():
    """A mistake in one would otherwise show only at its first use."""
    for pattern in all_patterns():
        pattern.search(pattern.pattern[:0])


def test_no_pattern_needs_the_possessive_repeat_that_python_3_11_2_gets_wrong():
    def is_safe(repeated):
        is_atomic = [kind for kind, _ in repeated] == [_parser.ATOMIC_GROUP]
        asserts = any(str(each).startswith("ASSERT") for each in nested(repeated))
        return is_atomic or (repeated.getwidth() == (1, 1) and not asserts)

    unsafe = [
        pattern.pattern
        for pattern in all_patterns()
        for node in nested(_parser.parse(pattern.pattern, pattern.flags))
        if type(node) is tuple and node[0] is _parser.POSSESSIVE_REPEAT and not is_safe(node[1][2])
    ]
    assert unsafe == []
