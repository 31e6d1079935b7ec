"""On a disk that ignores letter case, a file's former spelling still opens it."""

import os

import pytest

from cardkeep.vault.folder import Folder
from tests.support.systems import respell


@pytest.fixture
def ignoring_case(keeper, monkeypatch):
    def absolute(folder, path):
        place = str(folder.root)
        for part in path.split("/"):
            names = os.listdir(place) if os.path.isdir(place) else []
            place = os.path.join(place, next((n for n in names if n.lower() == part.lower()), part))
        return place

    if not keeper.vault.with_name("VAULT").exists():
        monkeypatch.setattr(Folder, "absolute", absolute)


@pytest.mark.usefixtures("ignoring_case")
@pytest.mark.parametrize("seen", ["by hints", "after a restart"])
@pytest.mark.parametrize(
    ("old", "new", "path"),
    [
        ("projects", "Projects", "Projects/alpha.md"),
        ("projects/alpha.md", "projects/Alpha.md", "projects/Alpha.md"),
    ],
)
def test_a_respelt_name_is_one_card(keeper, old, new, path, seen):
    keeper.write("projects/alpha.md", "Walrus tusks.")
    assert keeper.agent().found("walrus") == ["projects/alpha.md"]
    if seen == "after a restart":
        keeper.manager.close()
    respell(keeper.vault / old, os.path.basename(new))
    keeper.restart() if seen == "after a restart" else None
    agent = keeper.agent()

    for hint in (new, old) if seen == "by hints" else ("",):
        keeper.open_vault.indexer.mark_dirty([hint])
        assert agent.found("walrus") == [path]
        assert agent.stats()["total"] == 1


def test_twins_stay_two_cards_where_the_disk_tells_them_apart(keeper, agent):
    keeper.write("kiwi.md", "A bird.")
    if (keeper.vault / "Kiwi.md").exists():
        pytest.skip("needs a disk that tells letter case apart")
    keeper.write("Kiwi.md", "A fruit.")
    assert agent.stats()["total"] == 2
