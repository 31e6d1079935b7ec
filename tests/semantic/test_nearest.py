"""The cards nearest to a message or a note, as reminders and `similar` ask for them."""

import pytest

from cardkeep.core.actor import PERSON, Actor
from cardkeep.core.call import with_access
from cardkeep.notes.note import parse_note
from cardkeep.semantic.service import SemanticSearch

pytestmark = pytest.mark.usefixtures("switched_on")
TESLA = "Things/Tesla.md"


@pytest.fixture
def ask(keeper):
    def call(method, *arguments, actor=PERSON):
        engine = keeper.open_vault.service(SemanticSearch).engine()
        return with_access(
            keeper.open_vault, actor, lambda access: getattr(engine, method)(access, *arguments)
        )

    return call


def paths(nearest):
    return [card.path for card in nearest.cards]


def test_the_card_that_a_message_needs_stands_out_and_none_does_for_chatter(ask):
    needed = ask("nearest", "Where do I charge my car?", 1)
    assert (paths(needed), needed.count) == ([TESLA], 4)
    assert needed.standing(needed.cards[0].nearness) > 3
    chatter = ask("nearest", "Thanks, that looks right.", 4)
    assert all(chatter.standing(card.nearness) < 2 for card in chatter.cards)


def test_the_end_of_a_long_message_counts(ask):
    message = "Hello. " + "- " * 2000 + "Can I bake peanut cookies for Lena, or is she allergic?"
    assert paths(ask("nearest", message, 1)) == ["People/Lena.md"]


def test_hidden_and_refused_cards_are_left_out(keeper, ask):
    assert TESLA not in paths(ask("nearest", "my car", 4, lambda entry: not entry.tags))
    keeper.set(hidden_folders=["Things"])
    assert TESLA in paths(ask("nearest", "my car", 4))
    assert TESLA not in paths(ask("nearest", "my car", 4, actor=Actor("tester")))


def test_a_note_is_compared_with_the_other_cards_saved_or_not(keeper, ask, ready):
    text = "Monthly rent is 1,400, paid to our landlord."
    assert paths(ask("nearest_to_note", parse_note(text.encode(), "Rent.md"), 1)) == [
        "Home/Lease.md"
    ]
    assert ask("nearest_to_card", "Rent.md", 1) is None
    keeper.write("Rent.md", text)
    ready()
    assert paths(ask("nearest_to_card", "Rent.md", 1)) == ["Home/Lease.md"]
