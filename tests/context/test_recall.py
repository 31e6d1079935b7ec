import pytest

from cardkeep.search.evidence import is_chatter
from cardkeep.server.context import answer_context_call


@pytest.fixture
def shop(keeper):
    """The folder of a project with a few memories, none of which is briefed."""
    keeper.set(briefing_bytes=0)
    agent = keeper.agent(project="shop")
    agent.save(title="API pagination", content="List endpoints use cursors, 50 items a page.")
    agent.save(title="Staging", content="It is reset from an anonymised dump every Monday.")
    agent.save(title="会员积分", content="每消费一元得一个积分，十八个月后过期。")
    agent.save(title="Last change", content="The second one went right the first time.")
    keeper.agent(project="blog").save(title="Pagination", content="Ten posts.", keywords="paging")
    return keeper.checkout("shop")


def titles(paths):
    return [path.rpartition("/")[2].removesuffix(".md") for path in paths]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Add pagination to the reviews", ["API pagination"]),
        ("Is the dump really anonymised?", ["Staging"]),
        ("做一个积分快到期的提醒", ["会员积分"]),
        ('[status:done] "staging*', ["Staging"]),
        ("How is paging done?", []),
        ("How is paging done in blog?", ["Pagination"]),
        ("Undo the last change", []),
        ("Thanks, the second one is right", []),
        ("See you on Monday", []),
        ("好的，继续", []),
    ],
)
def test_a_message_brings_up_the_memories_that_it_is_about(shop, reminded, message, expected):
    assert titles(reminded(message, shop)) == expected


def test_a_reminder_says_what_the_card_says_now(keeper, shop, given):
    keeper.agent(project="shop").save(title="Staging", content="Now it is reset every night.")
    shown = given("What about staging?", shop)
    assert shown.reminders[0].description == "Now it is reset every night."
    assert shown.reminder_text.endswith("Staging.md: Now it is reset every night.")


def test_a_superseded_card_brings_up_its_successor_and_an_expired_one_nothing(agent, reminded):
    agent.save(title="Job queue", content="Celery.", keywords="workers")
    agent.save(title="Move to arq", content="All on arq.", replaces=["Job queue"])
    agent.save(title="Freeze", content="No merges.", keywords="merge", expires="2026-01-01")

    for message in "Is the queue up?", "Restart the workers":
        assert titles(reminded(message)) == ["Move to arq"]
    assert reminded("Can I merge in the freeze?") == []


def test_a_briefed_card_comes_up_by_its_keyword_only(agent, reminded):
    agent.save(title="Peanut allergy", kind="user", content="Severe.", keywords="recipe, bakery")
    assert reminded("Are there peanuts in it?") == []
    for message in "Find me some recipes", "Which bakeries are open?":
        assert titles(reminded(message)) == ["Peanut allergy"]


def test_own_notes_are_searched_and_quoted_only_if_that_is_turned_on(keeper, given):
    keeper.write("Diary/Therapy.md", "---\nkeywords: [sleep]\n---\nAbout the walrus.\n")
    keeper.write("Hidden/Therapy.md", "About the ocelot.\n")
    keeper.write("credentials/Therapy.md", "About the ocelot.\n")
    keeper.set(hidden_folders=("Hidden",))
    assert given("How is therapy going?").reminders == []
    assert given("I cannot sleep").reminder_text.endswith("\n- Diary/Therapy.md")

    keeper.set(recall_own_notes=True)
    (reminder,) = given("How is therapy going?").reminders
    assert reminder.description == "About the walrus."


def test_many_own_notes_do_not_crowd_a_memory_out(keeper, agent, reminded):
    agent.save(title="Bread", content="The sourdough starter lives in the fridge, in a blue jar.")
    for number in range(14):
        keeper.write(f"Notes/Sourdough starter jar fridge {number}.md", "Sourdough starter.\n")
    assert titles(reminded("Is the blue sourdough starter jar in the fridge?")) == ["Bread"]


def test_only_the_users_message_is_searched_for(keeper, shop):
    agent = keeper.agent()
    request = agent.caller.context_request(agent.actor)
    for message, is_reminded in ("", False), ("What about staging?", True):
        call = {"cwd": str(shop), "said": f"I looked at staging. {message}", "message": message}
        reply = answer_context_call(request, "cardkeep/remind", call)
        assert ("Staging.md" in str(reply["messages"])) == is_reminded


def test_a_projects_name_inside_a_longer_one_does_not_name_it(keeper, shop, reminded):
    cwd = keeper.checkout("shop-admin")
    assert reminded("Does shop-admin have staging?", cwd) == []
    assert titles(reminded("Is shop-admin's staging like that of shop?", cwd)) == ["Staging"]


def test_an_archived_memory_is_marked(keeper, agent, given):
    agent.save(title="Fax", content="Number 12.", keywords="fax")
    agent.update(title="Fax", status="archived")
    assert ", archived] " in given("Send a fax").reminder_text


def test_chatter_sets_off_no_memorys_everyday_keyword(keeper, agent, reminded):
    agent.save(title="Stack", content="Version 1.22.", keywords="go, 继续, C#")
    keeper.write("A/Mine.md", "---\nkeywords: [proceed]\n---\n")
    assert reminded("Yes, go ahead") == reminded("好的，继续") == []
    assert titles(reminded("Port the parser to Go") + reminded("Is C# ok?")) == ["Stack"] * 2
    assert titles(reminded("Proceed")) == ["Mine"]


@pytest.mark.parametrize("message", ["这个不行，换个思路", "再解释一遍，没听懂", "辛苦了，明天见"])
def test_chinese_chatter_is_known_by_its_words(message):
    assert is_chatter(message)
    assert not is_chatter(f"{message}，积分")


def test_a_titles_word_is_enough_although_a_few_other_notes_have_it(keeper, agent, reminded):
    agent.save(title="Release checklist", content="Run the tests, then tag.")
    for number in range(5):
        keeper.write(f"Notes/{number}.md", "That was before the release.\n")
    assert titles(reminded("How do we release?")) == ["Release checklist"]
