import pytest

from cardkeep.core.actor import PERSON
from cardkeep.core.call import with_access
from cardkeep.core.requests import Forget, Update
from cardkeep.curation.health import dismiss_pair
from tests.support.vaults import private_files_with

KETTLE = "Descale the kettle monthly with citric acid, then rinse it twice with fresh water."


def pairs(keeper):
    return keeper.agent().stats()["tidy"]["counts"]["pairs"]


@pytest.fixture(autouse=True)
def dismissed(keeper):
    keeper.write("Kettle.md", KETTLE)
    keeper.write("Descaling.md", KETTLE + " Dry it.")
    assert pairs(keeper) == 1
    with_access(keeper.open_vault, PERSON, lambda a: dismiss_pair(a, "Kettle.md", "Descaling.md"))


def test_a_dismissed_pair_stays_away_after_an_edit_and_a_restart(keeper):
    keeper.write("Kettle.md", KETTLE + " Enjoy.")
    keeper.restart()
    assert pairs(keeper) == 0
    keeper.write("Third.md", KETTLE)
    assert pairs(keeper) == 2


def test_a_dismissal_follows_renames_by_cardkeep_and_by_hand(keeper):
    keeper.person(Update("Kettle", "rename", new_title="Boiler"))
    (keeper.vault / "Descaling.md").rename(keeper.vault / "Limescale.md")
    keeper.rescan()
    assert pairs(keeper) == 0


def test_an_erased_card_leaves_no_name_among_the_dismissals(keeper):
    assert "dismissed.json" in private_files_with(keeper.home, "Descaling")
    keeper.person(Forget("Descaling", confirm=True, permanent=True))
    assert "dismissed.json" not in private_files_with(keeper.home, "Descaling")
