from datetime import date

import pytest

from cardkeep.search.document import prepare
from tests.search.cards import card


@pytest.mark.parametrize("text", ["walrus", "", "*"])
@pytest.mark.parametrize(
    ("options", "titles"),
    [
        ({"tags": ("work",)}, {"A", "B"}),
        ({"tags": ("#WORK/Alpha",)}, {"A"}),
        ({"tags": ("work", "咖啡")}, {"B"}),
        ({"tags": ("alpha",)}, set()),
        ({"folder": "notes"}, {"A", "B"}),
        ({"folder": "Notes/Deep/"}, {"B"}),
        ({"hidden": ("NOTES",)}, {"C", "D"}),
        ({"start": date(2026, 3, 1)}, {"C", "D"}),
        ({"end": date(2026, 2, 1)}, {"A", "B"}),
        ({"start": date(2026, 2, 2), "end": date(2026, 2, 28)}, {"D"}),
    ],
)
def test_filters(shelf, text, options, titles):
    shelf.add(
        card("A", "walrus", folder="Notes", tags=("Work/alpha",), day="2026-01-31"),
        card("B", "walrus", folder="Notes/Deep", tags=("work", "咖啡"), day="2026-02-01"),
        card("C", "walrus", folder="Notes2", tags=("workshop",), day="2026-03-01"),
        card("D", "walrus", days=("2026-02-28", "2026-04-01")),
    )
    assert set(shelf.titles(text, **options)) == titles
    assert shelf.search(text, **options).total == len(titles)


def test_a_hidden_word_neither_attracts_nor_prevents_a_correction(shelf):
    shelf.add(card("Open", "The planet."), card("Shut", "The planez.", folder="Private"))
    assert shelf.titles("planez", hidden=("Private",)) == ["Open"]
    assert shelf.titles("plainez", hidden=("Private",)) == []
    assert shelf.titles("plainez") == ["Shut"]


def many(count):
    return [
        card(
            f"Note {n:03}",
            "walrus " * (1 + n % 3) + "ice " * (n % 4) + "seal" * (n % 5 == 0),
            outdated=n % 9 == 0,
        )
        for n in range(count)
    ]


@pytest.mark.parametrize("text", ["walrus seal", "walrus", "*"])
def test_pages_hold_every_card_once(shelf, text):
    cards = many(90)
    shelf.add(*cards[::2])
    for document in cards[1::2]:
        shelf.index.put(prepare(document))
    pages = [shelf.titles(text, limit=7, offset=offset) for offset in range(0, 105, 7)]
    whole = shelf.titles(text, limit=200)
    assert [title for page in pages for title in page] == whole
    assert len(set(whole)) == shelf.search(text, limit=1).total == 90


def test_a_commit_between_pages_keeps_the_order(shelf):
    shelf.add(*many(90))
    before = shelf.titles("walrus seal", limit=200)
    shelf.index.commit()
    assert shelf.titles("walrus seal", limit=200) == before


@pytest.mark.parametrize("threshold", [0.0001, 0.01, 0.5, 1, 1.5])
def test_the_total_respects_the_threshold(shelf, threshold):
    shelf.add(*many(90))
    hits = shelf.search("walrus seal", limit=200).hits
    passing = [hit for hit in hits if hit.score >= threshold]
    found = shelf.search("walrus seal", threshold=threshold, limit=5)
    assert (found.total, list(found.hits)) == (len(passing), passing[:5])


def test_a_listing_goes_by_importance_then_title(shelf):
    shelf.add(card("b"), card("C"), card("A"), card("z", importance=4), card("b b"))
    assert shelf.titles("") == ["z", "A", "b", "b b", "C"]
