"""Searching with the switch on."""

import pytest

from cardkeep.core.actor import PERSON
from cardkeep.core.call import with_access
from cardkeep.operations.similar import similar_cards
from cardkeep.semantic.service import SemanticSearch

pytestmark = pytest.mark.usefixtures("switched_on")
TESLA = "Things/Tesla.md"


def test_a_card_is_found_by_other_words_until_the_switch_goes_off(keeper, agent):
    found = agent.search(query="my car")
    assert (found["total"], found["partial"], found["warnings"]) == (1, False, [])
    hit = found["results"][0]
    assert (hit["path"], hit["line"], hit["score"]) == (TESLA, 5, 1)
    assert hit["snippet"].startswith("Bought a white Model 3")
    assert agent.found("food allergy") == ["People/Lena.md"]

    assert keeper.open_vault.service(SemanticSearch).covers(TESLA)

    keeper.set(semantic_search=False)
    assert agent.found("my car") == []
    assert not keeper.open_vault.service(SemanticSearch).covers(TESLA)


@pytest.mark.parametrize(
    "query", ["giraffe", "Who won the 1998 World Cup?", "zxqv blorf", "?!", "长颈鹿", "\ud83d"]
)
def test_a_question_that_nothing_answers_has_no_strong_hit(keeper, agent, ready, query):
    keeper.write("咖啡.md", "每天早晨喝咖啡，水温九十二度。")
    ready()
    assert "strong" not in [hit["strength"] for hit in agent.search(query=query)["results"]]


def test_what_means_the_same_beats_a_stray_word_and_is_strong(keeper, agent, ready):
    keeper.write("Chores.md", "Tomorrow, water the ferns.")
    ready()
    hits = agent.search(query="Where can I recharge my electric vehicle tomorrow?", limit=5)
    ranking = [(hit["path"], hit["strength"]) for hit in hits["results"]]
    assert ranking[0] == (TESLA, "strong")
    assert ("Chores.md", "weak") in ranking


def test_this_project_comes_first_unless_the_query_names_another(keeper, ready):
    def card(project, text):
        return f"---\nformatVersion: 1\nproject: {project}\n---\n{text}"

    keeper.write("Ours.md", card("harbor", "A puppy barks in the office."))
    for number in range(12):
        keeper.write(f"Hound {number}.md", card("falcon", "Our pet puppy, a canine."))
    ready()
    agent = keeper.agent(project="harbor")
    assert agent.found("dog")[0] == "Ours.md"
    assert not any("Hound" in path for path in agent.found("dog", project="harbor", limit=20))
    assert agent.found("dog", project="all")[0].startswith("Hound")
    assert agent.found("falcon dog")[0].startswith("Hound")


def test_a_successor_is_found_by_the_meaning_of_the_card_that_it_replaced(agent, ready):
    old = agent.save(title="Rex", content="Our puppy barks at the postman.")
    new = agent.save(title="Farm", content="He lives in Devon now.", replaces=[old["path"]])
    ready()
    first = agent.search(query="dog")["results"][0]
    assert (first["path"], first["strength"]) == (new["path"], "strong")


def test_a_hit_by_meaning_leads_with_the_latest_addition(agent, ready):
    agent.save(title="Rex", content="Our puppy barks at the postman.")
    agent.save(title="Rex", content="He has moved to the farm.")
    ready()
    snippet = agent.search(query="dog")["results"][0]["snippet"]
    assert snippet.index("farm") < snippet.index("puppy")


def test_the_card_that_the_query_names_is_first(keeper, agent, ready):
    keeper.write("Rex.md", "---\naliases: [dog]\n---\n" + "The budget was approved. " * 9)
    keeper.write("Dog care.md", "A dog, any dog, is a pet.")
    ready()
    assert agent.found("dog")[:2] == ["Rex.md", "Dog care.md"]


