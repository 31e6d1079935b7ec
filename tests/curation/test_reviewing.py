import pytest

from cardkeep.core.actor import PERSON
from cardkeep.core.call import with_access
from cardkeep.core.requests import Forget, Keep, Undo
from cardkeep.curation.reviewing import Review, outstanding, review
from tests.support.vaults import backdate


@pytest.fixture
def look(keeper):
    def look(limit=50):
        return with_access(keeper.open_vault, PERSON, lambda a: review(a, limit, Review()))

    return look


def test_changes_are_grouped_by_day_conversation_and_card(keeper, agent, look):
    agent.save(title="Old", content="From yesterday.")
    backdate(keeper, days=1)
    other = keeper.agent()
    agent.save(title="Tea", content="Green.")
    other.save(title="Milk", content="Oat.")
    agent.save(title="Tea", content="Never after six.")

    today, yesterday = look().days

    assert [[card.title for card in s.cards] for s in today.sittings] == [["Tea"], ["Milk"]]
    tea = today.sittings[0].cards[0]
    assert (tea.ids, tea.is_new, tea.text) == (
        (4, 2),
        True,
        (("added", "Green.\nNever after six."),),
    )
    assert (today.ids, yesterday.ids) == ((4, 3, 2), (1,))


def test_a_group_counts_the_changes_that_are_not_listed(agent, look):
    for number in range(5):
        agent.save(title=f"Card {number}", content="Text.")
    ((sitting,),) = (day.sittings for day in look(2).days)
    assert (len(sitting.cards), len(sitting.ids)) == (2, 5)


def test_the_persons_edit_between_two_changes_is_not_shown_as_the_agents(keeper, agent, look):
    keeper.write("Plan.md", "Start.\n")
    agent.update(title="Plan", mode="append", content="First.")
    keeper.write("Plan.md", keeper.text("Plan.md") + "\nMine.\n")
    agent.update(title="Plan", mode="append", content="Second.")
    (card,) = look().cards
    assert ("".join(text for _, text in card.text), card.is_own_note) == ("First.\nSecond.", True)


def test_a_row_follows_its_card_and_names_what_it_replaced(keeper, agent, look):
    agent.save(title="Celery", content="The queue is Celery.")
    keeper.person(Keep(all=True))
    agent.save(title="Queue", content="It is arq.", replaces=["Celery"], importance=5)
    path = agent.update(title="Queue", mode="rename", newTitle="Arq")["path"]
    (card,) = look().cards
    assert (card.title, card.path, card.replaces) == ("Arq", path, ("Celery",))
    assert ("importance", "", "5") in card.properties


def test_a_note_that_has_become_a_credential_shows_no_text(keeper, agent, look):
    keeper.write("Keys/Bank.md", "Notes.\n")
    agent.update(title="Bank", mode="append", content="The code is under the mat.")
    keeper.set(credential_folders=["Keys"])
    (card,) = look().cards
    assert (card.is_credential, card.text, card.properties) == (True, (), ())


def test_a_note_that_has_been_hidden_since_says_so(keeper, agent, look):
    keeper.write("Diary/Monday.md", "Rain.\n")
    agent.update(title="Monday", mode="append", content="And wind.")
    assert not look().cards[0].is_hidden
    keeper.set(hidden_folders=["Diary"])
    assert look().cards[0].is_hidden


def test_the_count_follows_undoing_redoing_and_erasing(keeper, agent):
    def count():
        return outstanding(keeper.open_vault).changes

    for title in ("A", "B", "C"):
        agent.save(title=title, content="Text.")
    assert count() == 3
    keeper.person(Undo(3))
    assert count() == 2
    keeper.person(Undo(4))
    assert count() == 3
    keeper.person(Forget("A", confirm=True, permanent=True))
    agent.save(title="D", content="Text.")
    assert count() == 3
