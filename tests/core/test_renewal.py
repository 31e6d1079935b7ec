"""In a large vault, a write leaves the generated files for a moment later."""

import pytest

from cardkeep.api import open_home
from cardkeep.core.indexed_layout import renewal
from cardkeep.core.indexed_layout.renewal import Renewal
from cardkeep.core.requests import Forget, Undo, Update

NOTE = "life/Ferns.md"


@pytest.fixture(autouse=True)
def large(keeper, monkeypatch):
    keeper.use("indexed")
    monkeypatch.setattr(renewal, "LARGE_VAULT", 1)
    monkeypatch.setattr(renewal, "_QUIET_SECONDS", 3600)


def is_listed(keeper):
    return NOTE in keeper.text("INDEX.md")


def test_the_files_follow_in_a_pause_and_leave_no_change_to_undo(keeper, agent, monkeypatch):
    written = agent.write(path=NOTE, text="Water them weekly.")
    keeper.open_vault.tick()

    assert written["refreshed"] == {"index": True, "coverage": True}
    assert not is_listed(keeper)
    assert NOTE in keeper.text("CHANGELOG.md")
    assert NOTE in agent.read(title="INDEX.md")["body"]

    monkeypatch.setattr(renewal, "_QUIET_SECONDS", 0)
    keeper.open_vault.indexer.wait_until_current(30)
    keeper.open_vault.tick()

    assert is_listed(keeper)
    assert "Ferns" in keeper.text("MEMORY.md")
    assert keeper.person(Undo()).paths == [NOTE]
    assert not is_listed(keeper)


@pytest.mark.parametrize("crashes", [False, True])
def test_they_are_renewed_at_the_end_or_else_after_the_next_start(keeper, agent, crashes):
    agent.write(path=NOTE, text="Water them weekly.")
    with pytest.MonkeyPatch.context() as patch:
        if crashes:
            patch.setattr(Renewal, "close", lambda _: None)
        keeper.manager.close()
    assert is_listed(keeper) != crashes

    with open_home(keeper.home, watch=False) as manager:
        manager.open().indexer.wait_until_current(30)
        manager.open().tick()
        assert is_listed(keeper)


@pytest.mark.parametrize(
    "change",
    [
        Update(title=NOTE, properties={"type": "credential"}),
        Update(title=NOTE, mode="rename", new_title="Moss"),
        Forget(title=NOTE, confirm=True),
    ],
    ids=["credential", "rename", "trash"],
)
def test_a_name_leaves_them_at_once(keeper, agent, change):
    agent.write(path=NOTE, text="Water them weekly.")
    keeper.open_vault.service(Renewal).catch_up()
    assert is_listed(keeper)

    keeper.person(change)

    assert not is_listed(keeper)
