"""The lines such as `> causes: [[Other]]（why）` that show a card's relations in its body."""

import re
from collections.abc import Iterator

import msgspec

from cardkeep.notes.links import WIKILINK, Relation, wikilink_mention
from cardkeep.notes.markdown import outline
from cardkeep.notes.text import spliced
from cardkeep.system.patterns import lazy_pattern

INCOMING_WORDS = {"causes": "caused_by", "explains": "explained_by", "part_of": "has_part"}
_WORDS = "|".join(["related", "contradicts", *INCOMING_WORDS, *INCOMING_WORDS.values()])
_LINE = lazy_pattern(
    rf"^> (?:{_WORDS}): {WIKILINK.pattern}(?:（(?P<why>.*)）| \((?P<english>.*)\))?[ \t]*$", re.M
)
_ONE_BRACKET = lazy_pattern(r"(?>[^（）]++|（[^（）]*+）)*+")


class RelationLine(msgspec.Struct, frozen=True, gc=False):
    """The span of one relation line in a body, and the target that it links to."""

    target: str
    start: int
    end: int
    label: tuple[int, int]
    """The span of the link's display text; (-1, -1) if it has none."""


def relation_line(relation: Relation, wikilink: str, *, chinese: bool) -> str:
    word = INCOMING_WORDS.get(relation.type, relation.type) if relation.incoming else relation.type
    why = _one_line(relation.description)
    bracketed = f"（{why}）" if chinese else f" ({why})"
    return f"> {word}: [[{wikilink}]]{bracketed if why else ''}"


def relation_lines(body: str, declared: tuple[Relation, ...] = ()) -> Iterator[RelationLine]:
    """The lines in exactly our form. A quotation that says anything more is the person's."""
    if "> " not in body:
        return
    descriptions = {_one_line(relation.description) for relation in declared}
    shape = None
    for line in _LINE.finditer(body):
        shape = shape or outline(body)
        why = line["why"] or ""
        if line["english"] is None:
            ours = why in descriptions or bool(_ONE_BRACKET.fullmatch(why))
        else:  # People write these brackets too.
            ours = line["english"] in descriptions - {""}
        if ours and not shape.in_code(line.start()) and (mention := wikilink_mention(line)):
            yield RelationLine(mention.target, line.start(), line.end(), line.span("label"))


def without_relation_lines(body: str, declared: tuple[Relation, ...] = ()) -> str:
    return spliced(body, [(line.start, line.end, "") for line in relation_lines(body, declared)])


def _one_line(text: str) -> str:
    return " ".join(text.split())
