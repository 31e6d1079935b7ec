"""What is kept of a transcript, however it grows, and whatever becomes of it."""

import sqlite3
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cardkeep.conversations import keeper as keeping
from cardkeep.conversations.reading import MAX_MESSAGE_CHARACTERS
from cardkeep.conversations.service import Conversations
from cardkeep.core.requests import CountConversations
from cardkeep.errors import Invalid, IoFailure
from cardkeep.settings import parse_settings
from cardkeep.transcripts.readers import READERS
from tests.support.conversations import days_ago, hits, id_of, kept, said_in
from tests.support.transcripts import transcript
from tests.support.vaults import eventually, private_files_with, snapshot


def test_nothing_is_read_or_stored_until_a_client_is_turned_on(keeper, agent, client):
    transcript(client, keeper.checkout("app")).user("The walrus deploys on Fridays.")
    assert kept(keeper) == []
    assert hits(keeper, agent, "walrus") == []
    assert "not kept" in agent.text
    assert not (keeper.home.data / "conversations").exists()
    keeper.set(conversations=(client,))
    assert [each.client for each in kept(keeper)] == [client]


def test_the_copy_outlives_the_transcript_and_a_restart(keeper, talk, client, account):
    writer = talk("Why is the walrus slow?", "Its cache key misses the locale.", client=client)
    before, vault = snapshot(account), snapshot(keeper.vault)
    (listed,) = kept(keeper)
    assert (listed.project, listed.title) == ("app", "Why is the walrus slow?")
    assert {k: v for k, v in snapshot(account).items() if k in before} == before
    assert snapshot(keeper.vault) == vault
    writer.delete()
    keeper.restart()
    (hit,) = hits(keeper, keeper.agent(project="app"), "walrus")
    assert (hit["client"], hit["project"]) == (client, "app")
    assert (
        hit["snippet"]
        == "(user) Why is the walrus slow? (assistant) Its cache key misses the locale."
    )


def test_a_running_server_finds_a_new_exchange_by_itself(keeper, talk, client):
    keeper.manager.start()
    service = keeper.manager.services.get(Conversations)
    writer = talk("First question", "First answer", client=client)
    eventually(lambda: service.kept)
    writer.user("Second question")
    eventually(lambda: service.kept[id_of(writer)].exchanges == 2)


def test_a_fork_doubles_nothing(keeper, agent, talk, client):
    original = talk("Shall we use walrus?", "Yes.", client=client)
    fork = original.fork()
    fork.user("And narwhal?")
    assert [hit["path"] for hit in hits(keeper, agent, "walrus")] == [
        f"conversation:{id_of(original)}/1"
    ]
    assert said_in(keeper, agent, fork) == ["And narwhal?"]


def test_a_fork_that_was_read_first_gives_its_copies_back(keeper, agent, talk):
    original = talk("Shall we use walrus?", "Yes.", client="claude-code")
    fork = original.fork()
    fork.user("And narwhal?")
    away = original.file.rename(keeper.vault.parent / "away")
    assert said_in(keeper, agent, fork) == ["Shall we use walrus?", "Yes.", "And narwhal?"]
    away.rename(original.file)
    assert said_in(keeper, agent, original) == ["Shall we use walrus?", "Yes."]
    assert said_in(keeper, agent, fork) == ["And narwhal?"]
    assert len(hits(keeper, agent, "walrus")) == 1


def test_a_rewritten_transcript_loses_and_doubles_nothing(keeper, agent, talk):
    writer = talk("One", "Two", client="claude-code")
    start = writer.file.read_bytes()
    writer.user("Three")
    kept(keeper)
    writer.file.write_bytes(start)
    kept(keeper)
    writer.user("Four")
    assert said_in(keeper, agent, writer) == ["One", "Two", "Three", "Four"]


@settings(
    max_examples=10,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.sampled_from(["user", "assistant", "tool", "look", "restart"]), max_size=12))
def test_when_cardkeep_looks_makes_no_difference(keeper, talk, client, steps):
    writer, expected = talk("Go on", client=client), ["Go on"]
    for step in steps:
        if step == "tool":
            writer.tool("Bash", {"command": "ls"}, "a listing")
        elif step == "look":
            kept(keeper)
        elif step == "restart":
            keeper.restart()
        else:
            getattr(writer, step)("Go on")
            expected.append("Go on")
    assert said_in(keeper, keeper.agent(), writer) == expected


def test_a_long_message_is_cut_and_says_so(keeper, agent, talk):
    talk("walrus " * MAX_MESSAGE_CHARACTERS + "narwhal", "Seen.")
    (hit,) = hits(keeper, agent, "walrus")
    end = agent.read(path=hit["path"], offset=MAX_MESSAGE_CHARACTERS)["body"]
    assert "was not kept" in end
    assert "Seen." in end


