"""A large import stays one change, while agents go on saving."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardkeep.core.requests import ListHistory, Undo
from cardkeep.importing.operation import Cancelled
from tests.support.vaults import Refused, snapshot

COUNT = 240
STAGING, SWAPPING = 50, 200

KILLED = """
import os, sys, threading
from cardkeep.api import Actor, Call, open_home, operations, requests

def progress(stage, done, total):
    if stage == "writing" and done >= int(sys.argv[2]):
        save = (Call(manager, Actor("agent")), requests.Save("Tea", "Green."))
        (thread := threading.Thread(target=operations.SAVE.run, args=save)).start()
        thread.join(20)
        os._exit(9)

manager = open_home()
operations.IMPORT.run(Call(manager, progress=progress), requests.Import(sys.argv[1], confirm=True))
"""


@pytest.fixture
def source(mover):
    return mover.graph(*((f"Record {n}", f"Fact {n}.") for n in range(COUNT)))


def meanwhile(moments):
    """A progress callback that runs each action once, on another thread, and waits for it."""

    def progress(stage, done, total):
        if stage == "writing" and moments and done >= min(moments):
            pool = ThreadPoolExecutor(1)
            pool.submit(moments.pop(min(moments))).result(20)
            pool.shutdown()

    return progress


def cards(vault):
    return sorted(file.stem for file in vault.glob("*/*") if file.is_file())


@pytest.mark.parametrize("layout", ["cards", "indexed"])
def test_saves_land_during_the_writing_and_outlast_the_undo(keeper, mover, agent, source, layout):
    keeper.set(layout=layout)
    saves = {
        STAGING: lambda: agent.save(title="tea", content="Green."),
        SWAPPING: lambda: agent.save(title="cups", content="Blue."),
    }

    result = mover.bring(source, meanwhile(saves))

    assert (result.created, len(cards(keeper.vault))) == (COUNT, COUNT + 2)
    assert [change.action for change in keeper.person(ListHistory())] == ["save", "save", "import"]
    assert layout == "cards" or str(COUNT + 2) in keeper.text("INDEX.md")
    assert agent.search(query="fact")["total"] == COUNT
    keeper.person(Undo(result.change))
    assert [name[-3:] for name in cards(keeper.vault)] == ["ups", "tea"]


def test_a_card_that_is_being_imported_cannot_be_changed_yet(keeper, mover, agent, source):
    def append():
        with pytest.raises(Refused, match=r"^conflict: .* is being imported"):
            agent.update(title="Record 0", mode="append", content="More.")

    moments = {SWAPPING: append}
    mover.bring(source, meanwhile(moments))

    assert not moments
    agent.update(title="Record 0", mode="append", content="More.")
    assert "More." in mover.card("Record 0").body


def test_a_title_taken_during_the_writing_is_not_given_twice(mover, agent, source):
    saves = {STAGING: lambda: agent.save(title="Record 230", content="Mine.", kind="user")}

    result = mover.bring(source, meanwhile(saves))

    assert [card.title for card in result.cards if card.wanted] == ["Record 230 (2)"]
    assert result.created == COUNT


@pytest.mark.parametrize("moment", [STAGING, SWAPPING])
def test_cancelling_leaves_nothing(keeper, mover, agent, source, moment):
    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        mover.bring(source, meanwhile({moment: cancel}))

    assert snapshot(keeper.vault) == {}
    assert (keeper.person(ListHistory()), agent.found("fact")) == ([], [])


@pytest.mark.parametrize(("moment", "left"), [(STAGING, 0), (SWAPPING, COUNT)])
def test_a_kill_leaves_all_of_the_import_or_none_and_the_save(
    keeper, installation, source, moment, left
):
    keeper.manager.close()
    command = [sys.executable, "-c", KILLED, str(source), str(moment)]
    assert subprocess.run(command, env=installation.env, timeout=120).returncode == 9

    actions = [change["action"] for change in installation.json("history")]

    assert actions == (["save", "import"] if left else ["save"])
    assert len(cards(installation.vault)) == left + 1
