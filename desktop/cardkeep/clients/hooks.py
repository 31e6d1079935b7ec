"""Cardkeep's hooks in an agent's JSON settings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path
from typing import Any, NamedTuple

from cardkeep.clients import jsonc

_OURS = re.compile(r"""(?i)(?:^|[\s/\\"'])cardkeep(?:[-\w.]*\.\w+|-cli)?["']? '?hook'?(?:\s|$)""")
_COMMAND_KEYS = ("command", "args")


class FoundHook(NamedTuple):
    """One of Cardkeep's hooks, as it stands in a file."""

    keys: tuple[jsonc.Key, ...]
    hook: dict[str, Any]
    group: dict[str, Any]
    """Empty where hooks have no groups."""


@dataclass(frozen=True)
class JsonHooks:
    """One hook for each event, in the table `hooks`."""

    path: Path
    events: tuple[str, ...]
    hook: dict[str, Any]
    grouped: bool = True
    """Whether an event lists groups of hooks, as in Claude Code, or the hooks themselves."""
    matcher: str = ""
    """The tool that a new group is limited to, if any."""

    def add(self, text: str) -> str:
        for event in self.events:
            while double := self._double(text, event):
                text = _without(text, double)
            if not (found := list(self.written(text, event))):
                end = len(_listed(jsonc.load(text), "hooks", event))
                group = {"matcher": self.matcher} if self.matcher else {}
                new = group | {"hooks": [self.hook]} if self.grouped else self.hook
                text = jsonc.put(text, ("hooks", event, end), new)
            for old, (key, value) in product(found, self.hook.items()):
                if key in _COMMAND_KEYS or key not in old.hook:  # A changed timeout stays.
                    text = jsonc.put(text, (*old.keys, key), value)
        return text

    def remove(self, text: str) -> str:
        for event in self.events:
            while found := next(self.written(text, event), None):
                text = _without(text, found)
                text = jsonc.drop_if_empty(text, ("hooks", event))
        return text

    def written(self, text: str, event: str) -> Iterator[FoundHook]:
        for outer, item in enumerate(_listed(jsonc.load(text), "hooks", event)):
            if not self.grouped and self._is_ours(item):
                yield FoundHook(("hooks", event, outer), item, {})
            for inner, hook in enumerate(_listed(item, "hooks")):
                if self._is_ours(hook):
                    yield FoundHook(("hooks", event, outer, "hooks", inner), hook, item)

    def _double(self, text: str, event: str) -> FoundHook | None:
        """A hook that would run on the same occasions as an earlier one."""
        pairs = combinations(self.written(text, event), 2)
        return next((b for a, b in pairs if a.group.get("matcher") == b.group.get("matcher")), None)

    def _is_ours(self, hook: Any) -> bool:
        return _line(hook) == _line(self.hook) or bool(_OURS.search(_line(hook)))


def _without(text: str, found: FoundHook) -> str:
    is_alone = len(_listed(found.group, "hooks")) == 1
    return jsonc.drop(text, found.keys[:3] if is_alone else found.keys)


def _line(hook: Any) -> str:
    return " ".join(map(str, [jsonc.value_at(hook, ["command"]), *_listed(hook, "args")]))


def _listed(data: Any, *keys: str) -> list[Any]:
    value = jsonc.value_at(data, keys)
    return value if isinstance(value, list) else []