def test_a_worker_reads_a_long_backlog_to_the_same_result(keeper, agent, talk, monkeypatch):
    monkeypatch.setattr(keeping, "_MANY_TRANSCRIPTS", 3)
    monkeypatch.setattr(keeping, "_TRANSCRIPTS_PER_STEP", 2)
    service, totals = keeper.manager.services.get(Conversations), []
    service.changed.connect(lambda _: totals.append(service.status.total))
    for number in range(7):
        talk(f"Question {number} on the walrus", f"My password is Tr0ub4dor&{number}")
    assert len(hits(keeper, agent, "walrus")) == 7
    assert (max(totals), totals[-1]) == (7, 0)
    assert not private_files_with(keeper.home, "Tr0ub4dor")


def test_an_unknown_format_is_reported_and_spoils_nothing(keeper, agent, talk):
    writer = talk("The walrus is slow.", "Yes.")
    kept(keeper)
    writer.file.write_text('{"kind": "turn", "words": "hello"}\n' * 200)
    assert len(hits(keeper, agent, "walrus")) == 1
    assert "does not understand 1 of Codex's transcripts" in agent.text
    assert keeper.person(CountConversations()).problems
    writer.delete()
    kept(keeper)
    assert not keeper.person(CountConversations()).problems


def test_a_busy_database_is_read_once_it_is_free(keeper, agent, talk):
    writer = talk("The walrus is slow.", "Yes.", client="opencode")
    with closing(sqlite3.connect(writer.file, isolation_level=None)) as db:
        db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        assert kept(keeper) == []
    assert eventually(lambda: hits(keeper, agent, "walrus"))


@pytest.mark.parametrize("damage", ["meta.json", "*.idx", "*.store"])
def test_a_damaged_index_is_made_again(keeper, talk, damage):
    talk("The walrus is slow.", "Yes.")
    kept(keeper)
    keeper.manager.close()
    files = list((keeper.home.cache / "conversations").rglob(damage))
    assert files
    for file in files:
        file.write_bytes(b"junk")
    keeper.restart()
    assert len(hits(keeper, keeper.agent(), "walrus")) == 1


def test_a_damaged_copy_is_named_and_cards_still_work(keeper, talk):
    talk("The walrus is slow.", "Yes.")
    kept(keeper)
    keeper.manager.close()
    (file := keeping.store_file(keeper.home)).write_bytes(b"junk" * 1000)
    keeper.restart()
    keeper.manager.start()
    with pytest.raises(IoFailure, match=r"conversations\.db is damaged"):
        keeper.person(CountConversations())
    assert keeper.agent(project="app").found("walrus") == []
    assert file.read_bytes() == b"junk" * 1000


def test_only_recent_conversations_are_kept(keeper, talk):
    talk("An ancient walrus", "Yes.", time=days_ago(400))
    talk("An old narwhal", "Yes.", time=days_ago(40))
    assert [each.title for each in kept(keeper)] == ["An old narwhal"]
    assert not private_files_with(keeper.home, "walrus")
    keeper.set(conversation_days=30)
    assert kept(keeper) == []
    assert not private_files_with(keeper.home, "narwhal")
    keeper.set(conversation_days=500)
    assert [each.title for each in kept(keeper)] == ["An old narwhal", "An ancient walrus"]


@pytest.mark.parametrize("name", ["shop", "SHOP", "acme/shop", "client-work", "path"])
def test_an_excluded_project_is_erased_and_not_read(keeper, talk, name):
    folder = keeper.checkout("client-work", remote="https://example.com/acme/shop.git")
    writer = talk("The walrus contract", "Signed.", project="client-work")
    talk("A narwhal", "Yes.")
    assert len(kept(keeper)) == 2
    keeper.set(excluded_projects=(f"{folder}/" if name == "path" else name,))
    writer.user("More on the walrus")
    assert [each.project for each in kept(keeper)] == ["app"]
    assert not private_files_with(keeper.home, "walrus")
    keeper.set(excluded_projects=())
    assert [each.exchanges for each in kept(keeper, project="shop")] == [2]


def test_a_deleted_folder_still_names_its_project(keeper, talk, tmp_path):
    talk("A walrus", "Yes.", cwd=tmp_path / "gone")
    talk("A narwhal", "Yes.", cwd=tmp_path)
    assert [each.project for each in kept(keeper)] == ["", "gone"]


def test_clients_are_named_as_people_type_them():
    assert parse_settings({"conversations": "Claude Code"}).conversations == ("claude-code",)
    with pytest.raises(Invalid, match="claude-code, codex, dsh"):
        parse_settings({"conversations": ["cursor"]})


def test_a_transcript_that_stays_unreadable_is_named(keeper, talk, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(keeping, "_RETRY_SECONDS", 0)
    writer = talk("A walrus", "Yes.")
    with monkeypatch.context() as locked:
        locked.setattr(READERS["codex"], "events", refuse)
        problems = eventually(lambda: keeper.person(CountConversations()).problems)
    assert writer.file.name in problems[0]
    assert eventually(lambda: kept(keeper))
    assert not keeper.person(CountConversations()).problems
