"""Linking and unlinking a card, and repairing its links after a rename."""

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import Any

from cardkeep.notes.appending import add_block
from cardkeep.notes.edit_properties import with_properties
from cardkeep.notes.language import is_chinese_text
from cardkeep.notes.links import WIKILINK, Mention, Relation, mentions, relation_of, retarget
from cardkeep.notes.note import Note
from cardkeep.notes.relation_lines import RelationLine, relation_line, relation_lines
from cardkeep.notes.rewrite import (
    entry,
    require_properties,
    require_text,
    text_below,
    with_lf_text,
    with_text_below,
    with_yaml,
)
from cardkeep.notes.text import Splice, as_body, spliced
from cardkeep.notes.yaml_edit import set_text
from cardkeep.notes.yaml_tree import Node

PointsAt = Callable[[str], bool]
"""Whether a link's target leads to the other card."""
NewTarget = Callable[[Mention], str | None]
"""A link's new target, or None to leave it."""


def with_relation(note: Note, relation: Relation, wikilink: str, points_at: PointsAt) -> Note:
    """Make `relation` the card's one entry for the other card, and show it in the body."""
    require_properties(note)
    chinese = is_chinese_text(note.title, note.body, relation.description)
    body, line = note.body, relation_line(relation, wikilink, chinese=chinese)
    if ours := _lines_about(note, points_at):
        body = spliced(body, [(ours[0].start, ours[0].end, line), *line_removals(body, ours[1:])])
    elif not any(not mention.embed and points_at(mention.target) for mention in mentions(body)):
        body = add_block(body, line)
    return with_text_below(_with_entry(note, relation, points_at), as_body(body))


def without_relation(note: Note, points_at: PointsAt) -> Note:
    """Remove the entry and our line. Links in the person's own text stay."""
    require_properties(note)
    body = spliced(note.body, line_removals(note.body, _lines_about(note, points_at)))
    unlinked = with_text_below(_with_entry(note, None, points_at), as_body(body))
    if note.properties and not unlinked.head.source:
        # The block was there only for the link. It stays if the text below would become one.
        plain = with_lf_text(unlinked, unlinked.lf_text[unlinked.head.end :])
        if not plain.head.end and plain.body == unlinked.body:
            return plain
    return unlinked


def with_links_retargeted(
    note: Note,
    new_target: NewTarget,
    new_relation_target: Callable[[str], str | None],
    labels: Mapping[str, str] = MappingProxyType({}),
) -> Note:
    """Point links elsewhere. `labels` renews the display text of our own relation lines."""
    require_text(note)
    body = text_below(note)
    relabelled = spliced(body, _new_labels(note, body, new_target, labels)) if labels else body
    body = retarget(relabelled, new_target)
    if not note.problem:
        note = _with_property_links(note, new_target, new_relation_target)
    return with_text_below(note, body)


def _new_labels(
    note: Note, body: str, new_target: NewTarget, labels: Mapping[str, str]
) -> Iterator[Splice]:
    # Two cards can share a title. A rename that moves no link has changed the title alone.
    moved = {mention.target for mention in mentions(body) if new_target(mention) is not None}
    for line in relation_lines(body, note.relations):
        label = body[slice(*line.label)]
        if label and label in labels and (line.target in moved or not moved):
            yield *line.label, labels[label]


def _lines_about(note: Note, points_at: PointsAt) -> list[RelationLine]:
    return [line for line in relation_lines(note.body, note.relations) if points_at(line.target)]


def line_removals(body: str, lines: list[RelationLine]) -> Iterator[Splice]:
    """The splices that remove each line, its break, and any blank line that was added with it."""
    for line in lines:
        after = body[line.end : line.end + 2]
        alone = body.endswith("\n\n", 0, line.start) and after in ("", "\n\n")
        yield max(line.start - (2 if alone else 1), 0), line.end, ""


def _with_entry(note: Note, relation: Relation | None, points_at: PointsAt) -> Note:
    """The note with `relation` as its one `links` entry for the other card; None removes it."""
    entries, pending = [], relation
    for item in note.link_entries:
        declared = relation_of(item)
        if not (declared and points_at(declared.target)):
            entries.append(item)
        elif pending:
            entries.append(item if declared == pending else pending)
            pending = None
    if pending:
        entries.append(pending)
    if entries == note.link_entries:
        return note
    return with_properties(note, {"links": entries or None})


def _with_property_links(
    note: Note, new_target: NewTarget, new_relation_target: Callable[[str], str | None]
) -> Note:
    def repaired(text: str) -> str:
        if WIKILINK.fullmatch(text.strip()):
            return retarget(text, new_target)
        declared = relation_of({"target": text})
        return (declared and new_relation_target(declared.target)) or text

    links = entry(note, "links")
    texts = {node.start: (node, retarget(node.value, new_target)) for node in note.linking_values()}
    for node in _declared_targets(links[1]) if links else ():
        texts[node.start] = node, repaired(node.value)
    changed = {start: pair for start, pair in texts.items() if pair[0].value != pair[1]}
    if changed and note.head.root:
        splices = [set_text(note.head.source, node, text) for node, text in changed.values()]
        note = with_yaml(note, splices, _value_after(note.head.root, changed))
    if isinstance(note.value("links"), str):  # Titles with commas between them.
        entries = [
            item if "[[" in item or not relation_of(item) else repaired(item)
            for item in note.link_entries
        ]
        if entries != note.link_entries:
            note = with_properties(note, {"links": entries})
    return note


def _declared_targets(links: Node) -> Iterator[Node]:
    for item in links.items if isinstance(links.value, list) else [links]:
        if not relation_of(item.value):
            continue
        if isinstance(item.value, dict):
            yield from (node for key, node in item.pairs() if key.value == "target")
        elif item is not links:
            yield item


def _value_after(node: Node, changed: Mapping[int, tuple[Node, str]]) -> Any:
    """What the node should read as once the `changed` texts are in place."""
    if isinstance(node.value, str):
        return changed[node.start][1] if node.start in changed and node.value else node.value
    if not node.items:
        return node.value
    if isinstance(node.value, list):
        return [_value_after(item, changed) for item in node.items]
    values = (_value_after(item, changed) for item in node.items[1::2])
    return dict(zip(node.value, values, strict=True))
