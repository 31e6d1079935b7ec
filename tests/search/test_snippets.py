import pytest

from tests.search.cards import card


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


def test_the_snippet_is_the_best_passage_with_its_line(shelf):
    body = "# Log\n\nThe gateway is fine.\n\nThen the gateways had a\ttimeout.\nAll is well."
    shelf.add(card("Log", body, body_line=5))
    (hit,) = shelf.search("gateway timeout").hits
    assert (hit.line, hit.snippet) == (9, "Then the gateways had a timeout. All is well.")
    assert marked(hit) == ["gateways", "timeout"]


@pytest.mark.parametrize("excerpt", [20, 40, 150])
@pytest.mark.parametrize(
    ("filler", "text", "query"),
    [("word ", "walrus ", "walrus"), ("很长一段文字", "鐵路", "铁路"), ("a, ", "getUser ", "user")],
)
@pytest.mark.parametrize("repeats", [40, 3000])
def test_a_match_deep_in_a_long_sentence_is_shown(shelf, excerpt, filler, text, query, repeats):
    shelf.add(card("Long", filler * repeats + text + filler * repeats))
    (hit,) = shelf.search(query, excerpt=excerpt).hits
    assert len(hit.snippet) <= excerpt
    assert marked(hit) == [text.strip()]
    assert hit.snippet.endswith("…")


def test_a_phrase_is_shown_where_it_stands(shelf):
    shelf.add(card("Cars", "The car is red.\nIt is a fine day.\nWe saw a red car."))
    assert shelf.search('"red car"').hits[0].line == 3


def test_a_match_in_the_title_shows_the_summary_or_the_opening(shelf):
    shelf.add(card("Walrus", "# Heading\n\nBig animal."), card("Seal", "Text.", summary="Sleek."))
    shown = {(hit.line, hit.snippet) for hit in shelf.search("walrus seal").hits}
    assert shown == {(1, "Big animal."), (1, "Sleek.")}


@pytest.mark.parametrize(
    ("body", "snippet"),
    [
        ("[![b](https://x.invalid/walrus)](https://x.invalid)\n\nA walrus.", "A walrus."),
        ('<img src="https://x.invalid/walrus.png">\n\nBig animal.', "Big animal."),
        ("https://x.invalid/walrus\n\nThe **walrus** [swims](a.md).", "The walrus swims."),
        ("[a]: https://x.invalid/walrus\n\nBig animal.", "Big animal."),
        ("The walrus is at:\nhttps://x.invalid/a", "The walrus is at: https://x.invalid/a"),
        ("It is at https://x.invalid/walrus now.", "It is at https://x.invalid/walrus now."),
        ("**Yes. A walrus** is [[Zoo/Here|here]]. ^id", "A walrus is here."),
        ("## Walrus\n\n- big\n- grey", "Walrus: big; grey"),
        ("```sh\ncd zoo\n# feed walrus *now*\nls\n```", "# feed walrus *now* ⏎ ls"),
        ("## Walrus\n- big", "Walrus: big"),
        ("%% walrus %%\n\nBig animal.", "Big animal."),
    ],
)
def test_a_snippet_is_prose(shelf, body, snippet):
    shelf.add(card("Note", body))
    assert shelf.search("walrus").hits[0].snippet == snippet
