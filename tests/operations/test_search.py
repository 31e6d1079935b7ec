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


def test_the_settings_give_the_number_of_hits_and_their_length(keeper, agent):
    for number in range(3):
        keeper.write(f"Note {number}.md", "The zebra " + "walks on " * 40)
    keeper.set(search_limit=2, max_excerpt=30)
    found = agent.search(query="zebra")
    assert (found["total"], len(found["results"])) == (3, 2)
    assert all(10 < len(hit["snippet"]) <= 30 for hit in found["results"])


def test_an_empty_query_lists_everything_and_a_miss_is_no_error(keeper, agent):
    keeper.write("Tea.md", "Green.")
    assert agent.found(" ") == ["Tea.md"]
    assert agent.found("zebra") == []
    assert "No card matches" in agent.text


def test_days_are_inclusive_and_any_of_a_cards_days_counts(keeper, agent):
    keeper.write("Event.md", "---\ncreated: 2026-05-01\noccurred_at: 2026-03-04\n---\n")
    keeper.write("Late.md", "---\ncreated: 2026-03-04\noccurred_at: 2026-03-05\n---\n")
    keeper.write("Made.md", "---\ncreated: 2026-03-04\n---\n")
    keeper.write("Undated.md", "")
    found = agent.found("*", start_time="2026-03-04", end_time="2026-03-04")
    assert found == ["Event.md", "Late.md", "Made.md"]


def test_a_snippet_shows_long_names_as_they_are(keeper, agent):
    keeper.write("NAS.md", "It answers at storage-box-01.home.example.org today.")
    assert (
        "storage-box-01.home.example.org" in agent.search(query="answers")["results"][0]["snippet"]
    )
