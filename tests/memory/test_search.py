import pytest

from tests.support.vaults import Refused


def test_snippets_shrink_to_the_budget_and_no_hit_is_dropped(keeper, agent):
    for number in range(10):
        keeper.write(f"Note {number}.md", "filler " * 40 + "the zebra crossed " + "filler " * 40)
    keeper.set(search_budget=900)

    results = agent.search(query="zebra")["results"]

    assert len(results) == 10
    assert all("zebra" in hit["snippet"] for hit in results)
    assert len(agent.text) <= 900
    keeper.set(search_budget=200)
    assert len(agent.found("zebra")) == 10


def test_limit_offset_and_line(keeper, agent):
    for number in range(12):
        keeper.write(f"Note {number}.md", "---\ntags: [a]\n---\n\nFirst.\n\nThe zebra.\n")
    first, rest = agent.search(query="zebra"), agent.search(query="zebra", offset=10)

    assert (first["total"], len(first["results"]), first["results"][0]["line"]) == (12, 10, 7)
    assert len({hit["path"] for hit in first["results"] + rest["results"]}) == 12


@pytest.mark.parametrize(
    "arguments",
    [
        {"limit": 0},
        {"limit": 201},
        {"match": "some"},
        {"start_time": "yesterday"},
        {"start_time": "2026-02-02", "end_time": "2026-02-01"},
    ],
)
def test_a_bad_filter_is_refused(agent, arguments):
    with pytest.raises(Refused, match=r"^invalid"):
        agent.search(query="x", **arguments)


def test_outdated_cards_rank_last(keeper, agent):
    keeper.write("Zebra.md", "---\nstatus: archived\n---\nZebra zebra zebra.")
    keeper.write("Zoo.md", "Lions, tigers, bears and one zebra.")
    assert agent.found("zebra") == ["Zoo.md", "Zebra.md"]
