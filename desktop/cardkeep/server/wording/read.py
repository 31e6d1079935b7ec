"""The reply to a read."""

import json

from cardkeep.notes.links import RELATED
from cardkeep.operations.card import Card
from cardkeep.operations.linked_cards import LinkedCard
from cardkeep.operations.read import Reading
from cardkeep.server.wording.lines import RECORD, Advice, Lines, counted, lines_of, listed


@lines_of.register
def _reading(reading: Reading, for_agent: bool) -> Lines:
    is_one_of_several = bool(reading.more or reading.unread)
    for card in (reading, *reading.more):
        if for_agent:
            yield from _conversation(card) if card.client else _card(card)
            yield _rest(card, is_one_of_several)
            yield from (f"Note: {warning}" for warning in card.warnings)
        else:
            heading = f"==> {card.path} <==\n" if is_one_of_several else ""
            text = f"{heading}{card.frontmatter}{card.body}".rstrip("\n")
            yield f"{text}\n" if is_one_of_several or reading.linked else text
    yield from (f"Not read: {each.title}. {each.code}: {each.reason}" for each in reading.unread)
    if reading.linked:
        yield "Linked cards, in short:"
        for linked in reading.linked:
            yield from _linked(linked)
    yield f"And {reading.linked_left_out} more." if reading.linked_left_out else ""


def _card(card: Card) -> Lines:
    yield f'<card path={json.dumps(card.path, ensure_ascii=False)} version="{card.version}">'
    if card.successor:
        yield Advice(f"SUPERSEDED by {card.successor}. Read that card for what is true now.")
    elif card.status == "superseded":
        yield "SUPERSEDED: this is no longer true."
    yield f"EXPIRED: this held only until {card.expires}." if card.expired else ""
    yield f"title: {card.title}"
    facts = {
        "status": card.status,
        "updated": card.updated,
        "project": card.project,
        "expires": "" if card.expired else card.expires,
    }
    yield ", ".join(f"{name}: {value}" for name, value in facts.items() if value)
    yield card.summary and f"summary: {card.summary}"
    yield listed("tags", card.tags)
    yield listed("keywords", card.keywords)
    yield listed("aliases", [alias for alias in card.aliases if alias != card.title])
    said = {"project": card.project, "expires": card.expires, "superseded_by": card.successor}
    if others := {key: value for key, value in card.properties.items() if not said.get(key)}:
        yield f"properties: {json.dumps(others, ensure_ascii=False)}"
    links = []
    for link in card.links:
        notes = [] if link.type == RELATED else [link.reading]
        if link.path is None:
            notes.append("dead")
        links.append(f"{link.target} ({', '.join(notes)})" if notes else link.target)
    yield listed("links", links)
    yield listed("backlinks", card.backlinks)
    yield listed("attachments", card.attachments)
    if card.outline:
        left_out = f", without {card.headings_left_out} more" if card.headings_left_out else ""
        yield Advice(f"outline{left_out} (read one by section, or from its offset):")
        yield from (f"  {each.heading} ({each.offset})" for each in card.outline)
    yield f"from offset {card.offset} of {card.length}:" if card.offset else ""
    yield f"\n{card.body}\n</card>"


def _conversation(card: Card) -> Lines:
    yield RECORD
    facts = {"path": card.path, "client": card.client, "project": card.project}
    named = (f"{key}={json.dumps(text, ensure_ascii=False)}" for key, text in facts.items() if text)
    yield f"<conversation {' '.join(named)}>"
    yield f"{card.body.rstrip()}\n</conversation>"
    if card.offset:
        yield Advice(f"It begins earlier: read {card.path.partition('/')[0]} for its start.")


def _rest(card: Card, is_one_of_several: bool) -> str:
    if not card.next_offset:
        return ""
    rest = counted(card.length - card.next_offset, "more character")
    what, how = (card.path, "read it alone with") if is_one_of_several else ("It", "use")
    return Advice(f"{what} has {rest}: {how} offset {card.next_offset}.")


def _linked(card: LinkedCard) -> Lines:
    facts = (
        card.via and f"via {card.via}",
        f"superseded by {card.successor}" if card.successor else card.outdated,
    )
    remark = f" ({', '.join(filter(None, facts))})" if any(facts) else ""
    yield f"- {card.path}{remark}" + (f": {card.summary}" if card.summary else "")
    yield card.latest and f"  Latest: {card.latest}"
