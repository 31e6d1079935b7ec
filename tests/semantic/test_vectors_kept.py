"""What is embedded, when, and what is left of it."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from cardkeep.core.requests import Forget
from cardkeep.semantic.service import SemanticSearch
from cardkeep.semantic.store import VectorStore
from tests.support.vaults import eventually

TESLA = "Things/Tesla.md"
EXTRA = ("numpy", "onnx", "onnxruntime", "tokenizers", "huggingface_hub", "simsimd")


def store_file(home):
    return next(home.cache.glob("*/meaning/vectors.db"))


def vector_of(home, path):
    return VectorStore(store_file(home)).get(path).vectors


def is_on_disk(home, vector):
    files = [file.read_bytes() for file in store_file(home).parent.iterdir()]
    return any(vector[at : at + 32] in data for data in files for at in range(0, 384, 32))


def test_a_restart_a_move_and_the_switch_embed_nothing_again(
    keeper, switched_on, ready, embedded, cards
):
    keeper.open_vault.service(SemanticSearch).cancel()
    assert not keeper.open_vault.settings().semantic_search
    keeper.set(semantic_search=True)
    keeper.restart()
    ready()
    (keeper.vault / "Things").rename(keeper.vault / "Garage")
    keeper.rescan()
    status = ready()
    assert (status.done, status.total) == (len(cards), len(cards))
    assert keeper.agent().found("my car") == ["Garage/Tesla.md"]
    assert embedded == []


def test_an_edit_embeds_only_the_passage_that_changed(keeper, switched_on, ready, embedded):
    text = "\n\n".join(f"On day {day} we walked along the river. " * 8 for day in range(6))
    keeper.write("Walks.md", text)
    ready()
    assert len(embedded) == 6
    keeper.write("Walks.md", text.replace("day 2 we walked", "day 2 we swam", 1))
    ready()
    assert ["swam" in passage for passage in embedded[6:]] == [True]


def test_words_answer_while_many_cards_wait_and_a_restart_goes_on(keeper, model, ready, embedded):
    for number in range(300):
        keeper.write(f"Day {number}.md", f"We sailed {number} miles before the wind dropped.")
    keeper.set(semantic_search=True, semantic_model=str(model))
    agent = keeper.agent()
    found = agent.search(query="sailed")
    assert (found["total"], found["partial"]) == (300, True)
    assert "Search by meaning covers" in found["warnings"][0]
    eventually(lambda: len(embedded) > 20, 120)
    keeper.restart()
    assert ready().done == 300
    assert len(embedded) <= 301


def test_memories_are_embedded_before_newer_notes(keeper, model, ready, embedded):
    keeper.agent().save(title="Memory", content="Tea, never coffee.")
    keeper.write("Note.md", "A later note of the person's.")
    os.utime(keeper.vault / "Note.md", (time.time() + 60,) * 2)
    keeper.rescan()
    keeper.set(semantic_search=True, semantic_model=str(model))
    ready()
    assert [text.split()[0] for text in embedded] == ["Memory", "Note"]


def test_a_model_that_runs_but_makes_no_sense_fails_its_check(
    keeper, agent, cards, model, ready, tmp_path
):
    copy = shutil.copytree(model, tmp_path / "model")
    rules = json.loads((copy / "tokenizer.json").read_text("utf-8"))
    words = [word for word, number in rules["model"]["vocab"].items() if number > 1000]
    rules["model"]["vocab"] |= {word: 1001 + at for at, word in enumerate(reversed(words))}
    (copy / "tokenizer.json").write_text(json.dumps(rules))
    keeper.set(semantic_search=True, semantic_model=str(copy))
    assert ready().stage == "failed"
    assert agent.found("sedan") == [TESLA]
    assert "Only words were searched" in agent.text
    assert "failed its check" in agent.text


def test_secrets_and_credentials_never_reach_the_model(keeper, switched_on, ready, embedded):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    keeper.set(sensitive_scan=False)
    keeper.write("Deploy.md", f"The deploy script signs in with {token}.")
    keeper.write("credentials/Bank.md", "The vault code is swordfish.")
    keeper.write("Typed.md", "---\ntype: credential\n---\nThe vault code is swordfish.")
    keeper.agent().save(title="Script", content=f"It also uses {token}.")
    keeper.agent().save(title="Safe", kind="credentials", content="It opens with swordfish.")
    ready()
    assert any("deploy script" in text for text in embedded)
    assert not any(token in text or "swordfish" in text for text in embedded)


@pytest.mark.parametrize("on", [True, False])
def test_a_note_that_becomes_a_credential_loses_its_vectors(keeper, switched_on, ready, on):
    vector = vector_of(keeper.home, TESLA)
    keeper.set(semantic_search=on)
    ready()
    (keeper.vault / "Things").rename(keeper.vault / "credentials")
    keeper.rescan()
    ready()
    keeper.manager.start()
    eventually(lambda: not is_on_disk(keeper.home, vector))


@pytest.mark.parametrize("on", [True, False])
def test_an_erasure_takes_the_vectors_at_once(keeper, switched_on, ready, on):
    vector, kept = vector_of(keeper.home, TESLA), vector_of(keeper.home, "Home/Lease.md")
    keeper.set(semantic_search=on)
    ready()
    assert is_on_disk(keeper.home, vector)
    assert keeper.person(Forget(title=TESLA, confirm=True, permanent=True)).state == "erased"
    assert not is_on_disk(keeper.home, vector)
    assert is_on_disk(keeper.home, kept)


def test_commands_without_a_server_search_by_meaning_and_erase(installation, model):
    installation.configure(semantic_search=True, semantic_model=str(model))
    (installation.vault / "Rex.md").write_text("Our puppy barks at the postman.")
    found = eventually(lambda: installation.json("search", "dog")["results"], 120)
    assert [hit["path"] for hit in found] == ["Rex.md"]
    vector = vector_of(installation.home, "Rex.md")

    installation.configure(semantic_search=False)
    assert installation.json("forget", "Rex", "--confirm", "--permanent")["state"] == "erased"
    assert not is_on_disk(installation.home, vector)


def test_damaged_vectors_are_made_again(keeper, switched_on, ready):
    keeper.manager.close()
    store_file(keeper.home).write_bytes(b"not a database" * 100)
    keeper.restart()
    assert ready().stage == "ready"
    assert keeper.agent().found("my car") == [TESLA]


def test_a_broken_model_is_reported_and_words_answer(keeper, agent, cards, model, ready, tmp_path):
    copy = shutil.copytree(model, tmp_path / "model")
    network = next(copy.glob("onnx/*.onnx"))
    whole = network.read_bytes()
    network.write_bytes(whole[:1000])
    keeper.set(semantic_search=True, semantic_model=str(copy))
    assert ready().stage == "failed"
    found = agent.search(query="sedan")
    assert (found["total"], found["partial"]) == (1, False)
    assert f"The model {copy} cannot be loaded" in agent.text

    network.write_bytes(whole)
    keeper.open_vault.service(SemanticSearch).retry()
    ready()
    assert agent.found("my car") == [TESLA]


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("{tmp}/none", "no model folder"), ("{tmp}", "no ONNX file"), ("../up", "Give a name")],
)
def test_a_setting_that_names_no_model_is_explained(keeper, agent, cards, tmp_path, setting, cause):
    pytest.importorskip("onnxruntime")
    keeper.set(semantic_search=True, semantic_model=setting.format(tmp=tmp_path))
    assert agent.found("sedan") == [TESLA]
    assert cause in agent.text


def test_without_the_extra_the_switch_says_what_to_install(keeper, agent, cards, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    keeper.set(semantic_search=True)
    assert agent.found("sedan") == [TESLA]
    assert 'pip install -e ".[semantic]"' in agent.text


def test_nothing_is_imported_or_stored_while_the_switch_is_off(installation):
    def imported(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "cardkeep", *arguments]
        done = subprocess.run(
            command, input="A puppy.", env=installation.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    modules = imported("save", "Rex") | imported("search", "dog")
    modules |= imported("forget", "Rex", "--confirm", "--permanent")
    assert "cardkeep.semantic.service" in modules
    assert modules.isdisjoint(EXTRA)
    assert not [*installation.home.cache.glob("*/meaning"), *installation.home.cache.glob("models")]
