"""A query's cards in three groups: this project's, other projects', and the outdated ones."""

import re
from dataclasses import dataclass, replace
from typing import Self

from cardkeep.notes.names import fold
from cardkeep.search.labels import PROJECT, project_label
from cardkeep.search.query import Query
from cardkeep.search.snapshot import Scope, Snapshot


@dataclass(frozen=True, slots=True)
class Tiers:
    """Scopes that share no card. One that the vault has no cards for is left out."""

    current: tuple[Scope, ...]
    """The preferred cards, and then those of other projects."""
    outdated: Scope | None

    @classmethod
    def of(cls, query: Query, snapshot: Snapshot) -> Self:
        scope, old = Scope.of(query), snapshot.outdated_labels()
        outdated = scope.with_one_of(old) if old else None
        if query.only_outdated:
            return cls((), outdated)
        scope = replace(scope, barred=scope.barred + old) if old else scope
        if query.project is None or query.only_project or query.newest_first:
            return cls((scope,), outdated)
        projects, text = snapshot.labels(PROJECT), fold(query.text)
        own = {project_label(query.project), project_label("")}
        own |= {p for p in projects if p not in own and names_project(text, p[len(PROJECT) :])}
        if own.issuperset(projects):
            return cls((scope,), outdated)
        foreign = replace(scope, barred=(*scope.barred, *own))
        return cls((scope.with_one_of(tuple(own)), foreign), outdated)

    def in_order(self) -> list[Scope]:
        return [*self.current, *([self.outdated] if self.outdated else [])]


def names_project(text: str, project: str) -> bool:
    word = r"[a-z0-9_-]"
    return project in text and bool(re.search(f"(?<!{word}){re.escape(project)}(?!{word})", text))
