"""Files that another program holds for a while, as editors, scanners and backups do on Windows."""

import os

import pytest

from cardkeep import errors
from cardkeep.core.requests import ShowContext, Stats, Update
from cardkeep.errors import IoFailure
from cardkeep.search.index import IndexDamaged, TextIndex
from cardkeep.system import home
from cardkeep.vault import disk
from tests.support.systems import WINDOWS, as_on, locked, only_on_windows
from tests.support.vaults import Refused, eventually, write_settings

CREDENTIAL = "---\ntype: credential\n---\nThe blue folder.\n"


def test_a_save_by_the_program_that_held_the_note_is_kept(keeper, agent, monkeypatch):
    note, replace = keeper.write("Plan.md", "First.\n"), os.replace

    def refuse_once_while_the_editor_saves(source, target):
        if b"By hand." not in note.read_bytes() and target == str(note):
            monkeypatch.setattr(os, "replace", replace)
            note.write_bytes(b"First.\nBy hand.\n")
            raise PermissionError
        replace(source, target)

    agent.read(title="Plan")
    monkeypatch.setattr(disk, "_native_rename", lambda *_: None)
    monkeypatch.setattr(os, "replace", refuse_once_while_the_editor_saves)
    with as_on("win32", home) as patch:
        patch.setattr(home, "_shut_others_out", lambda path: None)
        agent.update(title="Plan", mode="append", content="By the agent.")

    assert keeper.text("Plan.md").split() == ["First.", "By", "hand.", "By", "the", "agent."]


def test_a_note_can_be_moved_while_cardkeep_reads_it(tmp_path):
    (note := tmp_path / "茶.md").write_bytes(b"One.\r\n\x1aTwo.")
    with disk.open_to_read(str(note)) as file:
        note.rename(tmp_path / "Tea.md")
        assert file.read() == b"One.\r\n\x1aTwo."
    assert disk.read_settled(str(note)) is None


def test_a_denial_on_windows_names_the_likely_cause():
    with as_on("win32", errors):
        assert "another program" in str(IoFailure.because(PermissionError(13, "Denied"), "a.md"))


@only_on_windows
def test_a_note_that_stays_open_is_refused_unchanged(keeper, agent):
    with keeper.write("Plan.md", "First.\n").open("rb"), pytest.raises(Refused, match="another"):
        agent.update(title="Plan", mode="append", content="More.")
    assert os.listdir(keeper.vault) == ["Plan.md"]
    assert keeper.text("Plan.md") == "First.\n"


@pytest.mark.parametrize("restarts", [False, True])
def test_a_note_that_was_locked_is_read_later(keeper, restarts):
    (note := keeper.vault / "Zoo.md").write_bytes(b"Quokka facts.")
    with locked(note):
        assert keeper.agent().found("quokka") == []
    keeper.restart() if restarts else keeper.manager.start()
    agent = keeper.agent()
    eventually(lambda: agent.found("quokka") == ["Zoo.md"])


@pytest.mark.parametrize(
    ("name", "text"),
    [("Zoo.md", "[[Hub]]"), ("Zoo.canvas", '{"nodes":[{"type":"file","file":"Hub.md"}]}')],
)
def test_a_rename_repairs_a_file_that_was_locked_or_warns_of_it(keeper, agent, name, text):
    (keeper.vault / "Hub.md").write_bytes(b"Middle.")
    (keeper.vault / "Side.md").write_bytes(b"Side.")
    (file := keeper.vault / name).write_bytes(text.encode())
    with locked(file):
        [warning] = agent.update(title="Side", mode="rename", newTitle="Edge")["warnings"]
        [to_person] = keeper.person(Update("Edge", "rename", new_title="Rim")).warnings
    assert name in str(to_person)
    assert "not repaired" in warning
    assert (name in warning) == name.endswith(".canvas")

    assert agent.update(title="Hub", mode="rename", newTitle="Centre")["warnings"] == []
    assert keeper.text(name) == text.replace("Hub", "Centre")


def test_settings_that_were_locked_apply_at_the_next_call(keeper, agent):
    keeper.write("Diary/Monday.md", "Marzipan.")
    assert agent.found("marzipan")
    with keeper.manager.settings_file._lock:
        write_settings(keeper.home, vault=str(keeper.vault), hidden_folders=["Diary"])
        with locked(keeper.home.settings_file):
            keeper.manager.settings_file.reload()
    assert agent.found("marzipan") == []


def test_obsidians_exclusions_that_were_locked_apply_later(keeper, agent):
    (keeper.vault / "Diary.md").write_bytes(b"Marzipan.")
    (file := keeper.vault / ".obsidian" / "app.json").parent.mkdir()
    file.write_bytes(b'{"userIgnoreFilters": ["Diary"]}')
    with locked(file):
        agent.stats()
    keeper.manager.start()
    eventually(lambda: not agent.found("marzipan"))


def test_a_scanner_in_the_cache_does_not_cost_the_index(keeper, agent, monkeypatch, caplog):
    def refuse(*_):
        raise IndexDamaged("An IO error occurred: 'Access is denied. (os error 5)'")

    keeper.write("Otter.md", "Otters float.")
    keeper.write("Heron.md", "Herons wade.")
    agent.stats()
    keeper.open_vault.indexer.save()
    with next(keeper.home.cache.rglob("meta.json")).open("rb"), monkeypatch.context() as patch:
        if not WINDOWS:
            patch.setattr(TextIndex, "_write", refuse)
        keeper.write("Otter.md", "Otters dive.")
        for _ in range(3):
            assert agent.found("dive") == ["Otter.md"]
            keeper.open_vault.indexer.save()
        assert keeper.open_vault.indexes.unsaved
    keeper.open_vault.indexer.save()

    assert not keeper.open_vault.indexes.unsaved
    keeper.restart()
    assert keeper.agent().found("dive") == ["Otter.md"]
    assert "index" not in caplog.text


def test_a_credential_stays_one_while_it_is_locked(keeper, agent):
    note = keeper.write("Quokka bank.md", CREDENTIAL)
    assert agent.found("quokka") == []
    with locked(note):
        keeper.open_vault.indexer.reread("Quokka bank.md")
        assert agent.found("quokka") == []
        assert keeper.open_vault.indexer.unread == {"Quokka bank.md"}


def test_no_agent_is_told_the_name_of_a_note_that_is_locked_from_the_start(keeper):
    keeper.write("Otter.md", "Otters float.")
    (note := keeper.vault / "Quokka bank.md").write_bytes(CREDENTIAL.encode())
    with locked(note):
        keeper.restart()
        agent = keeper.agent()
        with pytest.raises(Refused) as missing:
            agent.read(title="Quoka bank")
        told = [
            missing.value,
            agent.stats(),
            *(agent.found(query) for query in ("quokka", "Quokka bank", "")),
            agent.update(title="Otter", mode="rename", newTitle="Sea otter"),
            keeper.person(ShowContext()).text,
        ]
        assert [note.path for note in keeper.person(Stats()).unreadable] == ["Quokka bank.md"]
    assert "Quokka" not in str(told)


def test_the_generated_files_name_no_note_that_could_not_be_read(keeper, agent):
    keeper.use("indexed")
    agent.stats()
    (note := keeper.vault / "life" / "Quokka bank.md").write_bytes(CREDENTIAL.encode())
    with locked(note):
        keeper.rescan()
        agent.write(path="life/Ferns.md", text="Water them weekly.")

    assert "Ferns" in keeper.text("INDEX.md")
    assert "Quokka" not in keeper.text("INDEX.md") + keeper.text("MEMORY.md")
