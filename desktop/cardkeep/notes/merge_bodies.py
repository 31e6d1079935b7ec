"""Merging two machines' versions of a note's body: additions by their time, the rest by lines."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from cardkeep.notes.additions import STAMP, Addition, additions
from cardkeep.notes.appending import add_block, add_text, writable_end
from cardkeep.notes.edit_links import line_removals
from cardkeep.notes.links import Relation
from cardkeep.notes.markdown import closed
from cardkeep.notes.merge import join, merge
from cardkeep.notes.note import EARLIER_KEY, Note
from cardkeep.notes.relation_lines import relation_lines
from cardkeep.notes.sections import headings, section_under
from cardkeep.notes.text import as_body, spliced

_Declared = tuple[Relation, ...]


@dataclass(frozen=True)
class _Item:
    """An addition, equal to itself in any other version: spacing and relation lines aside."""

    day: str
    stamp: str
    lines: tuple[str, ...]
    text: str = field(compare=False)
    span: Addition = field(compare=False)

    @property
    def label(self) -> tuple[str, str]:
        """What an addition keeps when its text is edited."""
        return self.day, self.stamp

    @property
    def time(self) -> tuple[str, float]:
        with suppress(ValueError):  # With no usable stamp, it is the first of its day.
            return self.day, datetime.fromisoformat(self.stamp.split(" ")[-2:][0]).timestamp()
        return self.day, 0


def merge_bodies(base: Note, earlier: Note, later: Note, winner: int) -> tuple[str, bool]:
    """The body with both sides' changes, and whether they changed one line in different ways.

    Such a line is as the `winner` has it: 0 for the earlier side, and 1 for the later.
    """
    notes = (base, earlier, later)
    declared = tuple(relation for note in notes for relation in note.relations)
    was, *sides = (_relations(note.body, declared) for note in notes)
    relations = (was & sides[0] & sides[1]) + ((sides[0] | sides[1]) - was)
    bodies = [_without_other_relations(note.body, relations, declared) for note in notes]
    new: list[_Item] = []
    if any(note.is_marked_memory or STAMP.search(note.body) for note in notes):
        archived = [note.prop(EARLIER_KEY) != base.prop(EARLIER_KEY) for note in (earlier, later)]
        bodies, new = _lifted(bodies, declared, archived)
    body, disputed = _merged_lines(bodies, winner)
    for item in new:
        body = _with_item(body, item)
    body = _without_other_relations(body, relations, declared)
    missing = relations - _relations(body, declared)
    return add_block(body, "\n\n".join(missing.elements())), disputed


def without_additions_of(body: str, other: str) -> str:
    """A body without those additions that the other has too."""
    return _without(body, Counter(_items(other)))


def _merged_lines(bodies: Sequence[str], winner: int) -> tuple[str, bool]:
    """Merge by lines. A plugin's data, which closes a note, takes no two additions at one place."""
    ends = [writable_end(body) for body in bodies]
    base, *texts = (body[:end] for body, end in zip(bodies, ends, strict=True))
    data = [body[end:] for body, end in zip(bodies, ends, strict=True)]
    if base:
        merged = merge(base, *texts, only_new_lines=True, winner=winner)
        text, disputed = merged.text, merged.same_lines
    else:
        text, disputed = join(*texts), False
    closing = merge(*data)
    below = data[1 + winner] if closing.clashes else closing.text
    gap = "\n\n" if below[:1].strip() else ""
    return as_body(text.rstrip() + gap + below), disputed or bool(closing.clashes)


def _lifted(
    bodies: list[str], declared: _Declared, archived: list[bool]
) -> tuple[list[str], list[_Item]]:
    """The three bodies without the additions that a side has made or removed, and those made.

    An addition that was edited stays in place, unless the other side has removed it. If a side has
    `archived` some, one with the stamp of a missing one is no edit, but is of the same second.
    """
    was, *sides = (Counter(_items(body, declared)) for body in bodies)
    gone: Counter[_Item] = Counter()
    for side, has_archived in zip(sides, archived, strict=True):
        edited = set() if has_archived else {item.label for item in side - was}
        gone |= Counter({item: n for item, n in (was - side).items() if item.label not in edited})
    made = []
    for side in sides:
        edited = {item.label for item in was - side - gone}
        made.append(Counter({i: n for i, n in (side - was).items() if i.label not in edited}))
    going = [gone, *((gone & side) + own for side, own in zip(sides, made, strict=True))]
    rest = [_without(body, items, declared) for body, items in zip(bodies, going, strict=True)]
    return rest, list((made[0] | made[1]).elements())


def _items(body: str, declared: _Declared = ()) -> list[_Item]:
    found, relations = [], _relations(body, declared)
    for span in additions(body):
        text = body[span.start : span.end]
        stamp = STAMP.match(text)
        lines = (line.rstrip() for line in closed(text).split("\n"))
        own = tuple(line for line in lines if line and line not in relations)
        found.append(_Item(span.day, stamp[0] if stamp else "", own, closed(text), span))
    return found


def _without(body: str, unwanted: Counter[_Item], declared: _Declared = ()) -> str:
    """The body without these additions, nor the headings of days that then have none."""
    every, left = _items(body, declared), unwanted.copy()
    spans: set[tuple[int, int]] = set()
    staying = set()
    for item in every:
        left[item] -= 1
        if left[item] < 0:
            staying.add(item.span.heading)
        else:
            spans.add((item.span.start, item.span.end))
    spans |= {(h.start, h.end) for item in every if (h := item.span.heading) not in staying}
    return as_body(spliced(body, [(len(body[:start].rstrip()), end, "") for start, end in spans]))


def _with_item(body: str, item: _Item) -> str:
    """The body with an addition in its place in time, under the one heading of its day."""
    after = next((other.span for other in _items(body) if other.time > item.time), None)
    if after and after.day == item.day:
        return f"{body[: after.start]}{item.text}\n\n{body[after.start :]}"
    every = headings(body)
    names = (f"更新 {item.day}", f"Update {item.day}")
    if own := [heading for heading in every if heading.level == 2 and heading.name in names]:
        return add_text(body, item.text, section_under(body, every, own[-1]).end)
    block = f"## {item.span.heading.name}\n\n{item.text}"
    if after:
        return f"{body[: after.heading.start]}{block}\n\n{body[after.heading.start :]}"
    return add_block(body, block)


def _relations(body: str, declared: _Declared) -> Counter[str]:
    return Counter(body[line.start : line.end].rstrip() for line in relation_lines(body, declared))


def _without_other_relations(body: str, wanted: Counter[str], declared: _Declared) -> str:
    left, unwanted = wanted.copy(), []
    for line in relation_lines(body, declared):
        left[text := body[line.start : line.end].rstrip()] -= 1
        if left[text] < 0:
            unwanted.append(line)
    return as_body(spliced(body, line_removals(body, unwanted)))
