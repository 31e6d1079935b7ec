"""memory_link: one typed relation, written in both cards or removed from both."""

from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec.structs import replace

from cardkeep.core.access import Access
from cardkeep.core.approvals import Proposal
from cardkeep.core.changes import commit, writing
from cardkeep.core.edits import checked_edit
from cardkeep.core.lookup import find_card
from cardkeep.core.moving import link_name
from cardkeep.core.requests import LinkCards
from cardkeep.core.rewrites import WriteState, hold, reason_to_wait
from cardkeep.core.screening import one_line, screen_request
from cardkeep.errors import Invalid
from cardkeep.notes.edit import with_relation, without_relation
from cardkeep.notes.links import RELATED, Relation
from cardkeep.notes.note import Note
from cardkeep.notes.relation_lines import INCOMING_WORDS
from cardkeep.search.catalog import everything

Status = Literal["created", "updated", "already-linked", "removed", "not-linked", "unchanged"]


class Linked(msgspec.Struct, frozen=True):
    """The result of link: the two titles, the type, and what was done."""

    source: str
    target: str
    type: str
    status: Status
    state: WriteState = "done"


class _Side:
    """One of the two cards, with its link to the other."""

    def __init__(self, access: Access, note: Note, other: Note) -> None:
        catalog = access.catalog
        self.note = note
        self.points_at: Callable[[str], bool] = lambda target: catalog.leads_to(
            target, note.path, other.path, everything
        )
        self.declared = next((r for r in note.relations if self.points_at(r.target)), None)
        mentioned = any(self.points_at(link.target) for link in note.links)
        self.edge = self.declared or (Relation("") if mentioned else None)
        name, title = link_name(catalog, other.path), access.masker(other).field(other.title)
        self._target = title if self.points_at(title) else name
        plain = name == title or bool(set(title) & set("[]|"))
        self._wikilink = name if plain else f"{name}|{title}"

    def has(self, wanted: Relation) -> bool:
        edge = self.edge
        return bool(edge and replace(edge, target="", incoming=False) == wanted)

    def linked(self, relation: Relation) -> Note:
        relation = replace(relation, target=self.declared.target if self.declared else self._target)
        return with_relation(self.note, relation, self._wikilink, self.points_at)


@writing
def link(access: Access, request: LinkCards) -> Linked:
    screen_request(access, request, skip=("source", "target"))
    paths = find_card(access, request.source), find_card(access, request.target)
    if paths[0] == paths[1]:
        raise Invalid("source and target are the same card.")
    notes = [access.load_to_change(path) for path in paths]
    source, target = _Side(access, notes[0], notes[1]), _Side(access, notes[1], notes[0])
    status: Status
    if request.remove:
        edited = [without_relation(side.note, side.points_at) for side in (source, target)]
        had = any(new.data != old.data for old, new in zip(notes, edited, strict=True))
        status = "removed" if had else "not-linked"
        kind = next((s.declared.type for s in (source, target) if s.declared), request.type)
    else:
        wanted, kind = _wanted(request, source, target), request.type
        # A pair from before directions were stored has none, and is left as it is.
        if source.has(wanted) and target.has(wanted) and not (source.edge and source.edge.incoming):
            edited, status = notes, "already-linked"
        else:
            back = replace(wanted, incoming=kind in INCOMING_WORDS)
            edited = [source.linked(wanted), target.linked(back)]
            status = "updated" if source.edge and target.edge else "created"
    titles = [access.masker(note).field(note.title) for note in notes]
    pairs = list(zip(notes, edited, strict=True))
    edits = [checked_edit(access, old, new) for old, new in pairs]
    if reason := max(reason_to_wait(access, old, new) for old, new in pairs):
        state = hold(access, reason, pairs, Proposal())
        return Linked(titles[0], titles[1], kind, "unchanged", state)
    commit(access, "unlink" if request.remove else "link", edits)
    return Linked(titles[0], titles[1], kind, status)


def _wanted(request: LinkCards, source: _Side, target: _Side) -> Relation:
    """The relation to write. A weight or description that is not given stays if the type does."""
    same = (s.declared for s in (source, target) if s.declared and s.declared.type == request.type)
    stored = next(same, Relation("", RELATED))
    described = request.description.strip()
    return Relation(
        "",
        request.type,
        stored.weight if request.weight is None else request.weight,
        one_line("description", described) if described else stored.description,
    )
