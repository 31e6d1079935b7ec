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


@pytest.mark.parametrize("others", [0, 150])
def test_weak_hits_need_a_limit_and_say_that_nothing_is_known(keeper, agent, others):
    keeper.write("Backups.md", "The photo archive is copied nightly.")
    keeper.write("Frames.md", "A photo hangs in the hall.")
    for number in range(others):
        keeper.write(f"Note {number}.md", "Filler.")

    found = agent.search(query="When is the photo archive copied?")
    assert [(hit["path"], hit["strength"]) for hit in found["results"]] == [
        ("Backups.md", "strong")
    ]
    assert (found["total"], found["left_out"]) == (1, 1)
    found = agent.search(query="When is the photo archive copied?", limit=5)
    assert [hit["strength"] for hit in found["results"]] == ["strong", "weak"]
    found = agent.search(query="passport photo")
    assert {hit["strength"] for hit in found["results"]} == {"weak"}
    assert "No strong match" in agent.text


def test_a_query_in_two_languages_needs_only_one_of_them(keeper, agent):
    keeper.write("A.md", "我每天喝手冲咖啡。")
    assert agent.search(query="pour-over coffee 手冲咖啡")["results"][0]["strength"] == "strong"


def test_a_hidden_word_changes_no_hits_strength(keeper, agent):
    keeper.write("Open.md", "A walrus.")
    keeper.write("Private/Shut.md", "A narwhal.")
    keeper.set(hidden_folders=["Private"])
    for word in "narwhal", "beluga":
        assert agent.search(query=f"walrus {word}")["results"][0]["strength"] == "weak"


@pytest.mark.parametrize("query", ["sourdough", "Sourdough.md", '"Wild bread"', "Why not?"])
def test_a_name_finds_its_card_first(keeper, agent, query):
    keeper.write("Sourdough.md", "---\naliases: [Wild bread, Why not?]\n---\n" + "Flour. " * 200)
    for number in range(30):
        keeper.write(f"Sourdough md wild bread {number}.md", "Sourdough, wild bread. Why not?")
    assert agent.found(query)[0] == "Sourdough.md"


def test_a_correction_is_said_and_a_real_word_gets_none(keeper, agent):
    keeper.write("Tools.md", "The scheduler calls all planets.")
    assert agent.search(query="scheudler")["corrections"] == {"scheudler": "scheduler"}
    assert "scheduler for scheudler" in agent.text
    assert agent.found("cells") == agent.found("plane") == agent.found("plants") == []


def test_folder_takes_a_kind_and_names_the_real_ones(keeper, agent):
    keeper.set(memory_folder="Memory", hidden_folders=["Private"])
    keeper.write("Private/Diary.md", "Text.")
    keeper.write("Mistakes/Own.md", "Text.")
    path = agent.save(title="Float money", kind="mistakes", content="Store cents.")["path"]
    assert set(agent.found("*", folder="mistakes")) == {path, "Mistakes/Own.md"}
    assert agent.found("*", folder="mistake") == [path]
    assert agent.found("*", folder="tools") == []
    for name in "recipes", "private":
        with pytest.raises(Refused, match=r"^not_found.*Memory/08-Mistakes"):
            agent.search(query="*", folder=name)
        assert "Private" not in agent.text


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("[status:read]", "A"),
        ("[Status: To-Read]", "B"),
        ("[status:lost]", ""),
        ("[rating]", "A"),
        ("[rating:4]", ""),
        ("[author:Le Guin]", "AB"),
        ("[author:[[Ursula Le Guin]]] dragons", "B"),
        ("[genre:科幻][rating]", "A"),
        ("龙[genre：科幻]", "B"),
        ("[due:2026-03]", "B"),
        ("[ ]", "B"),
        ("- [ ] dragons", "B"),
        ("[[rating]]", "AC"),
        ("[ERROR] list[0]", "C"),
        ('"[rating] list"', "C"),
    ],
)
def test_filters_in_brackets(keeper, agent, query, titles):
    both = 'author: "[[People/Ursula Le Guin]]"\ngenre: [科幻, fantasy]'
    keeper.write("A.md", f"---\nstatus: read\nrating: 4.5\n{both}\n---\n- [x] A rating.\n")
    keeper.write("B.md", f"---\nstatus: to-read\ndue: 2026-03-04\n{both}\n---\n龙\n- [ ] Dragons\n")
    keeper.write("C.md", "An ERROR in the rating list. Dragons.\n```\n- [ ] code\n```\n")
    assert sorted(agent.found(query)) == [f"{title}.md" for title in titles]


def test_open_tasks_are_the_snippet(keeper, agent):
    keeper.write("Home.md", "Intro.\n\n- [x] Paint\n- [ ] Mend the [[Gate]]\n  * [ ] Call Ann\n")
    assert agent.search(query="[ ]")["results"][0]["snippet"] == "[ ] Mend the Gate [ ] Call Ann"
    assert agent.search(query="[ ] ann")["results"][0]["snippet"] == "[ ] Call Ann"


def test_a_filter_cannot_guess_a_secret_or_a_hidden_property(keeper, agent):
    keeper.write("Router.md", "---\npassword: Zx8!kq2-vv71\n---\nIn the hall.")
    keeper.write("Private/Diary.md", "---\nhall: yes\n---\n")
    keeper.set(hidden_folders=["Private"])
    assert agent.found("[password:Zx8!kq2-vv71]") == agent.found("[password:Zx8]") == []
    assert agent.found("[password]") == agent.found("[hall]") == ["Router.md"]
