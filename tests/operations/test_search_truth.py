"""What is true now comes first: additions, successors, expiry, days and projects."""

import os
from datetime import date, timedelta

import pytest

from cardkeep.search import catalog, snapshot


def ago(days):
    return (date.today() - timedelta(days)).isoformat()


def memory(body, **properties):
    lines = "".join(f"{key}: {value}\n" for key, value in properties.items())
    return f"---\nformatVersion: 1\n{lines}---\n{body}\n"


def added(day, client, text):
    return f"\n\n## Update {day}\n\n<!-- {client} · {day}T09:00:00+00:00 -->\n{text}"


def first(agent, query, **more):
    return agent.search(query=query, **more)["results"][0]


def test_a_short_memory_comes_whole_with_the_latest_first(keeper, agent):
    body = "We use MongoDB." + added("2026-05-01", "codex", "Moved to **MySQL**.")
    body += added("2026-06-02", "dsh", "Now PostgreSQL.") + "\n\n> related: [[Costs]]"
    keeper.write("Database.md", memory(body, created="2026-01-05"))
    assert first(agent, "mongodb")["snippet"] == (
        "(2026-06-02 dsh) Now PostgreSQL. (2026-05-01 codex) Moved to MySQL. "
        "(2026-01-05) We use MongoDB."
    )
    assert agent.found("update") == []


def test_a_long_memory_shows_its_latest_addition_and_then_the_match(keeper, agent):
    body = "Filler here. " * 200 + added("2026-05-01", "codex", "The walrus came.")
    body += added("2026-06-02", "dsh", "All have left.")
    keeper.write("Zoo.md", memory(body, created="2026-01-05"))
    both = "(2026-06-02 dsh) All have left. (2026-05-01 codex) The walrus came."
    assert first(agent, "walrus")["snippet"] == both
    assert first(agent, "*", start_time="2026-05-01", end_time="2026-05-01")["snippet"] == both
    assert first(agent, "left")["snippet"] == "(2026-06-02 dsh) All have left."


@pytest.fixture
def replaced(keeper):
    old = {"status": "superseded"}
    keeper.write("Job queue.md", memory("Celery runs jobs.", superseded_by='"[[RQ]]"', **old))
    keeper.write("RQ.md", memory("Tried RQ.", superseded_by='"[[New/Arq]]"', **old))
    keeper.write("New/Arq.md", memory("It is arq now."))
    for number in range(30):
        keeper.write(f"Run {number}.md", "A morning run.")


@pytest.mark.parametrize("more", [{}, {"limit": 50}, {"match": "all"}])
def test_a_successor_stands_in_for_the_card_that_matched(replaced, agent, more):
    hits = agent.search(query="What runs the jobs queue?", **more)["results"]
    assert (hits[0]["path"], hits[0]["strength"]) == ("New/Arq.md", "strong")
    assert hits[-1]["superseded_by"] == "New/Arq.md"
    assert "superseded by New/Arq.md" in agent.text


def test_a_successor_is_counted_once_and_never_hidden_into_view(replaced, keeper, agent):
    assert agent.search(query="celery arq", limit=10)["total"] == 2
    keeper.set(hidden_folders=["New"])
    assert agent.found("celery") == ["Job queue.md"]
    assert "Arq" not in agent.text


def test_a_card_expires_with_the_day_and_says_so(keeper, agent, monkeypatch):
    keeper.write("Door code.md", memory("The door code is blue.", expires=ago(0)))
    keeper.write("House.md", "Among other things, the door has a code.")
    assert agent.found("door code") == agent.found("*") == ["Door code.md", "House.md"]
    for module in catalog, snapshot:
        monkeypatch.setattr(module, "today", lambda: ago(-1))
    assert agent.found("*") == agent.found("door code") == ["House.md", "Door code.md"]
    assert f"archived: expired after {ago(0)}" in agent.text


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("A.md", "---\ndate: 2021-03-04\n---\n"),
        ("A.md", "---\ncreated: 2020-01-01\nupdated: 2021-03-04 10:00\n---\n"),
        ("A.md", memory("Text." + added("2021-03-04", "dsh", "More."), updated="2022-01-01")),
        *(
            (f"{name}.md", "Text.")
            for name in (
                *("2021-03-04", "Call 2021_03_04 Ann", "202103041130 Idea", "2021年3月4日"),
                *("4 March 2021", "March 4th, 2021", "Daily/2021/03/04"),
            )
        ),
    ],
)
def test_each_of_a_cards_days_passes_a_range(keeper, agent, path, text):
    keeper.write(path, text)
    keeper.write("Invoice 20219999.md", "Text.")
    assert agent.found("*", start_time="2021-03-04", end_time="2021-03-04") == [path]
    assert agent.found("*", start_time="2021-03-05", end_time="2021-12-31") == []


def test_an_undated_note_has_its_files_day_which_a_link_does_not_change(keeper, agent):
    keeper.write("New.md", "Redis.")
    os.utime(keeper.write("Old.md", "Memcached."), (1_500_033_600,) * 2)
    keeper.rescan()
    day = date.fromtimestamp(1_500_033_600).isoformat()
    assert first(agent, "memcached")["updated"] == day
    agent.link(source="New", target="Old", type="contradicts")
    assert "contradicts" in keeper.text("Old.md")
    for _ in range(2):
        assert agent.found("memcached", end_time=day) == ["Old.md"]
        assert day in agent.text
        keeper.restart()
        agent = keeper.agent()
    keeper.write("Old.md", "Memcached, still.")
    assert first(agent, "memcached")["updated"] == ago(0)