def test_the_snippet_is_the_passage_that_was_near(keeper, agent, ready):
    filler = "The committee reviewed the quarterly budget and approved the minutes. " * 5
    keeper.write("Diary.md", f"{filler}\n\n{filler}\n\nOur puppy barked and chewed his leash.\n")
    ready()
    hit = agent.search(query="dog")["results"][0]
    assert (hit["line"], hit["snippet"]) == (5, "Our puppy barked and chewed his leash.")


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ({"tags": ["owned"]}, [TESLA]),
        ({"tags": ["sold"]}, []),
        ({"folder": "things"}, [TESLA]),
        ({"folder": "Work"}, []),
        ({"start_time": "2026-03-01", "end_time": "2026-03-01"}, [TESLA]),
        ({"start_time": "2026-03-02"}, []),
        ({"match": "all"}, []),
        ({"sort": "recent"}, [TESLA]),
    ],
)
def test_filters_hold(agent, options, found):
    assert agent.found("my car", **options) == found
    assert agent.search(query="my car", **options)["total"] == len(found)


def test_a_phrase_or_a_pattern_is_taken_at_its_word(agent):
    assert agent.found('"my car"') == agent.found("car*") == []
    assert agent.found("my car [tags:sold]") == []
    assert agent.found('"white model"') == [TESLA]


def test_a_filter_finds_its_card_behind_many_nearer_ones(keeper, agent, ready):
    for number in range(40):
        keeper.write(f"Fleet/Automobile {number}.md", "My automobile, the vehicle that I drive.")
    ready()
    assert agent.found("my car", folder="Things") == [TESLA]


def test_hidden_cards_are_in_no_hit_total_or_suggestion(keeper, agent, cards):
    keeper.set(hidden_folders=["Things"])
    assert agent.search(query="my car")["total"] == 0
    assert agent.save(title="Tesla car", content=cards[TESLA].split("---\n")[2])["similar"] == []


@pytest.mark.parametrize("current", [3, 30])
def test_pages_total_and_threshold_describe_one_ranking(keeper, agent, ready, current):
    for number in range(current):
        keeper.write(f"Errand {number}.md", "Wash the car. " + "Then buy stamps. " * number)
    for number in range(3):
        keeper.write(f"Old {number}.md", "---\nstatus: archived\n---\n" + "My car. " * (number + 1))
    ready()

    def ranking(**options):
        found = agent.search(query="my car", **options)
        return found["total"], [(hit["path"], hit["score"]) for hit in found["results"]]

    total, whole = ranking(limit=200)
    paths, scores = zip(*whole, strict=True)
    assert total == len(set(paths)) == len(paths) >= current + 3
    assert scores[0] == 1
    assert list(scores) == sorted(scores, reverse=True)
    assert all(path.startswith("Old") for path in paths[-3:])
    pages = [ranking(limit=7, offset=offset) for offset in range(0, total + 7, 7)]
    assert [hit for _, page in pages for hit in page] == whole
    assert {count for count, _ in pages} == {total}
    for threshold in set(scores):
        kept = [hit for hit in whole if hit[1] >= threshold]
        assert ranking(limit=200, threshold=threshold) == (len(kept), kept)


def test_an_archived_card_is_found_by_meaning_and_comes_last(keeper, agent, ready, cards):
    keeper.write(
        "Volvo.md", "---\nstatus: archived\n---\nBought a red sedan in 2009. I drove it to work."
    )
    ready()
    assert agent.found("my car") == [TESLA, "Volvo.md"]


def test_a_save_and_an_edit_are_seen_by_the_next_search(keeper, agent):
    path = agent.save(title="Rex", content="Our puppy barks at the postman.")["path"]
    assert agent.found("dog") == [path]
    keeper.write(path, "A password manager for the team.")
    assert "strong" not in [hit["strength"] for hit in agent.search(query="dog")["results"]]


def test_a_new_card_is_told_of_one_that_says_the_same_in_other_words(keeper, agent):
    saved = agent.save(
        title="Flat rent", content="Monthly rent is 1,400, paid to our landlord Okafor."
    )
    assert [card["path"] for card in saved["similar"]] == ["Home/Lease.md"]
    other = agent.save(title="Boiler", content="The landlord will repair the boiler on Monday.")
    assert other["similar"] == []

    def alike(access):
        return similar_cards(access, access.load("Home/Lease.md"))

    assert [card.path for card in with_access(keeper.open_vault, PERSON, alike)] == [saved["path"]]
