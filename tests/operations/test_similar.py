import pytest

from tests.support.saves import replay

QUEUE = {"title": "Job queue", "content": "Background jobs run on Celery."}
MOVED = {"title": "Move to arq", "content": "Background jobs now run on arq."}
FORM = (
    "Role: {}\nTown: {}\n\nFill in the fields above, and add each meeting under its date, the "
    "newest first.\n\n## Meetings\n\n## Open questions\n"
)
PEOPLE = {"Baker": "Ash", "Cooper": "Elm", "Glazier": "Oak", "Mason": "Yew", "Tailor": "Fir"}


def named(saved):
    return [card["title"] for card in saved["similar"]]


def test_most_changes_name_the_old_card_and_few_other_saves_name_any(keeper):
    _, caught, false_alarms = replay(keeper)
    assert caught >= 0.75
    assert false_alarms <= 0.25


def test_the_reply_says_what_the_card_says_now_and_how_to_replace_it(agent):
    old = agent.save(**QUEUE)["path"]
    agent.save(title="Job queue", content='The **Celery** broker is "Redis".')
    (card,) = agent.save(**MOVED)["similar"]
    assert card == {"title": "Job queue", "path": old, "says": 'The Celery broker is "Redis".'}
    assert f'{old}: "The Celery broker is \\"Redis\\"."' in agent.text
    assert "replaces" in agent.text
    assert agent.save(title=MOVED["title"], content="", replaces=[old])["replaced"] == [old]


def test_a_card_that_is_replaced_or_over_is_not_named(keeper, agent):
    old = agent.save(**QUEUE)["path"]
    keeper.write("03-Knowledge/Trial.md", "---\nexpires: 2020-01-01\n---\nBackground jobs on RQ.")
    assert named(agent.save(**MOVED, replaces=[old])) == []
    assert named(agent.save(title="Workers", content="Two run background jobs.")) == ["Move to arq"]


def test_an_addition_names_the_card_that_it_contradicts(agent):
    agent.save(**QUEUE)
    assert named(agent.save(title="Spring notes", content="The office has a new printer.")) == []
    assert named(agent.save(title="Spring notes", content=MOVED["content"])) == ["Job queue"]
    assert named(agent.save(title="Spring notes", content="Lunch is at noon.")) == []


def test_only_this_projects_cards_and_those_of_none_are_named(keeper, agent):
    keeper.agent(project="shop").save(**QUEUE)
    agent.save(title="Job server", content="Background jobs share one server.")
    assert named(keeper.agent(project="blog").save(**MOVED)) == ["Job server"]
    assert "Job queue" in named(keeper.agent(project="shop").save(**MOVED))


def test_hidden_cards_credentials_and_secrets_are_not_shown(keeper, agent):
    keeper.write("Private/Jobs.md", QUEUE["content"])
    keeper.write("credentials/Jobs.md", QUEUE["content"])
    keeper.write("Workers.md", QUEUE["content"] + "\npassword: Xk29vQ7mTz41")
    keeper.set(hidden_folders=["Private"])
    saved = agent.save(**MOVED)
    assert named(saved) == ["Workers"]
    assert "Xk29vQ7mTz41" not in str(saved) + agent.text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Time zone", "Timezone"),
        ("Timezones", "time-zone"),
        ("E-mail", "Emails"),
        ("Wi Fi 设置", "WiFi设置"),
    ],
)
def test_a_title_that_is_spelt_differently_is_noticed(agent, old, new):
    agent.save(title=old, content="Lisbon.")
    assert named(agent.save(title=new, content="Toronto.", kind="user")) == [old]


@pytest.mark.parametrize("others", [0, 60])
def test_a_template_does_not_count_but_what_is_filled_in_does(keeper, agent, others):
    for number in range(others):
        keeper.write(f"Other/N{number}.md", f"word{number}")
    for role, town in PEOPLE.items():
        agent.save(title=f"The {role}", content=FORM.format(role, town))
    assert named(agent.save(title="The Weaver", content=FORM.format("Weaver", "Box"))) == []
    assert agent.stats()["tidy"]["pairs"] == []
    assert named(agent.save(title="Our mason", content=FORM.format("Mason", "Yew"))) == [
        "The Mason"
    ]