@pytest.mark.parametrize("query", ["*", "walrus"])
@pytest.mark.parametrize("more", [{}, {"limit": 10}])
def test_recent_sorts_by_the_latest_day_across_pages(keeper, agent, query, more):
    for days in range(70):
        keeper.write(
            f"N{days}.md", memory("walrus " * (1 + days), created=ago(99), updated=ago(days))
        )
    pages = [agent.found(query, sort="recent", offset=at, **more) for at in range(0, 70, 10)]
    assert [path for page in pages for path in page] == [f"N{days}.md" for days in range(70)]


@pytest.mark.parametrize(
    ("query", "paths"),
    [
        ("What did we decide last week?", {"Move.md", "Lunch.md"}),
        ("我们上周做了什么决定？", {"Move.md", "Lunch.md"}),
        ("what happened 7 days ago", {"Move.md", "Lunch.md"}),
        (f"What did I do on {ago(7)}?", {"Move.md", "Lunch.md"}),
        ("what changed in the last 3 days", {"Fresh.md"}),
    ],
)
def test_a_question_about_a_time_gets_that_times_cards(keeper, agent, query, paths):
    keeper.write("Decided.md", memory("Last week we decided it. 上周的决定。", created=ago(200)))
    keeper.write("Move.md", memory("We moved to PostgreSQL.", created=ago(7)))
    keeper.write("Lunch.md", memory("Soup." + added(ago(7), "dsh", "Rice."), created=ago(90)))
    keeper.write("Fresh.md", memory("Text.", created=ago(0)))
    assert set(agent.found(query)) == paths


def test_a_time_picks_among_the_cards_on_a_subject_and_buries_none(keeper, agent):
    keeper.write("Database.md", memory("We decided on a database.", created=ago(200)))
    keeper.write("Audit.md", memory("After it, the database moves.", created=ago(7)))
    keeper.write("Fresh.md", memory("Today is a fine day.", created=ago(0)))
    assert agent.found("what did we decide about the database last week")[0] == "Audit.md"
    assert agent.found("which database do we have today")[0] == "Database.md"


@pytest.fixture
def projects(keeper):
    keeper.write("Checks.md", memory("To run the tests here, type make.", project="shop"))
    keeper.write("Run tests.md", memory("Run tests with tox.", project="blog"))
    keeper.write("Themes.md", memory("Dark themes run on the paper stylesheet.", project="blog"))
    keeper.write("Habits.md", memory("Likes to run.", importance=1))
    return keeper.agent(project="shop")


def test_this_projects_card_comes_first_and_the_others_are_labelled(projects):
    hits = projects.search(query="How do I run the tests?")["results"]
    assert [(hit["path"], hit["project"]) for hit in hits][:2] == [
        ("Checks.md", "shop"),
        ("Run tests.md", "blog"),
    ]
    assert "project blog" in projects.text
    assert "project shop" not in projects.text
    assert projects.found("*")[:2] == ["Checks.md", "Habits.md"]


def test_a_passing_match_here_does_not_bury_another_projects_answer(projects):
    assert projects.found("Which stylesheet do dark themes run on?", limit=9)[0] == "Themes.md"


def test_a_project_is_named_or_all_are_equal(projects):
    assert set(projects.found("run", project="Blog")) == {"Run tests.md", "Themes.md", "Habits.md"}
    assert projects.found("how to run tests", project="all")[0] == "Run tests.md"
    assert projects.found("how to run tests in blog")[0] == "Run tests.md"


def test_a_hit_says_that_additions_lie_between_its_two_passages(agent):
    for text in ("The shop uses MongoDB.", "Moved to PostgreSQL.", "Backups run nightly."):
        agent.save(title="Database", content=text)
    (hit,) = agent.search(query="*")["results"]
    assert "nightly. (1 more between) (" in hit["snippet"]


def test_a_project_without_memories_is_said_so_with_those_that_may_be_seen(keeper):
    keeper.write("Private/Plan.md", "---\nformatVersion: 1\nproject: merger\n---\nSoon.")
    keeper.set(hidden_folders=["Private"])
    shop = keeper.agent(project="shop")
    shop.save(title="Tests", content="Run pytest.")

    blog = keeper.agent(project="blog")
    for name in ("shpo", "merger"):
        blog.search(query="pytest", project=name)
        assert "That project has no memories. The projects are: shop." in blog.text
    assert blog.search(query="pytest", project="shop")["warnings"] == []


def test_a_summary_taken_from_the_text_does_not_outlive_it(keeper, agent):
    keeper.use("indexed")
    agent.save(title="Database", content="The shop uses MongoDB.")
    agent.save(title="Cache", content="It is Memcached.", properties={"summary": "What we cache"})
    agent.update(title="Database", content="The shop uses PostgreSQL.")
    agent.update(title="Cache", content="It is Redis.")

    assert agent.search(query="Database")["results"][0]["snippet"] == "The shop uses PostgreSQL."
    assert agent.search(query="Redis")["results"][0]["snippet"] == "What we cache — It is Redis."
