"""Faults of a reader, the disk, the clock or an editor, which must cost nothing that is kept."""

import threading
import time
from datetime import date, timedelta

import pytest

from cardkeep.conversations import calendar, reading
from cardkeep.conversations import keeper as keeping
from cardkeep.conversations.follower import Follower
from cardkeep.conversations.service import Conversations
from cardkeep.core.requests import CountConversations, ListConversations
from cardkeep.search.index import IndexDamaged, TextIndex
from cardkeep.transcripts.readers import READERS
from tests.support.conversations import days_ago, hits, kept, said_in
from tests.support.vaults import eventually, private_files_with


def failing(error):
    def fail(*_):
        raise error

    return fail


@pytest.mark.parametrize("method", ["transcripts", "events"])
def test_a_readers_fault_holds_up_no_other(keeper, talk, monkeypatch, caplog, method):
    monkeypatch.setattr(READERS["codex"], method, failing(KeyError("walrus")))
    talk("A walrus", "Yes.")
    talk("A narwhal", "Yes.", client="dsh")
    assert [each.title for each in kept(keeper)] == ["A narwhal"]
    assert "1 of Codex's" in keeper.person(CountConversations()).problems[0]
    assert "KeyError" in caplog.text
    assert "walrus" not in caplog.text


def test_an_index_that_cannot_be_written_is_reported(keeper, agent, talk, monkeypatch):
    talk("A walrus", "Yes.")
    with monkeypatch.context() as patch:
        patch.setattr(TextIndex, "commit", failing(IndexDamaged("no space left")))
        hits(keeper, agent, "walrus")
        assert "no space left" in agent.text
    assert len(hits(keeper, agent, "walrus")) == 1


def test_a_part_that_failed_to_be_indexed_stays_due(keeper, agent, talk, monkeypatch):
    talk("A walrus", "Yes.")
    with monkeypatch.context() as patch:
        patch.setattr(keeping, "prepare_all", failing(MemoryError()))
        kept(keeper)
    talk("A narwhal", "Yes.")
    assert len(hits(keeper, agent, "walrus")) == 1


@pytest.mark.parametrize("is_too_old", [False, True])
def test_a_transcript_read_in_steps_is_kept_whole_or_not_at_all(
    keeper, agent, talk, monkeypatch, is_too_old
):
    monkeypatch.setattr(reading, "_SECONDS_PER_READ", -1)
    writer = talk("A walrus", time=days_ago(400))
    for number in range(3):
        writer.tool("Bash", {"command": "make"}, "output " * 700_000)
        writer.assistant(f"Step {number}", days_ago(399 if is_too_old or not number else 1))
    if is_too_old:
        assert kept(keeper) == []
        assert not private_files_with(keeper.home, "walrus")
    else:
        assert said_in(keeper, agent, writer) == ["A walrus", "Step 0", "Step 1", "Step 2"]


def test_a_clock_that_leaps_erases_nothing_until_its_second_day(keeper, talk, monkeypatch):
    def kept_after(days):
        class Later(date):
            @classmethod
            def today(cls):
                return date.today() + timedelta(days)

        keeper.manager.close()
        with monkeypatch.context() as patch:
            keeper.restart()
            assert keeper.manager.services.get(Conversations).keeper
            patch.setattr(calendar, "date", Later)
            return len(kept(keeper))

    writer = talk("A walrus", "Yes.")
    kept(keeper)
    writer.delete()
    assert [kept_after(days) for days in (900, 900, 0, 900, 901)] == [1, 1, 1, 1, 0]


def test_a_limit_that_was_saved_half_typed_erases_nothing(keeper, talk, monkeypatch):
    keeper.manager.start()
    service = keeper.manager.services.get(Conversations)
    writer = talk("A walrus", "Yes.", time=days_ago(20))
    kept(keeper)
    writer.delete()
    keeper.set(conversation_days=7)
    time.sleep(2)
    keeper.set(conversation_days=730)
    assert len(kept(keeper)) == 1
    monkeypatch.setattr("cardkeep.conversations.service._SETTLE_SECONDS", 0.1)
    keeper.set(conversation_days=7)
    eventually(lambda: not service.kept)


def test_a_command_ends_although_each_look_is_slow(keeper, talk, monkeypatch):
    changed, shown = Follower.changed, []
    monkeypatch.setattr(Follower, "changed", lambda self: time.sleep(0.1) or changed(self))
    talk("A walrus", "Yes.")

    def progress(*step):
        shown.append(step)
        assert len(shown) < 100

    assert len(keeper.person(ListConversations(), progress)) == 1


def test_a_waiting_command_ends_when_cardkeep_stops(keeper, talk):
    service = keeper.manager.services.get(Conversations)
    kept(keeper)
    service.close()
    waiting = threading.Thread(target=service.catch_up_fully, args=(print,), daemon=True)
    waiting.start()
    waiting.join(10)
    assert not waiting.is_alive()
