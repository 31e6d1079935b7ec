from hypothesis import given, settings
from hypothesis import strategies as st

from cardkeep.search.document import Document
from cardkeep.semantic.passages import MAX_PASSAGES, passages_of

PIECES = ["word ", "咖啡", ". ", "。", "\n", "\r\n", "\n\n", "x" * 200, "🎉", "\t", "v1.2"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=150).map("".join))
def test_passages_hold_the_whole_body_once_and_in_order(body):
    passages = passages_of(Document("a.md", "Title", body))
    texts = [passage.text.removeprefix("Title\n") for passage in passages]
    assert "".join("".join(texts).split()) == "".join(body.split())
    for passage, text in zip(passages, texts, strict=True):
        assert passage.span is None or body[slice(*passage.span)].split() == text.split()


def test_a_summary_and_other_names_are_a_passage_without_a_line():
    card = Document("a.md", "Rex", "Barks.", 4, aliases=("Rexy",), summary="Our dog")
    assert [passage.text for passage in passages_of(card)] == ["Rex\nBarks.", "Rex\nOur dog Rexy"]
    assert [passage.span for passage in passages_of(card)] == [(0, 6), None]


def test_markup_addresses_day_headings_and_relations_are_left_out():
    body = (
        "## Food\n\nHe eats **[kibble](https://a.invalid/x?y=1)**, see https://b.invalid/z\n\n"
        "![[rex.png]]\n\n## Update 2026-03-01\n\nVet: [[People/Ann|Ann]].\n\n> related: [[Cats]]\n"
    )
    (passage,) = passages_of(Document("a.md", "Rex", body))
    assert passage.text == "Rex\nFood: He eats kibble, see Vet: Ann."


def test_only_the_opening_of_a_huge_note_is_embedded():
    assert len(passages_of(Document("a.md", "Log", "x" * 10_000_000))) == MAX_PASSAGES
