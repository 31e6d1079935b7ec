"""The filters that a query's text holds in square brackets: `[key:value]`, `[key]` and `[ ]`."""

import re
from dataclasses import replace

from cardkeep.search.labels import OPEN_TASKS, name_label, property_label
from cardkeep.search.query import Query
from cardkeep.search.snapshot import Scope, Snapshot
from cardkeep.search.tokens import sequence
from cardkeep.system.patterns import lazy_pattern

_MOST_FILTERS = 16
# Quoted phrases are matched only to be passed over. So are `[[links]]`, `[a](b)` and `list[0]`.
_FILTER = lazy_pattern(
    r'"[^"]*"|“[^“”]*”|(?<![A-Za-z0-9_\[)])\['
    r"(?P<key>[^\[\]:：]{1,100})(?:[:：](?P<value>(?>\[\[[^\[\]]*\]\]|[^\[\]]){0,300}+))?\](?![\](])"
)


def with_filters(query: Query, snapshot: Snapshot) -> Query:
    """The query with the filters taken out of its text and put among its labels."""
    visible = Scope.outside(query.hidden)
    groups: list[tuple[str, ...]] = []

    def exists(label: str) -> bool:
        return snapshot.has_label(label, visible)

    def take(found: re.Match[str]) -> str:
        if found["key"] is None or len(groups) == _MOST_FILTERS:
            return found[0]
        key, value = (part.strip().strip("\"“”'") for part in (found["key"], found["value"] or ""))
        if not (key or value):
            groups.append((OPEN_TASKS,))
        elif not value and exists(property_label(key)):
            groups.append((property_label(key),))
        elif value and (any(map(str.isalpha, key)) or exists(property_label(key))):
            whole = property_label(key, value)
            groups.append((whole,) if exists(whole) else (whole, *_holding(key, value, snapshot)))
        else:
            return found[0]  # Such as [ERROR] or [12:30] in a line from a log.
        return " "

    if exists(name_label(query.text)):
        return query
    text = _FILTER.sub(take, query.text)
    if not groups:
        return query
    text = text.strip() if sequence(text) else ""
    return replace(query, text=text, labels=(*query.labels, *groups))


def _holding(key: str, value: str, snapshot: Snapshot) -> list[str]:
    """The labels of a property's values that have these words in them, or start with this date."""
    prefix, wanted = property_label(key, ""), value.lower()
    # Letters and hyphens bind, so that `read` is not found in `unread` or `to-read`.
    inside = re.compile(
        rf"(?<![a-z0-9-]){re.escape(property_label(key, wanted)[len(prefix) :])}"
        + (r"(?!\d|\.\d)" if wanted[-1].isdigit() else r"(?![a-z0-9-])")
    )
    return [label for label in snapshot.labels(prefix) if inside.search(label, len(prefix))]
