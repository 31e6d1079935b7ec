"""The reply to a read."""

import json

from cardkeep.notes.links import RELATED
from cardkeep.operations.read import Card
from cardkeep.server.wording.lines import Lines, lines_of, listed


@lines_of.register
def _card(card: Card, for_agent: bool) -> Lines:
    if not for_agent:
        yield f"{card.frontmatter}{card.body}".rstrip("\n")
        return
    yield f'<card path={json.dumps(card.path, ensure_ascii=False)} version="{card.version}">'
    yield f"title: {card.title}"
    yield f"status: {card.status}" + (f", updated: {card.updated}" if card.updated else "")
    yield card.summary and f"summary: {card.summary}"
    yield listed("tags", card.tags)
    yield listed("keywords", card.keywords)
    yield listed("aliases", [alias for alias in card.aliases if alias != card.title])
    if card.properties:
        yield f"properties: {json.dumps(card.properties, ensure_ascii=False)}"
    links = []
    for link in card.links:
        notes = [] if link.type == RELATED else [link.reading]
        if link.path is None:
            notes.append("dead")
        links.append(f"{link.target} ({', '.join(notes)})" if notes else link.target)
    yield listed("links", links)
    yield listed("backlinks", card.backlinks)
    yield listed("attachments", card.attachments)
    yield f"\n{card.body}\n</card>"
    if card.next_offset:
        yield f"{card.length - card.next_offset} characters follow: use offset {card.next_offset}."
    yield from (f"Note: {warning}" for warning in card.warnings)
