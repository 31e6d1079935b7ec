import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from cardkeep.clients import jsonc

TEXT = st.text('a中"\\/*,]} ', max_size=5)
VALUES = st.recursive(
    st.none() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
GAPS = ["", " ", "\n", "\n\t", '/* remark, "} */', " // remark ]\n"]


def spelt(value, random):
    """JSON with comments and trailing commas in every place that allows one."""

    def gap():
        return random.choice(GAPS)

    if not isinstance(value, dict | list):
        return json.dumps(value)
    named = isinstance(value, dict)
    items = [
        f"{json.dumps(key)}:{spelt(value[key], random)}" if named else spelt(key, random)
        for key in value
    ]
    inside = ",".join(gap() + item + gap() for item in items)
    inside += random.choice(["", ","]) * bool(items) + gap()
    return f"{{{inside}}}" if named else f"[{inside}]"


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.dictionaries(TEXT, st.integers(), max_size=3), TEXT, VALUES, st.randoms())
def test_an_edit_changes_one_value_and_keeps_every_comment(servers, key, value, random):
    data = {"servers": servers, "rest": value}
    text = spelt(data, random)
    assert jsonc.load(text) == data

    added = jsonc.put(text, ("servers", key), value)
    assert jsonc.load(added) == data | {"servers": servers | {key: value}}
    dropped = jsonc.drop(added, ("servers", key))
    servers.pop(key, None)
    assert jsonc.load(dropped) == data
    assert len(re.findall("remark", dropped)) == len(re.findall("remark", text))


def test_strict_json_stays_strict():
    for text in ("{}", '{"a": 1}', '{\n  "a": 1\n}'):
        added = jsonc.put(jsonc.put(text, ("b", 0), 2), ("c",), 3)
        for key in json.loads(added):
            assert key not in json.loads(jsonc.drop(added, (key,)))
