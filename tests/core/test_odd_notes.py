"""Notes as people really keep them, through the tools."""

import json
import os
import unicodedata

import pytest

from tests.support.systems import needs_byte_names
from tests.support.vaults import SAMPLES, Refused, copy_vault, outside_sample, snapshot

NOTES = json.loads((SAMPLES / "odd-notes.json").read_text("utf-8"))["notes"]


def composed(text):
    return text and unicodedata.normalize("NFC", text)


@pytest.mark.parametrize("note", NOTES, ids=lambda note: note["oddity"])
def test_an_odd_note_is_read_found_reported_and_edited(keeper, agent, note):
    keeper.use("odd-notes")
    name, kind = composed(note["file"]), (note["message"] or {}).get("kind")
    before = snapshot(keeper.vault)

    reported = {composed(n["path"]): n["reason"] for n in agent.stats()["unreadable"]}
    assert (name in reported) == bool(kind)
    for fact in ("line", "key", "original") if kind else ():
        assert str(note["message"].get(fact, "")) in reported[name]
    assert note["find"] is None or name in map(composed, agent.found(note["find"]))
    if kind == "not-utf8":
        with pytest.raises(Refused, match=r"^unreadable: .*UTF-8"):
            agent.read(path=name)
    else:
        card = agent.read(path=name)
        assert (card["title"], set(card["tags"])) == (note["title"], set(note["tags"]))
        links = {link["target"]: composed(link["path"]) for link in card["links"]}
        assert links.keys() == set(note["links"])
        assert links.items() >= {t: composed(p) for t, p in note["resolves"].items()}.items()
    assert snapshot(keeper.vault) == before

    if note["edit"] == "refuses":
        with pytest.raises(Refused, match=r"^unreadable: "):
            agent.update(title=name, importance=5)
        assert snapshot(keeper.vault) == before
    else:
        path = agent.update(title=name, importance=5)["path"]
        assert without_new_key((keeper.vault / path).read_bytes(), before[path]) == before[path]


def without_new_key(after, before):
    for end in (b"\r\n", b"\n"):
        line = b"importance: 5" + end
        block = b"---" + end + line + b"---" + end
        after = after.replace(line if b"---" in before[:6] else block, b"", 1)
    return after


def test_a_conflict_copy_is_no_second_card(keeper, agent):
    keeper.use("odd-notes")
    assert agent.read(title="Garden plan")["path"] == "Garden plan.md"
    assert agent.found("gooseberries") == []
    assert (agent.stats()["total"], agent.stats()["duplicates"]) == (20, [])


@needs_byte_names
def test_a_name_in_a_legacy_encoding_is_reported_and_fails_nothing(keeper, agent):
    keeper.write("Good.md", "Findable.")
    with open(os.fsencode(keeper.vault) + "/旧.md".encode("gbk"), "w") as file:
        file.write("Text.")
    keeper.rescan()
    assert agent.found("findable") == ["Good.md"]
    assert "not UTF-8" in agent.stats()["unreadable"][0]["reason"]


def test_every_note_of_a_real_vault_keeps_its_other_bytes(keeper, agent):
    copy_vault(outside_sample("kepano-obsidian"), keeper.vault)
    before = snapshot(keeper.vault)
    paths = agent.found("*", limit=200)
    assert len(paths) == 51  # The other 52 are templates.

    for path in paths:
        if body := agent.read(path=path)["body"]:
            assert agent.update(title=path, content=body)["changed"] == []
    assert snapshot(keeper.vault) == before
    for path in paths:
        agent.update(title=path, importance=5)
        assert without_new_key((keeper.vault / path).read_bytes(), before[path]) == before[path]
