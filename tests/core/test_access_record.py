"""The lasting record of what agents read, searched for, were refused and were given."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from cardkeep.core.access_record import Use
from cardkeep.core.requests import ClearActivity, Forget, ListActivity, Read, Search, Update
from cardkeep.server.context import answer_context_call
from cardkeep.server.resources import Resources
from tests.support.vaults import Refused, private_files_with

TOKEN = "gh" + "p_" + "aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5"
TEA = "03-Knowledge/Tea.md"


def record(keeper):
    uses = reversed(keeper.person(ListActivity()))
    return [tuple(filter(None, (u.action, u.way, u.code, u.subject, *u.cards))) for u in uses]


def file_of(keeper):
    return keeper.open_vault.data / "access.db"


def refused(call, **arguments):
    with pytest.raises(Refused) as refusal:
        call(**arguments)
    return str(refusal.value)


def test_an_agents_use_outlasts_a_restart_and_holds_no_text_or_secret(keeper, agent):
    agent.save(title="Tea", content="## Oolong\nRoasted.")
    agent.search(query=f"which tea {TOKEN}")
    agent.read(title="tea")
    assert "Oolong" in refused(agent.read, title="Tea", section="Milk")
    refused(agent.save, title=f"Key {TOKEN}", content="Roasted twice.")
    refused(agent.save, title="Cups", content="Roasted.", colour="red")
    keeper.person(Search("mine"))
    keeper.person(Read("Tea"))
    keeper.restart()

    search, read, section, secret, bad = record(keeper)
    assert search[1].startswith("which tea ")
    assert read == ("read", TEA)
    assert section == ("refused", "read", "not_found", "Tea")
    assert secret[:3] == ("refused", "save", "secret")
    assert bad == ("refused", "save", "invalid", "Cups")
    stored = file_of(keeper).read_bytes()
    assert [word for word in ("Oolong", "Roasted", TOKEN[4:]) if word.encode() in stored] == []


def test_a_secret_in_a_files_name_is_masked(keeper, agent):
    keeper.write(f"Key {TOKEN}.md", "Roasted.")
    (path,) = agent.found("roasted")
    agent.read(path=path)
    refused(agent.read, path=path, section="Milk")

    assert record(keeper)[1:] == [("read", path), ("refused", "read", "not_found", path)]
    assert TOKEN[4:].encode() not in file_of(keeper).read_bytes()


def test_context_is_recorded_by_the_names_of_its_cards_and_once(keeper, agent):
    keeper.write("user.md", "I am left-handed.")
    keeper.write("Rules.md", "---\ndefaultopen: true\n---\nBe brief.")
    agent.save(title="Tea", content="Green.", keywords="sencha")
    request, resources = agent.caller.context_request(agent.actor), Resources(agent.caller)

    hook = answer_context_call(request, "cardkeep/hook", {"starting": True})
    answer_context_call(request, "cardkeep/hook", {"memo": hook["memo"], "said": "buy sencha"})
    for _ in range(3):
        answer_context_call(request, "cardkeep/context", {})
    resources.instructions(agent.actor)
    resources.read(agent.actor, "cardkeep://context")

    assert record(keeper) == [
        ("context", "result", "user.md"),
        ("context", "hook", "user.md", "Rules.md"),
        ("context", "reminder", TEA),
        ("context", "plugin", "user.md", "Rules.md"),
        ("context", "instructions"),
        ("context", "resource", "user.md", "Rules.md"),
    ]


def test_a_user_file_that_is_left_out_is_not_recorded_as_given(keeper, agent):
    keeper.write("user.md", "word " * 8000)
    request = agent.caller.context_request(agent.actor)

    agent.search(query="tea")
    answer_context_call(request, "cardkeep/hook", {"starting": True})
    answer_context_call(request, "cardkeep/context", {})

    given = [use for use in record(keeper) if use[0] == "context"]
    assert given == [("context", "result"), ("context", "hook"), ("context", "plugin")]


def test_a_call_does_not_write_the_record_itself(keeper, agent):
    agent.search(query="tea")
    assert not file_of(keeper).exists()

    keeper.open_vault.tick()

    assert b"tea" in file_of(keeper).read_bytes()


def test_entries_expire_and_zero_days_records_nothing(keeper, agent):
    keeper.open_vault.store.record.add(Use(time.time() - 91 * 86400, "old", "search", "quokka"))
    agent.search(query="tea")
    assert record(keeper) == [("search", "tea")]
    keeper.open_vault.tidy_history()
    assert private_files_with(keeper.home, "quokka") == []

    keeper.set(history_days=0)
    agent.search(query="wombat")
    keeper.restart()
    assert private_files_with(keeper.home, "wombat") == []


def test_clearing_leaves_nothing(keeper, agent):
    agent.search(query="quokka")
    keeper.open_vault.tick()
    agent.search(query="quokka again")

    keeper.person(ClearActivity())

    assert record(keeper) == []
    assert private_files_with(keeper.home, "quokka") == []


def test_a_damaged_record_starts_afresh(keeper, agent):
    file_of(keeper).write_bytes(b"not a database" * 100)
    agent.search(query="tea \ud83d")
    agent.search(query="cups")
    assert record(keeper)[-1] == ("search", "cups")


def test_an_unwritable_record_stops_nothing(keeper, agent):
    file_of(keeper).mkdir()
    agent.save(title="Tea", content="Green.")
    assert agent.found("green") == [TEA]
    keeper.open_vault.tick()

    assert record(keeper) == []
    assert keeper.person(Forget("Tea", confirm=True, permanent=True)).state == "erased"


def test_a_newer_record_is_left_alone(keeper, agent):
    with closing(sqlite3.connect(file_of(keeper))) as db:
        db.execute("PRAGMA user_version = 99")
    before = file_of(keeper).read_bytes()
    agent.search(query="tea")

    assert record(keeper) == []
    assert file_of(keeper).read_bytes() == before


@pytest.mark.parametrize("renamed", ["never", "in Cardkeep", "by hand"])
def test_an_erasure_takes_the_cards_names_and_all_queries(keeper, agent, renamed):
    file = keeper.write("Quokka.md", "Marsupial.")
    keeper.write("Tea.md", "Green.")
    agent.search(query="small marsupial")
    agent.read(title="Quokka")
    refused(agent.read, title="Quokkas")
    Resources(agent.caller).read(agent.actor, "cardkeep://context")
    keeper.open_vault.tick()
    agent.read(title="Tea")
    agent.search(query="Quokka")
    if renamed == "in Cardkeep":
        keeper.person(Update("Quokka", "rename", new_title="Pet"))
    elif renamed == "by hand":
        file.rename(file.with_stem("Pet"))
        keeper.rescan()

    keeper.person(Forget("Quokka" if renamed == "never" else "Pet", confirm=True, permanent=True))

    assert record(keeper) == [
        ("refused", "read", "not_found"),
        ("context", "resource", "Tea.md"),
        ("read", "Tea.md"),
    ]
    assert [w for w in (b"Quokka", b"marsupial") if w in file_of(keeper).read_bytes()] == []


def test_the_record_follows_a_moved_vault_and_an_erasure_reaches_the_old_one(
    keeper, agent, tmp_path
):
    for title in ("Quokka", "Tea"):
        agent.save(title=title, content=f"About {title}.")
        agent.read(title=title)
    agent.search(query="marsupial")
    before = record(keeper)
    keeper.set(vault=str(shutil.copytree(keeper.vault, tmp_path / "moved")))
    keeper.manager.close()
    shutil.rmtree(keeper.vault)
    keeper.restart()
    assert record(keeper) == before

    keeper.person(Forget("Quokka", confirm=True, permanent=True))

    for stored in (files := [f.read_bytes() for f in keeper.home.data.rglob("access.db*")]):
        assert [w for w in (b"Quokka", b"marsupial", b"Tea") if w in stored] == [b"Tea"]
    assert len(files) == 2
